package d3dx_test

// The values in this file are those of Microsoft's 64-bit D3DX9, as Wine's
// conformance tests record them.

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func imageA(depth int) texture.Surface {
	return greys(6, 6, depth, func(x, y int) int { return min(255, 12*x+40*y) })
}

const ditheredA = "46 65 85 / 110 130 149 / 176 195 214"

// wantGreys checks rows, which are separated by "/". A row of "-" is not
// checked, and a value that ends in "~" is a tie, which may go one higher.
func wantGreys(t *testing.T, s texture.Surface, z int, rows string) {
	t.Helper()
	for y, line := range strings.Split(rows, "/") {
		for x, field := range strings.Fields(strings.ReplaceAll(line, "-", "")) {
			digits, tie := strings.CutSuffix(field, "~")
			want := must(strconv.ParseUint(digits, 10, 8)) * 0x01010101
			if got := texel(s, x, y, z); got != want && (!tie || got != want+0x01010101) {
				t.Errorf("texel (%d,%d,%d) is %08X, want %08X", x, y, z, got, want)
			}
		}
	}
}

func TestNativeResampling(t *testing.T) {
	images := map[string]texture.Surface{
		"A": imageA(1),
		"B": greys(4, 4, 1, func(x, y int) int { return 16*x + 64*y }),
		"C": greys(16, 16, 1, func(x, y int) int { return x + 16*y }),
	}
	var halvedC string
	for i := range 64 {
		halvedC += fmt.Sprint(9+2*(i%8)+32*(i/8), strings.Repeat("/", i%8/7), " ")
	}
	for _, c := range []struct {
		image         string
		size          int
		filters, rows string
	}{
		{"A", 3, "point", "0 24 48 / 80 104 128 / 160 184 208"},
		{"A", 3, "linear box", "26 50 74 / 106 130 154 / 186 210 233"},
		{"A", 3, "triangle", "45 65 84 / 111 130 150 / 175 195 214"},
		{"A", 3, "triangle,dither default", ditheredA},
		{"A", 4, "point", "0 12 36 48 / 40 52 76 88 / 120 132 156 168 / 160 172 196 208"},
		{"A", 4, "linear", "13 31 49 67 / 73 91 109 127 / 133 151 169 187 / 193 211 229 244"},
		{"A", 4, "triangle box", "39 51 69 81 / 79 91 109 121 / 139 151 169 181 / 179 191 209 219"},
		{"B", 8, "linear triangle box", "60 52 60 68 76 84 92 84 / 28 20 28 36 44 52 60 52 /-/-/-/-/-/ 156 148 156 164 172 180 188 180"},
		{"B", 12, "linear", "- / 16 0 5 11 16 21 27 32 37 43 48 32"},
		{"B", 12, "triangle box", "- / 27 13 16 21 27 32 37 43 48 53 56 43"},
		{"C", 8, "linear box", halvedC},
		{"C", 8, "triangle", "26 27 29 31 33 35 37 38 / 42 43 45 47 49 51 53 54 / 73~ 75 77 79 81 83 85 86"},
		{"C", 7, "point", "0 2 4 6 9 11 13"},
		{"C", 7, "linear", "11 13 16 18 20 22 25"},
		{"C", 7, "triangle box", "26 27 30 32 34 36 38 /-/-/ 122 123 125 128 130 132 133 /-/-/ 217 219 221 223 225~ 228 229"},
	} {
		for name := range strings.FieldsSeq(c.filters) {
			t.Run(fmt.Sprint(c.image, c.size, name), func(t *testing.T) {
				src, filter := images[c.image], must(d3dx.ParseFilter(name))
				dst := texture.NewSurface(pixel.BGRA8, c.size, c.size, 1)
				check(t, d3dx.LoadSurfaceFromMemory(d3dx.Memory(dst), src, d3dx.SurfaceParams{Filter: filter}))
				wantGreys(t, dst, 0, c.rows)

				file := ddsHeader{format: d3dx.FormatA8R8G8B8, width: uint32(src.Width), height: uint32(src.Height)}.file(src.Pix)
				tex, _ := load(t, anyDevice(), file, d3dx.TextureParams{Width: uint32(c.size), Height: uint32(c.size), Filter: filter})
				wantGreys(t, tex.Surface(0, 0), 0, c.rows)
			})
		}
	}
}

