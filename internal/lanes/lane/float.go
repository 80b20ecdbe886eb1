package lane

import "math"

// Bits returns the bits of x.
func Bits(x float32) uint32 { return math.Float32bits(x) }

// Float returns the float with the bits x.
func Float(x uint32) float32 { return math.Float32frombits(x) }

// Sqrt returns the square root of x.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// rounder's last place is 1, so adding it rounds to a whole number, which then fills the sum's low bits.
const rounder = 0x1.8p52

// RoundToEven returns the whole number nearest to x.
func RoundToEven(x float32) float32 {
	return Float(Bits(float32(float64(x)+rounder-rounder)) | Bits(x)&(1<<31))
}

// RoundToInt32 rounds x to nearest even. NaN and values out of range give 0x80000000.
func RoundToInt32(x float32) uint32 {
	if x*x < 1<<62 {
		return uint32(math.Float64bits(float64(x) + rounder))
	}
	return 1 << 31
}

// Floor rounds x down.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// Min returns x if x < y, and otherwise y.
func Min(x, y float32) float32 {
	if x < y {
		return x
	}
	return y
}

// Max returns x if x > y, and otherwise y.
func Max(x, y float32) float32 {
	if x > y {
		return x
	}
	return y
}

// MulAdd returns x*y + z, rounded once.
func MulAdd(x, y, z float32) float32 {
	product, addend := float64(x)*float64(y), float64(z) // both exact
	sum := product + addend
	bits := math.Float64bits(sum)
	// Rounding twice goes wrong only if the first lands on a tie of the second.
	const smallestNormal = (1023 - 126) << 52
	halfway := uint32(bits)<<3 == 1<<31
	subnormal := bits<<1-1 < smallestNormal<<1
	if !halfway && !subnormal || bits&(1<<28-1) != 0 {
		return float32(sum)
	}
	// Knuth's two-sum gives what the addition lost; step off the tie towards it.
	part := sum - product
	lost := (product - (sum - part)) + (addend - part)
	if lost*sum > 0 {
		bits++
	} else if lost*sum < 0 {
		bits--
	}
	return float32(math.Float64frombits(bits))
}

// ToInt32 truncates x. NaN and values out of range give 0x80000000.
func ToInt32(x float32) uint32 {
	if x*x < 1<<62 {
		return uint32(int32(x))
	}
	return 1 << 31
}

const (
	infinity     = 0x7F800000
	halfInfinity = 0x7C00
	halfQuiet    = 0x200
	extraBits    = 13               // of a float's fraction over a half's
	rebias       = (127 - 15) << 23 // the difference between their exponents
)

// ToHalf returns the IEEE half nearest to x.
func ToHalf(x float32) uint32 {
	sign, magnitude := Bits(x)>>16&0x8000, Bits(x)&math.MaxInt32
	switch {
	case magnitude > infinity:
		return sign | halfInfinity | halfQuiet | magnitude>>extraBits&0x3FF
	case magnitude < rebias+1<<23:
		// The last place of 0.5 is a subnormal half's, so the addition rounds to it.
		return sign | (Bits(Float(magnitude)+0.5) - Bits(0.5))
	}
	rounded := magnitude - rebias + (1<<(extraBits-1) - 1) + magnitude>>extraBits&1
	return sign | min(rounded>>extraBits, halfInfinity)
}

// FromHalf returns the IEEE half in the low 16 bits of x.
func FromHalf(x uint32) float32 {
	sign, magnitude := x&0x8000<<16, x&0x7FFF
	switch {
	case magnitude > halfInfinity:
		return Float(sign | infinity | (magnitude|halfQuiet)<<extraBits)
	case magnitude == halfInfinity:
		return Float(sign | infinity)
	case magnitude < 1<<10:
		return Float(sign | Bits(float32(magnitude)*0x1p-24))
	}
	return Float(sign | (magnitude<<extraBits + rebias))
}
