package planner

import (
	"context"
	"slices"

	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/rdo"
	"github.com/texkiln/texkiln/internal/swizzle"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// chooseFormat sets the result's format, and with it settles the kind, the tag and the size.
func (p *Plan) chooseFormat(ctx context.Context) error {
	switch {
	case p.Format != pixel.Unknown:
		p.Out.Format = p.Format
	case p.DXT5nm, p.RXGB:
		p.Out.Format = pixel.BC3
	case p.mustTranscode():
		if err := p.chooseStandIn(ctx); err != nil {
			return err
		}
	case p.AutoFormat:
		if err := p.chooseBlockFormat(ctx); err != nil {
			return err
		}
	default:
		p.Out.Format = p.losslessFormat()
	}
	p.settleKind()
	if p.Format == pixel.Unknown && !p.DXT5nm && !p.RXGB {
		p.Out.Format = p.usableFormat(p.Out.Format)
	}
	p.Out.Premultiplied = p.Alpha == recipe.Premultiply ||
		p.Alpha == recipe.KeepAlpha && p.in.Premultiplied && !p.Source.Format.Info().Premultiplied && p.File.HoldsPremultiplied() && !p.RXGB
	p.chooseTag()
	p.fillBlocks()

	if p.Out.Format.Class() != pixel.Indexed {
		p.Out.Palette = nil
	} else if p.in.Palette != nil {
		p.Out.Palette = new(*p.in.Palette)
	}
	return p.checkFile()
}

// checkFile refuses a block format that was asked for, if the file that was named would
// get the blocks only decoded, or encoded once more.
func (p *Plan) checkFile() error {
	asked := p.Format != pixel.Unknown && !p.formatIsOpen || p.DXT5nm
	if !asked || p.For == "" || !p.File.HoldsBlocks() {
		return nil
	}
	stored := codec.WriteOptions{}.Nearest(p.File, p.Out)
	if f := p.Out.Format; (p.File == codec.ASTC || f.IsBasis()) && stored != f || f.Compressed() && !stored.Compressed() {
		return texture.Unsupportedf("the result is %v, which .%s files cannot hold and .ktx2 files can", p.Out, p.File.Extension())
	}
	return nil
}

// TakesRDO reports whether [recipe.Recipe.RDO] has any effect on a format.
func TakesRDO(f pixel.Format) bool { return rdo.Supports(f) || f.IsBasis() }

// usable reports whether the target, and the device, can read a format.
func (p *Plan) usable(f pixel.Format) bool {
	f = f.WithSRGB(false)
	fitsFile := (p.File != codec.ASTC || f.IsASTC()) && (!f.IsBasis() || p.keepsBasis())
	reads := p.target.Reads == nil || !p.File.HoldsBlocks() || p.target.Reads(f) // no target reads a picture
	return fitsFile && reads && (p.Supports == nil || p.Supports(f))
}

// usableFormat returns f, or else the nearest format that is drawn rightly where the result is going.
func (p *Plan) usableFormat(f pixel.Format) pixel.Format {
	if p.File == codec.ASTC {
		return codec.Nearest(p.File, f)
	}
	// ETC1 is a part of ETC2, so its blocks need no change.
	if whole, _ := swizzle.StandIn(f); f.IsETC() && !p.usable(f) {
		f = whole
	}
	if p.tagsTruly() {
		f = Portable(f)
		// No deeper format has an sRGB form, so only linear light is drawn rightly.
		if !f.Compressed() && f.MostBits() > 8 && p.curveOf(p.OutputCurve, f) == pipeline.SRGB && p.OutputCurve == recipe.CurveAuto {
			f = pixel.RGBA16F
		}
	}
	// Direct3D would refuse such blocks, and a device does not say whether it would.
	if p.usable(f) && (p.Device == nil || p.fitsBlocks(f)) {
		return f
	}
	wide := FourChannels(f)
	if f.Compressed() && !f.IsFloat() && f.MostBits() <= 8 {
		wide = FourChannels(blocks.Texels(f))
	}
	// The last two are for a device that has only sixteen bits.
	bytes := []pixel.Format{pixel.RGBA8, pixel.BGRA8, pixel.BGRA4, pixel.B5G6R5}
	if !p.mayHaveAlpha() {
		slices.Reverse(bytes[2:])
	}
	nearest := append([]pixel.Format{wide, pixel.RGBA32F, pixel.RGBA16F}, bytes...)
	switch {
	case f == pixel.L16:
		nearest = slices.Insert(nearest, 0, pixel.R16)
	case f == pixel.R16:
		nearest = slices.Insert(nearest, 0, pixel.L16)
	case wide.WithSRGB(false) == pixel.RGBA8:
		nearest = bytes
	}
	if at := slices.IndexFunc(nearest, p.usable); at >= 0 {
		return nearest[at]
	}
	return f
}

// Portable returns RGBA8 for a format of up to eight bits that loaders would
// refuse, or draw wrongly for want of a swizzle. It returns any other format as it is.
func Portable(f pixel.Format) pixel.Format {
	if f.Compressed() || f == pixel.R8 || f == pixel.RG8 || FourChannels(f).WithSRGB(false) != pixel.RGBA8 {
		return f
	}
	return FourChannels(f)
}

// losslessFormat returns the source's format if it can hold the result.
func (p *Plan) losslessFormat() pixel.Format {
	f := p.in.Format
	addsChannels := p.ColorKey != 0 && !f.HasAlpha() || (p.RebuildZ || p.rebuildsZForPicture()) && f.ColorChannels() < 3 ||
		p.Swizzle != "" && (f.ColorChannels() < 3 || !f.HasAlpha())
	addsColors := p.filtered() || p.ColorKey != 0 || p.Swizzle != "" || p.Alpha != recipe.KeepAlpha || p.Exposure != 0 || p.ToneMap != recipe.Clip ||
		p.FlipGreen || p.RebuildZ || p.notes.Space != texture.Space{} || p.InputCurve != p.OutputCurve
	switch {
	case p.ToneMap != recipe.Clip && f.IsFloat():
		f = pixel.RGBA8
	case addsChannels, (f.Class() == pixel.Indexed || blocks.OnlyDecoded(f)) && addsColors:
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

func (p *Plan) rebuildsZForPicture() bool {
	return p.verdict.Kind == recipe.NormalMap && !p.File.HoldsBlocks()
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
