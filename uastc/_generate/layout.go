package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
	spec "github.com/texkiln/texkiln/internal/uastcspec"
)

type (
	ints   = lanes.Int32s
	floats = lanes.Float32s
	mask   = lanes.Mask32s
	color  = kit.Color
	mode   = spec.Mode

	// A pair is one channel of two endpoints: the low one's in the low half.
	pair = lanes.Int16s
	// A grid has a byte for each texel, and a vector for each row.
	grid []lanes.Uint8s
)

const (
	mostSubsets = 3
	mostPairs   = 9
	alpha       = 3
	// pageSize is the room for each page of patterns in their tables.
	pageSize = 32
)

func is(x ints, n int) mask { return x.Equal(x.Kernel().Int(n)) }

func field(x ints, at, n int) ints { return kit.Bits{x}.Field(at, n) }

func allBytes(x ints) lanes.Uint8s { return x.AsUint8s().Shuffle(0, 0, 0, 0) }

func pairOf(low, high ints) pair { return low.Or(high.ShiftAllLeft(16)).AsInt16s() }

func halves(p pair) (low, high ints) { return field(p.AsInt32s(), 0, 16), field(p.AsInt32s(), 16, 16) }

func pick(x, y pair, m mask) pair { return x.AsInt32s().Merge(y.AsInt32s(), m).AsInt16s() }

func swapped(p pair, m mask) pair { return pick(p.AsUint8s().Shuffle(2, 3, 0, 1).AsInt16s(), p, m) }

func zeros(k *lanes.Kernel, n int) kit.Bits { return kit.Build(n, func(int) ints { return k.Int(0) }) }

