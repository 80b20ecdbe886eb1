package jpeg

import (
	"encoding/binary"
	"slices"

	"github.com/texkiln/texkiln/texture"
)

const (
	blockEdge     = 8
	blockSize     = blockEdge * blockEdge
	maxComponents = 4

	coefficientBits = 16
)

// A block holds coefficients in zigzag order.
type block = [blockSize]int16

// A component is one channel of the picture.
type component struct {
	id, quantID byte
	h, v        int // blocks in an MCU

	width, height int // in samples
	blocksWide    int // padded to whole MCUs
	first         int // its first block in a strip

	quant *block // as it was at the component's first scan
	// known counts the bits of each coefficient that the scans so far hold, from the top of coefficientBits.
	known [blockSize]uint8
}

// A frame is the geometry of a picture. A strip is one row of MCUs: all its
// blocks of the first component, row by row, then those of the next.
type frame struct {
	progressive   bool
	width, height int
	components    []component

	maxH, maxV       int
	mcusWide, strips int
	stripBlocks      int
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// parse reads an SOF segment.
func (f *frame) parse(m marker, data []byte) error {
	if f.components != nil || len(data) < 6 || len(data) != 6+3*int(data[5]) {
		return texture.Invalidf("the frame header is repeated or has the wrong length")
	}
	if bits := data[0]; bits != 8 {
		return texture.Unsupportedf("%d-bit JPEG is not supported", bits)
	}
	count := int(data[5])
	if count != 1 && count != 3 && count != 4 {
		return texture.Unsupportedf("JPEG with %d components is not supported", count)
	}
	f.progressive = m == sof2
	f.height, f.width = int(binary.BigEndian.Uint16(data[1:])), int(binary.BigEndian.Uint16(data[3:]))
	f.components = make([]component, 0, count)
	for field := range slices.Chunk(data[6:], 3) {
		c := component{id: field[0], h: int(field[1] >> 4), v: int(field[1] & 15), quantID: field[2]}
		if c.h < 1 || c.h > 4 || c.v < 1 || c.v > 4 || c.quantID > 3 {
			return texture.Invalidf("component %d has sampling factors %dx%d and quantization table %d", c.id, c.h, c.v, c.quantID)
		}
		if count == 1 {
			c.h, c.v = 1, 1 // the factors are only relative
		}
		f.maxH, f.maxV = max(f.maxH, c.h), max(f.maxV, c.v)
		f.components = append(f.components, c)
	}
	return nil
}

// layOut works out the geometry, once the height is known.
func (f *frame) layOut() {
	f.mcusWide, f.strips = ceilDiv(f.width, blockEdge*f.maxH), ceilDiv(f.height, blockEdge*f.maxV)
	for i := range f.components {
		c := &f.components[i]
		c.width, c.height = ceilDiv(f.width*c.h, f.maxH), ceilDiv(f.height*c.v, f.maxV)
		c.blocksWide, c.first = f.mcusWide*c.h, f.stripBlocks
		f.stripBlocks += c.blocksWide * c.v
	}
}

// leastBytes returns the size that the entropy-coded data cannot be below: a
// block takes a bit for its DC, and in a sequential scan another for its end.
func (f *frame) leastBytes() int64 {
	var bits int64
	for _, c := range f.components {
		bits += int64(ceilDiv(c.width, blockEdge)) * int64(ceilDiv(c.height, blockEdge))
	}
	if !f.progressive {
		bits *= 2
	}
	return bits / 8
}
