package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

// A bc7Mode gives the widths in bits of a block's fields, in their order. Before
// them comes the mode's number in unary.
type bc7Mode struct {
	number, subsets                int
	partition, rotation, selection int
	color, alpha                   int // of one channel of one endpoint
	pBits                          int // of a subset: one for each endpoint, one shared, or none
	firstIndex, index              int // of a texel; only modes with a rotation have a first
}

var bc7Modes = []bc7Mode{
	{number: 0, subsets: 3, partition: 4, color: 4, pBits: 2, index: 3},
	{number: 1, subsets: 2, partition: 6, color: 6, pBits: 1, index: 3},
	{number: 2, subsets: 3, partition: 6, color: 5, index: 2},
	{number: 3, subsets: 2, partition: 6, color: 7, pBits: 2, index: 2},
	{number: 4, subsets: 1, rotation: 2, selection: 1, color: 5, alpha: 6, firstIndex: 2, index: 3},
	{number: 5, subsets: 1, rotation: 2, color: 7, alpha: 8, firstIndex: 2, index: 2},
	{number: 6, subsets: 1, color: 7, alpha: 7, pBits: 2, index: 4},
	{number: 7, subsets: 2, partition: 6, color: 5, alpha: 5, pBits: 2, index: 2},
}

// choiceBits is the width of the partition number, or of rotation and selection.
func (m bc7Mode) choiceBits() int { return m.partition + m.rotation + m.selection }

func (m bc7Mode) channelBits(c int) int {
	if c == 3 {
		return m.alpha
	}
	return m.color
}

// precision counts the p-bit, which lies below the bits of every channel.
func (m bc7Mode) precision(c int) int { return m.channelBits(c) + min(m.pBits, 1) }

// channelAt returns where the endpoints of a channel start; those of "channel 4" are the p-bits.
func (m bc7Mode) channelAt(c int) int {
	at := m.number + 1 + m.choiceBits()
	for before := range c {
		at += 2 * m.subsets * m.channelBits(before)
	}
	return at
}

func (m bc7Mode) firstIndicesAt() int { return m.channelAt(4) + m.subsets*m.pBits }

func (m bc7Mode) indicesAt() int { return 128 - 16*m.index + m.subsets }

func init() {
	files["bc7"] = func(f *lanes.File) {
		f.Constant("workWords", "is the size of a block's work record, in BC6H too.", workWords)
		f.PaddedKernel("decodeBC7", "decodes blocks of any mode.", decodeBC7)
		shaders.Also(f, func() { declareBC7Encoder(f) })
	}
}

func declareBC7Encoder(f *lanes.File) {
	f.PaddedKernel("wantStage", "gives 1 for the blocks that are worth a stage, in BC6H too, and 0 for the others.", wantStage)
	f.PaddedKernel("wantAgain", "does so for a trial of the choice that did best in the last.", wantAgain)
	f.PaddedKernel("startBC7", "fills the work record, and encodes flat blocks.", startBC7)
	f.PaddedKernel("rankBC7Rotations", "predicts the errors of modes 4 and 5.", rankBC7Rotations)
	for _, r := range bc7Rankings {
		f.PaddedKernel("rankBC7"+r.name, "predicts the errors of the partitions of "+r.modes+".", r.rank)
	}
	var cases []lanes.Case
	for _, m := range bc7Modes {
		name := fmt.Sprint("tryBC7Mode", m.number)
		f.PaddedKernel(name, "replaces the blocks that this mode encodes better.", m.try)
		cases = append(cases, lanes.Case{Key: fmt.Sprint(m.number), Kernel: name})
	}
	f.Switch("tryBC7Mode", "replaces the blocks that a mode encodes better.", "int", cases)
}
