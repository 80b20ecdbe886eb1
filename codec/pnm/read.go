package pnm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var le = binary.LittleEndian

// A Reader is a [texture.Source] for a portable map of any kind. Samples are
// scaled to fill 8 bits, or 16 if the maximum value is above 255.
type Reader struct {
	header
	desc   texture.Desc
	rows   raster.Rows
	quirks quirk.List
}

// NewReader reads the header, and checks it against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	in := raster.NewWindow(r, 0)
	h, err := readHeader(in)
	if err = cmp.Or(in.Err(), err); err != nil {
		return nil, err
	}
	p := &Reader{header: h, desc: raster.Picture(h.format(), h.width, h.height)}
	if err := opts.Limits.Check(p.desc); err != nil {
		return nil, err
	}
	if h.text {
		err = p.findText(r, in.Offset())
	} else {
		err = p.findBinary(r, in)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Annotate marks one channel of floats as data, such as heights, since it is delivered as four.
func (p *Reader) Annotate(notes *texture.Notes) {
	if p.float != 0 && p.channels == 1 {
		notes.Kind = recipe.Data
	}
}

// sampleSize returns the bytes in a binary sample.
func (h header) sampleSize() int {
	if h.maxValue > 255 {
		return 2
	}
	return max(h.float, 1)
}

func (h header) format() pixel.Format {
	switch h.float {
	case 4:
		return pixel.RGBA32F
	case 2:
		return pixel.RGBA16F
	}
	return [2][2]pixel.Format{{pixel.L8, pixel.RGB8}, {pixel.L16, pixel.RGBA16}}[h.sampleSize()-1][h.channels/3]
}

func (p *Reader) findBinary(r *io.SectionReader, in *raster.Window) error {
	size := p.width * p.channels * p.sampleSize()
	convert := p.converter()
	if p.bitmap {
		size, convert = (p.width+7)/8, raster.Unpack(1, 255, 255)
	}
	start, need := in.Offset()+1, int64(size)*int64(p.height)
	rows := &raster.Plain{File: r, Height: p.height, BottomUp: p.float > 0, Size: size, Pitch: size, Out: p.desc.Format.Pitch(p.width), Convert: convert}
	// One byte of white space ends the header, so a line feed after it could be a sample.
	if in.Fill(2); in.Err() != nil {
		return in.Err()
	}
	if bytes.HasPrefix(in.Data, []byte("\r\n")) && (p.crlf || raster.Remain(r, start, need+1) > need) {
		p.quirks.Add(quirk.CRLF)
		start++
		plain, err := undoTextMode(r, start, need)
		if err != nil {
			return err
		}
		if plain != nil {
			p.quirks.Add(quirk.TextMode)
			p.rows, rows.File = rows, bytes.NewReader(plain)
			return nil
		}
	}
	p.rows, rows.Offset = rows, start
	return raster.Need(r, "the picture", start, need)
}

// undoTextMode returns the samples of a file that is too long by exactly one
// carriage return for each line feed, as Windows makes it. For any other, it returns nil.
func undoTextMode(r *io.SectionReader, start, need int64) ([]byte, error) {
	size := raster.Remain(r, start, 2*need+1)
	if size <= need || size > 2*need {
		return nil, nil
	}
	stored, err := alloc.Dirty(size)
	if err != nil {
		return nil, err
	}
	if err := raster.ReadAt(r, stored, start); err != nil {
		return nil, err
	}
	if pairs := bytes.Count(stored, []byte("\r\n")); int64(pairs) != size-need || pairs != bytes.Count(stored, []byte("\n")) {
		return nil, nil
	}
	plain := stored[:0]
	for _, b := range stored {
		if b == '\n' {
			plain = plain[:len(plain)-1]
		}
		plain = append(plain, b)
	}
	return plain, nil
}

// converter returns the way from a row of binary samples to the delivered format.
func (h header) converter() raster.Convert {
	switch {
	case h.float == 4:
		expand := addAlpha
		if h.channels == 1 {
			expand = spreadGrey
		}
		return func(dst, src []byte) {
			if h.bigEndian {
				swap32(src, len(src)/4)
			}
			expand(dst, src, h.width)
		}
	case h.sampleSize() == 2:
		return h.converter16()
	case h.maxValue == 255:
		return nil
	}
	var scaled [256]byte
	for i := range scaled {
		scaled[i] = byte(min(i, h.maxValue) * 255 / h.maxValue)
	}
	return func(dst, src []byte) {
		for i, sample := range src[:len(dst)] {
			dst[i] = scaled[sample]
		}
	}
}

func (h header) converter16() raster.Convert {
	var scaled []uint16
	if h.float == 0 && h.maxValue < 0xFFFF {
		scaled = make([]uint16, h.maxValue+1)
		for i := range scaled {
			scaled[i] = uint16(uint32(i) * 0xFFFF / uint32(h.maxValue))
		}
	}
	const halfOne = 0x3C00
	expand := raster.AddAlpha16(h.channels, 0xFFFF)
	if h.float > 0 {
		expand = raster.AddAlpha16(h.channels, halfOne)
	}
	return func(dst, src []byte) {
		samples := src
		if len(dst) == len(src) {
			samples = dst
		}
		if h.bigEndian {
			swap16(samples, src)
		}
		for rest := samples; scaled != nil && len(rest) >= 2; rest = rest[2:] {
			le.PutUint16(rest, scaled[min(int(le.Uint16(rest)), len(scaled)-1)])
		}
		if len(dst) > len(src) {
			expand(dst, samples)
		}
	}
}

// swap16 copies 16-bit samples to the other byte order. It can work in place.
func swap16(dst, src []byte) {
	swapPairs(dst, src, len(src)/4)
	if n := len(src); n%4 != 0 {
		dst[n-2], dst[n-1] = src[n-1], src[n-2]
	}
}

// Describe returns what the file holds.
func (p *Reader) Describe() texture.Desc { return p.desc }

// ReadRows delivers rows, as [texture.Source] describes.
func (p *Reader) ReadRows(ctx context.Context, _, _, row int, dst []byte) error {
	return p.rows.Read(ctx, row, dst)
}

// RandomAccess is as [texture.IsRandomAccess] describes.
func (p *Reader) RandomAccess() bool { return raster.IsPlain(p.rows) }

// Forgiven says what the reader forgave.
func (p *Reader) Forgiven() quirk.List { return p.quirks }

// Quirks is [Reader.Forgiven] in words.
func (p *Reader) Quirks() []string { return p.quirks.Texts() }

// Close does nothing.
func (p *Reader) Close() error { return nil }
