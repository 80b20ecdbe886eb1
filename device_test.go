package texkiln_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestLoadTextureFitsEveryDevice(t *testing.T) {
	brick := rgba{166, 98, 72, 255}
	src := flat(600, 36, brick)
	files := []string{save(t, "a.png", src), save(t, "a.hdr", src), save(t, "odd.dds", convert(t, flat(9, 6, brick), texkiln.Options{Format: pixel.BC1}))}
	for _, f := range []pixel.Format{pixel.BC7, pixel.ASTC6x6, pixel.ETC2RGB, pixel.BGR8} {
		files = append(files, save(t, "a.ktx2", convert(t, src, texkiln.Options{Format: f})))
	}
	for _, preset := range memory.Presets() {
		for _, path := range files {
			for _, auto := range []bool{false, true} {
				made, err := texkiln.LoadTexture(t.Context(), memory.New(preset.Options), path, texkiln.Options{AutoFormat: auto, Quality: texkiln.Fast})
				if err != nil {
					t.Errorf("%s: %v", preset.Name, err)
					continue
				}
				back, err := gpu.ReadBack(made)
				if err != nil {
					t.Fatal(err)
				}
				if got := stored(t, convert(t, back, texkiln.Options{Format: pixel.RGBA8}), 0)[0]; !near(got, brick, 9) {
					t.Errorf("%s: %s as %v is %v", preset.Name, path, back.Desc, got)
				}
			}
		}
	}
}

func TestPickedFormatsAreThoseOfTheDevice(t *testing.T) {
	rock, normals := save(t, "rock.png", flat(8, 8, rgba{166, 98, 72, 255})), save(t, "rock_n.png", bumps(8))
	phone := []pixel.Format{pixel.RGBA8, pixel.RGBA8SRGB, pixel.ETC2RGB, pixel.ETC2RGBSRGB, pixel.EACRG11}
	for _, c := range []struct {
		path string
		has  []pixel.Format
		opts texkiln.Options
		want pixel.Format
	}{
		{rock, nil, texkiln.Options{}, pixel.RGBA8SRGB},
		{normals, nil, texkiln.Options{}, pixel.RGBA8},
		{rock, nil, texkiln.Options{Format: pixel.BC7}, pixel.BC7},
		{rock, nil, texkiln.Options{AutoFormat: true}, pixel.BC1SRGB},
		{rock, phone, texkiln.Options{AutoFormat: true}, pixel.ETC2RGBSRGB},
		{normals, phone, texkiln.Options{AutoFormat: true}, pixel.EACRG11},
		{rock, []pixel.Format{pixel.BGRA8}, texkiln.Options{AutoFormat: true}, pixel.BGRA8},
	} {
		made, err := texkiln.LoadTexture(t.Context(), memory.New(memory.Options{Formats: c.has}), c.path, c.opts)
		if err != nil || made.Desc().Format != c.want {
			t.Errorf("%s on %v: got %v (error: %v), want %v", c.path, c.has, made, err, c.want)
		}
	}
	if _, err := texkiln.LoadTexture(t.Context(), memory.New(memory.Options{Formats: phone}), rock, texkiln.Options{Format: pixel.BC7}); !errors.Is(err, gpu.ErrNotAvailable) {
		t.Errorf("a format that the device lacks gave %v", err)
	}
	supports := func(f pixel.Format) bool { return slices.Contains(phone, f) }
	if got := convert(t, bumps(8), texkiln.Options{AutoFormat: true, Supports: supports}); got.Format != pixel.EACRG11 {
		t.Errorf("Supports gave %v", got.Format)
	}
}

