// Package remap puts right a texture whose file says that its channels are in
// other places or encoded, or that its axes run the other way. Blocks are decoded for that.
package remap

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/swizzle"
	"github.com/texkiln/texkiln/internal/turn"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Map says how a texture is stored.
type Map struct {
	Swizzle pixel.Swizzle
	Flip    [3]bool // along x, y and z
	// Encoding is undone after the swizzle. It needs channels of eight bits.
	Encoding Encoding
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
	s.texels = blocks.Texels(format)
	s.desc.Format = s.texels
	if m.Encoding != RGBA && s.texels != pixel.RGBA8 {
		m.Swizzle = cmp.Or(m.Swizzle, "rgba")
	}
	if m.Swizzle != "" {
		move := swizzle.NewMove(s.texels, m.Swizzle)
		if move == nil {
			return nil, texture.Unsupportedf("the swizzle %q cannot be applied to %v", m.Swizzle, format)
		}
		s.desc.Format, s.move = move.To, move.Apply
	}
	s.desc.Format = s.desc.Format.WithSRGB(format.Info().SRGB)
	return s, limits.Check(s.desc)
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
			turn.Mirror(dst[:pitch], s.desc.Format.Pitch(1))
		}
	}
	return nil
}

func (s *source) load(ctx context.Context, item, level int) error {
	pix := s.level.Pix
	s.level = s.stored.Describe().Layout(level)
	s.strip, s.stripAt = raster.Picture(s.texels, s.level.Width, s.level.Format.Info().BlockHeight).Layout(0), -1
	size := s.level.SlicePitch * s.level.Depth
	if need := size + s.strip.SlicePitch; need > cap(pix) {
		var err error
		if pix, err = work.Allocate(ctx, need); err != nil {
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
	height := s.level.Format.Info().BlockHeight
	top := y - y%height
	if at := z*s.level.Height + top; at != s.stripAt {
		s.stripAt, s.strip.Height = at, min(height, s.level.Height-top)
		if err := blocks.CodecOf(s.level.Format).Decode(s.strip, s.level.Box(0, top, z, s.level.Width, s.strip.Height, 1)); err != nil {
			return nil, err
		}
	}
	return s.strip.Row(y-top, 0), nil
}
