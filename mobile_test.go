package texkiln_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Strips, mips and flips must cut between blocks, whatever their height. The codec alone, on
// each whole level, is the judge.
func TestBlocksOfAnyFootprintGoThroughThePipeline(t *testing.T) {
	src := noise(331, 417)
	for _, format := range []pixel.Format{pixel.ASTC5x4, pixel.ASTC6x5, pixel.ASTC10x6, pixel.ASTC12x10, pixel.ASTC12x12, pixel.ETC2RGBA} {
		t.Run(format.String(), func(t *testing.T) {
			opts := texkiln.Options{Format: pixel.RGBA8, Kind: texkiln.Data, Quality: texkiln.Fast, MipFilter: texkiln.Triangle, Threads: 3}
			plain := convert(t, src, opts)
			opts.Format = format
			got, codec := convert(t, src, opts), blocks.CodecOf(format)
			for level := range plain.Levels {
				texels := plain.Surface(0, level)
				want := texture.NewSurface(format, texels.Width, texels.Height, 1)
				if err := errors.Join(codec.Encode(want, texels, texkiln.Fast), codec.Decode(texels, want)); err != nil {
					t.Fatal(err)
				}
				if !bytes.Equal(got.Surface(0, level).Pix, want.Pix) {
					t.Errorf("level %d has other blocks", level)
				}
			}
			for i, change := range []texkiln.Options{{}, {FlipY: true, FlipX: true}, {Width: 100, Height: 301}} {
				change.Format, change.Kind, change.Threads = pixel.RGBA8, texkiln.Data, 3
				if !bytes.Equal(convert(t, got, change).Data, convert(t, plain, change).Data) {
					t.Errorf("blocks and their texels differ after change %d", i)
				}
			}
		})
	}
}

func TestACubeOfWholeBlocksStaysSquare(t *testing.T) {
	cube, err := texture.New(texture.Desc{Format: pixel.RGBA8, Width: 16, Height: 16, Shape: texture.Cube})
	if err != nil {
		t.Fatal(err)
	}
	if out := convert(t, cube, texkiln.Options{Format: pixel.ASTC8x6, WholeBlocks: true}); out.Width != 24 || out.Height != 24 {
		t.Errorf("got %v, want faces of 24x24", out.Desc)
	}
}

func TestFilesKeepMobileBlocks(t *testing.T) {
	for _, c := range []struct {
		format, back pixel.Format
		file         string
	}{
		{pixel.ETC1, pixel.ETC2RGB, "a.ktx2"}, {pixel.ETC1, pixel.ETC1, "a.ktx"}, {pixel.ETC2RGBASRGB, pixel.ETC2RGBA, "a.dds"},
		{pixel.ASTC10x5SRGB, pixel.ASTC10x5SRGB, "a.dds"}, {pixel.ASTC10x5SRGB, pixel.ASTC10x5, "a.astc"},
	} {
		want := convert(t, noise(23, 11), texkiln.Options{Format: c.format, Kind: texkiln.Color, MipLevels: 1})
		got, err := texkiln.Open(save(t, c.file, want))
		if err != nil || got.Format.WithSRGB(false) != c.back.WithSRGB(false) || c.back.Info().SRGB && got.Format != c.back || !bytes.Equal(got.Data, want.Data) {
			t.Errorf("%v in %s came back as %v, %v", c.format, c.file, got, err)
		}
	}
}

func TestAFileThatCannotHoldTheBlocksAskedForIsRefused(t *testing.T) {
	for file, format := range map[string]pixel.Format{".dds": pixel.EACR11, ".astc": pixel.BC7} {
		_, err := texkiln.Convert(t.Context(), noise(8, 8), texkiln.Options{Format: format, For: file})
		if !errors.Is(err, texture.ErrUnsupported) || !strings.Contains(err.Error(), ".ktx2") {
			t.Errorf("%v for %s gives %v", format, file, err)
		}
	}
	for _, opts := range []texkiln.Options{{For: ".astc"}, {For: ".astc", AutoFormat: true}} {
		if out := convert(t, noise(9, 7), opts); out.String() != "9x7 ASTC-4x4" {
			t.Errorf("an .astc file would get %v", out.Desc)
		}
	}
}

// hdrBlocks returns a texture whose blocks are void extents of 2.0.
func hdrBlocks() *texture.Texture {
	block := "\xFC\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x00\x40\x00\x40\x00\x40\x00\x3C"
	return &texture.Texture{Desc: texture.Desc{Format: pixel.ASTC6x6HDR, Width: 8, Height: 8, Depth: 1, Items: 1, Levels: 1}, Data: bytes.Repeat([]byte(block), 4)}
}

func TestHDRBlocksAreCopiedOrElseDecoded(t *testing.T) {
	src := hdrBlocks()
	if out := convert(t, src, texkiln.Options{MipLevels: 1, For: "ktx2"}); !bytes.Equal(out.Data, src.Data) {
		t.Errorf("a copy is %v", out.Desc)
	}
	for i, opts := range []texkiln.Options{{}, {FlipY: true, MipLevels: 1}, {Width: 3}, {AutoFormat: true}} {
		if out := convert(t, src, opts); out.Format != pixel.RGBA16F && out.Format != pixel.BC6H || out.Format == pixel.RGBA16F && out.Data[1] != 0x40 {
			t.Errorf("change %d gives %v", i, out.Desc)
		}
	}
}

func TestD3DXGivesADeviceWhatItHas(t *testing.T) {
	file := func(format pixel.Format, name string) string {
		return save(t, name, convert(t, noise(32, 16), texkiln.Options{Format: format, Kind: texkiln.Data}))
	}
	for _, c := range []struct{ path, preset, want string }{
		{file(pixel.BC7, "a.dds"), "phone", "32x16 BGRA8, 6 levels"},
		{file(pixel.ASTC6x5, "a.ktx2"), "desktop", "32x16 BGRA8, 6 levels"},
		{file(pixel.EACRG11, "a.ktx2"), "desktop", "32x16 RG16, 6 levels"},
		{file(pixel.ASTC6x5, "a.ktx2"), "phone", "32x16 ASTC-6x5, 6 levels"},
		{file(pixel.ETC1, "a.dds"), "phone", "32x16 ETC2-RGB, 6 levels"},
		{save(t, "a.astc", hdrBlocks()), "any", "8x8 RGBA16F, 4 levels"},
	} {
		opts, _ := memory.Lookup(c.preset)
		tex, err := d3dx.CreateTextureFromFile(memory.New(opts), c.path)
		if err != nil {
			t.Fatal(err)
		}
		desc := tex.Desc().Desc
		top := texture.NewSurface(desc.Format, desc.Width, desc.Height, 1)
		want, err := texkiln.Load(t.Context(), c.path, texkiln.Options{Format: desc.Format, Kind: texkiln.Data, MipLevels: 1})
		if err = errors.Join(err, tex.Read(0, 0, top)); err != nil || fmt.Sprint(desc) != c.want || !bytes.Equal(top.Pix, want.Data) {
			t.Errorf("got %v (%v), or other texels than the file's; want %s", desc, err, c.want)
		}
	}
}
