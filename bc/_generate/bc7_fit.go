package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// BC7 is fitted in 16-bit planes, by loops over their pairs of texels. Only
// endpoints are floats.

// A bc7Line is the format of one pair of endpoints and the indices between them.
type bc7Line struct {
	channels  int
	precision int // of an endpoint's channel, with the p-bit
	pBits     int
	indexBits lanes.Int32s
	// oddBias is added to the cost of a p-bit of 1. It is -huge in an opaque block, to
	// force ones, huge in a wholly clear one, to force zeros, and otherwise zero.
	oddBias lanes.Float32s
	// alphaError picks alpha's from the errors of the channels. It is nil if the line never holds alpha.
	alphaError func(errors color) lanes.Float32s
}

// A bc7Fit is a line fitted to a subset.
type bc7Fit struct {
	ends    [2][]lanes.Int32s // expanded to eight bits
	indices bitString         // zero outside the subset
	err     lanes.Float32s
}

// A bc7Subset is the texels that share a line.
type bc7Subset struct {
	bc7Line
	k       *lanes.Kernel
	texels  lanes.Array[lanes.Int16s] // times 64, and zero outside the subset
	partial bool                      // whether it is less than the whole block
	members lanes.Array[lanes.Int16s] // if so, all ones inside it
	indices lanes.Array[lanes.Int16s] // the latest assigned
	n       lanes.Float32s
	sums    color // of the texels' moments
}

func roundToHalves(x lanes.Float32s) lanes.Int16s { return kit.Both(x.RoundToInt32()) }

// sumPairs adds up what f returns for each pair of texels.
func sumPairs(k *lanes.Kernel, n int, f func(j lanes.Scalar) []lanes.Int32s) color {
	sums := kit.NewSums(n, k.Int(0))
	k.Loop(k.Scalar(planeLen), func(j lanes.Scalar) {
		for i, x := range f(j) {
			sums[i].Set(sums[i].Get().Add(x))
		}
	})
	return kit.Each(sums.Get(), lanes.Int32s.ConvertToFloat32)
}

// gather copies a subset, given as a shape's members or as nil for the whole block.
func (l bc7Line) gather(pair func(j lanes.Scalar) []lanes.Int16s, members *lanes.Int32s) bc7Subset {
	k := l.indexBits.Kernel()
	s := bc7Subset{bc7Line: l, k: k, partial: members != nil, n: k.Float(16),
		texels: lanes.NewArray[lanes.Int16s](k, planeLen*l.channels), indices: lanes.NewArray[lanes.Int16s](k, planeLen)}
	if members != nil {
		s.members, s.n = lanes.NewArray[lanes.Int16s](k, planeLen), members.OnesCount().ConvertToFloat32()
		for j := range planeLen {
			s.members.Set(j, members.AsInt16s().ShiftAllLeft(15-j).ShiftAllRight(15))
		}
	}
	s.sums = sumPairs(k, kit.MomentCount(l.channels), func(j lanes.Scalar) []lanes.Int32s {
		x := kit.Each(pair(j), func(x lanes.Int16s) lanes.Int16s { return s.inside(x, j) })
		for c := range x {
			s.texels.SetAt(j.Plus(planeLen*c), x[c].ShiftAllLeft(6))
		}
		return kit.Moments(x, kit.AddHalves, lanes.Int16s.DotProductPairs)
	})
	return s
}

func (s bc7Subset) inside(x lanes.Int16s, j lanes.Scalar) lanes.Int16s {
	if !s.partial {
		return x
	}
	return x.And(s.members.GetAt(j))
}

func (s bc7Subset) pair(j lanes.Scalar) []lanes.Int16s {
	return kit.Build(s.channels, func(c int) lanes.Int16s { return s.texels.GetAt(j.Plus(planeLen * c)) })
}

func (s bc7Subset) highest() lanes.Float32s { return kit.LowBits(s.indexBits).ConvertToFloat32() }

