package d3dx11_test

import (
	"errors"
	"testing"

	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Whatever the arguments, a call works or gives an HRESULT.
func FuzzArguments(f *testing.F) {
	f.Add(uint8(pixel.RGBA8), uint8(pixel.BC1), uint8(0), uint8(5), uint8(3), uint8(0), uint8(1), uint8(0), uint32(4), uint32(0))
	f.Add(uint8(pixel.BC7SRGB), uint8(pixel.GRGB8), uint8(2), uint8(9), uint8(0), uint8(3), uint8(0), uint8(2), uint32(0x600003), uint32(5))
	f.Add(uint8(pixel.P8), uint8(0), uint8(1), uint8(0), uint8(0), uint8(0), uint8(7), uint8(1), uint32(0), uint32(0x80001))
	f.Fuzz(func(t *testing.T, from, to, shape, width, height, depth, first, levels uint8, filter, mipFilter uint32) {
		desc := texture.Desc{Format: pixel.Format(from), Shape: texture.Shape(shape % 4), Width: 8, Height: 8, Levels: 2}
		if desc.Shape == texture.Line {
			desc.Height = 1
		}
		if !desc.Format.Valid() || dds.Nearest(desc.Format) != desc.Format {
			return
		}
		hasResult := func(err error) {
			if _, ok := errors.AsType[gpu.Result](err); err != nil && !ok {
				t.Errorf("%v has no HRESULT", err)
			}
		}
		made, _, err := d3dx11.CreateTextureFromMemory(device(), ddsFile(t, marked(t, desc), dds.Auto), info{
			Width: uint32(width % 32), Height: uint32(height % 32), Depth: uint32(depth % 8), FirstMipLevel: uint32(first), MipLevels: uint32(levels),
			Format: pixel.Format(to), Filter: d3dx11.Filter(filter), MipFilter: d3dx11.Filter(mipFilter),
		})
		if hasResult(err); err != nil {
			return
		}
		tex, other := made.Resource(), blank(t, flat(pixel.BC3, 8, 8, 2, 4))
		box := &d3dx11.Box{Left: uint32(first % 4), Right: uint32(width % 9), Bottom: uint32(height % 9), Back: 1}
		hasResult(d3dx11.FilterTexture(tex, uint32(first), d3dx11.Filter(mipFilter), none))
		hasResult(d3dx11.LoadTextureFromTexture(tex, part{DstBox: box, Filter: d3dx11.Filter(filter)}, other))
		hasResult(d3dx11.LoadTextureFromTexture(other, part{SrcBox: box, DstFirstMip: uint32(first % 2)}, tex))
		for _, format := range []d3dx11.ImageFileFormat{d3dx11.FileDDS, d3dx11.FilePNG, d3dx11.FileJPG, d3dx11.FileTIFF, d3dx11.FileBMP} {
			_, err := d3dx11.SaveTextureToMemory(tex, format, none)
			hasResult(err)
		}
	})
}
