package texkiln

import (
	"context"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
)

// chooseFormat sets the result's format, and with it settles the kind.
func (c *conversion) chooseFormat(ctx context.Context) error {
	switch {
	case c.Format != pixel.Unknown:
		c.out.Format = c.Format
	case c.DXT5nm:
		c.out.Format = pixel.BC3
	case c.AutoFormat:
		found, err := c.survey(ctx)
		if err != nil {
			return err
		}
		c.out.Format, c.report.FormatReason = c.blockFormat(found)
	default:
		c.out.Format = c.losslessFormat()
	}
	if c.WholeBlocks {
		c.fillBlocks()
	}

	c.out.Premultiplied = c.Alpha == Premultiply ||
		c.Alpha == KeepAlpha && c.in.Premultiplied && !c.report.Source.Format.Info().Premultiplied && c.file.HoldsTextures()
	if c.out.Format.Class() != pixel.Indexed {
		c.out.Palette = nil
	} else if c.in.Palette != nil {
		c.out.Palette = new(*c.in.Palette)
	}

	if c.report.Kind == Auto {
		c.report.Kind, c.report.KindReason = Color, "the default"
		switch {
		case holdsData(c.in.Format) && c.in.Format != pixel.L16:
			c.report.Kind, c.report.KindReason = Data, "the source is "+c.in.Format.String()
		case holdsData(c.out.Format) && (c.out.Format != pixel.L16 || !isFloat(c.in.Format)):
			c.report.Kind, c.report.KindReason = Data, "the result is "+c.out.Format.String()
		}
	}
	return nil
}

// losslessFormat returns the source's format if it can hold the result.
func (c *conversion) losslessFormat() pixel.Format {
	f := c.in.Format
	addsChannels := c.ColorKey != 0 && !f.HasAlpha() || c.RebuildZ && colorChannels(f) < 3 ||
		c.Swizzle != "" && (colorChannels(f) < 3 || !f.HasAlpha())
	addsColors := c.filtered() || c.ColorKey != 0 || c.Swizzle != "" || c.Alpha != KeepAlpha || c.Exposure != 0 || c.ToneMap != Clip ||
		c.FlipGreen || c.RebuildZ || c.InputCurve != c.OutputCurve
	switch {
	case c.ToneMap != Clip && isFloat(f):
		f = pixel.RGBA8
	case addsChannels, f.Class() == pixel.Indexed && addsColors:
		f = fourChannels(f)
	case c.Alpha == Unpremultiply && f == pixel.DXT2:
		f = pixel.BC2
	case c.Alpha == Unpremultiply && f == pixel.DXT4:
		f = pixel.BC3
	}
	if !c.file.HoldsTextures() {
		return codec.Nearest(c.file, f)
	}
	// No GPU of today samples these, and a picture has no reason to stay in them.
	if f == pixel.RGBX8 && (c.fromPicture || addsColors) || c.fromPicture && (f.Class() == pixel.Indexed || f.Pitch(1) == 3) {
		return fourChannels(f)
	}
	return f
}

// fourChannels returns an uncompressed format with alpha that holds every value of f.
func fourChannels(f pixel.Format) pixel.Format {
	var bits uint8
	for _, ch := range f.Info().Channels {
		bits = max(bits, ch.Bits)
	}
	switch integer := isInteger(f); {
	case integer && isSigned(f):
		return pixel.RGBA32I
	case integer:
		return pixel.RGBA32UI
	case bits > 16:
		return pixel.RGBA32F
	case isFloat(f):
		return pixel.RGBA16F
	case isSigned(f) && bits > 8:
		return pixel.RGBA16S
	case isSigned(f):
		return pixel.RGBA8S
	case bits > 8:
		return pixel.RGBA16
	}
	return pixel.RGBA8.WithSRGB(f.Info().SRGB)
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

// colorChannels counts the channels of a format other than alpha.
func colorChannels(f pixel.Format) (n int) {
	info := f.Info()
	if info.Class == pixel.Indexed || info.Class == pixel.UnitVector {
		return 3
	}
	for _, ch := range info.Channels[:3] {
		if ch.Kind != pixel.Absent {
			n++
		}
	}
	return n
}

// holdsData reports whether a format is one that colour is not kept in. Grey of
// eight bits is a picture, and grey of sixteen is nearly always heights.
func holdsData(f pixel.Format) bool {
	return isSigned(f) || isInteger(f) || colorChannels(f) < 3 && (f.Class() != pixel.Luminance || f == pixel.L16)
}

func redKind(f pixel.Format) pixel.Kind { return f.Info().Channels[0].Kind }

func isFloat(f pixel.Format) bool  { return redKind(f) == pixel.Float || redKind(f) == pixel.Ufloat }
func isSigned(f pixel.Format) bool { return redKind(f) == pixel.Snorm || redKind(f) == pixel.Sint }

func isInteger(f pixel.Format) bool {
	return (redKind(f) == pixel.Uint || redKind(f) == pixel.Sint) && f.Class() != pixel.Indexed
}
