package lanes

import (
	"math"
	"math/bits"

	"github.com/texkiln/texkiln/internal/cpu"
)

// Int32s holds a 32-bit integer in each lane. Arithmetic wraps, and is signed
// unless the method's name says otherwise.
type Int32s struct{ v *value }

// Int returns the low 32 bits of n in every lane.
func (k *Kernel) Int(n int) Int32s { return Int32s{k.splat(uint32(n))} }

// LaneIndex returns each lane's number within its vector.
func (k *Kernel) LaneIndex() Int32s {
	return Int32s{k.constant(func(i int) uint32 { return uint32(i) })}
}

// Kernel returns the kernel that x belongs to.
func (x Int32s) Kernel() *Kernel { return x.v.k }

// folding is apply, but gives a constant if both operands are.
func (x Int32s) folding(y Int32s, f forms, fold func(x, y uint32) uint32) Int32s {
	if x.v.words == nil || y.v.words == nil {
		return apply(f, x, y)
	}
	return Int32s{x.v.k.constant(func(i int) uint32 { return fold(x.v.words[i], y.v.words[i]) })}
}

// Add returns x + y.
func (x Int32s) Add(y Int32s) Int32s {
	if other, ok := besideZero(x, y); ok {
		return other
	}
	return x.folding(y, forms{"{0} + {1}", commutes("VPADDD"), same, "add.4s"}, func(x, y uint32) uint32 { return x + y })
}

// Sub returns x - y.
func (x Int32s) Sub(y Int32s) Int32s {
	return x.folding(y, forms{"{0} - {1}", "VPSUBD", same, "sub.4s"}, func(x, y uint32) uint32 { return x - y })
}

// Mul returns the low 32 bits of x * y.
func (x Int32s) Mul(y Int32s) Int32s {
	if word, _ := y.v.splatWord(); bits.OnesCount32(word) == 1 {
		return x.ShiftAllLeft(bits.TrailingZeros32(word))
	}
	return apply(forms{"{0} * {1}", commutes("VPMULLD"), same, "mul.4s"}, x, y)
}

// Neg returns -x.
func (x Int32s) Neg() Int32s { return x.v.k.Int(0).Sub(x) }

// Abs returns the magnitude of x, to be read as unsigned.
func (x Int32s) Abs() Int32s { return apply(forms{"lane.Abs32({0})", "VPABSD", same, "abs.4s"}, x) }

// Min returns the lesser of x and y.
func (x Int32s) Min(y Int32s) Int32s {
	return apply(forms{"uint32(min(int32({0}), int32({1})))", commutes("VPMINSD"), same, "smin.4s"}, x, y)
}

// Max returns the greater of x and y.
func (x Int32s) Max(y Int32s) Int32s {
	return apply(forms{"uint32(max(int32({0}), int32({1})))", commutes("VPMAXSD"), same, "smax.4s"}, x, y)
}

// Clamp limits x to lo..hi.
func (x Int32s) Clamp(lo, hi Int32s) Int32s { return x.Max(lo).Min(hi) }

// MinUnsigned returns the lesser of x and y.
func (x Int32s) MinUnsigned(y Int32s) Int32s {
	return apply(forms{"min({0}, {1})", commutes("VPMINUD"), same, "umin.4s"}, x, y)
}

// MaxUnsigned returns the greater of x and y.
func (x Int32s) MaxUnsigned(y Int32s) Int32s {
	return apply(forms{"max({0}, {1})", commutes("VPMAXUD"), same, "umax.4s"}, x, y)
}

// shiftAll shifts elements of the given width by a constant. Counts that x86
// or Arm cannot encode are settled here.
func shiftAll[T Vector](f forms, x T, n, width int, signed bool) T {
	switch {
	case n == 0:
		return x
	case n > 0 && n < width:
		return apply(f.with(n), x)
	case signed:
		return apply(f.with(width-1), x)
	}
	return wrap[T](valueOf(x).k.splat(0))
}

