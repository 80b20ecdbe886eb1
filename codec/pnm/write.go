package pnm

import (
	"fmt"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Nearest returns the format that loses least of f among those that [Encode] stores.
func Nearest(f pixel.Format) pixel.Format {
	switch grey := f.Class() == pixel.Luminance; {
	case grey && raster.Deep(f):
		return pixel.L16
	case grey:
		return pixel.L8
	case raster.Deep(f):
		return pixel.RGBA16
	}
	return pixel.RGB8.WithSRGB(f.Info().SRGB)
}

// Encode writes the first slice of level 0 of item 0 as a binary PPM, or a PGM if
// its format is grey. The file has no alpha.
func Encode(w io.Writer, t *texture.Texture) error {
	s, err := raster.Top(t, "PNM", Nearest)
	if err != nil {
		return err
	}
	letter, maxValue, size := '6', 0xFF, s.Pitch
	if s.Format.Class() == pixel.Luminance {
		letter = '5'
	}
	var convert raster.Convert
	switch s.Format {
	case pixel.L16:
		maxValue, convert = 0xFFFF, swap16
	case pixel.RGBA16:
		maxValue, size = 0xFFFF, 6*s.Width
		convert = func(dst, src []byte) {
			for x := range s.Width {
				*(*[6]byte)(dst[6*x:]) = [6]byte(src[8*x:])
			}
			swap16(dst, dst)
		}
	}
	head := fmt.Appendf(nil, "P%c\n%d %d\n%d\n", letter, s.Width, s.Height, maxValue)
	return raster.WritePlain(w, head, s, false, size, size, convert)
}

// NearestGrey returns the format that loses least of f among those that [EncodeGrey] stores.
func NearestGrey(f pixel.Format) pixel.Format {
	if raster.Deep(f) {
		return pixel.L16
	}
	return pixel.L8
}

// EncodeGrey is [Encode] for a file that must be a PGM.
func EncodeGrey(w io.Writer, t *texture.Texture) error {
	if _, err := raster.Top(t, "PGM", NearestGrey); err != nil {
		return err
	}
	return Encode(w, t)
}

// NearestBitmap returns the one format that [EncodeBitmap] takes.
func NearestBitmap(pixel.Format) pixel.Format { return pixel.L8 }

// EncodeBitmap writes the first slice of level 0 of item 0 as a binary PBM, in
// which the values below 128 are black.
func EncodeBitmap(w io.Writer, t *texture.Texture) error {
	s, err := raster.Top(t, "PBM", NearestBitmap)
	if err != nil {
		return err
	}
	head, size := fmt.Appendf(nil, "P4\n%d %d\n", s.Width, s.Height), (s.Width+7)/8
	return raster.WritePlain(w, head, s, false, size, size, func(dst, src []byte) {
		clear(dst)
		for x, grey := range src {
			dst[x/8] |= ^grey & 0x80 >> (x % 8)
		}
	})
}

// NearestFloat returns the format that loses least of f among those that [EncodeFloat] stores.
func NearestFloat(f pixel.Format) pixel.Format {
	if f == pixel.RGB32F || f == pixel.R32F {
		return f
	}
	return pixel.RGBA32F
}

// EncodeFloat writes the first slice of level 0 of item 0 as a little-endian PFM,
// which is grey if the format is R32F. The file has no alpha.
func EncodeFloat(w io.Writer, t *texture.Texture) error {
	s, err := raster.Top(t, "PFM", NearestFloat)
	if err != nil {
		return err
	}
	letter, size := 'F', 12*s.Width
	var convert raster.Convert
	switch s.Format {
	case pixel.R32F:
		letter, size = 'f', s.Pitch
	case pixel.RGBA32F:
		convert = func(dst, src []byte) { dropAlpha(dst, src, s.Width) }
	}
	head := fmt.Appendf(nil, "P%c\n%d %d\n-1.0\n", letter, s.Width, s.Height)
	return raster.WritePlain(w, head, s, true, size, size, convert)
}
