package astc

import (
	"github.com/texkiln/texkiln/astc/internal/spec"
	"github.com/texkiln/texkiln/internal/cpu"
)

// A decoder decodes whole vectors of whole blocks where they lie. The rest is
// collected from all rows and slices, so that narrow surfaces fill the lanes too.
type decoder struct {
	tiling
	room    [decodeSlots*cpu.MaxLanes + cacheLine]int32
	waiting [cpu.MaxLanes]tile
	count   int
}

func (d *decoder) decode() {
	lanes := cpu.Lanes()
	for z := range d.picture.Depth {
		for row := range d.rows {
			column := 0
			if (row+1)*d.blockHeight <= d.picture.Height {
				for ; (column+lanes)*d.blockWidth <= d.picture.Width; column += lanes {
					t := d.tile(column, row, z)
					d.decodeVector(d.picture.Pix[t.texel:], d.picture.Pitch, d.blocks.Pix[t.block:])
				}
			}
			for ; column < d.columns; column++ {
				d.waiting[d.count] = d.tile(column, row, z)
				if d.count++; d.count == lanes {
					d.decodeWaiting()
				}
			}
		}
	}
	if d.count > 0 {
		d.decodeWaiting()
	}
}

func (d *decoder) decodeVector(texels []byte, pitch int, blocks []byte) {
	work := aligned(d.room[:])
	unpackBlocks(work, blocks, d.blockWidth, d.blockHeight, spec.TexelStep(d.blockWidth), spec.TexelStep(d.blockHeight))
	switch {
	case d.texelBytes == 8:
		paintHalves(work, texels, pitch, d.blockWidth, d.blockHeight)
	case d.srgb:
		paintBytes(work, texels, pitch, d.blockWidth, d.blockHeight, 1)
	default:
		paintBytes(work, texels, pitch, d.blockWidth, d.blockHeight, 0)
	}
}

func (d *decoder) decodeWaiting() {
	var blocks [cpu.MaxLanes * blockBytes]byte
	var texels [cpu.MaxLanes * spec.MaxTexels * 8]byte
	for lane, t := range d.waiting[:d.count] {
		copy(blocks[lane*blockBytes:], d.blocks.Pix[t.block:][:blockBytes])
	}
	rowBytes := d.blockWidth * d.texelBytes
	pitch := cpu.MaxLanes * rowBytes
	d.decodeVector(texels[:], pitch, blocks[:])
	for lane, t := range d.waiting[:d.count] {
		for y := range t.height {
			copy(d.picture.Pix[t.texel+y*d.picture.Pitch:][:t.width*d.texelBytes], texels[y*pitch+lane*rowBytes:])
		}
	}
	d.count = 0
}
