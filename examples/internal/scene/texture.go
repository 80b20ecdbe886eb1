package scene

import (
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func newTexture(gpu.Device) (*texture.Texture, error) {
	const edge = 256
	t, err := texture.New(texture.Desc{Format: pixel.RGBA8, Width: edge, Height: edge})
	if err != nil {
		return nil, err
	}
	for i := range edge * edge {
		c := paint(float32(i%edge)/edge, float32(i/edge)/edge)
		copy(t.Data[4*i:], []byte{c.R, c.G, c.B, c.A})
	}
	return t, nil
}
