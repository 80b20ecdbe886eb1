package planner

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// chooseFormat sets the result's format, and with it settles the kind.
func (p *Plan) chooseFormat(ctx context.Context) error {
	switch {
	case p.Format != pixel.Unknown:
		p.Out.Format = p.Format
	case p.DXT5nm, p.RXGB:
		p.Out.Format = pixel.BC3
	case p.AutoFormat:
		if err := p.chooseBlockFormat(ctx); err != nil {
			return err
		}
	default:
		p.Out.Format = p.losslessFormat()
	}
	if p.WholeBlocks {
		p.fillBlocks()
	}

	p.Out.Premultiplied = p.Alpha == recipe.Premultiply ||
		p.Alpha == recipe.KeepAlpha && p.in.Premultiplied && !p.Source.Format.Info().Premultiplied && p.File.HoldsPremultiplied() && !p.RXGB
	if p.Out.Format.Class() != pixel.Indexed {
		p.Out.Palette = nil
	} else if p.in.Palette != nil {
		p.Out.Palette = new(*p.in.Palette)
	}

	kind, reason := p.kindByFormats()
	if p.kind = cmp.Or(p.kind, kind); p.FoundKind == recipe.Auto {
		p.FoundKind, p.KindReason = kind, reason
	}
	return nil
}

// kindByFormats returns the kind of a texture of which nothing else is known.
func (p *Plan) kindByFormats() (kind recipe.Kind, reason string) {
	switch in, out := p.in.Format, p.Out.Format; {
	case holdsData(in) && in != pixel.L16:
		return recipe.Data, "the source is " + in.String()
	case holdsData(out) && (out != pixel.L16 || !in.IsFloat()):
		return recipe.Data, "the result is " + out.String()
	}
	return recipe.Color, "the default"
}

// losslessFormat returns the source's format if it can hold the result.
func (p *Plan) losslessFormat() pixel.Format {
	f := p.in.Format
	addsChannels := p.ColorKey != 0 && !f.HasAlpha() || p.RebuildZ && f.ColorChannels() < 3 ||
		p.Swizzle != "" && (f.ColorChannels() < 3 || !f.HasAlpha())
	addsColors := p.filtered() || p.ColorKey != 0 || p.Swizzle != "" || p.Alpha != recipe.KeepAlpha || p.Exposure != 0 || p.ToneMap != recipe.Clip ||
		p.FlipGreen || p.RebuildZ || p.InputCurve != p.OutputCurve
	switch {
	case p.ToneMap != recipe.Clip && f.IsFloat():
		f = pixel.RGBA8
	case addsChannels, f.Class() == pixel.Indexed && addsColors:
		f = FourChannels(f)
	case p.Alpha == recipe.Unpremultiply && f == pixel.DXT2:
		f = pixel.BC2
	case p.Alpha == recipe.Unpremultiply && f == pixel.DXT4:
		f = pixel.BC3
	}
	if !p.File.HoldsTextures() {
		return codec.Nearest(p.File, f)
	}
	fromPicture := p.notes.Origin == texture.PictureFile
	// No GPU of today samples these, and a picture has no reason to stay in them.
	if f == pixel.RGBX8 && (fromPicture || addsColors) || fromPicture && (f.Class() == pixel.Indexed || f.Pitch(1) == 3) {
		return FourChannels(f)
	}
	return f
}

// FourChannels returns an uncompressed format with alpha that holds every value of f.
func FourChannels(f pixel.Format) pixel.Format {
	bits := f.MostBits()
	switch integer := f.IsInteger(); {
	case integer && f.IsSigned():
		return pixel.RGBA32I
	case integer:
		return pixel.RGBA32UI
	case bits > 16:
		return pixel.RGBA32F
	case f.IsFloat():
		return pixel.RGBA16F
	case f.IsSigned() && bits > 8:
		return pixel.RGBA16S
	case f.IsSigned():
		return pixel.RGBA8S
	case bits > 8:
		return pixel.RGBA16
	}
	return pixel.RGBA8.WithSRGB(f.Info().SRGB)
}

// holdsData reports whether a format is one that colour is not kept in. Grey of
// eight bits is a picture, and grey of sixteen is nearly always heights.
func holdsData(f pixel.Format) bool {
	return f.IsSigned() || f.IsInteger() || f.ColorChannels() < 3 && (f.Class() != pixel.Luminance || f == pixel.L16)
}
