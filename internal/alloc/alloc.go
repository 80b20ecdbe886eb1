// Package alloc makes the large byte slices that hold pixels. It finds out first
// whether there is room, because Go's heap ends the program when it cannot grow.
// And it does not clear them or fault them in page by page, which would take
// longer than the fastest encoders do.
package alloc

import (
	"fmt"
	"math/bits"
	"strings"
	"sync"
	"unsafe"
)

// Zeroed returns n zero bytes, or an [ErrOutOfMemory].
func Zeroed[N int | int64](n N) ([]byte, error) { return checked(int64(n), zeroed) }

// Dirty returns n bytes that hold whatever the heap held before, or an
// [ErrOutOfMemory]. The caller must write all of them before anyone else can see them.
func Dirty[N int | int64](n N) ([]byte, error) { return checked(int64(n), dirty) }

func checked(n int64, allocate func(int) []byte) ([]byte, error) {
	if n >= 0 && n <= largest && promise(n) {
		defer promised.Add(-n)
		return allocate(int(n)), nil
	}
	return nil, errNoRoom(n)
}

func errNoRoom(n int64) error {
	return fmt.Errorf("%w: the system has no room for %d more bytes", ErrOutOfMemory, n)
}

func zeroed(n int) []byte {
	b := make([]byte, n)
	useHugePages(b)
	return b
}

func dirty(n int) []byte {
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

// Borrow returns at least n dirty bytes, to give back with Return, or an [ErrOutOfMemory].
func Borrow(n int) (*[]byte, error) {
	class, size := sizeClass(n)
	if b, ok := spare[class].Get().(*[]byte); ok {
		return b, nil
	}
	b, err := Dirty(size)
	if err != nil {
		return nil, err
	}
	return &b, nil
}

// BorrowScratch is [Borrow] for a few rows that a goroutine works in. Every other
// allocation leaves room for them, so it does not fail.
func BorrowScratch(n int) *[]byte {
	class, size := sizeClass(n)
	if b, ok := spare[class].Get().(*[]byte); ok {
		return b
	}
	return new(dirty(size))
}

// Return gives back what was borrowed.
func Return(b *[]byte) {
	class, _ := sizeClass(len(*b))
	spare[class].Put(b)
}

// Floats returns the same memory as floats.
func Floats(b []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/4)
}

// Ints returns the same memory as 32-bit integers.
func Ints(b []byte) []int32 {
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/4)
}

// Shorts returns the same memory as 16-bit integers.
func Shorts(b []byte) []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/2)
}
