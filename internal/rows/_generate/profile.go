package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/polynomial"
)

const curveDegree, curveSteps = 6, 1024

// profileKernels declares the ways from another colour space to sRGB.
func profileKernels(f *lanes.File) {
	f.Constant("curveDegree", "is that of the polynomial that recolorBytes takes.", curveDegree)
	f.Constant("curveSteps", "is the number of straight pieces in each of the tables that followCurves takes.", curveSteps)
	f.Kernel("recolorBytes", "takes RGBA8 through a curve, which is straight up to the code knee and then a polynomial, a matrix and the sRGB curve.", recolorBytes)
	f.PaddedKernel("followCurves", "looks red, green and blue up in three tables.", func(k *lanes.Kernel) {
		row, tables := k.InOutRows("row", lanes.Float32, 4, 4), k.Buffer("tables", lanes.Float32)
		for c := range 3 {
			at := row[c].LoadFloat().Clamp(k.Float(0), k.Float(1)).Mul(k.Float(curveSteps))
			step := at.ConvertToInt32().Min(k.Int(curveSteps - 1))
			table := tables.Plus(4 * c * (curveSteps + 1))
			low, high := table.Gather(step).AsFloat32s(), table.Plus(4).Gather(step).AsFloat32s()
			row[c].StoreFloat(high.Sub(low).MulAdd(at.Sub(step.ConvertToFloat32()), low))
		}
	})
	f.PaddedKernel("mixColors", "multiplies colour by a matrix.", func(k *lanes.Kernel) {
		row := k.InOutRows("row", lanes.Float32, 4, 4)
		mixed := mix(color{row[0].LoadFloat(), row[1].LoadFloat(), row[2].LoadFloat()}, k.Buffer("matrix", lanes.Float32))
		for c := range 3 {
			row[c].StoreFloat(mixed[c])
		}
	})
}

func mix(c color, matrix lanes.Ptr) (mixed color) {
	for i := range 3 {
		weight := func(j int) lanes.Float32s { return matrix.Plus(4 * (3*i + j)).BroadcastFloat() }
		mixed[i] = c[2].MulAdd(weight(2), c[1].MulAdd(weight(1), c[0].Mul(weight(0))))
	}
	return mixed
}

// evaluateEach is a polynomial of red, green and blue. Their steps take turns, so
// that the processor has other work while each waits for the one before.
func evaluateEach(x color, degree int, coefficient func(power int) lanes.Float32s) color {
	y := x.mapRGB(func(lanes.Float32s) lanes.Float32s { return coefficient(degree) })
	for power := degree - 1; power >= 0; power-- {
		for c := range 3 {
			y[c] = y[c].MulAdd(x[c], coefficient(power))
		}
	}
	return y
}

// recolorBytes does by arithmetic what tables would do, since gathering is slower.
func recolorBytes(k *lanes.Kernel) {
	dst, texel := blocks(k, k.Out, "dst", 4), blocks(k, k.In, "src", 4).Load()
	curve, slope, knee := k.Buffer("curve", lanes.Float32), k.FloatParam("slope"), k.FloatParam("knee")
	var codes color
	for c := range 3 {
		codes[c] = texel.AsUint8s().Shuffle(c, -1, -1, -1).AsInt32s().ConvertToFloat32()
	}
	light := evaluateEach(codes, curveDegree, func(power int) lanes.Float32s { return curve.Plus(4 * power).BroadcastFloat() })
	for c := range 3 {
		light[c] = light[c].Merge(codes[c].Mul(slope), codes[c].AsInt32s().Greater(knee.AsInt32s()))
	}
	light = mix(light, k.Buffer("matrix", lanes.Float32)).mapRGB(func(x lanes.Float32s) lanes.Float32s {
		return x.AsInt32s().Clamp(k.Int(0), k.Float(1).AsInt32s()).AsFloat32s()
	})
	// In the square root of light, the sRGB curve is nearly straight.
	shoulder := polynomial.Fit(func(root float64) float64 { return 255 * (1.055*math.Pow(root, 2/2.4) - 0.055) }, math.Sqrt(linearKnee), 1, 5)
	codes = evaluateEach(light.mapRGB(lanes.Float32s.Sqrt), len(shoulder)-1, func(power int) lanes.Float32s { return k.Float(shoulder[power]) })
	out := texel.And(k.Int(0xFF000000))
	for c := range 3 {
		out = out.Or(withFoot(light[c], codes[c], linearKnee, 255*12.92).RoundToInt32().ShiftAllLeft(8 * c))
	}
	dst.Store(out)
}
