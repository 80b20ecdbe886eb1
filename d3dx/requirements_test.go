package d3dx_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

type req = d3dx.Requirements

var checkers = [...]func(gpu.Device, req) (req, error){
	texture.Flat:   d3dx.CheckTextureRequirements,
	texture.Cube:   d3dx.CheckCubeTextureRequirements,
	texture.Volume: d3dx.CheckVolumeTextureRequirements,
}

func TestCheckSizes(t *testing.T) {
	const def, flat, cube, volume = d3dx.Default, texture.Flat, texture.Cube, texture.Volume
	free := anyDevice()
	pow2 := deviceWith(func(c *gpu.Caps) { c.Pow2 = true })
	others := deviceWith(func(c *gpu.Caps) { c.CubePow2, c.VolumePow2 = true, true })
	conditional := deviceWith(func(c *gpu.Caps) { c.Pow2, c.NonPow2Conditional = true, true })
	small := deviceWith(func(c *gpu.Caps) { c.MaxWidth, c.MaxHeight, c.MaxCubeEdge, c.MaxVolumeEdge = 64, 32, 16, 8 })
	square := deviceWith(func(c *gpu.Caps) { c.SquareOnly, c.MaxHeight = true, 64 })
	aspect := deviceWith(func(c *gpu.Caps) { c.MaxAspect = 8 })
	noMips := deviceWith(func(c *gpu.Caps) { c.NoMips, c.NoCubeMips, c.NoVolumeMips = true, true, true })
	for i, c := range []struct {
		dev   gpu.Device
		shape texture.Shape
		in    req
		want  string
	}{
		{free, flat, req{Width: def, Height: 63}, "63x63x1 6"},
		{free, flat, req{Width: def}, "1x1x1 1"},
		{free, flat, req{Width: def, Height: def, Usage: def}, "256x256x1 9"},
		{free, flat, req{Width: 64, Height: 63, MipLevels: 20}, "64x63x1 7"},
		{free, flat, req{Width: 284, Height: 137, MipLevels: 20}, "284x137x1 9"},
		{free, flat, req{Width: 63, Height: 63, MipLevels: def}, "63x63x1 6"},
		{free, flat, req{Width: 2, Height: 2, Format: d3dx.FormatDXT5}, "4x4x1 3"},
		{free, flat, req{Width: 4, Height: 2, Format: d3dx.FormatDXT5}, "4x4x1 3"},
		{free, flat, req{Width: 9, Height: 9, Format: d3dx.FormatDXT5}, "12x12x1 4"},
		{pow2, flat, req{Width: 9, Height: 9, Format: d3dx.FormatDXT5}, "16x16x1 5"},
		{deviceWithout(d3dx.FormatDXT5), flat, req{Width: 9, Height: 9, Format: d3dx.FormatDXT5}, "9x9x1 4"},
		{free, flat, req{Width: 3, Height: 3, Format: d3dx.FormatYUY2}, "4x3x1 3"},
		{pow2, flat, req{Width: d3dx.DefaultNonPow2, Height: 3, MipLevels: 2, Format: d3dx.FormatDXT1}, "32768x4x1 2"},
		{pow2, flat, req{Width: 100, Height: 60, Pool: d3dx.PoolScratch}, "100x60x1 7"},
		{conditional, flat, req{Width: 100, Height: 60, MipLevels: 1}, "100x60x1 1"},
		{conditional, flat, req{Width: 100, Height: 60, MipLevels: 2}, "128x64x1 2"},
		{conditional, flat, req{Width: 100, Height: 60, MipLevels: 1, Format: d3dx.FormatDXT1}, "128x64x1 1"},
		{small, flat, req{Width: 100, Height: 100}, "64x32x1 7"},
		{square, flat, req{Width: 10, Height: 30}, "30x30x1 5"},
		{square, flat, req{Width: 100, Height: 30}, "64x64x1 7"},
		{aspect, flat, req{Width: 2, Height: 100}, "13x100x1 7"},
		{free, flat, req{Width: 8, Height: 8, MipLevels: 1, Usage: d3dx.UsageAutoGenMipmap}, "8x8x1 1"},
		{free, flat, req{Width: 8, Height: 8, MipLevels: 2, Usage: d3dx.UsageAutoGenMipmap}, "8x8x1 0"},
		{noMips, flat, req{Width: 8, Height: 8}, "8x8x1 1"},
		{free, cube, req{Width: def}, "256x256x1 9"},
		{pow2, cube, req{Width: 10}, "10x10x1 4"},
		{others, cube, req{Width: 10}, "16x16x1 5"},
		{small, cube, req{Width: 100}, "16x16x1 5"},
		{noMips, cube, req{Width: 8}, "8x8x1 1"},
		{free, volume, req{Width: def, Height: def, Depth: def}, "256x256x1 9"},
		{others, volume, req{Width: 3, Height: 5, Depth: 17}, "4x8x32 6"},
		{small, volume, req{Width: 3, Height: 50, Depth: 17}, "3x8x8 4"},
		{noMips, volume, req{Width: 8, Height: 8, Depth: 8}, "8x8x8 1"},
	} {
		r, err := checkers[c.shape](c.dev, c.in)
		if got := fmt.Sprintf("%dx%dx%d %d", r.Width, r.Height, r.Depth, r.MipLevels); err != nil || got != c.want {
			t.Errorf("case %d, %+v: got %s, %v; want %s", i, c.in, got, err, c.want)
		}
	}
}

