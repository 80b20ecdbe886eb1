package texkiln

import (
	"bytes"
	"context"
	"encoding/binary"

	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A survey is what the top level of the source holds, after its key and swizzle.
type survey struct {
	alpha    bool // a texel is not opaque
	negative bool // a float colour is below zero
}

func (c *conversion) survey(ctx context.Context) (found survey, err error) {
	in := c.in.Format
	if !in.HasAlpha() && redKind(in) != pixel.Float && c.ColorKey == 0 && c.Swizzle == "" {
		return found, nil
	}
	t, err := c.whole(ctx)
	if err != nil {
		return found, err
	}
	format := pixel.A8
	look := func(texels []byte) { found.alpha = found.alpha || bytes.Count(texels, []byte{255}) < len(texels) }
	if isFloat(in) {
		format, look = pixel.RGBA16F, found.addHalves
	}
	for item := range t.Items {
		if err := eachBand(ctx, t.Surface(item, 0), format, c.looking(), look); err != nil {
			return found, err
		}
	}
	return found, nil
}

// looking returns the part of the pass that decides what the channels hold.
func (c *conversion) looking() pipeline.Pass {
	pass := pipeline.Pass{Key: c.ColorKey}
	if swizzle, _ := parseSwizzle(c.Swizzle); swizzle != rows.Identity() {
		pass.Swizzle = &swizzle
	}
	return pass
}

func (s *survey) addHalves(texels []byte) {
	const sign, one = 0x8000, 0x3C00
	for ; len(texels) >= 8; texels = texels[8:] {
		texel := binary.LittleEndian.Uint64(texels)
		s.alpha = s.alpha || texel>>48 != one
		s.negative = s.negative || max(uint16(texel), uint16(texel>>16), uint16(texel>>32)) > sign
	}
}

// eachBand shows look the texels of a surface in a format, a few rows at a time.
func eachBand(ctx context.Context, s texture.Surface, format pixel.Format, pass pipeline.Pass, look func(texels []byte)) error {
	step := min(max(64<<10/s.Width&^3, 4), s.Height)
	band := texture.NewSurface(format, s.Width, step, 1)
	band.Premultiplied = s.IsPremultiplied()
	for z := range s.Depth {
		for y := 0; y < s.Height; y += step {
			band.Height = min(step, s.Height-y)
			if err := pipeline.Blit(ctx, band, s.Box(0, y, z, s.Width, band.Height, 1), pass, 1); err != nil {
				return err
			}
			look(band.Pix[:band.Height*band.Pitch])
		}
	}
	return nil
}
