package memory_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/internal/conformance"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestConformance(t *testing.T) {
	for _, p := range memory.Presets() {
		t.Run(p.Name, func(t *testing.T) { conformance.Run(t, memory.New(p.Options)) })
	}
}

func flat(format pixel.Format, width, height, levels int) gpu.TextureDesc {
	return gpu.TextureDesc{Desc: texture.Desc{Format: format, Width: width, Height: height, Depth: 1, Items: 1, Levels: levels}}
}

func TestLimits(t *testing.T) {
	cube := flat(pixel.BGRA8, 8, 8, 2)
	cube.Shape, cube.Items = texture.Cube, 6
	array := flat(pixel.BGRA8, 8, 8, 1)
	array.Items = 2
	for _, c := range []struct {
		preset string
		desc   gpu.TextureDesc
		want   string // in the error; empty if there is none
	}{
		{"any", flat(pixel.P8, 5, 3, 3), ""},
		{"any", flat(pixel.P8, 5, 3, 4), "only 3 levels"},
		{"desktop", flat(pixel.BGR8, 4, 4, 1), "no 2D textures of format BGR8"},
		{"desktop", flat(pixel.L8, 16385, 1, 1), "16384x16384"},
		{"desktop", array, "limit is 1 items"},
		{"conditional", flat(pixel.BGRA8, 12, 4, 1), ""},
		{"conditional", flat(pixel.BGRA8, 12, 4, 2), "powers of two"},
		{"conditional", flat(pixel.BC1, 12, 4, 1), "powers of two"},
		{"pow2", flat(pixel.BGRA8, 12, 4, 1), "powers of two"},
		{"pow2", cube, "no mip levels"},
		{"square", flat(pixel.BGRA8, 8, 4, 1), "square"},
		{"square", cube, "no cube textures"},
		{"16-bit", flat(pixel.BGRA4, 8, 64, 1), ""},
		{"16-bit", flat(pixel.BGRA4, 4, 64, 1), "ratio"},
		{"No-Mips", flat(pixel.BGRA8, 4, 4, 2), "no mip levels"},
	} {
		opts, err := memory.Lookup(c.preset)
		if err != nil {
			t.Fatal(err)
		}
		device := memory.New(opts)
		_, err = device.NewTexture(c.desc, nil)
		if (err == nil) != (c.want == "") || err != nil && (!errors.Is(err, gpu.ErrInvalidCall) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s, %v: got %v, want %q", c.preset, c.desc.Desc, err, c.want)
		}
		c.desc.Pool = gpu.PoolScratch
		if _, err = device.NewTexture(c.desc, nil); err != nil {
			t.Errorf("%s, %v in the scratch pool: %v", c.preset, c.desc.Desc, err)
		}
	}
	if _, err := memory.Lookup("voodoo"); err == nil || !strings.Contains(err.Error(), "pow2") {
		t.Errorf("an unknown preset gives %v, want the list of presets", err)
	}
}

func TestPools(t *testing.T) {
	for usage, want := range map[gpu.Usage][5]bool{
		0:                      {true, true, true, true},
		gpu.UsageRenderTarget:  {true},
		gpu.UsageDynamic:       {true, false, true},
		gpu.UsageAutoGenMipmap: {true, true},
	} {
		for pool, ok := range want {
			desc := flat(pixel.BGRA8, 4, 4, 1)
			desc.Usage, desc.Pool = usage, gpu.Pool(pool)
			if _, err := memory.New(memory.Options{}).NewTexture(desc, nil); (err == nil) != ok {
				t.Errorf("usage %#x in pool %d: %v", usage, pool, err)
			}
		}
	}
}

func TestBudget(t *testing.T) {
	device := memory.New(memory.Options{Budget: 100})
	tex, err := device.NewTexture(flat(pixel.BGRA8, 4, 4, 1), nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := device.NewBuffer(gpu.BufferDesc{Size: 37}, nil); !errors.Is(err, gpu.ErrOutOfVideoMemory) {
		t.Errorf("64 + 37 bytes: %v", err)
	}
	tex.Release()
	tex.Release()
	if _, err := device.NewBuffer(gpu.BufferDesc{Size: 101}, nil); err == nil {
		t.Error("a second Release gave the bytes back twice")
	}
	if _, err := device.NewBuffer(gpu.BufferDesc{Size: 100}, nil); err != nil {
		t.Error(err)
	}
	if _, err := memory.New(memory.Options{}).NewTexture(flat(pixel.RGBA32F, 32768, 32768, 1), nil); !errors.Is(err, gpu.ErrOutOfVideoMemory) {
		t.Errorf("16 GiB with no budget: %v", err)
	}
}

func TestTextureDataIsNotCopied(t *testing.T) {
	data := make([]byte, 64)
	tex, err := memory.New(memory.Options{}).NewTexture(flat(pixel.BGRA8, 4, 4, 1), data)
	if err != nil {
		t.Fatal(err)
	}
	if &tex.(*memory.Texture).Pixels().Data[0] != &data[0] {
		t.Error("the data was copied")
	}
}

func Example() {
	opts, err := memory.Lookup("square")
	if err != nil {
		log.Fatal(err)
	}
	desc := texture.Desc{Format: pixel.BGRA8, Width: 64, Height: 32, Depth: 1, Items: 1, Levels: 1}
	_, err = memory.New(opts).NewTexture(gpu.TextureDesc{Desc: desc}, nil)
	fmt.Println(err)
	// Output: 64x32 BGRA8: the device needs a square (D3DERR_INVALIDCALL)
}
