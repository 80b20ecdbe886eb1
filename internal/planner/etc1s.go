package planner

import (
	"context"

	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// makesCodebooks reports whether the result is ETC1S whose blocks are not simply the source's.
func (p *Plan) makesCodebooks(plan pipeline.Plan) bool {
	width, height, depth := p.in.Size(plan.Skip)
	keepsBlocks := p.in.Format.WithSRGB(false) == pixel.ETC1S && p.RDO == 0 && plan.Kept == p.Out.Levels &&
		width == p.Out.Width && height == p.Out.Height && depth == p.Out.Depth
	return p.Out.Format.WithSRGB(false) == pixel.ETC1S && !keepsBlocks
}

// runWithCodebooks makes every level as plain texels first, because all of them share ETC1S's codebooks.
func (p *Plan) runWithCodebooks(ctx context.Context, plan pipeline.Plan, sink pipeline.Sink) error {
	plain, opts := *p, etc1s.Options{RDO: p.RDO, Quality: p.Quality, Threads: p.Threads, Progress: p.Progress}
	plain.Out.Format, plain.Progress = pixel.RGBA8.WithSRGB(p.Out.Format.Info().SRGB), nil
	plan.Out, plan.Progress = plain.Out, nil
	data, err := work.Allocate(ctx, plain.Out.Bytes())
	if err != nil {
		return err
	}
	texels := &texture.Texture{Desc: plain.Out, Data: data}
	if err := plain.run(ctx, plan, pipeline.Memory{Texture: texels}); err != nil {
		return err
	}
	blocks, err := etc1s.Quantize(ctx, texels, opts)
	if err != nil {
		return err
	}
	return pipeline.RunInto(ctx, blocks, pipeline.Plan{In: blocks.Desc, Out: blocks.Desc, Kept: blocks.Levels, Threads: p.Threads}, sink)
}
