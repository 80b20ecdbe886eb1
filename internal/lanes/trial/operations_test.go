package trial

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
)

type (
	f32 = lanes.Float32s
	i32 = lanes.Int32s
	i16 = lanes.Int16s
	b8  = lanes.Uint8s
)

// An operation takes three words and a scalar, both as a kernel and as arithmetic.
type operation struct {
	name  string
	trace func(x, y, z i32, n lanes.Scalar) i32
	want  func(x, y, z uint32, n int) uint32
}

// streams declares the parameters that all the trial's switched kernels share.
func streams(k *lanes.Kernel, dstBytes, srcBytes int) (dst, src lanes.Ptr, n lanes.Scalar) {
	return k.Out("dst", lanes.Byte, dstBytes), k.In("src", lanes.Byte, srcBytes), k.IntParam("scalar")
}

func (op operation) kernel(k *lanes.Kernel) {
	dst, src, n := streams(k, 4, 12)
	in := src.LoadInterleaved(3)
	dst.Store(op.trace(in[0], in[1], in[2], n))
}

func words(name string, trace func(x, y, z i32) i32, want func(x, y, z uint32) uint32) operation {
	return operation{name,
		func(x, y, z i32, _ lanes.Scalar) i32 { return trace(x, y, z) },
		func(x, y, z uint32, _ int) uint32 { return want(x, y, z) }}
}

func word(name string, trace func(x i32) i32, want func(x uint32) uint32) operation {
	return words(name, func(x, _, _ i32) i32 { return trace(x) }, func(x, _, _ uint32) uint32 { return want(x) })
}

type integer interface{ i32 | i16 | b8 }

func elements[T integer](name string, v view, trace func(x, y, z T) T, want func(x, y, z int64) int64) operation {
	return words(name, func(x, y, z i32) i32 { return i32(trace(T(x), T(y), T(z))) }, func(x, y, z uint32) uint32 {
		return v.build(func(i int) int64 { return want(v.element(x, i), v.element(y, i), v.element(z, i)) })
	})
}

func unary[T integer](name string, v view, trace func(T) T, want func(x int64) int64) operation {
	return elements(name, v, func(x, _, _ T) T { return trace(x) }, func(x, _, _ int64) int64 { return want(x) })
}

func binary[T integer](name string, v view, trace func(x, y T) T, want func(x, y int64) int64) operation {
	return elements(name, v, func(x, y, _ T) T { return trace(x, y) }, func(x, y, _ int64) int64 { return want(x, y) })
}

func comparison[T integer](name string, v view, test func(x, y T) lanes.Mask[T], merge func(T, T, lanes.Mask[T]) T, want func(x, y int64) bool) operation {
	return elements(name, v, func(x, y, z T) T { return merge(z, x, test(x, y)) }, func(x, y, z int64) int64 { return choose(want(x, y), z, x) })
}

// masking also covers the logic of masks.
func masking[T integer](name string, v view, less func(x, y T) lanes.Mask[T], masked func(T, lanes.Mask[T]) T) operation {
	return elements(name, v, func(x, y, z T) T {
		a, b, c := less(x, y), less(y, z), less(z, x)
		return masked(z, a.And(b.Not()).Or(c.AndNot(a)).Not().And(less(x, z).AndNot(b).Not().Or(a.And(c))).Not())
	}, func(x, y, z int64) int64 {
		a, b, c := x < y, y < z, z < x
		first, second := a && !b || c && !a, x >= z || b || a && c
		return choose(first || !second, z, 0)
	})
}

func floatTernary(name string, trace func(x, y, z f32) f32, want func(x, y, z float32) float32) operation {
	return words("f32."+name, func(x, y, z i32) i32 {
		return trace(x.AsFloat32s(), y.AsFloat32s(), z.AsFloat32s()).CanonicalNaN().AsInt32s()
	}, func(x, y, z uint32) uint32 {
		return floatBits(want(math.Float32frombits(x), math.Float32frombits(y), math.Float32frombits(z)))
	})
}

func floatUnary(name string, trace func(f32) f32, want func(float64) float64) operation {
	return floatTernary(name, func(x, _, _ f32) f32 { return trace(x) }, func(x, _, _ float32) float32 { return float32(want(float64(x))) })
}

func floatBinary(name string, trace func(x, y f32) f32, want func(x, y float32) float32) operation {
	return floatTernary(name, func(x, y, _ f32) f32 { return trace(x, y) }, func(x, y, _ float32) float32 { return want(x, y) })
}

