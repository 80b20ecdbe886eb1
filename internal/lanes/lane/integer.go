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

// Select returns x's bits where mask has ones, and y's elsewhere.
func Select(x, y, mask uint32) uint32 { return y ^ (x^y)&mask }

// Abs32 returns the magnitude of the signed x.
func Abs32(x uint32) uint32 { return uint32(max(int32(x), -int32(x))) }

// OnesCount returns the number of set bits in x.
func OnesCount(x uint32) uint32 { return uint32(bits.OnesCount32(x)) }

// LeadingZeros returns the number of clear bits above x's highest set one.
func LeadingZeros(x uint32) uint32 { return uint32(bits.LeadingZeros32(x)) }

// A lane's two halves, signed, and the lane that two halves make.
func low(x uint32) int32       { return int32(int16(x)) }
func high(x uint32) int32      { return int32(x) >> 16 }
func join(lo, hi int32) uint32 { return uint32(lo)&0xFFFF | uint32(hi)<<16 }

func saturate(x int32) int32 { return min(max(x, math.MinInt16), math.MaxInt16) }

// The top bit of each half and of each byte. The commonest operations avoid
// calls, because large functions inline only the very cheapest.
const (
	top16 = 0x80008000
	top8  = 0x80808080
)

// Add16 adds halves.
func Add16(x, y uint32) uint32 { return (x&^top16 + y&^top16) ^ (x^y)&top16 }

// Sub16 subtracts halves.
func Sub16(x, y uint32) uint32 { return ((x | top16) - y&^top16) ^ ^(x^y)&top16 }

// AddSaturated16 adds signed halves, saturating.
func AddSaturated16(x, y uint32) uint32 {
	return join(saturate(low(x)+low(y)), saturate(high(x)+high(y)))
}

// SubSaturated16 subtracts signed halves, saturating.
func SubSaturated16(x, y uint32) uint32 {
	return join(saturate(low(x)-low(y)), saturate(high(x)-high(y)))
}

// AddSaturatedUnsigned16 adds unsigned halves, saturating.
func AddSaturatedUnsigned16(x, y uint32) uint32 { return x + MinUnsigned16(^x, y) }

// SubSaturatedUnsigned16 subtracts unsigned halves, saturating.
func SubSaturatedUnsigned16(x, y uint32) uint32 { return x - MinUnsigned16(x, y) }

// Mul16 returns the halves' products' low bits.
func Mul16(x, y uint32) uint32 { return x*y&0xFFFF | x>>16*(y&^0xFFFF) }

// MulHigh16 returns the signed halves' products' high bits.
func MulHigh16(x, y uint32) uint32 { return join(low(x)*low(y)>>16, high(x)*high(y)>>16) }

// MulHighUnsigned16 returns the unsigned halves' products' high bits.
func MulHighUnsigned16(x, y uint32) uint32 {
	return (x&0xFFFF)*(y&0xFFFF)>>16 | (x>>16)*(y>>16)&^0xFFFF
}

// MulHighRounded16 multiplies halves that have 15 fraction bits.
func MulHighRounded16(x, y uint32) uint32 {
	return join((low(x)*low(y)+1<<14)>>15, (high(x)*high(y)+1<<14)>>15)
}

// Min16 returns the lesser signed halves.
func Min16(x, y uint32) uint32 { return join(min(low(x), low(y)), min(high(x), high(y))) }

// Max16 returns the greater signed halves.
func Max16(x, y uint32) uint32 { return join(max(low(x), low(y)), max(high(x), high(y))) }

// MinUnsigned16 returns the lesser unsigned halves.
func MinUnsigned16(x, y uint32) uint32 { return min(x&0xFFFF, y&0xFFFF) | min(x&^0xFFFF, y&^0xFFFF) }

// MaxUnsigned16 returns the greater unsigned halves.
func MaxUnsigned16(x, y uint32) uint32 { return max(x&0xFFFF, y&0xFFFF) | max(x&^0xFFFF, y&^0xFFFF) }

// Average16 averages unsigned halves, rounding up.
func Average16(x, y uint32) uint32 { return (x | y) - (x^y)>>1&^top16 }

// Abs16 returns the halves' magnitudes.
func Abs16(x uint32) uint32 { return join(max(low(x), -low(x)), max(high(x), -high(x))) }

// DotProductPairs16 adds the signed halves' products.
func DotProductPairs16(x, y uint32) uint32 {
	return uint32(int16(x))*uint32(int16(y)) + uint32(int32(x)>>16*(int32(y)>>16))
}

// ShiftLeft16 shifts halves left.
func ShiftLeft16(x, n uint32) uint32 { return x<<n&0xFFFF | x&^0xFFFF<<n }

// ShiftRight16 shifts signed halves right.
func ShiftRight16(x, n uint32) uint32 {
	return uint32(uint16(int16(x)>>n)) | uint32(int32(x)>>n)&^0xFFFF
}

// ShiftRightUnsigned16 shifts unsigned halves right.
func ShiftRightUnsigned16(x, n uint32) uint32 { return x&0xFFFF>>n | x>>16>>n<<16 }

// Greater16 compares signed halves.
func Greater16(x, y uint32) uint32 { return join((low(y)-low(x))>>31, (high(y)-high(x))>>31) }

// Equal16 compares halves.
func Equal16(x, y uint32) uint32 { return Mask(low(x) == low(y))&0xFFFF | Mask(high(x) == high(y))<<16 }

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
func Min8(x, y uint32) uint32 { return Select(y, x, Greater8(x, y)) }

// Max8 returns the greater bytes.
func Max8(x, y uint32) uint32 { return Select(x, y, Greater8(x, y)) }

// AddSaturated8 adds bytes, saturating.
func AddSaturated8(x, y uint32) uint32 { return x + Min8(^x, y) }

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
