package codec_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"testing"

	"golang.org/x/image/tiff"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/texture"
)

func imageCases(tb testing.TB) []codectest.Case {
	one := image.Rect(0, 0, 1, 1)
	asTIFF := func(img image.Image) []byte {
		var out bytes.Buffer
		if err := tiff.Encode(&out, img, &tiff.Options{Compression: tiff.Deflate}); err != nil {
			tb.Fatal(err)
		}
		return out.Bytes()
	}
	palette := color.Palette{color.RGBA{1, 2, 3, 255}, color.RGBA{}}
	frame := &image.Paletted{Pix: []byte{0, 1}, Stride: 2, Rect: image.Rect(1, 1, 3, 2), Palette: palette}
	var animation bytes.Buffer
	if err := gif.EncodeAll(&animation, &gif.GIF{Image: []*image.Paletted{frame}, Delay: []int{0}, Config: image.Config{Width: 3, Height: 2}}); err != nil {
		tb.Fatal(err)
	}
	return []codectest.Case{
		{Name: "grey TIFF", File: asTIFF(&image.Gray{Pix: []byte{7}, Stride: 1, Rect: one}), Desc: "1x1 L8", Data: []byte{7}},
		{Name: "deep grey TIFF", File: asTIFF(&image.Gray16{Pix: []byte("ab"), Stride: 2, Rect: one}), Desc: "1x1 L16", Data: []byte("ba")},
		{Name: "colour under zero alpha", File: asTIFF(&image.NRGBA{Pix: []byte{1, 2, 3, 0}, Stride: 4, Rect: one}), Desc: "1x1 RGBA8", Data: []byte{1, 2, 3, 0}},
		{Name: "premultiplied TIFF", File: asTIFF(&image.RGBA{Pix: []byte{0, 17, 51, 51}, Stride: 4, Rect: one}), Desc: "1x1 RGBA8", Data: []byte{0, 85, 255, 51}},
		{Name: "deep TIFF", File: asTIFF(&image.NRGBA64{Pix: []byte("abcdefgh"), Stride: 8, Rect: one}), Desc: "1x1 RGBA16", Data: []byte("badcfehg")},
		{Name: "GIF with a small frame", File: animation.Bytes(), Desc: "3x2 RGBA8", Data: build([16]byte{}, 1, 2, 3, 255, [4]byte{})},
		// Lossless, with a code of one symbol for each of green, red, blue, alpha and distance.
		{Name: "WebP", File: build("RIFF", uint32(22), "WEBPVP8L", uint32(10), 0x2F, uint32(1<<28), 0x88, 0x88, 0x08, 0, 0), Desc: "1x1 RGBA8", Data: []byte{0, 0, 0, 0}},
	}
}

func TestImages(t *testing.T) {
	cases := imageCases(t)
	codectest.Run(t, codec.NewReader, cases)
	for _, c := range cases {
		for n := range len(c.File) {
			// What is lost may be no more than a trailer.
			tex, _, err := codectest.Read(t, codec.NewReader, c.File[:n], texture.ReadOptions{})
			if err == nil && !bytes.Equal(tex.Data, c.Data) || err != nil && !errors.Is(err, texture.ErrInvalid) {
				t.Errorf("%d bytes of %s give %v", n, c.Name, err)
			}
		}
	}
}

func FuzzImages(f *testing.F) { codectest.Fuzz(f, codec.NewReader, imageCases(f)) }
