package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
	spec "github.com/texkiln/texkiln/internal/uastcspec"
)

// A candidate is a mode's number, above its choice of a pattern or a channel. A key is a
// predicted error with a candidate in its lowest bits, so keys sort as errors do.
const choiceBits, candidateBits = 5, 10

func keyOf(predicted floats, candidate ints) ints {
	k := candidate.Kernel()
	return predicted.Max(k.Float(1)).AsInt32s().AndNot(k.Int(1<<candidateBits - 1)).Or(candidate)
}

func layoutOf(candidate ints) layout {
	return layout{candidate.Kernel(), field(candidate, choiceBits, candidateBits-choiceBits), field(candidate, 0, choiceBits)}
}

// The numbers that the encoder is given about each mode, in their order.
const (
	missedShare = iota // of the spread along a line, that its weights miss
	rounding           // the error that its endpoints' rounding is expected to add
	handicap           // what counts against it besides its error
	traitCount
)

// A ranking holds a key for every candidate.
type ranking struct {
	keys  lanes.Array[ints]
	count lanes.Scalar
}

// modesFor returns those that may hold opaque blocks, given three channels, or else the others.
func modesFor(channels, page, planes int) (numbers []int) {
	for number, m := range spec.Modes {
		suits := m.Channels == channels || m.Channels == 2 && (channels == 4 || m.Planes == 1)
		if suits && m.Page == page && m.Planes == planes && number != spec.Solid && number != spec.Reserved {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// refitted is the share of what weights of so many bits miss on a line's extent that is left after its ends are fitted to them.
var refitted = [...]float32{1: .5, 2: .68, 3: .75, 4: .75, 5: .7}

// missed measures that for texels at some places on a line, for each number of bits up to most. Unlike
// a share of their spread, it knows the blocks of few colours, which coarse weights hold exactly.
func (s source) missed(place func(x color) floats, most int) []floats {
	k := s.k
	low, high := lanes.NewVar(k.Float(huge)), lanes.NewVar(k.Float(-huge))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		low.Set(low.Get().Min(place(s.texel(i))))
		high.Set(high.Get().Max(place(s.texel(i))))
	})
	span, sums := high.Get().Sub(low.Get()).Max(k.Float(1e-3)), kit.NewSums(most, k.Float(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		share := place(s.texel(i)).Sub(low.Get()).Mul(k.Float(1).Div(span))
		for j, sum := range sums {
			t := share.Mul(k.Float(float32(int(2)<<j - 1)))
			miss := t.Sub(t.RoundToEven())
			sum.Set(miss.MulAdd(miss, sum.Get()))
		}
	})
	return append([]floats{{}}, kit.Build(most, func(j int) floats {
		steps := float32(int(2)<<j - 1)
		return sums[j].Get().Mul(span.Mul(span)).Mul(k.Float(refitted[j+1] / (steps * steps)))
	})...)
}

// key predicts a candidate's error from what kit.Matrix.Spread gives for some of its lines, and the error of the others.
func (s source) key(number int, choice ints, whole, excess, others floats) ints {
	k := s.k
	trait := func(i int) floats { return s.traits.Plus(4 * (traitCount*number + i)).BroadcastFloat() }
	along := whole.Add(excess).Mul(k.Float(0.5))
	predicted := along.MulAdd(trait(missedShare), whole.Sub(along).Max(k.Float(0))).Add(trait(rounding).Add(trait(handicap)).Add(others))
	if spec.Modes[number].Channels == 2 {
		predicted = predicted.Merge(k.Float(huge), s.grey)
	}
	return keyOf(predicted, choice.Or(k.Int(number<<choiceBits)))
}

// rank predicts the errors of the modes whose patterns are on the first few pages.
func (s source) rank(channels int, pages lanes.Scalar) ranking {
	const mostKeys = 128
	k := s.k
	keys, count := lanes.NewArray[ints](k, mostKeys), 0
	add := func(key ints) {
		keys.Set(count, key)
		count++
	}
	moments := kit.StoreMoments(k, channels, func(i lanes.Scalar) color { return s.texel(i)[:channels] })
	_, covariance := kit.CovarianceOf(moments.Total.Get(), channels, k.Float(1.0/16))
	axis := covariance.PrincipalAxis(1)
	axis = axis.Scale(k.Float(1).Div(axis.Dot(axis).Max(k.Float(1e-6)).Sqrt()))
	along := s.missed(axis.Dot, 5)
	for _, number := range modesFor(channels, spec.Whole, 1) {
		whole, excess := covariance.Spread()
		add(s.key(number, k.Int(0), whole, excess, along[spec.Modes[number].WeightBits]))
	}
	alone := kit.Build(channels, func(c int) []floats { return s.missed(func(x color) floats { return x[c] }, 2) })
	for _, number := range modesFor(channels, spec.Whole, 2) {
		for lone := range channels {
			if spec.Modes[number].Channels == 2 && lone != alpha {
				continue
			}
			other := func(i int) int { return i + oneIf(i >= lone) }
			whole, excess := kit.Symmetric(channels-1, func(i, j int) floats { return covariance[other(i)][other(j)] }).Spread()
			key := s.key(number, k.Int(lone), whole, excess, alone[lone][spec.Modes[number].WeightBits])
			switch m := spec.Modes[number]; {
			case lone != alpha: // it would tint grey
				key = keyOf(k.Float(huge), field(key, 0, candidateBits)).Merge(key, s.grey)
			case m.Channels == 4 && m.WeightBits == 2: // it is sure to keep the pins, and so goes first
				key = field(key, 0, candidateBits).Merge(key, s.hasPins)
			}
			add(key)
		}
	}
	ranked := lanes.NewVar(k.Scalar(count))
	for page := spec.Halves; page < len(spec.Patterns); page++ {
		numbers, patterns := modesFor(channels, page, 1), spec.Patterns[page]
		if len(numbers) == 0 {
			continue
		}
		tour := kit.PlanTour(spec.Modes[numbers[0]].Subsets(), kit.Each(patterns, func(p spec.Pattern) string { return p.Subsets }),
			[][]int{kit.Build(len(patterns), func(i int) int { return i })})
		k.If(k.Scalar(page).Less(pages), func() {
			tour.Visit(moments, k.Scalar(len(patterns)), func(i lanes.Scalar, choice lanes.Ptr, whole, excess floats) {
				for j, number := range numbers {
					keys.SetAt(i.Times(len(numbers)).Plus(count+j), s.key(number, choice.Broadcast(), whole, excess, k.Float(0)))
				}
			})
			count += len(patterns) * len(numbers)
			ranked.Set(k.Scalar(count))
		})
	}
	return ranking{keys, ranked.Get()}
}

// after returns the least key that is greater than one.
func (r ranking) after(last ints) ints {
	k := last.Kernel()
	floor, least := last.Add(k.Int(1)), lanes.NewVar(k.Int(-1))
	k.Loop(r.count, func(i lanes.Scalar) { least.Set(least.Get().MinUnsigned(r.keys.GetAt(i).Sub(floor))) })
	return least.Get().Add(floor)
}
