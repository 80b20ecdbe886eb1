package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
	spec "github.com/texkiln/texkiln/internal/uastcspec"
)

// huge is more than any error.
const huge = 1e30

// pinWeight makes a miss of a 64th of a level in a pinned alpha worse than any other error of a block.
const pinWeight = 1 << 12

// A scale is the weights and the endpoints that each lane's mode has.
type scale struct {
	highest, factor floats // the greatest stored weight, and what repeats its bits to six
	brackets        lanes.Ptr
	first           ints // of the range's part of brackets
}

func (s source) scaleOf(l layout) scale {
	return scale{
		highest:  kit.LowBits(l.weightBits()).ConvertToFloat32(),
		factor:   l.get(func(m mode) int { return spec.WeightScale(m.WeightBits) }).ConvertToFloat32().Mul(l.k.Float(1.0 / 16)),
		brackets: s.brackets, first: l.get(func(m mode) int { return 256 * slices.Index(spec.Ranges[:], m.Range) }),
	}
}

// bracket returns four bytes: the greatest endpoint that is not above a level, the next one, and the former's plain bits and digit.
func (s scale) bracket(level ints) ints { return s.brackets.Gather(level.Add(s.first)) }

// weight returns a stored weight in 64ths.
func (s scale) weight(stored floats) floats {
	k := stored.Kernel()
	w := stored.Mul(s.factor).Floor()
	return w.Add(k.Float(1).Masked(w.Greater(k.Float(32))))
}

// A segment is two endpoints.
type segment [2]color

// placer returns what gives a texel's place on a segment, in stored weights. Between equal
// endpoints that is the middle, which lets their roundings cancel.
func (s scale) placer(ends segment) func(x color) floats {
	k, direction := s.highest.Kernel(), ends[1].Sub(ends[0])
	axis := direction.Scale(s.highest.Div(direction.Dot(direction).Max(k.Float(0.25))))
	offset := s.highest.Sub(ends[0].Add(ends[1]).Dot(axis)).Mul(k.Float(0.5))
	return func(x color) floats { return x.Dot(axis).Add(offset).Clamp(k.Float(0), s.highest) }
}

// miss returns what a channel of texel i decodes to at a weight, less x. Every step is exact in a float.
// A pinned alpha is not rounded, since it must be right however BC7 or a GPU rounds it.
func (s source) miss(i lanes.Scalar, ends segment, c int, weight, x floats) floats {
	k, low, span := s.k, ends[0][c], ends[1][c].Sub(ends[0][c])
	decoded := span.Mul(k.Float(257.0/16384)).MulAdd(weight, low.MulAdd(k.Float(257.0/256), k.Float(1.0/512))).Floor()
	if c != alpha {
		return decoded.Sub(x)
	}
	return span.MulAdd(weight, low.Sub(x).Mul(k.Float(64))).Mul(k.Float(pinWeight)).Merge(decoded.Sub(x), s.pinned(i))
}

// A line is the texels, and the channels of them, that share a pair of endpoints and a plane of weights.
type line struct {
	source
	scale
	channels int
	// stored has each texel's channels, which are zero outside the line, and then 1 if it is a member.
	stored lanes.Array[floats]
	n      floats
	sums   color // of the moments
	// clear and opaque say that a member's alpha is pinned at 0, and at 255.
	clear, opaque mask
}

// line collects one: a subset, or for a mode of two planes, a plane.
func (s source) line(l layout, subsets ints, number lanes.Scalar, channels int) line {
	k, wanted, size := s.k, number.Broadcast(), channels+1
	ln := line{source: s, scale: s.scaleOf(l), channels: channels, stored: lanes.NewArray[floats](k, 16*size)}
	has := kit.Build(channels, func(c int) mask { return k.Int(1).Masked(is(l.lone(), c)).Equal(wanted.Masked(l.dual())) })
	n, sums := lanes.NewVar(k.Float(0)), kit.NewSums(kit.MomentCount(channels), k.Float(0))
	least, most := lanes.NewVar(k.Float(255)), lanes.NewVar(k.Float(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		member, texel := subsetAt(subsets, i).Equal(wanted.Masked(l.dual().Not())), s.texel(i)
		x := color(kit.Build(channels, func(c int) floats { return texel[c].Masked(member.And(has[c])) }))
		for c, value := range append(slices.Clone(x), k.Float(1).Masked(member)) {
			ln.stored.SetAt(i.Times(size).Plus(c), value)
		}
		n.Set(n.Get().Add(k.Float(1).Masked(member)))
		sums.Set(x.Moments().Add(sums.Get()))
		if channels > alpha {
			least.Set(least.Get().Min(x[alpha].Merge(k.Float(255), member.And(has[alpha]))))
			most.Set(most.Get().Max(x[alpha]))
		}
	})
	ln.n, ln.sums = n.Get().Max(k.Float(1)), sums.Get()
	ln.clear, ln.opaque = least.Get().Equal(k.Float(0)).And(s.hasPins), most.Get().Equal(k.Float(255)).And(s.hasPins)
	return ln
}

func (ln line) each(body func(i lanes.Scalar, x color, member floats)) {
	size := ln.channels + 1
	ln.k.Loop(ln.k.Scalar(16), func(i lanes.Scalar) {
		all := kit.Build(size, func(c int) floats { return ln.stored.GetAt(i.Times(size).Plus(c)) })
		body(i, all[:ln.channels], all[ln.channels])
	})
}

