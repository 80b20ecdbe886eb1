package d3dx11_test

import (
	"bytes"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

type part = d3dx11.TextureLoadInfo

func blank(t *testing.T, d texture.Desc) gpu.Texture {
	t.Helper()
	return onDevice(t, &texture.Texture{Desc: d})
}

// reds returns a texture whose first level has these values in red.
func reds(t *testing.T, d texture.Desc, values ...byte) gpu.Texture {
	t.Helper()
	tex, err := texture.New(d)
	check(t, err)
	for i, v := range values {
		tex.Data[4*i], tex.Data[4*i+3] = v, 255
	}
	return onDevice(t, tex)
}

func TestLevelsAndElements(t *testing.T) {
	a, b, c, d := mark(0, 0), mark(0, 1), mark(1, 0), mark(1, 1)
	src := onDevice(t, marked(t, flat(pixel.RGBA8, 8, 8, 2, 2)))
	for _, row := range []struct {
		load part
		want []uint32
	}{
		{part{}, []uint32{a, b, b, c, d, d}},
		{part{NumMips: d3dx11.Default, NumElements: 9, Filter: d3dx11.Default}, []uint32{a, b, b, c, d, d}},
		{part{NumMips: 2, NumElements: 1, MipFilter: 9}, []uint32{a, b, 0, 0, 0, 0}},
		{part{SrcFirstElement: 1}, []uint32{c, d, d, 0, 0, 0}},
		{part{DstFirstElement: 1, DstFirstMip: 1}, []uint32{0, 0, 0, 0, a, b}},
		{part{SrcFirstElement: 2, DstFirstElement: 2, NumMips: 1}, []uint32{a, 0, 0, c, 0, 0}},
		{part{SrcFirstMip: 2, NumMips: 1}, []uint32{b, 0, 0, d, 0, 0}},
		{part{DstFirstMip: 3}, []uint32{0, 0, 0, 0, 0, 0}},
	} {
		dst := blank(t, flat(pixel.RGBA8, 4, 4, 2, 3))
		check(t, d3dx11.LoadTextureFromTexture(src, row.load, dst))
		wantMarks(t, readBack(t, dst), row.want...)
	}

	dst := blank(t, flat(pixel.RGBA8, 4, 4, 1, 3))
	for _, bad := range []part{{Filter: 9}, {Filter: d3dx.ExactFilter(0)}, {MipFilter: 9}, {SrcBox: &d3dx11.Box{Right: 9, Bottom: 1, Back: 1}}} {
		wantResult(t, d3dx11.LoadTextureFromTexture(src, bad, dst), d3dx11.ErrInvalidCall)
	}
	wantMarks(t, readBack(t, dst), 0, 0, 0)
	wantResult(t, d3dx11.LoadTextureFromTexture(nil, part{}, dst), d3dx11.ErrInvalidArg)
	wantResult(t, d3dx11.LoadTextureFromTexture(src, part{}, src), d3dx11.ErrInvalidCall)
	check(t, d3dx11.LoadTextureFromTexture(src, part{DstFirstMip: 1}, src))
	wantMarks(t, readBack(t, src), a, a, c, c)
}

// Some games make their mips so. Each level must come from the one just written.
func TestLoadDownTheChain(t *testing.T) {
	tex := reds(t, flat(pixel.RGBA8, 4, 1, 1, 3), 10, 20, 40, 50)
	check(t, d3dx11.LoadTextureFromTexture(tex, part{DstFirstMip: 1}, tex))
	wantReds(t, readBack(t, tex).Surface(0, 2), 30)
}

func TestBoxes(t *testing.T) {
	src := reds(t, flat(pixel.RGBA8, 4, 1, 1, 1), 10, 20, 40, 50)
	dst := blank(t, texture.Desc{Format: pixel.RGBA8, Shape: texture.Volume, Width: 4, Height: 1, Depth: 4, Items: 1, Levels: 3})
	load := part{SrcBox: &d3dx11.Box{Left: 1, Right: 3, Bottom: 1, Back: 1}, DstBox: &d3dx11.Box{Left: 2, Right: 4, Bottom: 1, Front: 3, Back: 4}}
	check(t, d3dx11.LoadTextureFromTexture(src, load, dst))
	got := readBack(t, dst)
	wantReds(t, got.Surface(0, 0), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 20, 40)
	wantReds(t, got.Surface(0, 1), 0, 0, 0, 30)
	wantReds(t, got.Surface(0, 2), 30)
}

// These are the conversions that Wine's tests hold Windows to, and two that follow Direct3D 11's rules.
func TestConversions(t *testing.T) {
	for _, c := range []struct {
		from, to  pixel.Format
		src, want []byte
	}{
		{pixel.RGBA8SRGB, pixel.RGBA8, []byte{0x20, 0x90, 0xF0, 0x40}, []byte{0x03, 0x49, 0xDF, 0x40}},
		{pixel.RGBA8, pixel.RGBA8SRGB, []byte{0x20, 0x90, 0xF0, 0x40}, []byte{0x63, 0xC5, 0xF8, 0x40}},
		{pixel.RGBA8, pixel.RGBA8S, []byte{0x10, 0x80, 0xF0, 0x40}, []byte{0x91, 0x00, 0x70, 0xC1}},
		{pixel.RGBA8UI, pixel.RGBA8I, []byte{0x04, 0x7C, 0x80, 0xFC}, []byte{0x04, 0x7C, 0x7F, 0x7F}},
		{pixel.RGBA8I, pixel.RGBA8UI, []byte{0x04, 0x7C, 0x80, 0xFC}, []byte{0x04, 0x7C, 0, 0}},
		{pixel.RG8, pixel.RGBA8, []byte{1, 2}, []byte{1, 2, 0, 255}},
		{pixel.BGRA8SRGB, pixel.RGBA8SRGB, []byte{1, 2, 3, 4}, []byte{3, 2, 1, 4}},
	} {
		dst := blank(t, flat(c.to, 1, 1, 1, 1))
		check(t, d3dx11.LoadTextureFromTexture(onDevice(t, &texture.Texture{Desc: flat(c.from, 1, 1, 1, 1), Data: c.src}), part{}, dst))
		if got := readBack(t, dst).Data; !bytes.Equal(got, c.want) {
			t.Errorf("%v to %v: got % x, want % x", c.from, c.to, got, c.want)
		}
	}
	blocks, dst := marked(t, flat(pixel.BC1, 4, 4, 1, 1)), blank(t, flat(pixel.BC1SRGB, 4, 4, 1, 1))
	check(t, d3dx11.LoadTextureFromTexture(onDevice(t, blocks), part{Filter: d3dx11.FilterNone | d3dx11.FilterSRGBIn}, dst))
	if got := readBack(t, dst).Data; !bytes.Equal(got, blocks.Data) {
		t.Errorf("blocks that only gain the sRGB tag became % x", got)
	}
}

func TestFilterTexture(t *testing.T) {
	for _, c := range []struct {
		format pixel.Format
		filter d3dx11.Filter
		want   byte
	}{{pixel.RGBA8, 0, 128}, {pixel.RGBA8SRGB, d3dx11.Default, 186}, {pixel.RGBA8, d3dx11.FilterPoint, 255}} {
		tex := reds(t, texture.Desc{Format: c.format, Shape: texture.Volume, Width: 1, Height: 1, Depth: 2, Levels: 2}, 255, 0)
		check(t, d3dx11.FilterTexture(tex, 0, c.filter, none))
		wantReds(t, readBack(t, tex).Surface(0, 1), c.want)
	}
	tex := onDevice(t, marked(t, flat(pixel.RGBA8, 4, 4, 2, 3)))
	wantResult(t, d3dx11.FilterTexture(tex, 0, 9, none), d3dx11.ErrInvalidCall)
	wantResult(t, d3dx11.FilterTexture(tex, 0, d3dx.ExactFilter(0), none), d3dx11.ErrInvalidCall)
	wantResult(t, d3dx11.FilterTexture(nil, 0, 0, none), d3dx11.ErrInvalidArg)
	check(t, d3dx11.FilterTexture(tex, 5, 9, none))
	check(t, d3dx11.FilterTexture(tex, 1, 0, none))
	wantMarks(t, readBack(t, tex), mark(0, 0), mark(0, 1), mark(0, 1), mark(1, 0), mark(1, 1), mark(1, 1))
}
