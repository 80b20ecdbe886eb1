package tga

import (
	"cmp"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options control the writing of a file. The zero value is the default.
type Options struct {
	// Extension adds the extension area of TGA 2.0, which holds the sRGB tag and
	// the kind of alpha. A premultiplied picture always gets one. So does one whose
	// alpha is zero everywhere, which readers would otherwise take as opaque.
	Extension bool
	// BareZeroAlpha adds none for alpha that is zero everywhere, as D3DX and texconv add none.
	BareZeroAlpha bool
}

// Nearest returns the format that loses least of f among those that [Encode] stores.
func Nearest(f pixel.Format) pixel.Format {
	switch {
	case f == pixel.P8 || f == pixel.BGR5A1:
		return f
	case f.HasAlpha():
		return pixel.BGRA8.WithSRGB(f.Info().SRGB)
	case f.Class() == pixel.Luminance:
		return pixel.L8
	}
	return pixel.BGR8.WithSRGB(f.Info().SRGB)
}

// Encode writes the first slice of level 0 of item 0, uncompressed and top row first.
func Encode(w io.Writer, t *texture.Texture, opts Options) error {
	s, err := raster.Top(t, "TGA", Nearest)
	if err != nil {
		return err
	}
	const sizeLimit = math.MaxUint32 - 2048 // an extension area has a 32-bit offset
	size := int64(s.Pitch) * int64(s.Height)
	e := extension{srgb: t.Format.Info().SRGB, premultiplied: s.Premultiplied && s.Format.HasAlpha()}
	extended := opts.Extension || e.premultiplied || !opts.BareZeroAlpha && invisible(s)
	if max(s.Width, s.Height) > math.MaxUint16 || extended && size > sizeLimit {
		return texture.Unsupportedf("%dx%d is more than a TGA can hold", s.Width, s.Height)
	}
	head := make([]byte, headerSize)
	for _, l := range layouts {
		if l.format == s.Format {
			head[2], head[16] = l.kind, l.bits
		}
	}
	le.PutUint16(head[12:], uint16(s.Width))
	le.PutUint16(head[14:], uint16(s.Height))
	head[17] = topDown | s.Format.Info().Channels[3].Bits
	if s.Format == pixel.P8 {
		head = appendMap(head, cmp.Or(s.Palette, pixel.NewPalette()))
	}
	var tail []byte
	if extended {
		tail = e.bytes(uint32(int64(len(head))+size), head[17]&alphaBits != 0)
	}
	return raster.WriteAll(w, head, s.Pix[:size], tail)
}

// invisible reports whether alpha is zero everywhere.
func invisible(s texture.Surface) bool {
	if !s.Format.HasAlpha() || s.Format == pixel.P8 && raster.Opaque(s.Palette) {
		return false
	}
	for y := range s.Height {
		if shows(s.Row(y, 0), s.Format, s.Palette) {
			return false
		}
	}
	return true
}

func appendMap(head []byte, palette *pixel.Palette) []byte {
	size := 3
	if !raster.Opaque(palette) {
		size = 4
		head[17] |= 8
	}
	head[1], head[7] = 1, byte(8*size)
	le.PutUint16(head[5:], uint16(len(palette)))
	for _, c := range palette {
		head = append(head, []byte{c[2], c[1], c[0], c[3]}[:size]...)
	}
	return head
}