// extent returns the part of the principal axis that the texels cover.
func (ln line) extent() segment {
	k := ln.k
	mean, axis, step := kit.PrincipalLine(ln.sums, ln.channels, ln.n)
	low, high := lanes.NewVar(k.Float(0)), lanes.NewVar(k.Float(0))
	ln.each(func(_ lanes.Scalar, x color, member floats) {
		t := x.Dot(axis).Sub(mean.Dot(axis)).Mul(member)
		low.Set(low.Get().Min(t))
		high.Set(high.Get().Max(t))
	})
	return segment{mean.AddScaled(step, low.Get()), mean.AddScaled(step, high.Get())}
}

// assign gives each texel its nearest weight. It returns the sums of w, w*w and w*x, and the error if asked.
func (ln line) assign(ends segment, measure bool) (sums color, err floats) {
	k, place := ln.k, ln.placer(ends)
	vars, errors := kit.NewSums(2+ln.channels, k.Float(0)), lanes.NewVar(k.Float(0))
	ln.each(func(i lanes.Scalar, x color, member floats) {
		w := ln.weight(place(x).RoundToEven()).Mul(member)
		before := color(vars.Get())
		vars.Set(append(color{before[0].Add(w), w.MulAdd(w, before[1])}, before[2:].AddScaled(x, w)...))
		if measure {
			misses := color(kit.Build(ln.channels, func(c int) floats { return ln.miss(i, ends, c, w, x[c]) }))
			errors.Set(misses.Dot(misses).MulAdd(member, errors.Get()))
		}
	})
	return vars.Get(), errors.Get()
}

// refit returns the best endpoints that the mode has, for the weights that gave some sums.
// Each channel tries the values on both sides of both ideal endpoints.
func (ln line) refit(sums color) segment {
	k := ln.k
	t, tt := sums[0].Mul(k.Float(1.0/64)), sums[1].Mul(k.Float(1.0/4096))
	origin, step := kit.FitLine(ln.n, t, tt, ln.sums[:ln.channels], sums[2:].Scale(k.Float(1.0/64)))
	lowCost, bothCost := ln.n.Sub(t).Sub(t).Add(tt), t.Sub(tt).Mul(k.Float(2))
	around := func(x floats) []floats {
		word := ln.bracket(x.Clamp(k.Float(0), k.Float(255)).ConvertToInt32())
		return []floats{field(word, 0, 8).ConvertToFloat32(), field(word, 8, 8).ConvertToFloat32()}
	}
	type option struct{ low, high, cost floats }
	var ends segment
	for c, low := range origin {
		high := low.Add(step[c])
		var options []option
		for _, l := range around(low) {
			for _, h := range around(high) {
				dl, dh := l.Sub(low), h.Sub(high)
				options = append(options, option{l, h, dh.MulAdd(bothCost, dl.Mul(lowCost)).MulAdd(dl, dh.Mul(dh).Mul(tt))})
			}
		}
		best := kit.Fold(options, func(a, b option) option {
			better := b.cost.Less(a.cost)
			return option{b.low.Merge(a.low, better), b.high.Merge(a.high, better), b.cost.Min(a.cost)}
		})
		if c == alpha {
			rising := best.low.LessEqual(best.high)
			pin := func(x floats, isLeast mask) floats {
				return k.Float(255).Merge(x.Masked(isLeast.And(ln.clear).Not()), ln.opaque.AndNot(isLeast))
			}
			best.low, best.high = pin(best.low, rising), pin(best.high, rising.Not())
		}
		ends = segment{append(ends[0], best.low), append(ends[1], best.high)}
	}
	return ends
}

// stretches move the two ends of a line's extent outward, in steps between weights.
var stretches = []float32{-0.1, -0.1, 0.4, 0.4, 0.6, -0.1, -0.1, 0.6, -0.45, -0.45, 1.1, 0, 0, 1.1, 1.1, 1.1, -0.5, 0.2, 0.2, -0.5, 2, 0.5, 0.5, 2}

// fit returns the best endpoints, as pairs, and their error. Each start stretches
// the extent, and goes from there to weights and back for some rounds.
func (ln line) fit(starts, rounds lanes.Scalar) ([]ints, floats) {
	k, extent := ln.k, ln.extent()
	step := extent[1].Sub(extent[0]).Scale(k.Float(1).Div(ln.highest))
	best, least := kit.NewSums(ln.channels, k.Int(0)), lanes.NewVar(k.Float(huge))
	k.Loop(starts, func(start lanes.Scalar) {
		stretch := k.FloatTable(stretches).Add(start.Times(8))
		first, _ := ln.assign(segment{extent[0].AddScaled(step, stretch.BroadcastFloat().Neg()), extent[1].AddScaled(step, stretch.Plus(4).BroadcastFloat())}, false)
		sums := kit.NewVars(first)
		k.Loop(rounds, func(lanes.Scalar) {
			ends := ln.refit(sums.Get())
			next, err := ln.assign(ends, true)
			sums.Set(next)
			k.Where(err.Less(least.Get()), func() {
				least.Set(err)
				best.Set(kit.Build(ln.channels, func(c int) ints { return pairOf(ends[0][c].ConvertToInt32(), ends[1][c].ConvertToInt32()).AsInt32s() }))
			})
		})
	})
	return best.Get(), least.Get()
}