// projection returns 64 times the dot product of a pair with an axis no longer
// than 1, less an offset. It is right whenever the result fits in 16 bits.
func (s bc7Subset) projection(axis color, offset lanes.Float32s) func(j lanes.Scalar) lanes.Int16s {
	fixed, base := kit.Each(axis.Scale(s.k.Float(32767)), roundToHalves), roundToHalves(offset)
	return func(j lanes.Scalar) lanes.Int16s {
		x := s.pair(j)
		return kit.Fold(kit.Build(s.channels, func(c int) lanes.Int16s { return x[c].MulHighRounded(fixed[c]) }), lanes.Int16s.Add).Sub(base)
	}
}

// extent returns the part of the principal axis that the texels cover.
func (s bc7Subset) extent() segment {
	k := s.k
	mean, axis, step := kit.PrincipalLine(s.sums, s.channels, s.n)
	along := s.projection(axis, mean.Dot(axis).Mul(k.Float(64)))
	low, high := lanes.NewVar(k.Int16(0)), lanes.NewVar(k.Int16(0))
	k.Loop(k.Scalar(planeLen), func(j lanes.Scalar) {
		t := s.inside(along(j), j)
		low.Set(low.Get().Min(t))
		high.Set(high.Get().Max(t))
	})
	end := func(t lanes.Int16s, further func(x, y lanes.Int16s) lanes.Int16s) color {
		return mean.AddScaled(step, plane{t}.extreme(further).Mul(k.Float(1.0/64)))
	}
	return segment{end(low.Get(), lanes.Int16s.Min), end(high.Get(), lanes.Int16s.Max)}
}

// assigner returns the function that gives a pair the nearest indices on a
// segment. If the endpoints are equal it gives the middle index, which lets
// their roundings cancel. spare is 0 or 1. With 1 it gives the lower of the two
// indices around each texel, so that index+1 is valid too.
func (s bc7Subset) assigner(ends segment, spare int) func(j lanes.Scalar) lanes.Int16s {
	k, direction := s.k, ends.direction()
	// The scale from distance to index is split into a power of two and the axis's
	// length. Halving a float's bits gives a square root that is never too small.
	steps := s.highest().Mul(k.Float(512))
	perSquare := k.Float(1).Div(direction.Dot(direction).Max(k.Float(1)))
	const one, fraction = 127 << 23, 1<<23 - 1
	power := steps.Mul(steps).Mul(perSquare).AsInt32s().ShiftAllRight(1).Add(k.Int(one/2 + fraction)).AndNot(k.Int(fraction))
	scale, reach := power.AsFloat32s(), steps.Mul(k.Int(2*one).Sub(power).AsFloat32s())
	axis := direction.Scale(reach.Mul(perSquare))
	if spare > 0 {
		reach = reach.Sub(reach.Div(s.highest()))
	}
	along := s.projection(axis, ends[0].Add(ends[1]).Dot(axis).Sub(reach).Mul(k.Float(32)))
	whole, highest := roundToHalves(scale), kit.Both(kit.LowBits(s.indexBits).Sub(k.Int(spare)))
	return func(j lanes.Scalar) lanes.Int16s {
		return s.inside(along(j).MulHighRounded(whole).Max(k.Int16(0)).Min(highest), j)
	}
}

// weight returns 64*index/highest rounded, which is the specification's table.
func (s bc7Subset) weight(index lanes.Int16s) lanes.Int16s {
	return index.ShiftAllLeft(5).MulHighRounded(roundToHalves(s.k.Float(65536).Div(s.highest())))
}

// misses returns the function that decodes a pair's indices exactly, and subtracts the pair.
func (s bc7Subset) misses(ends segment) func(j lanes.Scalar, index lanes.Int16s) []lanes.Int16s {
	origin, direction := kit.Each(ends[0].Scale(s.k.Float(64)), roundToHalves), kit.Each(ends.direction(), roundToHalves)
	return func(j lanes.Scalar, index lanes.Int16s) []lanes.Int16s {
		x, w := s.pair(j), s.weight(index)
		return kit.Build(s.channels, func(c int) lanes.Int16s {
			return direction[c].Mul(w).Add(origin[c].Sub(x[c])).MulHighRounded(s.k.Int16(1 << 9))
		})
	}
}

