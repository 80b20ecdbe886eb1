package d3dx11

import (
	"math/bits"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Filter is one D3DX11_FILTER type with any of the flags, which are D3DX9's.
// Zero and [Default] mean [FilterLinear].
type Filter = d3dx.Filter

// The types of filter, and the flags. Package d3dx describes them.
const (
	FilterNone     = d3dx.FilterNone
	FilterPoint    = d3dx.FilterPoint
	FilterLinear   = d3dx.FilterLinear
	FilterTriangle = d3dx.FilterTriangle
	FilterBox      = d3dx.FilterBox

	FilterMirrorU         = d3dx.FilterMirrorU
	FilterMirrorV         = d3dx.FilterMirrorV
	FilterMirrorW         = d3dx.FilterMirrorW
	FilterMirror          = d3dx.FilterMirror
	FilterDither          = d3dx.FilterDither
	FilterDitherDiffusion = d3dx.FilterDitherDiffusion
	FilterSRGBIn          = d3dx.FilterSRGBIn  // an sRGB source implies it
	FilterSRGBOut         = d3dx.FilterSRGBOut // an sRGB destination implies it
	FilterSRGB            = d3dx.FilterSRGB
)

// resolveFilter checks the argument with a name, and adds the flags that the formats imply.
func resolveFilter(name string, f Filter, dst, src pixel.Format) (Filter, error) {
	if f == 0 || f == Default {
		f = FilterLinear
	}
	if err := d3dxcore.CheckFilter(name, uint32(f)); err != nil {
		return 0, err
	}
	if src.Info().SRGB {
		f |= FilterSRGBIn
	}
	if dst.Info().SRGB {
		f |= FilterSRGBOut
	}
	return f, nil
}

// resolveMipFilter is [resolveFilter] for the filter that makes a texture's levels.
func resolveMipFilter(f Filter, d texture.Desc) (Filter, error) {
	f, err := resolveFilter("MipFilter", f, d.Format, d.Format)
	// Where every level is an exact half, the two take the same mean, and the box has quicker kernels.
	if halves := bits.OnesCount(uint(d.Width))+bits.OnesCount(uint(d.Height))+bits.OnesCount(uint(d.Depth)) == 3; halves && f&d3dxcore.TypeMask == FilterLinear {
		f = f&^d3dxcore.TypeMask | FilterBox
	}
	return f, err
}

func passOf(f Filter) pipeline.Pass { return d3dxcore.Pass(uint32(f), gpu.MissingIsZero) }

// FilterTexture remakes the levels below srcLevel of every item of a texture.
// A srcLevel of [Default] is 0. One that the texture lacks is no error, and changes nothing.
func FilterTexture(tex gpu.Texture, srcLevel uint32, mipFilter Filter, opts Options) error {
	if tex == nil {
		return errNil("texture")
	}
	desc := tex.Desc().Desc
	if srcLevel != Default && srcLevel >= uint32(desc.Levels) {
		return nil
	}
	filter, err := resolveMipFilter(mipFilter, desc)
	if err != nil {
		return err
	}
	return d3dx.FilterTexture(tex, nil, srcLevel, filter, opts)
}
