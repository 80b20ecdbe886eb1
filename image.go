package texkiln

import (
	"context"
	"image"
	"image/color"
	"image/draw"

	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// FromImage copies an image into a texture of one level, with straight alpha.
// Grey stays grey, and sixteen bits stay sixteen.
func FromImage(m image.Image) (*texture.Texture, error) {
	bounds := m.Bounds()
	format := pixel.RGBA8
	switch m.ColorModel() {
	case color.GrayModel:
		format = pixel.L8
	case color.Gray16Model:
		format = pixel.L16
	case color.RGBA64Model, color.NRGBA64Model, color.Alpha16Model:
		format = pixel.RGBA16
	}
	t, err := texture.New(texture.Desc{Format: format, Width: bounds.Dx(), Height: bounds.Dy()})
	if err != nil {
		return nil, err
	}
	t.Notes.Origin = texture.PictureFile
	dst := t.Surface(0, 0)
	src := dst
	switch m := m.(type) {
	case *image.NRGBA:
		src.Pix, src.Pitch = m.Pix, m.Stride
	case *image.NRGBA64:
		src.Pix, src.Pitch = m.Pix, m.Stride
	case *image.Gray:
		src.Pix, src.Pitch = m.Pix, m.Stride
	case *image.Gray16:
		src.Pix, src.Pitch = m.Pix, m.Stride
	case *image.Paletted:
		src.Format, src.Pix, src.Pitch, src.Palette = pixel.P8, m.Pix, m.Stride, palette(m.Palette)
	case *image.RGBA:
		src.Pix, src.Pitch, src.Premultiplied = m.Pix, m.Stride, !m.Opaque()
	case *image.YCbCr, *image.CMYK:
		// They are opaque, and package draw is quick only with this destination.
		draw.Draw(&image.RGBA{Pix: dst.Pix, Stride: dst.Pitch, Rect: bounds}, bounds, m, bounds.Min, draw.Src)
		return t, nil
	default:
		// Set keeps the colour of a clear texel, which package draw would lose.
		to := asImage(dst)
		for y := range dst.Height {
			for x := range dst.Width {
				to.Set(x, y, m.At(bounds.Min.X+x, bounds.Min.Y+y))
			}
		}
		swapWords(dst)
		return t, nil
	}
	err = pipeline.Blit(context.Background(), dst, src, pipeline.Pass{}, 0)
	swapWords(dst)
	return t, err
}

func palette(colors color.Palette) *pixel.Palette {
	p := pixel.NewPalette()
	for i, c := range colors[:min(len(colors), len(p))] {
		straight, _ := color.NRGBAModel.Convert(c).(color.NRGBA)
		p[i] = [4]uint8{straight.R, straight.G, straight.B, straight.A}
	}
	return p
}

// Image returns one picture of a texture as it would look in a PNG: an
// [*image.NRGBA], or [*image.NRGBA64], [*image.Gray] or [*image.Gray16] where
// that fits better. slice counts only in a volume.
func Image(t *texture.Texture, item, level, slice int) (image.Image, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	_, _, depth := t.Size(max(level, 0))
	if item < 0 || item >= t.Items || level < 0 || level >= t.Levels || slice < 0 || slice >= depth {
		return nil, texture.Invalidf("%v has no slice %d of level %d of item %d", t.Desc, slice, level, item)
	}
	out, err := Convert(context.Background(), picture(t.Surface(item, level).Slice(slice)),
		Options{Format: imageFormat(t.Format), For: "png", Limits: noLimits})
	if err != nil {
		return nil, err
	}
	s := out.Surface(0, 0)
	swapWords(s)
	return asImage(s), nil
}

// ColorModel returns the model of the images that [Image] makes from a format.
func ColorModel(f pixel.Format) color.Model {
	return asImage(texture.Surface{Format: imageFormat(f)}).ColorModel()
}

func imageFormat(f pixel.Format) pixel.Format {
	deep := planner.FourChannels(f).Pitch(1) > 4
	switch grey := f.ColorChannels() == 1 && !f.HasAlpha(); {
	case grey && deep:
		return pixel.L16
	case grey:
		return pixel.L8
	case deep:
		return pixel.RGBA16
	}
	return pixel.RGBA8
}

// asImage returns an image that shares the bytes of a surface in one of imageFormat's formats.
func asImage(s texture.Surface) draw.Image {
	bounds := image.Rect(0, 0, s.Width, s.Height)
	switch s.Format {
	case pixel.L8:
		return &image.Gray{Pix: s.Pix, Stride: s.Pitch, Rect: bounds}
	case pixel.L16:
		return &image.Gray16{Pix: s.Pix, Stride: s.Pitch, Rect: bounds}
	case pixel.RGBA16:
		return &image.NRGBA64{Pix: s.Pix, Stride: s.Pitch, Rect: bounds}
	}
	return &image.NRGBA{Pix: s.Pix, Stride: s.Pitch, Rect: bounds}
}

// swapWords goes between the byte order of package image and that of GPUs.
func swapWords(s texture.Surface) {
	if s.Format.Info().Channels[0].Bits == 16 {
		for pix := s.Pix; len(pix) >= 2; pix = pix[2:] {
			pix[0], pix[1] = pix[1], pix[0]
		}
	}
}
