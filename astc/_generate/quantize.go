package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file turns lines into endpoint values.

func declareEndpointKernels(f *lanes.File) {
	declareEach(f, "quantizeLines", "moves the lines to endpoints that can be stored, by the number of channels.", []int{1, 2, 3, 4}, quantizeLines)
}

// An encoding of a subset's endpoints has slots for its error and for two words of values.
const storedSize = 3

// unusable is added to the error of values that would not decode as meant.
const unusable = 1e12

// A goal is where one channel's endpoints should be. Missing them by x and y costs
// a*x² + 2b*x*y + c*y², so a miss in one can partly be made up for by the other.
type goal struct {
	ends    [2]floats
	a, b, c floats
	pull    [2]floats // how far an end should move when the other moves by -1
}

func (g goal) reversed() goal {
	return goal{[2]floats{g.ends[1], g.ends[0]}, g.c, g.b, g.a, [2]floats{g.pull[1], g.pull[0]}}
}

// given returns the best place for end i, if the other is at a place.
func (g goal) given(i int, other floats) floats {
	return g.ends[1-i].Sub(other).MulAdd(g.pull[i], g.ends[i])
}

func (g goal) cost(ends [2]floats) floats {
	x, y := ends[0].Sub(g.ends[0]), ends[1].Sub(g.ends[1])
	return x.MulAdd(g.a.MulAdd(x, g.b.Add(g.b).Mul(y)), g.c.Mul(y).Mul(y))
}

// A storedPair is one channel's two values, and what they stand for before and after blue contraction.
type storedPair struct{ values, plain, decoded [2]floats }

func clampByte(x floats) floats { return x.Clamp(x.Kernel().Float(0), x.Kernel().Float(255)) }

// store quantizes one channel, directly or as a base and an offset. If blue is given, the channel is contracted towards it.
func (q quantizer) store(g goal, offset bool, blue *storedPair) (s storedPair) {
	k := q.last.Kernel()
	half := func(x floats) floats { return x.Mul(k.Float(.5)).Floor() }
	// Halving drops a bit, so the middle of what gives x is 2x + 1/2.
	double := func(x floats) floats { return x.MulAdd(k.Float(2), k.Float(.5)) }
	var top floats
	other := clampByte(g.ends[1])
	for i := range 2 {
		want := g.given(i, other)
		if blue != nil {
			want = double(want).Sub(blue.plain[i])
		}
		switch {
		case !offset:
			s.values[i] = q.round(want)
			s.plain[i] = s.values[i]
		case i == 0: // the base's top bit is in the second value
			top = k.Float(128).Masked(want.Greater(k.Float(127.5)))
			s.values[0] = q.round(double(want.Sub(top)))
			s.plain[0] = half(s.values[0]).Add(top)
		default: // below that bit are six of a signed offset
			delta := want.Sub(s.plain[0]).Clamp(k.Float(-32), k.Float(31))
			field := delta.Add(k.Float(64)).Merge(delta.Max(k.Float(0)), delta.Less(k.Float(-.51)))
			s.values[1] = q.round(double(field).Add(top))
			field = half(s.values[1].Sub(top))
			s.plain[1] = s.plain[0].Add(field).Sub(k.Float(64).Masked(field.Greater(k.Float(31))))
		}
		s.decoded[i] = s.plain[i]
		if blue != nil {
			s.decoded[i] = half(s.plain[i].Add(blue.plain[i]))
		}
		if offset && i == 1 {
			s.decoded[i] = clampByte(s.decoded[i])
		}
		other = s.decoded[i]
	}
	return s
}

// A subsetQuantizer tries encodings of one subset's endpoints, and keeps the best with offsets and without.
type subsetQuantizer struct {
	quantizer
	colors, alpha []goal // alpha has one goal or none
	best          slots
}

func (s subsetQuantizer) keep(lanesToTry mask, offset bool, err floats, values color) {
	out := s.best
	if offset {
		out = out.from(storedSize)
	}
	better := lanesToTry.And(err.Less(out.float(0)))
	out.setFloat(0, err.Merge(out.float(0), better))
	for i := 0; i < len(values); i += 4 {
		out.setInt(1+i/4, joinBytes(values[i:min(i+4, len(values))]).Merge(out.int(1+i/4), better))
	}
}

// withAlpha adds alpha, if there is any, to the error and the values of the colour.
func (s subsetQuantizer) withAlpha(offset, reverse bool, err floats, values color) (floats, color) {
	k := err.Kernel()
	for _, g := range s.alpha {
		if reverse {
			g = g.reversed()
		}
		a := s.store(g, offset, nil)
		err, values = err.Add(g.cost(a.decoded)), append(values, a.values[:]...)
		if offset { // clear and opaque are always among the direct values, but may be out of an offset's reach
			for i, end := range g.ends {
				fromEdge := func(x floats) floats { return x.Min(k.Float(255).Sub(x)).Abs() }
				lost := fromEdge(end).Less(k.Float(.51)).And(a.decoded[i].Sub(end).Abs().Greater(k.Float(.502)))
				err = err.Add(k.Float(unusable).Masked(lost))
			}
		}
	}
	return err, values
}

