package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
)

// An exact form does an operation of IEEE 754 in integers. It is right for every operand on every device, and slow.

func declareExactForms(s *lanes.Shaders) {
	unary := func(name string, f func(x floats) floats) {
		lanes.Form(s, "exact "+name, 1, func(x []floats) floats { return f(x[0]) })
	}
	binary := func(name string, f func(x, y floats) floats) {
		lanes.Form(s, "exact "+name, 2, func(x []floats) floats { return f(x[0], x[1]) })
	}
	comparison := func(name string, f func(x, y ints) mask) {
		lanes.Form(s, "exact "+name, 2, func(x []floats) mask { return compare(x[0], x[1], f) })
	}
	binary("Add", exactAdd)
	binary("Sub", func(x, y floats) floats { return exactAdd(x, y.Neg()) })
	binary("Mul", func(x, y floats) floats { return exactMulAdd(x, y, x.Kernel().Float(0).Neg()) })
	binary("Div", exactDiv)
	binary("Min", func(x, y floats) floats { return x.Merge(y, compare(x, y, ints.Less)) })
	binary("Max", func(x, y floats) floats { return x.Merge(y, compare(x, y, ints.Greater)) })
	unary("Neg", floats.Neg)
	unary("Sqrt", exactSqrt)
	unary("RoundToEven", exactRoundToEven)
	unary("Floor", exactFloor)
	comparison("Greater", ints.Greater)
	comparison("GreaterEqual", ints.GreaterEqual)
	comparison("Equal", ints.Equal)
	lanes.Form(s, "exact MulAdd", 3, func(x []floats) floats { return exactMulAdd(x[0], x[1], x[2]) })
	lanes.Form(s, "exact ConvertToFloat32", 1, func(x []ints) floats { return exactConvert(x[0]) })
}

func signOf(x floats) ints { return x.AsInt32s().And(x.Kernel().Int(math.MinInt32)) }

func is(x ints, n int) mask { return x.Equal(x.Kernel().Int(n)) }

func isZero(x floats) mask { return is(magnitude(x), 0) }

func isInfinite(x floats) mask { return is(magnitude(x), infinity) }

func anyNaN(x, y floats) mask {
	return magnitude(x).Max(magnitude(y)).Greater(x.Kernel().Int(infinity))
}

func orNaN(bits ints, invalid mask) floats {
	return bits.Kernel().Int(0x7FC00000).Merge(bits, invalid).AsFloat32s()
}

// negated returns -x where a sign is set, and x elsewhere.
func negated(x, sign ints) ints { return x.Neg().Merge(x, sign.Less(x.Kernel().Int(0))) }

func compare(x, y floats, test func(x, y ints) mask) mask {
	return test(negated(magnitude(x), x.AsInt32s()), negated(magnitude(y), y.AsInt32s())).AndNot(anyNaN(x, y))
}

// topBit returns the number of the highest bit of an x that is not negative. For 0 it gives -127.
func topBit(x ints) ints {
	// Without the bit below the highest, no way of rounding reaches the next power of two.
	return x.AndNot(x.ShiftAllRight(1)).ConvertToFloat32().AsInt32s().ShiftAllRight(23).Sub(x.Kernel().Int(127))
}

// unpack returns the 24 bits of a finite float, with the highest set unless it is zero, and their biased exponent.
func unpack(x floats) (digits, exponent ints) {
	k := x.Kernel()
	exponent = magnitude(x).ShiftAllRight(23).Max(k.Int(1))
	digits = magnitude(x).Sub(exponent.Sub(k.Int(1)).ShiftAllLeft(23))
	gap := k.Int(23).Sub(topBit(digits))
	return digits.ShiftLeft(gap), exponent.Sub(gap)
}

// limb is the width of each half of a wide number, and of what pack takes.
const limb = 30

// roundOff returns x >> n, rounded to nearest even. n is from 1 to 31, and x is under 2^30.
func roundOff(x, n ints) ints {
	one := x.Kernel().Int(1)
	return x.Add(one.ShiftLeft(n.Sub(one)).Sub(one)).Add(x.ShiftRight(n).And(one)).ShiftRightUnsigned(n)
}

// pack rounds digits whose bit 29 is set, and whose lowest bit says whether any were lost below it.
func pack(digits, exponent ints) ints {
	k := digits.Kernel()
	stored := exponent.Clamp(k.Int(1), k.Int(255))
	kept := roundOff(digits, stored.Sub(exponent).Add(k.Int(limb-24)).Clamp(k.Int(limb-24), k.Int(31)))
	return stored.Sub(k.Int(1)).ShiftAllLeft(23).Add(kept).MinUnsigned(k.Int(infinity))
}

