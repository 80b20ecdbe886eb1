package planner

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/colorspace"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/swizzle"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// curveOf returns the curve of the source's values, or of the result's, in a format.
func (p *Plan) curveOf(given recipe.Curve, format pixel.Format) pipeline.Curve {
	// Values that are tagged linear get no curve on the way in, and none on the way out.
	taggedLinear := p.notes.Curve == recipe.CurveNone && !p.in.Format.IsFloat() && p.InputCurve == recipe.CurveAuto
	holdsSRGB := p.verdict.Kind == recipe.Color && !taggedLinear && !format.IsFloat() && !format.IsInteger() && !format.IsSigned()
	if given == recipe.CurveSRGB || given == recipe.CurveAuto && holdsSRGB {
		return pipeline.SRGB
	}
	return pipeline.Linear
}

func (p *Plan) outCurve() pipeline.Curve { return p.curveOf(p.OutputCurve, p.Out.Format) }

// tagsTruly reports whether whatever uses the result believes its tag.
func (p *Plan) tagsTruly() bool { return p.Device != nil || p.File.TagsTruly() }

// chooseTag picks the sRGB form of the result's format, or the plain one.
func (p *Plan) chooseTag() {
	isColor, holdsSRGB := p.verdict.Kind == recipe.Color, p.outCurve() == pipeline.SRGB
	var srgb bool
	switch tag := cmp.Or(p.Tag, p.FormatTag); {
	case tag == recipe.TagOfFormat && p.Format != pixel.Unknown:
		return
	case tag == recipe.TagSRGB, tag == recipe.TagLinear:
		srgb = tag == recipe.TagSRGB
	case !p.File.HoldsTextures():
		return
	case p.Format.Info().SRGB:
		srgb = isColor || holdsSRGB
	case p.tagsTruly(), p.target.Tag == recipe.TagSRGB:
		srgb = holdsSRGB
	case p.target.Tag == recipe.TagLinear:
	default:
		srgb = p.Source.Format.Info().SRGB && (holdsSRGB || isColor && p.InputCurve == p.OutputCurve)
	}
	// A KTX2 would tag DXT2 and DXT4 as sRGB, though they are not premultiplied in linear light.
	if srgb && p.File == codec.KTX2 && p.Out.Format.Info().Premultiplied {
		p.Out.Format, _ = swizzle.StandIn(p.Out.Format)
		p.Out.Premultiplied = true
	}
	if tagged := p.Out.Format.WithSRGB(srgb); p.Supports == nil || p.Supports(tagged) {
		p.Out.Format = tagged
	} else {
		p.Out.Format = tagged.WithSRGB(false)
	}
}

// keepsPrimaries reports whether the result can be labelled with the source's own, as a KTX2 from a KTX2 is.
func (p *Plan) keepsPrimaries() bool {
	space := p.notes.Space
	return p.File == codec.KTX2 && p.notes.Origin != texture.PictureFile && p.Target == recipe.NoTarget && p.Device == nil && !p.Format.IsBasis() &&
		space == texture.Space{Primaries: space.Primaries} && (space.Primaries == colorspace.Unknown || colorspace.ToKhronos(space.Primaries) != 0)
}

// chooseColors sees that colour is taken to sRGB from the space that the source declares.
func (p *Plan) chooseColors(context.Context) error {
	if p.verdict.Kind != recipe.Color || p.InputCurve != recipe.CurveAuto || p.keepsPrimaries() {
		return nil
	}
	var err error
	if p.profile, err = colorspace.ToSRGB(p.notes.Space, p.in.Format.IsFloat()); err != nil {
		p.Ignored = err.Error()
	}
	return nil
}
