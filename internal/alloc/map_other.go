//go:build !windows

package alloc

// Map is [Zeroed] here, where texkiln is no other program's guest.
func Map(n int64) ([]byte, error) { return Zeroed(n) }

// Unmap leaves what [Map] returned to the collector.
func Unmap([]byte) {}