// sticky returns 1 unless x is zero.
func sticky(x ints) ints { return x.MinUnsigned(x.Kernel().Int(1)) }

// A wide is the number high * 2^30 + low.
type wide struct{ high, low ints }

// carried returns w with its low half under 2^30 and not negative.
func (w wide) carried() wide {
	return wide{w.high.Add(w.low.ShiftAllRight(limb)), w.low.And(w.low.Kernel().Int(1<<limb - 1))}
}

func (w wide) negated(sign ints) wide { return wide{negated(w.high, sign), negated(w.low, sign)} }

func (w wide) merge(other wide, m mask) wide {
	return wide{w.high.Merge(other.high, m), w.low.Merge(other.low, m)}
}

// shiftRight keeps in the lowest bit whether any were lost.
func (w wide) shiftRight(n ints) wide {
	k := n.Kernel()
	far := n.GreaterEqual(k.Int(limb))
	w, n = wide{k.Int(0), w.high.Or(sticky(w.low))}.merge(w, far), n.Sub(k.Int(limb).Masked(far)).Min(k.Int(limb))
	spill := func(x ints) ints { return x.ShiftLeft(k.Int(limb).Sub(n)).And(k.Int(1<<limb - 1)) }
	return wide{w.high.ShiftRight(n), w.low.ShiftRight(n).Or(spill(w.high)).Or(sticky(spill(w.low)))}
}

// A term is a signed number whose bit 56 has the weight of its biased exponent.
type term struct {
	wide
	sign, exponent ints
}

func termOf(x floats) term {
	digits, exponent := unpack(x)
	return term{wide{digits.ShiftAllLeft(3), x.Kernel().Int(0)}, signOf(x), exponent}
}

// sum rounds the sum of two terms. Each ends in ten zeros, so bits are lost only where the sum cannot cancel.
func sum(a, b term) ints {
	k, first := a.sign.Kernel(), a.exponent.Greater(b.exponent)
	large, small := a.merge(b.wide, first), b.merge(a.wide, first).shiftRight(a.exponent.Sub(b.exponent).Abs())
	small = small.negated(a.sign.Xor(b.sign))
	total := wide{large.high.Add(small.high), large.low.Add(small.low)}.carried()
	sign := a.sign.Merge(b.sign, first).Xor(total.high.And(k.Int(math.MinInt32)))
	total = total.negated(total.high).carried()

	short := is(total.high, 0)
	total = wide{total.low, k.Int(0)}.merge(total, short)
	gap := k.Int(limb - 1).Sub(topBit(total.high))
	digits := total.high.ShiftLeft(gap).Or(total.low.ShiftRight(k.Int(limb).Sub(gap))).Or(sticky(total.low.ShiftLeft(gap.Add(k.Int(32 - limb)))))
	exponent := a.exponent.Max(b.exponent).Add(k.Int(3)).Sub(gap).Sub(k.Int(limb).Masked(short))
	return a.sign.And(b.sign).Merge(pack(digits, exponent).Or(sign), is(total.high, 0))
}

func exactAdd(x, y floats) floats {
	total := x.AsInt32s().Merge(y.AsInt32s().Merge(sum(termOf(x), termOf(y)), isInfinite(y)), isInfinite(x))
	return orNaN(total, anyNaN(x, y).Or(isInfinite(x).And(is(x.AsInt32s().Xor(y.AsInt32s()), math.MinInt32))))
}

func exactMulAdd(x, y, z floats) floats {
	k, sign := x.Kernel(), signOf(x).Xor(signOf(y))
	a, aExponent := unpack(x)
	b, bExponent := unpack(y)
	high, low := func(x ints) ints { return x.ShiftAllRight(12) }, func(x ints) ints { return x.And(k.Int(0xFFF)) }
	// The product is upper * 2^24 + lower, and then moves up by ten bits.
	lowest := low(a).Mul(low(b))
	middle := high(a).Mul(low(b)).Add(low(a).Mul(high(b))).Add(high(lowest))
	upper, lower := high(a).Mul(high(b)).Add(high(middle)), low(middle).ShiftAllLeft(12).Or(low(lowest))
	product := wide{upper.ShiftAllLeft(4).Or(lower.ShiftAllRight(20)), lower.And(k.Int(1<<20 - 1)).ShiftAllLeft(10)}
	zero, infinite := isZero(x).Or(isZero(y)), isInfinite(x).Or(isInfinite(y))
	total := sum(term{product, sign, k.Int(-1000).Merge(aExponent.Add(bExponent).Sub(k.Int(127)), zero)}, termOf(z))

	total = sign.Or(k.Int(infinity)).Merge(z.AsInt32s().Merge(total, isInfinite(z)), infinite)
	opposed := z.AsInt32s().Equal(sign.Xor(k.Int(math.MinInt32 | infinity)))
	return orNaN(total, anyNaN(x, y).Or(anyNaN(z, z)).Or(infinite.And(zero.Or(opposed))))
}

