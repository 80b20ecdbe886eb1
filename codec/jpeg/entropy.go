package jpeg

import (
	"context"
	"io"

	"github.com/texkiln/texkiln/codec/internal/ahead"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/texture"
)

const (
	// bandBlocks is the size that a band aims at when it goes to another
	// goroutine, which costs as much to wake as a few hundred blocks do to decode.
	bandBlocks = 1536
	// bandSlack is how far the inverse DCT may read past a band's last block.
	bandSlack = cpu.MaxLanes * blockSize
)

var coefficientBuffers ahead.Pool[int16]

// A band is a run of strips whose coefficients are complete.
type band struct {
	coefficients []int16
	strips       int
}

// An entropyDecoder fills bands. It reads all the scans side by side, each from
// its own place in the file, so that a progressive picture streams and stays in
// cache as a sequential one does. While it runs ahead it owns the scans and the quirks.
type entropyDecoder struct {
	*header
	file  *io.SectionReader
	strip strip // the next

	bandStrips int
}

// fill decodes the next band.
func (d *entropyDecoder) fill(ctx context.Context, b *band) (last bool, err error) {
	size := d.stripBlocks * blockSize
	if b.coefficients == nil {
		b.coefficients = coefficientBuffers.Get(d.bandStrips*size + bandSlack)
	}
	if d.progressive && d.strip.nonzero == nil {
		d.strip.nonzero = make([]uint64, d.stripBlocks)
	}
	b.strips = min(d.bandStrips, d.strips-d.strip.index)
	for i := range b.strips {
		d.strip.coefficients = b.coefficients[i*size:][:size]
		if err := d.decodeStrip(ctx); err != nil {
			return false, err
		}
	}
	if d.strip.index < d.strips {
		return false, nil
	}
	return true, d.finish()
}

func (d *entropyDecoder) decodeStrip(ctx context.Context) error {
	clear(d.strip.coefficients)
	clear(d.strip.nonzero)
	for _, s := range d.scans {
		if d.strip.index == 0 {
			if err := s.open(ctx, d.file); err != nil {
				return err
			}
		}
		s.bits.in.ctx = ctx
		if err := s.decode(&d.frame, &d.strip); err != nil {
			return err
		}
	}
	d.strip.index++
	return nil
}

// finish looks at what follows each scan's last block.
func (d *entropyDecoder) finish() error {
	for _, s := range d.scans {
		m, left := s.bits.endInterval()
		if s.bits.in.err != nil {
			return s.bits.in.err
		}
		if left == unread {
			return texture.Invalidf("the data of scan %d is damaged: it goes on after the last block", s.number)
		}
		if left == junk || s.junk {
			d.quirks.Add(quirk.BytesAfterBlocks)
		}
		if m == endOfFile {
			d.quirks.Add(quirk.NoEOI)
		}
	}
	return nil
}

// rehearse decodes every strip and throws it away.
func (d *entropyDecoder) rehearse(ctx context.Context) error {
	var b band
	for {
		if last, err := d.fill(ctx, &b); last || err != nil {
			coefficientBuffers.Put(b.coefficients)
			d.strip.index = 0
			return err
		}
	}
}
