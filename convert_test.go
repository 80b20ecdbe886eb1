package texkiln_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestWhatOptionsMake(t *testing.T) {
	type o = texkiln.Options
	src, opaque := noise(100, 60), checker(8, black, rgba{200, 9, 9, 255})
	as := func(src *texture.Texture, f pixel.Format) *texture.Texture {
		return convert(t, src, o{Format: f, MipLevels: 1})
	}
	cube, _ := texture.New(texture.Desc{Format: pixel.RGBA8, Shape: texture.Cube, Width: 8, Height: 8})
	volume, _ := texture.New(texture.Desc{Format: pixel.R8, Shape: texture.Volume, Width: 8, Height: 4, Depth: 32})
	indexed, _ := texture.New(texture.Desc{Format: pixel.P8, Width: 4, Height: 4})
	for _, c := range []struct {
		src  *texture.Texture
		opts o
		want string
	}{
		{src, o{}, "100x60 RGBA8, 7 levels"},
		{src, o{Width: 50, MipLevels: 99}, "50x30 RGBA8, 6 levels"},
		{src, o{Height: 1, MipLevels: 1}, "2x1 RGBA8"},
		{src, o{Width: 7, Height: 70, MipLevels: 2}, "7x70 RGBA8, 2 levels"},
		{src, o{Scale: 0.25, For: "a.png"}, "25x15 RGBA8"},
		{src, o{MaxSize: 50, For: "PNG"}, "50x30 RGBA8"},
		{src, o{MaxSize: 500, Pow2: texkiln.RoundNearest}, "128x64 RGBA8, 8 levels"},
		{src, o{Pow2: texkiln.RoundDown}, "64x32 RGBA8, 7 levels"},
		{src, o{MaxSize: 100, Pow2: texkiln.RoundUp}, "64x64 RGBA8, 7 levels"},
		{src, o{Width: 31, Format: pixel.BC1, WholeBlocks: true}, "32x20 BC1, 6 levels"},
		{src, o{For: ".hdr"}, "100x60 RGBA32F"},
		{cube, o{Width: 4}, "4x4 RGBA8 cube, 3 levels"},
		{cube, o{For: "png"}, "8x8 RGBA8"},
		{volume, o{MaxSize: 16}, "4x2x16 R8, 5 levels"},
		{indexed, o{}, "4x4 RGBA8, 3 levels"},
		{indexed, o{MipLevels: 1}, "4x4 P8"},
		{as(opaque, pixel.B5G6R5), o{ColorKey: 0xFF000000}, "8x8 RGBA8, 4 levels"},
		{as(opaque, pixel.RG16S), o{RebuildZ: true}, "8x8 RGBA16S, 4 levels"},

		{opaque, o{AutoFormat: true, MipLevels: 1}, "8x8 BC1"},
		{opaque, o{AutoFormat: true, MipLevels: 1, ColorKey: 0xFF000000}, "8x8 BC7"},
		{paint(8, 8, func(x, _ int) rgba { return [3]rgba{{255, 3: 255}, {1: 255, 3: 255}, {2: 255, 3: 255}}[x%3] }), o{AutoFormat: true, MipLevels: 1}, "8x8 BC7"},
		{noise(8, 8), o{AutoFormat: true, MipLevels: 1}, "8x8 BC7"},
		{bumps(32), o{AutoFormat: true, MipLevels: 1}, "32x32 BC5"},
		{as(opaque, pixel.L8), o{AutoFormat: true, MipLevels: 1}, "8x8 BC1"},
		{as(opaque, pixel.L8), o{AutoFormat: true, MipLevels: 1, Kind: texkiln.Data}, "8x8 BC4"},
		{as(opaque, pixel.L16), o{AutoFormat: true, MipLevels: 1}, "8x8 L16"},
		{as(opaque, pixel.RG8S), o{AutoFormat: true, MipLevels: 1}, "8x8 BC5S"},
		{as(opaque, pixel.BC3), o{AutoFormat: true, MipLevels: 1}, "8x8 BC3"},
		{floats(1, 2, 3, 1), o{AutoFormat: true, WholeBlocks: true, MipLevels: 1}, "4x4 BC6H"},
		{floats(1, -2, 3, 1), o{AutoFormat: true, WholeBlocks: true, MipLevels: 1}, "4x4 BC6HS"},
		{floats(1, 2, 3, 0.5), o{AutoFormat: true}, "1x1 RGBA16F"},
	} {
		out, report := reported(t, c.src, c.opts)
		if out.String() != c.want || c.opts.AutoFormat != (report.FormatReason != "") {
			t.Errorf("%v with %+v: got %v because %q, want %s", c.src.Desc, c.opts, out.Desc, report.FormatReason, c.want)
		}
	}
}

