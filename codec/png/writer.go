package png

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options control the writing of a file. The zero value is the default.
type Options struct {
	// KeepOpaqueAlpha stores the alpha channel of RGBA8 and RGBA16 even if every
	// texel is opaque, as D3DX does. Otherwise such a picture is stored as RGB.
	KeepOpaqueAlpha bool
}

// Nearest returns the format that [Encode] can store and that loses least of f:
// L8, L16, P8, RGBX8, RGBA8 or RGBA16.
func Nearest(f pixel.Format) pixel.Format {
	info := f.Info()
	deep := slices.ContainsFunc(info.Channels[:], func(c pixel.Channel) bool { return c.Bits > 8 })
	isGrey := info.Class == pixel.Luminance && !f.HasAlpha()
	switch {
	case f == pixel.P8:
		return f
	case isGrey && deep:
		return pixel.L16
	case isGrey:
		return pixel.L8
	case deep:
		return pixel.RGBA16
	case f.HasAlpha():
		return pixel.RGBA8
	}
	return pixel.RGBX8
}

// Encode writes the first slice of level 0 of item 0, exactly. The texture's
// format must be one that [Nearest] returns, and its alpha must be straight.
func Encode(w io.Writer, t *texture.Texture, opts Options) error {
	if err := t.Validate(); err != nil {
		return err
	}
	if t.Format != Nearest(t.Format) {
		return texture.Unsupportedf("PNG cannot store %v; the nearest format is %v", t.Format, Nearest(t.Format))
	}
	if t.Premultiplied && t.Format.HasAlpha() {
		return texture.Unsupportedf("PNG cannot store premultiplied alpha")
	}
	picture := asImage(t.Surface(0, 0))
	if opts.KeepOpaqueAlpha && (t.Format == pixel.RGBA8 || t.Format == pixel.RGBA16) && picture.Opaque() {
		picture = translucent{picture}
	}
	return png.Encode(w, picture)
}

// The standard encoder leaves out the alpha of an image that says it is opaque.
type opaquer interface {
	image.Image
	Opaque() bool
}

type translucent struct{ image.Image }

func (translucent) Opaque() bool { return false }

// asImage returns a surface's first slice as a type that the standard encoder stores exactly.
func asImage(s texture.Surface) opaquer {
	pix, bounds := s.Pix[:s.SlicePitch], image.Rect(0, 0, s.Width, s.Height)
	switch s.Format {
	case pixel.L8:
		return &image.Gray{Pix: pix, Stride: s.Pitch, Rect: bounds}
	case pixel.L16:
		return &image.Gray16{Pix: bigEndian(pix), Stride: s.Pitch, Rect: bounds}
	case pixel.RGBA16:
		return &image.NRGBA64{Pix: bigEndian(pix), Stride: s.Pitch, Rect: bounds}
	case pixel.P8:
		return &image.Paletted{Pix: pix, Stride: s.Pitch, Rect: bounds, Palette: colours(s.Palette)}
	case pixel.RGBX8:
		pix = slices.Clone(pix)
		for i := 3; i < len(pix); i += 4 {
			pix[i] = 0xFF
		}
	}
	return &image.NRGBA{Pix: pix, Stride: s.Pitch, Rect: bounds}
}

func bigEndian(samples []byte) []byte {
	swapped := make([]byte, len(samples))
	swapGrey16(swapped, samples, len(samples)/2)
	return swapped
}

func colours(p *pixel.Palette) color.Palette {
	if p == nil {
		p = pixel.NewPalette()
	}
	entries := make(color.Palette, len(p))
	for i, c := range p {
		entries[i] = color.NRGBA{R: c[0], G: c[1], B: c[2], A: c[3]}
	}
	return entries
}
