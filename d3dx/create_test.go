package d3dx_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

type params = d3dx.TextureParams

func TestSpecialValues(t *testing.T) {
	photo := picture(100, 60)
	chain := ddsHeader{format: d3dx.FormatDXT1, width: 16, height: 8, levels: 2}.marked()
	pow2 := deviceWith(func(c *gpu.Caps) { c.Pow2 = true })
	for _, c := range []struct {
		dev  gpu.Device
		file []byte
		p    params
		want string
	}{
		{anyDevice(), photo, params{}, "128x64 BGRA8, 8 levels"},
		{anyDevice(), photo, params{Width: d3dx.Default, Height: d3dx.Default, MipLevels: d3dx.Default, Format: d3dx.Default}, "128x64 BGRA8, 8 levels"},
		{anyDevice(), photo, params{Width: d3dx.DefaultNonPow2}, "100x64 BGRA8, 7 levels"},
		{pow2, photo, params{Width: d3dx.DefaultNonPow2}, "128x64 BGRA8, 8 levels"},
		{anyDevice(), photo, params{Width: d3dx.FromFile, Height: d3dx.FromFile, MipLevels: d3dx.FromFile, Format: d3dx.FromFile}, "100x60 BGRA8"},
		{anyDevice(), photo, params{Width: 10, Height: 3, MipLevels: 99}, "10x3 BGRA8, 4 levels"},
		{anyDevice(), photo, params{Width: 10, MipLevels: 2, Format: d3dx.FormatDXT5}, "12x64 BC3, 2 levels"},
		{anyDevice(), photo, params{Usage: d3dx.UsageAutoGenMipmap}, "128x64 BGRA8"},
		{anyDevice(), chain, params{}, "16x8 BC1, 5 levels"},
		{anyDevice(), chain, params{MipLevels: d3dx.FromFile}, "16x8 BC1, 2 levels"},
		{deviceWithout(d3dx.FormatDXT1), chain, params{MipLevels: 1}, "16x8 BGRA8"},
	} {
		if tex, _ := load(t, c.dev, c.file, c.p); tex.String() != c.want {
			t.Errorf("%+v gave %v, want %s", c.p, tex.Desc, c.want)
		}
	}
}

func TestEveryFormLoads(t *testing.T) {
	file := ddsHeader{format: d3dx.FormatA8R8G8B8, width: 4, height: 2, cube: true}.marked()
	dev, path, fsys := anyDevice(), onDisk(t, "небо.PNG", file), fstest.MapFS{"sky": {Data: file}}
	p := params{Pool: d3dx.PoolManaged}
	ex := func(tex gpu.Texture, info d3dx.ImageInfo, err error) gpu.Texture {
		if info.ResourceType != d3dx.ResourceCubeTexture || info.Height != 2 {
			t.Errorf("the info is %+v", info)
		}
		return must(tex, err)
	}
	for shape, textures := range [...][]gpu.Texture{
		texture.Flat: {
			must(d3dx.CreateTextureFromFile(dev, path)), ex(d3dx.CreateTextureFromFileEx(dev, path, p)),
			must(d3dx.CreateTextureFromFileInMemory(dev, file)), ex(d3dx.CreateTextureFromFileInMemoryEx(dev, file, p)),
			must(d3dx.CreateTextureFromFS(dev, fsys, "sky")), ex(d3dx.CreateTextureFromFSEx(dev, streamFS{fsys}, "sky", p)),
		},
		texture.Cube: {
			must(d3dx.CreateCubeTextureFromFile(dev, path)), ex(d3dx.CreateCubeTextureFromFileEx(dev, path, p)),
			must(d3dx.CreateCubeTextureFromFileInMemory(dev, file)), ex(d3dx.CreateCubeTextureFromFileInMemoryEx(dev, file, p)),
			must(d3dx.CreateCubeTextureFromFS(dev, fsys, "sky")), ex(d3dx.CreateCubeTextureFromFSEx(dev, fsys, "sky", p)),
		},
		texture.Volume: {
			must(d3dx.CreateVolumeTextureFromFile(dev, path)), ex(d3dx.CreateVolumeTextureFromFileEx(dev, path, p)),
			must(d3dx.CreateVolumeTextureFromFileInMemory(dev, file)), ex(d3dx.CreateVolumeTextureFromFileInMemoryEx(dev, file, p)),
			must(d3dx.CreateVolumeTextureFromFS(dev, fsys, "sky")), ex(d3dx.CreateVolumeTextureFromFSEx(dev, fsys, "sky", p)),
		},
	} {
		want := [...]string{"4x2 BGRA8, 3 levels", "4x4 BGRA8 cube, 3 levels", "4x2x1 BGRA8, 3 levels"}[shape]
		for i, tex := range textures {
			got := must(gpu.ReadBack(tex))
			if last := got.Items - 1; got.String() != want || tex.Desc().Pool != d3dx.PoolManaged || got.Surface(last, 2).Pix[0] != byte(16*last+1) {
				t.Errorf("form %d gave %v with % X, want %s", i, got.Desc, got.Data, want)
			}
		}
	}
}

