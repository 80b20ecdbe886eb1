package tiff

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/ahead"
	"github.com/texkiln/texkiln/codec/internal/ifd"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/colorspace"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Match reports whether a file that starts with head is a TIFF.
func Match(head []byte) bool {
	return len(head) >= 4 && slices.Contains([]string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, string(head[:4]))
}

// A Reader is a [texture.Source] for a TIFF file.
type Reader struct {
	desc        texture.Desc
	quirks      quirk.List
	orientation int
	srgb        bool
	offset      int64          // of the directory
	following   *ifd.Directory // the next page, if there is one
	profile     []byte
	grid        *grid
	texels      *unpacker

	streams []stream // one for each plane
	stored  []byte   // a row of a block
	band    []byte   // a row of tiles, or one row of a strip
	ready   []byte   // the part of it not yet delivered
	next    int      // row of the picture
	err     error
}

// NewReader reads the directory, and checks it against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	d, err := ifd.Read(r)
	if err != nil {
		return nil, err
	}
	return readPage(r, d, opts)
}

// Following yields a reader for each later page, other than smaller copies and masks. An error is the last.
func (t *Reader) Following(opts texture.ReadOptions) iter.Seq2[*Reader, error] {
	return func(yield func(*Reader, error) bool) {
		seen := map[int64]bool{t.offset: true} // the pages may form a loop
		for d := t.following; d != nil && !seen[d.Offset()]; {
			seen[d.Offset()] = true
			page, err := readPage(t.grid.file, d, opts)
			if !yield(page, err) || err != nil {
				return
			}
			d = page.following
		}
	}
}

func readPage(r *io.SectionReader, d *ifd.Directory, opts texture.ReadOptions) (*Reader, error) {
	s, err := findScheme(d)
	if err != nil {
		return nil, err
	}
	h, err := readHeader(d, s)
	if err != nil {
		return nil, err
	}
	t, l := &Reader{offset: d.Offset()}, h.layout()
	if t.desc, err = h.describe(d, l.format, &t.quirks); err != nil {
		return nil, err
	}
	if err := opts.Limits.Check(t.desc); err != nil {
		return nil, err
	}
	if t.grid, err = readGrid(r, d, &h, s); err != nil {
		return nil, err
	}
	// A row of a block is held as it is stored, and widened to a byte a sample.
	if err := alloc.Check(int64(t.grid.pitch) * int64(1+max(8/h.bits, 1))); err != nil {
		return nil, err
	}
	t.texels, t.streams, t.stored = newUnpacker(&h, l, t.grid), make([]stream, t.grid.planes), make([]byte, t.grid.pitch)
	for i := range t.streams {
		t.streams[i].quirks = &t.quirks
	}
	if t.following, err = nextPage(d); err != nil {
		return nil, err
	} else if t.following != nil {
		t.quirks.Add(quirk.MorePages)
	}
	if t.profile = d.Bytes(tagProfile, colorspace.MaxProfile); errors.Is(d.Err(), texture.ErrInvalid) {
		t.profile = []byte(colorspace.Damaged) // which does the texels no harm
	} else if d.Err() != nil {
		return nil, d.Err()
	}
	if t.orientation, err = ifd.Orientation(r); err != nil {
		return nil, err
	}
	if t.srgb, err = ifd.SRGB(r); err != nil {
		return nil, err
	}
	return t, nil
}

// SRGB reports whether the Exif data gives the colour space as sRGB.
func (t *Reader) SRGB() bool { return t.srgb }

// Describe returns what the file holds.
func (t *Reader) Describe() texture.Desc { return t.desc }

// Orientation returns the field of that name, from 1 to 8. The rows are
// delivered as stored whatever it is.
func (t *Reader) Orientation() int { return t.orientation }

// ReadRows delivers rows, as [texture.Source] describes. After an error, every
// call returns that error.
func (t *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if t.err != nil {
		return t.err
	}
	if err := ahead.CheckRows(t.desc, t.next, item, level, row, dst); err != nil {
		return err
	}
	if t.band == nil && ahead.Doubtful(t.desc, t.grid.file.Size(), true) {
		t.err = t.rehearse(ctx)
	}
	for pitch := t.desc.Format.Pitch(t.desc.Width); len(dst) > 0 && t.err == nil; {
		if len(t.ready) == 0 {
			t.err = t.fillBand(ctx)
		}
		n := copy(dst, t.ready)
		dst, t.ready, t.next = dst[n:], t.ready[n:], t.next+n/pitch
	}
	return t.err
}

// fillBand decodes on from the next row.
func (t *Reader) fillBand(ctx context.Context) error {
	g, rows, pitch := t.grid, 1, t.desc.Width*t.texels.texelBytes
	if g.across > 1 {
		rows = min(g.height, t.desc.Height-t.next)
	}
	if t.band == nil {
		var err error
		if t.band, err = alloc.Zeroed(rows * pitch); err != nil {
			return err
		}
	}
	step := g.width * t.texels.texelBytes
	for i := range g.across * g.planes {
		column, plane := i/g.planes, i%g.planes
		s := &t.streams[plane]
		if t.next%g.height == 0 {
			if err := s.open(g, (plane*g.down+t.next/g.height)*g.across+column); err != nil {
				return err
			}
		}
		for y := range rows {
			if err := s.readRow(ctx, t.stored); err != nil {
				return err
			}
			t.texels.unpack(t.band[y*pitch:][column*step:min((column+1)*step, pitch)], t.stored, plane)
		}
	}
	t.ready = t.texels.finish(t.band[:rows*pitch])
	return nil
}

// rehearse decompresses every block and keeps nothing. It starts with the last,
// where a writer that failed would have stopped.
func (t *Reader) rehearse(ctx context.Context) (err error) {
	s := &t.streams[0]
	for block := len(t.grid.offsets) - 1; block >= 0 && err == nil; block-- {
		for err = s.open(t.grid, block); s.left > 0 && err == nil; {
			err = s.readRow(ctx, t.stored)
		}
	}
	return err
}

// Finish reads the rows that remain after those that were asked for, to check the checksums and endings.
func (t *Reader) Finish(ctx context.Context) error { return ahead.Finish(ctx, t, t.next) }

// Annotate adds the file's colour profile to notes. The rows are delivered without it.
// One channel of floats, such as of elevations, is data.
func (t *Reader) Annotate(n *texture.Notes) {
	n.Space.Profile = string(t.profile)
	if h := t.grid.header; h.kind == float && h.samples == 1 {
		n.Kind = recipe.Data
	}
}

// Forgiven says what the reader forgave. Reading the rows may add to it.
func (t *Reader) Forgiven() quirk.List { return t.quirks }

// Quirks is [Reader.Forgiven] in words.
func (t *Reader) Quirks() []string { return t.quirks.Texts() }

// Close frees what the decompressors hold.
func (t *Reader) Close() error {
	for i := range t.streams {
		t.streams[i].close()
	}
	return nil
}
