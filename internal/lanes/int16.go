package lanes

import "github.com/texkiln/texkiln/internal/cpu"

// Int16s holds two 16-bit integers in each lane. Arithmetic wraps, and is
// signed, unless the method's name says otherwise.
type Int16s struct{ v *value }

// Int16 returns the low 16 bits of n in every element.
func (k *Kernel) Int16(n int) Int16s { return k.Int16Pair(n, n) }

// Int16Pair returns lo and hi in the two halves of every lane.
func (k *Kernel) Int16Pair(lo, hi int) Int16s {
	return Int16s{k.splat(uint32(lo)&0xFFFF | uint32(hi)<<16)}
}

// Kernel returns the kernel that x belongs to.
func (x Int16s) Kernel() *Kernel { return x.v.k }

// widening starts a NEON form with the 32-bit products: the lower four in {t}, the upper in {d}.
func widening(multiply string) string {
	return multiply + ".8h {t}, {0}, {1}; " + multiply + "2.8h {d}, {0}, {1}; "
}

// Add returns x + y.
func (x Int16s) Add(y Int16s) Int16s {
	if other, ok := besideZero(x, y); ok {
		return other
	}
	return apply(forms{eachHalf + "{0} + {1}", commutes("VPADDW"), same, "add.8h"}, x, y)
}

// Sub returns x - y.
func (x Int16s) Sub(y Int16s) Int16s {
	return apply(forms{eachHalf + "{0} - {1}", "VPSUBW", same, "sub.8h"}, x, y)
}

// AddSaturated returns x + y, limited to -32768..32767.
func (x Int16s) AddSaturated(y Int16s) Int16s {
	return apply(forms{eachHalf + "lane.Saturate16(int32({0}) + int32({1}))", commutes("VPADDSW"), same, "sqadd.8h"}, x, y)
}

// SubSaturated returns x - y, limited to -32768..32767.
func (x Int16s) SubSaturated(y Int16s) Int16s {
	return apply(forms{eachHalf + "lane.Saturate16(int32({0}) - int32({1}))", "VPSUBSW", same, "sqsub.8h"}, x, y)
}

// AddSaturatedUnsigned returns x + y, limited to 65535.
func (x Int16s) AddSaturatedUnsigned(y Int16s) Int16s {
	return apply(forms{eachHalf + "{0} + int16(min(^uint16({0}), uint16({1})))", commutes("VPADDUSW"), same, "uqadd.8h"}, x, y)
}

// SubSaturatedUnsigned returns x - y, limited to 0.
func (x Int16s) SubSaturatedUnsigned(y Int16s) Int16s {
	return apply(forms{eachHalf + "{0} - int16(min(uint16({0}), uint16({1})))", "VPSUBUSW", same, "uqsub.8h"}, x, y)
}

// Mul returns the low 16 bits of x * y.
func (x Int16s) Mul(y Int16s) Int16s {
	return apply(forms{eachHalf + "{0} * {1}", commutes("VPMULLW"), same, "mul.8h"}, x, y)
}

// MulHigh returns x * y >> 16.
func (x Int16s) MulHigh(y Int16s) Int16s {
	return apply(forms{eachHalf + "int16(int32({0}) * int32({1}) >> 16)", commutes("VPMULHW"), same, widening("smull") + "uzp2.8h {d}, {t}, {d}"}, x, y)
}

// MulHighUnsigned returns x * y >> 16.
func (x Int16s) MulHighUnsigned(y Int16s) Int16s {
	return apply(forms{eachHalf + "int16(uint32(uint16({0})) * uint32(uint16({1})) >> 16)", commutes("VPMULHUW"), same, widening("umull") + "uzp2.8h {d}, {t}, {d}"}, x, y)
}

// MulHighRounded returns the low 16 bits of (x*y + 1<<14) >> 15.
func (x Int16s) MulHighRounded(y Int16s) Int16s {
	return apply(forms{eachHalf + "int16((int32({0})*int32({1}) + 1<<14) >> 15)", commutes("VPMULHRSW"), same,
		widening("smull") + "srshr.4s {t}, {t}, #15; srshr.4s {d}, {d}, #15; uzp1.8h {d}, {t}, {d}"}, x, y)
}

// Min returns the lesser of x and y.
func (x Int16s) Min(y Int16s) Int16s {
	return apply(forms{eachHalf + "min({0}, {1})", commutes("VPMINSW"), same, "smin.8h"}, x, y)
}

// Max returns the greater of x and y.
func (x Int16s) Max(y Int16s) Int16s {
	return apply(forms{eachHalf + "max({0}, {1})", commutes("VPMAXSW"), same, "smax.8h"}, x, y)
}

// MinUnsigned returns the lesser of x and y.
func (x Int16s) MinUnsigned(y Int16s) Int16s {
	return apply(forms{eachHalf + "int16(min(uint16({0}), uint16({1})))", commutes("VPMINUW"), same, "umin.8h"}, x, y)
}

// MaxUnsigned returns the greater of x and y.
func (x Int16s) MaxUnsigned(y Int16s) Int16s {
	return apply(forms{eachHalf + "int16(max(uint16({0}), uint16({1})))", commutes("VPMAXUW"), same, "umax.8h"}, x, y)
}

