// Package alloc makes the large byte slices that hold pixels. Clearing them and
// faulting them in page by page would take longer than the fastest encoders do.
package alloc

import (
	"strings"
	"unsafe"
)

// Zeroed returns n zero bytes.
func Zeroed(n int) []byte {
	b := make([]byte, n)
	useHugePages(b)
	return b
}

// Dirty returns n bytes that hold whatever the heap held before. The caller
// must write all of them before anyone else can see them.
func Dirty(n int) []byte {
	// A Builder is the standard library's only way to memory that is not cleared.
	// Asking for whole words keeps the smallest slices aligned.
	var s strings.Builder
	s.Grow(max(n, 16))
	s.WriteByte(0)
	b := unsafe.Slice(unsafe.StringData(s.String()), n)
	useHugePages(b)
	return b
}
