// Package remap puts right a texture whose file says that its channels are in
// other places or encoded, or that its axes run the other way. Blocks are decoded for that.
package remap

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Map says how a texture is stored.
type Map struct {
	// Swizzle gives the source of red, green, blue and alpha, each as one of the
	// characters "rgba01". It is empty if no channel moves.
	Swizzle string
	Flip    [3]bool // along x, y and z
	// Encoding is undone after the swizzle. It needs channels of eight bits.
	Encoding Encoding
}

// targets are the formats that a swizzle gives, by the kind and size of a channel.
var targets = [...]struct {
	format pixel.Format
	one    uint32
}{
	{pixel.RGBA8, 0xFF}, {pixel.RGBA8S, 0x7F}, {pixel.RGBA8UI, 1}, {pixel.RGBA8I, 1},
	{pixel.RGBA16, 0xFFFF}, {pixel.RGBA16S, 0x7FFF}, {pixel.RGBA16UI, 1}, {pixel.RGBA16I, 1}, {pixel.RGBA16F, 0x3C00},
	{pixel.RGBA32UI, 1}, {pixel.RGBA32I, 1}, {pixel.RGBA32F, 0x3F800000},
}

type source struct {
	stored   texture.Source
	flip     [3]bool
	encoding Encoding
	desc     texture.Desc
	texels   pixel.Format   // the stored format, or what its blocks decode to
	move     raster.Convert // from texels to desc.Format

	level   texture.Surface // the one being delivered, as stored
	strip   texture.Surface // one of its rows of blocks, decoded
	stripAt int
}

// New returns a source that delivers what the stored one means.
func New(stored texture.Source, m Map, limits texture.Limits) (texture.Source, error) {
	s := &source{stored: stored, flip: m.Flip, encoding: m.Encoding, desc: stored.Describe(), move: func(dst, src []byte) { copy(dst, src) }}
	format := s.desc.Format
	if s.texels = format; format.Compressed() {
		s.texels = bc.Texels(format)
	}
	s.desc.Format = s.texels
	if m.Encoding != RGBA && s.texels != pixel.RGBA8 {
		m.Swizzle = cmp.Or(m.Swizzle, "rgba")
	}
	if m.Swizzle != "" {
		if s.desc.Format, s.move = swizzle(s.texels, m.Swizzle); s.move == nil {
			return nil, texture.Unsupportedf("the swizzle %q cannot be applied to %v", m.Swizzle, format)
		}
	}
	s.desc.Format = s.desc.Format.WithSRGB(format.Info().SRGB)
	return s, limits.Check(s.desc)
}

func swizzle(from pixel.Format, pattern string) (pixel.Format, raster.Convert) {
	info := from.Info()
	for _, target := range targets {
		like := target.format.Info().Channels[0]
		if slices.ContainsFunc(info.Channels[:], func(c pixel.Channel) bool {
			return c.Kind != pixel.Absent && (c.Kind != like.Kind || c.Bits != like.Bits)
		}) {
			continue
		}
		// Each byte of a texel is picked from the stored texel, a zero or a one.
		const zero, one = 16, 20
		var pool [24]byte
		binary.LittleEndian.PutUint32(pool[one:], target.one)
		var picks []int
		for _, letter := range pattern {
			at, c := zero, strings.IndexRune("rgba", letter)
			if c >= 0 && info.Channels[c].Kind != pixel.Absent {
				at = int(info.Channels[c].Shift / 8)
			} else if letter == '1' || letter == 'a' {
				at = one
			}
			for i := range int(like.Bits / 8) {
				picks = append(picks, at+i)
			}
		}
		return target.format, func(dst, src []byte) {
			for ; len(dst) > 0; dst, src = dst[len(picks):], src[info.BlockBytes:] {
				copy(pool[:], src[:info.BlockBytes])
				for i, at := range picks {
					dst[i] = pool[at]
				}
			}
		}
	}
	return pixel.Unknown, nil
}

func (s *source) Describe() texture.Desc { return s.desc }

func (s *source) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if row == 0 {
		if err := s.load(ctx, item, level); err != nil {
			return err
		}
	}
	for pitch := s.desc.Format.Pitch(s.level.Width); len(dst) > 0; dst, row = dst[pitch:], row+1 {
		if err := ctx.Err(); err != nil {
			return err
		}
		y, z := row%s.level.Height, row/s.level.Height
		if s.flip[1] {
			y = s.level.Height - 1 - y
		}
		if s.flip[2] {
			z = s.level.Depth - 1 - z
		}
		texels, err := s.row(y, z)
		if err != nil {
			return err
		}
		s.move(dst[:pitch], texels)
		s.encoding.decode(dst[:pitch])
		if s.flip[0] {
			raster.Mirror(dst[:pitch], s.desc.Format.Pitch(1))
		}
	}
	return nil
}

func (s *source) load(ctx context.Context, item, level int) error {
	pix := s.level.Pix
	s.level = s.stored.Describe().Layout(level)
	s.strip, s.stripAt = raster.Picture(s.texels, s.level.Width, 4).Layout(0), -1
	size := s.level.SlicePitch * s.level.Depth
	if need := size + s.strip.SlicePitch; need > cap(pix) {
		var err error
		if pix, err = alloc.Dirty(need); err != nil {
			return err
		}
	}
	s.level.Pix, s.strip.Pix = pix[:size], pix[size:size+s.strip.SlicePitch]
	return s.stored.ReadRows(ctx, item, level, 0, s.level.Pix)
}

// row returns a stored row of texels.
func (s *source) row(y, z int) ([]byte, error) {
	if !s.level.Format.Compressed() {
		return s.level.Row(y, z), nil
	}
	top := y &^ 3
	if at := z*s.level.Height + top; at != s.stripAt {
		s.stripAt, s.strip.Height = at, min(4, s.level.Height-top)
		if err := bc.Decode(s.strip, s.level.Box(0, top, z, s.level.Width, s.strip.Height, 1)); err != nil {
			return nil, err
		}
	}
	return s.strip.Row(y-top, 0), nil
}
