package d3dx

import (
	"slices"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A swap is a row of a table that leads from one format to another.
type swap struct{ from, to pixel.Format }

// swapped returns where a table leads from f, or otherwise if it has no row for f.
func swapped(table []swap, f, otherwise pixel.Format) pixel.Format {
	if i := slices.IndexFunc(table, func(s swap) bool { return s.from == f }); i >= 0 {
		return table[i].to
	}
	return otherwise
}

// bmpKeeps are the formats that D3DX saves in a BMP as they are.
var bmpKeeps = [...]pixel.Format{
	pixel.P8, pixel.BGR5X1, pixel.BGR8, pixel.BGRA8, pixel.BGRX8, pixel.B5G6R5, pixel.BGR5A1, pixel.BGRA4, pixel.BGRX4,
	pixel.B2G3R3A8, pixel.RGBA8, pixel.RGBX8, pixel.BGR10A2, pixel.RGB10A2, pixel.RG16, pixel.LA8, pixel.L16,
}

// bmpFormats are what it makes of others. The rest become A8R8G8B8.
var bmpFormats = [...]swap{
	{pixel.L8, pixel.P8}, {pixel.B2G3R3, pixel.P8}, {pixel.PA8, pixel.P8}, {pixel.A8, pixel.B2G3R3A8}, {pixel.LA4, pixel.BGRA4},
	{pixel.R16F, pixel.RG16}, {pixel.RG16F, pixel.RG16}, {pixel.R32F, pixel.RG16}, {pixel.RG32F, pixel.RG16},
	{pixel.YUY2, pixel.BGR8}, {pixel.UYVY, pixel.BGR8}, {pixel.RGBG8, pixel.BGR8}, {pixel.GRGB8, pixel.BGR8},
}

// storedAs describes a texture as D3DX stores it in a kind of file.
func storedAs(file ImageFileFormat, d texture.Desc) (texture.Desc, error) {
	f := d.Format
	channels := f.Info().Channels
	if file != FileDDS && (channels[0].Kind == pixel.Snorm || f.Class() == pixel.Depth) || f == pixel.A8 && (file == FileJPG || file == FilePPM) {
		return d, ErrInvalidCall.Errorf("%v cannot be saved as %v; DDS holds it", FormatOf(f), file)
	}

	switch file {
	case FileDDS:
		if f.Class() == pixel.Indexed && d.Palette == nil {
			d.Format = pixel.BGRA8
		}
		return d, nil
	case FileBMP, FileDIB:
		if !slices.Contains(bmpKeeps[:], f) {
			d.Format = swapped(bmpFormats[:], f, pixel.BGRA8)
		}
		if f.Class() == pixel.Indexed && d.Palette == nil {
			d.Format = pixel.BGRA8
		}
		if d.Format == pixel.P8 {
			d.Palette = opaquePalette(f, d.Palette)
		}
	case FileTGA:
		if d.Format = pixel.BGR8; f.HasAlpha() {
			d.Format = pixel.BGRA8
		}
	case FilePNG:
		if d.Format = pixel.RGBX8; f.HasAlpha() {
			d.Format = pixel.RGBA8
		}
		if channels[0].Bits > 8 {
			d.Format = pixel.RGBA16
		}
	case FileJPG, FilePPM:
		d.Format = pixel.RGBX8
	case FileHDR, FilePFM:
		d.Format = pixel.RGBA32F
	}
	d.Premultiplied = false
	return d, nil
}

// opaquePalette returns a BMP's palette for a format of one byte or with a palette.
func opaquePalette(f pixel.Format, own *pixel.Palette) *pixel.Palette {
	palette, channels := pixel.NewPalette(), f.Info().Channels
	if f.Class() == pixel.Luminance {
		channels[1], channels[2] = channels[0], channels[0]
	}
	for texel := range palette {
		for i, c := range channels[:alpha] {
			if most := 1<<c.Bits - 1; f.Class() != pixel.Indexed {
				palette[texel][i] = uint8((texel>>c.Shift&most*255 + most/2) / most)
			} else if own != nil {
				palette[texel][i] = own[texel][i]
			}
		}
	}
	return palette
}
