//go:build !unix

package cputest

import "testing"

func guarded(_ testing.TB, size int) []byte { return make([]byte, size) }