func TestLevelsOfTheSourceAreKept(t *testing.T) {
	src, _ := texture.New(texture.Desc{Format: pixel.BC7, Width: 32, Height: 16, Levels: 3})
	copy(src.Data, noise(32, 16).Data)
	if out := convert(t, src, texkiln.Options{Format: pixel.BC7SRGB}); out.Levels != 6 || !bytes.HasPrefix(out.Data, src.Data) {
		t.Errorf("%v does not start with the source's blocks", out.Desc)
	}
	if out := convert(t, src, texkiln.Options{MaxSize: 16}); !bytes.HasPrefix(out.Data, src.Data[src.Offset(0, 1):]) {
		t.Errorf("%v does not start with the source's second level", out.Desc)
	}
	out := convert(t, src, texkiln.Options{RemakeMips: true})
	if !bytes.HasPrefix(out.Data, src.Surface(0, 0).Pix) || bytes.Equal(out.Surface(0, 1).Pix, src.Surface(0, 1).Pix) {
		t.Error("remaking the mips changed the top level, or not the next")
	}
	if clear(out.Data); src.Data[0]|src.Data[1] == 0 {
		t.Error("the result shares the source's memory")
	}
}

func TestSmallAndOddSizesInEveryBlockFormat(t *testing.T) {
	grey := rgba{132, 132, 132, 255}
	for _, format := range pixel.Formats() {
		for _, size := range [][2]int{{1, 1}, {5, 3}, {2, 9}} {
			if !format.Compressed() || format.IsASTC() && format.IsFloat() {
				continue
			}
			out, report := reported(t, flat(size[0], size[1], grey), texkiln.Options{Format: format, Kind: texkiln.Data})
			for level := range out.Levels {
				if i := slices.IndexFunc(stored(t, out, level), func(c rgba) bool { return !near(rgba{c[0], 3: c[3]}, rgba{132, 3: 255}, 1) }); i >= 0 {
					t.Errorf("%v: texel %d of level %d is not grey", out.Desc, i, level)
				}
			}
			warned := len(report.Warnings) == 1 && report.Warnings[0].Cause == texkiln.PartBlocks
			if forPhones := format.IsASTC() || format.IsETC(); warned == forPhones {
				t.Errorf("%v: the warnings are %v", out.Desc, report.Warnings)
			}
		}
	}
}

