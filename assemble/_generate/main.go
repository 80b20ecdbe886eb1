// Command _generate writes the kernels of package assemble.
package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
)

func main() {
	f := lanes.NewFile("latlong")
	f.Kernel("locate", "finds where a row of directions falls in a panorama: the column and row of a texel, and how far past it.", locate)
	f.Kernel("blend", "mixes the four float texels around each sample.", blend)
	f.Write()
}

func locate(k *lanes.Kernel) {
	places, fractions := k.OutRows("places", lanes.Int32, 4, 2), k.OutRows("fractions", lanes.Float32, 4, 2)
	x, y, z := k.FloatParam("x"), k.FloatParam("y"), k.FloatParam("z")
	stepX, stepZ := k.FloatParam("stepX"), k.FloatParam("stepZ")
	width, height := k.FloatParam("width"), k.FloatParam("height")

	i := k.LaneIndex().Add(k.Position().Broadcast()).ConvertToFloat32()
	x, z = i.MulAdd(stepX, x), i.MulAdd(stepZ, z)
	half := k.Float(0.5)
	u := atan2(x, z).MulAdd(k.Float(0.5/math.Pi), half)
	v := atan2(x.MulAdd(x, z.Mul(z)).Sqrt(), y).Mul(k.Float(1 / math.Pi))
	for axis, at := range [...]lanes.Float32s{u.MulSub(width, half), v.MulSub(height, half)} {
		places[axis].Store(at.Floor().ConvertToInt32())
		fractions[axis].StoreFloat(at.Sub(at.Floor()))
	}
}

// atan2 folds the angle into the first octant, for formula 4.4.49 of Abramowitz and Stegun.
func atan2(y, x lanes.Float32s) lanes.Float32s {
	k := x.Kernel()
	t := x.Abs().Min(y.Abs()).Div(x.Abs().Max(y.Abs()).Max(k.Float(1e-30)))
	sum := k.Float(0.0028662257)
	for _, c := range [...]lanes.Float32s{
		k.Float(-0.0161657367), k.Float(0.0429096138), k.Float(-0.0752896400), k.Float(0.1065626393),
		k.Float(-0.1420889944), k.Float(0.1999355085), k.Float(-0.3333314528), k.Float(1),
	} {
		sum = sum.MulAdd(t.Mul(t), c)
	}
	angle := sum.Mul(t)
	angle = k.Float(math.Pi/2).Sub(angle).Merge(angle, y.Abs().Greater(x.Abs()))
	angle = k.Float(math.Pi).Sub(angle).Merge(angle, x.Less(k.Float(0)))
	return angle.Neg().Merge(angle, y.Less(k.Float(0)))
}

func blend(k *lanes.Kernel) {
	dst, corners := k.Out("dst", lanes.Float32, 16), k.InRows("corners", lanes.Float32, 16, 4)
	fractions, alphaWeight := k.InRows("fractions", lanes.Float32, 4, 2), k.FloatParam("alphaWeight")

	zero, one := k.Float(0), k.Float(1)
	right, below := fractions[0].LoadFloat(), fractions[1].LoadFloat()
	across, down := [2]lanes.Float32s{one.Sub(right), right}, [2]lanes.Float32s{one.Sub(below), below}
	sum, total := [4]lanes.Float32s{zero, zero, zero, zero}, zero
	for i, corner := range corners {
		texel, weight := corner.LoadInterleaved(4), across[i%2].Mul(down[i/2])
		alpha := texel[3].AsFloat32s()
		sum[3] = alpha.MulAdd(weight, sum[3])
		// A clear texel keeps a little weight, so that colour survives where all four are clear.
		weight = weight.Mul(alpha.Clamp(k.Float(1.0/4096), one).Sub(one).MulAdd(alphaWeight, one))
		total = total.Add(weight)
		for c := range 3 {
			sum[c] = texel[c].AsFloat32s().MulAdd(weight, sum[c])
		}
	}
	dst.StoreInterleaved(sum[0].Div(total).AsInt32s(), sum[1].Div(total).AsInt32s(), sum[2].Div(total).AsInt32s(), sum[3].AsInt32s())
}
