package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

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
	return kit.Each(kit.BPTCPartitions[subsets], func(p kit.Partition) int {
		word := uint32(p.Anchors[s-1]) << 28
		for i, subset := range p.Subsets {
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
