package dds

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/texkiln/texkiln/codec/internal/habit"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/internal/remap"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Match reports whether a file that starts with head is a DDS.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// A Reader is a [texture.Source] for a DDS file. It reads only the levels that
// it is asked for.
type Reader struct {
	source  texture.Source
	quirks  quirk.List
	normals bool

	// These are for writing the file again.
	file   *io.SectionReader
	header *header
	levels *levels
}

// NewReader reads the header, and checks it against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	reader := &Reader{file: r, header: h}
	s := survey{header: h, opts: opts, quirks: &reader.quirks}
	if h.extended() {
		s.storage, err = dxgiStorage(h.dxgi, s.quirks)
	} else {
		s.storage, err = legacyStorage(h, body{r, headerSize}, s.quirks)
	}
	if lacking, ok := errors.AsType[*texture.FormatError](err); ok {
		// The shape is found as for any format, as far as that goes.
		s.storage.format, s.body = pixel.R8, body{r, int64(h.length())}
		_ = s.findShape()
		s.desc.Format = pixel.Unknown
		lacking.Desc = s.desc
	}
	if err != nil {
		return nil, err
	}
	if h.tool == fourCC("NVTT") && h.format.flags&nvidiaSRGB != 0 && !habit.Of(opts).IgnoreDDSToolMarks {
		s.storage.format = s.storage.format.WithSRGB(true)
	}
	reader.normals = h.format.flags&nvidiaNormal != 0 && !s.storage.format.Info().SRGB
	start := int64(h.length())
	var palette *pixel.Palette
	if s.storage.format.Class() == pixel.Indexed {
		var entries [4 * len(palette)]byte
		if err := raster.ReadPart(r, "the palette", entries[:], start); err != nil {
			return nil, err
		}
		palette, start = new(pixel.Palette), start+int64(len(entries))
		for i := range palette {
			palette[i] = [4]byte(entries[4*i:])
		}
	}
	s.body = body{r, start}
	if err := s.run(); err != nil {
		return nil, err
	}
	s.desc.Palette = palette
	reader.levels = &levels{desc: s.desc, storage: s.storage, start: start, itemSize: s.itemSize, rows: raster.Plain{File: r, Convert: s.storage.convert}}
	reader.source = reader.levels
	m := remap.Map{Swizzle: s.storage.swizzle}
	if !habit.Of(opts).IgnoreDDSToolMarks {
		m.Encoding = h.gimp.apply(s.desc.Format, s.quirks)
	}
	if m != (remap.Map{}) {
		if reader.source, err = remap.New(reader.source, m, opts.Limits); err != nil {
			return nil, err
		}
	}
	return reader, nil
}

// Describe returns what the file holds.
func (r *Reader) Describe() texture.Desc { return r.source.Describe() }

// ReadRows delivers rows, as [texture.Source] describes.
func (r *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	return r.source.ReadRows(ctx, item, level, row, dst)
}

// RandomAccess is as [texture.IsRandomAccess] describes.
func (r *Reader) RandomAccess() bool { return texture.IsRandomAccess(r.source) }

// Locate says where a level lies in the file, as that of package codec does.
func (r *Reader) Locate(item, level int) (offset, size int64) {
	l, isPlain := r.source.(*levels)
	if !isPlain || l.storage.convert != nil || l.storage.planar || l.storage.aligned || l.storage.badTails {
		return 0, 0
	}
	before := l.desc.Offset(0, level)
	return l.start + int64(item)*l.itemSize + before, l.desc.Offset(1, 0) - before
}

// Annotate notes the flag with which NVIDIA's tools mark a normal map.
func (r *Reader) Annotate(notes *texture.Notes) {
	if r.normals {
		notes.Kind = recipe.NormalMap
	}
}

// Forgiven says what the reader forgave.
func (r *Reader) Forgiven() quirk.List { return r.quirks }

// Quirks is [Reader.Forgiven] in words.
func (r *Reader) Quirks() []string { return r.quirks.Texts() }

// Close does nothing.
func (r *Reader) Close() error { return nil }

// levels delivers the rows that follow the header.
type levels struct {
	desc            texture.Desc
	storage         storage
	start, itemSize int64
	rows            raster.Plain
}

func (l *levels) Describe() texture.Desc { return l.desc }
func (l *levels) RandomAccess() bool     { return true }

func (l *levels) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	d, s, rows := l.desc, l.storage, l.rows
	width, height, _ := d.Size(level)
	for s.badTails && isTail(d, level) {
		level--
	}
	rows.Offset = l.start + int64(item)*l.itemSize + s.chain(d, level)
	rows.Size, rows.Pitch = s.row(width)
	rows.Out = d.Format.Pitch(width)
	if s.planar {
		return l.readPlanes(ctx, rows, height, row, dst)
	}
	return rows.Read(ctx, row, dst)
}

// readPlanes weaves rows of Y with rows of U and V, each of which serves two.
func (l *levels) readPlanes(ctx context.Context, rows raster.Plain, height, row int, dst []byte) error {
	size := l.storage.bits / 8
	rows.Out = rows.Size
	both, err := alloc.Dirty(2 * rows.Size)
	if err != nil {
		return err
	}
	luma, chroma := both[:rows.Size], both[rows.Size:]
	for ; len(dst) > 0; row++ {
		slice, y := row/height*(height+(height+1)/2), row%height
		if err := rows.Read(ctx, slice+y, luma); err != nil {
			return err
		}
		if err := rows.Read(ctx, slice+height+y/2, chroma); err != nil {
			return err
		}
		for i := range luma {
			at := i + i&^(size-1)
			dst[at], dst[at+size] = luma[i], chroma[i]
		}
		dst = dst[2*len(luma):]
	}
	return nil
}
