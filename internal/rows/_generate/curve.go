package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/polynomial"
)

func evaluate(x lanes.Float32s, coefficients []float32) lanes.Float32s {
	k := x.Kernel()
	if len(coefficients) == 1 {
		return k.Float(coefficients[0])
	}
	return evaluate(x, coefficients[1:]).MulAdd(x, k.Float(coefficients[0]))
}

// piecewise approximates f by eight cubics, which is as many as one instruction
// can choose from on AVX2. bounds gives the range of each.
func piecewise(x lanes.Float32s, piece lanes.Int32s, bounds func(piece float64) (lo, hi float64), f func(float64) float64) lanes.Float32s {
	var columns [4][]float32
	for p := range 8 {
		lo, hi := bounds(float64(p))
		for i, c := range polynomial.Fit(f, lo, hi, 3) {
			columns[i] = append(columns[i], c)
		}
	}
	y := piece.LookupFloat(columns[3])
	for i := 2; i >= 0; i-- {
		y = y.MulAdd(x, piece.LookupFloat(columns[i]))
	}
	return y
}

// power returns x to the p, to about one part in a million, and 0 for x <= 0.
func power(x lanes.Float32s, p float32) lanes.Float32s {
	k := x.Kernel()
	// x is 2^exponent times 1+f, where 1+f lies between the roots of 1/2 and 2.
	exponent := x.AsInt32s().Sub(k.Float(math.Sqrt2 / 2).AsInt32s()).ShiftAllRight(23)
	f := x.AsInt32s().Sub(exponent.ShiftAllLeft(23)).AsFloat32s().Sub(k.Float(1))
	log := evaluate(f, polynomial.Fit(func(f float64) float64 { return math.Log1p(f) / f / math.Ln2 }, math.Sqrt2/2-1, math.Sqrt2-1, 8))
	y := log.MulAdd(f, exponent.ConvertToFloat32()).Mul(k.Float(p)).Clamp(k.Float(-125), k.Float(127))

	whole := y.RoundToInt32()
	r := y.Sub(whole.ConvertToFloat32())
	exp := evaluate(r, polynomial.Fit(func(r float64) float64 { return math.Expm1(r*math.Ln2) / r }, -0.5, 0.5, 5)).MulAdd(r, k.Float(1))
	return exp.AsInt32s().Add(whole.ShiftAllLeft(23)).AsFloat32s().Masked(x.Greater(k.Float(0)))
}

// Where the straight foot of the sRGB curve ends (IEC 61966-2-1).
const storedKnee, linearKnee = 0.04045, 0.0031308

func fromSRGB(x lanes.Float32s) lanes.Float32s {
	k := x.Kernel()
	return withFoot(x, power(x.Sub(k.Float(1)).MulAdd(k.Float(1/1.055), k.Float(1)), 2.4), storedKnee, 1/12.92)
}

func toSRGB(x lanes.Float32s) lanes.Float32s {
	k := x.Kernel()
	return withFoot(x, power(x, 1/2.4).Sub(k.Float(1)).MulAdd(k.Float(1.055), k.Float(1)), linearKnee, 12.92)
}

// quickFromSRGB takes 0 to 1, and is right to about one part in 5000.
func quickFromSRGB(x lanes.Float32s) lanes.Float32s {
	k := x.Kernel()
	// Adding 2^23 rounds 7x to a whole number in the float's lowest bits, which picks the piece.
	piece := x.MulAdd(k.Float(7), k.Float(1<<23)).AsInt32s()
	curve := piecewise(x, piece,
		func(p float64) (lo, hi float64) { return max((p-0.5)/7, storedKnee), min((p+0.5)/7, 1) },
		func(x float64) float64 { return math.Pow((x+0.055)/1.055, 2.4) })
	return withFoot(x, curve, storedKnee, 1/12.92)
}

// quickToSRGB stops at 1, and is right to a thirtieth of an eight-bit step.
func quickToSRGB(x lanes.Float32s) lanes.Float32s {
	k := x.Kernel()
	bits := x.AsInt32s().Min(k.Float(1 - 0x1p-24).AsInt32s())
	x = bits.AsFloat32s()
	// Each piece is an octave, and the low bits of an exponent of -8 are 7.
	piece := bits.Max(k.Float(0x1p-8).AsInt32s()).ShiftAllRightUnsigned(23)
	curve := piecewise(x, piece,
		func(p float64) (lo, hi float64) {
			if p == 7 {
				return linearKnee, 0x1p-7
			}
			return math.Exp2(p - 7), math.Exp2(p - 6)
		},
		func(x float64) float64 { return 1.055*math.Pow(x, 1/2.4) - 0.055 })
	return withFoot(x, curve, linearKnee, 12.92)
}

// withFoot returns curve where x is above knee, and x*slope elsewhere. It compares the
// floats' bits as integers, which is right because knee is positive, and which leaves
// the processor's floating-point units free for the multiplications.
func withFoot(x, curve lanes.Float32s, knee, slope float32) lanes.Float32s {
	k := x.Kernel()
	return curve.Merge(x.Mul(k.Float(slope)), x.AsInt32s().Greater(k.Float(knee).AsInt32s()))
}

// D3DX splits its power of 2.2 into a square and a power of 1.1, which it takes
// from a table.

func fromGamma(x lanes.Float32s) lanes.Float32s {
	x = x.Max(x.Kernel().Float(0))
	return tabulated(x.Mul(x), 1.1)
}

func toGamma(x lanes.Float32s) lanes.Float32s {
	return tabulated(x.Max(x.Kernel().Float(0)).Sqrt(), 1/1.1)
}

// tabulated follows straight lines through t^p at 254 steps from 0 to 1.
// Computing the two ends is quicker than gathering them.
func tabulated(t lanes.Float32s, p float32) lanes.Float32s {
	k := t.Kernel()
	const steps = 254
	at := t.Mul(k.Float(steps))
	step := at.Floor()
	low := power(step.Div(k.Float(steps)), p)
	high := power(step.Add(k.Float(1)).Div(k.Float(steps)), p)
	return high.Sub(low).MulAdd(at.Sub(step), low)
}