// ShiftAllLeft returns x << n.
func (x Int32s) ShiftAllLeft(n int) Int32s {
	return shiftAll(forms{"{0} << %d", "VPSLLD $%d, {0m}, {d}", "VPSLLD $%d, {0}, {d}", "shl.4s {d}, {0}, #%d"}, x, n, 32, false)
}

// ShiftAllRight returns x >> n, copying the sign.
func (x Int32s) ShiftAllRight(n int) Int32s {
	return shiftAll(forms{"uint32(int32({0}) >> %d)", "VPSRAD $%d, {0m}, {d}", "VPSRAD $%d, {0}, {d}", "sshr.4s {d}, {0}, #%d"}, x, n, 32, true)
}

// ShiftAllRightUnsigned returns x >> n, filling with zeros.
func (x Int32s) ShiftAllRightUnsigned(n int) Int32s {
	return shiftAll(forms{"{0} >> %d", "VPSRLD $%d, {0m}, {d}", "VPSRLD $%d, {0}, {d}", "ushr.4s {d}, {0}, #%d"}, x, n, 32, false)
}

func (x Int32s) shift(f forms, all func(n int) Int32s, n Int32s, right bool) Int32s {
	if count, fixed := n.v.splatWord(); fixed {
		return all(int(min(count, 32)))
	}
	if k := x.v.k; k.path == cpu.NEON {
		// Arm reads only the count's low byte, and shifts right when it is negative.
		n = n.MinUnsigned(k.Int(32))
		if right {
			n = n.Neg()
		}
	}
	return apply(f, x, n)
}

// ShiftLeft returns x << n, with each lane's own unsigned count.
func (x Int32s) ShiftLeft(n Int32s) Int32s {
	return x.shift(forms{"{0} << {1}", "VPSLLVD", same, "ushl.4s"}, x.ShiftAllLeft, n, false)
}

// ShiftRight returns x >> n, copying the sign.
func (x Int32s) ShiftRight(n Int32s) Int32s {
	return x.shift(forms{"uint32(int32({0}) >> {1})", "VPSRAVD", same, "sshl.4s"}, x.ShiftAllRight, n, true)
}

// ShiftRightUnsigned returns x >> n, filling with zeros.
func (x Int32s) ShiftRightUnsigned(n Int32s) Int32s {
	return x.shift(forms{"{0} >> {1}", "VPSRLVD", same, "ushl.4s"}, x.ShiftAllRightUnsigned, n, true)
}

// Greater returns x > y.
func (x Int32s) Greater(y Int32s) Mask32s {
	return compare(forms{"lane.Mask(int32({0}) > int32({1}))", greaterThan("VPCMPD"), "VPCMPGTD", "cmgt.4s"}, x, y)
}

// Less returns x < y.
func (x Int32s) Less(y Int32s) Mask32s { return y.Greater(x) }

// GreaterEqual returns x >= y.
func (x Int32s) GreaterEqual(y Int32s) Mask32s { return x.Less(y).Not() }

// LessEqual returns x <= y.
func (x Int32s) LessEqual(y Int32s) Mask32s { return x.Greater(y).Not() }

// Equal returns x == y.
func (x Int32s) Equal(y Int32s) Mask32s {
	return compare(forms{"lane.Mask({0} == {1})", equalTo("VPCMPD"), commutes("VPCMPEQD"), "cmeq.4s"}, x, y)
}

// NotEqual returns x != y.
func (x Int32s) NotEqual(y Int32s) Mask32s { return x.Equal(y).Not() }

// GreaterUnsigned returns x > y.
func (x Int32s) GreaterUnsigned(y Int32s) Mask32s {
	if x.v.k.path == cpu.AVX2 {
		return x.MinUnsigned(y).NotEqual(x)
	}
	return compare(forms{"lane.Mask({0} > {1})", greaterThan("VPCMPUD"), "", "cmhi.4s"}, x, y)
}

