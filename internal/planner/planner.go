// Package planner turns a source and a recipe into a plan: the result's size,
// kind and format, and the passes that make it. Where the recipe leaves a choice
// open, it looks at the texels.
package planner

import (
	"cmp"
	"context"
	"fmt"

	"github.com/texkiln/texkiln/internal/meaning"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/internal/target"
	"github.com/texkiln/texkiln/pixel"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/gpu"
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
	// Supports, if not nil, reports whether the result may have a format that was not asked for.
	Supports func(pixel.Format) bool
	// Device, if not nil, says that the result goes to a device with these limits, and not to a file.
	Device *gpu.Caps
	// Offload, if not nil, makes blocks in place of the CPU.
	Offload *pipeline.Offload
	// Explain makes the planner find the kind even when that changes no texel, and
	// look for what is lost, so that a report can name them.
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
	// LeftUncompressed is the block format that was not picked because the size is not whole blocks.
	LeftUncompressed pixel.Format
	// Losses say what the result lacks, and Ignored which colour space was not converted. They need Explain.
	Losses  []string
	Ignored string

	notes  texture.Notes
	target *target.Row
	// src is the source or what has replaced it, and in describes that.
	src texture.Source
	in  texture.Desc
	// verdict is what the texels are treated as. Explain has no bearing on it.
	verdict     meaning.Verdict
	kindIsKnown bool // it was given or looked into
	// formatIsOpen says that the format is only the source's, or the nearest to that.
	formatIsOpen bool
	signedFloats bool
	dropsAlpha   bool
	profile      *rows.Profile
	surveyed     *survey
}

// New makes the choices, one after another. It may read from the source.
func New(ctx context.Context, src texture.Source, request Request) (*Plan, error) {
	p := &Plan{Request: request, Source: src.Describe(), notes: texture.NotesOf(src), src: src, in: src.Describe()}
	p.followTarget()
	p.followDevice()
	for _, choose := range [...]func(*Plan, context.Context) error{
		(*Plan).turn, (*Plan).chooseShape, (*Plan).heightsToNormals, (*Plan).recognise,
		(*Plan).chooseFormat, (*Plan).chooseHoles, (*Plan).chooseColors, (*Plan).findLosses,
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

// followTarget fills in what the recipe leaves to its target.
func (p *Plan) followTarget() {
	p.target = target.Of(p.Target)
	noFormat := p.Format == pixel.Unknown && !p.DXT5nm && !p.RXGB
	p.AutoFormat = p.AutoFormat || noFormat && p.Target != recipe.NoTarget && p.File.HoldsBlocks()
	p.WeldEdges = p.WeldEdges || p.target.SamplesOneFace
	p.WholeBlocks = p.WholeBlocks || p.target.WholeBlocks && p.File.HoldsBlocks()
	p.formatIsOpen = noFormat && !p.AutoFormat
	if p.Width > 0 || p.Height > 0 || !p.File.HoldsBlocks() {
		return
	}
	if p.MaxSize = cmp.Or(p.MaxSize, p.target.MaxSize); p.target.Pow2 {
		p.Pow2 = cmp.Or(p.Pow2, recipe.RoundNearest)
	}
}

// followDevice fills in the size and the levels that the recipe leaves open, and that the device limits.
func (p *Plan) followDevice() {
	if p.Device == nil {
		return
	}
	width, height, pow2, noMips := p.Device.Limits(p.in.Shape)
	edge := min(width, height)
	if noMips {
		p.MipLevels = cmp.Or(p.MipLevels, 1)
	}
	if p.Width > 0 || p.Height > 0 || edge == 0 {
		return
	}
	if p.MaxSize = min(cmp.Or(p.MaxSize, edge), edge); pow2 {
		p.Pow2 = cmp.Or(p.Pow2, recipe.RoundNearest)
	}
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
	return p.run(ctx, p.steps(), sink)
}

func (p *Plan) run(ctx context.Context, plan pipeline.Plan, sink pipeline.Sink) error {
	switch {
	case p.makesCodebooks(plan):
		return p.runWithCodebooks(ctx, plan, sink)
	case p.crossesFaces(plan):
		return p.runAcrossFaces(ctx, plan, sink)
	case p.keepsCoverage():
		return p.runKeepingCoverage(ctx, plan, sink)
	default:
		return pipeline.RunInto(ctx, p.src, plan, sink)
	}
}

// resultNotes says what the result holds, as far as that is known, so that saving it tags it truly.
func (p *Plan) resultNotes() texture.Notes {
	notes := texture.Notes{Name: p.notes.Name, Origin: texture.Converted}
	if p.formatIsOpen && p.notes.Origin == texture.PictureFile {
		notes.Origin = texture.PictureFile
	}
	if p.keepsPrimaries() {
		notes.Space = p.notes.Space
	}
	if p.kindIsKnown {
		if notes.Curve = recipe.CurveNone; p.outCurve() == pipeline.SRGB {
			notes.Curve = recipe.CurveSRGB
		}
		if p.verdict.Reason != DefaultReason {
			notes.Kind = p.verdict.Kind
		}
	}
	switch tag := cmp.Or(p.Tag, p.FormatTag); {
	case tag == recipe.TagSRGB || p.Out.Format.Info().SRGB:
		notes.Curve = recipe.CurveSRGB
	case tag == recipe.TagLinear:
		notes.Curve = recipe.CurveNone
	}
	return notes
}
