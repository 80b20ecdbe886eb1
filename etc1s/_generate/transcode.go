package main

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// BC7's mode 5 and ASTC both have lines with four steps, and ETC1S's shades are nearly those, unless they are clamped.

// A line is two ends for each channel, and the step that each shade takes, in a byte each.
type line struct {
	low, high kit.Color
	steps     lanes.Uint8s
	isFlat    lanes.Mask32s
}

// stepShares are how far along a line each step is.
var stepShares = []float32{0, 21.0 / 64, 43.0 / 64, 1}

// usage describes how a block uses its shades.
type usage struct {
	counts   kit.Color
	colors   []kit.Color
	from, to lanes.Float32s // the sums of the channels of the first and the last that are used
	spread   []lanes.Int32s // the nearest step to each shade, on a line between those
}

func (h half) usage(channels ...int) (u usage) {
	k := h.selector.Kernel()
	negative, large := h.selector.And(k.Int(0xFFFF)), h.selector.ShiftAllRightUnsigned(16)
	count := func(x lanes.Int32s) lanes.Float32s { return x.OnesCount().ConvertToFloat32() }
	lowest := count(negative.And(large))
	u.counts = kit.Color{lowest, count(negative).Sub(lowest), k.Float(16).Sub(count(negative.Or(large))), count(large).Sub(lowest)}
	u.colors = kit.Each(h.palette(), func(rgb lanes.Uint8s) kit.Color {
		return kit.Each(channels, func(c int) lanes.Float32s { return kit.ByteOf(rgb.AsInt32s(), c).ConvertToFloat32() })
	})
	lights := kit.Each(u.colors, func(c kit.Color) lanes.Float32s { return kit.Fold(c, lanes.Float32s.Add) })
	u.from, u.to = lights[3], lights[0]
	for i := range 3 {
		u.from, u.to = lights[2-i].Merge(u.from, u.counts[2-i].Greater(k.Float(0))), lights[1+i].Merge(u.to, u.counts[1+i].Greater(k.Float(0)))
	}
	scale := k.Float(3).Div(u.to.Sub(u.from).Max(k.Float(1)))
	u.spread = kit.Each(lights, func(x lanes.Float32s) lanes.Int32s {
		return x.Sub(u.from).Mul(scale).Clamp(k.Float(0), k.Float(3)).RoundToInt32()
	})
	return u
}

// choose makes a line with each shade on its own step, and one with them spread out, and returns the better.
// ends gives a line's ends from how far along it each shade is.
func (u usage) choose(ends func(shares kit.Color, isSpread bool) (low, high kit.Color), mustSpread lanes.Mask32s) line {
	k := u.from.Kernel()
	try := func(steps []lanes.Int32s, shares kit.Color, isSpread bool) (line, lanes.Float32s) {
		low, high := ends(shares, isSpread)
		misses := kit.Color(kit.Build(4, func(i int) lanes.Float32s {
			miss := low.AddScaled(high.Sub(low), shares[i]).Sub(u.colors[i])
			return miss.Dot(miss)
		}))
		packed := kit.Fold(kit.Build(4, func(i int) lanes.Int32s { return steps[i].ShiftAllLeft(8 * i) }), lanes.Int32s.Or)
		return line{low: low, high: high, steps: packed.AsUint8s()}, misses.Dot(u.counts)
	}
	own, ownError := try(kit.Build(4, k.Int), kit.Each(stepShares, k.Float), false)
	spread, spreadError := try(u.spread, kit.Each(u.spread, func(s lanes.Int32s) lanes.Float32s { return s.LookupFloat(stepShares) }), true)
	spreads := spreadError.LessEqual(ownError).Or(mustSpread)
	return line{
		spread.low.Merge(own.low, spreads), spread.high.Merge(own.high, spreads),
		spread.steps.AsInt32s().Merge(own.steps.AsInt32s(), spreads).AsUint8s(), u.from.Equal(u.to),
	}
}