// A streamFS has files that cannot seek, as those of a ZIP archive.
type streamFS struct{ fs.FS }

func (s streamFS) Open(name string) (fs.File, error) {
	file, err := s.FS.Open(name)
	return struct{ fs.File }{file}, err
}

func TestWhereLevelsComeFrom(t *testing.T) {
	flat := ddsHeader{format: d3dx.FormatX8R8G8B8, width: 8, height: 8, levels: 2}.marked()
	volume := ddsHeader{format: d3dx.FormatL8, width: 2, height: 1, depth: 2, levels: 2}.file([]byte{10, 20, 30, 40, 50})
	for name, c := range map[string]struct {
		file []byte
		p    params
		want []byte // the first byte of each level
	}{
		"the file's, then made":  {flat, params{}, []byte{1, 2, 2, 2}},
		"converted and resized":  {flat, params{Width: 16, Format: d3dx.FormatL8}, []byte{1, 2, 2, 2, 2}},
		"each is keyed":          {flat, params{ColorKey: 0xFF020202}, []byte{1, 0, 0, 0}},
		"first slice of volumes": {volume, params{}, []byte{10, 50}},
		"made from the stored":   {ddsHeader{format: d3dx.FormatL8, width: 4, height: 1}.file([]byte{0, 1, 0, 0}), params{}, []byte{0, 1, 1}},
		"made ones have no key": {ddsHeader{format: d3dx.FormatL8, width: 4, height: 1}.file([]byte{1, 3, 1, 3}),
			params{ColorKey: 0xFF020202}, []byte{1, 2, 2}},
		"a bad MipFilter is BOX": {ddsHeader{format: d3dx.FormatL8, width: 4, height: 1}.file([]byte{0, 32, 0, 0}), params{MipFilter: 0xFF06}, []byte{0, 16, 8}},
		"MipFilter counts":       {ddsHeader{format: d3dx.FormatL8, width: 2, height: 1}.file([]byte{7, 99}), params{MipFilter: d3dx.FilterPoint}, []byte{7, 7}},
	} {
		tex, _ := load(t, anyDevice(), c.file, c.p)
		var got []byte
		for level := range tex.Levels {
			got = append(got, tex.Surface(0, level).Pix[0])
		}
		if !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}

	tex, info, err := d3dx.CreateVolumeTextureFromFileInMemoryEx(anyDevice(), volume, params{})
	check(t, err)
	if got := must(gpu.ReadBack(tex)).Data; !bytes.Equal(got, []byte{10, 20, 30, 40, 50}) || info.Depth != 2 || info.ResourceType != d3dx.ResourceVolumeTexture {
		t.Errorf("a volume gave %v and %+v", got, info)
	}
}

