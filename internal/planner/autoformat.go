package planner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/meaning"
	"github.com/texkiln/texkiln/internal/target"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// leastBC1Decibels lies under photographs and painted textures, and over pixel art.
const leastBC1Decibels = 30

// chooseBlockFormat picks the first of the target's formats for the content that the device has, and says why.
func (p *Plan) chooseBlockFormat(ctx context.Context) error {
	if p.verdict.Kind == recipe.Auto && p.in.Format == pixel.L16 {
		p.Out.Format = pixel.L16
		p.settleKind()
	}
	candidates, reason, err := p.blockFormats(ctx)
	p.Out.Format, p.FormatReason = p.uncompressedFormat(), reason
	for _, f := range candidates {
		if err != nil || !p.usable(f) {
			continue
		}
		if f == pixel.BC1 && p.Source.Format.WithSRGB(false) != f {
			var decibels float64
			if decibels, err = p.tryBC1(ctx); decibels < leastBC1Decibels {
				p.FormatReason = fmt.Sprintf("%s, but too sharp for BC1, which would give %.0f dB", reason, decibels)
				continue
			}
		}
		if p.fitsBlocks(f) {
			p.Out.Format = f
		} else {
			p.LeftUncompressed, p.FormatReason = f, "a size that is not whole blocks"
		}
		break
	}
	return err
}

// uncompressedFormat holds the source where no block format does.
func (p *Plan) uncompressedFormat() pixel.Format {
	switch f := p.losslessFormat(); {
	case f.IsFloat() && p.verdict.Kind != recipe.Data:
		return pixel.RGBA16F
	case f.Compressed() && p.verdict.Kind != recipe.NormalMap:
		return blocks.Texels(f)
	case f.Compressed():
		return FourChannels(f)
	default:
		return f
	}
}

// blockFormats returns the formats that suit the source, the best first, and says what it holds.
func (p *Plan) blockFormats(ctx context.Context) (formats []pixel.Format, reason string, err error) {
	in, kind := p.Source.Format, p.verdict.Kind
	plain := p.Swizzle == "" && p.ColorKey == 0 && p.HeightMap == nil && p.ToneMap == recipe.Clip
	switch {
	case in.Compressed() && plain && p.usable(in) && (!blocks.OnlyDecoded(in) || p.losslessFormat() == in):
		return []pixel.Format{in.WithSRGB(false)}, "the source is already compressed", nil
	case kind == recipe.Data && (in.IsInteger() || in.MostBits() > 8 && !in.Compressed() || in.IsSigned() && in.ColorChannels() > 2):
		return nil, "data that no block format holds in full", nil
	}
	found, err := p.survey(ctx)
	// Loaders that believe tags ignore swizzles, so a grey picture needs all three channels there.
	drawsRed := slices.ContainsFunc(p.target.Formats[target.OneChannel], func(f pixel.Format) bool { return f.ColorChannels() == 1 })
	oneChannel := in.ColorChannels() == 1 && plain && (in.Class() != pixel.Luminance || !p.tagsTruly() || !drawsRed)
	hdr := in.IsFloat() && p.ToneMap == recipe.Clip
	var content target.Content
	switch {
	case kind == recipe.NormalMap && found.alpha:
		content, reason = target.NormalsWithAlpha, "a normal map whose alpha is in use"
	case kind == recipe.NormalMap && p.verdict.Layout == meaning.ObjectSpace:
		content, reason = target.Data, "normals that point every way"
	case kind == recipe.NormalMap:
		content, reason = target.Normals, "a normal map"
	case hdr && found.alpha:
		return nil, "floats with alpha, which no block format holds", err
	case hdr:
		content, reason = target.HDR, "floating-point colour"
	case slices.Contains(p.target.TwoChannelWords, p.verdict.Word) && kind == recipe.Data, kind == recipe.Data && in.ColorChannels() == 2 && plain:
		content, reason = target.TwoChannels, "data in two channels"
	case kind == recipe.Data && found.alpha:
		content, reason = target.DataWithAlpha, "data whose alpha is in use"
	case kind == recipe.Data && oneChannel:
		content, reason = target.OneChannel, "data in one channel"
	case kind == recipe.Data:
		content, reason = target.Data, "data, whose channels must not mix"
	case found.alpha:
		content, reason = target.Translucent, "alpha is in use"
	default:
		content, reason = target.Opaque, "opaque colour"
	}
	formats = slices.Clone(p.target.Formats[content])
	for i, f := range formats {
		if twin, has := signedTwins[f]; has && (in.IsSigned() || found.negative) && p.usable(twin) {
			formats[i] = twin
		}
	}
	return formats, reason, err
}

var signedTwins = map[pixel.Format]pixel.Format{
	pixel.BC4: pixel.BC4S, pixel.BC5: pixel.BC5S, pixel.BC6H: pixel.BC6HS, pixel.EACR11: pixel.EACR11S, pixel.EACRG11: pixel.EACRG11S,
}

// tryBC1 returns the PSNR that BC1 gives on a few rows of blocks of the first picture.
func (p *Plan) tryBC1(ctx context.Context) (float64, error) {
	const sampledRows = 32
	var blocks, decoded texture.Surface
	var squared, texels int64
	pass := p.looking()
	if p.hasXInAlpha() {
		unpackDXT5nm(&pass)
	}
	err := p.sample(ctx, sampledRows, pixel.BC1.Info().BlockHeight, pass, func(s sample) (bool, error) {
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
