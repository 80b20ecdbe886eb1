// Package lane is what generated kernels call at run time: the operations of
// the portable path, on one 32-bit lane, and the wrappers' handling of slices.
// Package lanes defines each operation.
package lane

import (
	"encoding/binary"
	"unsafe"

	"github.com/texkiln/texkiln/internal/cpu"
)

// Element is the element type of a kernel's slice.
type Element interface {
	byte | int16 | uint16 | int32 | uint32 | float32
}

// Bytes returns the memory of s. Kernels take it to be little-endian.
func Bytes[E Element](s []E) []byte {
	var e E
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(e)))
}

// Stream returns the memory of s, and panics unless it holds rows rows, pitch
// bytes apart, of n lanes each.
func Stream[E Element](s []E, n, laneBytes, rows, pitch int) []byte {
	b := Bytes(s)
	// The first comparisons keep the products from overflowing.
	if n > len(b) || rows > 1 && uint(pitch) > uint(len(b)) ||
		int64(n)*int64(laneBytes)+int64(rows-1)*int64(pitch) > int64(len(b)) {
		panic("a kernel's slice is too short for its lane count")
	}
	return b
}

// Whole returns how many of n lanes fill whole vectors.
func Whole(n int) int { return n &^ (cpu.Lanes() - 1) }

// Padded rounds n up to whole vectors of every path.
func Padded(n int) int { return max(n, (n+cpu.MaxLanes-1)&^(cpu.MaxLanes-1)) }

// CopyRows copies size bytes of each of rows rows.
func CopyRows(dst []byte, dstPitch int, src []byte, srcPitch, size, rows int) {
	for i := range rows {
		copy(dst[i*dstPitch:][:size], src[i*srcPitch:])
	}
}

// Load8 returns the byte at i.
func Load8(b []byte, i int) uint32 { return uint32(b[i]) }

// Load16 returns the 2 bytes at i.
func Load16(b []byte, i int) uint32 { return uint32(binary.LittleEndian.Uint16(b[i:])) }

// Load24 returns the 3 bytes at i.
func Load24(b []byte, i int) uint32 { return Load16(b, i) | uint32(b[i+2])<<16 }

// Store8 writes the low byte of x at i.
func Store8(b []byte, i int, x uint32) { b[i] = byte(x) }

// Store16 writes the low 2 bytes of x at i.
func Store16(b []byte, i int, x uint32) { binary.LittleEndian.PutUint16(b[i:], uint16(x)) }

// Store24 writes the low 3 bytes of x at i.
func Store24(b []byte, i int, x uint32) { b[i+2], b[i+1], b[i] = byte(x>>16), byte(x>>8), byte(x) }
