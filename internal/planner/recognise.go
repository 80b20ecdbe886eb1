package planner

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln/internal/meaning"
	"github.com/texkiln/texkiln/internal/target"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// recognise finds the kind, unless no texel depends on it and nobody asks.
func (p *Plan) recognise(ctx context.Context) error {
	told := meaning.Verdict{Kind: p.Kind}
	if forNormals := p.HeightMap != nil || p.FlipGreen || p.RebuildZ || p.DXT5nm; p.Kind == recipe.Auto && forNormals {
		told = meaning.Verdict{Kind: recipe.NormalMap, Reason: "an option for normal maps is set"}
	}
	matters := told.Kind != recipe.Auto || p.notes.Kind != recipe.Auto || p.kindMatters()
	if !matters && !p.Explain {
		return nil
	}
	format := p.in.Format
	if p.Swizzle != "" && format.ColorChannels() == 2 {
		format = FourChannels(format) // it may have any of them afterwards
	}
	inquiry := meaning.Begin(told, format, &p.notes)
	if inquiry.SuspectsNormals() && format.IsFloat() {
		found, err := p.survey(ctx)
		if p.signedFloats = found.negative; err != nil {
			return err
		}
	}
	if p.HeightMap == nil && inquiry.Wants() {
		if err := p.tally(ctx, inquiry); err != nil {
			return err
		}
	}
	found := inquiry.Verdict()
	p.FoundKind, p.KindReason = found.Kind, found.Reason
	if p.kindIsKnown = matters; matters {
		p.verdict = found
	}
	p.signedFloats = p.signedFloats && p.verdict.Kind == recipe.NormalMap
	p.followGreen()
	return nil
}

// kindMatters reports whether normals or data could come out otherwise than colour.
func (p *Plan) kindMatters() bool {
	in, out := p.in.Format, p.Format
	if p.formatIsOpen {
		out = p.losslessFormat()
	}
	relights := p.Exposure != 0 || p.ToneMap != recipe.Clip || p.InputCurve != recipe.CurveAuto || p.OutputCurve != recipe.CurveAuto ||
		p.notes.Space != texture.Space{} || p.Alpha != recipe.KeepAlpha
	tags := p.tagsTruly() || p.Target != recipe.NoTarget || out.Info().SRGB || p.notes.Curve != recipe.CurveAuto
	// Normals of two channels get their third wherever there is room for it. Integers are taken
	// for data, so a later step could not find the kind again across them.
	staysTwo := in.ColorChannels() == 2 && out.ColorChannels() == 2 && !in.IsInteger() && !out.IsInteger()
	sameChannels := in.ColorChannels() == 3 || staysTwo
	sameValues := out == in || sameChannels && !in.HasAlpha() && !in.IsFloat() && !out.IsFloat() && p.ColorKey == 0 && p.Swizzle == ""
	return p.filtered() || p.AutoFormat || relights || tags || !sameValues
}

// tally samples the first picture from the top down. It stops as soon as the
// inquiry is settled, so that the rest of a file is still decoded beside the work.
func (p *Plan) tally(ctx context.Context, inquiry *meaning.Inquiry) error {
	const sampledRows, sampledColumns = 32, 96
	return p.sample(ctx, min(sampledRows, p.in.Height/4+8), p.in.Format.Info().BlockHeight, p.looking(), func(s sample) (bool, error) {
		row, step := s.spaced(sampledColumns)
		for at := 0; at < len(row); at += step {
			inquiry.Add([4]byte(row[at:]))
		}
		return s.index == 0 || inquiry.Wants(), nil
	})
}

// followGreen flips the green of normals that are known to have it the other way than
// the target. A name says so only of a picture, since a texture may have been flipped before.
func (p *Plan) followGreen() {
	green := p.verdict.Green
	if p.HeightMap != nil {
		green = target.GreenDown
	} else if p.notes.Origin != texture.PictureFile {
		return
	}
	if green != target.AnyGreen && p.target.Green != target.AnyGreen && green != p.target.Green && !p.FlipGreen {
		p.FlipGreen, p.KindReason = true, cmp.Or(p.KindReason, "it is given")+"; green is flipped for "+p.Target.String()
	}
}

// settleKind goes by the result's format where nothing speaks of normals or data, and the recipe does not say colour.
func (p *Plan) settleKind() {
	out := p.Out.Format
	toData := p.Kind == recipe.Auto && meaning.HoldsData(out) && (out != pixel.L16 || !p.in.Format.IsFloat())
	settled := func(kind recipe.Kind, reason string) (recipe.Kind, string) {
		switch {
		// Colour gives way only to a format that was asked for, and not to the source's own.
		case toData && (kind == recipe.Auto || kind == recipe.Color && p.Format != pixel.Unknown):
			return recipe.Data, "the result is " + out.String()
		case kind == recipe.Auto:
			return recipe.Color, DefaultReason
		}
		return kind, reason
	}
	p.verdict.Kind, p.verdict.Reason = settled(p.verdict.Kind, p.verdict.Reason)
	p.FoundKind, p.KindReason = settled(p.FoundKind, p.KindReason)
}

// DefaultReason is why a texture of which nothing speaks is colour.
const DefaultReason = "the default"
