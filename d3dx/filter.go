package d3dx

import (
	"cmp"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/internal/pipeline"
)

// A Filter is one D3DX_FILTER type with any of the flags, or [Default].
// Zero means Default too, unlike in C: see [ExactFilter].
type Filter uint32

// The types of filter.
const (
	FilterNone     Filter = d3dxcore.None     // crops, or pads with transparent black
	FilterPoint    Filter = d3dxcore.Point    // one texel
	FilterLinear   Filter = d3dxcore.Linear   // two texels an axis, however strong the reduction
	FilterTriangle Filter = d3dxcore.Triangle // every texel counts
	FilterBox      Filter = d3dxcore.Box      // the mean of 2x2 when halving, and otherwise FilterTriangle
)

// The flags of a filter.
const (
	FilterMirrorU         Filter = d3dxcore.MirrorU // mirrors an axis at its edges, which otherwise wrap
	FilterMirrorV         Filter = d3dxcore.MirrorV
	FilterMirrorW         Filter = d3dxcore.MirrorW
	FilterDither          Filter = d3dxcore.Dither
	FilterDitherDiffusion Filter = d3dxcore.DitherDiffusion
	FilterSRGBIn          Filter = d3dxcore.SRGBIn  // the source has a gamma of 2.2
	FilterSRGBOut         Filter = d3dxcore.SRGBOut // the destination has a gamma of 2.2

	FilterMirror = FilterMirrorU | FilterMirrorV | FilterMirrorW
	FilterSRGB   = FilterSRGBIn | FilterSRGBOut
)

const skipShift, skipMask = 26, 0x1F

// ExactFilter returns the filter that a number is in C, where zero is not the
// default but [ErrInvalidCall]. As a MipFilter it means [FilterBox].
func ExactFilter(value uint32) Filter { return cmp.Or(Filter(value), d3dxcore.Zero) }

// SkipDDSMipLevels returns a MipFilter that also leaves out a file's first
// levels, up to 31 of them. They are not read.
func SkipDDSMipLevels(levels uint32, filter Filter) Filter {
	if filter.isDefault() {
		filter = FilterBox
	}
	return filter | Filter(levels&skipMask)<<skipShift
}

func (f Filter) isDefault() bool { return f == 0 || f == Default }

// loadPass returns what a Filter argument and a colour key ask for.
func (f Filter) loadPass(key uint32) (pipeline.Pass, error) {
	if f.isDefault() {
		f = FilterTriangle | FilterDither
	}
	if err := d3dxcore.CheckFilter("Filter", uint32(f)); err != nil {
		return pipeline.Pass{}, err
	}
	pass := f.pass()
	pass.Key = key
	return pass, nil
}

// mipPass returns what a MipFilter argument asks for. It accepts every value:
// one without a valid type means [FilterBox].
func (f Filter) mipPass() (pass pipeline.Pass, skip int) {
	if f.isDefault() {
		f = FilterBox
	}
	if !d3dxcore.HasType(uint32(f)) {
		f = f&^d3dxcore.TypeMask | FilterBox
	}
	return f.pass(), int(f >> skipShift & skipMask)
}

// pass translates a filter that has a type.
func (f Filter) pass() pipeline.Pass { return d3dxcore.Pass(uint32(f), gpu.MissingIsOne) }