func TestEveryPathAndThreadCountGivesTheSameBytes(t *testing.T) {
	src := noise(150, 70)
	var first [][]byte
	cputest.EachPath(t, func(t *testing.T) {
		for i, opts := range []texkiln.Options{
			{Format: pixel.BC1}, {Format: pixel.BC7, Quality: texkiln.Fast, Width: 64}, {Format: pixel.BC6H, Quality: texkiln.Fast, Width: 32},
			{Format: pixel.RGBA32F, Scale: 1.3, Filter: texkiln.Kaiser}, {Format: pixel.BC5, Kind: texkiln.NormalMap},
			{Format: pixel.B5G6R5, Dither: texkiln.Diffusion, ToneMap: texkiln.Filmic}, {AlphaCoverage: 0.6, Alpha: texkiln.Premultiply},
		} {
			opts.Threads = 1 + len(first)%3
			if out := convert(t, src, opts); i == len(first) {
				first = append(first, out.Data)
			} else if !bytes.Equal(out.Data, first[i]) {
				t.Errorf("%+v differs from the first path", opts)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	type o = texkiln.Options
	src := noise(4, 4)
	for _, opts := range []o{
		{Format: 255}, {Format: pixel.P8}, {Format: pixel.BC1, AutoFormat: true}, {Width: -1}, {Scale: math.NaN()}, {Scale: 2, Width: 2}, {MipLevels: -1},
		{Threads: -1}, {Exposure: 99}, {AlphaCoverage: 1.5}, {Swizzle: "rgbq"}, {Swizzle: "rgbaa"}, {HeightMap: &texkiln.HeightMap{Channel: 'q'}},
		{DXT5nm: true, Format: pixel.BC1}, {Quality: 3}, {Filter: 99}, {For: "a.webp"}, {For: "a.txt"},
	} {
		if _, err := texkiln.Convert(t.Context(), src, opts); !errors.Is(err, texkiln.ErrOptions) {
			t.Errorf("%+v: got %v", opts, err)
		}
	}
	for _, opts := range []o{{Width: 32769}, {Width: math.MaxInt}, {Scale: 1e30}, {Width: 32768, Format: pixel.RGBA32F}, {Limits: texture.Limits{MaxBytes: 64}}} {
		if _, err := texkiln.Convert(t.Context(), src, opts); !errors.Is(err, texture.ErrTooLarge) || !strings.Contains(err.Error(), "limit of") {
			t.Errorf("%+v: got %v", opts, err)
		}
	}
	for _, bad := range []texture.Source{nil, (*texture.Texture)(nil), &texture.Texture{}, &texture.Texture{Desc: src.Desc, Data: src.Data[1:]}} {
		if _, err := texkiln.Convert(t.Context(), bad, o{}); !errors.Is(err, texture.ErrInvalid) {
			t.Errorf("a broken texture: got %v", err)
		}
	}
}

func TestCancellingStopsAtTheNextStrip(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reached float64
	_, err := texkiln.Convert(ctx, noise(1024, 1024), texkiln.Options{Format: pixel.BC7, Threads: 2, Progress: func(share float64) {
		reached = share
		cancel()
	}})
	if !errors.Is(err, context.Canceled) || reached > 0.1 {
		t.Errorf("got %v after %v of the work", err, reached)
	}
}

// FuzzOptions converts small textures of any format and shape. A result must be
// whole, and hold nothing of the memory that it was made in.
func FuzzOptions(f *testing.F) {
	f.Add([]byte{1, 0, 8, 8, 1, 1}, []byte{})
	f.Add([]byte{uint8(pixel.BC3), 2, 5, 9, 3, 2}, []byte{uint8(pixel.YUY2), 7, 0, 0, 0, 0, 0, 7, 8, 1, 2, 0, 0, 1, 1, 2, 100, 255, 1, 1, 1})
	f.Add([]byte{uint8(pixel.P8), 1, 4, 4, 1, 9}, []byte{0, 0, 0, 20, 16, 1, 0, 1, 3, 2, 0, 1, 2, 2, 2, 1, 0, 77, 2, 2, 3})
	f.Fuzz(func(t *testing.T, shape, choices []byte) {
		shape, choices = append(shape[:len(shape):len(shape)], make([]byte, 6)...), append(choices[:len(choices):len(choices)], make([]byte, 21)...)
		src, err := texture.New(texture.Desc{
			Format: pixel.Format(shape[0]), Shape: texture.Shape(shape[1] % 4), Width: int(shape[2] % 40), Height: int(shape[3] % 20),
			Depth: int(shape[4] % 4), Levels: int(shape[5] % 8), Premultiplied: shape[5] > 127,
		})
		if err != nil {
			return
		}
		copy(src.Data, noise(len(src.Data), 1).Data)
		c, flag := choices, func(bit int) bool { return choices[17]>>bit&1 != 0 }
		opts := texkiln.Options{
			Format: pixel.Format(c[0]), Width: int(c[1] % 64), Height: int(c[2] % 64), Scale: float64(c[3]%32) / 16, MaxSize: int(c[4]), Pow2: texkiln.Rounding(c[5] % 4),
			MipLevels: int(c[6]), Filter: texkiln.Filter(c[7] % 9), MipFilter: texkiln.Filter(c[8] % 9), Edge: texkiln.Edge(c[9] % 3), Kind: texkiln.Kind(c[10] % 4),
			InputCurve: texkiln.Curve(c[11] % 3), OutputCurve: texkiln.Curve(c[12] % 3), ToneMap: texkiln.ToneMap(c[13] % 3), Alpha: texkiln.Alpha(c[14] % 3),
			Dither: texkiln.Dither(c[15] % 3), AlphaCoverage: float64(c[16]) / 255, Swizzle: []string{"", "a", "g0r1"}[c[18]%3], For: []string{"", "png", "hdr", "ktx2"}[c[19]%4],
			AutoFormat: flag(0), WholeBlocks: flag(1), RemakeMips: flag(2), FlipX: flag(3), FlipGreen: flag(4), RebuildZ: flag(5), DXT5nm: flag(6),
			ColorKey: uint32(c[20]&1) << 31, Quality: texkiln.Fast, Limits: texture.Limits{MaxEdge: 256},
		}
		if flag(7) {
			opts.HeightMap = &texkiln.HeightMap{Occlusion: true}
		}
		out, err := texkiln.Convert(t.Context(), src, opts)
		if err != nil {
			if !errors.Is(err, texkiln.ErrOptions) && !errors.Is(err, texture.ErrTooLarge) && src.Shape != texture.Cube {
				t.Fatalf("%v with %+v: %v", src.Desc, opts, err)
			}
			return
		}
		streamed, err := texkiln.Convert(t.Context(), struct{ texture.Source }{src}, opts)
		if err != nil || out.Validate() != nil || !bytes.Equal(out.Data, streamed.Data) {
			t.Fatalf("%v with %+v: invalid, or other bytes from a stream (error: %v)", src.Desc, opts, err)
		}
	})
}
