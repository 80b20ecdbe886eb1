package d3dx_test

import (
	"bytes"
	"cmp"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestWhatSavedFilesReadBackAs(t *testing.T) {
	palette := pixel.NewPalette()
	for i := range palette {
		palette[i] = [4]uint8{uint8(i), uint8(255 - i), uint8(i / 2), 255}
	}
	const argb, xrgb, rgb, wide = "A8R8G8B8", "X8R8G8B8", "R8G8B8", "A16B16G16R16"
	for _, c := range []struct{ formats, bmp, tga, png string }{ // no bmp means the same format
		{"A8R8G8B8 A8B8G8R8 A1R5G5B5 A4R4G4B4 A8R3G3B2 A8L8 P8", "", argb, argb},
		{"X8R8G8B8 X8B8G8R8 R8G8B8 R5G6B5 X1R5G5B5 X4R4G4B4", "", rgb, xrgb},
		{"A2R10G10B10 A2B10G10R10", "", argb, wide}, {"G16R16 L16", "", rgb, wide},
		{"L8 R3G3B2", "P8", rgb, xrgb}, {"A8P8", "P8", argb, argb}, {"A8", "A8R3G3B2", argb, argb}, {"A4L4", "A4R4G4B4", argb, argb},
		{"R16F G16R16F R32F G32R32F", "G16R16", rgb, wide}, {"YUY2 UYVY R8G8_B8G8 G8R8_G8B8", rgb, rgb, xrgb},
		{"DXT1 DXT2 DXT3 DXT4 DXT5", argb, argb, argb}, {"A16B16G16R16 A16B16G16R16F A32B32G32R32F", argb, argb, wide},
	} {
		for name := range strings.FieldsSeq(c.formats) {
			p := d3dx.SurfaceParams{SrcPalette: palette, Filter: d3dx.FilterNone}
			src := texture.NewSurface(must(pixel.Parse(name)), 8, 8, 1)
			check(t, d3dx.LoadSurfaceFromMemory(d3dx.Memory(src), row(d3dx.FormatA8R8G8B8, 0xFF4080C0), d3dx.SurfaceParams{DestPalette: palette, Filter: d3dx.FilterPoint}))
			colour := converted(t, src, d3dx.FormatA8R8G8B8, p).Pix[:4]
			bmp := cmp.Or(c.bmp, name)
			for file, want := range [...]string{bmp, xrgb, c.tga, c.png, name, xrgb, bmp, "A32B32G32R32F", "A32B32G32R32F"} {
				file := d3dx.ImageFileFormat(file)
				data, err := d3dx.SaveSurfaceToFileInMemory(file, d3dx.Memory(src), palette, nil, noOptions)
				if name == "A8" && (file == d3dx.FileJPG || file == d3dx.FilePPM) {
					wantResult(t, err, d3dx.ErrInvalidCall, "A8")
					continue
				}
				check(t, err)
				back := row(d3dx.FormatA8R8G8B8, 0)
				info := must(d3dx.LoadSurfaceFromFileInMemory(d3dx.Memory(back), data, unscaled))
				if info.Format.String() != want || info.ImageFileFormat != file && (file != d3dx.FileDIB || info.ImageFileFormat != d3dx.FileBMP) {
					t.Errorf("%s saved as %v reads as %v %v, want %s", name, file, info.ImageFileFormat, info.Format, want)
				}
				for i := range 3 {
					if d := int(back.Pix[i]) - int(colour[i]); d < -2 || d > 2 {
						t.Errorf("%s % X saved as %v reads as % X", name, colour, file, back.Pix)
					}
				}
			}
		}
	}
}

func TestDDSKeepsEverything(t *testing.T) {
	for _, c := range []struct {
		tex                gpu.Texture
		flags, caps, caps2 uint32
	}{
		{managed(texture.Flat, d3dx.FormatDXT1, 8, 4, 1, 1), 0x1007, 0x1000, 0},
		{managed(texture.Flat, d3dx.FormatA8R8G8B8, 5, 3, 1, 0), 0x21007, 0x40100A, 0},
		{managed(texture.Cube, d3dx.FormatV8U8, 4, 4, 1, 1), 0x1007, 0x1008, 0xFE00},
		{managed(texture.Volume, d3dx.FormatL8, 4, 2, 3, 1), 0x801007, 0x1000, 0x200000},
	} {
		want := &texture.Texture{Desc: c.tex.Desc().Desc, Data: noise(int(c.tex.Desc().Bytes()))}
		for i := range want.Items * want.Levels {
			check(t, c.tex.Write(i/want.Levels, i%want.Levels, want.Surface(i/want.Levels, i%want.Levels)))
		}
		file := must(d3dx.SaveTextureToFileInMemory(d3dx.FileDDS, distant{c.tex}, nil, noOptions))
		got := [...]uint32{le.Uint32(file[8:]), le.Uint32(file[20:]), le.Uint32(file[108:]), le.Uint32(file[112:])}
		if got != [...]uint32{c.flags, 0, c.caps, c.caps2} || !bytes.Equal(file[128:], want.Data) {
			t.Errorf("%v has flags, pitch and caps %#x, and %d bytes", want.Desc, got, len(file))
		}
	}

	file := must(d3dx.SaveSurfaceToFileInMemory(d3dx.FileDDS, d3dx.Memory(row(d3dx.FormatP8, 3)), nil, nil, noOptions))
	if tex, info := load(t, anyDevice(), file, params{}); info.Format != d3dx.FormatA8R8G8B8 || texel(tex.Surface(0, 0), 0, 0, 0) != 0xFFFFFFFF {
		t.Errorf("P8 without a palette gave %v % X", info.Format, tex.Data)
	}
}

func TestSaveParts(t *testing.T) {
	src, path := numbered(4, 4), filepath.Join(t.TempDir(), "part")
	check(t, d3dx.SaveSurfaceToFile(path, d3dx.FilePNG, d3dx.Memory(src), nil, rect(1, 2, 3, 4), noOptions))
	img := must(png.Decode(bytes.NewReader(must(os.ReadFile(path)))))
	if _, _, _, a := img.At(1, 1).RGBA(); img.Bounds().Dx() != 2 || a>>8 != 33 {
		t.Errorf("got %v with alpha %d", img.Bounds(), a>>8)
	}

	volume := texture.NewSurface(pixel.L8, 2, 1, 3)
	copy(volume.Pix, []byte{1, 2, 3, 4, 5, 6})
	check(t, d3dx.SaveVolumeToFile(path, d3dx.FileDDS, d3dx.Memory(volume), nil, box(1, 0, 1, 2, 1, 3), noOptions))
	if got := must(os.ReadFile(path))[128:]; !bytes.Equal(got, []byte{4, 6}) {
		t.Errorf("a box gave %v", got)
	}
	if got := must(d3dx.SaveVolumeToFileInMemory(d3dx.FilePPM, d3dx.Memory(volume), nil, box(1, 0, 1, 2, 1, 3), noOptions)); !bytes.HasSuffix(got, []byte("\n\x04\x04\x04")) {
		t.Errorf("the first slice of a box gave %q", got)
	}

	blocks := texture.NewSurface(pixel.BC1, 8, 8, 1)
	file := must(d3dx.SaveSurfaceToFileInMemory(d3dx.FileDDS, d3dx.Memory(blocks), nil, rect(1, 1, 6, 4), noOptions))
	if info := must(d3dx.GetImageInfoFromFileInMemory(file, noOptions)); info.Format != d3dx.FormatDXT1 || info.Width != 5 || info.Height != 3 {
		t.Errorf("a rectangle that cuts blocks gave %+v", info)
	}
}

func TestAFailedSaveKeepsTheOldFile(t *testing.T) {
	path, src := onDisk(t, "old.png", []byte("old")), d3dx.Memory(numbered(2, 2))
	signed := managed(texture.Flat, d3dx.FormatV8U8, 2, 2, 1, 1)
	wantResult(t, d3dx.SaveTextureToFile(path, d3dx.FilePNG, signed, nil, noOptions), d3dx.ErrInvalidCall, path, "V8U8")
	wantResult(t, d3dx.SaveTextureToFile(path, d3dx.FileDDS, nil, nil, noOptions), d3dx.ErrInvalidCall, "nil")
	wantResult(t, d3dx.SaveSurfaceToFile(path, 9, src, nil, nil, noOptions), d3dx.ErrInvalidCall, "format 9")
	wantResult(t, d3dx.SaveSurfaceToFile(path, d3dx.FileBMP, src, nil, rect(0, 0, 3, 1), noOptions), d3dx.ErrInvalidCall, "outside")
	wantResult(t, d3dx.SaveSurfaceToFile("", d3dx.FileBMP, src, nil, nil, noOptions), d3dx.ErrInvalidCall, "name")
	wantResult(t, d3dx.SaveSurfaceToFile(filepath.Join(path, "a"), d3dx.FileBMP, src, nil, nil, noOptions), d3dx.ErrFail, path)
	if got := must(os.ReadFile(path)); string(got) != "old" || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
		t.Errorf("the file now holds %q, or is not alone", got)
	}
	check(t, d3dx.SaveSurfaceToFile(path, d3dx.FileBMP, src, nil, rect(0, 0, 0, 0), noOptions))
}

