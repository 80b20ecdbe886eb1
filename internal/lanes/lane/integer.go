package lane

import (
	"math"
	"math/bits"
)

// Mask returns all ones for true and zero for false.
func Mask(b bool) uint32 {
	var bit uint32
	if b {
		bit = 1
	}
	return -bit
}

// blend returns x's bits where mask has ones, and y's elsewhere.
func blend(x, y, mask uint32) uint32 { return y ^ (x^y)&mask }

// Abs32 returns the magnitude of the signed x.
func Abs32(x uint32) uint32 { return uint32(max(int32(x), -int32(x))) }

// OnesCount returns the number of set bits in x.
func OnesCount(x uint32) uint32 { return uint32(bits.OnesCount32(x)) }

// Saturate16 limits x to a signed half.
func Saturate16(x int32) int16 { return int16(min(max(x, math.MinInt16), math.MaxInt16)) }

// top8 is the top bit of each byte.
const top8 = 0x80808080

// Add8 adds bytes.
func Add8(x, y uint32) uint32 { return (x&^top8 + y&^top8) ^ (x^y)&top8 }

// Sub8 subtracts bytes.
func Sub8(x, y uint32) uint32 { return ((x | top8) - y&^top8) ^ ^(x^y)&top8 }

// Average8 averages bytes, rounding up.
func Average8(x, y uint32) uint32 { return (x | y) - (x^y)>>1&^top8 }

// Greater8 compares unsigned bytes.
func Greater8(x, y uint32) uint32 {
	// (y + 255-x + 1) / 2 is below 128 exactly when x > y.
	return ^Average8(y, ^x) & top8 >> 7 * 0xFF
}

// Equal8 compares bytes.
func Equal8(x, y uint32) uint32 { return ^Greater8(x^y, 0) }

// Min8 returns the lesser bytes.
func Min8(x, y uint32) uint32 { return blend(y, x, Greater8(x, y)) }

// Max8 returns the greater bytes.
func Max8(x, y uint32) uint32 { return blend(x, y, Greater8(x, y)) }

// SubSaturated8 subtracts bytes, saturating.
func SubSaturated8(x, y uint32) uint32 { return x - Min8(x, y) }

// Pick returns the bytes of x that the bytes of i name.
func Pick(x, i uint32) uint32 {
	return x>>(i&3*8)&0xFF | x>>(i>>8&3*8)&0xFF<<8 | x>>(i>>16&3*8)&0xFF<<16 | x>>(i>>24&3*8)<<24
}

// Lookup8 returns the entries of a 16-byte table that the bytes of i name.
func Lookup8(table string, i uint32) uint32 {
	return uint32(table[i&15]) | uint32(table[i>>8&15])<<8 | uint32(table[i>>16&15])<<16 | uint32(table[i>>24&15])<<24
}
