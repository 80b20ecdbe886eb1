package pipeline

import (
	"math"

	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A recipe is a pass worked out for two formats: what happens to a texel between
// unpacking and filtering, and between filtering and packing.
type recipe struct {
	*Pass
	from, to      rows.Storage
	before, after rows.Stages
	// edits says that texels change even if they stay in their format.
	edits  bool
	dither Dither
	// These, if not nil, are unpacking and before, or after and packing, in one kernel.
	fromLight, toLight *rows.Light
}

// newRecipe works a pass out. Unless the filter blends texels, the stages that
// only serve it are left out.
func newRecipe(pass *Pass, dst texture.Surface, src *sheet, blends bool) *recipe {
	r := &recipe{
		Pass: pass,
		from: rows.Storage{Format: texelsOf(src.Format), D3DX: pass.D3DX},
		to:   rows.Storage{Format: texelsOf(dst.Format), D3DX: pass.D3DX},
	}
	if r.to.Format == dst.Format.WithSRGB(false) {
		r.dither = pass.Dither
	}
	from, to := channels(r.from.Format), channels(r.to.Format)
	floats := isFloat(from[0])
	if floats && pass.SignedFloats {
		from[0].Kind, from[1].Kind, from[2].Kind = pixel.Snorm, pixel.Snorm, pixel.Snorm
	}
	signed := to[0].Kind == pixel.Snorm || to[0].Kind == pixel.Float && from[0].Kind == pixel.Snorm
	graded := pass.Gain != 0 || pass.ToneMap != Clip
	curves := pass.In != pass.Out || blends || graded

	// Texels that are premultiplied on both sides are filtered as they are, which
	// keeps any light that they add.
	undo, redo := premultiplied(src.Surface), premultiplied(dst)
	if undo && redo && pass.Key == 0 && pass.In == pass.Out && !graded && (!pass.D3DX || !blends) {
		undo, redo = false, false
	}
	weigh := blends && pass.WeighAlpha && dst.Format.HasAlpha() && undo == premultiplied(src.Surface) &&
		(src.origin.HasAlpha() || pass.Key != 0 || pass.Swizzle != nil)

	if undo {
		limit := float32(1)
		if floats {
			limit = math.MaxFloat32
		}
		r.before = append(r.before, rows.Unpremultiply(limit))
	}
	if pass.Key != 0 {
		r.before = append(r.before, rows.Key(src.origin, pass.Key))
	}
	quick := from[0].Kind == pixel.Unorm && from[0].Bits <= 8 && (to[0].Bits <= 8 || isFloat(to[0]) && to[0].Bits <= 16)
	if pass.Swizzle != nil {
		r.before = append(r.before, pass.Swizzle.Stages()...)
		from = swizzled(from, pass.Swizzle)
	}
	if curves {
		r.before = append(r.before, pass.In.toLinear(quick)...)
	}
	ranges := rangeChange(to, from)
	if pass.FlipGreen {
		ranges = ranges.Then(flipGreen(signed))
	}
	r.before = append(r.before, ranges.Stages()...)
	if pass.RebuildZ {
		r.before = append(r.before, rows.RebuildZ(signed))
	}
	if weigh {
		r.before, r.after = append(r.before, rows.Weigh), rows.Stages{rows.Unweigh}
	}

	if blends && pass.Normalize {
		r.after = append(r.after, rows.Normalize(signed))
	}
	r.after = append(r.after, pass.grade()...)
	if curves {
		r.after = append(r.after, pass.Out.fromLinear(to[0].Bits <= 8)...)
	}
	if redo {
		r.after = append(r.after, rows.Premultiply)
	}
	if pass.Store != nil {
		r.after = append(r.after, pass.Store.Stages()...)
	}

	if !pass.D3DX && curves {
		stages := 1
		if weigh {
			stages++
		}
		if pass.In == SRGB && quick && len(r.before) == stages {
			r.fromLight = rows.LightReader(r.from.Format, weigh)
		}
		if pass.Out == SRGB && len(r.after) == stages && r.dither != Diffusion {
			r.toLight = rows.LightWriter(r.to.Format, weigh)
		}
	}

	r.edits = len(r.before)+len(r.after) > 0
	if floats && !pass.D3DX {
		r.before = append(rows.Stages{rows.Scrub}, r.before...)
	}
	return r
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
	case Reinhard:
		stages = append(stages, rows.Reinhard)
	case Filmic:
		stages = append(stages, rows.Filmic)
	}
	return stages
}

func flipGreen(signed bool) rows.Remap {
	flip := rows.Identity()
	flip[1].Scale = -1
	if !signed {
		flip[1].Bias = 1
	}
	return flip
}
