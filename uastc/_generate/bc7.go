package main

import (
	"strings"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
	spec "github.com/texkiln/texkiln/internal/uastcspec"
)

// This file is "Transcoding to BC7", but for some roundings. Above all, the p-bit of
// an endpoint whose alpha is 0 or 255 is the one that keeps that exact.

// A bc7Mode gives the widths of a block's fields.
type bc7Mode struct {
	subsets, choice int
	color, alpha    int
	pBits           int // of a subset
	index           int
}

const bc7Dual = 5

var bc7Modes = [...]bc7Mode{
	1:       {subsets: 2, choice: 6, color: 6, pBits: 1, index: 3},
	2:       {subsets: 3, choice: 6, color: 5, index: 2},
	3:       {subsets: 2, choice: 6, color: 7, pBits: 2, index: 2},
	bc7Dual: {subsets: 1, choice: 2, color: 7, alpha: 8, index: 2},
	6:       {subsets: 1, color: 7, alpha: 7, pBits: 2, index: 4},
	7:       {subsets: 2, choice: 6, color: 5, alpha: 5, pBits: 2, index: 2},
}

// bc7Partition returns the one that a pattern becomes. For a whole block, that serves mode 3.
func bc7Partition(page int, p spec.Pattern) kit.Partition {
	return kit.BPTCPartitions[2+oneIf(page >= spec.JoinedThirds)][p.BC7]
}

// A bc7Marks word has the partition's number, the anchors of subsets 1 and 2, and which of UASTC's subsets each of BC7's is.
const bc7AnchorsAt, bc7SourcesAt = 6, 14

func bc7Marks(page int, p spec.Pattern) int {
	partition := bc7Partition(page, p)
	word := p.BC7 | partition.Anchors[0]<<bc7AnchorsAt | partition.Anchors[1]<<(bc7AnchorsAt+4)
	for s := range mostSubsets {
		if texel := strings.IndexByte(partition.Subsets, byte('0'+s)); texel >= 0 {
			word |= int(p.Subsets[texel]-'0') << (bc7SourcesAt + 2*s)
		}
	}
	return word
}

// nearestIndex returns the index of so many bits that a stored weight becomes.
func nearestIndex(stored, from, to int) int {
	if from == 5 { // the specification's table
		return stored/2 - oneIf(stored == 14) + oneIf(stored == 17)
	}
	return (2*stored*(1<<to-1) + 1<<from - 1) / (2 * (1<<from - 1))
}

// over255 divides numbers below 32768.
func over255(x pair) pair { return x.MulHighUnsigned(x.Kernel().Int16(32897)).ShiftAllRightUnsigned(7) }

// quantize returns a subset's endpoints in the mode's bits, and their p-bits.
func (m bc7Mode) quantize(ends []pair) (codes []pair, pBits pair) {
	k := ends[0].Kernel()
	if m.pBits == 0 {
		codes = kit.Each(ends[:alpha], func(x pair) pair { return over255(x.Mul(k.Int16(1<<m.color - 1)).Add(k.Int16(127))) })
		return append(codes, ends[alpha:]...), pair{}
	}
	var tried [2][]pair
	var errors [2]pair
	for p := range tried {
		precision := m.color + 1
		errors[p] = kit.Fold(kit.Each(ends, func(x pair) pair {
			code := x.Add(k.Int16Pair(1-p, -p)).Max(k.Int16(0)) // ties go opposite ways, and so cancel between the ends
			if precision < 8 {
				code = over255(x.Mul(k.Int16(1<<precision - 1)).Add(k.Int16(255 * (1 - p))))
			}
			code = code.ShiftAllRight(1).Min(k.Int16(1<<m.color - 1))
			tried[p] = append(tried[p], code)
			miss := code.Add(code).Add(k.Int16(p)).Mul(k.Int16(1<<8 + 1<<(8-precision))).ShiftAllRightUnsigned(precision).Sub(x)
			return miss.Mul(miss)
		}), pair.Add)
		if m.pBits == 1 {
			errors[p] = errors[p].Add(errors[p].AsUint8s().Shuffle(2, 3, 0, 1).AsInt16s())
		}
	}
	odd := errors[1].Less(errors[0])
	if m.alpha > 0 {
		odd = odd.Or(ends[alpha].Equal(k.Int16(255))).AndNot(ends[alpha].Equal(k.Int16(0)))
	}
	return kit.Build(len(ends), func(c int) pair { return tried[1][c].Merge(tried[0][c], odd) }), k.Int16(1).Masked(odd)
}