func floatComparison(name string, test func(x, y f32) lanes.Mask32s, want func(x, y float32) bool) operation {
	return floatTernary(name, func(x, y, z f32) f32 { return z.Masked(test(x, y)) }, func(x, y, z float32) float32 { return choose(want(x, y), z, 0) })
}

var operations = slices.Concat(elementwise, others, shifts(), shuffles(), lookups())

var elementwise = []operation{
	binary("i32.Add", s32, i32.Add, func(x, y int64) int64 { return x + y }),
	elements("i16.chain", s16, func(x, y, z i16) i16 {
		sum, least := x.Add(y), y.Min(z)
		return sum.AndNot(least).Merge(least.Xor(x.Kernel().Int16(-3)), sum.Less(least)).Max(z)
	}, func(x, y, z int64) int64 {
		sum, least := int64(int16(x+y)), min(y, z)
		return max(choose(sum < least, sum&^least, least^-3), z)
	}),
	binary("i32.Sub", s32, i32.Sub, func(x, y int64) int64 { return x - y }),
	binary("i32.Min", s32, i32.Min, func(x, y int64) int64 { return min(x, y) }),
	binary("i32.Max", s32, i32.Max, func(x, y int64) int64 { return max(x, y) }),
	binary("i32.And", u32, i32.And, func(x, y int64) int64 { return x & y }),
	binary("i32.Or", u32, i32.Or, func(x, y int64) int64 { return x | y }),
	binary("i32.Xor", u32, i32.Xor, func(x, y int64) int64 { return x ^ y }),
	binary("i32.AndNot", u32, i32.AndNot, func(x, y int64) int64 { return x &^ y }),
	binary("i32.Mul", s32, i32.Mul, func(x, y int64) int64 { return x * y }),
	binary("i32.MinUnsigned", u32, i32.MinUnsigned, func(x, y int64) int64 { return min(x, y) }),
	unary("i32.Abs", s32, i32.Abs, func(x int64) int64 { return max(x, -x) }),
	comparison("i32.Less", s32, i32.Less, i32.Merge, func(x, y int64) bool { return x < y }),
	comparison("i32.Greater", s32, i32.Greater, i32.Merge, func(x, y int64) bool { return x > y }),
	comparison("i32.Equal", s32, i32.Equal, i32.Merge, func(x, y int64) bool { return x == y }),
	comparison("i32.GreaterEqual", s32, i32.GreaterEqual, i32.Merge, func(x, y int64) bool { return x >= y }),
	comparison("i32.NotEqual", s32, i32.NotEqual, i32.Merge, func(x, y int64) bool { return x != y }),
	masking("i32.Masked", s32, i32.Less, i32.Masked),
	binary("i32.ShiftLeft", u32, i32.ShiftLeft, func(x, y int64) int64 { return x << y }),
	binary("i32.ShiftRightUnsigned", u32, i32.ShiftRightUnsigned, func(x, y int64) int64 { return x >> y }),
	binary("i32.ShiftRight", s32, i32.ShiftRight, func(x, y int64) int64 { return x >> uint32(y) }),
	unary("i32.Neg", u32, i32.Neg, func(x int64) int64 { return -x }),
	unary("i32.Not", u32, i32.Not, func(x int64) int64 { return ^x }),
	unary("i32.OnesCount", u32, i32.OnesCount, func(x int64) int64 { return int64(bits.OnesCount32(uint32(x))) }),

	binary("i16.Add", s16, i16.Add, func(x, y int64) int64 { return x + y }),
	binary("i16.Sub", s16, i16.Sub, func(x, y int64) int64 { return x - y }),
	binary("i16.Min", s16, i16.Min, func(x, y int64) int64 { return min(x, y) }),
	binary("i16.Max", s16, i16.Max, func(x, y int64) int64 { return max(x, y) }),
	binary("i16.And", u16, i16.And, func(x, y int64) int64 { return x & y }),
	binary("i16.Or", u16, i16.Or, func(x, y int64) int64 { return x | y }),
	binary("i16.Xor", u16, i16.Xor, func(x, y int64) int64 { return x ^ y }),
	binary("i16.AndNot", u16, i16.AndNot, func(x, y int64) int64 { return x &^ y }),
	binary("i16.Mul", s16, i16.Mul, func(x, y int64) int64 { return x * y }),
	unary("i16.Abs", s16, i16.Abs, func(x int64) int64 { return max(x, -x) }),
	binary("i16.AddSaturated", s16, i16.AddSaturated, func(x, y int64) int64 { return s16.saturate(x + y) }),
	binary("i16.SubSaturated", s16, i16.SubSaturated, func(x, y int64) int64 { return s16.saturate(x - y) }),
	comparison("i16.Less", s16, i16.Less, i16.Merge, func(x, y int64) bool { return x < y }),
	comparison("i16.Greater", s16, i16.Greater, i16.Merge, func(x, y int64) bool { return x > y }),
	comparison("i16.Equal", s16, i16.Equal, i16.Merge, func(x, y int64) bool { return x == y }),
	comparison("i16 not equal", s16, func(x, y i16) lanes.Mask[i16] { return x.Equal(y).Not() }, i16.Merge, func(x, y int64) bool { return x != y }),
	masking("i16.Masked", s16, i16.Less, i16.Masked),
	binary("i16.AddSaturatedUnsigned", u16, i16.AddSaturatedUnsigned, func(x, y int64) int64 { return u16.saturate(x + y) }),
	binary("i16.SubSaturatedUnsigned", u16, i16.SubSaturatedUnsigned, func(x, y int64) int64 { return u16.saturate(x - y) }),
	binary("i16.MulHigh", s16, i16.MulHigh, func(x, y int64) int64 { return x * y >> 16 }),
	binary("i16.MulHighUnsigned", u16, i16.MulHighUnsigned, func(x, y int64) int64 { return x * y >> 16 }),
	binary("i16.MulHighRounded", s16, i16.MulHighRounded, func(x, y int64) int64 { return (x*y + 1<<14) >> 15 }),

	binary("b8.Add", u8, b8.Add, func(x, y int64) int64 { return x + y }),
	binary("b8.Sub", u8, b8.Sub, func(x, y int64) int64 { return x - y }),
	binary("b8.Min", u8, b8.Min, func(x, y int64) int64 { return min(x, y) }),
	binary("b8.Max", u8, b8.Max, func(x, y int64) int64 { return max(x, y) }),
	binary("b8.And", u8, b8.And, func(x, y int64) int64 { return x & y }),
	binary("b8.Or", u8, b8.Or, func(x, y int64) int64 { return x | y }),
	binary("b8.Xor", u8, b8.Xor, func(x, y int64) int64 { return x ^ y }),
	binary("b8.SubSaturated", u8, b8.SubSaturated, func(x, y int64) int64 { return u8.saturate(x - y) }),
	binary("b8.Average", u8, b8.Average, func(x, y int64) int64 { return (x + y + 1) / 2 }),
	comparison("b8.Greater", u8, b8.Greater, b8.Merge, func(x, y int64) bool { return x > y }),
	comparison("b8.Equal", u8, b8.Equal, b8.Merge, func(x, y int64) bool { return x == y }),
	comparison("b8 not equal", u8, func(x, y b8) lanes.Mask[b8] { return x.Equal(y).Not() }, b8.Merge, func(x, y int64) bool { return x != y }),
	masking("b8.Merge with zero", u8, func(x, y b8) lanes.Mask[b8] { return y.Greater(x) }, func(x b8, mask lanes.Mask[b8]) b8 {
		return x.Merge(x.AsInt32s().Kernel().Int(0).AsUint8s(), mask)
	}),
	comparison("b8.LessEqual", u8, b8.LessEqual, b8.Merge, func(x, y int64) bool { return x <= y }),

	floatBinary("Add", f32.Add, func(x, y float32) float32 { return x + y }),
	floatBinary("Sub", f32.Sub, func(x, y float32) float32 { return x - y }),
	floatBinary("Mul", f32.Mul, func(x, y float32) float32 { return x * y }),
	floatBinary("Div", f32.Div, func(x, y float32) float32 { return x / y }),
	floatBinary("Min", f32.Min, func(x, y float32) float32 { return choose(x < y, x, y) }),
	floatBinary("Max", f32.Max, func(x, y float32) float32 { return choose(x > y, x, y) }),
	floatUnary("Sqrt", f32.Sqrt, math.Sqrt),
	floatUnary("Abs", f32.Abs, math.Abs),
	floatUnary("RoundToEven", f32.RoundToEven, math.RoundToEven),
	floatUnary("Floor", f32.Floor, math.Floor),
	floatUnary("Neg", f32.Neg, func(x float64) float64 { return -x }),
	floatTernary("MulAdd", f32.MulAdd, exactMulAdd),
	floatTernary("MulSub", f32.MulSub, func(x, y, z float32) float32 { return exactMulAdd(x, y, -z) }),
	floatTernary("NegMulAdd", f32.NegMulAdd, func(x, y, z float32) float32 { return exactMulAdd(-x, y, z) }),
	floatTernary("Clamp", f32.Clamp, func(x, lo, hi float32) float32 { x = choose(x > lo, x, lo); return choose(x < hi, x, hi) }),
	floatComparison("Less", f32.Less, func(x, y float32) bool { return x < y }),
	floatComparison("Greater", f32.Greater, func(x, y float32) bool { return x > y }),
	floatComparison("Equal", f32.Equal, func(x, y float32) bool { return x == y }),
	floatComparison("LessEqual", f32.LessEqual, func(x, y float32) bool { return x <= y }),
	floatComparison("GreaterEqual", f32.GreaterEqual, func(x, y float32) bool { return x >= y }),
	floatComparison("NotEqual", f32.NotEqual, func(x, y float32) bool { return x != y }),
}