// colorLine fits the ends by least squares.
func (h half) colorLine() line {
	k, u := h.selector.Kernel(), h.usage(0, 1, 2)
	inRange := func(c kit.Color) kit.Color {
		return kit.Each(c, func(x lanes.Float32s) lanes.Float32s { return x.Clamp(k.Float(0), k.Float(255)) })
	}
	sum := func(weights kit.Color) kit.Color {
		total := u.colors[0].Scale(weights[0])
		for i := 1; i < 4; i++ {
			total = total.AddScaled(u.colors[i], weights[i])
		}
		return total
	}
	return u.choose(func(shares kit.Color, _ bool) (low, high kit.Color) {
		weights := kit.Color(kit.Build(4, func(i int) lanes.Float32s { return u.counts[i].Mul(shares[i]) }))
		origin, step := kit.FitLine(k.Float(16), kit.Fold(weights, lanes.Float32s.Add), weights.Dot(shares), sum(u.counts), sum(weights))
		return inRange(origin), inRange(origin.Add(step))
	}, u.from.Equal(u.to))
}

// alphaLine has shades for its ends, and puts any 0 or 255 on one.
func (h half) alphaLine() line {
	k, u := h.selector.Kernel(), h.usage(alphaChannel)
	isClamped := u.colors[1][0].Equal(k.Float(0)).Or(u.colors[2][0].Equal(k.Float(255)))
	return u.choose(func(_ kit.Color, isSpread bool) (low, high kit.Color) {
		if isSpread {
			return kit.Color{u.from}, kit.Color{u.to}
		}
		return u.colors[0], u.colors[3]
	}, isClamped.Or(u.from.Equal(u.to)))
}

// packedSteps returns the step of every texel, with two bits each, from the lowest or else from the highest.
func (h half) packedSteps(steps lanes.Uint8s, backwards bool) lanes.Int32s {
	k := steps.Kernel()
	return kit.Fold(kit.Build(4, func(y int) lanes.Int32s {
		if backwards {
			return steps.Pick(h.row(y)).DotProductQuads(k.Bytes(64, 16, 4, 1)).ShiftAllLeft(24 - 8*y)
		}
		return steps.Pick(h.row(y)).DotProductQuads(k.Bytes(1, 4, 16, 64)).ShiftAllLeft(8 * y)
	}), lanes.Int32s.Or)
}

// ifTranslucent runs a body unless every block's alpha is the constant of an opaque texture. It may not change such a block's result.
func (h half) ifTranslucent(body func()) {
	k := h.selector.Kernel()
	k.IfAny(h.endpoint.NotEqual(k.Int(int(codebook.Opaque))).Or(h.selector.NotEqual(k.Int(0))), body)
}

func declareTranscoders(f *lanes.File) {
	f.PaddedKernel("toBC7", "turns blocks into BC7's mode 5.", toBC7)
	f.PaddedKernel("toASTC", "turns blocks into ASTC 4x4.", toASTC)
}

func toBC7(k *lanes.Kernel) {
	out := k.Out("dst", lanes.Byte, 16)
	color, alpha := loadHalves(k)
	// The first texel's step has no top bit, so a line is turned round if that would be set.
	oriented := func(steps, low, high lanes.Int32s) (_, _, _ lanes.Int32s) {
		turns := steps.And(k.Int(2)).Equal(k.Int(2))
		steps = steps.Not().Merge(steps, turns)
		return steps.ShiftAllRightUnsigned(1).Or(steps.And(k.Int(1))), high.Merge(low, turns), low.Merge(high, turns)
	}
	block := kit.Bits{k.Int(1 << 5), k.Int(0), k.Int(0), k.Int(0)}
	l := color.colorLine()
	steps := k.Int(0x55555555).Merge(color.packedSteps(l.steps, false), l.isFlat)
	var stored lanes.Int32s
	for c := range 3 {
		// The second step, between the ends on either side of it, is any value of eight bits.
		nearest := func(x lanes.Float32s) lanes.Int32s { return x.Mul(k.Float(127.0 / 255)).RoundToInt32() }
		value := l.low[c].RoundToInt32()
		under := value.Sub(value.ShiftAllRight(7)).ShiftAllRight(1)
		over := under.Add(k.Int(1)).Add(k.Int(1).Masked(value.Equal(k.Int(128))))
		over = under.Merge(over, under.ShiftAllLeft(1).Or(under.ShiftAllRight(6)).Equal(value))
		var low, high lanes.Int32s
		stored, low, high = oriented(steps, under.Merge(nearest(l.low[c]), l.isFlat), over.Merge(nearest(l.high[c]), l.isFlat))
		block.Put(8+14*c, 14, high.ShiftAllLeft(7).Or(low))
	}
	block.Put(66, 31, stored)

	ends, alphaSteps := lanes.NewVar(k.Int(0xFFFF)), lanes.NewVar(k.Int(0))
	alpha.ifTranslucent(func() {
		l := alpha.alphaLine()
		steps, low, high := oriented(alpha.packedSteps(l.steps, false), l.low[0].RoundToInt32(), l.high[0].RoundToInt32())
		ends.Set(high.ShiftAllLeft(8).Or(low))
		alphaSteps.Set(steps)
	})
	block.Put(50, 16, ends.Get())
	block.Put(97, 31, alphaSteps.Get())
	out.StoreInterleaved(block...)
}

