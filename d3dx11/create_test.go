package d3dx11_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// The values that D3DX11 itself gives are those that Wine's tests hold Windows to.

func TestReportedFormats(t *testing.T) {
	for header, formats := range map[dds.Header]map[pixel.Format]pixel.Format{
		dds.Legacy: {
			pixel.BGRA8: pixel.RGBA8, pixel.BGRX8: pixel.RGBA8, pixel.BGR8: pixel.RGBA8, pixel.B5G6R5: pixel.RGBA8, pixel.B2G3R3A8: pixel.RGBA8,
			pixel.L8: pixel.RGBA8, pixel.LA4: pixel.RGBA8, pixel.P8: pixel.RGBA8, pixel.L16: pixel.RGBA16, pixel.BGR10A2: pixel.RGB10A2,
			pixel.A8: pixel.A8, pixel.RG16: pixel.RG16, pixel.RGBA16S: pixel.RGBA16S, pixel.R16F: pixel.R16F, pixel.GRGB8: pixel.GRGB8,
			pixel.DXT2: pixel.BC2, pixel.DXT4: pixel.BC3, pixel.BC5S: pixel.BC5S,
			// D3DX11 refuses these.
			pixel.RG8S: pixel.RG8S, pixel.UVLX8: pixel.RGBA16S, pixel.YUY2: pixel.RGBA8,
		},
		dds.DX10: {pixel.BGRA8: pixel.BGRA8, pixel.BGRX8: pixel.BGRX8, pixel.R8: pixel.R8, pixel.BC7SRGB: pixel.BC7SRGB, pixel.RGB32F: pixel.RGB32F},
	} {
		for stored, want := range formats {
			file := ddsFile(t, marked(t, flat(stored, 4, 4, 1, 1)), header)
			tex, got, err := d3dx11.CreateTextureFromMemory(device(), file, info{})
			if err != nil || got.Format != want || tex.GetDesc().Format != want {
				t.Errorf("%v gives %v (%v), want %v", stored, got.Format, err, want)
			}
		}
	}
	for _, c := range []struct {
		kind         codec.Type
		stored, want pixel.Format
		file         d3dx11.ImageFileFormat
	}{
		{codec.BMP, pixel.BGR8, pixel.RGBA8, 0}, {codec.DIB, pixel.BGR8, pixel.RGBA8, 0}, {codec.JPEG, pixel.L8, pixel.RGBA8, 1},
		{codec.PNG, pixel.RGBA16, pixel.RGBA8, 3}, {codec.TIFF, pixel.RGBA8, pixel.RGBA8, 10},
		{codec.TGA, pixel.BGRA8, pixel.RGBA8, d3dx11.FileOther}, {codec.HDR, pixel.RGBA32F, pixel.RGBA32F, d3dx11.FileOther},
		{codec.KTX2, pixel.ETC2RGBSRGB, pixel.RGBA8SRGB, d3dx11.FileOther},
	} {
		var file bytes.Buffer
		check(t, codec.Encode(&file, c.kind, marked(t, flat(codec.Nearest(c.kind, c.stored), 4, 4, 1, 1)), codec.WriteOptions{}))
		if _, got, err := d3dx11.CreateTextureFromMemory(device(), file.Bytes(), info{}); err != nil || got.Format != c.want || got.ImageFileFormat != c.file {
			t.Errorf("%v gives %v of %v (%v), want %v of %v", c.kind, got.ImageFileFormat, got.Format, err, c.file, c.want)
		}
	}
}

