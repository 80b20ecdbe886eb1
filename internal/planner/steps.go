package planner

import (
	"cmp"
	"math"

	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/meaning"

	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
)

// steps says how the source becomes the result.
func (p *Plan) steps() pipeline.Plan {
	plan := pipeline.Plan{In: p.in, Out: p.Out, Profile: p.profile, Kept: 1, Load: p.pass(), Threads: p.Threads}
	plan.Mip = pipeline.Pass{Filter: filters[cmp.Or(p.MipFilter, recipe.Box)], Edges: plan.Load.Edges}

	// A level of the source that has the right size is better than one made anew.
	for level := range p.in.Levels {
		if w, h, d := p.in.Size(level); w == p.Out.Width && h == p.Out.Height && d == p.Out.Depth {
			switch {
			case p.RemakeMips:
			case p.ColorKey != 0:
				// In a smaller level the key is blended with its neighbours, and matches no more.
			case p.keepsCoverage() && (level > 0 || p.in.Format.Info().Channels[3].Bits <= 1):
				// Coverage is that of the top level, and one bit of alpha cannot be scaled.
			case level == 0 || p.Filter == recipe.DefaultFilter:
				plan.Skip, plan.Kept = level, min(p.in.Levels-level, p.Out.Levels)
			}
			break
		}
	}

	// Bytes that are filtered as they are lose less than a step by being rounded at
	// each level, and need no unpacking.
	load, info := &plan.Load, p.Out.Format.Info()
	asTheyAre := load.Out == pipeline.Linear && !load.WeighAlpha && !load.Normalize && load.Dither == recipe.NoDither
	fourBytes := info.Class == pixel.Plain && info.BlockBytes == 4 && info.Channels[0].Bits == 8
	plan.MipsFromStored = plan.Mip.Filter == resample.Area && asTheyAre && fourBytes

	// It is quicker to read past an alpha than to replace it.
	if opaque, has := withoutAlpha[plan.In.Format]; p.dropsAlpha && has && !plan.In.Premultiplied && p.Swizzle == "" && p.Alpha == recipe.KeepAlpha {
		plan.In.Format, plan.Load.Store = opaque, nil
	}
	if p.Alpha == recipe.Unpremultiply {
		plan.In.Premultiplied = true // whatever the source says
	}
	if p.Progress != nil {
		plan.Progress = func(done, total int) { p.Progress(float64(done) / float64(total)) }
	}
	return plan
}

var withoutAlpha = map[pixel.Format]pixel.Format{pixel.RGBA8: pixel.RGBX8, pixel.RGBA8SRGB: pixel.RGBX8, pixel.BGRA8: pixel.BGRX8}

var filters = [...]resample.Filter{
	recipe.Point: resample.Nearest, recipe.Linear: resample.Linear, recipe.Triangle: resample.Triangle, recipe.Box: resample.Area,
	recipe.Cubic: resample.CatmullRom, recipe.Mitchell: resample.Mitchell, recipe.Lanczos: resample.Lanczos, recipe.Kaiser: resample.Kaiser,
	recipe.Corner: resample.Point, recipe.Lagrange: resample.Lagrange,
}

// pass says what happens to each texel.
func (p *Plan) pass() pipeline.Pass {
	kind, edge := p.verdict.Kind, p.Edge
	pass := pipeline.Pass{
		Key: p.ColorKey, Swizzle: p.looking().Swizzle,
		In: p.curveOf(p.InputCurve, p.in.Format), Out: p.outCurve(),
		FlipGreen: p.FlipGreen, RebuildZ: p.RebuildZ, SignedFloats: p.signedFloats,
		Filter: filters[cmp.Or(p.Filter, recipe.Triangle)], Edges: [3]recipe.Edge{edge, edge, edge},
		WeighAlpha: kind == recipe.Color && !p.SeparateAlpha && !p.dropsAlpha, ExactAlpha: kind == recipe.Color,
		ToneMap: p.ToneMap, Dither: p.Dither, Quality: p.Quality, AlphaWeight: float32(p.AlphaWeight), RDO: p.RDO, Offload: p.Offload,
	}
	pass.Weights, _ = recipe.ParseWeights(p.ChannelWeights)
	if p.Exposure != 0 {
		pass.Gain = float32(math.Exp2(p.Exposure))
	}
	pass.InLight = pass.In == pipeline.SRGB && p.in.Format.Info().SRGB && !p.notes.Quirks.Has(quirk.PremultipliedAsStored)
	pass.OutLight = pass.Out == pipeline.SRGB && p.Out.Format.Info().SRGB
	movesX := p.DXT5nm
	if kind == recipe.NormalMap {
		movesX = p.treatNormals(&pass)
	}
	switch threshold := cmp.Or(p.AlphaThreshold, p.AlphaCoverage); {
	case movesX:
		pass.Store = rows.Swizzled("1g0r")
	case p.RXGB:
		pass.Store = rows.Swizzled("agbr")
	case p.dropsAlpha:
		pass.Store = rows.Swizzled("rgb1")
	case threshold != 0 && p.Out.Format.Info().Channels[3].Bits == 1:
		shift := rows.Identity()
		shift[3].Bias = float32(0.5 - min(threshold, 0.999))
		pass.Store = &shift
	}
	return pass
}

// treatNormals fits a pass to the layout of a normal map, and reports whether the result has X in alpha.
func (p *Plan) treatNormals(pass *pipeline.Pass) (movesX bool) {
	in, out := p.in.Format, p.Out.Format
	switch p.verdict.Layout {
	case meaning.Unit, meaning.ObjectSpace:
		pass.Normalize = true
	case meaning.Loose:
		pass.Normalize = p.RebuildZ
	case meaning.TwoChannels:
		// A normal cannot be given its length without its third part. But a format that is only
		// copied must not be decoded for it, and a blue that is stored may be empty on purpose.
		pass.RebuildZ = p.RebuildZ || in.ColorChannels() == 2 && out.ColorChannels() > 2 && pass.Swizzle == nil
		pass.Normalize = pass.RebuildZ
	case meaning.DXT5nm:
		keepsLayout := p.File.HoldsBlocks() && (p.DXT5nm || out.WithSRGB(false) == p.Source.Format.WithSRGB(false))
		if keepsLayout && !p.RebuildZ || pass.Swizzle != nil {
			return false
		}
		unpackDXT5nm(pass)
	}
	return p.DXT5nm
}

func unpackDXT5nm(pass *pipeline.Pass) {
	pass.Swizzle, pass.RebuildZ, pass.Normalize = rows.Swizzled("ag01"), true, true
}
