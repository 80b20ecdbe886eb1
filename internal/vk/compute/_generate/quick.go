package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
)

// A quick form builds an operation of the device's other ones. It is exact unless an
// operand, a product or the result is extreme: under 2^-64 or over 2^120, and not zero or infinite.

func declareQuickForms(s *lanes.Shaders) {
	lanes.Form(s, "quick Min", 2, func(x []floats) floats { return x[0].Merge(x[1], x[0].Less(x[1])) })
	lanes.Form(s, "quick Max", 2, func(x []floats) floats { return x[0].Merge(x[1], x[0].Greater(x[1])) })
	lanes.Form(s, "quick MulAdd", 3, func(x []floats) floats { return splitMulAdd(x[0], x[1], x[2]) })
	lanes.Form(s, "quick Div", 2, func(x []floats) floats { return refinedDiv(x[0], x[1]) })
	lanes.Form(s, "quick Sqrt", 1, func(x []floats) floats { return refinedSqrt(x[0]) })
}

const infinity = 0x7F800000

func magnitude(x floats) ints { return x.AsInt32s().And(x.Kernel().Int(math.MaxInt32)) }

// isPositive reports whether some bits are those of a finite float above zero.
func isPositive(bits ints) mask {
	// Adding 1 to the exponent makes an infinity or a NaN negative.
	k := bits.Kernel()
	return bits.Add(k.Int(1 << 23)).Greater(k.Int(1 << 23))
}

// twoSum returns x + y, and what its rounding lost (Knuth).
func twoSum(x, y floats) (sum, lost floats) {
	sum = x.Add(y)
	part := sum.Sub(x)
	return sum, x.Sub(sum.Sub(part)).Add(y.Sub(part))
}

// twoProduct returns x * y, and what its rounding lost, from halves of 12 bits (Dekker).
func twoProduct(x, y floats) (product, lost floats) {
	halves := func(x floats) (high, low floats) {
		high = x.AsInt32s().And(x.Kernel().Int(-1 << 12)).AsFloat32s()
		return high, x.Sub(high)
	}
	xHigh, xLow := halves(x)
	yHigh, yLow := halves(y)
	product = x.Mul(y)
	return product, xHigh.Mul(yHigh).Sub(product).Add(xHigh.Mul(yLow)).Add(xLow.Mul(yHigh)).Add(xLow.Mul(yLow))
}

// splitMulAdd is for devices that round the product. The two small parts are added with rounding
// to odd, so that adding them to the large one rounds only once (Boldo and Melquiond).
func splitMulAdd(x, y, z floats) floats {
	k := x.Kernel()
	product, productRest := twoProduct(x, y)
	sum, sumRest := twoSum(z, product)
	rest, lost := twoSum(sumRest, productRest)
	odd := rest.AsInt32s().Add(rest.AsInt32s().Xor(lost.AsInt32s()).ShiftAllRight(31)).Or(k.Int(1))
	rounded := rest.Merge(odd.AsFloat32s(), magnitude(lost).Equal(k.Int(0)))
	return sum.Add(rounded).Merge(sum, isPositive(magnitude(rest)))
}

// refinedDiv needs a fused multiply-add. One step brings the quotient next to the true one, and of
// the two floats there, the nearer leaves the smaller remainder. No quotient lies halfway.
func refinedDiv(x, y floats) floats {
	k := x.Kernel()
	inverse := k.Float(1).Div(y)
	rough := x.Mul(inverse)
	near := y.NegMulAdd(rough, x).MulAdd(inverse, rough)
	rest := y.NegMulAdd(near, x)
	other := near.AsInt32s().Add(rest.AsInt32s().Xor(x.AsInt32s()).ShiftAllRight(31).Or(k.Int(1))).AsFloat32s()
	best := other.Merge(near, magnitude(y.NegMulAdd(other, x)).Less(magnitude(rest)))
	return best.Merge(rough, isPositive(magnitude(rough)))
}

// refinedSqrt needs a fused multiply-add. A float is the root of x if x lies above its product with
// the float before it, and not above that with the one after it (Tuckerman).
func refinedSqrt(x floats) floats {
	k, rough := x.Kernel(), x.Sqrt()
	near := rough.NegMulAdd(rough, x).MulAdd(k.Float(.5).Div(rough), rough)
	beside := func(step int) floats { return near.AsInt32s().Add(k.Int(step)).AsFloat32s() }
	above := func(step int) mask { return near.NegMulAdd(beside(step), x).AsInt32s().Greater(k.Int(0)) }
	return beside(1).Merge(near.Merge(beside(-1), above(-1)), above(1)).Merge(rough, isPositive(x.AsInt32s()))
}
