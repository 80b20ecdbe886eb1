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
	case c.DXT5nm, c.RXGB:
		c.out.Format = pixel.BC3
	case c.AutoFormat:
		if err := c.chooseBlockFormat(ctx); err != nil {
			return err
		}
	default:
		c.out.Format = c.losslessFormat()
	}
	if c.WholeBlocks {
		c.fillBlocks()
	}

	c.out.Premultiplied = c.Alpha == Premultiply ||
		c.Alpha == KeepAlpha && c.in.Premultiplied && !c.report.Source.Format.Info().Premultiplied && c.file.HoldsTextures() && !c.RXGB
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

func isFloat(f pixel.Format) bool   { return redKind(f).IsFloat() }
func isSigned(f pixel.Format) bool  { return redKind(f).IsSigned() }
func isInteger(f pixel.Format) bool { return redKind(f).IsInteger() && f.Class() != pixel.Indexed }
