package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
	"github.com/texkiln/texkiln/internal/uastcspec"
)

// A shape is a kind of ramp: two endpoints, and a position between them for each texel.
type shape struct {
	name     string
	channels int
	steps    int
	// weights are the positions' shares of the second endpoint, in 64ths. If nil, they are evenly spaced.
	weights []float32
	// tops are the codes that mean 255. If nil, a code is its value.
	tops []float32
	// quantize returns the codes of an endpoint that lies in 0 to 255, scaled to the tops.
	quantize func(color) []ints
	// descends says that the first endpoint must be the greater. Otherwise texel 0 must lie in the first half.
	descends bool
	// widens says that endpoints are widened to 16 bits, and the result cut back to 8. Otherwise it is rounded.
	widens bool
	// lastIsAlpha says that the last channel may have values that must stay exact.
	lastIsAlpha bool
}

var bc7Weights = []float32{0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64}

var shapes = []shape{
	{name: "BC1", channels: 3, steps: 3, tops: []float32{31, 63, 31}, quantize: nearest, descends: true},
	{name: "BC4", channels: 1, steps: 7, quantize: nearest, descends: true, lastIsAlpha: true},
	{name: "BC4S", channels: 1, steps: 7, quantize: aboveZero, descends: true},
	{name: "BC7", channels: 3, steps: 15, weights: bc7Weights, quantize: sharingLowBit},
	{name: "BC7Alpha", channels: 4, steps: 15, weights: bc7Weights, quantize: sharingLowBit, lastIsAlpha: true},
	uastcShape("UASTC", 0),
	uastcShape("UASTCAlpha", 12),
}

func uastcShape(name string, mode int) shape {
	m := uastcspec.Modes[mode]
	values := kit.Build(m.Radix<<m.Bits, func(code int) int { return m.Value(code>>m.Bits, code&(1<<m.Bits-1)) })
	slices.Sort(values)
	// The table goes by halves, whose ends are where the nearest value changes.
	table := kit.Build(511, func(half int) int {
		distance := func(value int) int { return max(4*value-2*half-1, 2*half+1-4*value) }
		return slices.MinFunc(values, func(a, b int) int { return distance(a) - distance(b) })
	})
	return shape{
		name: name, channels: m.Channels, steps: 1<<m.WeightBits - 1, widens: true, lastIsAlpha: m.HasAlpha(),
		quantize: func(end color) []ints {
			return kit.Each(end, func(x floats) ints { return x.Add(x).ConvertToInt32().Lookup(table) })
		},
		weights: kit.Build(1<<m.WeightBits, func(i int) float32 { return float32(uastcspec.Weight(i, m.WeightBits)) }),
	}
}

func nearest(end color) []ints { return kit.Each(end, floats.RoundToInt32) }

// aboveZero avoids the code of -128, which means the same as the next.
func aboveZero(end color) []ints { return []ints{end[0].RoundToInt32().Max(end[0].Kernel().Int(1))} }

// sharingLowBit gives every channel the low bit of alpha, which is 255 if there is none.
func sharingLowBit(end color) []ints {
	k := end[0].Kernel()
	low := k.Int(1)
	if len(end) == 4 {
		low = end[3].RoundToInt32().And(low)
	}
	return kit.Each(end, func(x floats) ints {
		return x.Sub(low.ConvertToFloat32()).Mul(k.Float(0.5)).RoundToInt32().Clamp(k.Int(0), k.Int(127)).ShiftAllLeft(1).Or(low)
	})
}

// encodeEnd returns the word of the endpoint that is nearest to a colour.
func (s shape) encodeEnd(end color) ints {
	k := end[0].Kernel()
	return kit.JoinBytes(s.quantize(kit.Build(s.channels, func(c int) floats {
		x := end[c].Clamp(k.Float(0), k.Float(255))
		if s.tops != nil {
			x = x.Mul(k.Float(s.tops[c] / 255))
		}
		return x
	}))...)
}

// line returns the first endpoint, and the way from there to the second.
func (s shape) line(ends []ints) (origin, span color) {
	decode := func(word ints) color {
		return kit.Build(s.channels, func(c int) floats {
			x := kit.ByteOf(word, c).ConvertToFloat32()
			if s.tops != nil {
				x = x.Mul(word.Kernel().Float(255 / s.tops[c]))
			}
			return x
		})
	}
	return decode(ends[0]), decode(ends[1]).Sub(decode(ends[0]))
}

// share returns how far along the span a position is.
func (s shape) share(position ints) floats {
	if s.weights == nil {
		return position.ConvertToFloat32().Mul(position.Kernel().Float(1 / float32(s.steps)))
	}
	return position.LookupFloat(kit.Each(s.weights, func(w float32) float32 { return w / 64 }))
}

// inOrder reports whether a block can hold two endpoints. Of colours, red counts first.
func (s shape) inOrder(ends []ints) lanes.Mask32s {
	rank := func(end ints) ints { return end.AsUint8s().Shuffle(2, 1, 0, -1).AsInt32s() }
	return rank(ends[0]).Greater(rank(ends[1]))
}
