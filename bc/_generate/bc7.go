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
	{0, 3, 4, 0, 0, 4, 0, 2, 0, 3},
	{1, 2, 6, 0, 0, 6, 0, 1, 0, 3},
	{2, 3, 6, 0, 0, 5, 0, 0, 0, 2},
	{3, 2, 6, 0, 0, 7, 0, 2, 0, 2},
	{4, 1, 0, 2, 1, 5, 6, 0, 2, 3},
	{5, 1, 0, 2, 0, 7, 8, 0, 2, 2},
	{6, 1, 0, 0, 0, 7, 7, 2, 0, 4},
	{7, 2, 6, 0, 0, 5, 5, 2, 0, 2},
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
		f.PaddedKernel("decodeBC7", "decodes blocks of any mode.", decodeBC7)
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
}