// The start of an ASTC block with 4x4 weights of two bits and direct RGBA endpoints, and what gives alpha weights of its own.
const astcStart, astcDualPlane, astcEndsAt = 0x42 | 12<<13, 0x400, 17

// ASTC's weights start from the top of a block, with their bits reversed.
func reversedSteps(h half, l line) lanes.Int32s {
	return h.packedSteps(l.steps.Kernel().Bytes(0, 2, 1, 3).Pick(l.steps), true)
}

func toASTC(k *lanes.Kernel) {
	out := k.Out("dst", lanes.Byte, 16)
	color, alpha := loadHalves(k)
	l := color.colorLine()
	var values []lanes.Int32s
	for c := range 3 {
		// ASTC would swap ends that fell, and rounding could make a flat channel do that.
		low := l.low[c].RoundToInt32()
		values = append(values, low, l.high[c].RoundToInt32().Max(low))
	}
	steps := reversedSteps(color, l)
	withOneAlpha := func(alpha lanes.Int32s) kit.Bits {
		block := kit.Bits{k.Int(astcStart), k.Int(0), k.Int(0), steps}
		for i, value := range append(values[:6:6], alpha, alpha) {
			block.Put(astcEndsAt+8*i, 8, value)
		}
		return block
	}
	words := kit.Each(withOneAlpha(k.Int(255)), lanes.NewVar)
	alpha.ifTranslucent(func() {
		l := alpha.alphaLine()
		low := l.low[0].RoundToInt32()
		dual := dualPlane(append(values[:6:6], low, l.high[0].RoundToInt32()), steps, reversedSteps(alpha, l))
		for i, word := range withOneAlpha(low) {
			words[i].Set(word.Merge(dual[i], l.isFlat))
		}
	})
	out.StoreInterleaved(kit.Each(words, lanes.Var[lanes.Int32s].Get)...)
}

// dualPlane returns an ASTC block with two sets of weights. That leaves each value a trit and four bits.
func dualPlane(values []lanes.Int32s, colorSteps, alphaSteps lanes.Int32s) kit.Bits {
	k := colorSteps.Kernel()
	nearest, levels := make([]int, 256), astcspec.Range{Radix: 3, Bits: 4}
	for value := range nearest {
		distance := func(code int) int { d := levels.Value(code>>4, code&15) - value; return d * d }
		for code := range 48 {
			if distance(code) < distance(nearest[value]) {
				nearest[value] = code
			}
		}
	}
	block, at := kit.Bits{k.Int(astcStart | astcDualPlane), k.Int(3 << 30), k.Int(0), k.Int(0)}, astcEndsAt
	for _, group := range [][]lanes.Int32s{values[:5], values[5:]} {
		group, number := kit.Each(group, func(v lanes.Int32s) lanes.Int32s { return v.Lookup(nearest) }), k.Int(0)
		for i := len(group) - 1; i >= 0; i-- {
			number = number.Add(number.ShiftAllLeft(1)).Add(group[i].ShiftAllRight(4))
		}
		code := number.Lookup(levels.Codes())
		for i, value := range group {
			n := [...]int{2, 2, 1, 2, 1}[i]
			block.Put(at, 4+n, value.And(k.Int(15)).Or(code.And(k.Int(1<<n-1)).ShiftAllLeft(4)))
			at, code = at+4+n, code.ShiftAllRight(n)
		}
	}
	// apart puts two clear bits after each two of the low 16.
	apart := func(x lanes.Int32s) lanes.Int32s {
		for _, mask := range []uint32{0x00FF00FF, 0x0F0F0F0F, 0x33333333} {
			x = x.Or(x.ShiftAllLeft(bits.TrailingZeros32(^mask))).And(k.Int(int(mask)))
		}
		return x
	}
	for half := range 2 {
		part := func(steps lanes.Int32s) lanes.Int32s { return apart(kit.Bits{steps}.Field(16*half, 16)) }
		block[2+half] = part(colorSteps).ShiftAllLeft(2).Or(part(alphaSteps))
	}
	return block
}
