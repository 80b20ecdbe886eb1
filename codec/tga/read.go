package tga

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/habit"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/turn"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var le = binary.LittleEndian

const headerSize = 18

// The image types, and the bit that marks any of them as run-length coded.
const (
	mapped, trueColor, grey = 1, 2, 3
	runLength               = 8
)

// Bits of the image descriptor.
const (
	alphaBits   = 0x0F
	rightToLeft = 0x10
	topDown     = 0x20
)

// layouts gives the format of each kind of texel, and what it is without alpha.
var layouts = [...]struct {
	kind, bits     byte
	format, opaque pixel.Format
}{
	{trueColor, 32, pixel.BGRA8, pixel.BGRX8},
	{trueColor, 24, pixel.BGR8, pixel.BGR8},
	{trueColor, 16, pixel.BGR5A1, pixel.BGR5X1},
	{trueColor, 15, pixel.BGR5X1, pixel.BGR5X1},
	{grey, 1, pixel.L8, pixel.L8},
	{grey, 8, pixel.L8, pixel.L8},
	{grey, 16, pixel.LA8, pixel.L8},
	{mapped, 8, pixel.P8, pixel.P8},
	{mapped, 16, pixel.RGBA8, pixel.RGBX8},
}

type header struct {
	idLength, mapType, kind   byte
	coded                     bool
	mapFirst, mapLength       int
	mapBits, bits, descriptor byte
	width, height             int
	format, opaque            pixel.Format
}

// parse reports whether b is a header at all.
func parse(b []byte) (header, bool) {
	if len(b) < headerSize {
		return header{}, false
	}
	h := header{
		idLength: b[0], mapType: b[1], kind: b[2] &^ runLength, coded: b[2]&runLength != 0,
		mapFirst: int(le.Uint16(b[3:])), mapLength: int(le.Uint16(b[5:])), mapBits: b[7],
		width: int(le.Uint16(b[12:])), height: int(le.Uint16(b[14:])), bits: b[16], descriptor: b[17],
	}
	for _, l := range layouts {
		if l.kind == h.kind && l.bits == h.bits {
			h.format, h.opaque = l.format, l.opaque
		}
	}
	return h, h.mapType <= 1 && h.format.Valid()
}

// Match reports whether a file that starts with head could be a TGA. The format
// has no signature, so try every other one first.
func Match(head []byte) bool {
	_, ok := parse(head)
	return ok
}

// A Reader is a [texture.Source] for a TGA file.
type Reader struct {
	desc      texture.Desc
	rows      raster.Rows
	mirrored  bool
	quirks    quirk.List
	extension extension
}

// A TexelsError is the refusal of a file whose header is whole, but whose texels are not.
type TexelsError struct {
	Desc texture.Desc // what the header claims
	Err  error
}

func (e *TexelsError) Error() string { return e.Err.Error() }

// Unwrap returns e.Err.
func (e *TexelsError) Unwrap() error { return e.Err }

// NewReader reads the header, and checks it against the limits and the file's
// length. If the picture has alpha, it reads on until it sees some that is not zero.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	var b [headerSize]byte
	if err := raster.ReadPart(r, "the header", b[:], 0); err != nil {
		return nil, err
	}
	h, ok := parse(b[:])
	if !ok {
		return nil, texture.Invalidf("no TGA has map type %d, image type %d and %d bits a texel", b[1], b[2], b[16])
	}
	t := &Reader{desc: raster.Picture(h.format, h.width, h.height), mirrored: h.descriptor&rightToLeft != 0}
	if err := opts.Limits.Check(t.desc); err != nil {
		return nil, err
	}
	start := t.findStart(r, h, habit.Of(opts).SkipUnusedTGAMap)
	var colors [][4]byte
	var convert raster.Convert
	var err error
	if h.kind == mapped {
		if colors, err = readMap(r, h); err != nil {
			return nil, err
		}
		if h.bits == 8 {
			t.desc.Palette = (*pixel.Palette)(colors)
		} else {
			convert = raster.Lookup(2, colors)
		}
	}
	if err := t.findRows(r, h, start, convert); err != nil {
		if errors.Is(err, texture.ErrInvalid) && start <= r.Size() {
			err = &TexelsError{t.desc, err}
		}
		return nil, err
	}
	if !habit.Of(opts).IgnoreTGAFooter {
		if t.extension, err = readExtension(r); err != nil {
			return nil, err
		}
	}
	if !opts.KeepZeroAlpha && !t.extension.alphaMeant {
		if err := t.dropZeroAlpha(r, h, start); err != nil {
			return nil, err
		}
	}
	t.desc.Premultiplied = t.extension.premultiplied && t.desc.Format.HasAlpha()
	return t, nil
}

// findStart returns where the texels start. If the map type says that there is no
// colour map, its fields may hold anything. D3DX passes over such a map all the same.
func (t *Reader) findStart(r *io.SectionReader, h header, skipUnusedMap bool) int64 {
	start, mapSize := int64(headerSize+int(h.idLength)), int64(h.mapLength*bytesOf(h.mapBits))
	if h.mapType == 1 || h.kind == mapped || skipUnusedMap || mapSize == 0 {
		return start + mapSize
	}
	t.quirks.Add(quirk.UnusedMapFields)
	// Only the file's length can show that the map is there after all.
	if end := start + mapSize + int64(h.rowSize())*int64(h.height); !h.coded && raster.Length(r, end+1) == end {
		return start + mapSize
	}
	return start
}

// rowSize returns the bytes in a row that is not coded.
func (h header) rowSize() int {
	if h.bits == 1 {
		return (h.width + 7) / 8
	}
	return bytesOf(h.bits) * h.width
}

