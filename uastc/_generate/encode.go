package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
	spec "github.com/texkiln/texkiln/internal/uastcspec"
)

// The encoder predicts the error of every mode with every pattern. Each lane then
// fits its own likeliest few, in step with the other lanes, and keeps the best.

// A source is a block's texels, and what the encoder is given.
type source struct {
	k      *lanes.Kernel
	texels lanes.Array[floats] // the four channels of each

	pinAt            floats // how far from the middle of its range an alpha is pinned
	grey, hasPins    mask
	traits, brackets lanes.Ptr
}

func (s source) texel(i lanes.Scalar) color {
	return kit.Build(4, func(c int) floats { return s.texels.GetAt(i.Times(4).Plus(c)) })
}

// pinned reports whether a texel's alpha must stay exact.
func (s source) pinned(i lanes.Scalar) mask {
	return s.texel(i)[alpha].Sub(s.k.Float(127.5)).Abs().Equal(s.pinAt)
}

// An outcome is the best encoding so far.
type outcome struct {
	candidate lanes.Var[ints]
	ends      kit.Vars[ints] // a pair for each channel of each subset
}

// A plan lists the trials, each of them as three words: its starts, its rounds, and whether it takes the best candidate again.
type plan struct {
	trials       lanes.Ptr
	count, pages lanes.Scalar
	// A candidate is passed over if its predicted error, times trust, is no less than the best so far.
	trust floats
}

func encode(k *lanes.Kernel) {
	out, rows := k.Out("blocks", lanes.Byte, 16), k.InRows("texels", lanes.Byte, 16, 4)
	leastTexel, pin := k.WordParam("leastTexel"), k.IntParam("pin").Broadcast()
	s := source{k: k, texels: lanes.NewArray[floats](k, 16*4), traits: k.Buffer("traits", lanes.Float32), brackets: k.Buffer("brackets", lanes.Uint32)}
	s.pinAt = k.Float(-1).Merge(k.Float(127.5), is(pin, 0))
	p := plan{k.Buffer("trials", lanes.Int32), k.IntParam("count"), k.IntParam("pages"), k.FloatParam("trust")}

	var words []ints
	for _, row := range rows {
		words = append(words, kit.Each(row.LoadInterleaved(4), leastTexel.Or)...)
	}
	stored := lanes.NewArray[ints](k, 16)
	for i, word := range words {
		stored.Set(i, word)
	}
	varies, tint, common := lanes.NewVar(k.Int(0)), lanes.NewVar(k.Int(0)), lanes.NewVar(k.Int(-1))
	pins := lanes.NewVar(k.Int(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		word := stored.GetAt(i)
		x := kit.Build(4, func(c int) floats { return field(word, 8*c, 8).ConvertToFloat32() })
		for c, value := range x {
			s.texels.SetAt(i.Times(4).Plus(c), value)
		}
		varies.Set(varies.Get().Or(word.Xor(words[0])))
		tint.Set(tint.Get().Or(word.Xor(word.ShiftAllRight(8))))
		common.Set(common.Get().And(word))
		pins.Set(k.Int(1).Merge(pins.Get(), s.pinned(i)))
	})
	solid, opaque := is(varies.Get(), 0), is(field(common.Get(), 24, 8), 255)
	s.grey, s.hasPins = is(field(tint.Get(), 0, 16), 0), is(pins.Get(), 1)

	best := outcome{lanes.NewVar(k.Int(0)), kit.NewSums(4*mostSubsets, k.Int16(255).AsInt32s())}
	for i, lanesOfKind := range []mask{opaque.AndNot(solid), opaque.Or(solid).Not()} {
		k.IfAny(lanesOfKind, func() { s.search(p, 3+i, lanesOfKind, best) })
	}
	bits := s.finish(best)
	flat := kit.Bits{k.Int(spec.Modes[spec.Solid].Code), k.Int(0), k.Int(0), k.Int(0)}
	flat.Put(solidColorAt, 32, words[0])
	out.StoreInterleaved(kit.Build(4, func(i int) ints { return flat[i].Merge(bits[i], solid) })...)
}