func TestLoadFS(t *testing.T) {
	file, err := os.ReadFile(save(t, "a.png", checker(8, black, white)))
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	entry, _ := w.Create("art/wall_roughness.png")
	if _, werr := entry.Write(file); errors.Join(err, werr, w.Close()) != nil {
		t.Fatal(err, werr)
	}
	fsys, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	if err != nil {
		t.Fatal(err)
	}
	out, err := texkiln.LoadFS(t.Context(), fsys, "art/wall_roughness.png", texkiln.Options{})
	if err != nil || stored(t, out, 1)[0] != (rgba{128, 128, 128, 255}) {
		t.Errorf("got %v (error: %v), want data, by its name", out, err)
	}
	for name, want := range map[string]error{"none.png": fs.ErrNotExist, "art": texture.ErrInvalid} {
		if _, err := texkiln.LoadFS(t.Context(), fsys, name, texkiln.Options{}); !errors.Is(err, want) {
			t.Errorf("%s gave %v, want %v", name, err, want)
		}
	}
}

func TestSaveTagsByWhatTheTextureHolds(t *testing.T) {
	open := func(path string) *texture.Texture {
		out, err := texkiln.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	rock, normals := open(save(t, "rock.tga", flat(8, 8, rgba{166, 98, 72, 255}))), open(save(t, "rock.png", bumps(8)))
	for name, c := range map[string]struct {
		t    *texture.Texture
		want pixel.Format
	}{
		"a picture":          {rock, pixel.RGBA8SRGB},
		"normals":            {normals, pixel.RGBA8},
		"compressed":         {convert(t, rock, texkiln.Options{Format: pixel.BC7}), pixel.BC7SRGB},
		"without mips":       {convert(t, rock, texkiln.Options{Format: pixel.BC7, MipLevels: 1}), pixel.BC7SRGB},
		"compressed normals": {convert(t, normals, texkiln.Options{Format: pixel.BC7}), pixel.BC7},
		"told otherwise":     {convert(t, rock, texkiln.Options{Format: pixel.BC7, Tag: texkiln.TagLinear}), pixel.BC7},
		"a program's own":    {flat(4, 4, white), pixel.RGBA8},
	} {
		if got := open(save(t, "a.ktx2", c.t)); got.Format != c.want {
			t.Errorf("%s: got %v, want %v", name, got.Format, c.want)
		}
	}
}

// A device that takes a texture in pieces must end with the texels that one gets which takes it whole.
func TestUploadsInPiecesGiveTheSameTexels(t *testing.T) {
	shaped := func(shape texture.Shape, depth, items int) *texture.Texture {
		src := noise(16, 16*depth*items)
		src.Shape, src.Height, src.Depth, src.Items = shape, 16, depth, items
		return src
	}
	for _, top := range []*texture.Texture{shaped(texture.Flat, 1, 3), shaped(texture.Cube, 1, 12), shaped(texture.Volume, 4, 1)} {
		for _, made := range []texkiln.Options{{MipLevels: 1}, {}, {Format: pixel.BC3, MipLevels: 2, Quality: texkiln.Fast}} {
			src := convert(t, top, made)
			for i, opts := range []texkiln.Options{
				{}, {MipLevels: 2}, {MaxSize: 8}, {RemakeMips: true}, {AlphaCoverage: 0.5}, {MipFilter: texkiln.Kaiser}, {WeldEdges: true},
			} {
				var data [2][]byte
				for j, device := range []gpu.Device{memory.New(memory.Options{}), &resident{Device: memory.New(memory.Options{})}} {
					loaded, err := texkiln.Upload(t.Context(), device, src, opts)
					if err != nil {
						t.Fatalf("%v with options %d: %v", src.Desc, i, err)
					}
					data[j] = loaded.(*memory.Texture).Pixels().Data
				}
				if !bytes.Equal(data[0], data[1]) {
					t.Errorf("%v with options %d: the texels differ", src.Desc, i)
				}
			}
		}
	}
}

func TestUploadRefusesANilDevice(t *testing.T) {
	if _, err := texkiln.Upload(t.Context(), nil, flat(4, 4, white), texkiln.Options{}); !errors.Is(err, gpu.ErrInvalidCall) {
		t.Errorf("got %v", err)
	}
}