func TestABMPHasAlphaOnlyIfSomeShows(t *testing.T) {
	for _, c := range []struct {
		src  texture.Surface
		want d3dx.Format
	}{
		{row(d3dx.FormatA8R8G8B8, 0x102030, 0), d3dx.FormatX8R8G8B8}, {row(d3dx.FormatA8R8G8B8, 0, 0x01000000), d3dx.FormatA8R8G8B8},
		{flatBlock(d3dx.FormatDXT3, 0), d3dx.FormatX8R8G8B8}, {row(d3dx.FormatP8, 0), d3dx.FormatA8R8G8B8},
		{row(d3dx.FormatA8P8, 0x0007), d3dx.FormatX8R8G8B8}, {row(d3dx.FormatA8P8, 0xFF07), d3dx.FormatA8R8G8B8},
	} {
		for _, kind := range []d3dx.ImageFileFormat{d3dx.FileBMP, d3dx.FileDIB} {
			file := must(d3dx.SaveSurfaceToFileInMemory(kind, d3dx.Memory(c.src), nil, nil, noOptions))
			if got := must(d3dx.GetImageInfoFromFileInMemory(file, noOptions)).Format; got != c.want {
				t.Errorf("%v % X saved as %v reads as %v, want %v", c.src.Format, c.src.Pix, kind, got, c.want)
			}
		}
	}
}

