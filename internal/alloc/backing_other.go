//go:build !linux

package alloc

import "math"

// backing has no bound here: Windows refuses what it cannot back, and macOS adds swap as it goes.
func backing() int64 { return math.MaxInt64 }

func imposedLimit() uint64 { return math.MaxUint64 }
