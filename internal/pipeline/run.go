package pipeline

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Run makes the texture that a plan describes. The caller has checked plan.Out
// against its limits.
func Run(ctx context.Context, src texture.Source, plan Plan) (*texture.Texture, error) {
	if err := plan.Out.Validate(); err != nil {
		return nil, err
	}
	data, err := work.Allocate(ctx, plan.Out.Bytes())
	if err != nil {
		return nil, err
	}
	out := &texture.Texture{Desc: plan.Out, Data: data}
	if err := RunInto(ctx, src, plan, Memory{out}); err != nil {
		return nil, err
	}
	return out, nil
}

// RunInto is [Run] for a result that goes to a sink.
func RunInto(ctx context.Context, src texture.Source, plan Plan, sink Sink) error {
	if plan.In.Format == pixel.Unknown {
		plan.In = src.Describe()
	}
	if plan.Skip < 0 || plan.Kept < 1 || plan.Skip+min(plan.Kept, plan.Out.Levels) > plan.In.Levels || plan.Out.Items > plan.In.Items {
		return texture.Invalidf("%v does not hold the levels and items that %v needs", plan.In, plan.Out)
	}
	if copied, err := copyInto(ctx, src, &plan, sink); copied {
		return err
	}
	g := NewGraph(plan.In.Format, plan.Out.Format)
	g.progress = plan.Progress
	recolor := g.recolorer(&plan)
	for item := range plan.Out.Items {
		g.item = item
		g.chain(src, recolor, sink, item, &plan)
	}
	return g.run(ctx, plan.Threads)
}

// chain adds the work for every level of one item.
func (g *Graph) chain(src texture.Source, recolor func(*Sheet) *Sheet, sink Sink, item int, plan *Plan) {
	unrounded := plan.Load
	unrounded.Filter, unrounded.Edges = plan.Mip.Filter, plan.Mip.Edges

	texels := stripTexels
	if plan.In.Format.Compressed() {
		texels *= 4 // blocks are small, and often only copied
	}

	var above level
	for l := range plan.Out.Levels {
		dst := TargetOf(sink, plan.Out, item, l)
		carry := !plan.MipsFromStored && l+1 >= plan.Kept && l+1 < plan.Out.Levels
		switch {
		case l < plan.Kept:
			from := g.read(src, plan.In, item, plan.Skip+l, plan.Out.Shape == texture.Volume, texels)
			above = g.level(dst, recolor(from), &plan.Load, carry)
		case plan.MipsFromStored:
			above = g.level(dst, above.stored, &plan.Mip, false)
		default:
			above = g.level(dst, above.unrounded, &unrounded, carry)
		}
	}
}

// Mips remakes the levels of t below a level, in place, each from the stored
// one above it.
func Mips(ctx context.Context, t *texture.Texture, from int, pass Pass, threads int) error {
	if err := t.Validate(); err != nil {
		return err
	}
	g := NewGraph(t.Format)
	for item := range t.Items {
		g.item = item
		above := resident(t.Surface(item, from))
		for l := from + 1; l < t.Levels; l++ {
			above = g.level(Target{Surface: t.Surface(item, l)}, above, &pass, false).stored
		}
	}
	return g.run(ctx, threads)
}

// Blit fills dst from src. They must not overlap.
func Blit(ctx context.Context, dst, src texture.Surface, pass Pass, threads int) error {
	if err := cmp.Or(dst.Validate(), src.Validate()); err != nil {
		return err
	}
	g := NewGraph(dst.Format, src.Format)
	g.level(Target{Surface: dst}, resident(src), &pass, false)
	return g.run(ctx, threads)
}