func TestEdgesWrapUnlessMirrored(t *testing.T) {
	file := ddsHeader{format: d3dx.FormatL8, width: 2, height: 2}.file([]byte{0, 160, 80, 240})
	// The first texel of a doubling takes a quarter from beyond each edge.
	for flags, want := range map[d3dx.Filter]byte{0: 60, d3dx.FilterMirrorU: 20, d3dx.FilterMirrorV: 40, d3dx.FilterMirrorW: 60, d3dx.FilterMirror: 0} {
		if tex, _ := load(t, anyDevice(), file, params{Width: 4, Height: 4, Filter: d3dx.FilterLinear | flags}); tex.Data[0] != want {
			t.Errorf("flags %#x gave %d, want %d", flags, tex.Data[0], want)
		}
	}
}

func TestDiffusionKeepsTheMean(t *testing.T) {
	file := ddsHeader{format: d3dx.FormatL8, width: 32, height: 32}.file(bytes.Repeat([]byte{17*5 + 4}, 1024))
	p := params{MipLevels: 1, Format: d3dx.FormatA4L4, Filter: d3dx.FilterNone | d3dx.FilterDither | d3dx.FilterDitherDiffusion}
	tex, _ := load(t, anyDevice(), file, p)
	// 4/17 of 1024 is 241; ordered dither would raise 256, and rounding none.
	if raised := bytes.Count(tex.Data, []byte{0xF6}); raised < 225 || raised > 250 {
		t.Errorf("%d texels were raised", raised)
	}
}

func TestAKeyAddsAlpha(t *testing.T) {
	for from, want := range map[d3dx.Format]d3dx.Format{
		d3dx.FormatX1R5G5B5: d3dx.FormatA1R5G5B5, d3dx.FormatR8G8B8: d3dx.FormatA8R8G8B8, d3dx.FormatL8: d3dx.FormatA8L8,
		d3dx.FormatX8R8G8B8: d3dx.FormatA8R8G8B8, d3dx.FormatX8B8G8R8: d3dx.FormatA8B8G8R8, d3dx.FormatX4R4G4B4: d3dx.FormatA4R4G4B4,
		d3dx.FormatR5G6B5: d3dx.FormatA1R5G5B5, d3dx.FormatR3G3B2: d3dx.FormatA8R3G3B2, d3dx.FormatR32F: d3dx.FormatA32B32G32R32F,
		d3dx.FormatR16F: d3dx.FormatA16B16G16R16F, d3dx.FormatDXT1: d3dx.FormatDXT1, d3dx.FormatYUY2: d3dx.FormatA8R8G8B8,
	} {
		h := ddsHeader{format: from, width: 4, height: 4}
		file := h.file(make([]byte, h.desc().Bytes()))
		for asked, want := range map[d3dx.Format]d3dx.Format{d3dx.FormatUnknown: want, d3dx.FromFile: from, from: from} {
			tex, info := load(t, anyDevice(), file, params{Format: asked, ColorKey: 0xFF000000})
			if tex.Format != want.Pixel() || info.Format != from {
				t.Errorf("%v as %v gave %v, want %v", info.Format, asked, d3dx.FormatOf(tex.Format), want)
			}
			if got := texel(converted(t, tex.Surface(0, 0), d3dx.FormatA8R8G8B8, unscaled), 0, 0, 0); want.Pixel().HasAlpha() && from != d3dx.FormatYUY2 && got != 0 {
				t.Errorf("keyed black in %v is %08X", want, got)
			}
		}
	}
}

