package trial

import (
	"math"
	"math/big"
	"sort"
)

// This file is plain arithmetic, written apart from package lane.

const canonicalNaN = 0x7FC00000

func floatBits(f float32) uint32 {
	if math.IsNaN(float64(f)) {
		return canonicalNaN
	}
	return math.Float32bits(f)
}

// exactMulAdd rounds x*y + z once.
func exactMulAdd(x, y, z float32) float32 {
	near := math.FMA(float64(x), float64(y), float64(z))
	if near == 0 || math.IsNaN(near) || math.IsInf(near, 0) {
		return float32(near)
	}
	sum := big.NewFloat(float64(x) * float64(y)).SetPrec(1000)
	f, _ := sum.Add(sum, big.NewFloat(float64(z))).Float32()
	return f
}

func toInt32(f float64) uint32 {
	if math.IsNaN(f) || f < math.MinInt32 || f > math.MaxInt32 {
		return 1 << 31
	}
	return uint32(int32(f))
}

// halfMagnitude is the value of a half without its sign, taking infinity for 65536.
func halfMagnitude(h int) float64 {
	if h < 1024 {
		return math.Ldexp(float64(h), -24)
	}
	return math.Ldexp(float64(1024+h%1024), h/1024-25)
}

func fromHalf(h uint32) uint32 {
	sign := h >> 15 & 1 << 31
	switch h &= 0x7FFF; {
	case h > 0x7C00:
		return sign | canonicalNaN | h&0x3FF<<13
	case h == 0x7C00:
		return sign | 0x7F800000
	}
	return sign | math.Float32bits(float32(halfMagnitude(int(h))))
}

func toHalf(bits uint32) uint32 {
	sign, f := bits>>31<<15, math.Abs(float64(math.Float32frombits(bits)))
	if math.IsNaN(f) {
		return sign | 0x7E00 | bits>>13&0x3FF
	}
	return sign | uint32(sort.Search(0x7C00, func(h int) bool {
		middle := (halfMagnitude(h) + halfMagnitude(h+1)) / 2
		return f < middle || f == middle && h%2 == 0
	}))
}

// A view reads a lane as elements of one width and signedness.
type view struct {
	bits   int
	signed bool
}

var (
	s32, u32 = view{32, true}, view{32, false}
	s16, u16 = view{16, true}, view{16, false}
	s8, u8   = view{8, true}, view{8, false}
)

func (v view) element(x uint32, i int) int64 {
	top := uint64(x>>(i*v.bits)) << (64 - v.bits)
	if v.signed {
		return int64(top) >> (64 - v.bits)
	}
	return int64(top >> (64 - v.bits))
}

// build makes a lane from the low bits of each element.
func (v view) build(element func(i int) int64) uint32 {
	var x uint32
	for i := range 32 / v.bits {
		x |= uint32(element(i)&(1<<v.bits-1)) << (i * v.bits)
	}
	return x
}

func (v view) saturate(n int64) int64 {
	if v.signed {
		return min(max(n, -1<<(v.bits-1)), 1<<(v.bits-1)-1)
	}
	return min(max(n, 0), 1<<v.bits-1)
}

func choose[T any](condition bool, x, y T) T {
	if condition {
		return x
	}
	return y
}