// Average returns (x + y + 1) / 2 for unsigned x and y.
func (x Int16s) Average(y Int16s) Int16s {
	return apply(forms{eachHalf + "({0} | {1}) - int16(uint16({0}^{1})>>1)", commutes("VPAVGW"), same, "urhadd.8h"}, x, y)
}

// Abs returns the magnitude of x, to be read as unsigned.
func (x Int16s) Abs() Int16s {
	return apply(forms{eachHalf + "max({0}, -{0})", "VPABSW", same, "abs.8h"}, x)
}

// DotProductPairs returns the sum of each lane's two products.
func (x Int16s) DotProductPairs(y Int16s) Int32s {
	if k := x.v.k; k.path == cpu.Portable {
		return Int32s{k.op(forms{portable: "uint32(int32({0})*int32({1}) + int32({2})*int32({3}))"}, x.v.half(0), y.v.half(0), x.v.half(1), y.v.half(1))}
	}
	return Int32s(apply(forms{"", commutes("VPMADDWD"), same, widening("smull") + "addp.4s {d}, {t}, {d}"}, x, y))
}

// ShiftAllLeft returns x << n.
func (x Int16s) ShiftAllLeft(n int) Int16s {
	return shiftAll(forms{eachHalf + "{0} << %d", "VPSLLW $%d, {0}, {d}", same, "shl.8h {d}, {0}, #%d"}, x, n, 16, false)
}

// ShiftAllRight returns x >> n, copying the sign.
func (x Int16s) ShiftAllRight(n int) Int16s {
	return shiftAll(forms{eachHalf + "{0} >> %d", "VPSRAW $%d, {0}, {d}", same, "sshr.8h {d}, {0}, #%d"}, x, n, 16, true)
}

// ShiftAllRightUnsigned returns x >> n, filling with zeros.
func (x Int16s) ShiftAllRightUnsigned(n int) Int16s {
	return shiftAll(forms{eachHalf + "int16(uint16({0}) >> %d)", "VPSRLW $%d, {0}, {d}", same, "ushr.8h {d}, {0}, #%d"}, x, n, 16, false)
}

func (x Int16s) shiftBy(portable, x86, neon string, n Scalar, right bool) Int16s {
	k := x.v.k
	count := n.Broadcast().MinUnsigned(k.Int(16))
	switch k.path {
	case cpu.NEON:
		if right {
			count = count.Neg()
		}
		count = count.AsUint8s().Shuffle(0, 0, 0, 0).AsInt32s()
	case cpu.AVX2, cpu.AVX512:
		count = apply(forms{avx512: "VPMOVZXDQ {0x}, {dx}", avx2: same}, count)
	}
	return apply(forms{portable + "({0}, {1})", x86 + " {1x}, {0}, {d}", same, neon}, x, count.AsInt16s())
}

// ShiftAllLeftBy returns x << n.
func (x Int16s) ShiftAllLeftBy(n Scalar) Int16s {
	return x.shiftBy("lane.ShiftLeft16", "VPSLLW", "ushl.8h", n, false)
}

// ShiftAllRightBy returns x >> n, copying the sign.
func (x Int16s) ShiftAllRightBy(n Scalar) Int16s {
	return x.shiftBy("lane.ShiftRight16", "VPSRAW", "sshl.8h", n, true)
}

// ShiftAllRightUnsignedBy returns x >> n, filling with zeros.
func (x Int16s) ShiftAllRightUnsignedBy(n Scalar) Int16s {
	return x.shiftBy("lane.ShiftRightUnsigned16", "VPSRLW", "ushl.8h", n, true)
}

// Greater returns x > y.
func (x Int16s) Greater(y Int16s) Mask16s {
	return compare(forms{eachHalf + "int16((int32({1}) - int32({0})) >> 31)", greaterThan("VPCMPW"), "VPCMPGTW", "cmgt.8h"}, x, y)
}

// Less returns x < y.
func (x Int16s) Less(y Int16s) Mask16s { return y.Greater(x) }

// Equal returns x == y.
func (x Int16s) Equal(y Int16s) Mask16s {
	return compare(forms{eachHalf + "int16(lane.Mask({0} == {1}))", equalTo("VPCMPW"), commutes("VPCMPEQW"), "cmeq.8h"}, x, y)
}

// And returns x & y.
func (x Int16s) And(y Int16s) Int16s { return Int16s(Int32s(x).And(Int32s(y))) }

// Or returns x | y.
func (x Int16s) Or(y Int16s) Int16s { return Int16s(Int32s(x).Or(Int32s(y))) }

// Xor returns x ^ y.
func (x Int16s) Xor(y Int16s) Int16s { return Int16s(Int32s(x).Xor(Int32s(y))) }

// AndNot returns x &^ y.
func (x Int16s) AndNot(y Int16s) Int16s { return Int16s(Int32s(x).AndNot(Int32s(y))) }

// Merge returns x where mask is set and y elsewhere.
func (x Int16s) Merge(y Int16s, mask Mask16s) Int16s { return merge(x, y, mask) }

// Masked returns x where mask is set and zero elsewhere.
func (x Int16s) Masked(mask Mask16s) Int16s { return masked(x, mask) }

// AsInt32s reads each lane as one integer.
func (x Int16s) AsInt32s() Int32s { return Int32s(x) }

// AsUint8s reads each lane as four bytes.
func (x Int16s) AsUint8s() Uint8s { return Uint8s(x) }
