package planner

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// leastBC1Decibels lies under photographs and painted textures, and over pixel art.
const leastBC1Decibels = 30

func (p *Plan) chooseBlockFormat(ctx context.Context) error {
	found, err := p.survey(ctx)
	if err != nil {
		return err
	}
	p.Out.Format, p.FormatReason = p.blockFormat(found)
	if p.Out.Format.WithSRGB(false) != pixel.BC1 || p.Out.Format == p.Source.Format {
		return nil
	}
	decibels, err := p.tryBC1(ctx)
	if decibels < leastBC1Decibels {
		p.Out.Format = pixel.BC7.WithSRGB(p.Out.Format.Info().SRGB)
		p.FormatReason = fmt.Sprintf("opaque colour, but too sharp for BC1, which would give %.0f dB", decibels)
	}
	return err
}

// blockFormat picks the smallest block format that has room for the content, and says why.
func (p *Plan) blockFormat(found survey) (pixel.Format, string) {
	in := p.Source.Format
	signed := func(unsigned, signed pixel.Format) pixel.Format {
		if in.IsSigned() || found.negative {
			return signed
		}
		return unsigned
	}
	hdr, normals, plain := in.IsFloat() && p.ToneMap == recipe.Clip, p.kind == recipe.NormalMap, p.Swizzle == "" && p.ColorKey == 0
	switch {
	case in.Compressed() && plain && p.HeightMap == nil && p.ToneMap == recipe.Clip:
		return in, "the source is already compressed"
	case normals && !found.alpha:
		return signed(pixel.BC5, pixel.BC5S), "a normal map: X and Y are stored, and the shader rebuilds Z"
	case hdr && found.alpha:
		return pixel.RGBA16F, "floats with alpha, which no block format holds"
	case hdr:
		return signed(pixel.BC6H, pixel.BC6HS), "floating-point colour"
	case found.alpha:
		return pixel.BC7.WithSRGB(in.Info().SRGB), "alpha is in use"
	case in.ColorChannels() == 1 && plain && (holdsData(in) || p.Kind == recipe.Data):
		return signed(pixel.BC4, pixel.BC4S), "one channel, which the shader reads as red"
	case in.ColorChannels() == 2 && plain:
		return signed(pixel.BC5, pixel.BC5S), "two channels"
	}
	return pixel.BC1.WithSRGB(in.Info().SRGB), "opaque colour"
}

// tryBC1 returns the PSNR that BC1 gives on a few rows of blocks of the first picture.
func (p *Plan) tryBC1(ctx context.Context) (float64, error) {
	const sampledRows = 32
	var blocks, decoded texture.Surface
	var squared, texels int64
	err := p.sample(ctx, sampledRows, pixel.BC1.Info().BlockHeight, p.looking(), func(s sample) (bool, error) {
		if s.index == 0 {
			blocks, decoded = texture.NewSurface(pixel.BC1, s.Width, s.Height, 1), texture.NewSurface(s.Format, s.Width, s.Height, 1)
		}
		err := cmp.Or(bc.Encode(blocks, s.Surface, recipe.Fast), bc.Decode(decoded, blocks))
		for at, want := range s.Pix {
			d := int64(decoded.Pix[at]) - int64(want)
			squared += d * d
		}
		texels += int64(s.Width * s.Height)
		return true, err
	})
	return 10 * math.Log10(255*255*3*float64(texels)/float64(squared)), err
}
