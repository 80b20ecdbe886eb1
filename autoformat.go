package texkiln

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// leastBC1Decibels lies under photographs and painted textures, and over pixel art.
const leastBC1Decibels = 30

func (c *conversion) chooseBlockFormat(ctx context.Context) error {
	found, err := c.survey(ctx)
	if err != nil {
		return err
	}
	c.out.Format, c.report.FormatReason = c.blockFormat(found)
	if c.out.Format.WithSRGB(false) != pixel.BC1 || c.out.Format == c.report.Source.Format {
		return nil
	}
	decibels, err := c.tryBC1(ctx)
	if decibels < leastBC1Decibels {
		c.out.Format = pixel.BC7.WithSRGB(c.out.Format.Info().SRGB)
		c.report.FormatReason = fmt.Sprintf("opaque colour, but too sharp for BC1, which would give %.0f dB", decibels)
	}
	return err
}

// blockFormat picks the smallest block format that has room for the content, and says why.
func (c *conversion) blockFormat(found survey) (pixel.Format, string) {
	in := c.report.Source.Format
	signed := func(unsigned, signed pixel.Format) pixel.Format {
		if isSigned(in) || found.negative {
			return signed
		}
		return unsigned
	}
	hdr, normals, plain := isFloat(in) && c.ToneMap == Clip, c.report.Kind == NormalMap, c.Swizzle == "" && c.ColorKey == 0
	switch {
	case in.Compressed() && plain && c.HeightMap == nil && c.ToneMap == Clip:
		return in, "the source is already compressed"
	case normals && !found.alpha:
		return signed(pixel.BC5, pixel.BC5S), "a normal map: X and Y are stored, and the shader rebuilds Z"
	case hdr && found.alpha:
		return pixel.RGBA16F, "floats with alpha, which no block format holds"
	case hdr:
		return signed(pixel.BC6H, pixel.BC6HS), "floating-point colour"
	case found.alpha:
		return pixel.BC7.WithSRGB(in.Info().SRGB), "alpha is in use"
	case colorChannels(in) == 1 && plain && (holdsData(in) || c.Kind == Data):
		return signed(pixel.BC4, pixel.BC4S), "one channel, which the shader reads as red"
	case colorChannels(in) == 2 && plain:
		return signed(pixel.BC5, pixel.BC5S), "two channels"
	}
	return pixel.BC1.WithSRGB(in.Info().SRGB), "opaque colour"
}

// tryBC1 returns the PSNR that BC1 gives on a few rows of blocks of the first picture.
func (c *conversion) tryBC1(ctx context.Context) (float64, error) {
	const sampledRows = 32
	t, err := c.whole(ctx)
	if err != nil {
		return 0, err
	}
	src, rows := t.Surface(0, 0), max(t.Height/4, 1)
	strip := func(f pixel.Format) texture.Surface { return texture.NewSurface(f, src.Width, min(src.Height, 4), 1) }
	before, blocks, after := strip(pixel.RGBA8), strip(pixel.BC1), strip(pixel.RGBA8)
	var squared int64
	count := min(sampledRows, rows)
	for i := range count {
		row := src.Box(0, 4*((2*i+1)*rows/(2*count)), 0, before.Width, before.Height, 1)
		if err := cmp.Or(pipeline.Blit(ctx, before, row, c.looking(), 1), bc.Encode(blocks, before, Fast), bc.Decode(after, blocks)); err != nil {
			return 0, err
		}
		for at, want := range before.Pix {
			d := int64(after.Pix[at]) - int64(want)
			squared += d * d
		}
	}
	return 10 * math.Log10(255*255*3*float64(count*before.Width*before.Height)/float64(squared)), nil
}
