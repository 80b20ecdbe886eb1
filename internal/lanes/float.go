package lanes

import (
	"math"

	"github.com/texkiln/texkiln/internal/cpu"
)

// Float32s holds an IEEE float32 in each lane. Arithmetic rounds to nearest
// even and keeps subnormals. Which NaN it gives differs between processors.
type Float32s struct{ v *value }

// Float returns f in every lane.
func (k *Kernel) Float(f float32) Float32s {
	return Int32s{k.splat(math.Float32bits(f))}.AsFloat32s()
}

// Kernel returns the kernel that x belongs to.
func (x Float32s) Kernel() *Kernel { return x.v.k }

// Add returns x + y.
func (x Float32s) Add(y Float32s) Float32s {
	return apply(forms{"{0} + {1}", commutes("VADDPS"), same, "fadd"}, x, y)
}

// Sub returns x - y.
func (x Float32s) Sub(y Float32s) Float32s {
	return apply(forms{"{0} - {1}", "VSUBPS", same, "fsub"}, x, y)
}

// Mul returns x * y, which is never fused with a later addition.
func (x Float32s) Mul(y Float32s) Float32s {
	return apply(forms{"float32({0} * {1})", commutes("VMULPS"), same, "fmul"}, x, y)
}

// Div returns x / y.
func (x Float32s) Div(y Float32s) Float32s {
	return apply(forms{"float32({0} / {1})", "VDIVPS", same, "fdiv"}, x, y)
}

// Sqrt returns the square root of x.
func (x Float32s) Sqrt() Float32s {
	return apply(forms{"lane.Sqrt({0})", "VSQRTPS", same, "fsqrt"}, x)
}

// Min returns x if x < y, and otherwise y: also when either is NaN or both are zeros.
func (x Float32s) Min(y Float32s) Float32s {
	if x.v.k.path == cpu.NEON {
		return x.Merge(y, x.Less(y))
	}
	return apply(forms{"lane.Min({0}, {1})", "VMINPS", same, ""}, x, y)
}

// Max returns x if x > y, and otherwise y: also when either is NaN or both are zeros.
func (x Float32s) Max(y Float32s) Float32s {
	if x.v.k.path == cpu.NEON {
		return x.Merge(y, x.Greater(y))
	}
	return apply(forms{"lane.Max({0}, {1})", "VMAXPS", same, ""}, x, y)
}

// Clamp limits x to lo..hi. NaN becomes lo.
func (x Float32s) Clamp(lo, hi Float32s) Float32s { return x.Max(lo).Min(hi) }

// Abs clears the sign bit.
func (x Float32s) Abs() Float32s { return x.AsInt32s().And(x.v.k.Int(math.MaxInt32)).AsFloat32s() }

// Neg flips the sign bit.
func (x Float32s) Neg() Float32s { return x.AsInt32s().Xor(x.v.k.Int(math.MinInt32)).AsFloat32s() }

// fused lists the x86 encodings of a multiply-add, any of whose operands can
// be the one overwritten or the one in memory.
func fused(op string) string {
	return op + "231PS {1m}, {0}, {2d} | " + op + "231PS {0m}, {1}, {2d} | " +
		op + "213PS {2m}, {1}, {0d} | " + op + "213PS {2m}, {0}, {1d} | " +
		op + "132PS {1m}, {2}, {0d} | " + op + "132PS {0m}, {2}, {1d}"
}

// MulAdd returns x*y + z, rounded once.
func (x Float32s) MulAdd(y, z Float32s) Float32s {
	return apply(forms{"lane.MulAdd({0}, {1}, {2})", fused("VFMADD"), same, "fmla {2d}, {0}, {1}"}, x, y, z)
}

// MulSub returns x*y - z, rounded once.
func (x Float32s) MulSub(y, z Float32s) Float32s {
	if x.v.k.path == cpu.NEON {
		return x.MulAdd(y, z.Neg())
	}
	return apply(forms{"lane.MulAdd({0}, {1}, -{2})", fused("VFMSUB"), same, ""}, x, y, z)
}

// NegMulAdd returns z - x*y, rounded once.
func (x Float32s) NegMulAdd(y, z Float32s) Float32s {
	return apply(forms{"lane.MulAdd(-{0}, {1}, {2})", fused("VFNMADD"), same, "fmls {2d}, {0}, {1}"}, x, y, z)
}

func (x Float32s) round(portable string, mode int, neon string) Float32s {
	const quiet = 8 // raises no precision exception
	return apply(forms{portable + "({0})", "VRNDSCALEPS $%d, {0m}, {d}", "VROUNDPS $%d, {0m}, {d}", neon}.with(mode|quiet), x)
}

// RoundToEven returns the nearest whole number, the even one at a tie.
func (x Float32s) RoundToEven() Float32s {
	whole := x.round("lane.RoundToEven", 0, "frintn")
	whole.v.unrounded = x.v
	return whole
}

// Floor rounds down.
func (x Float32s) Floor() Float32s { return x.round("lane.Floor", 1, "frintm") }

