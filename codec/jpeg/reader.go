package jpeg

import (
	"context"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/texkiln/texkiln/codec/internal/ahead"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

//go:generate go run ./_generate

const (
	// aheadBlocks is how far entropy decoding may run ahead of the rows that were asked for.
	aheadBlocks = 16 << 10
	// parallelBlocks is the least that repays starting a goroutine.
	parallelBlocks = 4 * bandBlocks
)

// Match reports whether a file that starts with head is a JPEG.
func Match(head []byte) bool { return len(head) >= 3 && string(head[:3]) == "\xFF\xD8\xFF" }

// A Reader is a [texture.Source] that decodes one file.
type Reader struct {
	entropy entropyDecoder
	desc    texture.Desc
	quirks  quirk.List
	// indexed says that every scan has been found, and ended that a marker follows the last.
	indexed, ended bool

	bands  *ahead.Queue[band]
	band   []int16 // what is left of the current one
	left   int     // strips in it
	strips int     // transformed so far
	planes []plane // nil before the first ReadRows
	model  colourModel

	next int // row of the picture
	err  error
}

var inputs = sync.Pool{New: func() any { return new(input) }}

func openInput(ctx context.Context, file *io.SectionReader, offset int64) *input {
	in := inputs.Get().(*input)
	in.reset(ctx, file, offset, file.Size())
	return in
}

func (in *input) close() {
	in.ctx, in.file = nil, nil
	inputs.Put(in)
}

// NewReader reads a file's header. The reader must be closed.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	if raster.IsArriving(r) {
		r = io.NewSectionReader(r, 0, findEnd(r))
	}
	h := new(header)
	d := &Reader{entropy: entropyDecoder{header: h, file: r}}
	if err := d.readHeader(); err != nil {
		return nil, err
	}
	d.model, d.quirks = h.colourModel(), slices.Clone(h.quirks)
	d.desc = raster.Picture(pixel.RGBX8, h.width, h.height)
	if d.model == grey {
		d.desc.Format = pixel.L8
	}
	if err := opts.Limits.Check(d.desc); err != nil {
		return nil, err
	}
	h.layOut()
	if remain := r.Size() - h.scans[0].start; remain < h.leastBytes() {
		return nil, texture.Invalidf("the file is cut short: %dx%d pixels need at least %d bytes but %d remain",
			h.width, h.height, h.leastBytes(), remain)
	}
	depth := 1
	d.entropy.bandStrips = 1
	if h.strips*h.stripBlocks >= parallelBlocks && h.strips > 2 && ahead.Parallel(opts.Threads) {
		d.entropy.bandStrips = ceilDiv(bandBlocks, h.stripBlocks)
		depth = max(aheadBlocks/(d.entropy.bandStrips*h.stripBlocks), 3)
	}
	// A coefficient takes two bytes, and the planes hold up to four strips of samples.
	if err := alloc.Check((2*depth*d.entropy.bandStrips + 4) * h.stripBlocks * blockSize); err != nil {
		return nil, err
	}
	d.bands = ahead.New(depth, d.entropy.fill)
	return d, nil
}

// readHeader reads up to the first scan's data, or further if the height is not yet known.
func (d *Reader) readHeader() error {
	h, in := d.entropy.header, openInput(context.Background(), d.entropy.file, 0)
	defer in.close()
	if in.need(3); in.err == nil && !Match(in.data) {
		return texture.Invalidf("the file does not start with JPEG's SOI marker")
	}
	m, _ := in.nextMarker()
	m, err := h.readSegments(in, m)
	switch {
	case err != nil:
	case m == eoi:
		err = texture.Invalidf("the file has no image data")
	case m == endOfFile:
		err = texture.Invalidf("the file is cut short before its image data")
	case h.height == 0:
		d.indexed = true
		d.ended, err = h.readOtherScans(in)
	}
	return err
}

// Describe returns the picture's size, as stored, and its format: L8 or RGBX8.
func (d *Reader) Describe() texture.Desc { return d.desc }

// Orientation returns the Exif orientation, from 1 to 8. It is 1, upright, if
// the file gives none. The rows are delivered as stored whatever it is.
func (d *Reader) Orientation() int { return max(d.entropy.orientation, 1) }

// SRGB reports whether the Exif data gives the colour space as sRGB.
func (d *Reader) SRGB() bool { return d.entropy.srgb }

// Annotate notes the file's colour profile.
func (d *Reader) Annotate(notes *texture.Notes) {
	notes.Space.Profile = strings.Join(d.entropy.profile, "")
}

// Finish reads the rows that remain after those that were asked for, to check the ends of the scans.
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
	if d.err = d.readRows(ctx, dst); d.err != nil || d.next == d.desc.Height {
		d.release()
		d.quirks = d.entropy.quirks
	}
	return d.err
}

func (d *Reader) readRows(ctx context.Context, dst []byte) error {
	if d.planes == nil {
		if err := d.start(ctx); err != nil {
			return err
		}
	}
	var rows [maxComponents][]byte
	for pitch := d.desc.Format.Pitch(d.desc.Width); len(dst) > 0; dst = dst[pitch:] {
		for i := range d.planes {
			p := &d.planes[i]
			near, far := p.sourceRows(d.next)
			if max(near, far) >= d.strips*blockEdge*p.v {
				if err := d.nextStrip(ctx); err != nil {
					return err
				}
			}
			rows[i] = p.row(d.next, near, far)
		}
		d.model.convert(dst, &rows, d.desc.Width)
		d.next++
	}
	return nil
}

// start finds the scans and makes the planes.
func (d *Reader) start(ctx context.Context) (err error) {
	h, size := d.entropy.header, d.entropy.file.Size()
	// A single scan needs no index, but the search shows whether it ends before any trailer.
	if !d.indexed && (!h.exact() || ahead.Doubtful(d.desc, size, false) && !d.endsInEOI()) {
		in := openInput(ctx, d.entropy.file, h.scans[0].start)
		defer in.close()
		if d.ended, err = h.readOtherScans(in); err != nil {
			return err
		}
		d.indexed = true
	}
	if ahead.Doubtful(d.desc, size, d.ended || !d.indexed) {
		if err := d.entropy.rehearse(ctx); err != nil {
			return err
		}
	}
	d.planes = make([]plane, len(h.components))
	for i := range d.planes {
		d.planes[i] = newPlane(&h.frame, &h.components[i])
	}
	return nil
}

func (d *Reader) endsInEOI() bool {
	var tail [2]byte
	n, _ := d.entropy.file.ReadAt(tail[:], d.entropy.file.Size()-2)
	return n == 2 && tail == [2]byte{0xFF, byte(eoi)}
}

func (d *Reader) nextStrip(ctx context.Context) error {
	if d.left == 0 {
		b, err := d.bands.Next(ctx)
		if err != nil {
			return err
		}
		d.band, d.left = b.coefficients, b.strips
	}
	for i := range d.planes {
		d.planes[i].transform(d.strips, d.band)
	}
	d.band = d.band[d.entropy.stripBlocks*blockSize:]
	d.left, d.strips = d.left-1, d.strips+1
	return nil
}

// Close ends the goroutine that decodes ahead, if there is one, and waits for it.
func (d *Reader) Close() error {
	d.release()
	d.err = fs.ErrClosed
	return nil
}

func (d *Reader) release() {
	for _, b := range d.bands.Close() {
		coefficientBuffers.Put(b.coefficients)
	}
	for _, s := range d.entropy.scans {
		s.release()
	}
	for _, p := range d.planes {
		sampleBuffers.Put(p.buffer)
	}
	d.planes, d.band = nil, nil
}
