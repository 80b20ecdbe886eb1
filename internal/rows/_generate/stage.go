package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
)

func stageKernels(f *lanes.File) {
	// stage declares a kernel that changes a row in place.
	stage := func(name, doc string, steps ...func(color) color) {
		f.PaddedKernel(name, doc, func(k *lanes.Kernel) {
			row := k.InOutRows("row", lanes.Float32, 4, 4)
			var before color
			for c := range row {
				before[c] = row[c].LoadFloat()
			}
			after := before
			for _, step := range steps {
				after = step(after)
			}
			for c := range row {
				if after[c] != before[c] {
					row[c].StoreFloat(after[c])
				}
			}
		})
	}
	rgb := func(f func(lanes.Float32s) lanes.Float32s) func(color) color {
		return func(c color) color { return c.mapRGB(f) }
	}

	stage("keyOut", "clears texels whose channels all lie within bounds: four lows, then four highs.", keyOut)
	stage("scrub", "turns NaN into 0 and an infinity into the largest half float, and clamps to limit.", scrub)
	stage("premultiply", "multiplies colour by alpha.", premultiply)
	stage("unpremultiply", "divides colour by alpha, up to limit.", unpremultiply)
	stage("weigh", "weights colour by alpha.", weigh)
	stage("unweigh", "undoes weigh.", unweigh)
	stage("fromSRGB", "takes colour from sRGB to linear light.", rgb(fromSRGB))
	stage("toSRGB", "takes colour from linear light to sRGB.", rgb(toSRGB))
	stage("quickFromSRGB", "is fromSRGB for eight-bit colour.", rgb(quickFromSRGB))
	stage("quickToSRGB", "is toSRGB for eight-bit colour.", rgb(quickToSRGB))
	stage("fromGamma", "raises colour to the power 2.2.", rgb(fromGamma))
	stage("toGamma", "undoes fromGamma.", rgb(toGamma))
	stage("rebuildZ", "computes blue from red and green, where a vector is scale*colour+bias.", asVector(rebuildZ))
	stage("normalize", "gives unit length to the vectors scale*colour+bias.", asVector(normalize))
	stage("reinhard", "maps brightness into 0..1, keeping hue.", reinhard)
	stage("filmic", "maps each channel into 0..1 by an S-shaped curve.", rgb(filmic))

	f.PaddedKernel("remap", "sets channel c to the plane at byte offset from[c], times terms[c], plus terms[4+c].", func(k *lanes.Kernel) {
		row := k.InOutRows("row", lanes.Float32, 4, 4)
		from, terms := k.Buffer("from", lanes.Int32), k.Buffer("terms", lanes.Float32)
		var out color
		for c := range out {
			x := row[0].Add(from.Plus(4 * c).ScalarInt32()).LoadFloat()
			out[c] = x.MulAdd(terms.Plus(4*c).BroadcastFloat(), terms.Plus(16+4*c).BroadcastFloat())
		}
		for c := range out {
			row[c].StoreFloat(out[c])
		}
	})
}

func keyOut(c color) color {
	bounds := c[0].Kernel().Buffer("bounds", lanes.Float32)
	var hit lanes.Mask32s
	for i, x := range c {
		inside := x.GreaterEqual(bounds.Plus(4 * i).BroadcastFloat()).And(x.LessEqual(bounds.Plus(16 + 4*i).BroadcastFloat()))
		if i > 0 {
			inside = inside.And(hit)
		}
		hit = inside
	}
	for i, x := range c {
		c[i] = x.Masked(hit.Not())
	}
	return c
}

func scrub(c color) color {
	k := c[0].Kernel()
	limit := k.FloatParam("limit")
	for i, x := range c {
		bound := k.Float(65504).Merge(limit, x.Abs().Greater(k.Float(math.MaxFloat32)))
		c[i] = x.Masked(x.Equal(x)).Clamp(bound.Neg(), bound) //nolint:gocritic // only NaN differs from itself
	}
	return c
}

func premultiply(c color) color {
	alpha := saturate(c[3])
	return c.mapRGB(func(x lanes.Float32s) lanes.Float32s { return x.Mul(alpha) })
}

func unpremultiply(c color) color {
	k := c[0].Kernel()
	limit := k.FloatParam("limit")
	inverse := k.Float(1).Div(c[3]).Masked(c[3].Greater(k.Float(0)))
	return c.mapRGB(func(x lanes.Float32s) lanes.Float32s { return x.Mul(inverse).Min(limit) })
}

// faint is the weight of a texel whose alpha is 0. It is too small to matter when the
// texel is filtered with visible ones. But it is not zero, so texels that are all
// clear still average to their own colour rather than to black.
const faint = 0x1p-40

func weight(alpha lanes.Float32s) lanes.Float32s {
	k := alpha.Kernel()
	return k.Float(faint).Merge(alpha, alpha.Abs().Less(k.Float(faint/2)))
}

func weigh(c color) color {
	c[3] = weight(c[3])
	return c.mapRGB(func(x lanes.Float32s) lanes.Float32s { return x.Mul(c[3]) })
}

func unweigh(c color) color {
	k := c[0].Kernel()
	inverse := k.Float(1).Div(weight(c[3]))
	c[3] = c[3].Masked(c[3].Abs().Greater(k.Float(2 * faint)))
	return c.mapRGB(func(x lanes.Float32s) lanes.Float32s { return x.Mul(inverse) })
}

// asVector runs f on the vector that a colour stands for.
func asVector(f func(color) color) func(color) color {
	return func(c color) color {
		k := c[0].Kernel()
		scale, bias := k.FloatParam("scale"), k.FloatParam("bias")
		before := c.mapRGB(func(x lanes.Float32s) lanes.Float32s { return x.MulAdd(scale, bias) })
		after := f(before)
		for i := range 3 {
			if after[i] != before[i] {
				c[i] = after[i].Sub(bias).Mul(k.Float(1).Div(scale))
			}
		}
		return c
	}
}

func rebuildZ(v color) color {
	v[2] = unitZ(v[0], v[1])
	return v
}

// normalize leaves alone a vector that is far from unit length, since that is no
// normal: the black or grey of an atlas, or a picture that was taken for a normal map.
func normalize(v color) color {
	k := v[0].Kernel()
	length := v[0].MulAdd(v[0], v[1].MulAdd(v[1], v[2].Mul(v[2]))).Sqrt()
	near := length.Greater(k.Float(0.45)).And(length.Less(k.Float(1.3)))
	inverse := k.Float(1).Div(length).Merge(k.Float(1), near)
	return v.mapRGB(func(x lanes.Float32s) lanes.Float32s { return x.Mul(inverse) })
}

func reinhard(c color) color {
	k := c[0].Kernel()
	c = c.mapRGB(func(x lanes.Float32s) lanes.Float32s { return x.Max(k.Float(0)) })
	scale := k.Float(1).Div(c.dot(0.2126, 0.7152, 0.0722, 1))
	return c.mapRGB(func(x lanes.Float32s) lanes.Float32s { return x.Mul(scale) })
}

// filmic is Krzysztof Narkowicz's fit to the ACES reference curve.
func filmic(x lanes.Float32s) lanes.Float32s {
	k := x.Kernel()
	x = x.Mul(k.Float(0.6)).Clamp(k.Float(0), k.Float(64))
	return saturate(evaluate(x, []float32{0, 0.03, 2.51}).Div(evaluate(x, []float32{0.14, 0.59, 2.43})))
}
