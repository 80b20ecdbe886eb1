package lanes

import (
	"math"
	"math/bits"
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
func (x Int32s) folding(y Int32s, o op, fold func(x, y uint32) uint32) Int32s {
	if x.v.words == nil || y.v.words == nil {
		return apply(o, x, y)
	}
	return Int32s{x.v.k.constant(func(i int) uint32 { return fold(x.v.words[i], y.v.words[i]) })}
}

// Add returns x + y.
func (x Int32s) Add(y Int32s) Int32s {
	if other, ok := besideZero(x, y); ok {
		return other
	}
	return x.folding(y, add32, func(x, y uint32) uint32 { return x + y })
}

// Sub returns x - y.
func (x Int32s) Sub(y Int32s) Int32s {
	return x.folding(y, sub32, func(x, y uint32) uint32 { return x - y })
}

// Mul returns the low 32 bits of x * y.
func (x Int32s) Mul(y Int32s) Int32s {
	if word, _ := y.v.splatWord(); bits.OnesCount32(word) == 1 {
		return x.ShiftAllLeft(bits.TrailingZeros32(word))
	}
	return apply(mul32, x, y)
}

// Neg returns -x.
func (x Int32s) Neg() Int32s { return x.v.k.Int(0).Sub(x) }

// Abs returns the magnitude of x, to be read as unsigned.
func (x Int32s) Abs() Int32s { return apply(abs32, x) }

// Min returns the lesser of x and y.
func (x Int32s) Min(y Int32s) Int32s { return apply(min32, x, y) }

// Max returns the greater of x and y.
func (x Int32s) Max(y Int32s) Int32s { return apply(max32, x, y) }

// Clamp limits x to lo..hi.
func (x Int32s) Clamp(lo, hi Int32s) Int32s { return x.Max(lo).Min(hi) }

// MinUnsigned returns the lesser of x and y.
func (x Int32s) MinUnsigned(y Int32s) Int32s { return apply(minUnsigned32, x, y) }

// shiftAll shifts elements of a width by a constant. No target is asked for a
// count of zero, or of the width or more.
func shiftAll[T Vector](o op, x T, n, width int) T {
	k := valueOf(x).k
	switch signed := o == shiftRight32 || o == shiftRight16; {
	case n == 0:
		return x
	case n > 0 && n < width:
	case signed:
		n = width - 1
	default:
		return wrap[T](k.splat(0))
	}
	return wrap[T](k.opWith(o, []int{n}, valueOf(x)))
}

// ShiftAllLeft returns x << n.
func (x Int32s) ShiftAllLeft(n int) Int32s { return shiftAll(shiftLeft32, x, n, 32) }

// ShiftAllRight returns x >> n, copying the sign.
func (x Int32s) ShiftAllRight(n int) Int32s { return shiftAll(shiftRight32, x, n, 32) }

// ShiftAllRightUnsigned returns x >> n, filling with zeros.
func (x Int32s) ShiftAllRightUnsigned(n int) Int32s { return shiftAll(shiftRightUnsigned32, x, n, 32) }

// shift shifts each lane by its own count: with all if they are one constant, with
// exact if the target has it, and otherwise with a shift that goes either way.
func (x Int32s) shift(n Int32s, all, exact, eitherWay op) Int32s {
	k := x.v.k
	switch count, fixed := n.v.splatWord(); {
	case fixed:
		return shiftAll(all, x, int(min(count, 32)), 32)
	case k.has(exact):
		return apply(exact, x, n)
	}
	if n = n.MinUnsigned(k.Int(32)); exact != shiftLeftBy {
		n = n.Neg()
	}
	return apply(eitherWay, x, n)
}

// ShiftLeft returns x << n, with each lane's own unsigned count.
func (x Int32s) ShiftLeft(n Int32s) Int32s {
	return x.shift(n, shiftLeft32, shiftLeftBy, shiftUnsignedBy)
}

// ShiftRight returns x >> n, copying the sign.
func (x Int32s) ShiftRight(n Int32s) Int32s {
	return x.shift(n, shiftRight32, shiftRightBy, shiftSignedBy)
}

// ShiftRightUnsigned returns x >> n, filling with zeros.
func (x Int32s) ShiftRightUnsigned(n Int32s) Int32s {
	return x.shift(n, shiftRightUnsigned32, shiftRightUnsignedBy, shiftUnsignedBy)
}

// Greater returns x > y.
func (x Int32s) Greater(y Int32s) Mask32s { return compare[Int32s](greater32, x.v, y.v) }

// Less returns x < y.
func (x Int32s) Less(y Int32s) Mask32s { return y.Greater(x) }

// GreaterEqual returns x >= y.
func (x Int32s) GreaterEqual(y Int32s) Mask32s { return x.Less(y).Not() }

// Equal returns x == y.
func (x Int32s) Equal(y Int32s) Mask32s { return compare[Int32s](equal32, x.v, y.v) }

// NotEqual returns x != y.
func (x Int32s) NotEqual(y Int32s) Mask32s { return x.Equal(y).Not() }

// Merge returns x where mask is set and y elsewhere.
func (x Int32s) Merge(y Int32s, mask Mask32s) Int32s { return merge(blend32, keep32, x, y, mask) }

// Masked returns x where mask is set and zero elsewhere.
func (x Int32s) Masked(mask Mask32s) Int32s { return masked(keep32, x, mask) }

// OnesCount returns the number of set bits.
func (x Int32s) OnesCount() Int32s {
	k := x.v.k
	if k.has(onesCount) {
		return apply(onesCount, x)
	}
	count := func(x Int32s) Uint8s {
		return x.AsUint8s().Lookup([16]byte{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4})
	}
	return count(x).Add(count(x.ShiftAllRightUnsigned(4))).DotProductPairsSaturated(k.Uint8(1)).DotProductPairs(k.Int16(1))
}

// ConvertToFloat32 returns the float nearest to the signed x.
func (x Int32s) ConvertToFloat32() Float32s { return Float32s{x.v.k.op(intToFloat, x.v)} }

// ConvertFromHalf returns the IEEE half in each lane's low 16 bits as a float.
func (x Int32s) ConvertFromHalf() Float32s {
	k := x.v.k
	if k.has(halfToFloat) {
		return Float32s{k.op(halfToFloat, x.v)}
	}
	return Float32s{k.op(unpackHalfFloats, x.narrow(2))}
}

// ShiftLanesUp moves each lane to the next higher one. Lane 0 gets fill's last lane.
func (x Int32s) ShiftLanesUp(fill Int32s) Int32s {
	if x.v.k.lanes == 1 {
		return fill
	}
	return apply(shiftLanesUp, x, fill)
}

// AsFloat32s reads x's bits as floats.
func (x Int32s) AsFloat32s() Float32s { return Float32s{x.v.cast(bitsFloat, floatBits)} }

// AsInt16s reads each lane as two halves.
func (x Int32s) AsInt16s() Int16s { return Int16s(x) }

// AsUint8s reads each lane as four bytes.
func (x Int32s) AsUint8s() Uint8s { return Uint8s(x) }

// Not flips every bit.
func (x Int32s) Not() Int32s { return x.Xor(Int32s{x.v.k.splat(math.MaxUint32)}) }
