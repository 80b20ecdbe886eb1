package swizzle

import (
	"encoding/binary"
	"slices"

	"github.com/texkiln/texkiln/pixel"
)

// targets are the formats that a move gives, by the kind and size of a channel.
var targets = [...]struct {
	format pixel.Format
	one    uint32
}{
	{pixel.RGBA8, 0xFF}, {pixel.RGBA8S, 0x7F}, {pixel.RGBA8UI, 1}, {pixel.RGBA8I, 1},
	{pixel.RGBA16, 0xFFFF}, {pixel.RGBA16S, 0x7FFF}, {pixel.RGBA16UI, 1}, {pixel.RGBA16I, 1}, {pixel.RGBA16F, 0x3C00},
	{pixel.RGBA32UI, 1}, {pixel.RGBA32I, 1}, {pixel.RGBA32F, 0x3F800000},
}

// A Move applies a swizzle to texels by copying whole bytes.
type Move struct {
	// To has four channels of the source's kind and size.
	To   pixel.Format
	size int // of a source texel
	// Byte i of a new texel is byte picks[i] of the old one, or constants[i] if that is negative.
	picks     []int
	constants []byte
}

// NewMove returns nil unless all channels of a format are alike, and whole bytes.
func NewMove(from pixel.Format, swizzle pixel.Swizzle) *Move {
	info := from.Info()
	for _, target := range targets {
		like := target.format.Info().Channels[0]
		if slices.ContainsFunc(info.Channels[:], func(c pixel.Channel) bool {
			return c.Kind != pixel.Absent && (c.Kind != like.Kind || c.Bits != like.Bits)
		}) {
			continue
		}
		m := &Move{To: target.format, size: info.BlockBytes}
		one := binary.LittleEndian.AppendUint32(nil, target.one)
		for c := range 4 {
			source := swizzle.From(c)
			for i := range int(like.Bits / 8) {
				pick, constant := -1, byte(0)
				switch {
				case source < pixel.FromZero && info.Channels[source].Kind != pixel.Absent:
					pick = int(info.Channels[source].Shift/8) + i
				case source == pixel.FromOne, source == 3: // a missing alpha is 1
					constant = one[i]
				}
				m.picks, m.constants = append(m.picks, pick), append(m.constants, constant)
			}
		}
		return m
	}
	return nil
}

// Apply fills a row of moved texels from one of the source's.
func (m *Move) Apply(moved, source []byte) {
	for ; len(moved) > 0; moved, source = moved[len(m.picks):], source[m.size:] {
		for i, at := range m.picks {
			if at < 0 {
				moved[i] = m.constants[i]
			} else {
				moved[i] = source[at]
			}
		}
	}
}

// Undo is the reverse of [Move.Apply]. A channel that was spread comes back from its first place.
func (m *Move) Undo(moved, source []byte) {
	for ; len(moved) > 0; moved, source = moved[len(m.picks):], source[m.size:] {
		for i, at := range slices.Backward(m.picks) {
			if at >= 0 {
				source[at] = moved[i]
			}
		}
	}
}