func TestNativeFilterTextureDefault(t *testing.T) {
	for shape, slices := range map[texture.Shape][]string{
		texture.Flat:   {ditheredA},
		texture.Volume: {ditheredA, "45 65 84 / 111 130 150 / 175 195 213", ditheredA},
	} {
		tex := managed(shape, d3dx.FormatA8R8G8B8, 6, 6, 6, 2)
		check(t, tex.Write(0, 0, imageA(tex.Desc().Depth)))
		check(t, d3dx.FilterTexture(tex, nil, d3dx.Default, d3dx.Default, noOptions))
		for z, rows := range slices {
			wantGreys(t, must(gpu.ReadBack(tex)).Surface(0, 1), z, rows)
		}
	}
}

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

// flatBlock returns a block of the grey 0x8410. alpha is the block's first 8 bytes.
func flatBlock(format d3dx.Format, alpha uint64) texture.Surface {
	s := texture.NewSurface(format.Pixel(), 4, 4, 1)
	le.PutUint64(s.Pix, alpha)
	le.PutUint64(s.Pix[8:], 0x84108410)
	return s
}

func TestNativeConversion(t *testing.T) {
	const argb, a1, al, q8 = d3dx.FormatA8R8G8B8, d3dx.FormatA1R5G5B5, d3dx.FormatA8L8, d3dx.FormatQ8W8V8U8
	type to = map[d3dx.Format]uint64
	for _, c := range []struct {
		src   texture.Surface
		flags d3dx.Filter
		want  to
	}{
		{row(d3dx.FormatA8R3G3B2, 0xACDD), 0, to{argb: 0xACDBFF55, a1: 0xEFEA, al: 0xACEB}},
		{row(d3dx.FormatR5G6B5, 0x9EF6), 0, to{argb: 0xFF9CDFB5, a1: 0xCF76, al: 0xFFCE}},
		{row(d3dx.FormatG16R16, 0x07D23FBE), 0, to{argb: 0xFF3F08FF, a1: 0xA03F, al: 0xFF25}},
		{row(d3dx.FormatA8B8G8R8, 0xC3394CF0), 0, to{argb: 0xC3F04C39, a1: 0xF527, al: 0xC36D, q8: 0x43BBCE70}},
		{row(d3dx.FormatA2R10G10B10, 0xFF2C61D6), 0, to{argb: 0xFFFCC575, a1: 0xFF0E, al: 0xFFCB}},
		{row(al, 0xFF30), 0, to{argb: 0xFF303030, a1: 0x98C6, q8: 0x7FB2B2B2}},
		{row(q8, 0xB0A08180), 0, to{argb: 0x2F00001F, al: 0x2F02, d3dx.FormatV8U8: 0x8282, d3dx.FormatX8L8V8U8: 0x002F8282}},
		{row(q8, 0xFFE0D0C0), 0, to{argb: 0x7E3F4F5F, al: 0x7E4D, d3dx.FormatV8U8: 0xD1C1}},
		{row(d3dx.FormatCxV8U8, 0x006D), 0, to{argb: 0xFFED80C1}},
		{row(d3dx.FormatV16U16, 0x30000000), 0, to{d3dx.FormatG16R16: 0xB0008000}},
		{row(d3dx.FormatV16U16, 0xFFFFC000), 0, to{d3dx.FormatG16R16: 0x7FFF3FFF}},
		{floats(d3dx.FormatA32B32G32R32F, 0, 0.1, nan, inf), 0, to{argb: 0xFF001AFF, al: 0xFF25, q8: 0x7F7F0D00}},
		{floats(d3dx.FormatA32B32G32R32F, -0.1, -0.2, nan, -inf), 0, to{argb: 0x000000FF, al: 0x0012, q8: 0x827FE8F4}},
		{flatBlock(d3dx.FormatDXT3, 0x8888888888888888), 0, to{argb: 0x88848284}},
		{flatBlock(d3dx.FormatDXT2, 0x4444444444444444), 0, to{argb: 0x44FFFFFF}},
		{flatBlock(d3dx.FormatDXT2, 0x8888888888888888), 0, to{argb: 0x88F7F3F7}},
		{flatBlock(d3dx.FormatDXT4, 0x8888), 0, to{argb: 0x88F7F3F7}},
		{flatBlock(d3dx.FormatDXT2, 0), 0, to{argb: 0}},
		{row(argb, 0x40506070), d3dx.FilterSRGBIn, to{argb: 0x40141E2A}},
		{row(argb, 0x40506070), d3dx.FilterSRGBOut, to{argb: 0x4097A4AF}},
		{row(argb, 0x40506070), d3dx.FilterSRGB, to{argb: 0x40506070}},
	} {
		for format, want := range c.want {
			if got := texel(converted(t, c.src, format, d3dx.SurfaceParams{Filter: d3dx.FilterNone | c.flags}), 0, 0, 0); got != want {
				t.Errorf("%v % X with flags %#x as %v is %08X, want %08X", d3dx.FormatOf(c.src.Format), c.src.Pix, c.flags, format, got, want)
			}
		}
	}
}