// foundDigits is how many a quotient or a root needs: those of a float, and one to round by.
const foundDigits = 25

func exactDiv(x, y floats) floats {
	k := x.Kernel()
	rest, xExponent := unpack(x)
	divisor, yExponent := unpack(y)
	doubled := k.Int(1).Masked(rest.Less(divisor))
	rest = rest.ShiftLeft(doubled)
	quotient := k.Int(0)
	for i := range foundDigits {
		fits := rest.GreaterEqual(divisor)
		quotient, rest = quotient.Or(k.Int(1<<(limb-1-i)).Masked(fits)), rest.Sub(divisor.Masked(fits)).ShiftAllLeft(1)
	}
	bits := pack(quotient.Or(sticky(rest)), xExponent.Sub(yExponent).Add(k.Int(127)).Sub(doubled))
	zero, infinite := isZero(x).Or(isInfinite(y)), isInfinite(x).Or(isZero(y))
	return orNaN(k.Int(infinity).Merge(bits.Masked(zero.Not()), infinite).Or(signOf(x).Xor(signOf(y))), anyNaN(x, y).Or(zero.And(infinite)))
}

func exactSqrt(x floats) floats {
	k := x.Kernel()
	digits, exponent := unpack(x)
	// With an even power of two taken out, rest is from 1 to 4, times 2^24.
	rest, root := digits.ShiftLeft(k.Int(2).Sub(exponent.And(k.Int(1)))), k.Int(0)
	for i := range foundDigits {
		bit := k.Int(1 << (foundDigits - 1 - i))
		cost := root.Add(root).Add(bit)
		fits := rest.GreaterEqual(cost)
		root, rest = root.Or(bit.Masked(fits)), rest.Sub(cost.Masked(fits)).ShiftAllLeft(1)
	}
	bits := pack(root.ShiftAllLeft(limb-foundDigits).Or(sticky(rest)), exponent.Add(k.Int(127)).ShiftAllRight(1))
	return orNaN(bits.Merge(x.AsInt32s(), isPositive(x.AsInt32s())), x.AsInt32s().Less(k.Int(0)).AndNot(isZero(x)))
}

const one = 0x3F800000

// toWhole adds something to the magnitude of x, given the bits of its fraction, and then drops
// those. For a magnitude under 1 it gives 1 where up is set, and 0 elsewhere.
func toWhole(x floats, up mask, add func(fraction ints) ints) floats {
	k, size := x.Kernel(), magnitude(x)
	fraction := k.Int(1<<23 - 1).ShiftRight(size.ShiftAllRight(23).Sub(k.Int(127)))
	return k.Int(one).Masked(up).Merge(size.Add(add(fraction)).AndNot(fraction), size.Less(k.Int(one))).Or(signOf(x)).AsFloat32s()
}

func exactRoundToEven(x floats) floats {
	k := x.Kernel()
	return toWhole(x, magnitude(x).Greater(k.Float(.5).AsInt32s()), func(fraction ints) ints {
		odd := sticky(magnitude(x).And(fraction.Add(k.Int(1))))
		return fraction.ShiftAllRight(1).Add(odd).And(fraction)
	})
}

func exactFloor(x floats) floats {
	negative := x.AsInt32s().Less(x.Kernel().Int(0)).AndNot(isZero(x))
	return toWhole(x, negative, func(fraction ints) ints { return fraction.Masked(negative) })
}

func exactConvert(x ints) floats {
	k, size := x.Kernel(), x.Abs()
	// Two bits go into the lowest if there is no room for them.
	dropped := k.Int(2).Masked(size.ShiftAllRightUnsigned(limb).Greater(k.Int(0)))
	size = size.ShiftRightUnsigned(dropped).Or(sticky(size.And(dropped.Or(dropped.ShiftAllRight(1)))))
	top := topBit(size)
	bits := pack(size.ShiftLeft(k.Int(limb-1).Sub(top)), top.Add(dropped).Add(k.Int(127)))
	return bits.Or(x.And(k.Int(math.MinInt32))).Masked(x.NotEqual(k.Int(0))).AsFloat32s()
}