func TestCheckRefuses(t *testing.T) {
	flatOnly := memory.New(must(memory.Lookup("square")))
	for _, c := range []struct {
		dev   gpu.Device
		shape texture.Shape
		in    req
		want  gpu.Result
		words string
	}{
		{nil, texture.Flat, req{}, d3dx.ErrInvalidCall, "device"},
		{flatOnly, texture.Flat, req{Usage: 0x8}, d3dx.ErrInvalidCall, "Usage 0x8"},
		{flatOnly, texture.Flat, req{Usage: 0x300}, d3dx.ErrInvalidCall, "flags 0x100"},
		{flatOnly, texture.Flat, req{Pool: 4}, d3dx.ErrInvalidCall, "Pool 4"},
		{flatOnly, texture.Cube, req{}, d3dx.ErrNotAvailable, "cube"},
		{flatOnly, texture.Volume, req{}, d3dx.ErrNotAvailable, "3D"},
		{flatOnly, texture.Flat, req{Format: d3dx.FormatD16}, d3dx.ErrNotAvailable, "D16"},
		{flatOnly, texture.Flat, req{Format: 101}, d3dx.ErrNotAvailable, "Format 101"},
		{anyDevice(), texture.Volume, req{Usage: d3dx.UsageRenderTarget}, d3dx.ErrNotAvailable, "RENDERTARGET"},
		{anyDevice(), texture.Volume, req{Usage: d3dx.UsageDepthStencil}, d3dx.ErrNotAvailable, "DEPTHSTENCIL"},
	} {
		_, err := checkers[c.shape](c.dev, c.in)
		wantResult(t, err, c.want, c.words)
	}
	_, err := d3dx.CreateVolumeTexture(anyDevice(), req{Usage: d3dx.UsageAutoGenMipmap}, noOptions)
	wantResult(t, err, d3dx.ErrInvalidCall, "AUTOGENMIPMAP")
	_, err = d3dx.CreateTexture(anyDevice(), req{Width: d3dx.DefaultNonPow2, Pool: d3dx.PoolScratch}, noOptions)
	wantResult(t, err, d3dx.ErrOutOfMemory, "limit")
}

// What Check returns must be something that the device takes, and that Check leaves alone.
func TestCheckFitsAnyDevice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	flag := func() bool { return random.IntN(2) == 0 }
	edge := func() int { return 4 + random.IntN(2<<random.IntN(12)) }
	size := func() uint32 { return random.Uint32N(8<<random.IntN(11)) - 3 } // down to the special values
	for range 20000 {
		caps := gpu.Caps{
			MaxWidth: edge(), MaxHeight: edge(), MaxCubeEdge: edge(), MaxVolumeEdge: edge(), MaxAspect: random.IntN(10),
			Pow2: flag(), CubePow2: flag(), VolumePow2: flag(), NonPow2Conditional: flag(), SquareOnly: random.IntN(4) == 0, NoMips: flag(),
		}
		dev := memory.New(memory.Options{Caps: &caps})
		in := req{
			Width: size(), Height: size(), Depth: size(), MipLevels: random.Uint32N(4),
			Format: d3dx.FormatOf([]pixel.Format{pixel.BGRA8, pixel.BC1, pixel.YUY2}[random.IntN(3)]),
		}
		for shape, fit := range checkers {
			r := must(fit(dev, in))
			desc := texture.Desc{
				Format: r.Format.Pixel(), Shape: texture.Shape(shape), Width: int(r.Width), Height: int(r.Height), Depth: int(r.Depth),
				Items: texture.Shape(shape).Faces(), Levels: int(r.MipLevels),
			}
			if err := caps.Check(desc); err != nil {
				t.Fatalf("%+v on %+v: %v", in, caps, err)
			}
			if again := must(fit(dev, r)); again != r {
				t.Fatalf("%+v became %+v", r, again)
			}
		}
	}
}
