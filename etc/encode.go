package etc

import (
	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/pixel"
)

// An encoder says how to encode the blocks of a surface.
type encoder struct {
	format pixel.Format // without an sRGB tag
	texels pixel.Format // the same
	plans  []plan

	// This room is cleared once, not for each batch.
	parts  [2][batchBlocks * partBytes]byte
	planes [batchBlocks * planeBytes]byte
	colorErrors
}

const (
	// batchBlocks is how many blocks go through the kernels together. A byte numbers them.
	batchBlocks = 256
	// partBytes is the size of a colour block or an EAC block. A format's block has one such part, or two.
	partBytes = 8
)

func (e *encoder) encode(r blockwalk.Run) {
	blockBytes, rowBytes := e.format.Pitch(4), e.texels.Pitch(4)
	for first := 0; first < r.N; first += batchBlocks {
		batch := blockwalk.Run{Blocks: r.Blocks[first*blockBytes:], Texels: r.Texels[first*rowBytes:], Pitch: r.Pitch, N: min(r.N-first, batchBlocks)}
		if blockBytes == partBytes {
			e.encodePart(batch, 0)
		} else {
			e.encodeParts(batch)
		}
	}
}

// encodeParts encodes the two parts of each block apart, and then puts them together.
func (e *encoder) encodeParts(r blockwalk.Run) {
	parts := &e.parts
	// Colour goes before alpha, since it has the work to do while the texels come from memory.
	for _, i := range [...]int{1, 0} {
		e.encodePart(blockwalk.Run{Blocks: parts[i][:], Texels: r.Texels, Pitch: r.Pitch, N: r.N}, i)
	}
	joinParts(r.Blocks, parts[0][:], parts[1][:], r.N)
}

func (e *encoder) encodePart(r blockwalk.Run, part int) {
	if Texels(e.format) != pixel.RGBA8 || e.format == pixel.ETC2RGBA && part == 0 {
		e.encodeChannel(r, part)
	} else {
		e.encodeColor(r)
	}
}

// encodeChannel encodes alpha, red or green.
func (e *encoder) encodeChannel(r blockwalk.Run, part int) {
	planes := e.planes[:]
	switch {
	case e.format == pixel.ETC2RGBA:
		splitAlpha(planes, r.Texels, r.Pitch, 255*flag(e.texels == pixel.RGBX8), r.N)
	case e.texels.MostBits() == 8:
		splitByte(planes, r.Texels, r.Pitch, uint32(part), r.N)
	case e.texels.ColorChannels() == 1:
		splitR(planes, r.Texels, r.Pitch, r.N)
	default:
		splitRG(planes, r.Texels, r.Pitch, uint32(16*part), r.N)
	}
	for i := range e.plans {
		// A variable in place of the switch would move the arrays to the heap.
		switch s := &e.plans[i].channel; {
		case e.format == pixel.ETC2RGBA:
			searchAlpha(r.Blocks, planes, s.seeds, s.alphaSeeds, s.moves, len(s.moves)/2, s.clamped, r.N)
		case e.format.IsSigned():
			searchSigned(r.Blocks, planes, s.seeds, len(s.seeds)/3, s.moves, len(s.moves)/2, s.clamped, r.N)
		default:
			searchUnsigned(r.Blocks, planes, s.seeds, len(s.seeds)/3, s.moves, len(s.moves)/2, s.clamped, r.N)
		}
	}
}