func (s subsetQuantizer) tryLuma(lanesToTry mask, offset bool) {
	k, g := s.last.Kernel(), s.colors[len(s.colors)/2]
	k.IfAny(lanesToTry, func() {
		for i := range g.ends {
			g.ends[i] = sum(kit.Each(s.colors, func(g goal) floats { return g.ends[i] })).Mul(k.Float(1 / float32(len(s.colors))))
		}
		luma := s.store(g, offset, nil)
		err, values := s.withAlpha(offset, false, sum(kit.Each(s.colors, func(g goal) floats { return g.cost(luma.decoded) })), luma.values[:])
		s.keep(lanesToTry, offset, err, values)
	})
}

// tryScale stores the bright end, and a factor that gives the dark one.
func (s subsetQuantizer) tryScale(lanesToTry mask) {
	k := s.last.Kernel()
	k.IfAny(lanesToTry, func() {
		factorFor := func(bright color) floats {
			dark := kit.Build(3, func(c int) floats { return s.colors[c].given(0, bright[c]).Add(k.Float(.5)) })
			return bright.Dot(dark).Mul(reciprocal(bright.Dot(bright))).Clamp(k.Float(0), k.Float(1))
		}
		brightFor := func(factor floats) color {
			return kit.Each(s.colors, func(g goal) floats {
				low, high := factor.MulAdd(g.a, g.b), factor.MulAdd(g.b, g.c)
				return g.ends[0].Add(k.Float(.5)).MulAdd(low, g.ends[1].Mul(high)).Mul(reciprocal(factor.MulAdd(low, high)))
			})
		}
		bright := kit.Each(brightFor(factorFor(kit.Each(s.colors, func(g goal) floats { return clampByte(g.ends[1]) }))), s.round)
		scale := s.round(factorFor(bright).Mul(k.Float(256)))
		err, values := s.withAlpha(false, false, k.Float(0), append(bright, scale))
		s.keep(lanesToTry, false, err, values)
	})
}

// tryRGB stores each channel. The order of the ends says whether blue is contracted: it is if the first is the brighter.
func (s subsetQuantizer) tryRGB(lanesToTry mask, offset, contract bool) {
	k := s.last.Kernel()
	k.IfAny(lanesToTry, func() {
		goals, stored := s.colors, make([]storedPair, 3)
		var blue *storedPair
		if contract {
			goals, blue = kit.Each(goals, goal.reversed), &stored[2]
		}
		stored[2] = s.store(goals[2], offset, nil)
		stored[0], stored[1] = s.store(goals[0], offset, blue), s.store(goals[1], offset, blue)
		wrong := sum(kit.Each(stored, func(p storedPair) floats { return p.plain[1].Sub(p.plain[0]) })).Less(k.Float(0))
		if contract {
			wrong = wrong.Not()
		}
		err := k.Float(unusable).Masked(wrong)
		var values color
		for c, p := range stored {
			err, values = err.Add(goals[c].cost(p.decoded)), append(values, p.values[:]...)
		}
		err, values = s.withAlpha(offset, contract, err, values)
		s.keep(lanesToTry, offset, err, values)
	})
}

// apart returns the quantizer with both ends of every colour moved by a distance, and kept within a margin of the range.
func (s subsetQuantizer) apart(distance, margin floats) subsetQuantizer {
	limit := func(x floats) floats { return x.Clamp(margin.Neg(), margin.Add(x.Kernel().Float(255))) }
	s.colors = kit.Each(s.colors, func(g goal) goal {
		g.ends = [2]floats{limit(g.ends[0].Sub(distance)), limit(g.ends[1].Add(distance))}
		return g
	})
	return s
}

// tryAll goes from the forms with the finest steps to those with the coarsest, until one has at most the error enough.
func (s subsetQuantizer) tryAll(mode ints, enough floats) {
	k := mode.Kernel()
	// With all 256 values to choose from, finer steps gain nothing.
	coarse := s.density.Less(k.Float(.9))
	longest := kit.Fold(kit.Each(slices.Concat(s.colors, s.alpha), func(g goal) floats { return g.ends[1].Sub(g.ends[0]).Abs() }), floats.Max)
	near, luma := coarse.And(longest.Less(k.Float(38))), mode.Less(k.Int(rgbScale))
	s.tryLuma(luma, false)
	if len(s.alpha) > 0 {
		s.tryLuma(is(mode, lumaAlphaDirect).And(near), true)
	}
	if len(s.colors) == 1 {
		return
	}
	s.tryScale(isOneOf(mode, rgbScale, rgbScaleAlpha))
	wanting := func() mask {
		return isOneOf(mode, rgbDirect, rgbaDirect).And(s.best.float(0).Min(s.best.float(storedSize)).Greater(enough))
	}
	s.tryRGB(wanting().And(near), true, true)
	s.tryRGB(wanting().And(coarse), false, true)
	s.tryRGB(wanting().And(near), true, false)
	// Ends of about the same brightness can be rounded into the wrong order. They are then pushed apart, by ever more steps.
	left := lanes.NewVar(wanting())
	k.IfAny(left.Get(), func() {
		falls := kit.Each(s.colors, func(g goal) floats { return clampByte(g.ends[0]).Sub(clampByte(g.ends[1])) })
		level, pushes := sum(falls).Max(k.Float(0)).Mul(k.Float(1.0/6)), []float32{0, .25, .5, 1, 4, 16, 512}
		k.Loop(k.Scalar(len(pushes)), func(attempt lanes.Scalar) {
			k.IfAny(left.Get(), func() {
				push := k.FloatTable(pushes).Add(attempt.Times(4)).BroadcastFloat()
				s.apart(push.Div(s.density).Add(level), k.Float(255).Masked(push.Equal(k.Float(0)))).tryRGB(left.Get(), false, false)
				left.Set(left.Get().And(s.best.float(0).Greater(k.Float(unusable / 2))))
			})
		})
	})
}

