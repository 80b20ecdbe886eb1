package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
	spec "github.com/texkiln/texkiln/internal/uastcspec"
)

// A block is one of UASTC in each lane, taken apart. What a kernel does not use costs nothing.
type block struct {
	layout
	bits kit.Bits
	// The endpoints in the order in which they are stored: their plain bits, their digits, and what those stand for.
	plain, digits, values []pair
	weights               grid // with the second plane's above the first's

	solid mask // it has one colour, which is magenta if it is invalid
	color ints // that colour
}

const solidColorAt, magenta = 5, 0xFFFF00FF

func readBlock(bits kit.Bits) block {
	k := bits[0].Kernel()
	b := block{bits: bits, layout: layout{k: k, number: bits[0].Lookup(kit.Build(128, func(first int) int { return spec.ModeOf(byte(first)) }))}}
	b.choice = bits.From(b.position(mode.ChoiceAt)).And(kit.LowBits(b.get(mode.ChoiceBits)))
	b.readEndpoints()
	b.readWeights()
	noPattern := b.has(func(m mode) bool { return m.Page != spec.Whole }).And(is(b.subsetWord(), 0))
	b.solid = is(b.number, spec.Solid).Or(is(b.number, spec.Reserved)).Or(noPattern)
	b.color = bits.Field(solidColorAt, 32).Merge(k.Int(magenta), is(b.number, spec.Solid))
	return b
}

func (b *block) readEndpoints() {
	k, width := b.k, b.plainBits()
	at, first, last := b.position(mode.EndpointsAt)
	for j := 0; j < mostPairs; j += 2 {
		x, y := spread(b.bits.From(at.Add(width.Mul(k.Int(2*j))), first+4*j, min(last+16*j, 127)), width)
		b.plain = append(b.plain, x, y)
	}

	packed := b.bits.From(b.position(mode.DigitsAt)).And(kit.LowBits(b.get(mode.DigitBits)))
	nibbles := zeros(k, 3)
	for g, group := range b.eachGroup(packed, func(r spec.Range, group int) (word int) {
		for i, digit := range digitsOf(r, group) {
			word |= digit << (4 * i)
		}
		return word
	}) {
		nibbles.PutAt(b.byRadix(func(r spec.Range) int { size, _ := r.Group(); return 4 * size * g }), 4*g, 20*g, group)
	}

	digitScale := b.get(func(m mode) int { _, scale := m.EndpointScales(); return scale * 0x10001 }).AsInt16s()
	plainScale := b.get(func(m mode) int { scale, _ := m.EndpointScales(); return scale * 0x10001 }).AsInt16s()
	mirrors := b.has(func(m mode) bool { return m.Radix > 1 })
	for j := range mostPairs {
		even, odd := nibbles[j/4].AsUint8s().And(k.Uint8(15)), nibbles[j/4].ShiftAllRight(4).AsUint8s().And(k.Uint8(15))
		digit := even.Shuffle(j%4, -1, -1, -1).Or(odd.Shuffle(-1, -1, j%4, -1)).AsInt16s()
		plain := pick(b.plain[j].ShiftAllRightUnsigned(1), b.plain[j], mirrors)
		mirror := b.plain[j].And(k.Int(0x10001).Masked(mirrors).AsInt16s()).Mul(k.Int16(255))
		b.digits = append(b.digits, digit)
		b.values = append(b.values, digit.Mul(digitScale).Add(plain.Mul(plainScale)).ShiftAllRightUnsigned(6).Xor(mirror))
	}
}

// readWeights gives the anchors back their top bits. For the first, it starts a bit early.
func (b *block) readWeights() {
	k, width := b.k, b.weightBits()
	at, first, last := b.position(func(m mode) int { return m.WeightsAt() - 1 })
	all := kit.Bits(kit.Build(3, func(i int) ints { return b.bits.From(at.Add(k.Int(32*i)), first+32*i, last+32*i) }))
	all[0] = all[0].And(kit.LowBits(width)).ShiftAllRightUnsigned(1).Or(all[0].AndNot(kit.LowBits(width)))
	second, third := b.gaps()
	b.weights = gridOf(append(all.InsertZero(second).InsertZero(third), all[2]), b.texelBits())
}

// ends returns a channel of a subset's endpoints, in eight bits.
func (b block) ends(subset, c int) pair {
	x := b.byChannels(func(channels int) (pair, bool) {
		switch {
		case subset >= subsetsWith(channels):
			return pair{}, false
		case channels == 2:
			return b.values[2*subset+c/alpha], true
		case c >= channels:
			return b.k.Int16(255), true
		}
		return b.values[channels*subset+c], true
	})
	if subset > 0 {
		return x
	}
	return pick(b.color.AsUint8s().Shuffle(c, -1, c, -1).AsInt16s(), x, b.solid)
}

// planes returns the stored weights of each plane.
func (b block) planes() (first, second grid) {
	width := b.weightBits()
	low := allBytes(kit.LowBits(width))
	return kit.Each(b.weights, low.And), kit.Each(b.weights, func(row lanes.Uint8s) lanes.Uint8s {
		return row.AsInt32s().ShiftRightUnsigned(width).AsUint8s().And(low)
	})
}

