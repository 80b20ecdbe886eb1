package png

import (
	"bufio"
	"context"
	"io"
	"io/fs"
	"math"
	"slices"
	"sync"

	"github.com/texkiln/texkiln/codec/internal/ahead"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

//go:generate go run ./_generate

const (
	// aheadBytes is how far inflating may run ahead of the rows that were asked for.
	aheadBytes = 4 << 20
	// parallelBytes is the least image data that repays starting a goroutine.
	parallelBytes = 256 << 10
	// maxWidth keeps the offsets within a group of rows in 31 bits.
	maxWidth = 1 << 23
)

// Match reports whether a file that starts with head is a PNG.
func Match(head []byte) bool {
	return len(head) >= len(signature) && string(head[:len(signature)]) == signature
}

// A Reader is a [texture.Source] that decodes one file.
type Reader struct {
	header
	desc   texture.Desc
	quirks quirk.List
	file   *io.SectionReader
	hasEnd bool
	space  func() texture.Space

	data  *imageData
	bands *ahead.Queue[band]
	rows  *rowReader // nil before the first ReadRows

	next int // row of the picture
	err  error
}

// NewReader reads a file's header. The reader must be closed.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	if raster.IsArriving(r) {
		r = io.NewSectionReader(r, 0, findEnd(r))
	}
	chunks := &chunkReader{
		in:     bufio.NewReaderSize(io.NewSectionReader(r, 0, r.Size()), int(min(r.Size(), inputBytes))),
		remain: r.Size(),
	}
	d := &Reader{file: r}
	d.space = sync.OnceValue(d.readSpace)
	if err := d.read(chunks); err != nil {
		return nil, err
	}
	d.desc, d.quirks = d.describe(), slices.Clone(chunks.quirks)
	if err := opts.Limits.Check(d.desc); err != nil {
		return nil, err
	}
	if d.width > maxWidth {
		return nil, texture.Unsupportedf("rows of %d pixels are too long to decode", d.width)
	}
	d.data = newImageData(&d.header, chunks)
	if d.data.want/raster.DeflateRatio > chunks.remain {
		return nil, texture.Invalidf("the file is cut short: %dx%d pixels cannot inflate from the %d bytes that remain",
			d.width, d.height, chunks.remain)
	}
	var err error
	if d.hasEnd, err = checkEnd(r, r.Size()-chunks.remain-chunkHeadBytes); err != nil {
		return nil, err
	}
	depth, stride := 1, 1+int(d.layout.rowBytes(d.width))
	if d.data.want >= parallelBytes && d.height > groupRows && ahead.Parallel(opts.Threads) {
		depth = max(aheadBytes/(bandRows(stride)*stride), 3)
	}
	// Beside the bands, unfiltering holds a group of rows of its own.
	if err := alloc.Check(int64(depth+1) * int64(bandRows(stride)) * int64(stride)); err != nil {
		return nil, err
	}
	d.bands = ahead.New(depth, d.data.fill)
	return d, nil
}

// Describe returns the picture's size and format. A palette or a transparent
// colour is kept; samples of fewer than eight bits are widened to a byte.
func (d *Reader) Describe() texture.Desc { return d.desc }

// SRGB reports whether the file says that its colours are sRGB, by an sRGB
// chunk or a gamma of 1/2.2.
func (d *Reader) SRGB() bool { return d.srgb }

// Finish reads the rows that remain after those that were asked for, to check the checksums.
func (d *Reader) Finish(ctx context.Context) error { return ahead.Finish(ctx, d, d.next) }

// Forgiven says what was wrong or odd in the file and was forgiven. The list is
// complete once the last row has been read.
func (d *Reader) Forgiven() quirk.List { return d.quirks }

// Quirks is [Reader.Forgiven] in words.
func (d *Reader) Quirks() []string { return d.quirks.Texts() }

// ReadRows decodes rows into dst, as [texture.Source] describes. After an
// error, every call returns that error.
func (d *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if d.err != nil {
		return d.err
	}
	if err := ahead.CheckRows(d.desc, d.next, item, level, row, dst); err != nil || len(dst) == 0 {
		return err
	}
	if d.err = d.readRows(ctx, dst); d.err != nil || d.next == d.height {
		d.release()
	}
	return d.err
}

func (d *Reader) readRows(ctx context.Context, dst []byte) error {
	if d.rows == nil {
		if ahead.Doubtful(d.desc, d.file.Size(), d.hasEnd) {
			if err := d.rehearse(ctx); err != nil {
				return err
			}
		}
		d.rows = newRowReader(&d.header, d.desc.Format, d.bands)
	}
	for pitch := d.desc.Format.Pitch(d.width); len(dst) > 0; dst = dst[pitch:] {
		if err := d.rows.pictureRow(ctx, dst[:pitch], d.next); err != nil {
			return err
		}
		d.next++
	}
	if d.next < d.height {
		return nil
	}
	quirks, err := d.rows.finish(ctx)
	if err == nil {
		d.quirks = quirks
	}
	return err
}

// rehearse inflates the image data and throws it away.
func (d *Reader) rehearse(ctx context.Context) error {
	trial, err := NewReader(d.file, texture.ReadOptions{Limits: texture.Limits{MaxEdge: math.MaxInt, MaxBytes: d.desc.Bytes()}, Threads: 1})
	if err != nil {
		return err
	}
	defer trial.release()
	for {
		if b, err := trial.bands.Next(ctx); err != nil || b.last {
			return err
		}
	}
}

// Close ends the goroutine that inflates, if there is one, and waits for it.
func (d *Reader) Close() error {
	d.release()
	d.err = fs.ErrClosed
	return nil
}

func (d *Reader) release() {
	for _, b := range d.bands.Close() {
		buffers.Put(b.data)
	}
	d.data.close()
	if d.rows != nil {
		buffers.Put(d.rows.buffer)
		d.rows = nil
	}
}
