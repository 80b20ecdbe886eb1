package ibl

import (
	"cmp"
	"context"
	"math"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// BRDF returns the table that goes with a prefiltered cube, in RG32F. The cosine between the
// normal and the view runs across it, and roughness down. The specular light is the cube's times
// (F0 * red + green). A size of zero is [DefaultBRDFSize], and only Threads and Limits of the options count.
func BRDF(ctx context.Context, size int, opts Options) (*texture.Texture, error) {
	size = cmp.Or(size, DefaultBRDFSize)
	t, err := allocate(ctx, texture.Desc{Format: pixel.RG32F, Width: size, Height: size, Depth: 1, Items: 1, Levels: 1}, opts.Limits)
	if err != nil {
		return nil, err
	}
	t.Notes.Kind = texkiln.Data
	centres := make([]float32, size)
	for i := range centres {
		centres[i] = (float32(i) + 0.5) / float32(size)
	}
	// The points of a Fibonacci lattice cover a square evenly. A lobe is symmetric, so half a turn is enough.
	const points, stride = 1597, 987
	var turns [points]float64
	for i := range turns {
		turns[i] = math.Cos(math.Pi * (float64(i*stride%points) + 0.5) / points)
	}
	err = work.Each(ctx, opts.Threads, size, func(_ *work.Worker, y int) error {
		alphaSquared := math.Pow(float64(centres[y]), 4)
		samples := make([]float32, 0, 3*points)
		for i, turn := range turns {
			// The long tail of the distribution counts at grazing angles, so the points crowd towards it.
			root := (float64(i) + 0.5) / points
			beyond := root * root // the share of the half vectors that lie further out
			cosSquared := beyond / (beyond + alphaSquared*(1-beyond))
			cos := math.Sqrt(cosSquared)
			samples = append(samples, float32(math.Sqrt(1-cosSquared)*turn), float32(cos), float32(4*root/points/cos))
		}
		integrateBRDF(alloc.Floats(t.Surface(0, 0).Row(y, 0)), centres, samples, points, float32(alphaSquared), size)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}
