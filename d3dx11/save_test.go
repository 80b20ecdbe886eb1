package d3dx11_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestDDSComesBackTheSame(t *testing.T) {
	descs := []texture.Desc{
		{Format: pixel.RGBA8, Shape: texture.Line, Width: 8, Height: 1, Levels: 2}, {Format: pixel.BC1, Shape: texture.Cube, Width: 4, Height: 4, Items: 12},
		{Format: pixel.R16F, Shape: texture.Volume, Width: 2, Height: 2, Depth: 4, Levels: 3},
	}
	for _, f := range pixel.Formats() {
		if info := f.Info(); info.DXGI != 0 && info.Class != pixel.YUV && info.Class != pixel.PairYUV {
			descs = append(descs, flat(f, 8, 4, 1, 2))
		}
	}
	for _, desc := range descs {
		src := marked(t, desc)
		file, err := d3dx11.SaveTextureToMemory(onDevice(t, src), d3dx11.FileDDS, none)
		check(t, err)
		if got := create(t, file, info{MipLevels: d3dx11.FromFile}); got.Desc != src.Desc || !bytes.Equal(got.Data, src.Data) {
			t.Errorf("%v came back as %v, or with other bytes", src.Desc, got.Desc)
		}
	}
	for f, fourCC := range map[pixel.Format]string{pixel.BC1: "DXT1", pixel.RGBA8: "\x00\x00\x00\x00", pixel.RG8S: "DX10", pixel.R16: "DX10"} {
		file, err := d3dx11.SaveTextureToMemory(blank(t, flat(f, 4, 4, 1, 1)), d3dx11.FileDDS, none)
		if check(t, err); string(file[84:88]) != fourCC {
			t.Errorf("%v has the FourCC %q, want %q", f, file[84:88], fourCC)
		}
	}
}

func TestPictures(t *testing.T) {
	decoders := map[d3dx11.ImageFileFormat]func(io.Reader) (image.Image, error){
		d3dx11.FileBMP: bmp.Decode, d3dx11.FileJPG: jpeg.Decode, d3dx11.FilePNG: png.Decode, d3dx11.FileTIFF: tiff.Decode,
	}
	for _, c := range []struct {
		format pixel.Format
		texel  []byte
		want   color.NRGBA
	}{
		{pixel.RGBA8, []byte{200, 100, 50, 128}, color.NRGBA{200, 100, 50, 128}},
		{pixel.BGRA8SRGB, []byte{50, 100, 200, 255}, color.NRGBA{200, 100, 50, 255}},
		{pixel.RGBA16F, []byte{0, 0x40, 0, 0x34, 0, 0, 0, 0x3C}, color.NRGBA{255, 64, 0, 255}},
		{pixel.R16, []byte{0x40, 0x40}, color.NRGBA{64, 64, 64, 255}},
		{pixel.RG8, []byte{200, 100}, color.NRGBA{200, 100, 0, 255}},
		{pixel.BC1, []byte{0, 0xF8, 0, 0, 0, 0, 0, 0}, color.NRGBA{255, 0, 0, 255}},
	} {
		src := marked(t, texture.Desc{Format: c.format, Shape: texture.Volume, Width: 8, Height: 4, Depth: 2, Levels: 2})
		first := src.Surface(0, 0).Slice(0).Pix
		copy(first, bytes.Repeat(c.texel, len(first)/len(c.texel)))
		for format, decode := range decoders {
			path := filepath.Join(t.TempDir(), "picture")
			check(t, d3dx11.SaveTextureToFile(onDevice(t, src), format, path, none))
			file, err := os.ReadFile(path)
			check(t, err)
			picture, err := decode(bytes.NewReader(file))
			check(t, err)
			got, want := color.NRGBAModel.Convert(picture.At(7, 3)).(color.NRGBA), c.want
			if format == d3dx11.FileBMP || format == d3dx11.FileJPG {
				want.A = 255
			}
			far := func(a, b uint8) bool { return max(a, b)-min(a, b) > 2 }
			if picture.Bounds() != image.Rect(0, 0, 8, 4) || far(got.R, want.R) || far(got.G, want.G) || far(got.B, want.B) || got.A != want.A {
				t.Errorf("%v as %v: %v of %v, want %v", c.format, format, picture.Bounds(), got, want)
			}
		}
	}
}

func TestSaveRefusals(t *testing.T) {
	tex, dir := blank(t, flat(pixel.RGBA8, 4, 4, 1, 1)), t.TempDir()
	for format, want := range map[d3dx11.ImageFileFormat]gpu.Result{
		d3dx11.FileGIF: d3dx11.ErrInvalidArg, 2: d3dx11.ErrInvalidArg, d3dx11.FileOther: d3dx11.ErrInvalidArg, d3dx11.FileWMP: d3dx11.ErrNotImplemented,
	} {
		wantResult(t, d3dx11.SaveTextureToFile(tex, format, filepath.Join(dir, "a"), none), want)
	}
	wantResult(t, d3dx11.SaveTextureToFile(nil, d3dx11.FileDDS, filepath.Join(dir, "a"), none), d3dx11.ErrInvalidArg)
	wantResult(t, d3dx11.SaveTextureToFile(tex, d3dx11.FileDDS, filepath.Join(dir, "absent", "a"), none), d3dx11.ErrFail)
	if left, err := os.ReadDir(dir); err != nil || len(left) != 0 {
		t.Errorf("%v remain (%v)", left, err)
	}
}
