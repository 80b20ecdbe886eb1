package png

import (
	"context"

	"github.com/texkiln/texkiln/codec/internal/adler"
	"github.com/texkiln/texkiln/codec/internal/ahead"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A rowReader turns bands into rows of pixels.
type rowReader struct {
	unfilterer
	expander expander
	header   *header
	texel    int // bytes, as delivered

	bands *ahead.Queue[band]
	adler adler.Sum

	passes       []pass // those not yet finished
	passRow      int
	data         []byte // what is left of the band
	bandLeft     int    // rows in data
	taken, count int    // rows of the group

	// evenRows is what the first six passes of Adam7 hold. The seventh is the
	// odd rows, which need not be kept.
	evenRows []byte
}

func newRowReader(h *header, format pixel.Format, bands *ahead.Queue[band]) *rowReader {
	return &rowReader{
		unfilterer: newUnfilterer(h), expander: newExpander(h), header: h, texel: format.Pitch(1),
		bands: bands, adler: adler.New(), passes: h.passes(),
	}
}

// pictureRow fills dst with row y. Rows must be asked for in order.
func (r *rowReader) pictureRow(ctx context.Context, dst []byte, y int) error {
	if !r.header.interlaced || y%2 == 1 {
		return r.storedRow(ctx, dst)
	}
	if y == 0 {
		if err := r.readEvenRows(ctx, dst); err != nil {
			return err
		}
	}
	copy(dst, r.evenRows[y/2*len(dst):])
	return nil
}

// storedRow fills dst with the next row in the file.
func (r *rowReader) storedRow(ctx context.Context, dst []byte) error {
	p := &r.passes[0]
	if r.taken == r.count {
		if r.passRow == 0 {
			r.startPass(int(r.header.layout.rowBytes(p.width)))
		}
		if err := r.nextGroup(ctx); err != nil {
			return err
		}
	}
	r.expander.expand(dst, r.rows[r.taken], p.width)
	r.taken++
	if r.passRow++; r.passRow == p.height {
		r.passes, r.passRow = r.passes[1:], 0
	}
	return nil
}

func (r *rowReader) nextGroup(ctx context.Context) error {
	if r.bandLeft == 0 {
		b, err := r.bands.Next(ctx)
		if err != nil {
			return err
		}
		r.adler.Add(b.data)
		r.data, r.bandLeft = b.data, b.rows
	}
	r.taken, r.count = 0, min(r.bandLeft, groupRows)
	err := r.group(r.data, r.count)
	r.data, r.bandLeft = r.data[r.count*r.stride:], r.bandLeft-r.count
	return err
}

// readEvenRows reads the first six passes, with a row of the picture to work in.
func (r *rowReader) readEvenRows(ctx context.Context, scratch []byte) error {
	pitch := len(scratch)
	var err error
	if r.evenRows, err = work.Allocate(ctx, (r.header.height+1)/2*pitch); err != nil {
		return err
	}
	for len(r.passes) > 0 && r.passes[0].dx > 1 {
		p := r.passes[0]
		row := scratch[:p.width*r.texel]
		for y := p.y; y < r.header.height; y += p.dy {
			if err := r.storedRow(ctx, row); err != nil {
				return err
			}
			scatter(r.evenRows[y/2*pitch+p.x*r.texel:], row, r.texel, p.dx*r.texel)
		}
	}
	return nil
}

// scatter copies texels of a size to every step-th byte of dst.
func scatter(dst, src []byte, size, step int) {
	switch size {
	case 1:
		for i, v := range src {
			dst[i*step] = v
		}
	case 2:
		for i := range len(src) / 2 {
			*(*[2]byte)(dst[i*step:]) = [2]byte(src[i*2:])
		}
	case 4:
		for i := range len(src) / 4 {
			*(*[4]byte)(dst[i*step:]) = [4]byte(src[i*4:])
		}
	default:
		for i := range len(src) / 8 {
			*(*[8]byte)(dst[i*step:]) = [8]byte(src[i*8:])
		}
	}
}

// finish reads to the end of the file, checks the Adler-32, and returns the quirks.
func (r *rowReader) finish(ctx context.Context) (quirk.List, error) {
	for {
		b, err := r.bands.Next(ctx)
		if err != nil {
			return nil, err
		}
		r.adler.Add(b.data)
		if !b.last {
			continue
		}
		if b.hasAdler && b.adler != r.adler.Value() {
			return nil, texture.Invalidf("the image data is damaged: its Adler-32 is %08x but should be %08x", r.adler.Value(), b.adler)
		}
		return b.quirks, nil
	}
}
