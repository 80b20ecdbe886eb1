package pipeline

import (
	"context"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// Run makes the texture that a plan describes. The caller has checked plan.Out
// against its limits.
func Run(ctx context.Context, src texture.Source, plan Plan) (*texture.Texture, error) {
	if err := plan.Out.Validate(); err != nil {
		return nil, err
	}
	in := src.Describe()
	if plan.Skip < 0 || plan.Kept < 1 || plan.Skip+min(plan.Kept, plan.Out.Levels) > in.Levels || plan.Out.Items > in.Items {
		return nil, texture.Invalidf("%v does not hold the levels and items that %v needs", in, plan.Out)
	}
	data, err := alloc.Dirty(plan.Out.Bytes())
	if err != nil {
		return nil, err
	}
	out := &texture.Texture{Desc: plan.Out, Data: data}
	g := graph{threads: plan.Threads, progress: plan.Progress}
	for item := range out.Items {
		g.chain(src, out, item, &plan)
	}
	if err := g.run(ctx); err != nil {
		return nil, err
	}
	return out, nil
}

// chain adds the work for every level of one item.
func (g *graph) chain(src texture.Source, out *texture.Texture, item int, plan *Plan) {
	g.item = item
	unrounded := plan.Load
	unrounded.Filter, unrounded.Edges = plan.Mip.Filter, plan.Mip.Edges

	var above level
	for l := range out.Levels {
		dst := out.Surface(item, l)
		carry := !plan.MipsFromStored && l+1 >= plan.Kept && l+1 < out.Levels
		switch {
		case l < plan.Kept:
			above = g.level(dst, g.source(src, item, plan.Skip+l, out.Shape == texture.Volume), &plan.Load, carry)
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
	g := graph{threads: threads}
	for item := range t.Items {
		g.item = item
		above := resident(t.Surface(item, from))
		for l := from + 1; l < t.Levels; l++ {
			above = g.level(t.Surface(item, l), above, &pass, false).stored
		}
	}
	return g.run(ctx)
}

// Blit fills dst from src. They must not overlap.
func Blit(ctx context.Context, dst, src texture.Surface, pass Pass, threads int) error {
	for _, s := range [...]texture.Surface{dst, src} {
		if err := s.Validate(); err != nil {
			return err
		}
	}
	g := graph{threads: threads}
	g.level(dst, resident(src), &pass, false)
	return g.run(ctx)
}
