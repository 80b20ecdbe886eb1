package gpu_test

import (
	"errors"
	"testing"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// vast is a texture of 512 TiB.
type vast struct{ gpu.Texture }

func (vast) Desc() gpu.TextureDesc {
	const edge = 32768
	return gpu.TextureDesc{Desc: texture.Desc{Format: pixel.RGBA32F, Shape: texture.Volume, Width: edge, Height: edge, Depth: edge, Items: 1, Levels: 1}}
}

func TestReadBackWithNoRoom(t *testing.T) {
	if _, err := gpu.ReadBack(vast{}); !errors.Is(err, gpu.ErrOutOfMemory) {
		t.Errorf("got %v", err)
	}
}

func TestContradictionsAreRefused(t *testing.T) {
	caps, plain := gpu.Caps{MaxWidth: 4, MaxHeight: 4}, texture.Desc{Format: pixel.RGBA8, Width: 4, Height: 4, Depth: 1, Items: 1, Levels: 1}
	for i, desc := range []gpu.TextureDesc{
		{Immutable: true, AnyPool: true, Shaders: gpu.Sampled | gpu.Written}, // the only valid one
		{Immutable: true, Staging: true}, {Staging: true, Usage: gpu.UsageDynamic},
		{Shaders: gpu.Sampled | gpu.NotSampled}, {AnyPool: true, Pool: gpu.PoolManaged},
	} {
		desc.Desc = plain
		if err := caps.CheckTexture(desc, nil); errors.Is(err, gpu.ErrInvalidCall) != (i > 0) {
			t.Errorf("%+v gave %v", desc, err)
		}
	}
}
