package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A partition divides a block's texels into subsets, each with its own endpoints.
type partition struct {
	subsets string // each texel's subset, row by row
	anchors anchors
}

// An anchor is the texel of a subset whose index lacks its top bit. That of
// subset 0 is texel 0; anchors holds those of subsets 1 and 2.
type anchors [2]int

// partitions lists the partitions by their number of subsets, from
// ARB_texture_compression_bptc. BC6H has the first 32 of two.
var partitions = map[int][]partition{
	2: {
		{"0011001100110011", anchors{15}}, {"0001000100010001", anchors{15}}, {"0111011101110111", anchors{15}}, {"0001001100110111", anchors{15}},
		{"0000000100010011", anchors{15}}, {"0011011101111111", anchors{15}}, {"0001001101111111", anchors{15}}, {"0000000100110111", anchors{15}},
		{"0000000000010011", anchors{15}}, {"0011011111111111", anchors{15}}, {"0000000101111111", anchors{15}}, {"0000000000010111", anchors{15}},
		{"0001011111111111", anchors{15}}, {"0000000011111111", anchors{15}}, {"0000111111111111", anchors{15}}, {"0000000000001111", anchors{15}},
		{"0000100011101111", anchors{15}}, {"0111000100000000", anchors{2}}, {"0000000010001110", anchors{8}}, {"0111001100010000", anchors{2}},
		{"0011000100000000", anchors{2}}, {"0000100011001110", anchors{8}}, {"0000000010001100", anchors{8}}, {"0111001100110001", anchors{15}},
		{"0011000100010000", anchors{2}}, {"0000100010001100", anchors{8}}, {"0110011001100110", anchors{2}}, {"0011011001101100", anchors{2}},
		{"0001011111101000", anchors{8}}, {"0000111111110000", anchors{8}}, {"0111000110001110", anchors{2}}, {"0011100110011100", anchors{2}},
		{"0101010101010101", anchors{15}}, {"0000111100001111", anchors{15}}, {"0101101001011010", anchors{6}}, {"0011001111001100", anchors{8}},
		{"0011110000111100", anchors{2}}, {"0101010110101010", anchors{8}}, {"0110100101101001", anchors{15}}, {"0101101010100101", anchors{15}},
		{"0111001111001110", anchors{2}}, {"0001001111001000", anchors{8}}, {"0011001001001100", anchors{2}}, {"0011101111011100", anchors{2}},
		{"0110100110010110", anchors{2}}, {"0011110011000011", anchors{15}}, {"0110011010011001", anchors{15}}, {"0000011001100000", anchors{6}},
		{"0100111001000000", anchors{6}}, {"0010011100100000", anchors{2}}, {"0000001001110010", anchors{6}}, {"0000010011100100", anchors{8}},
		{"0110110010010011", anchors{15}}, {"0011011011001001", anchors{15}}, {"0110001110011100", anchors{2}}, {"0011100111000110", anchors{2}},
		{"0110110011001001", anchors{15}}, {"0110001100111001", anchors{15}}, {"0111111010000001", anchors{15}}, {"0001100011100111", anchors{15}},
		{"0000111100110011", anchors{15}}, {"0011001111110000", anchors{2}}, {"0010001011101110", anchors{2}}, {"0100010001110111", anchors{15}},
	},
	3: {
		{"0011001102212222", anchors{3, 15}}, {"0001001122112221", anchors{3, 8}},
		{"0000200122112211", anchors{15, 8}}, {"0222002200110111", anchors{15, 3}},
		{"0000000011221122", anchors{8, 15}}, {"0011001100220022", anchors{3, 15}},
		{"0022002211111111", anchors{15, 3}}, {"0011001122112211", anchors{15, 8}},
		{"0000000011112222", anchors{8, 15}}, {"0000111111112222", anchors{8, 15}},
		{"0000111122222222", anchors{6, 15}}, {"0012001200120012", anchors{6, 15}},
		{"0112011201120112", anchors{6, 15}}, {"0122012201220122", anchors{5, 15}},
		{"0011011211221222", anchors{3, 15}}, {"0011200122002220", anchors{3, 8}},
		{"0001001101121122", anchors{3, 15}}, {"0111001120012200", anchors{3, 8}},
		{"0000112211221122", anchors{8, 15}}, {"0022002200221111", anchors{15, 3}},
		{"0111011102220222", anchors{3, 15}}, {"0001000122212221", anchors{3, 8}},
		{"0000001101220122", anchors{6, 15}}, {"0000110022102210", anchors{10, 8}},
		{"0122012200110000", anchors{5, 3}}, {"0012001211222222", anchors{8, 15}},
		{"0110122112210110", anchors{8, 6}}, {"0000011012211221", anchors{6, 10}},
		{"0022110211020022", anchors{8, 15}}, {"0110011020022222", anchors{5, 15}},
		{"0011012201220011", anchors{15, 10}}, {"0000200022112221", anchors{15, 8}},
		{"0000000211221222", anchors{8, 15}}, {"0222002200120011", anchors{15, 3}},
		{"0011001200220222", anchors{3, 15}}, {"0120012001200120", anchors{5, 10}},
		{"0000111122220000", anchors{6, 10}}, {"0120120120120120", anchors{10, 8}},
		{"0120201212010120", anchors{8, 9}}, {"0011220011220011", anchors{15, 10}},
		{"0011112222000011", anchors{15, 6}}, {"0101010122222222", anchors{3, 15}},
		{"0000000021212121", anchors{15, 8}}, {"0022112200221122", anchors{5, 15}},
		{"0022001100220011", anchors{15, 3}}, {"0220122102201221", anchors{15, 6}},
		{"0101222222220101", anchors{15, 6}}, {"0000212121212121", anchors{15, 8}},
		{"0101010101012222", anchors{3, 15}}, {"0222011102220111", anchors{15, 3}},
		{"0002111200021112", anchors{5, 15}}, {"0000211221122112", anchors{5, 15}},
		{"0222011101110222", anchors{5, 15}}, {"0002111211120002", anchors{8, 15}},
		{"0110011001102222", anchors{5, 15}}, {"0000000021122112", anchors{10, 15}},
		{"0110011022222222", anchors{5, 15}}, {"0022001100110022", anchors{10, 15}},
		{"0022112211220022", anchors{8, 15}}, {"0000000000002112", anchors{13, 15}},
		{"0002000100020001", anchors{15, 3}}, {"0222122202221222", anchors{12, 15}},
		{"0101222222222222", anchors{3, 15}}, {"0111201122012220", anchors{3, 8}},
	},
}

