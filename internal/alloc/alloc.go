// Package alloc makes the large byte slices that hold pixels. Clearing them and
// faulting them in page by page would take longer than the fastest encoders do.
package alloc

import (
	"math/bits"
	"strings"
	"sync"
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

// spare holds returned slices, in four sizes to an octave.
var spare [4 * bits.UintSize]sync.Pool

// sizeClass rounds n up. From 1024 on, Go aligns such sizes to a cache line.
func sizeClass(n int) (class, size int) {
	n = max(n, 1024) - 1
	shift := bits.Len(uint(n)) - 3
	return 4*shift + n>>shift - 4, (n>>shift + 1) << shift
}

// Borrow returns at least n dirty bytes, to give back with Return.
func Borrow(n int) *[]byte {
	class, size := sizeClass(n)
	if b, ok := spare[class].Get().(*[]byte); ok {
		return b
	}
	return new(Dirty(size))
}

// Return gives back what Borrow returned.
func Return(b *[]byte) {
	class, _ := sizeClass(len(*b))
	spare[class].Put(b)
}

// Floats returns the same memory as floats.
func Floats(b []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/4)
}