// mapWeights replaces each stored weight, of up to so many bits, by what f gives for it and its width.
func (l layout) mapWeights(g grid, most int, f func(stored, bits int) int) grid {
	k, width := l.k, l.weightBits()
	table := func(entry func(i int) int) (t [16]byte) {
		for i := range t {
			t[i] = byte(entry(i))
		}
		return t
	}
	// The narrow ones share a table, in which those of n bits start at 1<<n.
	narrow := table(func(i int) int {
		bits := 1 + oneIf(i >= 4) + oneIf(i >= 8)
		return f(i&(1<<bits-1), bits)
	})
	return kit.Each(g, func(row lanes.Uint8s) lanes.Uint8s {
		x := row.Or(allBytes(k.Int(1).ShiftLeft(width))).Lookup(narrow)
		if most <= 3 {
			return x
		}
		four := row.Lookup(table(func(i int) int { return f(i, 4) }))
		five := row.Lookup(table(func(i int) int { return f(16+i, 5) })).Merge(row.Lookup(table(func(i int) int { return f(i, 5) })), row.Greater(k.Uint8(15)))
		return five.AsInt32s().Merge(four.AsInt32s().Merge(x.AsInt32s(), is(width, 4)), is(width, 5)).AsUint8s()
	})
}

// channel returns one channel of the decoded texels, as "Decoding pixel values" has it without sRGB.
func (b block) channel(c int) grid {
	k, subsets := b.k, subsetGrid(b.subsetWord())
	first, second := b.planes()
	first, second = b.mapWeights(first, 5, spec.Weight), b.mapWeights(second, 2, spec.Weight)
	// Byte s of each is that of subset s.
	end := func(half int) lanes.Uint8s {
		return kit.Fold(kit.Build(mostSubsets, func(s int) lanes.Uint8s {
			from := [...]int{-1, -1, -1}
			from[s] = 2 * half
			return b.ends(s, c).AsUint8s().Shuffle(from[0], from[1], from[2], -1)
		}), lanes.Uint8s.Or)
	}
	return kit.Build(4, func(y int) lanes.Uint8s {
		weight := second[y].AsInt32s().Merge(first[y].AsInt32s(), is(b.lone(), c)).AsUint8s()
		low, high, rest := end(0).Pick(subsets[y]), end(1).Pick(subsets[y]), k.Uint8(64).Sub(weight)
		even := k.Int(0x00FF00FF)
		weave := func(x, y lanes.Uint8s, odd int) lanes.Uint8s {
			if odd == 1 {
				return x.AsInt16s().ShiftAllRightUnsigned(8).AsInt32s().Or(y.AsInt32s().AndNot(even)).AsUint8s()
			}
			return x.AsInt32s().And(even).Or(y.AsInt16s().ShiftAllLeft(8).AsInt32s()).AsUint8s()
		}
		// The endpoints are widened to 257 times their value, and the top byte of the blend is kept.
		blend := func(odd int) lanes.Int16s {
			sum := weave(low, high, odd).DotProductPairsSaturated(weave(rest, weight, odd))
			return sum.Add(sum.Add(k.Int16(32)).ShiftAllRight(8)).ShiftAllRight(6)
		}
		return blend(0).Or(blend(1).ShiftAllLeft(8)).AsUint8s()
	})
}

func decode(k *lanes.Kernel) {
	rows := k.OutRows("texels", lanes.Byte, 16, 4)
	b := readBlock(k.In("blocks", lanes.Byte, 16).LoadInterleaved(4))
	channels := kit.Build(4, b.channel)
	for y, row := range rows {
		row.StoreInterleaved(kit.Build(4, func(x int) ints {
			return kit.Fold(kit.Build(4, func(c int) lanes.Uint8s {
				from := [...]int{-1, -1, -1, -1}
				from[c] = x
				return channels[c][y].Shuffle(from[0], from[1], from[2], from[3])
			}), lanes.Uint8s.Or).AsInt32s()
		})...)
	}
}

// write lays out a block's endpoints and weights, with no hints. The anchors' weights must lack their top bits.
func (l layout) write(plain, digits []pair, weights grid) kit.Bits {
	k, b := l.k, zeros(l.k, 4)
	b[0] = l.get(func(m mode) int { return m.Code })
	put := func(place func(mode) int, x ints) {
		at, first, last := l.position(place)
		b.PutAt(at, first, last, x)
	}
	put(mode.ChoiceAt, l.choice.And(kit.LowBits(l.get(mode.ChoiceBits))))
	put(mode.DigitsAt, l.packDigits(digits))
	width := l.plainBits()
	for j := 0; j < mostPairs; j += 2 {
		x := joinPair(plain[j], width)
		if j+1 < mostPairs {
			x = x.Or(joinPair(plain[j+1], width).ShiftLeft(width.Add(width)))
		}
		put(func(m mode) int { return m.EndpointsAt() + 2*j*m.Bits }, x)
	}
	all := weights.join(l.texelBits())
	second, third := l.gaps()
	all = append(all.RemoveZero(third).RemoveZero(second), all[2])
	all[0] = all[0].Add(all[0].And(kit.LowBits(l.weightBits().Sub(k.Int(1)))))
	for i, word := range all {
		put(func(m mode) int { return m.WeightsAt() - 1 + 32*i }, word)
	}
	return b
}