// quantizeLines takes it that an interpolated value v becomes v*gain + bias.
func quantizeLines(channels int, k *lanes.Kernel) {
	work, partitions := declareWork(k), k.IntParam("partitions")
	gain, bias := k.FloatParam("gain"), k.FloatParam("bias")
	// Partitions that must agree on a form need all forms.
	free := above(work.int(modesSlot), mayMix-1)
	enough := k.FloatParam("enough").Merge(k.Float(-1), free)
	eachSubset := func(body func(p lanes.Scalar, subset slots, mode ints)) {
		k.Loop(partitions, func(p lanes.Scalar) {
			body(p, work.at(p.Times(subsetSize)).subset(0), bitField(work.int(modesSlot).ShiftRightUnsigned(p.Times(4).Broadcast()), 0, 4))
		})
	}
	q := loadQuantizer(endpointKind, work.from(endpointQuantizerSlots))
	saving := lanes.NewVar(k.Float(0)) // of offsets in all partitions
	eachSubset(func(_ lanes.Scalar, subset slots, mode ints) {
		goals := kit.Build(channels, func(c int) goal {
			first, step, costs := subset.float(originAt+c).Sub(bias).Mul(reciprocal(gain)), subset.float(stepAt+c), subset.color(costsAt+3*c, 3)
			// A channel that does not vary can be exact, which making up for a miss would spoil.
			both := costs[1].Masked(step.Abs().Greater(k.Float(1.0 / 256)))
			return goal{
				[2]floats{first, step.MulAdd(k.Float(64).Mul(reciprocal(gain)), first)}, costs[0], costs[1], costs[2],
				[2]floats{both.Div(costs[0].Add(k.Float(.01))), both.Div(costs[2].Add(k.Float(.01)))},
			}
		})
		best := subset.from(storedAt)
		best.setFloat(0, k.Float(4*unusable))
		best.setFloat(storedSize, k.Float(unusable))
		colors := colorChannels(channels)
		usual := goals[0].a.Add(goals[0].c).Mul(k.Float(float32(channels) / 12)).Div(q.density.Mul(q.density))
		subsetQuantizer{q, goals[:colors], goals[colors:], best}.tryAll(mode, enough.Mul(usual))
		saving.Set(saving.Get().Add(best.float(0).Min(k.Float(unusable / 8)).Sub(best.float(storedSize))))
	})
	modes := lanes.NewVar(work.int(modesSlot))
	eachSubset(func(p lanes.Scalar, subset slots, mode ints) {
		best := subset.from(storedAt)
		offset := best.float(0).Min(k.Float(unusable/8)).Sub(best.float(storedSize)).Merge(saving.Get(), free).Greater(k.Float(0))
		mode = mode.Or(k.Int(1).Masked(offset))
		modes.Set(modes.Get().Or(mode.ShiftLeft(p.Times(4).Broadcast())))
		var values [2]ints
		for i := range values {
			values[i] = best.int(storedSize+1+i).Merge(best.int(1+i), offset)
			work.at(p.Times(2)).setInt(valueSlots+i, values[i])
		}
		// The lines become what a decoder will make of the values, even if that is not what was meant.
		e := ldrEndpoints(mode, values)
		for c, channel := range rgbaChannels[channels] {
			first, last := e[0].channel(channel).ConvertToFloat32(), e[1].channel(channel).ConvertToFloat32()
			origin, step := lineBetween(first, last, gain, bias)
			subset.setFloat(originAt+c, origin)
			subset.setFloat(stepAt+c, step)
			subset.setFloat(endsAt+c, first)
			subset.setFloat(endsAt+4+c, last)
		}
	})
	work.setInt(finalModesSlot, modes.Get())
}

func lineBetween(first, last, gain, bias floats) (origin, step floats) {
	return first.MulAdd(gain, bias), last.Sub(first).Mul(gain.Mul(gain.Kernel().Float(1.0 / 64)))
}
