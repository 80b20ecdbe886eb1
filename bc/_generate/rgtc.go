package main

import (
	"math"
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

func init() {
	for channels, name := range map[int]string{1: "BC4", 2: "BC5"} {
		files["bc"+name[2:]] = func(f *lanes.File) {
			encoders(f, name, 8*channels, channels, func(k *lanes.Kernel, rows [][]lanes.Int32s, e effort) []lanes.Int32s {
				isSigned := k.IntParam("signed")
				signed, rows := isSigned.Broadcast(), unsign(rows, isSigned)
				return slices.Concat(kit.Build(channels, func(c int) []lanes.Int32s {
					return newChannel(channelRows(rows, c), signed, false).encode(e)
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
	rows   []lanes.Uint8s // the same values, a row to a word
	// signed is 1 if the values stand for 128 less, and else 0. As -128 means
	// -127, it is also the least value.
	signed lanes.Int32s
	pinned bool // 0 and 255 must stay exact
}

func newChannel(rows []lanes.Uint8s, signed lanes.Int32s, pinned bool) channel {
	words := kit.Each(rows, func(row lanes.Uint8s) []lanes.Int32s { return []lanes.Int32s{row.AsInt32s()} })
	return channel{splitPlanes(words)[0], rows, signed, pinned}
}

// channelRows picks one channel out of rows of texels that have a byte a channel.
func channelRows(rows [][]lanes.Int32s, c int) []lanes.Uint8s {
	return kit.Each(rows, func(words []lanes.Int32s) lanes.Uint8s {
		if len(words) == 1 {
			return words[0].AsUint8s()
		}
		return kit.Fold(kit.Build(len(words), func(w int) lanes.Uint8s {
			from := kit.Build(4, func(x int) int {
				if at := x*len(words) + c; at/4 == w {
					return at % 4
				}
				return -1
			})
			return words[w].AsUint8s().Shuffle(from[0], from[1], from[2], from[3])
		}), lanes.Uint8s.Or)
	})
}

// everyByte returns the low byte of x in all four.
func everyByte(x lanes.Int32s) lanes.Uint8s { return x.AsUint8s().Shuffle(0, 0, 0, 0) }

// unsign moves signed texels from -127..127 to 1..255.
func unsign(rows [][]lanes.Int32s, signed lanes.Scalar) [][]lanes.Int32s {
	k, words := rows[0][0].Kernel(), kit.Each(slices.Concat(rows...), lanes.NewVar[lanes.Int32s])
	k.If(signed.NotEqual(k.Scalar(0)), func() {
		for _, word := range words {
			word.Set(word.Get().AsUint8s().Xor(k.Uint8(0x80)).Max(k.Uint8(1)).AsInt32s())
		}
	})
	return slices.Collect(slices.Chunk(kit.Each(words, lanes.Var[lanes.Int32s].Get), len(rows[0])))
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

	ends, words := ch.spanExtremes()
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
		ch.offerSixValues(block, kit.Both(reach.Mul(r.float(0.5)).RoundToInt32()), e)
	})
	return block.get()
}

// spanExtremes encodes the ramp from the greatest value to the least. It works on bytes as far as it can.
func (ch channel) spanExtremes() (endpoints, []lanes.Int32s) {
	k := ch.signed.Kernel()
	extreme := func(pick func(x, y lanes.Uint8s) lanes.Uint8s) lanes.Uint8s {
		x := kit.Fold(ch.rows, pick)
		x = pick(x, x.Shuffle(2, 3, 0, 1))
		return pick(x, x.Shuffle(1, 0, 3, 2))
	}
	// A ramp of seven levels holds every value between its ends.
	last := extreme(lanes.Uint8s.Min).Min(k.Uint8(255 - 7))
	first := extreme(lanes.Uint8s.Max).Max(last.Add(k.Uint8(7)))
	level := func(x lanes.Uint8s) lanes.Float32s { return x.AsInt32s().ShiftAllRightUnsigned(24).ConvertToFloat32() }
	factor := kit.Both(k.Float(7 << 15).Div(level(first.Sub(last))).Min(k.Float(math.MaxInt16)).RoundToInt32())
	rows := kit.Each(ch.rows, func(row lanes.Uint8s) lanes.Int32s {
		drops := first.Sub(row).AsInt16s()
		even, odd := drops.And(k.Int16(0xFF)).MulHighRounded(factor), drops.ShiftAllRightUnsigned(8).MulHighRounded(factor)
		indices := even.Or(odd.ShiftAllLeft(8)).AsUint8s().Lookup(indexOrder(7))
		return indices.DotProductPairsSaturated(k.Bytes(1, 8, 1, 8)).DotProductPairs(k.Int16Pair(1, 64))
	})
	codes := first.Shuffle(0, -1, -1, -1).Or(last.Shuffle(-1, 0, -1, -1)).AsInt32s()
	return endpoints{{level(first)}, {level(last)}}, ch.join(codes, rows[0].Or(rows[1].ShiftAllLeft(12)), rows[2].Or(rows[3].ShiftAllLeft(12)))
}

// indexOrder gives each position's index. Indices 0 and 1 are the endpoints.
func indexOrder(steps int) (order [16]byte) {
	for position := 1; position <= steps; position++ {
		order[position] = byte(position%steps + 1)
	}
	return order
}

// join lays a block out, from its two codes and the 24 bits of indices of each half.
func (ch channel) join(codes, upper, lower lanes.Int32s) []lanes.Int32s {
	codes = codes.Xor(ch.signed.Mul(ch.signed.Kernel().Int(0x8080)))
	return []lanes.Int32s{codes.Or(upper.ShiftAllLeft(16)), upper.ShiftAllRightUnsigned(16).Or(lower.ShiftAllLeft(8))}
}

// toExtreme returns how far a pair of texels lie from the nearer extreme.
func (ch channel) toExtreme(j int) lanes.Int16s {
	return ch.values[j].Sub(kit.Both(ch.signed)).Min(ch.signed.Kernel().Int16(255).Sub(ch.values[j]))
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
	indices := kit.Each(positions, func(q lanes.Int16s) lanes.Int16s { return q.AsUint8s().Lookup(indexOrder(r.steps)).AsInt16s() })
	if r.kept != nil {
		for j, diff := range r.misses(ends, positions, 0) {
			extreme := ch.values[j].ShiftAllRightUnsigned(7).Add(k.Int16(6))
			indices[j] = extreme.Merge(indices[j], ch.toExtreme(j).Less(diff.Abs()))
		}
	}
	halves := kit.Each(weave(packBits(indices[:4], 3).AsInt32s(), packBits(indices[4:], 3).AsInt32s()), func(rows lanes.Int32s) lanes.Int32s {
		return rows.AsInt16s().DotProductPairs(k.Int16Pair(1, 1<<12))
	})
	return ch.join(ends[1][0].MulAdd(k.Float(256), ends[0][0]).ConvertToInt32(), halves[0], halves[1])
}
