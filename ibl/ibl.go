package ibl

//go:generate go run ./_generate

import (
	"cmp"
	"context"
	"math"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/internal/cube"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// The default edges, in texels.
const (
	DefaultSize           = 256
	DefaultIrradianceSize = 32
	DefaultBRDFSize       = 256
)

// Options say how an environment is read and prefiltered. The zero value is the default.
type Options struct {
	// Size is the edge of the prefiltered cube.
	Size int
	// Levels is how many it has. By default the last is 16 texels wide, and there are at least two.
	Levels int
	// Layout is that of a source which is not a cube.
	Layout assemble.Layout
	// LeftHanded reads a panorama as [assemble.Fold] does, for Direct3D: +Z is in its
	// middle and +X to the right of that. Otherwise +X is in the middle and +Z to the right.
	LeftHanded bool
	// The others are as in [texkiln.Options].
	InputCurve texkiln.Curve
	Exposure   float64
	Threads    int
	Limits     texture.Limits
	Report     func(texkiln.Report)
}

// An Environment is the light that arrives from every direction.
type Environment struct {
	opts   Options
	source *texture.Texture // a cube or a panorama, in RGBA32F
	light  *tree
}

// New reads a cube, a panorama, a cross or a strip. Alpha is ignored, and light that is negative or not a number is none.
func New(ctx context.Context, src texture.Source, opts Options) (*Environment, error) {
	opts.Size = cmp.Or(opts.Size, DefaultSize)
	full := texture.FullChain(opts.Size, 1, 1)
	opts.Levels = cmp.Or(opts.Levels, min(max(full-4, 2), full))
	if err := opts.Limits.Check(cubeOf(opts.Size, opts.Levels)); err != nil {
		return nil, err
	}
	if opts.Levels > full {
		return nil, texture.Invalidf("a cube of %d texels has only %d levels, not %d", opts.Size, full, opts.Levels)
	}
	e := &Environment{opts: opts}
	ctx = work.Share(ctx, opts.Threads)
	if err := e.read(ctx, src); err != nil {
		return nil, err
	}
	var err error
	if e.light, err = newTree(ctx, e.source, lobeOf(e.Roughness(1))); err != nil {
		return nil, err
	}
	return e, nil
}

func cubeOf(size, levels int) texture.Desc {
	return texture.Desc{Format: pixel.RGBA32F, Shape: texture.Cube, Width: size, Height: size, Depth: 1, Items: 6, Levels: levels}
}

// allocate returns a texture whose every byte the caller must write.
func allocate(ctx context.Context, d texture.Desc, limits texture.Limits) (*texture.Texture, error) {
	if err := limits.Check(d); err != nil {
		return nil, err
	}
	data, err := work.Allocate(ctx, d.Bytes())
	if err != nil {
		return nil, err
	}
	return &texture.Texture{Desc: d, Data: data}, nil
}

// Roughness returns that of a level of the prefiltered cube. It runs evenly from 0 to 1, and GGX's alpha is its square.
func (e *Environment) Roughness(level int) float64 {
	return float64(level) / float64(max(e.opts.Levels-1, 1))
}

// Specular returns the prefiltered cube. Each texel is the mean of the light around its direction,
// weighted by GGX's distribution and the cosine, as if that were both the normal and the view.
func (e *Environment) Specular(ctx context.Context) (*texture.Texture, error) {
	ctx = work.Share(ctx, e.opts.Threads)
	t, err := allocate(ctx, cubeOf(e.opts.Size, e.opts.Levels), e.opts.Limits)
	if err == nil {
		err = e.mirror(ctx, cube.FacesOf(t, 0, 0))
	}
	for level := 1; level < e.opts.Levels && err == nil; level++ {
		err = e.light.convolve(ctx, cube.FacesOf(t, 0, level), lobeOf(e.Roughness(level)), e.opts.Threads)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Irradiance returns a cube of the light that a white, matte surface gives back: the
// irradiance divided by pi. A size of zero is [DefaultIrradianceSize].
func (e *Environment) Irradiance(ctx context.Context, size int) (*texture.Texture, error) {
	t, err := allocate(ctx, cubeOf(cmp.Or(size, DefaultIrradianceSize), 1), e.opts.Limits)
	if err == nil {
		// At a roughness of 1 the distribution is flat, and only the cosine remains.
		err = e.light.convolve(ctx, cube.FacesOf(t, 0, 0), lobeOf(1), e.opts.Threads)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Harmonics returns the red, green and blue of nine spherical harmonics. Each times its
// part of [Basis], and summed, they come near to [Environment.Irradiance].
func (e *Environment) Harmonics() (h [9][3]float64) {
	// What the cosine leaves of each band, divided by pi (Ramamoorthi and Hanrahan, 2001).
	kept := [9]float64{1, 2. / 3, 2. / 3, 2. / 3, 0.25, 0.25, 0.25, 0.25, 0.25}
	for _, p := range e.light.leaves() {
		for i, y := range Basis(float64(p.direction[0]), float64(p.direction[1]), float64(p.direction[2])) {
			for c, light := range p.light {
				h[i][c] += kept[i] * y * float64(light)
			}
		}
	}
	return h
}

// Basis returns the real spherical harmonics of the first three bands at a unit direction.
func Basis(x, y, z float64) [9]float64 {
	unit := 1 / math.Sqrt(4*math.Pi)
	first, second := math.Sqrt(3)*unit, math.Sqrt(15)*unit
	return [9]float64{
		unit, first * y, first * z, first * x,
		second * x * y, second * y * z, math.Sqrt(5) / 2 * unit * (3*z*z - 1), second * x * z, second / 2 * (x*x - y*y),
	}
}
