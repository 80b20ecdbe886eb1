package bmp

import (
	"context"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Reader is a [texture.Source] for a BMP or a DIB.
type Reader struct {
	desc   texture.Desc
	rows   raster.Rows
	quirks quirk.List

	guessedAlpha bool
}

// GuessedAlpha reports whether alpha is the fourth byte of plain 32-bit texels, which Windows ignores.
func (b *Reader) GuessedAlpha() bool { return b.guessedAlpha }

// A WrapperError is the refusal of a BMP that only wraps a JPEG or a PNG.
// Package codec reads such a file.
type WrapperError struct {
	File *io.SectionReader // the one inside
	PNG  bool
}

func (*WrapperError) Error() string { return "this BMP only wraps a JPEG or a PNG" }

// Unwrap returns [texture.ErrUnsupported].
func (*WrapperError) Unwrap() error { return texture.ErrUnsupported }

// NewReader reads the header, and checks it against the limits and the file's
// length. Plain 32-bit texels have alpha only if some fourth byte is not zero,
// so it reads on until it sees one.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	b := new(Reader)
	h, err := readHeader(r, &b.quirks)
	if err != nil {
		return nil, err
	}
	if h.compression == jpeg || h.compression == png {
		return nil, &WrapperError{io.NewSectionReader(r, h.texelsAt, max(r.Size()-h.texelsAt, 0)), h.compression == png}
	}
	if err := h.check(); err != nil {
		return nil, err
	}
	format, convert, err := h.layout()
	if err != nil {
		return nil, err
	}
	b.desc = raster.Picture(format, h.width, h.height)
	if err := opts.Limits.Check(b.desc); err != nil {
		return nil, err
	}
	if format == pixel.P8 {
		if b.desc.Palette, err = readPalette(r, h); err != nil {
			return nil, err
		}
	}
	switch {
	case h.blocks.Valid():
		err = b.findBlocks(r, h)
	case h.compression == plain || h.compression == bitFields:
		err = b.findPlainRows(r, h, convert)
	default:
		err = b.findCodedRows(r, h)
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (h header) layout() (pixel.Format, raster.Convert, error) {
	switch {
	case h.blocks.Valid():
		return h.blocks, nil, nil
	case h.compression == bitFields:
		return h.masks.Layout(h.bits / 8)
	case h.bits < 8:
		return pixel.P8, raster.Unpack(h.bits, 1, 0), nil
	}
	return [...]pixel.Format{pixel.P8, pixel.BGR5X1, pixel.BGR8, pixel.BGRA8}[h.bits/8-1], nil, nil
}

func readPalette(r *io.SectionReader, h header) (*pixel.Palette, error) {
	palette := pixel.NewPalette()
	if h.entries == 0 {
		return nil, texture.Invalidf("the picture needs a palette, but the file leaves no room for one")
	}
	stored := make([]byte, min(h.entries, len(palette))*h.entrySize)
	if err := raster.ReadPart(r, "the palette", stored, h.paletteAt); err != nil {
		return nil, err
	}
	for i := 0; len(stored) > 0; i, stored = i+1, stored[h.entrySize:] {
		palette[i] = [4]byte{stored[2], stored[1], stored[0], 255}
	}
	return palette, nil
}

// findBlocks prepares to deliver blocks in the order in which they are stored, as
// texconv does. That is also the order in which a simulator wants them in a DDS.
func (b *Reader) findBlocks(r *io.SectionReader, h header) error {
	pitch := h.blocks.Pitch(h.width)
	b.rows = &raster.Plain{File: r, Offset: h.texelsAt, Size: pitch, Pitch: pitch, Out: pitch}
	return raster.Need(r, "the picture", h.texelsAt, b.desc.Bytes())
}

func (b *Reader) findPlainRows(r *io.SectionReader, h header, convert raster.Convert) error {
	size, pitch := rowSize(h.width, h.bits)
	if err := raster.Need(r, "the picture", h.texelsAt, int64(pitch)*int64(h.height)); err != nil {
		return err
	}
	out := b.desc.Format.Pitch(h.width)
	b.rows = &raster.Plain{File: r, Offset: h.texelsAt, Height: h.height, BottomUp: h.bottomUp, Size: size, Pitch: pitch, Out: out, Convert: convert}
	if h.compression != plain || h.bits != 32 {
		return nil
	}
	hasAlpha, err := raster.Any(b.rows, out, h.height, h.bottomUp, func(strip []byte) bool { return raster.HasAlpha(strip, pixel.BGRA8) })
	if b.guessedAlpha = hasAlpha; !hasAlpha {
		b.desc.Format = pixel.BGRX8
	}
	return err
}

func (b *Reader) findCodedRows(r *io.SectionReader, h header) error {
	// A run takes two bytes and colours at most 255 texels, so allow 128 a byte. Commands
	// that skip texels can cover any number, but are no evidence of a large picture.
	if err := raster.CheckDensity(b.desc, r.Size(), 128); err != nil {
		return err
	}
	d := &decoder{width: h.width, bits: h.bits, texel: b.desc.Format.Pitch(1), quirks: &b.quirks}
	rows := &raster.Coded[position]{File: r, Offset: h.texelsAt, Height: h.height, BottomUp: h.bottomUp, Out: d.texel * h.width, Decode: d.row, End: d.end}
	b.rows = rows
	return rows.Verify()
}

// Describe returns what the file holds.
func (b *Reader) Describe() texture.Desc { return b.desc }

// ReadRows delivers rows, as [texture.Source] describes.
func (b *Reader) ReadRows(ctx context.Context, _, _, row int, dst []byte) error {
	return b.rows.Read(ctx, row, dst)
}

// RandomAccess is as [texture.IsRandomAccess] describes.
func (b *Reader) RandomAccess() bool { return raster.IsPlain(b.rows) }

// Forgiven says what the reader forgave. Reading the rows may add to it.
func (b *Reader) Forgiven() quirk.List { return b.quirks }

// Quirks is [Reader.Forgiven] in words.
func (b *Reader) Quirks() []string { return b.quirks.Texts() }

// Close does nothing.
func (b *Reader) Close() error { return nil }
