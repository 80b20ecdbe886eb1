package hdr

import (
	"context"
	"encoding/binary"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/habit"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/turn"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var le = binary.LittleEndian

// Rows of these widths may be coded one channel at a time.
const minCodedWidth, maxCodedWidth = 8, 0x7FFF

// A Reader is a [texture.Source] for a Radiance picture. It delivers RGBA32F,
// divided by the header's exposure.
type Reader struct {
	header
	rows   raster.Coded[[4]byte] // a row passes on its last texel
	stored []byte
	quirks quirk.List
	sawOld bool
}

// NewReader reads the header, and checks it against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	p, in := new(Reader), raster.NewWindow(r, 0)
	var err error
	if p.header, err = readHeader(in, &p.quirks); err != nil {
		return nil, err
	}
	if err := opts.Limits.Check(p.Describe()); err != nil {
		return nil, err
	}
	if err := raster.Need(r, "even the shortest coding of the picture", in.Offset(), 4*int64(p.height)); err != nil {
		return nil, err
	}
	// Eight bytes hold at most 127 texels. Old runs can hold more, but predate large pictures.
	if err := raster.CheckDensity(p.Describe(), r.Size(), 16); err != nil {
		return nil, err
	}
	if p.xyz = p.xyz && !habit.Of(opts).KeepXYZ; p.xyz {
		p.quirks.Add(quirk.XYZ)
	}
	p.rows = raster.Coded[[4]byte]{File: r, Offset: in.Offset(), Height: p.height, BottomUp: p.bottomUp, Out: 16 * p.width, Decode: p.row}
	if p.stored, err = alloc.Zeroed(4*p.width + slack); err != nil {
		return nil, err
	}
	if err := p.rows.Verify(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Reader) row(in *raster.Window, last *[4]byte, dst []byte) error {
	if !in.Fill(4) {
		return raster.ErrShort
	}
	coded := in.Data[0] == 2 && in.Data[1] == 2 && in.Data[2] < 128 && p.width >= minCodedWidth && p.width <= maxCodedWidth
	var err error
	if coded {
		err = p.readPlanes(in, dst != nil)
	} else {
		err = p.readTexels(in, last)
	}
	if err != nil || dst == nil {
		return err
	}
	if coded {
		decodePlanes(dst, p.stored, p.width, 1/p.exposure, p.width)
	} else {
		decodeTexels(dst, p.stored, 1/p.exposure, p.width)
	}
	if p.xyz {
		xyzToRGB(dst)
	}
	if p.mirrored {
		turn.Mirror(dst, 16)
	}
	return nil
}

// slack is how far a short packet is read and written past its end.
const slack = 16

// readPlanes reads a row that is coded one channel at a time. A byte up to 128
// counts the values that follow it; a greater one, less 128, repeats the next.
func (p *Reader) readPlanes(in *raster.Window, wanted bool) error {
	if width := int(binary.BigEndian.Uint16(in.Data[2:])); width != p.width {
		return texture.Invalidf("a row has %d texels, but the picture is %d wide", width, p.width)
	}
	in.Fill(4 + 8*p.width) // the longest that a row can be; the file may end sooner
	src, dst := in.Data, p.stored
	i, at := 4, 0
	for end := p.width; end <= 4*p.width; end += p.width {
		for at < end {
			if i >= len(src) {
				return raster.ErrShort
			}
			n, stored := int(src[i]), int(src[i])
			if n > 128 {
				n, stored = n-128, 1
			}
			if i++; n == 0 || at+n > end {
				return texture.Invalidf("a packet of %d texels does not fit the %d left in its row", n, end-at)
			}
			switch {
			case i+stored > len(src):
				return raster.ErrShort
			case !wanted:
			case stored == 1:
				word := uint64(src[i]) * 0x0101010101010101
				for j := at; j < at+n; j += slack {
					part := (*[slack]byte)(dst[j:])
					le.PutUint64(part[:], word)
					le.PutUint64(part[8:], word)
				}
			case n <= slack && i+slack <= len(src):
				*(*[slack]byte)(dst[at:]) = [slack]byte(src[i:])
			default:
				copy(dst[at:], src[i:i+n])
			}
			i, at = i+stored, at+n
		}
	}
	in.Data = src[i:]
	return nil
}

// readTexels reads a row of whole texels. In the oldest files, one whose mantissas
// are all 1 repeats the texel before; several in a row are digits of one count.
func (p *Reader) readTexels(in *raster.Window, last *[4]byte) error {
	const marker = 0x010101
	shift := 0
	for dst := p.stored[:4*p.width]; len(dst) > 0; {
		if !in.Fill(4) {
			return raster.ErrShort
		}
		src := in.Data[:min(len(dst), len(in.Data)&^3)]
		rest := src
		for len(rest) >= 4 && le.Uint32(rest)&0xFFFFFF != marker {
			rest = rest[4:]
		}
		if n := copy(dst, src[:len(src)-len(rest)]); n > 0 {
			*last, shift = [4]byte(src[n-4:]), 0
			dst, in.Data = dst[n:], in.Data[n:]
			continue
		}
		n := int64(src[3]) << shift
		if n > int64(len(dst)/4) || shift > 24 {
			return texture.Invalidf("a run of %d texels does not fit the %d left in its row", n, len(dst)/4)
		}
		raster.Repeat(dst[:4*n], last[:])
		dst, in.Data, shift = dst[4*n:], in.Data[4:], shift+8
		if !p.sawOld {
			p.sawOld = true
			p.quirks.Add(quirk.OldRuns)
		}
	}
	return nil
}

// xyzToRGB converts a row to Radiance's standard primaries, whose white has equal energy.
func xyzToRGB(row []byte) {
	matrix := [3][3]float32{{2.56531, -1.16685, -0.39846}, {-1.02211, 1.97829, 0.04382}, {0.07472, -0.25194, 1.17722}}
	for ; len(row) > 0; row = row[16:] {
		at := func(c int) float32 { return math.Float32frombits(le.Uint32(row[4*c:])) }
		x, y, z := at(0), at(1), at(2)
		for c, m := range matrix {
			// The conversions keep a compiler from fusing, so that all machines agree.
			le.PutUint32(row[4*c:], math.Float32bits(float32(m[0]*x)+float32(m[1]*y)+float32(m[2]*z)))
		}
	}
}

// Describe returns what the file holds.
func (p *Reader) Describe() texture.Desc { return raster.Picture(pixel.RGBA32F, p.width, p.height) }

// ReadRows delivers rows, as [texture.Source] describes.
func (p *Reader) ReadRows(ctx context.Context, _, _, row int, dst []byte) error {
	return p.rows.Read(ctx, row, dst)
}

// Forgiven says what the reader forgave. Reading the rows may add to it.
func (p *Reader) Forgiven() quirk.List { return p.quirks }

// Quirks is [Reader.Forgiven] in words.
func (p *Reader) Quirks() []string { return p.quirks.Texts() }

// Close does nothing.
func (p *Reader) Close() error { return nil }