func TestPalettes(t *testing.T) {
	magenta, blue := color.NRGBA{255, 0, 255, 255}, color.NRGBA{1, 2, 200, 128}
	img := image.NewPaletted(image.Rect(0, 0, 4, 1), color.Palette{magenta, blue, magenta, blue})
	img.Pix = []byte{3, 2, 1, 0}
	file := pngFile(img)
	asIs, keyed := pixel.NewPalette(), pixel.NewPalette()
	copy(asIs[:], [][4]uint8{{255, 0, 255, 255}, {1, 2, 200, 128}, {255, 0, 255, 255}, {1, 2, 200, 128}})
	copy(keyed[:], [][4]uint8{{}, {1, 2, 200, 128}, {}, {1, 2, 200, 128}})
	colours := row(d3dx.FormatA8R8G8B8, 0x800102C8, 0, 0x800102C8, 0).Pix

	for name, c := range map[string]struct {
		dev     gpu.Device
		key     uint32
		palette *pixel.Palette
		data    []byte
	}{
		"stays":             {anyDevice(), 0, asIs, img.Pix},
		"stays, with a key": {anyDevice(), 0xFFFF00FF, keyed, img.Pix},
		"device without P8": {deviceWithout(d3dx.FormatP8), 0xFFFF00FF, asIs, colours},
		"no palette wanted": {anyDevice(), 0xFFFF00FF, nil, colours},
	} {
		p := params{MipLevels: 1, ColorKey: c.key}
		if c.palette != nil {
			p.Palette = new(pixel.Palette)
		}
		tex, info := load(t, c.dev, file, p)
		if info.Format != d3dx.FormatP8 || !bytes.Equal(tex.Data, c.data) || c.palette != nil && *p.Palette != *c.palette {
			t.Errorf("%s: got %v with % X, and info %+v", name, tex.Desc, tex.Data, info)
		}
	}

	p := params{Palette: new(pixel.Palette)}
	if load(t, anyDevice(), picture(1, 1), p); *p.Palette != *pixel.NewPalette() {
		t.Error("a file without a palette must give opaque white")
	}
}

func TestAPictureWithoutAPaletteSurvivesInP8(t *testing.T) {
	for _, c := range []struct {
		format d3dx.Format
		texels []uint64
		want   [][4]uint8
	}{
		{d3dx.FormatL8, []uint64{1, 200}, [][4]uint8{{1, 1, 1, 255}, {200, 200, 200, 255}}},
		// The steps of R3G3B2 are sevenths, and for blue thirds.
		{d3dx.FormatA8R8G8B8, []uint64{0xFF2864A0, 0}, [][4]uint8{{36, 109, 170, 255}, {}}},
	} {
		p := params{MipLevels: 1, Format: d3dx.FormatP8, Palette: new(pixel.Palette)}
		tex, _ := load(t, anyDevice(), ddsHeader{format: c.format, width: 2, height: 1}.file(row(c.format, c.texels...).Pix), p)
		for i, want := range c.want {
			if got := p.Palette[tex.Data[i]]; got != want {
				t.Errorf("%X in %v became %v, want %v", c.texels[i], c.format, got, want)
			}
		}
	}
}

