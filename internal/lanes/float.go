package lanes

import "math"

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
func (x Float32s) Add(y Float32s) Float32s { return apply(addFloat, x, y) }

// Sub returns x - y.
func (x Float32s) Sub(y Float32s) Float32s { return apply(subFloat, x, y) }

// Mul returns x * y, which is never fused with a later addition.
func (x Float32s) Mul(y Float32s) Float32s { return apply(mulFloat, x, y) }

// Div returns x / y.
func (x Float32s) Div(y Float32s) Float32s { return apply(divFloat, x, y) }

// Sqrt returns the square root of x.
func (x Float32s) Sqrt() Float32s { return apply(sqrtFloat, x) }

// Min returns x if x < y, and otherwise y: also when either is NaN or both are zeros.
func (x Float32s) Min(y Float32s) Float32s {
	if !x.v.k.has(minFloat) {
		return x.Merge(y, x.Less(y))
	}
	return apply(minFloat, x, y)
}

// Max returns x if x > y, and otherwise y: also when either is NaN or both are zeros.
func (x Float32s) Max(y Float32s) Float32s {
	if !x.v.k.has(maxFloat) {
		return x.Merge(y, x.Greater(y))
	}
	return apply(maxFloat, x, y)
}

// Clamp limits x to lo..hi. NaN becomes lo.
func (x Float32s) Clamp(lo, hi Float32s) Float32s { return x.Max(lo).Min(hi) }

// Abs clears the sign bit.
func (x Float32s) Abs() Float32s { return x.AsInt32s().And(x.v.k.Int(math.MaxInt32)).AsFloat32s() }

// Neg flips the sign bit.
func (x Float32s) Neg() Float32s { return x.AsInt32s().Xor(x.v.k.Int(math.MinInt32)).AsFloat32s() }

// MulAdd returns x*y + z, rounded once.
func (x Float32s) MulAdd(y, z Float32s) Float32s { return apply(mulAdd, x, y, z) }

// MulSub returns x*y - z, rounded once.
func (x Float32s) MulSub(y, z Float32s) Float32s {
	if !x.v.k.has(mulSub) {
		return x.MulAdd(y, z.Neg())
	}
	return apply(mulSub, x, y, z)
}

// NegMulAdd returns z - x*y, rounded once.
func (x Float32s) NegMulAdd(y, z Float32s) Float32s { return apply(negMulAdd, x, y, z) }

// RoundToEven returns the nearest whole number, the even one at a tie.
func (x Float32s) RoundToEven() Float32s { return apply(roundToEven, x) }

// Floor rounds down.
func (x Float32s) Floor() Float32s { return apply(floor, x) }

// Greater returns x > y. Like every comparison but NotEqual, it is false for NaN.
func (x Float32s) Greater(y Float32s) Mask32s { return compare[Int32s](greaterFloat, x.v, y.v) }

// GreaterEqual returns x >= y.
func (x Float32s) GreaterEqual(y Float32s) Mask32s {
	return compare[Int32s](greaterEqualFloat, x.v, y.v)
}

// Less returns x < y.
func (x Float32s) Less(y Float32s) Mask32s { return y.Greater(x) }

// LessEqual returns x <= y.
func (x Float32s) LessEqual(y Float32s) Mask32s { return y.GreaterEqual(x) }

// Equal returns x == y.
func (x Float32s) Equal(y Float32s) Mask32s { return compare[Int32s](equalFloat, x.v, y.v) }

// NotEqual returns x != y.
func (x Float32s) NotEqual(y Float32s) Mask32s {
	if !x.v.k.has(notEqualFloat) {
		return x.Equal(y).Not()
	}
	return compare[Int32s](notEqualFloat, x.v, y.v)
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

func (x Float32s) toInt32(exact, saturated op) Int32s {
	k := x.v.k
	if k.has(exact) {
		return Int32s{k.op(exact, x.v)}
	}
	// Saturating gives 0x80000000 only below the range.
	return Int32s{k.op(saturated, x.v)}.Merge(k.Int(math.MinInt32), x.Less(k.Float(1<<31)))
}

// ConvertToInt32 rounds towards zero. NaN and values out of range give 0x80000000.
func (x Float32s) ConvertToInt32() Int32s {
	if x.v.op == roundToEven {
		return Float32s{x.v.args[0]}.RoundToInt32()
	}
	return x.toInt32(truncateToInt, truncateSaturated)
}

// RoundToInt32 rounds to nearest even. NaN and values out of range give 0x80000000.
func (x Float32s) RoundToInt32() Int32s { return x.toInt32(roundToInt, roundSaturated) }

// ConvertToHalf returns the nearest IEEE half in each lane's low 16 bits. It
// overflows to infinity, and a NaN is made quiet and keeps its top bits.
func (x Float32s) ConvertToHalf() Int32s {
	k := x.v.k
	if k.has(floatToHalf) {
		return Int32s{k.op(floatToHalf, x.v)}
	}
	halves := k.op(packHalfFloats, x.v)
	wide := k.op(widenHalves, halves)
	wide.packed = halves
	return Int32s{wide}
}

// AsInt32s returns x's bits.
func (x Float32s) AsInt32s() Int32s { return Int32s{x.v.cast(floatBits, bitsFloat)} }

// cast reinterprets v, on a target that tells floats from integers.
func (v *value) cast(o, inverse op) *value {
	switch {
	case !v.k.has(o):
		return v
	case v.op == inverse:
		return v.args[0]
	}
	return v.convert(o)
}

// convert records a change of type. That of a constant or a parameter is made only once.
func (v *value) convert(o op) *value {
	if v.block == v.k.root {
		return v.k.atRoot(func() *value { return v.k.op(o, v) })
	}
	return v.k.op(o, v)
}
