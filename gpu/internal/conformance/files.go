package conformance

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// testD3DX loads a file in every Direct3D 9 format. Whatever size and format it is
// fitted to, the device must then hold what the memory device holds for those.
func (s suite) testD3DX(t *testing.T) {
	var file bytes.Buffer
	must(t, png.Encode(&file, &image.NRGBA{Pix: noise(1, 4*10*6), Stride: 4 * 10, Rect: image.Rect(0, 0, 10, 6)}))
	for _, format := range pixel.Formats() {
		if info := format.Info(); info.D3D == 0 || info.Class > pixel.Indexed && info.Class != pixel.Block {
			continue
		}
		for _, pool := range []d3dx.Pool{d3dx.PoolDefault, d3dx.PoolScratch} {
			params := d3dx.TextureParams{Format: d3dx.FormatOf(format), Pool: pool, Palette: pixel.NewPalette()}
			tex, _, err := d3dx.CreateTextureFromFileInMemoryEx(s.device, file.Bytes(), params)
			if err != nil {
				if pool == d3dx.PoolDefault && s.device.Supports(format, texture.Flat, 0) || gpu.ResultOf(err) == gpu.ErrFail {
					t.Errorf("%v in pool %d: %v", format, pool, err)
				}
				continue
			}
			got := tex.Desc()
			params.Width, params.Height, params.MipLevels = uint32(got.Width), uint32(got.Height), uint32(got.Levels)
			params.Format, params.Palette = d3dx.FormatOf(got.Format), pixel.NewPalette()
			want, _, err := d3dx.CreateTextureFromFileInMemoryEx(memory.New(memory.Options{}), file.Bytes(), params)
			must(t, err)
			wantTexels(t, format.String()+" as "+got.String(), tex, want.(*memory.Texture).Pixels().Data)
			tex.Release()
		}
	}
}
