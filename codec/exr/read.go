package exr

//go:generate go run ./_generate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"image"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/ahead"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var le = binary.LittleEndian

// Match reports whether a file that starts with head is an OpenEXR file.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// A Reader is a [texture.Source] for an OpenEXR file.
type Reader struct {
	picture
	desc    texture.Desc
	quirks  quirk.List
	levels  []*level
	threads int

	rows  raster.Rows // of the level that is being read
	level int
	next  int // row of that level
}

// NewReader reads the headers and the table of chunks, and checks them against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	parts, err := readParts(r)
	if err != nil {
		return nil, err
	}
	layers := layersOf(parts)
	layer, err := pick(layers, opts.Layer)
	if err == nil {
		err = layer.part.check()
	}
	if err != nil {
		return nil, err
	}
	e := &Reader{picture: picture{part: layer.part, file: r}, threads: opts.Threads}
	if e.layout, err = layer.layout(); err != nil {
		return nil, err
	}
	e.levels = e.part.levels()
	e.desc = raster.Picture(e.format(), e.display.Dx(), e.display.Dy())
	e.desc.Levels, e.desc.Premultiplied = len(e.levels), e.hasAlpha() && e.kind != unsigned
	if e.chroma {
		e.desc.Format, e.kind = pixel.RGBA16F, float
	}
	if err := e.checkSize(opts.Limits); err != nil {
		return nil, err
	}
	if err := e.readOffsets(r, e.levels); err != nil {
		return nil, err
	}
	if len(layers) > 1 && opts.Layer == "" {
		e.quirks.Add(quirk.OtherLayers, layer.name(), names(layers))
	}
	if e.data != e.display {
		e.quirks.Add(quirk.DataWindow, e.data.Dx(), e.data.Dy(), e.data.Min.Sub(e.display.Min))
	}
	return e, nil
}

// dataDesc describes the texels that the file holds.
func (e *Reader) dataDesc() texture.Desc {
	return raster.Picture(e.desc.Format, e.data.Dx(), e.data.Dy())
}

func (e *Reader) checkSize(limits texture.Limits) error {
	if err := cmp.Or(limits.Check(e.desc), limits.Check(e.dataDesc())); err != nil {
		return err
	}
	// Nothing in the file vouches for the texels around the data.
	const trusted, mostEmpty = 512 << 20, 64
	if e.desc.Bytes() > trusted && e.desc.Bytes()/mostEmpty > e.dataDesc().Bytes() {
		return texture.Invalidf("a display window of %dx%d is too large for data of %dx%d", e.desc.Width, e.desc.Height, e.data.Dx(), e.data.Dy())
	}
	// A chunk is decompressed with all of its channels, wanted or not.
	chunk := e.levels[0].chunk
	most := min(max(cmp.Or(limits.MaxBytes, texture.DefaultMaxBytes), raster.Trusted), math.MaxInt32/4)
	if bytes := e.plainBytes(image.Rectangle{Max: chunk}); bytes > most {
		return texture.Unsupportedf("a chunk of %dx%d with %d channels takes %d bytes, past the limit of %d", chunk.X, chunk.Y, len(e.channels), bytes, most)
	}
	return nil
}

// Describe returns what the file holds.
func (e *Reader) Describe() texture.Desc { return e.desc }

// ReadRows delivers rows, as [texture.Source] describes.
func (e *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if level < 0 || level >= e.desc.Levels {
		return texture.Invalidf("there is no level %d in %v", level, e.desc)
	}
	if e.rows == nil || level != e.level {
		if err := e.open(ctx, level); err != nil {
			return err
		}
	}
	width, height, _ := e.desc.Size(level)
	if err := cmp.Or(ctx.Err(), ahead.CheckRows(raster.Picture(e.desc.Format, width, height), e.next, item, 0, row, dst)); err != nil {
		return err
	}
	err := e.rows.Read(ctx, row, dst)
	if err == nil {
		e.next += len(dst) / e.desc.Format.Pitch(width)
	}
	return err
}

// open prepares to deliver a level.
func (e *Reader) open(ctx context.Context, level int) error {
	chunks := &bands{picture: &e.picture, level: e.levels[level], threads: e.threads}
	if level == 0 && ahead.Doubtful(e.dataDesc(), e.file.Size(), true) {
		if err := chunks.decodeRows(ctx, 0, e.data.Dy(), nil); err != nil {
			return err
		}
	}
	e.rows, e.level, e.next = chunks, level, 0
	if e.chroma {
		e.rows = &coloured{rows: e.rows, size: e.data.Size(), weights: luminanceWeights(e.primaries)}
	}
	if e.data != e.display {
		empty := make([]byte, e.desc.Format.Pitch(1))
		if one := ones[e.kind]; len(e.sources) == 4 && !e.hasAlpha() {
			if e.chroma {
				one = ones[half]
			}
			copy(empty[len(empty)-len(one):], one)
		}
		e.rows = &framed{rows: e.rows, format: e.desc.Format, data: e.data, display: e.display, empty: empty}
	}
	return nil
}

// Annotate adds the file's primaries to notes, though the rows are delivered as stored.
// One channel, such as of heights, is data, and so are vectors.
func (e *Reader) Annotate(n *texture.Notes) {
	if n.Space.Primaries = e.primaries; e.isData {
		n.Kind = recipe.Data
	}
}

// Forgiven says what the reader forgave.
func (e *Reader) Forgiven() quirk.List { return e.quirks }

// Quirks is [Reader.Forgiven] in words.
func (e *Reader) Quirks() []string { return e.quirks.Texts() }

// Close does nothing.
func (e *Reader) Close() error { return nil }
