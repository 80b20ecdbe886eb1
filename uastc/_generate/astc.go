package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
	spec "github.com/texkiln/texkiln/internal/uastcspec"
)

// This file is "Transcoding to ASTC".

func astcDataAt(m mode) int { return 17 + 12*oneIf(m.Subsets() > 1) }

// astcHeader is all of it but the seed.
func astcHeader(m mode) int {
	endpointMode := 4 * (m.Channels - 1)
	return m.ASTC | (m.Subsets()-1)<<11 | endpointMode<<(astcDataAt(m)-4)
}

// astcCode returns ASTC's code for a group of digits.
func astcCode(r spec.Range, group int) int { return r.Codes()[group] }

// astcCodeBits returns how many bits of the groups' codes come before the plain bits of value i.
func astcCodeBits(r spec.Range, i int) int { return r.SequenceBits(i) - i*r.Bits }

func toASTC(k *lanes.Kernel) {
	out := k.Out("dst", lanes.Byte, 16)
	b := readBlock(k.In("src", lanes.Byte, 16).LoadInterleaved(4))

	// ASTC would contract blue if a subset's low endpoint were the brighter.
	turns := kit.Build(mostSubsets, func(s int) mask {
		low, high := halves(b.ends(s, 0).Add(b.ends(s, 1)).Add(b.ends(s, 2)))
		return low.Greater(high).AndNot(b.channels(2))
	})
	turned := func(stored []pair) []pair {
		return kit.Build(mostPairs, func(j int) pair {
			turn := turns[j/3].And(b.channels(3)).Or(turns[j/4].And(b.channels(4)))
			return b.inUse(j, swapped(stored[j], turn))
		})
	}
	plain, width := turned(b.plain), b.plainBits()
	var codes ints
	for g, code := range b.eachGroup(b.packDigits(turned(b.digits)), astcCode) {
		if g == 0 {
			codes = code
		} else {
			codes = codes.Or(code.ShiftLeft(b.groupBits().Mul(k.Int(g))))
		}
	}

	bits := zeros(k, 4)
	bits[0] = b.get(astcHeader).Or(field(b.marks(), seedAt, 10).ShiftAllLeft(13))
	// Each value's plain bits are followed by its part of its group's code.
	for j := 0; j < mostPairs; j += 2 {
		x := k.Int(0)
		for i := min(2*j+4, 2*mostPairs) - 1; i >= 2*j; i-- {
			part := b.byRadix(func(r spec.Range) int { return astcCodeBits(r, i+1) - astcCodeBits(r, i) })
			code := codes.ShiftRightUnsigned(b.byRadix(func(r spec.Range) int { return astcCodeBits(r, i) })).And(kit.LowBits(part))
			x = x.ShiftLeft(part).Or(code).ShiftLeft(width).Or(field(plain[i/2].AsInt32s(), 16*(i%2), 16))
		}
		at, first, last := b.position(func(m mode) int { return astcDataAt(m) + 2*j*m.Bits + astcCodeBits(m.Range, 2*j) })
		bits.PutAt(at, first, last, x)
	}
	at, first, last := b.position(func(m mode) int { return 126 - 16*m.Planes*m.WeightBits })
	bits.PutAt(at, first, last, b.lone().Max(k.Int(0)))
	flips := kit.Each(turns, kit.LowBits(b.texelBits()).Masked)
	for i, word := range b.weights.flip(subsetGrid(b.subsetWord()), flips).join(b.texelBits()) {
		bits[3-i] = bits[3-i].Or(kit.Reversed(word))
	}

	const voidExtent = 0xFFFFFDFC
	solid := []ints{k.Int(voidExtent), k.Int(-1), b.color.AsUint8s().Shuffle(0, 0, 1, 1).AsInt32s(), b.color.AsUint8s().Shuffle(2, 2, 3, 3).AsInt32s()}
	out.StoreInterleaved(kit.Build(4, func(i int) ints { return solid[i].Merge(bits[i], b.solid) })...)
}