// channelErrors returns each channel's squared error with the indices that a function gives.
func (s bc7Subset) channelErrors(ends segment, index func(j lanes.Scalar) lanes.Int16s) color {
	misses := s.misses(ends)
	errors := sumPairs(s.k, s.channels, func(j lanes.Scalar) []lanes.Int32s {
		return kit.Each(misses(j, index(j)), func(m lanes.Int16s) lanes.Int32s { return m.DotProductPairs(m) })
	})
	if !s.partial {
		return errors
	}
	// Each texel outside the subset counted as black with index 0.
	return errors.AddScaled(kit.Each(ends[0], func(x lanes.Float32s) lanes.Float32s { return x.Mul(x) }), s.n.Sub(s.k.Float(16)))
}

// refit returns the best endpoints that the format has for the present indices.
func (s bc7Subset) refit() segment {
	sums := sumPairs(s.k, 2+s.channels, func(j lanes.Scalar) []lanes.Int32s {
		w := s.weight(s.indices.GetAt(j))
		return append([]lanes.Int32s{kit.AddHalves(w), w.DotProductPairs(w)}, kit.Each(s.pair(j), w.DotProductPairs)...)
	})
	weights := weighting{s.n, sums[0], sums[1]}
	return s.quantize(weights.refit(s.sums[:s.channels], sums[2:].Scale(s.k.Float(1.0/64))), weights)
}

// withRepeats adds or subtracts the top bits that decoding repeats below a channel's lowest.
func (l bc7Line) withRepeats(ends segment, combine func(x, y lanes.Float32s) lanes.Float32s) segment {
	if l.precision == 8 {
		return ends
	}
	channel := func(x lanes.Float32s) lanes.Float32s {
		return combine(x, x.Mul(x.Kernel().Float(1/float32(int(1)<<l.precision))).Floor())
	}
	return segment{kit.Each(ends[0], channel), kit.Each(ends[1], channel)}
}

// round returns the nearest endpoint with a p-bit, and how far that moves it.
// Neither has the repeated bits.
func (l bc7Line) round(x color, pBit int) (rounded, moved color) {
	k := x[0].Kernel()
	unit := float32(int(1) << (8 - l.precision))
	step, bit := unit*float32(1+min(l.pBits, 1)), unit*float32(pBit)
	// A float this large holds only multiples of step, so adding it rounds.
	large := k.Float(step * (3 << 22))
	rounded = kit.Each(x, func(x lanes.Float32s) lanes.Float32s {
		if pBit > 0 {
			x = x.Sub(k.Float(bit))
		}
		x = x.Clamp(k.Float(0), k.Float(256-step)).Add(large).Sub(large)
		if pBit > 0 {
			x = x.Add(k.Float(bit))
		}
		return x
	})
	return rounded, rounded.Sub(x)
}

// quantize rounds the first endpoint, lets the second make up for that, rounds
// it too, and picks the p-bits with which this costs least.
func (l bc7Line) quantize(ideal segment, weights weighting) segment {
	pull, firstCost, secondCost := weights.rounding()
	type option struct {
		ends segment
		cost lanes.Float32s
	}
	cheaper := func(a, b option) option {
		mask := b.cost.Less(a.cost)
		return option{segment{b.ends[0].Merge(a.ends[0], mask), b.ends[1].Merge(a.ends[1], mask)}, b.cost.Min(a.cost)}
	}
	ideal = l.withRepeats(ideal, lanes.Float32s.Sub)
	return l.withRepeats(kit.Fold(kit.Build(1+min(l.pBits, 1), func(p int) option {
		first, moved := l.round(ideal[0], p)
		cost, target := moved.Dot(moved).Mul(firstCost), ideal[1].AddScaled(moved, pull)
		seconds := []int{p}
		if l.pBits == 2 {
			seconds = []int{0, 1}
		}
		return kit.Fold(kit.Each(seconds, func(q int) option {
			second, moved := l.round(target, q)
			o := option{segment{first, second}, moved.Dot(moved).MulAdd(secondCost, cost)}
			if l.channels == 4 && p+q > 0 {
				o.cost = l.oddBias.MulAdd(pull.Kernel().Float(float32(p+q)), o.cost)
			}
			return o
		}), cheaper)
	}), cheaper).ends, lanes.Float32s.Add)
}

