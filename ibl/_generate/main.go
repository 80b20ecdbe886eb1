// This program generates the kernels of package ibl.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	f := lanes.NewFile("kernels")
	f.Kernel("gather", "makes an RGBA32F texel for each unit direction: the mean light of some patches, each weighted by cos / (offset - slope * cos)^2.", gather)
	f.Kernel("integrateBRDF", "makes an RG32F texel for each cosine of the view, from samples of x and z of a half vector and a weight.", integrateBRDF)
	f.Write()
}

func gather(k *lanes.Kernel) {
	dst, rows := k.Out("dst", lanes.Float32, 16), k.InRows("directions", lanes.Float32, 4, 3)
	patches, count := k.Buffer("patches", lanes.Float32), k.IntParam("count")
	offset, slope := k.FloatParam("offset"), k.FloatParam("slope")
	x, y, z := rows[0].LoadFloat(), rows[1].LoadFloat(), rows[2].LoadFloat()

	// A patch is a direction, three sums of light, and the area that they were summed over.
	var sums [4]lanes.Var[lanes.Float32s]
	for c := range sums {
		sums[c] = lanes.NewVar(k.Float(0))
	}
	k.Loop(count, func(i lanes.Scalar) {
		field := func(n int) lanes.Float32s { return patches.Add(i.Times(28)).Plus(4 * n).BroadcastFloat() }
		cos := x.MulAdd(field(0), y.MulAdd(field(1), z.Mul(field(2))))
		root := cos.NegMulAdd(slope, offset)
		weight := cos.Max(k.Float(0)).Div(root.Mul(root))
		for c, sum := range sums {
			sum.Set(weight.MulAdd(field(3+c), sum.Get()))
		}
	})
	mean := func(c int) lanes.Int32s { return sums[c].Get().Div(sums[3].Get().Max(k.Float(1e-30))).AsInt32s() }
	dst.StoreInterleaved(mean(0), mean(1), mean(2), k.Float(1).AsInt32s())
}

// integrateBRDF is the second half of Karis's split sum, with Smith's height-correlated visibility.
func integrateBRDF(k *lanes.Kernel) {
	dst, view := k.Out("dst", lanes.Float32, 8), k.In("cosines", lanes.Float32, 4).LoadFloat()
	samples, count, alphaSquared := k.Buffer("samples", lanes.Float32), k.IntParam("count"), k.FloatParam("alphaSquared")
	zero, one := k.Float(0), k.Float(1)
	shadowing := func(cos lanes.Float32s) lanes.Float32s {
		return cos.Mul(cos).MulAdd(one.Sub(alphaSquared), alphaSquared).Sqrt()
	}
	sine := view.NegMulAdd(view, one).Sqrt()

	total, bias := lanes.NewVar(zero), lanes.NewVar(zero)
	k.Loop(count, func(i lanes.Scalar) {
		field := func(n int) lanes.Float32s { return samples.Add(i.Times(12)).Plus(4 * n).BroadcastFloat() }
		viewHalf := sine.MulAdd(field(0), view.Mul(field(1))).Max(zero)
		light := viewHalf.Add(viewHalf).MulSub(field(1), view).Max(zero)
		share := light.Mul(viewHalf).Mul(field(2)).Div(light.MulAdd(shadowing(view), view.Mul(shadowing(light))))
		rest := one.Sub(viewHalf).Max(zero)
		squared := rest.Mul(rest)
		total.Set(total.Get().Add(share))
		bias.Set(squared.Mul(squared).Mul(rest).MulAdd(share, bias.Get()))
	})
	dst.StoreInterleaved(total.Get().Sub(bias.Get()).AsInt32s(), bias.Get().AsInt32s())
}
