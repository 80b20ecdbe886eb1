package main

import (
	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// paletteOf returns the four colours, rising, of a table and a base that has five bits in each of three bytes.
func paletteOf(base lanes.Uint8s, table lanes.Int32s) []lanes.Uint8s {
	k := base.Kernel()
	wide := base.AsInt32s().ShiftAllLeft(3).Or(base.AsInt32s().ShiftAllRight(2).And(k.Int(0x070707))).AsUint8s()
	modifier := func(all []int) lanes.Uint8s {
		return table.Lookup(kit.Each(all, func(m int) int { return m * 0x010101 })).AsUint8s()
	}
	small, large := modifier(etcspec.SmallModifiers), modifier(etcspec.LargeModifiers)
	above := func(m lanes.Uint8s) lanes.Uint8s { return wide.Add(m.Min(wide.Xor(k.Uint8(255)))) }
	return []lanes.Uint8s{wide.SubSaturated(large), wide.SubSaturated(small), above(small), above(large)}
}

// A half is the ETC1 block of the colour or of the alpha, one in each lane.
type half struct{ endpoint, selector lanes.Int32s }

func loadHalves(k *lanes.Kernel) (color, alpha half) {
	words := k.In("blocks", lanes.Byte, 16).LoadInterleaved(4)
	return half{words[0], words[1]}, half{words[2], words[3]}
}

func (h half) palette() []lanes.Uint8s {
	base := h.endpoint.ShiftAllRight(3).And(h.endpoint.Kernel().Int(0x1F1F1F))
	return paletteOf(base.AsUint8s(), h.endpoint.ShiftAllRightUnsigned(29))
}

// shades returns one channel of the palette, rising through the four bytes.
func (h half) shades(channel int) lanes.Uint8s {
	palette := h.palette()
	return kit.Fold(kit.Build(4, func(shade int) lanes.Uint8s {
		from := [4]int{-1, -1, -1, -1}
		from[shade] = channel
		return palette[shade].Shuffle(from[0], from[1], from[2], from[3])
	}), lanes.Uint8s.Or)
}

// row returns the shade of each texel of a row, in a byte each.
func (h half) row(y int) lanes.Uint8s {
	k := h.selector.Kernel()
	// A byte of a plane has two columns, and the later columns come first.
	plane := func(first int) lanes.Mask8s {
		bit := k.Bytes(1<<y, 16<<y, 1<<y, 16<<y)
		return h.selector.AsUint8s().Shuffle(first+1, first+1, first, first).And(bit).Equal(bit)
	}
	negative, large := plane(0), plane(2)
	return k.Uint8(0).Merge(k.Uint8(1), large).Merge(k.Uint8(3).Merge(k.Uint8(2), large), negative)
}

// alphaChannel is the channel of the second half that Basis Universal's transcoder takes for alpha.
const alphaChannel = 1

func declareDecoder(f *lanes.File) {
	f.PaddedKernel("decodeBlocks", "decodes blocks to RGBA8.", func(k *lanes.Kernel) {
		color, alpha := loadHalves(k)
		for y, row := range k.OutRows("texels", lanes.Byte, 16, 4) {
			planes := kit.Build(3, func(c int) lanes.Int32s { return color.shades(c).Pick(color.row(y)).AsInt32s() })
			planes = append(planes, alpha.shades(alphaChannel).Pick(alpha.row(y)).AsInt32s())
			row.StoreInterleaved(transposeBytes(planes)...)
		}
	})
}

// transposeBytes transposes the 4x4 bytes of each lane.
func transposeBytes(words []lanes.Int32s) []lanes.Int32s {
	swap := func(a, b lanes.Int32s, shift, low int) (lanes.Int32s, lanes.Int32s) {
		change := a.ShiftAllRightUnsigned(shift).Xor(b).And(a.Kernel().Int(low))
		return a.Xor(change.ShiftAllLeft(shift)), b.Xor(change)
	}
	a, b := swap(words[0], words[1], 8, 0x00FF00FF)
	c, d := swap(words[2], words[3], 8, 0x00FF00FF)
	a, c = swap(a, c, 16, 0xFFFF)
	b, d = swap(b, d, 16, 0xFFFF)
	return []lanes.Int32s{a, b, c, d}
}