func TestNativeConversionToFloat(t *testing.T) {
	mixed := floats(d3dx.FormatA32B32G32R32F, 0.1, 0.5, 1, 0.5)
	for _, c := range []struct {
		src   texture.Surface
		flags d3dx.Filter
		want  [4]float32
	}{
		{row(d3dx.FormatCxV8U8, 0x006D), 0, [4]float32{0.8582677, 0, 0.5132023, 1}},
		{row(d3dx.FormatX8L8V8U8, 0x00557F40), 0, [4]float32{0.503937, 1, 1, 0.3333333}},
		{mixed, d3dx.FilterSRGBIn, [4]float32{0.00632314, 0.21763837, 1, 0.5}},
		{mixed, d3dx.FilterSRGBOut, [4]float32{0.35111868, 0.72973985, 1, 0.5}},
	} {
		got := floatTexel(converted(t, c.src, d3dx.FormatA32B32G32R32F, d3dx.SurfaceParams{Filter: d3dx.FilterNone | c.flags}), 0, 0, 0)
		if !near(got, c.want, 3e-7) {
			t.Errorf("%v with flags %#x is %v, want %v", c.src.Format, c.flags, got, c.want)
		}
	}
}

func TestNativeColorKey(t *testing.T) {
	for _, c := range []struct {
		src          texture.Surface
		hits, misses []uint32
	}{
		{row(d3dx.FormatR8G8B8, 0x008080), []uint32{0x00008080, 0xFF008080}, nil},
		{row(d3dx.FormatA8R8G8B8, 0x8000FF00), []uint32{0x8000FF00}, []uint32{0x0000FF00}},
		{row(d3dx.FormatA4R4G4B4, 0x8080), []uint32{0x80009000}, nil},
		{row(d3dx.FormatA4R4G4B4, 0x00FF), []uint32{0x0000F7FF}, nil},
		{row(d3dx.FormatA4L4, 0x88), []uint32{0x88818283}, []uint32{0x88818200}},
		{row(d3dx.FormatA1R5G5B5, 0xD294), []uint32{0x80A1A8A4}, nil},
		{row(d3dx.FormatR5G6B5, 0xA514), []uint32{0x81A1A0A8}, nil},
		{row(d3dx.FormatR3G3B2, 0xB6), []uint32{0x81A4C8BF}, nil},
		{floats(d3dx.FormatR32F, 1), []uint32{0xFFFF3080}, nil},
		{floats(d3dx.FormatR32F, 0.5), nil, []uint32{0xFFFF3080}},
		{row(d3dx.FormatQ8W8V8U8, 0x38280000), []uint32{0xB87F80A8}, nil},
		{flatBlock(d3dx.FormatDXT4, 0x4444), []uint32{0x44FFFFFF, 0x44FBFDFB}, []uint32{0x44FAFCFA}},
	} {
		keyed := func(key uint32) uint64 {
			return texel(converted(t, c.src, d3dx.FormatA8R8G8B8, d3dx.SurfaceParams{Filter: d3dx.FilterNone, ColorKey: key}), 0, 0, 0)
		}
		var zero uint64
		if c.src.Format == pixel.RGBA8S {
			zero = 0x80808080
		}
		for _, key := range c.hits {
			if got := keyed(key); got != zero {
				t.Errorf("key %08X leaves %v % X as %08X", key, c.src.Format, c.src.Pix, got)
			}
		}
		for _, key := range c.misses {
			if got := keyed(key); got != keyed(0) || c.src.Format == pixel.R32F && got != 0xFF80FFFF {
				t.Errorf("key %08X makes %v % X into %08X", key, c.src.Format, c.src.Pix, got)
			}
		}
	}
}

