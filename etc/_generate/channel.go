package main

import (
	"math"
	"slices"

	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// planeBytes is the size of a plane in memory. A vector's planes are stored word by word.
const planeBytes = 4 * planeWords

func planeWord(k *lanes.Kernel, p lanes.Ptr, j int) lanes.Ptr { return p.Plus(4 * j * k.Lanes()) }

func declareChannels(f *lanes.File) {
	f.Constant("planeBytes", "is the room that one block's channel takes between kernels.", planeBytes)
	splitter := func(name, doc string, load func(k *lanes.Kernel) plane) {
		f.PaddedKernel(name, doc, func(k *lanes.Kernel) {
			out := k.Out("planes", lanes.Byte, planeBytes)
			for j, word := range load(k) {
				planeWord(k, out, j).Store(word.AsInt32s())
			}
		})
	}
	splitter("splitAlpha", "takes the alpha out of RGBA8 texels, after an or with fill, as the high byte of 16.", func(k *lanes.Kernel) plane {
		alpha, fill := planeOf(loadTexels(k), 3), kit.Both(k.WordParam("fill"))
		return kit.Build(planeWords, func(j int) lanes.Int16s { return alpha[j].Or(fill).ShiftAllLeft(8) })
	})
	splitter("splitByte", "takes a channel out of RGBA8 texels, extended to 16 bits.", func(k *lanes.Kernel) plane {
		texels, picks := loadTexels(k), k.WordParam("channel").AsUint8s().Shuffle(0, 0, 0, 0)
		return kit.Build(planeWords, func(j int) lanes.Int16s {
			return texels[2*j].Pick(picks).AsInt32s().BitSelect(texels[2*j+1].Pick(picks).AsInt32s(), k.Int(0xFFFF)).AsInt16s()
		})
	})
	splitter("splitR", "takes the blocks out of 16-bit texels.", func(k *lanes.Kernel) (p plane) {
		for _, row := range k.InStrip("texels", lanes.Byte, 8, 4) {
			words := row.LoadInterleaved(2)
			p = append(p, words[0].AsInt16s(), words[1].AsInt16s())
		}
		return p
	})
	splitter("splitRG", "takes the channel that starts at a bit out of texels with two of 16 bits.", func(k *lanes.Kernel) plane {
		texels, bit := loadTexels(k), k.WordParam("bit")
		return kit.Build(planeWords, func(j int) lanes.Int16s {
			return sameHalves(texels[2*j].AsInt32s().ShiftRight(bit), texels[2*j+1].AsInt32s().ShiftRight(bit), 0).AsInt16s()
		})
	})
	f.PaddedKernel("joinParts", "makes blocks of 16 bytes out of two of 8.", func(k *lanes.Kernel) {
		blocks, first, second := k.Out("blocks", lanes.Byte, 16), k.In("first", lanes.Byte, 8), k.In("second", lanes.Byte, 8)
		blocks.StoreInterleaved(slices.Concat(first.LoadInterleaved(2), second.LoadInterleaved(2))...)
	})
	for _, s := range []scale{alphaScale, unsignedScale, signedScale} {
		f.PaddedKernel("search"+s.name, "tries seeds and then moves, for EAC blocks. The first seeds, so many as clamped says, are also measured near the ends of the scale.", s.search)
	}
}

// A channel is the values that an EAC block is to hold.
type channel struct {
	scale
	k                  *lanes.Kernel
	values, halfLevels plane
	smallest, largest  lanes.Int32s
}

func (s scale) load(k *lanes.Kernel, p lanes.Ptr) channel {
	ch := channel{scale: s, k: k, values: kit.Build(planeWords, func(j int) lanes.Int16s {
		words := planeWord(k, p, j).Load().AsInt16s()
		if s.signed {
			return words.Max(k.Int16(-math.MaxInt16))
		}
		return s.stored(words).AsInt16s()
	})}
	ch.smallest, ch.largest = ch.values.extreme(lanes.Int16s.Min), ch.values.extreme(lanes.Int16s.Max)
	slope, offset := s.line()
	ch.halfLevels = kit.Each(ch.values, func(v lanes.Int16s) lanes.Int16s {
		return v.MulHighRounded(k.Int16(int(math.Round(slope * (2 << 15))))).Add(k.Int16(int(math.Round(2 * offset))))
	})
	return ch
}

// line returns how a value's level, not rounded, follows from it.
func (s scale) line() (slope, offset float64) {
	switch {
	case s.alpha:
		return 1.0 / 32, 0
	case s.signed:
		return 1023.0 / 32767, 0
	}
	return 2047.0 / 65535, 32768*2047.0/65535 - 1024
}

func (ch channel) level(value lanes.Int32s) lanes.Float32s {
	slope, offset := ch.line()
	return value.ConvertToFloat32().Mul(ch.k.Float(float32(slope))).Add(ch.k.Float(float32(offset)))
}

// nearest returns, for each texel, label(i) of the index i whose value is nearest.
func (ch channel) nearest(r ramp, label func(index int, value lanes.Int16s) lanes.Int16s) plane {
	var entries [8]lanes.Int16s
	for i := range 4 {
		both := ch.scale.values(r, modifiersOf(r.table).Shuffle(i, -1, i, -1).AsInt16s().Xor(ch.k.Int16Pair(-1, 0))).AsUint8s()
		entries[i], entries[4+i] = both.Shuffle(0, 1, 0, 1).AsInt16s(), both.Shuffle(2, 3, 2, 3).AsInt16s()
	}
	rising := []int{3, 2, 1, 0, 4, 5, 6, 7}
	chosen := slices.Repeat(plane{label(rising[0], entries[rising[0]])}, planeWords)
	for n, i := range rising[1:] {
		below := entries[rising[n]]
		middle := below.Add(entries[i].Sub(below).ShiftAllRightUnsigned(1))
		for j, v := range ch.values {
			chosen[j] = label(i, entries[i]).Merge(chosen[j], v.Greater(middle))
		}
	}
	return chosen
}

// measure returns a ramp's exact squared error. That can need all 32 bits, so it is
// counted from the least integer.
func (ch channel) measure(r ramp) lanes.Int32s {
	got := ch.nearest(r, func(_ int, value lanes.Int16s) lanes.Int16s { return value })
	off := plane(kit.Build(planeWords, func(j int) lanes.Int16s { return ch.values[j].SubSaturated(got[j]) }))
	return off.dot(off).Add(ch.k.Int(math.MinInt32))
}

// rank returns half a ramp's squared error, less a part that no ramp changes, as if nothing
// were clamped. It takes half the work of measure, since a table is symmetric about -1/2:
// only a texel's distance from there counts, and what it has above the middle of two
// modifiers is what it gains by the larger. Distances are in half levels.
func (ch channel) rank(r ramp, table lanes.Scalar) lanes.Int32s {
	k, step := ch.k, ch.step(r.multiplier)
	steps := func(of func(modifiers [4]int) int) lanes.Int16s {
		row := k.Table(kit.Each(etcspec.EACModifiers[:], func(m [4]int) int { return of(m) * 0x10001 }))
		return row.Add(table.Times(4)).Broadcast().AsInt16s().Mul(kit.Both(step))
	}
	centre := kit.Both(r.base.ShiftAllLeft(4).Add(k.Int(2 * ch.bias)).Sub(step))
	spread, first := ch.halfLevels.from(centre), steps(func(m [4]int) int { return 2*m[0] + 1 })
	// Eight values v that move by x lose 2x(Σv - 4x) of their squares.
	four := func(x lanes.Int16s) lanes.Int16s { return x.ShiftAllLeft(2) }
	gain := ch.halfLevels.fold().Sub(four(centre)).DotProductPairs(centre).Add(spread.fold().Sub(four(first)).DotProductPairs(first))
	for i := range 3 {
		middle, gap := steps(func(m [4]int) int { return m[i] + m[i+1] + 1 }), steps(func(m [4]int) int { return 2 * (m[i+1] - m[i]) })
		gain = gain.Add(spread.above(middle).DotProductPairs(gap))
	}
	return gain.Neg()
}

// legal brings a base into range. In alpha it also makes it reach 0 and 255 if a texel
// has them, so that what is clear or opaque stays so.
func (ch channel) legal(r ramp) ramp {
	k := ch.k
	if ch.alpha {
		unseen, opaque := ch.smallest.Equal(k.Int(32*ch.lowest)), ch.largest.Equal(k.Int(32*ch.highest))
		spanning := r.table.Lookup(kit.Build(16, func(t int) int { return 254/(2*etcspec.EACModifiers[t][3]+1) + 1 }))
		r.multiplier = r.multiplier.Max(spanning.Masked(unseen.And(opaque)))
		reach := kit.ByteOf(modifiersOf(r.table), 3).AsInt16s().Mul(r.multiplier.AsInt16s()).AsInt32s()
		r.base = r.base.Max(k.Int(127).Sub(reach)).Merge(r.base, opaque)
		r.base = r.base.Min(k.Int(-128).Add(reach).Add(r.multiplier)).Merge(r.base, unseen)
	}
	r.base = r.base.Clamp(k.Int(ch.lowestBase), k.Int(127))
	return r
}

// seeded returns the ramp that a seed asks for, and its table. A seed is three numbers:
// the table, the share in percent of the values' range that it is to span, and how many
// quarter steps it lies from the middle of that range towards their mean.
func (ch channel) seeded(seed lanes.Ptr) (ramp, lanes.Scalar) {
	k, table := ch.k, seed.ScalarInt32()
	number := func(i int) lanes.Float32s { return seed.Plus(4 * i).Broadcast().ConvertToFloat32() }
	low, high := ch.level(ch.smallest), ch.level(ch.largest)
	middle := low.Add(high).Mul(k.Float(0.5))
	toward := k.Float(0.25).Merge(k.Float(-0.25), kit.AddHalves(ch.halfLevels.fold()).ConvertToFloat32().Greater(middle.Mul(k.Float(32))))

	perLevel := k.FloatTable(kit.Each(etcspec.EACModifiers[:], func(m [4]int) float32 { return 1 / float32(100*8*(2*m[3]+1)) }))
	exact := high.Sub(low).Mul(perLevel.Add(table.Times(4)).BroadcastFloat().Mul(number(1)))
	// The multiplier 0 stands for an eighth, and is nearest only up to about twice that.
	least := k.Int(1)
	if !ch.alpha {
		least = least.Masked(exact.Greater(k.Float(0.22)))
	}
	multiplier := exact.RoundToInt32().Clamp(least, k.Int(15))
	centre := ch.step(multiplier).ConvertToFloat32().Mul(number(2).Mul(toward).Add(k.Float(0.5))).Add(middle.Sub(k.Float(float32(ch.bias))))
	return ch.legal(ramp{centre.Mul(k.Float(0.125)).RoundToInt32(), multiplier, seed.Broadcast()}), table
}

// flat returns the block whose texels all have the level nearest to the smallest value.
func (ch channel) flat() block {
	k := ch.k
	// Widening is not quite linear, so the level is chosen by the values on either side.
	below := ch.level(ch.smallest).Floor().ConvertToInt32().Clamp(k.Int(ch.lowest), k.Int(ch.highest-1))
	sides := ch.widen(kit.Both(below).Add(k.Int16Pair(0, 1)))
	level := below.Add(k.Int(1).Masked(ch.smallest.ShiftAllLeft(1).Greater(kit.AddHalves(sides))))
	base := level.Add(k.Int(4-ch.bias)).ShiftAllRight(3).Clamp(k.Int(ch.lowestBase), k.Int(127))
	modifier := level.Sub(base.ShiftAllLeft(3)).Sub(k.Int(ch.bias))
	choice := modifier.Add(k.Int(8)).Lookup(kit.Build(16, func(i int) int {
		positive := max(i-8, 7-i)
		table := slices.IndexFunc(etcspec.EACModifiers[:], func(row [4]int) bool { return slices.Contains(row[:], positive) })
		return table<<16 | slices.Index(etcspec.EACModifiers[table][:], positive) + 4*(i/8)
	}))
	return ch.pack(ramp{base, k.Int(ch.least), choice.ShiftAllRight(16)}, slices.Repeat(plane{kit.Both(choice)}, planeWords))
}

func (r ramp) words() []lanes.Uint8s {
	return []lanes.Uint8s{r.base.AsUint8s(), r.multiplier.AsUint8s(), r.table.AsUint8s()}
}

func rampOf(w winner) ramp { return ramp{w.words[0].Get(), w.words[1].Get(), w.words[2].Get()} }

// search takes the seed that ranks best. If there are moves, the blocks are already encoded, and
// it only improves them: it measures that seed with its base and multiplier moved, and what is there.
func (s scale) search(k *lanes.Kernel) {
	blocks := k.InOut("blocks", lanes.Byte, 8)
	ch := s.load(k, k.In("planes", lanes.Byte, planeBytes))
	seeds, moves := stepsParam(k, "seeds", lanes.Int32), stepsParam(k, "moves", lanes.Int32)
	clamped := k.IntParam("clamped")

	flat := ch.smallest.Equal(ch.largest)
	k.IfAny(flat, func() { ch.flat().merge(blockOf(blocks.LoadInterleaved(2)), flat).store(blocks) })
	k.IfAny(flat.Not(), func() {
		before := blockOf(blocks.LoadInterleaved(2))
		best := newWinner(k.Int(math.MaxInt32), s.rampIn(before).words()...)
		seeds.each(k, 3, func(seed lanes.Ptr) {
			r, table := ch.seeded(seed)
			best.offer(ch.rank(r, table), r.words()...)
		})
		k.If(k.Scalar(0).Less(moves.count), func() {
			best.err.Set(k.Int(math.MaxInt32))
			ch.refine(best, moves, steps{seeds.start, clamped})
			best.offer(ch.measure(s.rampIn(before)), s.rampIn(before).words()...)
		})
		indices := ch.nearest(rampOf(best), func(index int, _ lanes.Int16s) lanes.Int16s { return k.Int16(index) })
		before.merge(s.pack(rampOf(best), indices), flat).store(blocks)
	})
}

// refine tries moves, with exact errors. Near the ends of the scale the ranking
// misses what clamping gains, so some seeds are measured too.
func (ch channel) refine(best winner, moves, seeds steps) {
	k := ch.k
	margin := ch.largest.Sub(ch.smallest).ShiftAllRight(3).Add(k.Int(256))
	k.Where(ch.largest.Max(ch.smallest.Neg()).Add(margin).Greater(k.Int(math.MaxInt16)), func() {
		best.offer(ch.measure(rampOf(best)), rampOf(best).words()...)
		seeds.each(k, 3, func(seed lanes.Ptr) {
			r, _ := ch.seeded(seed)
			best.offer(ch.measure(r), r.words()...)
		})
	})
	moves.each(k, 2, func(move lanes.Ptr) {
		r := rampOf(best)
		multiplier := r.multiplier.Add(move.Plus(4).Broadcast()).Clamp(k.Int(ch.least), k.Int(15))
		r = ch.legal(ramp{r.base.Add(move.Broadcast()), multiplier, r.table})
		best.offer(ch.measure(r), r.words()...)
	})
}