func TestAnEmptyRectangleGivesOnlyAHeader(t *testing.T) {
	src := d3dx.Memory(texture.NewSurface(pixel.BGRA8, 4, 4, 1))
	file := must(d3dx.SaveSurfaceToFileInMemory(d3dx.FileDDS, src, nil, rect(0, 0, 0, 2), noOptions))
	if len(file) != 128 || le.Uint32(file[12:]) != 2 || le.Uint32(file[16:]) != 0 || le.Uint32(file[108:]) != 0x1002 {
		t.Errorf("the DDS is % X", file)
	}
	file = must(d3dx.SaveSurfaceToFileInMemory(d3dx.FileTGA, src, nil, rect(0, 0, 3, 0), noOptions))
	if !bytes.Equal(file, []byte{2: 2, 12: 3, 16: 32, 17: 0x28}) {
		t.Errorf("the TGA is % X", file)
	}
}

func TestATGAWithoutTexelsHasInfo(t *testing.T) {
	for _, kind := range []byte{2, 10} { // plain and run-length coded
		file := []byte{2: kind, 12: 3, 14: 2, 16: 24, 17: 0}
		want := d3dx.ImageInfo{Width: 3, Height: 2, Depth: 1, MipLevels: 1, Format: d3dx.FormatR8G8B8, ResourceType: d3dx.ResourceTexture, ImageFileFormat: d3dx.FileTGA}
		if got, err := d3dx.GetImageInfoFromFileInMemory(file, noOptions); got != want {
			t.Errorf("got %+v and %v", got, err)
		}
		_, err := d3dx.LoadSurfaceFromFileInMemory(d3dx.Memory(row(d3dx.FormatA8R8G8B8, 0)), file, unscaled)
		wantResult(t, err, d3dx.ErrInvalidData)
		file[0] = 1 // an ID, which is missing too
		_, err = d3dx.GetImageInfoFromFileInMemory(file, noOptions)
		wantResult(t, err, d3dx.ErrInvalidData)
	}
}
