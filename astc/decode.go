package astc

import (
	"sync"

	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/cpu"
)

// A vector takes the time of the longest sequence and of every feature that any of
// its blocks has. So blocks wait in bins until a vector of like ones is full.
const bins = 2 * 16 * 2 * 3 // by partitions, weights, planes and radix

// binOfHeader gives the bin of a block's first 13 bits.
var binOfHeader = sync.OnceValue(func() *[4 * spec.BlockModes]uint8 {
	var table [4 * spec.BlockModes]uint8
	for bits := range spec.BlockModes {
		if m, ok := spec.ParseBlockMode(bits); ok {
			bin := ((m.Weights()-1)/4*2+m.Planes-1)*3 + spec.Ranges[m.Range].Radix/2
			for partitions := range 4 {
				table[partitions*spec.BlockModes+bits] = uint8(min(partitions, 1)*bins/2 + bin)
			}
		}
	}
	return &table
})

// A bin holds the offsets of up to a vector of blocks, and of their texels.
type bin struct {
	blocks, texels [cpu.MaxLanes]int32
	count          int
}

// add returns the new count.
func (b *bin) add(block, texel int32) int {
	lane := uint(b.count) % cpu.MaxLanes
	b.blocks[lane], b.texels[lane] = block, texel
	b.count++
	return b.count
}

type decoder struct {
	tiling
	lanes                int
	stepAcross, stepDown int
	room                 [decodeSlots*cpu.MaxLanes + cacheLine]int32
}

// bandBytes is how far offsets reach. It keeps the blocks that wait within the cache.
const bandBytes = 1 << 19

func (d *decoder) decode() {
	d.lanes, d.stepAcross, d.stepDown = cpu.Lanes(), spec.TexelStep(d.blockWidth), spec.TexelStep(d.blockHeight)
	columns, rows := d.picture.Width/d.blockWidth, d.picture.Height/d.blockHeight
	band := max(bandBytes/max(d.blockHeight*d.picture.Pitch, d.blocks.Pitch, 1), 1)
	edges := make([]tile, 0, cpu.MaxLanes)
	for z := range d.picture.Depth {
		for row := 0; row < rows && columns > 0; row += band {
			d.decodeBand(d.tile(0, row, z), columns, min(band, rows-row))
		}
		for row := range d.rows {
			column := 0
			if row < rows {
				column = columns
			}
			for ; column < d.columns; column++ {
				if edges = append(edges, d.tile(column, row, z)); len(edges) == d.lanes {
					d.decodeEdges(edges)
					edges = edges[:0]
				}
			}
		}
	}
	if len(edges) > 0 {
		d.decodeEdges(edges)
	}
}

// decodeBand decodes whole blocks, from a corner on, where they lie.
func (d *decoder) decodeBand(corner tile, columns, rows int) {
	var waiting [bins]bin
	blocks, texels, binOf := d.blocks.Pix[corner.block:], d.picture.Pix[corner.texel:], binOfHeader()
	lanes, step := d.lanes, d.blockWidth*d.texelBytes
	for row := range rows {
		block, texel := row*d.blocks.Pitch, row*d.blockHeight*d.picture.Pitch
		for end := block + columns*blockBytes; block < end; block, texel = block+blockBytes, texel+step {
			header := int(blocks[block]) | int(blocks[block+1])<<8
			if b := &waiting[binOf[header%len(binOf)]]; b.add(int32(block), int32(texel)) == lanes {
				d.decodeVector(texels, d.picture.Pitch, blocks, b)
			}
		}
	}
	var rest bin
	for i := range waiting {
		for lane := range waiting[i].count {
			if rest.add(waiting[i].blocks[lane], waiting[i].texels[lane]) == lanes {
				d.decodeVector(texels, d.picture.Pitch, blocks, &rest)
			}
		}
	}
	if rest.count > 0 {
		for rest.count < lanes {
			rest.add(rest.blocks[0], rest.texels[0])
		}
		d.decodeVector(texels, d.picture.Pitch, blocks, &rest)
	}
}

// decodeVector empties a full bin.
func (d *decoder) decodeVector(texels []byte, pitch int, blocks []byte, b *bin) {
	work, width, height := aligned(d.room[:]), d.blockWidth, d.blockHeight
	unpackBlocks(work, blocks, b.blocks[:], width, height, d.stepAcross, d.stepDown)
	switch {
	case d.texelBytes == 8:
		paintHalves(work, texels, b.texels[:], pitch, width, height)
	case d.srgb:
		paintBytes(work, texels, b.texels[:], pitch, width, height, 1)
	default:
		paintBytes(work, texels, b.texels[:], pitch, width, height, 0)
	}
	b.count = 0
}

// decodeEdges decodes blocks that reach past the surface's edge.
func (d *decoder) decodeEdges(edges []tile) {
	var blocks [cpu.MaxLanes * blockBytes]byte
	var texels [cpu.MaxLanes * spec.MaxTexels * 8]byte
	var b bin
	pitch := d.blockWidth * d.texelBytes
	for lane, t := range edges {
		b.blocks[lane], b.texels[lane] = int32(lane*blockBytes), int32(lane*pitch*d.blockHeight)
		copy(blocks[b.blocks[lane]:], d.blocks.Pix[t.block:][:blockBytes])
	}
	d.decodeVector(texels[:], pitch, blocks[:], &b)
	for lane, t := range edges {
		for y := range t.height {
			copy(d.picture.Pix[t.texel+y*d.picture.Pitch:][:t.width*d.texelBytes], texels[int(b.texels[lane])+y*pitch:])
		}
	}
}
