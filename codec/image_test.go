package codec_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/gif"
	"slices"
	"testing"

	"golang.org/x/image/tiff"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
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
	colors := color.Palette{color.RGBA{1, 2, 3, 255}, color.RGBA{}}
	frame := &image.Paletted{Pix: []byte{0, 1}, Stride: 2, Rect: image.Rect(1, 1, 3, 2), Palette: colors}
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
		{Name: "WebP", File: flatWebP(1), Desc: "1x1 RGBA8", Data: []byte{0, 0, 0, 0}},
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

// flatWebP is lossless, with a code of one symbol for each of green, red, blue, alpha and distance.
func flatWebP(edge uint32, after ...any) []byte {
	chunks := build("WEBPVP8L", uint32(10), 0x2F, (edge-1)*(1<<14+1)|1<<28, 0x88, 0x88, 0x08, 0, 0, build(after...))
	return build("RIFF", uint32(len(chunks)), chunks)
}

// largeGIF is large enough to have its texels counted. It has long runs, and noise that fills the table of codes.
func largeGIF(t *testing.T) []byte {
	img := image.NewPaletted(image.Rect(0, 0, 2048, 2049), palette.Plan9)
	copy(img.Pix, codectest.Random(t, texture.Desc{Format: pixel.L8, Width: 300, Height: 300}).Data)
	var file bytes.Buffer
	if err := gif.Encode(&file, img, nil); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func tallerGIF(t *testing.T) []byte {
	return bytes.ReplaceAll(largeGIF(t), build([2]uint16{2048, 2049}), build([2]uint16{2048, 2050}))
}

func TestLargePicturesInSmallFiles(t *testing.T) {
	flat := &texture.Texture{Desc: texture.Desc{Format: pixel.R8, Width: 4096, Height: 4097, Depth: 1, Items: 1, Levels: 1}, Data: make([]byte, 4096*4097)}
	copy(flat.Data, "not one run")
	for _, data := range [][]byte{flatWebP(4096), largeGIF(t), encode(t, codec.KTX2, flat, codec.WriteOptions{Zstd: 1})} {
		if _, err := codec.NewReader(codectest.File(data), texture.ReadOptions{}); err != nil {
			t.Errorf("%.4s: %v", data, err)
		}
	}
	if r, err := codec.NewReader(codectest.File(flatWebP(16000)), texture.ReadOptions{}); err != nil || r.Describe().Width != 16000 {
		t.Errorf("a huge WebP of one colour gives %v", err)
	}
}

func TestOrientationOfWebP(t *testing.T) {
	exif := build("II*\x00", uint32(8), uint16(1), []uint32{274 | 3<<16, 1, 6})
	for _, data := range [][]byte{exif, build("Exif\x00\x00", exif)} {
		r, err := codec.NewReader(codectest.File(flatWebP(1, "EXIF", uint32(len(data)), data)), texture.ReadOptions{})
		if err != nil || r.Orientation() != 6 {
			t.Errorf("%q does not give 6 (error: %v)", data, err)
		}
	}
}

func FuzzImages(f *testing.F) { codectest.Fuzz(f, codec.NewReader, imageCases(f)) }

func TestAGIFOfSeveralFramesSaysSo(t *testing.T) {
	frame := image.NewPaletted(image.Rect(0, 0, 2, 2), palette.Plan9)
	for frames := 1; frames <= 2; frames++ {
		var file bytes.Buffer
		if err := gif.EncodeAll(&file, &gif.GIF{Image: slices.Repeat([]*image.Paletted{frame}, frames), Delay: make([]int, frames)}); err != nil {
			t.Fatal(err)
		}
		r, err := codec.NewStreamReader(&file, texture.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Forgiven(); (len(got) == 1 && got[0].Kind.Doubtful()) != (frames > 1) {
			t.Errorf("%d frames give %v", frames, got)
		}
		r.Close()
	}
}
