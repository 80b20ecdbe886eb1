package planner

import (
	"context"
	"math"

	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

func (p *Plan) keepsCoverage() bool {
	return p.AlphaCoverage != 0 && p.Out.Levels > 1 && p.Out.Format.HasAlpha()
}

// runKeepingCoverage runs a plan in two halves, because a level's alpha can be
// scaled only when all of it is known.
func (p *Plan) runKeepingCoverage(ctx context.Context, plan pipeline.Plan, sink pipeline.Sink) error {
	first, finish := p.halves(plan)
	unscaled, err := pipeline.Run(ctx, p.src, first)
	if err != nil {
		return err
	}
	return p.storeKeepingCoverage(ctx, unscaled, finish, sink)
}

// halves splits a plan into one that makes plain texels with straight alpha, and the pass that finishes those.
func (p *Plan) halves(plan pipeline.Plan) (first pipeline.Plan, finish pipeline.Pass) {
	finish = pipeline.Pass{Store: plan.Load.Store, Dither: plan.Load.Dither, Quality: plan.Load.Quality, RDO: plan.Load.RDO, ExactAlpha: plan.Load.ExactAlpha}
	finish.Weights, finish.AlphaWeight, finish.Offload = plan.Load.Weights, plan.Load.AlphaWeight, plan.Load.Offload
	if plan.Load.OutLight {
		finish.In, finish.Out, finish.OutLight = pipeline.SRGB, pipeline.SRGB, true
	}
	plan.Load.Store, plan.Load.Dither = nil, recipe.NoDither
	plan.Out.Format, plan.Out.Premultiplied = FourChannels(p.Out.Format), false
	if p.Progress != nil {
		plan.Progress = func(done, total int) { p.Progress(float64(done) / float64(2*total)) }
	}
	return plan, finish
}

func (p *Plan) storeKeepingCoverage(ctx context.Context, unscaled *texture.Texture, finish pipeline.Pass, sink pipeline.Sink) error {
	// A code passes the test if it is at least cut.
	cut := min(int(p.AlphaCoverage*255)+1, 255)
	for item := range p.Out.Items {
		var want float64
		for level := range p.Out.Levels {
			s := unscaled.Surface(item, level)
			passing, err := alphaShares(ctx, s, p.Threads)
			if err != nil {
				return err
			}
			if level == 0 {
				want = passing[cut]
			}
			finish.Swizzle = alphaScale(passing, want, cut)
			g := pipeline.NewGraph(p.Out.Format)
			store := func(int) { g.Store(pipeline.TargetOf(sink, p.Out, item, level), g.Surface(s, math.MaxInt32), finish) }
			if err := g.Items(ctx, p.Threads, 1, store); err != nil {
				return err
			}
			if p.Progress != nil {
				p.Progress(0.5 + float64(p.Out.Offset(item, level+1))/float64(2*p.Out.Bytes()))
			}
		}
	}
	return nil
}

// alphaShares returns, for each eight-bit code, the share of texels whose alpha is at least that.
func alphaShares(ctx context.Context, s texture.Surface, threads int) (*[256]float64, error) {
	level := &texture.Texture{Data: s.Pix, Desc: texture.Desc{Format: s.Format, Width: s.Width, Height: s.Height, Depth: s.Depth, Items: 1, Levels: 1}}
	var total [256]int
	// Runs of one value would make a single table wait on its own stores.
	err := reduce(ctx, threads, level, pixel.A8, pipeline.Pass{}, func(counts *[4][256]int32, alphas []byte) {
		for i, alpha := range alphas {
			counts[i&3][alpha]++
		}
	}, func(counts *[4][256]int32) {
		for code := range total {
			total[code] += int(counts[0][code] + counts[1][code] + counts[2][code] + counts[3][code])
		}
	})
	var shares [256]float64
	sum := 0
	for code := 255; code >= 0; code-- {
		sum += total[code]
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
