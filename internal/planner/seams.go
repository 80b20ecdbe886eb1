package planner

import (
	"context"
	"math"

	"github.com/texkiln/texkiln/internal/cube"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// crossesFaces reports whether making a face's mips takes texels of its neighbours. A box never leaves its face.
func (p *Plan) crossesFaces(plan pipeline.Plan) bool {
	isWide := plan.Mip.Filter != resample.Area && plan.Mip.Filter.Blends()
	return p.Out.Shape == texture.Cube && p.Out.Width == p.Out.Height && plan.Kept < p.Out.Levels && (isWide || p.WeldEdges)
}

// runAcrossFaces runs a plan in two halves, because a level of a face can be made only when the level above is known on all six.
func (p *Plan) runAcrossFaces(ctx context.Context, plan pipeline.Plan, sink pipeline.Sink) error {
	src, err := p.whole(ctx)
	if err != nil {
		return err
	}
	first, finish := p.cubeHalves(plan)
	all := &texture.Texture{Desc: first.Out}
	if all.Data, err = work.Allocate(ctx, all.Bytes()); err != nil {
		return err
	}
	first.Out.Levels, first.Progress = plan.Kept, nil
	if err := pipeline.RunInto(ctx, src, first, pipeline.Memory{Texture: all}); err != nil {
		return err
	}
	load := first.Load
	mip := pipeline.Pass{In: load.Out, Out: load.Out, Filter: plan.Mip.Filter, WeighAlpha: load.WeighAlpha, Normalize: load.Normalize, SignedFloats: load.SignedFloats}
	if err := p.makeCubeMips(ctx, all, plan.Kept, mip); err != nil {
		return err
	}
	if p.keepsCoverage() {
		return p.storeKeepingCoverage(ctx, all, finish, sink)
	}
	g := pipeline.NewGraph(p.Out.Format)
	err = g.Items(ctx, p.Threads, p.Out.Items, func(item int) {
		for level := plan.Kept; level < p.Out.Levels; level++ {
			g.Store(pipeline.TargetOf(sink, p.Out, item, level), g.Surface(all.Surface(item, level), math.MaxInt32), finish)
		}
	})
	if err != nil {
		return err
	}
	// The levels that are kept go their usual way, on which blocks may be only copied.
	plan.Out.Levels = plan.Kept
	return pipeline.RunInto(ctx, src, plan, sink)
}

// cubeHalves is [Plan.halves] with texels that can be filtered again and again.
func (p *Plan) cubeHalves(plan pipeline.Plan) (first pipeline.Plan, finish pipeline.Pass) {
	first, finish = p.halves(plan)
	load := &first.Load
	switch mayClip := p.in.Format.IsFloat() || load.Gain != 0 || load.ToneMap != recipe.Clip; {
	case mayClip && p.verdict.Kind == recipe.Color && !p.Out.Format.IsSigned():
		// Light is filtered before it is brought into range, as in any other texture.
		first.Out.Format, finish.In = pixel.RGBA32F, pipeline.Linear
		finish.Gain, finish.ToneMap, finish.Out = load.Gain, load.ToneMap, load.Out
		load.Gain, load.ToneMap, load.Out = 0, recipe.Clip, pipeline.Linear
	case first.Out.Format.WithSRGB(false) == pixel.RGBA8:
		first.Out.Format = pixel.RGBA16 // so that rounding does not add up
	}
	return first, finish
}

func (p *Plan) makeCubeMips(ctx context.Context, t *texture.Texture, kept int, mip pipeline.Pass) error {
	for c := range t.Items / 6 {
		for level := kept; level < t.Levels; level++ {
			if err := cube.Resize(ctx, cube.FacesOf(t, c, level), cube.FacesOf(t, c, level-1), mip, p.Threads); err != nil {
				return err
			}
		}
		// Welding comes last, or each level would blur the next.
		for level := kept; level < t.Levels && p.WeldEdges; level++ {
			if err := cube.Weld(ctx, cube.FacesOf(t, c, level), mip); err != nil {
				return err
			}
		}
	}
	return nil
}