func TestPlainBMPIsOpaque(t *testing.T) {
	// A BITMAPINFOHEADER of one texel with 32 bits, and that texel.
	dib := append([]byte{40, 4: 1, 8: 1, 12: 1, 14: 32, 39: 0}, 0x30, 0x20, 0x10, 1)
	wantMarks(t, create(t, dib, info{}), 0xFF302010)
}

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		shape                texture.Shape
		height, depth, items int
		dimension            d3dx11.ResourceDimension
		misc                 d3d11.MiscFlags
	}{
		{texture.Line, 1, 1, 1, 2, 0}, {texture.Line, 1, 1, 3, 2, 0}, {texture.Flat, 3, 1, 1, 3, 0}, {texture.Flat, 3, 1, 2, 3, 0},
		{texture.Cube, 5, 1, 6, 3, 4}, {texture.Cube, 5, 1, 12, 3, 4}, {texture.Volume, 3, 4, 1, 4, 0},
	} {
		desc := texture.Desc{Format: pixel.RGBA8, Shape: c.shape, Width: 5, Height: c.height, Depth: c.depth, Items: c.items, Levels: 2}
		file := ddsFile(t, marked(t, desc), dds.Auto)
		want := d3dx11.ImageInfo{
			Width: 5, Height: uint32(c.height), Depth: uint32(c.depth), ArraySize: uint32(c.items), MipLevels: 2,
			MiscFlags: c.misc, Format: pixel.RGBA8, ResourceDimension: c.dimension, ImageFileFormat: 4,
		}
		// The header is enough for its information, but not for a texture.
		header := file[:len(file)-int(desc.Bytes())]
		for _, data := range [][]byte{file, header} {
			if got, err := d3dx11.GetImageInfoFromMemory(data, none); got != want {
				t.Errorf("%v in %d bytes: got %+v (%v)", desc, len(data), got, err)
			}
		}
		_, _, err := d3dx11.CreateTextureFromMemory(device(), header, info{})
		wantResult(t, err, d3dx11.ErrFail)
		_, err = d3dx11.GetImageInfoFromMemory(header[:len(header)-1], none)
		wantResult(t, err, d3dx11.ErrFail)

		tex, got, err := d3dx11.CreateTextureFromMemory(device(), file, info{})
		check(t, err)
		desc.Levels = 3
		if made := (d3d11.TextureDesc{Desc: desc, TextureOptions: d3d11.TextureOptions{BindFlags: 8, MiscFlags: c.misc}}); got != want || tex.GetDesc() != made {
			t.Errorf("%v: made %+v from %+v", desc, tex.GetDesc(), got)
		}
		var marks []uint32
		for item := range c.items {
			marks = append(marks, mark(item, 0), mark(item, 1), mark(item, 1))
		}
		wantMarks(t, readBack(t, tex.Resource()), marks...)
	}
}

func TestSizesAndLevels(t *testing.T) {
	file := ddsFile(t, marked(t, flat(pixel.RGBA8, 8, 6, 1, 3)), dds.Auto)
	for _, c := range []struct {
		load          info
		width, height int
		from          []int // the file's level that each of the texture's has the mark of
	}{
		{info{}, 8, 6, []int{0, 1, 2, 2}},
		{info{Width: d3dx11.FromFile, Height: d3dx11.Default, Depth: 1, FirstMipLevel: d3dx11.Default, MipLevels: d3dx11.Default}, 8, 6, []int{0, 1, 2, 2}},
		{info{MipLevels: d3dx11.FromFile}, 8, 6, []int{0, 1, 2}},
		{info{MipLevels: 1, MipFilter: 7}, 8, 6, []int{0}},
		{info{MipLevels: 9, Width: 3, Height: 2}, 3, 2, []int{0, 1}},
		{info{FirstMipLevel: 1, MipLevels: d3dx11.FromFile}, 8, 6, []int{1, 2, 2}},
		{info{FirstMipLevel: 3, MipLevels: 2}, 8, 6, []int{0, 1}},
	} {
		tex := create(t, file, c.load)
		if tex.Width != c.width || tex.Height != c.height {
			t.Errorf("%+v gives %v", c.load, tex.Desc)
		}
		var marks []uint32
		for _, level := range c.from {
			marks = append(marks, mark(0, level))
		}
		wantMarks(t, tex, marks...)
	}
	if tex := create(t, file, info{Width: 9, Format: pixel.BC1}); tex.Desc != flat(pixel.BC1, 12, 8, 1, 4) {
		t.Errorf("9x6 in BC1 gives %v", tex.Desc)
	}
	faces := ddsFile(t, marked(t, flat(pixel.RGBA8, 2, 2, 6, 1)), dds.Auto)
	cube := create(t, faces, info{MiscFlags: d3d11.MiscTextureCube, MipLevels: 1})
	if wantMarks(t, cube, mark(0, 0), mark(1, 0), mark(2, 0), mark(3, 0), mark(4, 0), mark(5, 0)); cube.Shape != texture.Cube {
		t.Errorf("an array of six with TEXTURECUBE gives %v", cube.Desc)
	}
}