// search runs the plan for some lanes, which are all opaque if it is given three channels.
func (s source) search(p plan, channels int, active mask, best outcome) {
	k, ranked := s.k, s.rank(channels, p.pages)
	last, least := lanes.NewVar(k.Int(-1)), lanes.NewVar(k.Float(huge))
	found := lanes.NewArray[ints](k, channels*mostSubsets)
	for i := range channels * mostSubsets {
		found.Set(i, k.Int(0))
	}
	k.Loop(p.count, func(i lanes.Scalar) {
		trial := p.trials.Add(i.Times(12))
		key := lanes.NewVar(best.candidate.Get())
		k.If(trial.Plus(8).ScalarInt32().Equal(k.Scalar(0)), func() {
			last.Set(ranked.after(last.Get()))
			key.Set(last.Get())
		})
		predicted := key.Get().AndNot(k.Int(1<<candidateBits - 1)).AsFloat32s()
		hopeful := active.And(predicted.Mul(p.trust).Less(least.Get())).And(predicted.Less(k.Float(huge / 2)))
		k.IfAny(hopeful, func() {
			l := layoutOf(key.Get())
			subsets, lines := l.subsetWord(), l.get(func(m mode) int { return m.Subsets() * m.Planes })
			err := lanes.NewVar(s.traits.Gather(l.number.Mul(k.Int(traitCount)).Add(k.Int(handicap))).AsFloat32s())
			k.Loop(k.Scalar(subsetsWith(channels)), func(number lanes.Scalar) {
				exists := lines.Greater(number.Broadcast())
				k.IfAny(hopeful.And(exists).And(err.Get().Less(least.Get())), func() {
					ends, lineErr := s.line(l, subsets, number, channels).fit(trial.ScalarInt32(), trial.Plus(4).ScalarInt32())
					for c, x := range ends {
						found.SetAt(number.Times(channels).Plus(c), x)
					}
					err.Set(err.Get().Add(lineErr.Masked(exists)))
				})
			})
			k.Where(hopeful.And(err.Get().Less(least.Get())), func() {
				least.Set(err.Get())
				best.candidate.Set(field(key.Get(), 0, candidateBits))
				for c := range channels {
					best.ends[c].Set(found.Get(channels+c).Merge(found.Get(c), is(l.lone(), c)))
					for subset := 1; subset < subsetsWith(channels); subset++ {
						best.ends[4*subset+c].Set(found.Get(channels*subset + c))
					}
				}
			})
		})
	})
}

// weights gives each texel the better of the two weights around it, in each plane.
func (s source) weights(l layout, ends []ints) grid {
	k, sc, subsets := s.k, s.scaleOf(l), l.subsetWord()
	isLone := kit.Build(4, func(c int) mask { return is(l.lone(), c) })
	found := lanes.NewArray[ints](k, 16)
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		x, subset := s.texel(i), subsetAt(subsets, i)
		var own segment
		for c := range x {
			low, high := halves(ends[8+c].Merge(ends[4+c].Merge(ends[c], is(subset, 1)), is(subset, 2)).AsInt16s())
			own = segment{append(own[0], low.ConvertToFloat32()), append(own[1], high.ConvertToFloat32())}
		}
		// inPlane zeroes the other plane's channels.
		inPlane := func(x color, plane int) color {
			return kit.Build(4, func(c int) floats { return x[c].Masked([]mask{isLone[c].Not(), isLone[c]}[plane]) })
		}
		below := kit.Build(2, func(plane int) floats {
			return sc.placer(segment{inPlane(own[0], plane), inPlane(own[1], plane)})(x).Floor().Min(sc.highest.Sub(k.Float(1)))
		})
		squares := kit.Build(2, func(up int) color {
			w := kit.Each(below, func(t floats) floats { return sc.weight(t.Add(k.Float(float32(up)))) })
			misses := color(kit.Build(4, func(c int) floats { return s.miss(i, own, c, w[1].Merge(w[0], isLone[c]), x[c]) }))
			return kit.Each(misses, func(miss floats) floats { return miss.Mul(miss) })
		})
		stored := kit.Build(2, func(plane int) ints {
			rises := kit.Fold(inPlane(squares[1].Sub(squares[0]), plane), floats.Add).Less(k.Float(0))
			return below[plane].ConvertToInt32().Add(k.Int(1).Masked(rises))
		})
		found.SetAt(i, stored[0].Or(stored[1].ShiftLeft(l.weightBits()).Masked(l.dual())))
	})
	return kit.Build(4, func(y int) lanes.Uint8s {
		return kit.Fold(kit.Build(4, func(x int) ints { return found.Get(4*y + x).ShiftAllLeft(8 * x) }), ints.Or).AsUint8s()
	})
}

// finish makes the block. A line is turned round if its anchor's weight has its top bit.
func (s source) finish(best outcome) kit.Bits {
	l, ends := layoutOf(best.candidate.Get()), best.ends.Get()
	weights, width := s.weights(l, ends), l.weightBits()
	all := kit.LowBits(width)
	high := func(stored ints) mask { return stored.And(all).Greater(all.ShiftAllRight(1)) }
	turns := kit.Build(mostSubsets, func(subset int) mask { return high(weights.at(field(l.marks(), 4*subset, 4))) })
	secondTurns := high(weights[0].AsInt32s().ShiftRightUnsigned(width)).And(l.dual())
	flips := kit.Each(turns, all.Masked)
	flips[0] = flips[0].Or(all.ShiftLeft(width).Masked(secondTurns))

	sc := s.scaleOf(l)
	var plain, digits []pair
	for j := range mostPairs {
		low, high := halves(l.inUse(j, l.byChannels(func(channels int) (pair, bool) {
			subset, c := j/channels, j%channels
			if subset >= subsetsWith(channels) {
				return pair{}, false
			}
			if channels == 2 {
				c *= alpha
			}
			lone := is(l.lone(), c)
			return swapped(ends[4*subset+c].AsInt16s(), secondTurns.And(lone).Or(turns[subset].AndNot(lone))), true
		})))
		first, second := sc.bracket(low).AsUint8s(), sc.bracket(high).AsUint8s()
		part := func(at int) pair { return first.Shuffle(at, -1, -1, -1).Or(second.Shuffle(-1, -1, at, -1)).AsInt16s() }
		plain, digits = append(plain, part(2)), append(digits, part(3))
	}
	return l.write(plain, digits, weights.flip(subsetGrid(l.subsetWord()), flips))
}