func TestReportedFormats(t *testing.T) {
	r := image.Rect(0, 0, 2, 1)
	var colourJPEG, greyJPEG, gifFile bytes.Buffer
	check(t, errors.Join(jpeg.Encode(&colourJPEG, image.NewRGBA(r), nil), jpeg.Encode(&greyJPEG, image.NewGray(r), nil), gif.Encode(&gifFile, image.NewRGBA(r), nil)))
	tga := func(kind, bits byte) []byte {
		return append([]byte{2: kind, 12: 2, 14: 1, 16: bits, 17: 0}, make([]byte, 2*((bits+7)/8))...)
	}
	dib := func(bits, fourth byte) []byte {
		return append([]byte{0: 40, 4: 2, 8: 1, 12: 1, 14: bits, 39: 0}, 0, 0, 0, fourth, 0, 0, 0, 0)
	}
	for _, c := range []struct {
		file []byte
		want string
	}{
		{pngFile(image.NewNRGBA(r)), "PNG A8R8G8B8"},
		{pngFile(&image.RGBA{Pix: bytes.Repeat([]byte{255}, 8), Stride: 8, Rect: r}), "PNG X8R8G8B8"},
		{pngFile(&image.RGBA64{Pix: bytes.Repeat([]byte{255}, 16), Stride: 16, Rect: r}), "PNG A16B16G16R16"},
		{pngFile(image.NewGray(r)), "PNG L8"}, {pngFile(image.NewGray16(r)), "PNG L16"},
		{colourJPEG.Bytes(), "JPG X8R8G8B8"}, {greyJPEG.Bytes(), "JPG L8"},
		{tga(2, 15), "TGA X1R5G5B5"}, {tga(2, 16), "TGA A1R5G5B5"}, {tga(2, 24), "TGA R8G8B8"}, {tga(2, 32), "TGA A8R8G8B8"}, {tga(3, 8), "TGA L8"},
		{dib(16, 0), "DIB X1R5G5B5"}, {dib(24, 0), "DIB R8G8B8"}, {dib(32, 0), "DIB X8R8G8B8"}, {dib(32, 1), "DIB A8R8G8B8"},
		{slices.Concat([]byte{0: 'B', 'M', 62, 10: 54, 13: 0}, dib(24, 0)), "BMP R8G8B8"},
		{[]byte("P6 2 1 255\nabcdef"), "PPM X8R8G8B8"}, {[]byte("P3 2 1 255\n1 2 3 4 5 6\n"), "PPM X8R8G8B8"},
		{[]byte("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\nabcdefgh"), "HDR A32B32G32R32F"},
		{append([]byte("PF\n2 1\n-1\n"), make([]byte, 24)...), "PFM A32B32G32R32F"},
		{append([]byte("Pf\n2 1\n-1\n"), make([]byte, 8)...), "PFM A32B32G32R32F"},
		// Native refuses these.
		{[]byte("P5 2 1 255\nab"), "PPM L8"}, {gifFile.Bytes(), "other A8R8G8B8"},
		{dx10File(pixel.RGBA8, 2, 1, make([]byte, 8)), "DDS A8B8G8R8"}, {dx10File(pixel.BC7, 2, 1, noise(16)), "DDS BC7"},
		{ddsHeader{format: d3dx.FormatATI2, width: 2, height: 1}.marked(), "DDS ATI2"},
	} {
		t.Run(c.want, func(t *testing.T) {
			tex, info := load(t, anyDevice(), c.file, params{})
			if got := fmt.Sprint(info.ImageFileFormat, info.Format); got != c.want || tex.Format != info.Format.Pixel() || info.Width != 2 {
				t.Errorf("got %v, with info %+v", tex.Desc, info)
			}
			if alone := must(d3dx.GetImageInfoFromFS(fstest.MapFS{"a": {Data: c.file}}, "a", noOptions)); alone != info {
				t.Errorf("the info alone is %+v, not %+v", alone, info)
			}
		})
	}

	grey, _ := load(t, anyDevice(), append([]byte("Pf\n1 1\n-1\n"), floats(d3dx.FormatR32F, 0.25).Pix...), params{})
	if got := floatTexel(grey.Surface(0, 0), 0, 0, 0); got != [4]float32{0.25, 0.25, 0.25, 1} {
		t.Errorf("a grey PFM reads as %v", got)
	}
}

func TestAnSRGBTagIsDroppedWithoutRecompressing(t *testing.T) {
	blocks := noise(32)
	tex, _ := load(t, memory.New(must(memory.Lookup("desktop"))), dx10File(pixel.BC1SRGB, 8, 8, blocks), params{MipLevels: 1})
	if tex.Format != pixel.BC1 || !bytes.Equal(tex.Data, blocks) {
		t.Errorf("got %v with % X", tex.Desc, tex.Data)
	}
}

func TestUsageAndPool(t *testing.T) {
	file := picture(4, 4)
	for usage, pools := range map[d3dx.Usage][]d3dx.Pool{
		0: {0, 1, 2, 3}, d3dx.UsageRenderTarget: {0}, d3dx.UsageDynamic: {0, 2}, d3dx.UsageAutoGenMipmap: {0, 1},
		d3dx.UsageDynamic | d3dx.UsageAutoGenMipmap: {0},
	} {
		for pool := range d3dx.Pool(5) {
			tex, _, err := d3dx.CreateTextureFromFileInMemoryEx(anyDevice(), file, params{Usage: usage, Pool: pool})
			if !slices.Contains(pools, pool) {
				wantResult(t, err, d3dx.ErrInvalidCall)
			} else if err != nil || tex.Desc().Usage != usage || tex.Desc().Pool != pool {
				t.Errorf("usage %#x in pool %d: %v", usage, pool, err)
			}
		}
	}
}

