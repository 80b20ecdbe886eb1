package png

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/texkiln/texkiln/codec/internal/adler"
	"github.com/texkiln/texkiln/codec/internal/ahead"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/texture"
)

const (
	// bandBytes is the size that a band of short rows aims at.
	bandBytes = 64 << 10
	// surplusBytes is how much may follow the last row, beyond a second picture's worth.
	surplusBytes = 1 << 20
	// inputBytes is the size of one read of the file.
	inputBytes = 32 << 10
)

var buffers ahead.Pool[byte]

// A band is a run of inflated rows of one pass, each after its filter byte.
// Surplus data comes in bands that have no rows.
type band struct {
	data []byte // with room after it for a whole group, as unfiltering needs
	rows int

	last     bool
	hasAdler bool // the last band has the checksum that the file gives
	adler    uint32
	quirks   quirk.List
}

// An inflater is a decompressor and its input. klauspost/compress is fastest
// on a bufio.Reader, whose buffer it reads in place.
type inflater struct {
	in  *bufio.Reader
	out io.Reader
}

var inflaters sync.Pool

// An imageData reads the IDAT chunks as one stream and inflates it into bands.
// While it runs ahead, nothing else may touch it or its chunkReader.
type imageData struct {
	chunks  *chunkReader
	layout  *layout
	wrapped bool // in zlib's header and checksum

	ctx     context.Context // of the running fill, for Read
	readErr error
	z       *inflater

	passes   []pass // those not yet finished
	row      int    // the next one of passes[0]
	inflated int64
	want     int64
}

func newImageData(h *header, chunks *chunkReader) *imageData {
	d := &imageData{chunks: chunks, layout: h.layout, wrapped: !h.apple, passes: h.passes()}
	for _, p := range d.passes {
		d.want += (1 + h.layout.rowBytes(p.width)) * int64(p.height)
	}
	return d
}

// Read returns the data of the IDAT chunks.
func (d *imageData) Read(p []byte) (n int, _ error) {
	for n < len(p) && d.readErr == nil {
		if d.readErr = d.ctx.Err(); d.readErr != nil {
			break
		}
		if d.chunks.left == 0 {
			d.readErr = d.chunks.nextImageChunk()
			continue
		}
		var b []byte
		b, d.readErr = d.chunks.read(len(p) - n)
		n += copy(p[n:], b)
	}
	if n > 0 {
		return n, nil
	}
	return 0, d.readErr
}

func (d *imageData) start() error {
	if d.z, _ = inflaters.Get().(*inflater); d.z == nil {
		in := bufio.NewReaderSize(d, inputBytes)
		d.z = &inflater{in, flate.NewReader(in)}
	} else {
		d.z.in.Reset(d)
		if err := d.z.out.(flate.Resetter).Reset(d.z.in, nil); err != nil {
			return err
		}
	}
	if !d.wrapped {
		return nil
	}
	var head [2]byte
	if _, err := io.ReadFull(d.z.in, head[:]); err != nil {
		return d.explain(err)
	}
	if word := binary.BigEndian.Uint16(head[:]); !adler.IsHeader(word) {
		return texture.Invalidf("the image data starts with %04x, which is not a zlib header", word)
	}
	return nil
}

func (d *imageData) close() {
	if d.z != nil {
		d.z.in.Reset(nil)
		inflaters.Put(d.z)
		d.z = nil
	}
}

// bandRows returns the height of a band, in whole groups.
func bandRows(stride int) int { return max(bandBytes/stride/groupRows, 1) * groupRows }

// fill inflates the next band.
func (d *imageData) fill(ctx context.Context, b *band) (last bool, err error) {
	d.ctx = ctx
	if d.z == nil {
		if err := d.start(); err != nil {
			return false, err
		}
	}
	if len(d.passes) == 0 {
		return d.fillSurplus(b)
	}
	p := d.passes[0]
	stride := 1 + int(d.layout.rowBytes(p.width))
	b.rows = min(bandRows(stride), p.height-d.row)
	if room := (b.rows+groupRows-1)/groupRows*groupRows*stride + groupSlack; cap(b.data) < room {
		buffers.Put(b.data)
		b.data = buffers.Get(room)
	}
	b.data = b.data[:b.rows*stride]
	n, err := io.ReadFull(d.z.out, b.data)
	if d.inflated += int64(n); err != nil {
		return false, d.explain(err)
	}
	if d.row += b.rows; d.row == p.height {
		d.passes, d.row = d.passes[1:], 0
	}
	return false, nil
}

// fillSurplus inflates what follows the last row, which the checksum covers too.
func (d *imageData) fillSurplus(b *band) (last bool, err error) {
	if b.data == nil {
		b.data = buffers.Get(bandBytes)
	}
	n, err := d.z.out.Read(b.data[:cap(b.data)])
	b.data, b.rows = b.data[:n], 0
	if n > 0 {
		d.chunks.quirks.Add(quirk.SurplusRows)
	}
	switch d.inflated += int64(n); {
	case d.inflated > 2*d.want+surplusBytes:
		return false, texture.Invalidf("the image data inflates to over twice the %d bytes that the picture takes", d.want)
	case err == nil:
		return false, nil
	case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return false, d.explain(err)
	}
	return true, d.finish(b, errors.Is(err, io.EOF))
}

// finish reads the checksum, if the stream came to its end, and the rest of the file.
func (d *imageData) finish(b *band, ended bool) error {
	if sum, _ := d.z.in.Peek(4); d.wrapped && ended && len(sum) == 4 {
		b.hasAdler, b.adler = true, binary.BigEndian.Uint32(sum)
	} else if d.wrapped {
		d.chunks.quirks.Add(quirk.NoAdler)
	}
	if rest, _ := io.Copy(io.Discard, d.z.in); rest > 4 { // any error is in readErr
		d.chunks.quirks.Add(quirk.BytesAfterDeflate)
	}
	if !errors.Is(d.readErr, io.EOF) {
		return d.readErr
	}
	b.last, b.quirks = true, d.chunks.quirks
	return nil
}

// explain words an error from the decompressor.
func (d *imageData) explain(err error) error {
	switch {
	case d.readErr != nil && !errors.Is(d.readErr, io.EOF):
		return d.readErr
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return texture.Invalidf("the image data is cut short: it inflates to %d bytes but the picture needs %d", d.inflated, d.want)
	}
	return texture.Invalidf("the image data is damaged: it cannot be inflated past byte %d of %d", d.inflated, d.want)
}