func TestBlocksAreCopied(t *testing.T) {
	for _, c := range []struct {
		stored pixel.Format
		load   info
	}{
		{pixel.BC1, info{}}, {pixel.DXT2, info{}}, {pixel.DXT4, info{}}, {pixel.BC3SRGB, info{}},
		{pixel.BC1, info{Format: pixel.BC1SRGB, Filter: d3dx11.FilterNone | d3dx11.FilterSRGBIn}},
		{pixel.BC7SRGB, info{Format: pixel.BC7, Filter: d3dx11.FilterPoint | d3dx11.FilterSRGBOut}},
	} {
		src := marked(t, flat(c.stored, 8, 8, 1, 4))
		if got := create(t, ddsFile(t, src, dds.Auto), c.load); !bytes.Equal(got.Data, src.Data) {
			t.Errorf("%v with %+v is changed", c.stored, c.load)
		}
	}
}

func TestFilters(t *testing.T) {
	file := greyPNG(t, 8, 0, 40, 80, 200, 16, 32, 64, 240)
	narrow := func(f d3dx11.Filter) info { return info{Width: 2, MipLevels: 1, Filter: f} }
	// The linear filter takes only the two texels at the centre of each four.
	wantReds(t, create(t, file, narrow(0)).Surface(0, 0), 60, 48)
	wantReds(t, create(t, file, narrow(d3dx11.FilterPoint)).Surface(0, 0), 0, 16)
	wantReds(t, create(t, file, narrow(d3dx11.FilterNone)).Surface(0, 0), 0, 40)
	wantReds(t, create(t, file, info{}).Surface(0, 1), 20, 140, 24, 152)
	wantReds(t, create(t, file, info{MipFilter: d3dx11.FilterPoint}).Surface(0, 1), 0, 80, 16, 64)
	// Five texels to two: the centres fall at 0.75 and 3.25.
	wantReds(t, create(t, greyPNG(t, 5, 0, 40, 255, 80, 160), info{}).Surface(0, 1), 30, 100)
}

// With a gamma of 2.2, 32 stands for 2.65 and is what 99.3 stands for; half of white is 186.1.
func TestSRGB(t *testing.T) {
	file := greyPNG(t, 4, 0, 255, 32, 32)
	const linear = d3dx11.FilterLinear
	for _, c := range []struct {
		load       info
		grey, half byte
	}{
		{info{}, 32, 128},
		{info{Format: pixel.RGBA8SRGB}, 99, 186},
		{info{Format: pixel.RGBA8SRGB, Filter: linear | d3dx11.FilterSRGBIn}, 32, 186},
		{info{Filter: linear | d3dx11.FilterSRGBIn}, 3, 128},
		{info{Filter: linear | d3dx11.FilterSRGBOut}, 99, 128},
		{info{Filter: linear | d3dx11.FilterSRGB, MipFilter: linear | d3dx11.FilterSRGB}, 32, 186},
	} {
		tex := create(t, file, c.load)
		wantReds(t, tex.Surface(0, 0), 0, 255, c.grey, c.grey)
		wantReds(t, tex.Surface(0, 1), c.half, c.grey)
	}
}

func TestChannelsFollowDirect3D11(t *testing.T) {
	noBlue := &texture.Texture{Desc: flat(pixel.RG8, 1, 1, 1, 1), Data: []byte{7, 8}}
	wantMarks(t, create(t, ddsFile(t, noBlue, dds.DX10), info{Format: pixel.RGBA8}), 0xFF000807)
	// To Direct3D 9, 100000 is a half float with an exponent that Direct3D 11 takes for NaN.
	bright := &texture.Texture{Desc: flat(pixel.R32F, 1, 1, 1, 1), Data: binary.LittleEndian.AppendUint32(nil, 0x47C35000)}
	if half := binary.LittleEndian.Uint16(create(t, ddsFile(t, bright, dds.Auto), info{Format: pixel.R16F}).Data); half != 0x7BFF && half != 0x7C00 {
		t.Errorf("100000 became the half float %#x", half)
	}
}