func TestEveryResultLeavesNothingBehind(t *testing.T) {
	const budget = 64 << 10
	options := must(memory.Lookup("pow2"))
	options.Budget = budget
	dev := memory.New(options)
	good := picture(100, 60)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		file  []byte
		p     params
		want  gpu.Result
		words string
	}{
		{good, params{Filter: d3dx.ExactFilter(0)}, d3dx.ErrInvalidCall, "Filter 0 "},
		{good, params{Filter: 6}, d3dx.ErrInvalidCall, "type 6"},
		{good, params{Filter: 0xFFFF}, d3dx.ErrInvalidCall, "0xfff8"},
		{good, params{Filter: 0xFF800001}, d3dx.ErrInvalidCall, "0xff800000"},
		{good, params{Filter: d3dx.DefaultNonPow2}, d3dx.ErrInvalidCall, "Filter"},
		{good, params{Filter: d3dx.FromFile}, d3dx.ErrInvalidCall, "Filter"},
		{[]byte("no picture"), params{Filter: 6}, d3dx.ErrInvalidCall, "Filter"},
		{good, params{Usage: d3dx.UsageRenderTarget, Pool: d3dx.PoolManaged}, d3dx.ErrInvalidCall, "MANAGED"},
		{good, params{Width: d3dx.FromFile}, d3dx.ErrNotAvailable, "Width is FROM_FILE, but the file's 100 would become 128"},
		{good, params{Height: d3dx.FromFile}, d3dx.ErrNotAvailable, "Height"},
		{ddsHeader{format: d3dx.FormatL8, width: 2, height: 2, levels: 3}.marked(), params{MipLevels: d3dx.FromFile}, d3dx.ErrNotAvailable, "MipLevels"},
		{ddsHeader{format: d3dx.FormatR8G8B8, width: 2, height: 2}.marked(), params{Format: d3dx.FromFile}, d3dx.ErrNotAvailable, "R8G8B8"},
		{good, params{Width: 512}, d3dx.ErrOutOfVideoMemory, "budget"},
		{good, params{Options: d3dx.Options{Limits: texture.Limits{MaxEdge: 99}}}, d3dx.ErrOutOfMemory, "100x60"},
		{good, params{Options: d3dx.Options{Limits: texture.Limits{MaxEdge: 100}}}, d3dx.ErrOutOfMemory, "128x64"},
		{good, params{Format: d3dx.FormatD16}, d3dx.ErrNotImplemented, "D16"},
		{good, params{Options: d3dx.Options{Context: cancelled}}, d3dx.ErrFail, "canceled"},
		{nil, params{}, d3dx.ErrInvalidData, "empty"},
		{[]byte("no picture"), params{}, d3dx.ErrInvalidData, "picture"},
		{good[:len(good)/2], params{}, d3dx.ErrInvalidData, ""},
	} {
		path := onDisk(t, "rock.png", c.file)
		c.p.Palette = new(pixel.Palette)
		tex, info, err := d3dx.CreateTextureFromFileEx(dev, path, c.p)
		wantResult(t, err, c.want, path+": ", c.words)
		if tex != nil || info != (d3dx.ImageInfo{}) || *c.p.Palette != (pixel.Palette{}) {
			t.Errorf("%v came with %v, %+v or a palette", err, tex, info)
		}
	}

	missing := filepath.Join(t.TempDir(), "missing.png")
	_, err := d3dx.CreateTextureFromFile(dev, missing)
	if wantResult(t, err, d3dx.ErrInvalidData, missing); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is not fs.ErrNotExist", err)
	}
	_, err = d3dx.GetImageInfoFromFile("", noOptions)
	wantResult(t, err, d3dx.ErrInvalidData, "name is empty")
	_, err = d3dx.CreateTextureFromFS(dev, fstest.MapFS{}, "gone.dds")
	wantResult(t, err, d3dx.ErrInvalidData, "gone.dds")
	_, err = d3dx.CreateTextureFromFile(nil, missing)
	wantResult(t, err, d3dx.ErrInvalidCall, "device")
	_, err = d3dx.CreateTextureFromFileInMemory(dev, nil)
	wantResult(t, err, d3dx.ErrInvalidCall, "no bytes")
	_, err = d3dx.CreateCubeTextureFromFileInMemory(dev, good)
	wantResult(t, err, d3dx.ErrFail, "not a cube")
	_, err = d3dx.CreateTextureFromFileInMemory(lostDevice{dev}, good)
	wantResult(t, err, d3dx.ErrDeviceLost)
	if _, err = d3dx.GetImageInfoFromFileInMemory(ddsHeader{format: d3dx.FormatA8R8G8B8, width: 0x80000001, height: 0x80000001}.file(noise(4)), noOptions); err == nil {
		t.Error("a size that wraps at 32 bits was taken")
	}

	if _, err := d3dx.CreateTexture(dev, req{Width: budget / 256, Height: 64, MipLevels: 1}, noOptions); err != nil {
		t.Errorf("the whole budget is not free: %v", err)
	}
}

