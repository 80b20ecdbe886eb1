package psd

import (
	"context"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// The kinds of compression.
const raw, packBits, zip, predictedZIP = 0, 1, 2, 3

// openPlanes returns the rows of the channels up to last, once it has seen that the file holds them.
func (h *header) openPlanes(r *io.SectionReader, last int) ([]raster.Rows, error) {
	var field [2]byte
	if err := raster.ReadPart(r, "the merged picture", field[:], h.picture); err != nil {
		return nil, err
	}
	planes, start := make([]raster.Rows, last+1), h.picture+2
	switch compression := be.Uint16(field[:]); compression {
	case raw:
		size := int64(h.pitch()) * int64(h.Height)
		for c := range planes {
			planes[c] = &raster.Plain{File: r, Offset: start + int64(c)*size, Height: int(h.Height), Size: h.pitch(), Pitch: h.pitch(), Out: h.pitch()}
		}
		return planes, raster.Need(r, "the merged picture", start, int64(len(planes))*size)
	case packBits:
		return planes, h.findPackedRows(r, planes, start)
	case zip, predictedZIP:
		return nil, texture.Unsupportedf("a merged picture with ZIP compression, which Photoshop does not write, is not supported")
	default:
		return nil, texture.Invalidf("there is no compression %d", compression)
	}
}

func (h *header) pitch() int { return int(h.Width) * int(h.Depth/8) }

// findPackedRows reads the table that has the length of each row of each channel.
func (h *header) findPackedRows(r *io.SectionReader, planes []raster.Rows, table int64) error {
	const ratio = 64 // two bytes can stand for 128
	size, height := 2*int(h.Version), int(h.Height)
	first := table + int64(size)*int64(height)*int64(h.Channels)
	if err := raster.Need(r, "the table of rows", table, first-table); err != nil {
		return err
	}
	if err := alloc.Check(int64(height) * int64(size+8*len(planes))); err != nil {
		return err
	}
	lengths, offset := make([]byte, size*height), first
	for c := range planes {
		if err := raster.ReadAt(r, lengths, table+int64(c)*int64(len(lengths))); err != nil {
			return err
		}
		starts := make([]int64, height+1)
		for y := range height {
			length := int64(be.Uint16(lengths[size*y:]))
			if size == 4 {
				length = int64(be.Uint32(lengths[size*y:]))
			}
			if pitch := int64(h.pitch()); length*ratio < pitch || length > 2*pitch+ratio {
				return texture.Invalidf("row %d of channel %d has %d bytes, which cannot stand for its %d", y, c, length, pitch)
			}
			starts[y], offset = offset, offset+length
		}
		starts[height], planes[c] = offset, &packed{r, c, h.pitch(), starts}
	}
	return raster.Need(r, "the merged picture", first, offset-first)
}

// packed is a channel whose rows are each coded with PackBits.
type packed struct {
	file           io.ReaderAt
	channel, pitch int
	starts         []int64 // of each row, and of what follows the last
}

// Read fills dst with rows, counted from the top.
func (p *packed) Read(_ context.Context, row int, dst []byte) error {
	starts := p.starts[row : row+len(dst)/p.pitch+1]
	size := int(starts[len(starts)-1] - starts[0])
	buffer, err := alloc.Borrow(size)
	if err != nil {
		return err
	}
	defer alloc.Return(buffer)
	if err := raster.ReadAt(p.file, (*buffer)[:size], starts[0]); err != nil {
		return err
	}
	for i := range starts[1:] {
		if !unpackRow(dst[i*p.pitch:][:p.pitch], (*buffer)[starts[i]-starts[0]:starts[i+1]-starts[0]]) {
			return texture.Invalidf("row %d of channel %d is damaged: it does not decompress to its width", row+i, p.channel)
		}
	}
	return nil
}

// unpackRow reports whether packets fill dst exactly. Each starts with a signed
// byte n: n+1 bytes follow it, or if it is negative, one that stands for 1-n.
func unpackRow(dst, src []byte) bool {
	for len(dst) > 0 && len(src) > 1 {
		switch n := int(int8(src[0])); {
		case n == -128:
			src = src[1:]
		case n >= len(dst) || n+1 >= len(src) || -n >= len(dst):
			return false
		case n >= 0:
			copy(dst, src[1:n+2])
			dst, src = dst[n+1:], src[n+2:]
		default:
			// Whole words may go past the run, but not past the row.
			i := 0
			for word := uint64(src[1]) * 0x0101010101010101; i <= -n && i+8 <= len(dst); i += 8 {
				be.PutUint64(dst[i:], word)
			}
			for ; i <= -n; i++ {
				dst[i] = src[1]
			}
			dst, src = dst[1-n:], src[2:]
		}
	}
	return len(dst) == 0
}
