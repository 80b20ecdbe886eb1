// Package planner turns a source and a recipe into a plan: the result's size,
// kind and format, and the passes that make it. Where the recipe leaves a choice
// open, it looks at the texels.
package planner

import (
	"cmp"
	"context"
	"fmt"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A Request is a valid recipe, and what its work may use.
type Request struct {
	recipe.Recipe
	// File is the kind of file that Recipe.For names.
	File     codec.Type
	Threads  int
	Limits   texture.Limits
	Progress func(share float64)
	// Explain makes the planner look for a normal map even when that changes no
	// texel, so that a report can name it.
	Explain bool
}

// A Plan is what was chosen for a source. It can be run once.
type Plan struct {
	Request
	// Source describes the source, upright, and Out the result.
	Source, Out texture.Desc
	// FoundKind is what the values are. It is never [recipe.Auto].
	FoundKind recipe.Kind
	// KindReason and FormatReason say why, and are empty if the recipe decided.
	KindReason, FormatReason string

	notes texture.Notes
	// src is the source or what has replaced it, and in describes that.
	src texture.Source
	in  texture.Desc
	// kind is what the texels are treated as. Explain has no bearing on it.
	kind         recipe.Kind
	kindIsKnown  bool // it was given or recognised, and is not just the default
	signedFloats bool
}

// New makes the choices, one after another. It may read from the source.
func New(ctx context.Context, src texture.Source, request Request) (*Plan, error) {
	p := &Plan{Request: request, Source: src.Describe(), notes: texture.NotesOf(src), src: src, in: src.Describe()}
	for _, choose := range [...]func(*Plan, context.Context) error{
		(*Plan).turn, (*Plan).chooseShape, (*Plan).heightsToNormals, (*Plan).recognise, (*Plan).chooseFormat,
	} {
		if err := choose(p, ctx); err != nil {
			return nil, err
		}
	}
	if err := p.Limits.Check(p.Out); err != nil {
		return nil, fmt.Errorf("the result: %w", err)
	}
	return p, nil
}

// Run makes the result in memory.
func (p *Plan) Run(ctx context.Context) (*texture.Texture, error) {
	data, err := work.Allocate(ctx, p.Out.Bytes())
	if err != nil {
		return nil, err
	}
	out := &texture.Texture{Desc: p.Out, Data: data, Notes: p.resultNotes()}
	if err := p.RunInto(ctx, pipeline.Memory{Texture: out}); err != nil {
		return nil, err
	}
	// A picture file has no mark for it, and saving would undo what is marked.
	out.Premultiplied = out.Premultiplied && p.File.HoldsPremultiplied()
	return out, nil
}

// RunInto gives the result to a sink.
func (p *Plan) RunInto(ctx context.Context, sink pipeline.Sink) error {
	if p.keepsCoverage() {
		return p.runKeepingCoverage(ctx, p.steps(), sink)
	}
	return pipeline.RunInto(ctx, p.src, p.steps(), sink)
}

// resultNotes passes the source's kind and curve on, unless the plan changes them or knows better.
func (p *Plan) resultNotes() texture.Notes {
	notes := texture.Notes{Name: p.notes.Name, Curve: p.OutputCurve}
	sameCurve := p.InputCurve == p.OutputCurve && p.in.Format.IsFloat() == p.Out.Format.IsFloat()
	if sameCurve && p.Swizzle == "" {
		notes.Kind, notes.Curve = p.notes.Kind, cmp.Or(p.OutputCurve, p.notes.Curve)
	}
	if p.kindIsKnown {
		notes.Kind, notes.Curve = p.kind, recipe.CurveNone
		if curveOf(p.OutputCurve, p.Out.Format, p.kind) == pipeline.SRGB {
			notes.Curve = recipe.CurveSRGB
		}
	}
	return notes
}
