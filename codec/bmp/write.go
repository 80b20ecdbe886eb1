package bmp

import (
	"cmp"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Nearest returns the format that loses least of f among those that other
// programs read from a BMP.
func Nearest(f pixel.Format) pixel.Format {
	switch f {
	case pixel.P8, pixel.B5G6R5, pixel.BGR5X1, pixel.BGR5A1, pixel.BGRA4, pixel.BGRX4, pixel.RGB10A2, pixel.BGR10A2:
		return f
	case pixel.L8, pixel.L16:
		return pixel.L8
	}
	if f.HasAlpha() {
		return pixel.BGRA8.WithSRGB(f.Info().SRGB)
	}
	return pixel.BGR8.WithSRGB(f.Info().SRGB)
}

// Encode writes the first slice of level 0 of item 0, uncompressed. Beside the
// formats of [Nearest], it takes the others that D3DX saves: BGRX8, RGBA8, RGBX8,
// B2G3R3A8, RG16, LA8 and L16. L8 gets a grey palette. A BMP's palette has no alpha,
// so P8 becomes BGRA8 unless every entry is opaque.
func Encode(w io.Writer, t *texture.Texture) error {
	s, err := raster.Top(t, "BMP", Nearest, pixel.BGRX8, pixel.RGBA8, pixel.RGBX8, pixel.B2G3R3A8, pixel.RG16, pixel.LA8, pixel.L16)
	if err != nil {
		return err
	}
	if s.Premultiplied && s.Format.HasAlpha() {
		return texture.Unsupportedf("BMP cannot store premultiplied alpha")
	}
	format, palette := s.Format, cmp.Or(s.Palette, pixel.NewPalette())
	var convert raster.Convert
	switch {
	case format == pixel.BGRX8:
		convert = clearFourthBytes
	case format == pixel.L8:
		format, palette = pixel.P8, new(pixel.Palette)
		for i := range palette {
			palette[i] = [4]byte{byte(i), byte(i), byte(i), 255}
		}
	case format == pixel.P8 && !raster.Opaque(palette):
		colors := *palette
		for i, c := range colors {
			colors[i] = [4]byte{c[2], c[1], c[0], c[3]}
		}
		format, convert = pixel.BGRA8, raster.Lookup(1, colors[:])
	}
	size, pitch := rowSize(s.Width, 8*format.Pitch(1))
	head := headers(format, palette)
	texels := int64(pitch) * int64(s.Height)
	if int64(len(head))+texels > math.MaxUint32 {
		return texture.Unsupportedf("%dx%d %v is more than the 4 GiB that a BMP can hold", s.Width, s.Height, format)
	}
	le.PutUint32(head[2:], uint32(int64(len(head))+texels))
	info := head[fileHeaderSize:]
	le.PutUint32(info[4:], uint32(s.Width))
	le.PutUint32(info[8:], uint32(s.Height))
	le.PutUint32(info[20:], uint32(texels))
	return raster.WritePlain(w, head, s, true, size, pitch, convert)
}

// headers returns all that comes before the texels, but for the sizes.
func headers(format pixel.Format, palette *pixel.Palette) []byte {
	head := make([]byte, fileHeaderSize+v4Size)
	info, size := head[fileHeaderSize:], infoSize
	if format != pixel.P8 && format != pixel.BGR5X1 && format != pixel.BGR8 && format != pixel.BGRX8 {
		masks := raster.MasksOf(format)
		if format.Class() == pixel.Luminance {
			masks[1], masks[2] = masks[0], masks[0]
		}
		size = v4Size
		le.PutUint32(info[16:], bitFields)
		for i, mask := range masks {
			le.PutUint32(info[infoSize+4*i:], mask)
		}
		copy(info[v3Size:], "BGRs") // LCS_sRGB, so that the calibration fields may be zero
	}
	const texelsPerMetre = 3780 // 96 to the inch
	le.PutUint32(info, uint32(size))
	le.PutUint16(info[12:], 1)
	le.PutUint16(info[14:], uint16(8*format.Pitch(1)))
	le.PutUint32(info[24:], texelsPerMetre)
	le.PutUint32(info[28:], texelsPerMetre)
	head = head[:fileHeaderSize+size]
	if format == pixel.P8 {
		for _, c := range palette {
			head = append(head, c[2], c[1], c[0], 0)
		}
	}
	copy(head, "BM")
	le.PutUint32(head[10:], uint32(len(head)))
	return head
}

// clearFourthBytes keeps the unused byte of BGRX8 from being read as alpha.
func clearFourthBytes(dst, src []byte) {
	for ; len(dst) >= 4; dst, src = dst[4:], src[4:] {
		le.PutUint32(dst, le.Uint32(src)&0xFFFFFF)
	}
}
