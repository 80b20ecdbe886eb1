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