// write lays a block out. The indices have lost their anchors' top bits.
func (m bc7Mode) write(number int, choice ints, ends [][]pair, indices kit.Bits) kit.Bits {
	k := choice.Kernel()
	b, at := zeros(k, 4), 0
	put := func(bits int, x ints) {
		if bits > 0 {
			b.Put(at, bits, x)
		}
		at += bits
	}
	put(number+1, k.Int(1<<number))
	put(m.choice, choice)
	codes, pBits := make([][]pair, m.subsets), make([]pair, m.subsets)
	for s := range codes {
		codes[s], pBits[s] = m.quantize(ends[s][:alpha+min(m.alpha, 1)])
	}
	for c, bits := range []int{m.color, m.color, m.color, m.alpha}[:len(codes[0])] {
		for _, subset := range codes {
			put(2*bits, subset[c].DotProductPairs(k.Int16Pair(1, 1<<bits)))
		}
	}
	for _, p := range pBits[:m.subsets*min(m.pBits, 1)] {
		put(m.pBits, p.DotProductPairs(k.Int16Pair(1, 2*(m.pBits-1))))
	}
	for _, word := range indices {
		put(min(128-at, 32), word)
	}
	return b
}

func toBC7(k *lanes.Kernel) {
	out := k.Out("dst", lanes.Byte, 16)
	b := readBlock(k.In("src", lanes.Byte, 16).LoadInterleaved(4))
	target := k.Int(bc7Dual).Merge(b.get(func(m mode) int { return m.BC7 }), b.solid)
	ends := kit.Build(mostSubsets, func(s int) []pair { return kit.Build(4, func(c int) pair { return b.ends(s, c) }) })
	first, second := b.planes()
	result := kit.NewVars(zeros(k, 4))

	k.Where(is(target, 6), func() {
		indices := b.mapWeights(first, 5, func(stored, bits int) int { return nearestIndex(stored, bits, 4) }).join(k.Int(4))
		result.Set(bc7Modes[6].write(6, k.Int(0), ends, indices.RemoveZero(k.Int(3))))
	})
	k.Where(is(target, bc7Dual), func() { result.Set(b.dualBC7(ends[0], first, second)) })
	k.Where(is(target, 6).Or(is(target, bc7Dual)).Not(), func() {
		choice, ends, indices := b.partitionedBC7(ends, first)
		for number, m := range bc7Modes {
			if m.subsets > 1 {
				k.Where(is(target, number), func() { result.Set(m.write(number, choice, ends, indices)) })
			}
		}
	})
	out.StoreInterleaved(result.Get()...)
}

// dualBC7 makes mode 5, in which the channel with weights of its own trades places with alpha.
// It also holds any one colour: a value that seven bits lack is a third of the way between its neighbours.
func (b block) dualBC7(ends []pair, first, second grid) kit.Bits {
	k, lone := b.k, b.k.Int(alpha).Merge(b.lone(), b.solid)
	rotated := append(make([]pair, alpha), ends[alpha])
	for c, x := range ends[:alpha] {
		near := x.AndNot(k.Int16(1)).Or(x.ShiftAllRight(7))
		rotated[c] = pick(near.Add(x.Sub(near).Mul(k.Int16Pair(0, 2))), pick(ends[alpha], x, is(lone, c)), b.solid)
		rotated[alpha] = pick(x, rotated[alpha], is(lone, c))
	}
	indices := kit.Each([]grid{first, second}, func(g grid) ints {
		word := b.mapWeights(g, 2, func(stored, bits int) int { return nearestIndex(stored, bits, 2) }).join(k.Int(2))[0]
		return kit.Bits{k.Int(0x55555555).Merge(word, b.solid), k.Int(0)}.RemoveZero(k.Int(1))[0]
	})
	both := kit.Bits{indices[0], k.Int(0)}
	both.Put(31, 31, indices[1])
	return bc7Modes[bc7Dual].write(bc7Dual, field(lone.Add(k.Int(1)), 0, 2), [][]pair{rotated}, both)
}

// partitionedBC7 renames the subsets, and turns round those whose anchors in BC7 have high weights.
func (b block) partitionedBC7(from [][]pair, weights grid) (choice ints, ends [][]pair, indices kit.Bits) {
	k, marks, width := b.k, b.pattern(bc7Marks), b.weightBits()
	anchors := []ints{k.Int(0), field(marks, bc7AnchorsAt, 4), field(marks, bc7AnchorsAt+4, 4)}
	var flips []ints
	for s, anchor := range anchors {
		source, turn := field(marks, bc7SourcesAt+2*s, 2), weights.at(anchor).Greater(kit.LowBits(width).ShiftAllRight(1))
		ends = append(ends, kit.Build(4, func(c int) pair {
			return swapped(pick(from[2][c], pick(from[1][c], from[0][c], is(source, 1)), is(source, 2)), turn)
		}))
		flips = append(flips, kit.LowBits(width).Masked(turn))
	}
	subsets := subsetGrid(b.pattern(func(page int, p spec.Pattern) int { return subsetWord(bc7Partition(page, p).Subsets) }))
	indices = weights.flip(subsets, flips).join(width).
		RemoveZero(topBit(anchors[1].Max(anchors[2]), width)).RemoveZero(topBit(anchors[1].Min(anchors[2]), width)).RemoveZero(width.Sub(k.Int(1)))
	return field(marks, 0, 6), ends, indices
}
