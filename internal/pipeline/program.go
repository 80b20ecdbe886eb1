package pipeline

import (
	"math"

	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A program is a pass worked out for two formats: what happens to a texel between
// unpacking and filtering, and between filtering and packing.
type program struct {
	*Pass
	from, to      rows.Storage
	before, after rows.Stages
	// edits says that texels change even if they stay in their format.
	edits  bool
	dither recipe.Dither
	// These, if not nil, are unpacking and before, or the output curve and packing, in one kernel.
	fromLight, toLight *rows.Light
}

// needs is what a pass and two formats ask of a program.
type needs struct {
	from, to [4]pixel.Channel
	span     rows.Span // of vectors, between the stages
	blends   bool
	curves   bool // colour goes to linear light and back
	quick    bool // the source has so few bits that the quick curve will do
	weigh    bool
	// Premultiplied alpha is undone on the way in, and done on the way out.
	undo, redo bool
}

// newProgram works a pass out. Unless the filter blends texels, the stages that
// only serve it are left out.
func newProgram(pass *Pass, dst texture.Surface, src *Sheet, blends bool) *program {
	r := &program{
		Pass: pass,
		from: pass.Habits.storage(src.Format),
		to:   pass.Habits.storage(dst.Format),
	}
	if r.to.Format == dst.Format.WithSRGB(false) {
		r.dither = pass.Dither
	}
	n := r.findNeeds(dst, src, blends)
	r.before, r.after = pass.stagesBefore(n, src.origin), pass.stagesAfter(n)
	r.edits = len(r.before)+len(r.after) > 0

	// The curve and weighing, if they are the only stages, join unpacking and packing.
	weighing := 0
	if n.weigh {
		weighing = 1
	}
	joins := n.curves && !pass.Habits.has(LegacyChannels)
	if joins && pass.In == SRGB && n.quick && len(r.before) == weighing+1 {
		r.fromLight = rows.LightReader(r.from.Format, n.weigh)
	}
	if joins && pass.Out == SRGB && len(r.after) == weighing+1 && r.dither != recipe.Diffusion {
		if r.toLight = rows.LightWriter(r.to.Format); r.toLight != nil {
			r.after = r.after[:weighing]
		}
	}
	if r.from.Format.IsFloat() && !pass.Habits.has(KeepNonFinite) {
		// What the result cannot hold must not count for more in its smaller levels.
		limit := float32(0x1p126)
		if n.to[0].Kind.IsFloat() && n.to[0].Bits <= 16 && pass.Gain == 0 {
			limit = rows.LargestHalf
		}
		r.before = append(rows.Stages{rows.Scrub(limit)}, r.before...)
	}
	return r
}

func (r *program) findNeeds(dst texture.Surface, src *Sheet, blends bool) needs {
	n := needs{from: channels(r.from.Format), to: channels(r.to.Format), blends: blends}
	if r.SignedFloats && n.from[0].Kind.IsFloat() {
		n.from[0].Kind, n.from[1].Kind, n.from[2].Kind = pixel.Snorm, pixel.Snorm, pixel.Snorm
	}
	from, to := n.from[0], n.to[0]
	n.span = vectorSpan(to, from)
	n.quick = from.Kind == pixel.Unorm && from.Bits <= 8 && (to.Bits <= 8 || to.Kind.IsFloat() && to.Bits <= 16)

	relights := r.In != r.Out || r.Gain != 0 || r.ToneMap != recipe.Clip || r.profile != nil
	n.curves = relights || blends
	n.weigh = blends && r.WeighAlpha && dst.Format.HasAlpha() && (src.origin.HasAlpha() || r.Key != 0 || r.Swizzle != nil)
	n.undo, n.redo = src.IsPremultiplied(), dst.IsPremultiplied()
	// Texels that are premultiplied on both sides are filtered as a GPU would filter
	// them. Dividing by alpha would lose the light that a clear texel adds.
	needsStraight := r.Key != 0 || relights || r.InLight != r.OutLight || blends && r.Habits.has(FilterStraightAlpha)
	if n.undo && n.redo && !needsStraight {
		n.undo, n.redo, n.weigh, n.curves = false, false, false, blends && src.origin.Info().SRGB
	}
	n.curves = n.curves || n.redo && r.OutLight
	return n
}

func (p *Pass) stagesBefore(n needs, origin pixel.Format) (stages rows.Stages) {
	if n.undo {
		limit := float32(1)
		if n.from[0].Kind.IsFloat() {
			limit = math.MaxFloat32
		}
		if stages = append(stages, rows.Unpremultiply(limit)); p.InLight {
			stages = rows.Stages{rows.FromSRGB, stages[0], rows.ToSRGB}
		}
	}
	if p.Key != 0 {
		stages = append(stages, rows.Key(origin, p.Key))
	}
	if p.Swizzle != nil {
		stages, n.from = append(stages, p.Swizzle.Stages()...), swizzled(n.from, p.Swizzle)
	}
	if n.curves {
		stages = append(append(stages, p.In.toLinear(n.quick)...), p.profile...)
	}
	ranges := rangeChange(n.to, n.from)
	if p.FlipGreen {
		ranges = ranges.Then(flipGreen(n.span))
	}
	stages = append(stages, ranges.Stages()...)
	if p.RebuildZ {
		stages = append(stages, rows.RebuildZ(n.span))
	}
	if n.weigh {
		stages = append(stages, rows.Weigh)
	}
	return stages
}

func (p *Pass) stagesAfter(n needs) (stages rows.Stages) {
	if n.weigh {
		stages = append(stages, rows.Unweigh)
	}
	if n.blends && p.Normalize && !n.to[0].Kind.IsInteger() {
		stages = append(stages, rows.Normalize(n.span))
	}
	stages = append(stages, p.grade()...)
	if n.redo && p.OutLight {
		stages = append(stages, rows.Premultiply)
	}
	if n.curves {
		stages = append(stages, p.Out.fromLinear(n.to[0].Bits <= 8)...)
	}
	if n.redo && !p.OutLight {
		stages = append(stages, rows.Premultiply)
	}
	if p.Store != nil {
		stages = append(stages, p.Store.Stages()...)
	}
	return stages
}

func (c Curve) toLinear(quick bool) rows.Stages {
	return c.choose(quick, rows.QuickFromSRGB, rows.FromSRGB, rows.FromGamma)
}

func (c Curve) fromLinear(quick bool) rows.Stages {
	return c.choose(quick, rows.QuickToSRGB, rows.ToSRGB, rows.ToGamma)
}

func (c Curve) choose(quick bool, quickSRGB, srgb, gamma rows.Stage) rows.Stages {
	switch {
	case c == SRGB && quick:
		return rows.Stages{quickSRGB}
	case c == SRGB:
		return rows.Stages{srgb}
	case c == Gamma22:
		return rows.Stages{gamma}
	}
	return nil
}

// grade returns the stages that change brightness.
func (p *Pass) grade() (stages rows.Stages) {
	if p.Gain != 0 {
		gain := rows.Identity()
		gain[0].Scale, gain[1].Scale, gain[2].Scale = p.Gain, p.Gain, p.Gain
		stages = gain.Stages()
	}
	switch p.ToneMap {
	case recipe.Reinhard:
		stages = append(stages, rows.Reinhard)
	case recipe.Filmic:
		stages = append(stages, rows.Filmic)
	}
	return stages
}

func flipGreen(span rows.Span) rows.Remap {
	flip := rows.Identity()
	flip[1].Scale, flip[1].Bias = -1, span.Low+span.High
	return flip
}