// A shape is a partition in each lane.
type shape struct {
	// Bit j of each half of members[s] says whether texel j, or j+8 in the high
	// half, is in subset s+1. The high byte is zero.
	members []lanes.Int32s
	anchors []lanes.Int32s // of subsets 1 and up; zero where the subset is empty
}

// shapeWords returns a word for each partition: the members of subset s, and
// its anchor in the top four bits.
func shapeWords(subsets, s int) []int {
	return kit.Each(partitions[subsets], func(p partition) int {
		word := uint32(p.anchors[s-1]) << 28
		for i, subset := range p.subsets {
			if int(subset-'0') == s {
				word |= 1 << (i%8 + i/8*16)
			}
		}
		return int(int32(word))
	})
}

// shapeOf unpacks one of shapeWords for each subset after the first.
func shapeOf(words ...lanes.Int32s) shape {
	return shape{
		kit.Each(words, func(w lanes.Int32s) lanes.Int32s { return w.And(w.Kernel().Int(0x00FF00FF)) }),
		kit.Each(words, func(w lanes.Int32s) lanes.Int32s { return w.ShiftAllRightUnsigned(28) }),
	}
}

// lookupShape returns the partitions with these numbers.
func lookupShape(subsets int, number lanes.Int32s) shape {
	return shapeOf(kit.Build(subsets-1, func(s int) lanes.Int32s { return number.Lookup(shapeWords(subsets, s+1)) })...)
}

// subset returns the members and the anchor of subset s, which may be 0.
func (p shape) subset(k *lanes.Kernel, s int) (members, anchor lanes.Int32s) {
	if s > 0 {
		return p.members[s-1], p.anchors[s-1]
	}
	members = k.Int(0x00FF00FF)
	for _, other := range p.members {
		members = members.Xor(other)
	}
	return members, k.Int(0)
}

// inOrder returns the anchors of subsets 1 and up, the lowest first.
func (p shape) inOrder() []lanes.Int32s {
	if a := p.anchors; len(a) == 2 {
		return []lanes.Int32s{a[0].Min(a[1]), a[0].Max(a[1])}
	}
	return p.anchors
}