// packPairs joins a small number for each texel into a string.
func packPairs(values []lanes.Int16s, bits lanes.Int32s) bitString {
	for len(values) > 2 {
		values = kit.Build(len(values)/2, func(i int) lanes.Int16s {
			return values[2*i].Or(values[2*i+1].AsInt32s().ShiftLeft(bits).AsInt16s())
		})
		bits = bits.Add(bits)
	}
	mask := bits.Kernel().Int(0xFFFF)
	a, b := values[0].AsInt32s(), values[1].AsInt32s()
	upper := bitsAt(a.ShiftAllRightUnsigned(16).Or(b.ShiftAllRightUnsigned(16).ShiftLeft(bits)), bits.Add(bits))
	return bitString{a.And(mask).Or(b.And(mask).ShiftLeft(bits)).Or(upper[0]), upper[1]}
}

// pin moves the ends of a line through alpha alone to 0 and 255, if the block has those pins.
func (s bc7Subset) pin(t trial, ends segment) segment {
	if s.channels > 1 {
		return ends
	}
	rising := ends[0][0].LessEqual(ends[1][0])
	end := func(x lanes.Float32s, isLow lanes.Mask32s) color {
		return color{s.k.Float(255).Merge(x.Masked(isLow.And(t.pinned(pinClear)).Not()), t.pinned(pinOpaque).AndNot(isLow))}
	}
	return segment{end(ends[0][0], rising), end(ends[1][0], rising.Not())}
}

// fit searches for the subset's best endpoints. Each start stretches the best
// so far, and goes from there to indices and back. A polish nudges the result.
func (s bc7Subset) fit(t trial, anchor lanes.Int32s) bc7Fit {
	k := s.k
	best, indices, least := newSegmentVar(s.extent()), kit.NewVars(zeroBits(k, 2)), lanes.NewVar(k.Float(huge))
	consider := func(ends segment, assign func(j lanes.Scalar) lanes.Int16s) {
		errors := s.channelErrors(ends, func(j lanes.Scalar) lanes.Int16s {
			index := assign(j)
			s.indices.SetAt(j, index)
			return index
		})
		err := kit.Fold(errors, lanes.Float32s.Add)
		if s.alphaError != nil {
			err = err.Add(s.alphaError(errors).Mul(t.word(bc7AlphaExtra).LoadFloat()))
		}
		k.Where(err.Less(least.Get()), func() {
			least.Set(err)
			best.set(ends)
			indices.Set(packPairs(newPlane(s.indices.Get), s.indexBits))
		})
	}
	k.Loop(t.starts, func(i lanes.Scalar) {
		assign := s.assigner(t.stretched(best.get(), i, s.highest()), 0)
		k.Loop(k.Scalar(planeLen), func(j lanes.Scalar) { s.indices.SetAt(j, assign(j)) })
		next := s.pin(t, s.refit())
		consider(next, s.assigner(next, 0))
	})
	next := newSegmentVar(best.get())
	k.Loop(t.polishes, func(i lanes.Scalar) {
		k.If(k.Scalar(0).Less(i), func() { next.set(s.pin(t, s.nudge(next.get()))) })
		consider(next.get(), s.nearer(next.get()))
	})

	// The anchor's index must lack its top bit: if not, the line turns round.
	turn, highest := bitString(indices.Get()).topBitIsSet(anchor, s.indexBits), kit.Both(kit.LowBits(s.indexBits))
	all := packPairs(kit.Build(planeLen, func(j int) lanes.Int16s { return s.inside(highest, k.Scalar(j)) }), s.indexBits)
	return bc7Fit{
		[2][]lanes.Int32s{
			kit.Each(best.get()[1].Merge(best.get()[0], turn), lanes.Float32s.ConvertToInt32),
			kit.Each(best.get()[0].Merge(best.get()[1], turn), lanes.Float32s.ConvertToInt32),
		},
		all.combine(indices.Get(), func(flip, x lanes.Int32s) lanes.Int32s { return x.Xor(flip.Masked(turn)) }),
		least.Get(),
	}
}