func TestNativeLoadSizes(t *testing.T) {
	// Red and blue halves, two texels high, fill all four rows.
	block := []byte{0xFF, 0xFF, 8: 0x00, 0xF8, 0x1F, 0x00, 0x50, 0x50, 0xFF, 0xFF}
	tex, info := load(t, anyDevice(), ddsHeader{format: d3dx.FormatDXT5, width: 4, height: 2}.file(block), d3dx.TextureParams{})
	if tex.Width != 4 || tex.Height != 4 || info.Height != 2 {
		t.Errorf("a 4x2 DXT5 gave %v, with info %+v", tex.Desc, info)
	}
	if s := converted(t, tex.Surface(0, 0), d3dx.FormatA8R8G8B8, unscaled); texel(s, 0, 3, 0) != texel(s, 0, 0, 0) || texel(s, 0, 3, 0)>>16 < 0xFFC0 {
		t.Errorf("it was not stretched: % X", s.Pix)
	}

	for _, c := range []struct {
		size, levels         uint32
		mipFilter            d3dx.Filter
		wantSize, wantLevels uint32
	}{
		{8, 4, d3dx.SkipDDSMipLevels(1, d3dx.Default), 4, 3},
		{2, 2, d3dx.SkipDDSMipLevels(1, d3dx.FilterPoint), 1, 1},
		{2, 2, d3dx.SkipDDSMipLevels(3, d3dx.FilterPoint), 1, 1},
		{2, 2, 1 << 31, 2, 2},
		{2, 2, d3dx.Default, 2, 2},
		{8, 1, d3dx.SkipDDSMipLevels(2, 0), 8, 1},
	} {
		file := ddsHeader{format: d3dx.FormatA8R8G8B8, width: c.size, height: c.size, levels: c.levels}.marked()
		tex, info := load(t, anyDevice(), file, d3dx.TextureParams{MipFilter: c.mipFilter})
		want := d3dx.ImageInfo{
			Width: c.wantSize, Height: c.wantSize, Depth: 1, MipLevels: c.wantLevels,
			Format: d3dx.FormatA8R8G8B8, ResourceType: d3dx.ResourceTexture, ImageFileFormat: d3dx.FileDDS,
		}
		if info != want || tex.Width != int(c.wantSize) || uint32(tex.Data[0]) != c.levels-c.wantLevels+1 {
			t.Errorf("%+v gave %v from level %d, with info %+v", c, tex.Desc, tex.Data[0]-1, info)
		}
	}
}

func TestNativeLeastDDSBytes(t *testing.T) {
	for _, c := range []struct {
		format       d3dx.Format
		size, levels uint32
		bytes        int
	}{
		{d3dx.FormatR8G8B8, 256, 1, 196608}, {d3dx.FormatR8G8B8, 256, 9, 262143},
		{d3dx.FormatR8G8B8, 256, 10, 262146}, {d3dx.FormatR8G8B8, 256, 20, 262176},
		{d3dx.FormatDXT1, 256, 1, 32768}, {d3dx.FormatDXT1, 256, 9, 43704}, {d3dx.FormatDXT1, 256, 20, 43792},
		{d3dx.FormatYUY2, 3, 1, 24},
	} {
		file := ddsHeader{format: c.format, width: c.size, height: c.size, levels: c.levels}.file(make([]byte, c.bytes))
		if info, err := d3dx.GetImageInfoFromFileInMemory(file, noOptions); err != nil || info.MipLevels != c.levels {
			t.Errorf("%+v gave %+v, %v", c, info, err)
		}
		// Native refuses each with a byte less. We keep a full chain that is whole.
		info, err := d3dx.GetImageInfoFromFileInMemory(file[:len(file)-1], noOptions)
		if c.levels > 9 && info.MipLevels != 9 || c.levels <= 9 && gpu.ResultOf(err) != d3dx.ErrInvalidData {
			t.Errorf("%+v less one byte gave %+v, %v", c, info, err)
		}
	}
}