func TestUsages(t *testing.T) {
	for _, want := range []d3d11.TextureOptions{
		{Usage: d3d11.UsageImmutable, BindFlags: d3d11.BindShaderResource},
		{Usage: d3d11.UsageDynamic, BindFlags: d3d11.BindShaderResource, CPUAccessFlags: d3d11.CPUAccessWrite},
		{Usage: d3d11.UsageStaging, CPUAccessFlags: d3d11.CPUAccessRead | d3d11.CPUAccessWrite},
		{BindFlags: d3d11.BindShaderResource | d3d11.BindRenderTarget, MiscFlags: d3d11.MiscGenerateMips},
	} {
		load := info{MipLevels: 1, Usage: want.Usage, BindFlags: want.BindFlags, CPUAccessFlags: want.CPUAccessFlags, MiscFlags: want.MiscFlags}
		tex, _, err := d3dx11.CreateTextureFromMemory(device(), greyPNG(t, 2, 5, 6), load)
		check(t, err)
		if wantReds(t, readBack(t, tex.Resource()).Surface(0, 0), 5, 6); tex.GetDesc().TextureOptions != want {
			t.Errorf("got %+v, want %+v", tex.GetDesc().TextureOptions, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	file := greyPNG(t, 2, 1, 2, 3, 4)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		load info
		want gpu.Result
		says string
	}{
		{info{Depth: 2}, d3dx11.ErrFail, "Depth is 2"},
		{info{Filter: 7}, d3dx11.ErrInvalidCall, "Filter 0x7"},
		{info{MipFilter: 9}, d3dx11.ErrInvalidCall, "MipFilter 0x9"},
		{info{Usage: d3d11.UsageDynamic, MipLevels: 1}, d3dx11.ErrInvalidArg, "CPUAccessFlags"},
		{info{Usage: d3d11.UsageDynamic, CPUAccessFlags: d3d11.CPUAccessWrite}, d3dx11.ErrInvalidArg, "one level"},
		{info{MiscFlags: d3d11.MiscGenerateMips}, d3dx11.ErrInvalidArg, "RENDER_TARGET"},
		{info{MiscFlags: d3d11.MiscTextureCube}, d3dx11.ErrInvalidArg, "cube"},
		{info{Width: 0xFFFFFFF0, Format: pixel.BC1}, d3dx11.ErrInvalidArg, "16384"},
		{info{Format: 255}, d3dx11.ErrInvalidArg, "Format 255"},
		{info{Format: pixel.D16}, d3dx11.ErrFail, "cannot be converted"},
		{info{Width: 4096, Options: d3dx11.Options{Limits: texture.Limits{MaxBytes: 1000}}}, d3dx11.ErrOutOfMemory, "limit"},
		{info{Options: d3dx11.Options{Context: ended}}, d3dx11.ErrFail, "canceled"},
	} {
		_, _, err := d3dx11.CreateTextureFromMemory(device(), file, c.load)
		if wantResult(t, err, c.want); err != nil && !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q does not say %q", err, c.says)
		}
	}
	for _, bad := range [][]byte{nil, []byte("no picture"), file[:len(file)-20]} {
		_, _, err := d3dx11.CreateTextureFromMemory(device(), bad, info{})
		wantResult(t, err, d3dx11.ErrFail)
	}
	_, _, err := d3dx11.CreateTextureFromMemory(nil, file, info{})
	wantResult(t, err, d3dx11.ErrInvalidArg)
}

func TestFiles(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "a.dds"), greyPNG(t, 2, 5, 6), 0o666))
	for name, want := range map[string]gpu.Result{"a.dds": gpu.OK, "absent.png": 0x887C0002} {
		var got [4]d3dx11.ImageInfo
		var errs [4]error
		got[0], errs[0] = d3dx11.GetImageInfoFromFile(filepath.Join(dir, name), none)
		got[1], errs[1] = d3dx11.GetImageInfoFromFS(os.DirFS(dir), name, none)
		_, got[2], errs[2] = d3dx11.CreateTextureFromFile(device(), filepath.Join(dir, name), info{})
		_, got[3], errs[3] = d3dx11.CreateTextureFromFS(device(), os.DirFS(dir), name, info{})
		for i, err := range errs {
			wantResult(t, err, want)
			if err == nil && got[i].ImageFileFormat != d3dx11.FilePNG || err != nil && (!errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), name)) {
				t.Errorf("%s, form %d: got %+v and %v", name, i, got[i], err)
			}
		}
	}
}