func asFloat(x uint32) float64 { return float64(math.Float32frombits(x)) }

func product(a view, x uint32, b view, y uint32, i int) int64 {
	return a.element(x, i) * b.element(y, i)
}

var others = []operation{
	floatTernary("unfused", func(x, y, z f32) f32 { return x.Mul(y).Add(z) }, func(x, y, z float32) float32 { return float32(x*y) + z }),
	word("ConvertToInt32", func(x i32) i32 { return x.AsFloat32s().ConvertToInt32() }, func(x uint32) uint32 { return toInt32(math.Trunc(asFloat(x))) }),
	word("RoundToInt32", func(x i32) i32 { return x.AsFloat32s().RoundToInt32() }, func(x uint32) uint32 { return toInt32(math.RoundToEven(asFloat(x))) }),
	word("ConvertToFloat32", func(x i32) i32 { return x.ConvertToFloat32().AsInt32s() }, func(x uint32) uint32 { return floatBits(float32(float64(int32(x)))) }),
	word("ConvertToHalf", func(x i32) i32 { return x.AsFloat32s().ConvertToHalf() }, toHalf),
	word("ConvertFromHalf", func(x i32) i32 { return x.ConvertFromHalf().AsInt32s() }, fromHalf),
	word("through half", func(x i32) i32 { return x.AsFloat32s().ConvertToHalf().ConvertFromHalf().AsInt32s() }, func(x uint32) uint32 { return fromHalf(toHalf(x)) }),
	elements("i32.Clamp", s32, i32.Clamp, func(x, lo, hi int64) int64 { return min(max(x, lo), hi) }),
	words("BitSelect", i32.BitSelect, func(x, y, z uint32) uint32 { return x&z | y&^z }),
	words("select halves", func(x, y, z i32) i32 {
		return x.BitSelect(y, x.Kernel().Int(0xFFFF)).Add(y.BitSelect(z, x.Kernel().Int(-0x10000)))
	}, func(x, y, z uint32) uint32 { return (x&0xFFFF | y&^0xFFFF) + (y&^0xFFFF | z&0xFFFF) }),
	word("round and convert", func(x i32) i32 { return x.AsFloat32s().RoundToEven().ConvertToInt32() }, func(x uint32) uint32 { return toInt32(math.RoundToEven(asFloat(x))) }),
	word("zeros and powers of two", func(x i32) i32 {
		k := x.Kernel()
		return k.Int(0).Add(x).Or(k.Int(0)).Mul(k.Int(8)).Xor(k.Int(0))
	}, func(x uint32) uint32 { return 8 * x }),
	word("constant counts", func(x i32) i32 {
		k := x.Kernel()
		three := k.Int(1).Add(k.Int(7)).Sub(k.Int(5))
		return x.ShiftLeft(three).Add(x.ShiftRight(k.Int(-1))).Add(x.ShiftRightUnsigned(three))
	}, func(x uint32) uint32 { return x<<3 - x>>31 + x>>3 }),
	word("signed constants", func(x i32) i32 {
		k := x.Kernel()
		return x.Add(k.Int(-29).Max(k.Int(1))).Add(k.Int(-3).Min(k.Int(2))).Add(k.Int(-8).Abs()).Add(k.Int(-5).ConvertToFloat32().Mul(k.Float(2)).ConvertToInt32())
	}, func(x uint32) uint32 { return x + 1 - 3 + 8 - 10 }),
	words("fused logic", func(x, y, z i32) i32 { return z.AndNot(x.Xor(y)).Add(x.AndNot(y).AndNot(z)) }, func(x, y, z uint32) uint32 { return z&^(x^y) + x&^y&^z }),
	words("DotProductPairs", func(x, y, _ i32) i32 { return x.AsInt16s().DotProductPairs(y.AsInt16s()) }, func(x, y, _ uint32) uint32 {
		return uint32(product(s16, x, s16, y, 0) + product(s16, x, s16, y, 1))
	}),
	words("DotProductPairsSaturated", func(x, y, _ i32) i32 { return x.AsUint8s().DotProductPairsSaturated(y.AsUint8s()).AsInt32s() }, func(x, y, _ uint32) uint32 {
		return s16.build(func(i int) int64 { return s16.saturate(product(u8, x, s8, y, 2*i) + product(u8, x, s8, y, 2*i+1)) })
	}),
	words("DotProductQuads", func(x, y, _ i32) i32 { return x.AsUint8s().DotProductQuads(y.AsUint8s()) }, func(x, y, _ uint32) uint32 {
		return uint32(product(u8, x, s8, y, 0) + product(u8, x, s8, y, 1) + product(u8, x, s8, y, 2) + product(u8, x, s8, y, 3))
	}),
	words("Pick", func(x, y, _ i32) i32 { return x.AsUint8s().Pick(y.AsUint8s()).AsInt32s() }, func(x, y, _ uint32) uint32 {
		return u8.build(func(i int) int64 { return u8.element(x, int(u8.element(y, i)%4)) })
	}),
	unary("b8.Lookup", u8, func(x b8) b8 { return x.Lookup([16]byte([]byte("0123456789abc\x00\x80\xff"))) },
		func(x int64) int64 { return int64("0123456789abc\x00\x80\xff"[x%16]) }),
}