// Ceil rounds up.
func (x Float32s) Ceil() Float32s { return x.round("lane.Ceil", 2, "frintp") }

// Trunc rounds towards zero.
func (x Float32s) Trunc() Float32s { return x.round("lane.Trunc", 3, "frintz") }

// compare takes x86's predicate for x and y, and the one for y and x.
func (x Float32s) compare(y Float32s, operator string, predicate, swapped int, neon string) Mask32s {
	f := forms{"lane.Mask({0} " + operator + " {1})", "VCMPPS $%d, {1m}, {0}, {d} | VCMPPS $%d, {0m}, {1}, {d}", same, neon}
	return Mask32s{x.v.k.maskOp(f.with(predicate, swapped), x.v, y.v)}
}

// Greater returns x > y. Like every comparison but NotEqual, it is false for NaN.
func (x Float32s) Greater(y Float32s) Mask32s { return x.compare(y, ">", 0x1E, 0x11, "fcmgt") }

// GreaterEqual returns x >= y.
func (x Float32s) GreaterEqual(y Float32s) Mask32s { return x.compare(y, ">=", 0x1D, 0x12, "fcmge") }

// Less returns x < y.
func (x Float32s) Less(y Float32s) Mask32s { return y.Greater(x) }

// LessEqual returns x <= y.
func (x Float32s) LessEqual(y Float32s) Mask32s { return y.GreaterEqual(x) }

// Equal returns x == y.
func (x Float32s) Equal(y Float32s) Mask32s { return x.compare(y, "==", 0, 0, "fcmeq") }

// NotEqual returns x != y.
func (x Float32s) NotEqual(y Float32s) Mask32s {
	if x.v.k.path == cpu.NEON {
		return x.Equal(y).Not()
	}
	return x.compare(y, "!=", 4, 4, "")
}

// IsNaN returns the lanes that hold a NaN.
func (x Float32s) IsNaN() Mask32s { return x.NotEqual(x) }

// CanonicalNaN replaces every NaN by 0x7FC00000.
func (x Float32s) CanonicalNaN() Float32s {
	return x.v.k.Int(0x7FC00000).AsFloat32s().Merge(x, x.IsNaN())
}

// Merge returns x where mask is set and y elsewhere.
func (x Float32s) Merge(y Float32s, mask Mask32s) Float32s {
	return x.AsInt32s().Merge(y.AsInt32s(), mask).AsFloat32s()
}

// Masked returns x where mask is set and zero elsewhere.
func (x Float32s) Masked(mask Mask32s) Float32s { return x.AsInt32s().Masked(mask).AsFloat32s() }

func (x Float32s) toInt32(f forms) Int32s {
	k := x.v.k
	result := Int32s{k.op(f, x.v)}
	if k.path == cpu.NEON {
		// Arm saturates, which agrees with x86 only below the range.
		return result.Merge(k.Int(math.MinInt32), x.Less(k.Float(1<<31)))
	}
	return result
}

// ConvertToInt32 rounds towards zero. NaN and values out of range give 0x80000000.
func (x Float32s) ConvertToInt32() Int32s {
	if x.v.unrounded != nil {
		return Float32s{x.v.unrounded}.RoundToInt32()
	}
	return x.toInt32(forms{"lane.ToInt32({0})", "VCVTTPS2DQ", same, "fcvtzs"})
}

// RoundToInt32 rounds to nearest even. NaN and values out of range give 0x80000000.
func (x Float32s) RoundToInt32() Int32s {
	return x.toInt32(forms{"lane.RoundToInt32({0})", "VCVTPS2DQ", same, "fcvtns"})
}

// ConvertToHalf returns the nearest IEEE half in each lane's low 16 bits. It
// overflows to infinity, and a NaN is made quiet and keeps its top bits.
func (x Float32s) ConvertToHalf() Int32s {
	k := x.v.k
	halves := k.op(forms{"lane.ToHalf({0})", "VCVTPS2PH $0, {0}, {dy}", "VCVTPS2PH $0, {0}, {dx}", "fcvtn"}, x.v)
	if k.path == cpu.Portable {
		return Int32s{halves}
	}
	wide := k.op(forms{"", "VPMOVZXWD {0y}, {d}", "VPMOVZXWD {0x}, {d}", "VUXTL {0}.H4, {d}.S4"}, halves)
	wide.packed = halves
	return Int32s{wide}
}

// AsInt32s returns x's bits.
func (x Float32s) AsInt32s() Int32s { return Int32s{x.v.cast("lane.Bits({0})", "lane.Float({0})")} }

// cast reinterprets v. Only portable Go tells floats from integers.
func (v *value) cast(text, inverse string) *value {
	switch {
	case v.k.path != cpu.Portable:
		return v
	case v.text == inverse:
		return v.args[0]
	}
	return v.convert(text)
}

// convert records a change of Go type. That of a constant or a parameter is made only once.
func (v *value) convert(text string) *value {
	if v.block == v.k.root {
		return v.k.atRoot(func() *value { return v.k.pure(vectorClass, text, v) })
	}
	return v.k.pure(vectorClass, text, v)
}
