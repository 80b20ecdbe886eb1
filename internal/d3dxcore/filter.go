package d3dxcore

import (
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/recipe"
)

// The types of filter, and its flags.
const (
	None = iota + 1
	Point
	Linear
	Triangle
	Box

	MirrorU         = 0x10000
	MirrorV         = 0x20000
	MirrorW         = 0x40000
	Dither          = 0x80000
	DitherDiffusion = 0x100000
	SRGBIn          = 0x200000
	SRGBOut         = 0x400000

	TypeMask = 0x7
	flagMask = 0x7F0000

	// Zero stands for the filter 0 of C, since in Go a zero means the default.
	Zero = 1 << 31
)

// HasType reports whether a filter is one of the five types.
func HasType(filter uint32) bool { return filter&TypeMask >= None && filter&TypeMask <= Box }

// CheckFilter refuses what is not one type with any of the flags. name is the argument's.
func CheckFilter(name string, filter uint32) error {
	switch stray := filter &^ (TypeMask | flagMask); {
	case filter == Zero:
		return gpu.ErrInvalidCall.Errorf("%s 0 has no type; give one, or D3DX_DEFAULT", name)
	case stray != 0:
		return gpu.ErrInvalidCall.Errorf("%s %#x has the bits %#x, which are not filter flags", name, filter, stray)
	case !HasType(filter):
		return gpu.ErrInvalidCall.Errorf("%s %#x has type %d, outside NONE (1) to BOX (5)", name, filter, filter&TypeMask)
	}
	return nil
}

// Pass translates a filter that has a type, for textures that are sampled in a given way.
func Pass(filter uint32, sampling gpu.Sampling) pipeline.Pass {
	types := [...]resample.Filter{None: resample.None, Point: resample.Point, Linear: resample.Linear, Triangle: resample.Triangle, Box: resample.Box}
	p := pipeline.Pass{Habits: Habits(sampling), Quality: bc.Fast, Filter: types[filter&TypeMask]}
	for axis := range p.Edges {
		p.Edges[axis] = Edge(filter&(MirrorU<<axis) != 0)
	}
	if filter&Dither != 0 {
		p.Dither = recipe.Ordered
	}
	if filter&DitherDiffusion != 0 {
		p.Dither = recipe.Diffusion
	}
	if filter&SRGBIn != 0 {
		p.In = pipeline.Gamma22
	}
	if filter&SRGBOut != 0 {
		p.Out = pipeline.Gamma22
	}
	return p
}

// Habits returns D3DX's habits. Direct3D 9's rules for missing channels and for half
// floats are wrong for a texture of Direct3D 11, where the greatest halves are not numbers.
func Habits(sampling gpu.Sampling) pipeline.Habits {
	if sampling == gpu.MissingIsZero {
		return pipeline.AllHabits &^ pipeline.LegacyChannels
	}
	return pipeline.AllHabits
}

// Edge returns the rule for an axis, which wraps unless a flag mirrors it.
func Edge(mirror bool) recipe.Edge {
	if mirror {
		return recipe.Mirror
	}
	return recipe.Wrap
}
