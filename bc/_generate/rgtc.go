package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

func init() {
	for channels, name := range map[int]string{1: "BC4", 2: "BC5"} {
		files["bc"+name[2:]] = func(f *lanes.File) {
			encoders(f, name, 8*channels, channels, func(k *lanes.Kernel, rows [][]lanes.Int32s, e effort) []lanes.Int32s {
				signed := k.WordParam("signed")
				return slices.Concat(kit.Each(splitPlanes(unsign(rows, signed)), func(p plane) []lanes.Int32s {
					return channel{p, signed, false}.encode(e)
				})...)
			})
			decoder(f, name, 8*channels, channels, func(k *lanes.Kernel, words []lanes.Int32s) func(int) []lanes.Int32s {
				signed := k.WordParam("signed")
				return interleaveChannels(kit.Build(channels, func(c int) func(int) lanes.Uint8s {
					return decodeChannel(words[2*c:], signed)
				}))
			})
		}
	}
}

// The searches for ramps of eight values, and of six beside the two extremes.
var (
	eightValues = schedule{
		normal: []round{{starts: []start{{-0.2, -0.2}, {-0.3, 0.3}, {0.3, -0.3}, {0.8, -0.1}, {-0.1, 0.8}}}},
		best:   slices.Concat(guesses(14, 2, -0.5, 1.2), refitRound, nudges(1)),
	}
	sixValues = schedule{
		normal: guesses(1, 2, -0.3, 0.4),
		best:   slices.Concat(guesses(4, 2, -0.5, 0.7), refitRound, nudges(1)),
	}
)

// A channel is the values of a BC4 block, or of half a BC3 or BC5 block.
type channel struct {
	values plane
	// signed is 1 if the values stand for 128 less, and else 0. As -128 means
	// -127, it is also the least value.
	signed lanes.Int32s
	pinned bool // 0 and 255 must stay exact
}

// everyByte returns the low byte of x in all four.
func everyByte(x lanes.Int32s) lanes.Uint8s { return x.AsUint8s().Shuffle(0, 0, 0, 0) }

// unsign moves signed texels from -127..127 to 1..255.
func unsign(rows [][]lanes.Int32s, signed lanes.Int32s) [][]lanes.Int32s {
	return kit.Each(rows, func(row []lanes.Int32s) []lanes.Int32s {
		return kit.Each(row, func(x lanes.Int32s) lanes.Int32s {
			return x.AsUint8s().Xor(everyByte(signed.ShiftAllLeft(7))).Max(everyByte(signed)).AsInt32s()
		})
	})
}

func (ch channel) newRamp(steps int) *ramp {
	return &ramp{k: ch.signed.Kernel(), planes: []plane{ch.values}, steps: steps, tops: []int{255}}
}

func (ch channel) encode(e effort) []lanes.Int32s {
	r := ch.newRamp(7)
	k, floor, top := r.k, ch.signed.ConvertToFloat32(), r.float(255)
	low, high := r.extent(ch.values)
	// Steps of under a level gain nothing, and positions cannot scale to them.
	r.legal = func(ends endpoints) lanes.Mask32s { return ends[0][0].Sub(ends[1][0]).GreaterEqual(r.float(7)) }
	r.allow = func(end int, codes color) color {
		code := codes[0].Max(floor)
		if ch.pinned {
			extreme, texel := []lanes.Float32s{top, floor}[end], []lanes.Float32s{high, low}[end]
			code = extreme.Merge(code, texel.Equal(extreme))
		}
		return color{code}
	}

	// A ramp of seven levels holds every value between its ends.
	last := low.Min(r.float(255 - 7))
	ends := endpoints{{high.Max(last.Add(r.float(7)))}, {last}}
	words := ch.pack(r, ends, r.positions(r.between(ends)))
	if !e.search {
		return words
	}

	block := newHalfBlock(k)
	block.set(words)
	inexact := high.Sub(low).Greater(r.float(7))
	k.Where(inexact, func() {
		ends, err := r.search(ends, r.between(ends), eightValues, e.thorough)
		block.offer(ch.pack(r, ends, r.index(ends)), err)
	})
	// Away from the extremes, six values seldom beat eight.
	reach := high.Sub(low).Mul(r.float(1.0 / 8))
	nearExtreme := low.Sub(floor).Min(top.Sub(high)).Less(reach)
	k.Where(inexact.And(nearExtreme.Or(e.thorough.Broadcast().NotEqual(k.Int(0)))), func() {
		ch.offerSixValues(block, both(reach.Mul(r.float(0.5)).RoundToInt32()), e)
	})
	return block.get()
}

// toExtreme returns how far a pair of texels lie from the nearer extreme.
func (ch channel) toExtreme(j int) lanes.Int16s {
	return ch.values[j].Sub(both(ch.signed)).Min(ch.signed.Kernel().Int16(255).Sub(ch.values[j]))
}

// offerSixValues leaves the texels within margin of an extreme to it, and fits the rest.
func (ch channel) offerSixValues(block halfBlock, margin lanes.Int16s, e effort) {
	r := ch.newRamp(5)
	r.kept = newPlane(func(j int) lanes.Int16s { return margin.Sub(ch.toExtreme(j)).ShiftAllRight(15) })
	r.miss = func(j int, diff lanes.Int16s) lanes.Int16s { return diff.Abs().Min(ch.toExtreme(j)) }
	r.legal = func(ends endpoints) lanes.Mask32s { return ends[0][0].LessEqual(ends[1][0]) }
	r.allow = func(_ int, codes color) color { return color{codes[0].Max(ch.signed.ConvertToFloat32())} }
	low, high := r.extent(ch.values)
	low = low.Min(r.float(255 - 5))
	high = high.Max(low.Add(r.float(5)))
	ends, err := r.search(endpoints{{low}, {high}}, spread{ch.values, low, high.Sub(low)}, sixValues, e.thorough)
	block.offer(ch.pack(r, ends, r.index(ends)), err)
}

func (ch channel) pack(r *ramp, ends endpoints, positions plane) []lanes.Int32s {
	k := r.k
	var order [16]byte // indices 0 and 1 are the endpoints
	for position := 1; position <= r.steps; position++ {
		order[position] = byte(position%r.steps + 1)
	}
	indices := kit.Each(positions, func(q lanes.Int16s) lanes.Int16s { return q.AsUint8s().Lookup(order).AsInt16s() })
	if r.kept != nil {
		for j, diff := range r.misses(ends, positions, 0) {
			extreme := ch.values[j].ShiftAllRightUnsigned(7).Add(k.Int16(6))
			indices[j] = extreme.Merge(indices[j], ch.toExtreme(j).Less(diff.Abs()))
		}
	}
	halves := kit.Each(weave(packBits(indices[:4], 3).AsInt32s(), packBits(indices[4:], 3).AsInt32s()), func(rows lanes.Int32s) lanes.Int32s {
		return rows.AsInt16s().DotProductPairs(k.Int16Pair(1, 1<<12))
	})
	codes := ends[1][0].MulAdd(k.Float(256), ends[0][0]).ConvertToInt32().Xor(ch.signed.Mul(k.Int(0x8080)))
	return []lanes.Int32s{codes.Or(halves[0].ShiftAllLeft(16)), halves[0].ShiftAllRightUnsigned(16).Or(halves[1].ShiftAllLeft(8))}
}