func oneIf(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// spread cuts four fields of up to eight bits from the bottom of x, and returns them as two pairs.
func spread(x, bits ints) (first, second pair) {
	low := kit.LowBits(bits)
	cut := func(x ints) pair { return pairOf(x.And(low), x.ShiftRightUnsigned(bits).And(low)) }
	return cut(x), cut(x.ShiftRightUnsigned(bits.Add(bits)))
}

// joinPair returns the halves of a pair side by side.
func joinPair(p pair, bits ints) ints {
	low, high := halves(p)
	return low.Or(high.ShiftLeft(bits))
}

// gridOf cuts a string into sixteen fields of up to five bits.
func gridOf(b kit.Bits, bits ints) grid {
	k := bits.Kernel()
	two, each := kit.LowBits(bits.Add(bits)), kit.Both(kit.LowBits(bits)).AsInt32s()
	return kit.Build(4, func(y int) lanes.Uint8s {
		x := b.From(bits.Mul(k.Int(4*y)), 4*y, 20*y)
		x = pairOf(x.And(two), x.ShiftRightUnsigned(bits.Add(bits))).AsInt32s()
		return x.And(each).Or(x.ShiftRightUnsigned(bits).And(each).ShiftAllLeft(8)).AsUint8s()
	})
}

// join undoes gridOf.
func (g grid) join(bits ints) kit.Bits {
	k := bits.Kernel()
	b, factors := zeros(k, 3), kit.Both(k.Int(256).ShiftLeft(bits).Or(k.Int(1))).AsUint8s()
	for y, row := range g {
		b.PutAt(bits.Mul(k.Int(4*y)), 4*y, 20*y, joinPair(row.DotProductPairsSaturated(factors), bits.Add(bits)))
	}
	return b
}

// at returns the byte of each lane's own texel.
func (g grid) at(texel ints) ints {
	k, row := texel.Kernel(), g[0].AsInt32s()
	for y := 1; y < 4; y++ {
		row = g[y].AsInt32s().Merge(row, texel.Greater(k.Int(4*y-1)))
	}
	return field(row.AsUint8s().Pick(texel.AsUint8s()).AsInt32s(), 0, 8)
}

// flip returns g with the bits of flips[s] flipped in each texel of subset s.
func (g grid) flip(subsets grid, flips []ints) grid {
	table := kit.Fold(kit.Build(len(flips), func(s int) ints { return flips[s].ShiftAllLeft(8 * s) }), ints.Or).AsUint8s()
	return kit.Build(4, func(y int) lanes.Uint8s { return g[y].Xor(table.Pick(subsets[y])) })
}

// A layout is a mode in each lane, with its choice of a pattern or a channel. Every
// lane looks its own mode up, so a mix of modes costs no more than one.
type layout struct {
	k              *lanes.Kernel
	number, choice ints
}

// get returns a property of each lane's mode. Tables of eight need no gathering.
func (l layout) get(property func(mode) int) ints {
	var x ints
	for i, part := range slices.Collect(slices.Chunk(kit.Each(spec.Modes[:], property), 8)) {
		if found := l.number.Lookup(append(slices.Clone(part), make([]int, 8-len(part))...)); i == 0 {
			x = found
		} else {
			x = found.Merge(x, l.number.Greater(l.k.Int(8*i-1)))
		}
	}
	return x
}

// has reports whether each lane's mode passes a test.
func (l layout) has(test func(mode) bool) mask {
	var set uint32
	for number, m := range spec.Modes {
		set |= uint32(oneIf(test(m))) << (31 - number)
	}
	return l.k.Int(int(int32(set))).ShiftLeft(l.number).Less(l.k.Int(0))
}

// position returns a place in a block that depends on the mode, and its least and greatest.
func (l layout) position(place func(mode) int) (at ints, first, last int) {
	all := kit.Each(spec.Modes[:], place)
	return l.get(place), slices.Min(all), slices.Max(all)
}

func (l layout) dual() mask { return l.has(func(m mode) bool { return m.Planes == 2 }) }

func (l layout) channels(n int) mask { return l.has(func(m mode) bool { return m.Channels == n }) }

func (l layout) weightBits() ints { return l.get(func(m mode) int { return m.WeightBits }) }

// texelBits counts the weights of both planes.
func (l layout) texelBits() ints { return l.get(func(m mode) int { return m.WeightBits * m.Planes }) }

func (l layout) plainBits() ints { return l.get(func(m mode) int { return m.Bits }) }

// byRadix returns a property of each lane's radix.
func (l layout) byRadix(property func(spec.Range) int) ints {
	return l.get(func(m mode) int { return m.Radix }).Lookup(kit.Build(8, func(radix int) int { return property(spec.Range{Radix: radix}) }))
}

// lone returns the channel that has weights of its own, or -1.
func (l layout) lone() ints {
	return l.k.Int(alpha).Merge(l.choice, l.channels(2)).Merge(l.k.Int(-1), l.dual())
}

// pattern returns a word that describes each lane's pattern, or zero if there is no such pattern.
func (l layout) pattern(word func(page int, p spec.Pattern) int) ints {
	table := make([]int, pageSize*len(spec.Patterns))
	for page, patterns := range spec.Patterns {
		for i, p := range patterns {
			table[pageSize*page+i] = int(int32(word(page, p)))
		}
	}
	return l.get(func(m mode) int { return pageSize * m.Page }).Add(l.choice.Masked(l.dual().Not())).Lookup(table)
}

// subsetWord has two bits for each texel, placed so that a shift and a mask give a row as bytes.
func subsetWord(subsets string) (word int) {
	for i, s := range subsets {
		word |= int(s-'0') << (i%4*8 + i/4*2)
	}
	return word
}

func subsetGrid(word ints) grid {
	return kit.Build(4, func(y int) lanes.Uint8s { return word.ShiftAllRight(2 * y).AsUint8s().And(word.Kernel().Uint8(3)) })
}

func (l layout) subsetWord() ints {
	return l.pattern(func(_ int, p spec.Pattern) int { return subsetWord(p.Subsets) })
}

// subsetAt returns a texel's subset, from a subsetWord.
func subsetAt(word ints, texel lanes.Scalar) ints {
	k := word.Kernel()
	return field(word.ShiftRight(texel.And(k.Scalar(3)).Times(8).Add(texel.ShiftRight(2).Times(2)).Broadcast()), 0, 2)
}

// A marks word has four bits for the anchor of each subset, as many for the second and
// the third anchor in the texels' order, and ASTC's seed. An anchor that is lacking is 0.
const laterAnchorsAt, seedAt = 12, 20

func (l layout) marks() ints {
	return l.pattern(func(_ int, p spec.Pattern) (word int) {
		anchors := kit.Build(mostSubsets, func(s int) int { return max(p.Anchor(s), 0) })
		later := slices.DeleteFunc(slices.Sorted(slices.Values(anchors)), func(texel int) bool { return texel == 0 })
		for i, texel := range append(anchors, later...) {
			word |= texel << (4 * i)
		}
		return word | p.Seed<<seedAt
	})
}

// topBit returns the place of the highest bit of an anchor's weight, or one past all of them for texel 0.
func topBit(texel, bits ints) ints {
	k := bits.Kernel()
	return k.Int(64).Merge(texel.Mul(bits).Add(bits.Sub(k.Int(1))), is(texel, 0))
}

// gaps returns the places, after the first, of the bits that a block leaves out of its weights.
func (l layout) gaps() (second, third ints) {
	marks := l.marks()
	return topBit(field(marks, laterAnchorsAt, 4).Merge(l.k.Int(1), l.dual().Not()), l.weightBits()), topBit(field(marks, laterAnchorsAt+4, 4), l.weightBits())
}

// byChannels returns what f gives for the number of channels of each lane's mode. It may decline some.
func (l layout) byChannels(f func(channels int) (x pair, ok bool)) pair {
	result := l.k.Int16(0)
	for channels := 2; channels <= 4; channels++ {
		if x, ok := f(channels); ok {
			result = pick(x, result, l.channels(channels))
		}
	}
	return result
}

// subsetsWith returns the most subsets that a mode with so many channels has.
func subsetsWith(channels int) int { return 2 + oneIf(channels == 3) }

// inUse returns p if each lane's mode has a pair j, or else zero.
func (l layout) inUse(j int, p pair) pair {
	return p.AsInt32s().Masked(l.has(func(m mode) bool { return 2*j < m.Values() })).AsInt16s()
}

// packDigits returns the digits in groups, each of them a number in their radix.
func (l layout) packDigits(digits []pair) ints {
	return kit.Fold(kit.Build(mostPairs, func(j int) ints {
		// A pair is added up from the start of its first digit's group, where it fits in sixteen bits.
		start := func(r spec.Range) int { size, bits := r.Group(); return 2 * j / size * bits }
		worth := func(r spec.Range, i int) int {
			size, bits := r.Group()
			worth := 1 << (i/size*bits - start(r))
			for range i % size {
				worth *= r.Radix
			}
			return worth
		}
		worths := l.byRadix(func(r spec.Range) int { return worth(r, 2*j) | worth(r, 2*j+1)<<16 })
		return digits[j].DotProductPairs(worths.AsInt16s()).ShiftLeft(l.byRadix(start))
	}), ints.Add)
}

// eachGroup replaces each group of packed digits by its entry in a table. That of zero must be zero.
func (l layout) eachGroup(packed ints, entry func(r spec.Range, group int) int) []ints {
	const quintsAt, mostGroups = 256, 4
	table := slices.Concat(
		kit.Build(quintsAt, func(group int) int { return entry(spec.Range{Radix: 3}, group) }),
		kit.Build(128, func(group int) int { return entry(spec.Range{Radix: 5}, group) }))
	bits, first := l.groupBits(), l.byRadix(func(r spec.Range) int { return quintsAt * oneIf(r.Radix == 5) })
	return kit.Build(mostGroups, func(g int) ints {
		rest, entry := packed.ShiftRightUnsigned(bits.Mul(l.k.Int(g))), lanes.NewVar(l.k.Int(0))
		// Gathering is slow, and few modes have the later groups.
		l.k.Where(is(rest, 0).Not(), func() { entry.Set(rest.And(kit.LowBits(bits)).Add(first).Lookup(table)) })
		return entry.Get()
	})
}

func (l layout) groupBits() ints {
	return l.byRadix(func(r spec.Range) int { _, bits := r.Group(); return bits })
}

// digitsOf returns the digits of a group. One that is too large wraps.
func digitsOf(r spec.Range, group int) []int {
	size, _ := r.Group()
	return kit.Build(size, func(int) (digit int) {
		digit, group = group%r.Radix, group/r.Radix
		return digit
	})
}