type lostDevice struct{ gpu.Device }

func (lostDevice) NewTexture(gpu.TextureDesc, []byte) (gpu.Texture, error) {
	return nil, gpu.ErrDeviceLost
}

// A watchedFile notes which of its bytes are read.
type watchedFile struct {
	fs.File
	data   []byte
	mu     sync.Mutex
	read   []bool
	closed bool
}

func (w *watchedFile) Open(string) (fs.File, error) { return w, nil }
func (w *watchedFile) Close() error                 { w.closed = true; return nil }

func (w *watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	n, err := bytes.NewReader(w.data).ReadAt(p, offset)
	for i := range n {
		w.read[int(offset)+i] = true
	}
	return n, err
}

func TestSkippedLevelsAreNeverRead(t *testing.T) {
	h := ddsHeader{format: d3dx.FormatDXT1, width: 256, height: 256, levels: 9, cube: true}
	data := h.marked()
	for _, format := range []d3dx.Format{d3dx.FormatUnknown, d3dx.FormatA8R8G8B8} {
		file := &watchedFile{File: must(fstest.MapFS{"a": {Data: data}}.Open("a")), data: data, read: make([]bool, len(data))}
		_, info, err := d3dx.CreateCubeTextureFromFSEx(anyDevice(), file, "a", params{Format: format, MipFilter: d3dx.SkipDDSMipLevels(2, d3dx.Default)})
		check(t, err)
		if info.Width != 64 || info.MipLevels != 7 || !file.closed {
			t.Errorf("got %+v; closed is %t", info, file.closed)
		}
		const header, longestHeader = 128, 148
		for face := range 6 {
			from, to := header+h.desc().Offset(face, 0), header+h.desc().Offset(face, 2)
			if slices.Contains(file.read[max(from, longestHeader):to], true) || !file.read[to] {
				t.Errorf("as %v, the reading of face %d does not start at level 2", format, face)
			}
		}
	}
}

func TestConcurrentLoads(t *testing.T) {
	dev, path := anyDevice(), onDisk(t, "a.png", picture(100, 60))
	formats := []d3dx.Format{d3dx.FormatUnknown, d3dx.FormatDXT5, d3dx.FormatR5G6B5, d3dx.FormatA16B16G16R16F}
	bytesOf := func(i, threads int) []byte {
		tex, _, err := d3dx.CreateTextureFromFileEx(dev, path, params{Format: formats[i%len(formats)], Options: d3dx.Options{Threads: threads}})
		return must(gpu.ReadBack(must(tex, err))).Data
	}
	alone := [][]byte{bytesOf(0, 1), bytesOf(1, 1), bytesOf(2, 1), bytesOf(3, 1)}
	var group sync.WaitGroup
	for i := range 64 {
		group.Go(func() {
			if !bytes.Equal(bytesOf(i, i%3), alone[i%len(formats)]) {
				t.Errorf("load %d differs from the same load alone", i)
			}
		})
	}
	group.Wait()
}