func bytesOf(bits byte) int { return (int(bits) + 7) / 8 }

// readMap returns a colour for every index. Those that the file leaves out are opaque white.
func readMap(r *io.SectionReader, h header) ([][4]byte, error) {
	if h.mapLength == 0 || !slices.Contains([]byte{15, 16, 24, 32}, h.mapBits) {
		return nil, texture.Invalidf("the picture needs a colour map, but has %d entries of %d bits", h.mapLength, h.mapBits)
	}
	size := bytesOf(h.mapBits)
	stored := make([]byte, h.mapLength*size)
	if err := raster.ReadPart(r, "the colour map", stored, headerSize+int64(h.idLength)); err != nil {
		return nil, err
	}
	colors := slices.Repeat([][4]byte{{255, 255, 255, 255}}, 1<<h.bits)
	for i := h.mapFirst; i < len(colors) && len(stored) > 0; i, stored = i+1, stored[size:] {
		c := &colors[i]
		if size > 2 {
			copy(c[:], stored[:size])
			c[0], c[2] = c[2], c[0]
			continue
		}
		word := le.Uint16(stored)
		for channel := range 3 {
			field := byte(word >> (10 - 5*channel) & 31)
			c[channel] = field<<3 | field>>2
		}
		if h.mapBits == 16 && word < 0x8000 {
			c[3] = 0
		}
	}
	return colors, nil
}

// findRows checks that the file can hold its rows, and prepares to deliver them through convert.
func (t *Reader) findRows(r *io.SectionReader, h header, start int64, convert raster.Convert) error {
	texel, texels := bytesOf(h.bits), int64(h.width)*int64(h.height)
	size, out, bottomUp := h.rowSize(), t.desc.Format.Pitch(h.width), h.descriptor&topDown == 0
	if h.bits == 1 {
		convert = raster.Unpack(1, 255, 0)
	}
	if !h.coded {
		t.rows = &raster.Plain{File: r, Offset: start, Height: h.height, BottomUp: bottomUp, Size: size, Pitch: size, Out: out, Convert: convert}
		return raster.Need(r, "the picture", start, int64(size)*int64(h.height))
	}
	if h.bits == 1 {
		return texture.Unsupportedf("run-length coding of one bit a texel is not supported")
	}
	if err := raster.Need(r, "even the shortest coding of the picture", start, (texels+127)/128*int64(1+texel)); err != nil {
		return err
	}
	d := &decoder{texel: texel, size: size, convert: convert, quirks: &t.quirks}
	rows := &raster.Coded[packet]{File: r, Offset: start, Height: h.height, BottomUp: bottomUp, Out: out, Decode: d.row, End: d.end}
	t.rows = rows
	return rows.Verify()
}

// shows reports whether some texel's alpha is above zero.
func shows(texels []byte, format pixel.Format, palette *pixel.Palette) bool {
	if format == pixel.P8 {
		return slices.ContainsFunc(texels, func(index byte) bool { return palette[index][3] != 0 })
	}
	return raster.HasAlpha(texels, format)
}

// dropZeroAlpha makes the picture opaque if it would be wholly invisible: many
// programs write zeros where they mean no alpha.
func (t *Reader) dropZeroAlpha(r *io.SectionReader, h header, start int64) error {
	d := &t.desc
	if !d.Format.HasAlpha() || d.Palette != nil && raster.Opaque(d.Palette) {
		return nil
	}
	visible, err := raster.Any(t.rows, d.Format.Pitch(d.Width), d.Height, h.descriptor&topDown == 0, func(strip []byte) bool {
		return shows(strip, d.Format, d.Palette)
	})
	if visible && h.kind != mapped && h.descriptor&alphaBits == 0 {
		t.quirks.Add(quirk.UndeclaredAlpha)
	}
	if visible || err != nil {
		return err
	}
	if h.descriptor&alphaBits == 0 {
		t.quirks.Add(quirk.ZeroAlpha)
	} else {
		t.quirks.Add(quirk.ZeroDeclaredAlpha)
	}
	switch d.Format = h.opaque; d.Format {
	case pixel.P8:
		for i := range d.Palette {
			d.Palette[i][3] = 255
		}
	case pixel.L8:
		return t.findRows(r, h, start, func(dst, src []byte) {
			for i := range dst {
				dst[i] = src[2*i]
			}
		})
	}
	return nil
}

// Describe returns what the file holds.
func (t *Reader) Describe() texture.Desc { return t.desc }

// ReadRows delivers rows, as [texture.Source] describes.
func (t *Reader) ReadRows(ctx context.Context, _, _, row int, dst []byte) error {
	if err := t.rows.Read(ctx, row, dst); err != nil || !t.mirrored {
		return err
	}
	for texels := range slices.Chunk(dst, t.desc.Format.Pitch(t.desc.Width)) {
		turn.Mirror(texels, t.desc.Format.Pitch(1))
	}
	return nil
}

// SRGB reports whether the extension area gives a gamma of 2.2 or 2.4.
func (t *Reader) SRGB() bool { return t.extension.srgb }

// RandomAccess is as [texture.IsRandomAccess] describes.
func (t *Reader) RandomAccess() bool { return raster.IsPlain(t.rows) }

// Forgiven says what the reader forgave. Reading the rows may add to it.
func (t *Reader) Forgiven() quirk.List { return t.quirks }

// Quirks is [Reader.Forgiven] in words.
func (t *Reader) Quirks() []string { return t.quirks.Texts() }

// Close does nothing.
func (t *Reader) Close() error { return nil }
