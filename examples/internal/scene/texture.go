package scene

import (
	"context"
	"image"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// newTexture paints the pattern, and gives it mip levels and, if the device has
// it, BC7 compression. A game would call texkiln.Load on a file.
func newTexture(device gpu.Device) (*texture.Texture, error) {
	const edge = 256
	picture := image.NewNRGBA(image.Rect(0, 0, edge, edge))
	for y := range edge {
		for x := range edge {
			picture.SetNRGBA(x, y, paint(float32(x)/edge, float32(y)/edge))
		}
	}
	src, err := texkiln.FromImage(picture)
	if err != nil {
		return nil, err
	}
	format := pixel.RGBA8
	if device.Supports(pixel.BC7, texture.Flat, 0) && device.Caps().FeatureLevel >= uint32(d3d11.FeatureLevel11_0) {
		format = pixel.BC7
	}
	return texkiln.Convert(context.Background(), src, texkiln.Options{Format: format})
}