// LessUnsigned returns x < y.
func (x Int32s) LessUnsigned(y Int32s) Mask32s { return y.GreaterUnsigned(x) }

// Merge returns x where mask is set and y elsewhere.
func (x Int32s) Merge(y Int32s, mask Mask32s) Int32s { return merge(x, y, mask) }

// Masked returns x where mask is set and zero elsewhere.
func (x Int32s) Masked(mask Mask32s) Int32s { return masked(x, mask) }

// OnesCount returns the number of set bits.
func (x Int32s) OnesCount() Int32s {
	k := x.v.k
	if k.path == cpu.Portable || k.path == cpu.NEON {
		return apply(forms{"lane.OnesCount({0})", "", "", "cnt {d}, {0}; uaddlp.16b {d}, {d}; uaddlp.8h {d}, {d}"}, x)
	}
	count := func(x Int32s) Uint8s {
		return x.AsUint8s().Lookup([16]byte{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4})
	}
	return count(x).Add(count(x.ShiftAllRightUnsigned(4))).DotProductPairsSaturated(k.Uint8(1)).DotProductPairs(k.Int16(1))
}

// LeadingZeros returns the number of clear bits above the highest set one; 32 for zero.
func (x Int32s) LeadingZeros() Int32s {
	k := x.v.k
	if k.path != cpu.AVX2 {
		return apply(forms{"lane.LeadingZeros({0})", "VPLZCNTD", "", "clz.4s"}, x)
	}
	// Read a float's exponent. Clearing a bit below the top one keeps rounding
	// from carrying into it, and a negative float's sign saturates the count to 0.
	exponent := x.AndNot(x.ShiftAllRightUnsigned(8)).ConvertToFloat32().AsInt32s().ShiftAllRightUnsigned(23)
	return k.Int(127 + 31).AsInt16s().SubSaturatedUnsigned(exponent.AsInt16s()).AsInt32s().Min(k.Int(32))
}

// ConvertToFloat32 returns the float nearest to the signed x.
func (x Int32s) ConvertToFloat32() Float32s {
	return Float32s{x.v.k.op(forms{"float32(int32({0}))", "VCVTDQ2PS", same, "scvtf"}, x.v)}
}

// ConvertFromHalf returns the IEEE half in each lane's low 16 bits as a float.
func (x Int32s) ConvertFromHalf() Float32s {
	halves := x.v
	if x.v.k.path != cpu.Portable {
		halves = x.narrow(2)
	}
	return Float32s{x.v.k.op(forms{"lane.FromHalf({0})", "VCVTPH2PS {0y}, {d}", "VCVTPH2PS {0x}, {d}", "fcvtl"}, halves)}
}

// ShiftLanesUp moves each lane to the next higher one. Lane 0 gets fill's last lane.
func (x Int32s) ShiftLanesUp(fill Int32s) Int32s {
	if x.v.k.path == cpu.Portable {
		return fill
	}
	return apply(forms{"", "VALIGND $15, {1m}, {0}, {d}", "VPERM2I128 $0x21, {0}, {1}, {d}; VPALIGNR $12, {d}, {0}, {d}",
		"VEXT $12, {0}.B16, {1}.B16, {d}.B16"}, x, fill)
}

// AsFloat32s reads x's bits as floats.
func (x Int32s) AsFloat32s() Float32s { return Float32s{x.v.cast("lane.Float({0})", "lane.Bits({0})")} }

// AsInt16s reads each lane as two halves.
func (x Int32s) AsInt16s() Int16s { return Int16s(x) }

// AsUint8s reads each lane as four bytes.
func (x Int32s) AsUint8s() Uint8s { return Uint8s(x) }

// Not flips every bit.
func (x Int32s) Not() Int32s { return x.Xor(Int32s{x.v.k.splat(math.MaxUint32)}) }
