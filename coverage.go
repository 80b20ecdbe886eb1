package texkiln

import (
	"context"
	"math"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func (c *conversion) keepsCoverage() bool {
	return c.AlphaCoverage != 0 && c.out.Levels > 1 && c.out.Format.HasAlpha()
}

// runKeepingCoverage runs a plan in two halves, because a level's alpha can be
// scaled only when all of it is known.
func (c *conversion) runKeepingCoverage(ctx context.Context, src texture.Source, plan pipeline.Plan) (*texture.Texture, error) {
	data, err := alloc.Dirty(plan.Out.Bytes())
	if err != nil {
		return nil, err
	}
	out := &texture.Texture{Desc: plan.Out, Data: data}
	finish := pipeline.Pass{Store: plan.Load.Store, Dither: plan.Load.Dither, Quality: plan.Load.Quality}
	plan.Load.Store, plan.Load.Dither = nil, pipeline.NoDither
	plan.Out.Format, plan.Out.Premultiplied = fourChannels(out.Format), false
	if c.Progress != nil {
		plan.Progress = func(done, total int) { c.Progress(float64(done) / float64(2*total)) }
	}
	unscaled, err := pipeline.Run(ctx, src, plan)
	if err != nil {
		return nil, err
	}

	// A code passes the test if it is at least cut.
	cut := min(int(c.AlphaCoverage*255)+1, 255)
	for item := range out.Items {
		var want float64
		for level := range out.Levels {
			s := unscaled.Surface(item, level)
			passing, err := alphaShares(ctx, s)
			if err != nil {
				return nil, err
			}
			if level == 0 {
				want = passing[cut]
			}
			finish.Swizzle = alphaScale(passing, want, cut)
			if err := pipeline.Blit(ctx, out.Surface(item, level), s, finish, c.Threads); err != nil {
				return nil, err
			}
			if c.Progress != nil {
				c.Progress(0.5 + float64(out.Offset(item, level+1))/float64(2*len(out.Data)))
			}
		}
	}
	return out, nil
}

// alphaShares returns, for each eight-bit code, the share of texels whose alpha is at least that.
func alphaShares(ctx context.Context, s texture.Surface) (*[256]float64, error) {
	// Runs of one value would make a single table wait on its own stores.
	var counts [4][256]int
	err := eachBand(ctx, s, pixel.A8, pipeline.Pass{}, func(alphas []byte) {
		for i, alpha := range alphas {
			counts[i&3][alpha]++
		}
	})
	var shares [256]float64
	sum := 0
	for code := 255; code >= 0; code-- {
		sum += counts[0][code] + counts[1][code] + counts[2][code] + counts[3][code]
		shares[code] = float64(sum) / float64(s.Width*s.Height*s.Depth)
	}
	return &shares, err
}

// alphaScale returns the mildest scaling after which the share that passes is nearest to want.
func alphaScale(passing *[256]float64, want float64, cut int) *rows.Remap {
	best := cut
	for distance := range 255 {
		for _, code := range [...]int{cut - distance, cut + distance} {
			if code >= 1 && code <= 255 && math.Abs(passing[code]-want) < math.Abs(passing[best]-want) {
				best = code
			}
		}
	}
	// The last code that fails and the first that passes go to either side of the cut.
	scale := rows.Identity()
	scale[3].Scale = (float32(cut) - 0.5) / (float32(best) - 0.5)
	return &scale
}
