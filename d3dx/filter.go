package d3dx

import (
	"cmp"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/recipe"
)

// A Filter is one D3DX_FILTER type with any of the flags, or [Default].
// Zero means Default too, unlike in C: see [ExactFilter].
type Filter uint32

// The types of filter.
const (
	FilterNone     Filter = iota + 1 // crops, or pads with transparent black
	FilterPoint                      // one texel
	FilterLinear                     // two texels an axis, however strong the reduction
	FilterTriangle                   // every texel counts
	FilterBox                        // the mean of 2x2 when halving, and otherwise FilterTriangle
)

// The flags of a filter.
const (
	FilterMirrorU Filter = 0x10000 << iota // mirrors an axis at its edges, which otherwise wrap
	FilterMirrorV
	FilterMirrorW
	FilterDither
	FilterDitherDiffusion
	FilterSRGBIn  // the source has a gamma of 2.2
	FilterSRGBOut // the destination has a gamma of 2.2

	FilterMirror = FilterMirrorU | FilterMirrorV | FilterMirrorW
	FilterSRGB   = FilterSRGBIn | FilterSRGBOut
)

const (
	filterType  Filter = 0x7
	filterFlags Filter = 0x7F0000
	// filterZero stands for the filter 0 of C, since our zero means Default. As in C,
	// it is refused as a Filter, and means FilterBox as a MipFilter.
	filterZero Filter = 1 << 31

	skipShift, skipMask = 26, 0x1F
)

// ExactFilter returns the filter that a number is in C, where zero is not the
// default but [ErrInvalidCall].
func ExactFilter(value uint32) Filter { return cmp.Or(Filter(value), filterZero) }

// SkipDDSMipLevels returns a MipFilter that also leaves out a file's first
// levels, up to 31 of them. They are not read.
func SkipDDSMipLevels(levels uint32, filter Filter) Filter {
	if filter.isDefault() {
		filter = FilterBox
	}
	return filter | Filter(levels&skipMask)<<skipShift
}

func (f Filter) isDefault() bool { return f == 0 || f == Default }

func (f Filter) hasType() bool { return f&filterType >= FilterNone && f&filterType <= FilterBox }

// loadPass returns what a Filter argument and a colour key ask for.
func (f Filter) loadPass(key uint32) (pipeline.Pass, error) {
	switch {
	case f.isDefault():
		f = FilterTriangle | FilterDither
	case f == filterZero:
		return pipeline.Pass{}, ErrInvalidCall.Errorf("Filter 0 has no type; give one, or D3DX_DEFAULT")
	case f&^(filterType|filterFlags) != 0:
		return pipeline.Pass{}, ErrInvalidCall.Errorf("Filter %#x has the bits %#x, which are not filter flags",
			uint32(f), uint32(f&^(filterType|filterFlags)))
	case !f.hasType():
		return pipeline.Pass{}, ErrInvalidCall.Errorf("Filter %#x has type %d, outside NONE (1) to BOX (5)",
			uint32(f), uint32(f&filterType))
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
	if !f.hasType() {
		f = f&^filterType | FilterBox
	}
	return f.pass(), int(f >> skipShift & skipMask)
}

// pass translates a filter that has a type.
func (f Filter) pass() pipeline.Pass {
	types := [...]resample.Filter{resample.None, resample.Point, resample.Linear, resample.Triangle, resample.Box}
	p := pipeline.Pass{Habits: pipeline.AllHabits, Quality: bc.Fast, Filter: types[f&filterType-FilterNone]}
	for axis := range p.Edges {
		p.Edges[axis] = edge(f&(FilterMirrorU<<axis) != 0)
	}
	if f&FilterDither != 0 {
		p.Dither = recipe.Ordered
	}
	if f&FilterDitherDiffusion != 0 {
		p.Dither = recipe.Diffusion
	}
	if f&FilterSRGBIn != 0 {
		p.In = pipeline.Gamma22
	}
	if f&FilterSRGBOut != 0 {
		p.Out = pipeline.Gamma22
	}
	return p
}

func edge(mirror bool) recipe.Edge {
	if mirror {
		return recipe.Mirror
	}
	return recipe.Wrap
}