func shiftsOf[T integer](name string, v view, trace func(T, int) T, by func(T, lanes.Scalar) T, want func(x int64, n uint32) int64) []operation {
	var ops []operation
	if by != nil {
		ops = append(ops, operation{name + " by scalar",
			func(x, _, _ i32, n lanes.Scalar) i32 { return i32(by(T(x), n)) },
			func(x, _, _ uint32, n int) uint32 {
				return v.build(func(i int) int64 { return want(v.element(x, i), uint32(n)) })
			}})
	}
	for _, n := range []int{1, v.bits - 1, v.bits} {
		ops = append(ops, unary(fmt.Sprint(name, n), v, func(x T) T { return trace(x, n) }, func(x int64) int64 { return want(x, uint32(n)) }))
	}
	return ops
}

func shifts() []operation {
	left, right := func(x int64, n uint32) int64 { return x << n }, func(x int64, n uint32) int64 { return x >> n }
	broadcast := func(shift func(x, n i32) i32) func(i32, lanes.Scalar) i32 {
		return func(x i32, n lanes.Scalar) i32 { return shift(x, n.Broadcast()) }
	}
	return slices.Concat(
		shiftsOf("i32<<", u32, i32.ShiftAllLeft, broadcast(i32.ShiftLeft), left),
		shiftsOf("i32>>", s32, i32.ShiftAllRight, broadcast(i32.ShiftRight), right),
		shiftsOf("u32>>", u32, i32.ShiftAllRightUnsigned, broadcast(i32.ShiftRightUnsigned), right),
		shiftsOf("i16<<", u16, i16.ShiftAllLeft, nil, left),
		shiftsOf("i16>>", s16, i16.ShiftAllRight, nil, right),
		shiftsOf("u16>>", u16, i16.ShiftAllRightUnsigned, nil, right))
}

func shuffles() (ops []operation) {
	for _, from := range [][4]int{{2, 1, 0, 3}, {3, -1, 3, 0}, {-1, -1, -1, -1}} {
		ops = append(ops, word(fmt.Sprint("Shuffle", from),
			func(x i32) i32 { return x.AsUint8s().Shuffle(from[0], from[1], from[2], from[3]).AsInt32s() },
			func(x uint32) uint32 {
				return u8.build(func(i int) int64 { return choose(from[i] < 0, 0, u8.element(x, from[i]&3)) })
			}))
	}
	return ops
}

func lookups() (ops []operation) {
	for _, size := range []struct{ length, padded int }{{1, 1}, {3, 4}, {8, 8}, {13, 16}, {32, 32}, {64, 64}, {100, 128}, {256, 256}} {
		table := make([]int, size.padded)
		for i := range size.length {
			table[i] = (i - 50) * 1234567
		}
		ops = append(ops, word(fmt.Sprint("Lookup", size.length),
			func(x i32) i32 { return x.Lookup(table[:size.length]) },
			func(x uint32) uint32 { return uint32(table[x%uint32(size.padded)]) }))
	}
	return ops
}
