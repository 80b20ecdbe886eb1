package planner

import (
	"bytes"
	"context"
	"encoding/binary"

	"github.com/texkiln/texkiln/internal/meaning"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A survey is what the top level of the source holds, after its key and swizzle.
type survey struct {
	alpha    bool // a texel is not opaque
	negative bool // a float colour is below zero
	// brightest is the greatest float colour, as a half float.
	brightest uint16
}

func (p *Plan) survey(ctx context.Context) (found survey, err error) {
	in := p.in.Format
	if p.surveyed != nil {
		return *p.surveyed, nil
	}
	if p.surveyed = &found; !p.mayHaveAlpha() && !in.IsFloat() {
		return found, nil
	}
	if err := p.allowRereading(ctx); err != nil {
		return found, err
	}
	format, look := pixel.A8, (*survey).addAlphas
	if in.IsFloat() {
		format, look = pixel.RGBA16F, (*survey).addHalves
	}
	err = reduce(ctx, p.Threads, p.src, format, p.looking(), look, func(part *survey) {
		found.alpha, found.negative = found.alpha || part.alpha, found.negative || part.negative
		found.brightest = max(found.brightest, part.brightest)
	})
	return found, err
}

// mayHaveAlpha reports whether the texels can have an alpha that the result should keep.
func (p *Plan) mayHaveAlpha() bool {
	if p.hasXInAlpha() {
		return false
	}
	swizzle, _ := pixel.ParseSwizzle(p.Swizzle)
	from := swizzle.From(3)
	return from != pixel.FromOne && (from != 3 || p.in.Format.HasAlpha() || p.ColorKey != 0)
}

// hasXInAlpha reports whether the source is a DXT5nm map whose channels the recipe does not move itself.
func (p *Plan) hasXInAlpha() bool { return p.verdict.Layout == meaning.DXT5nm && p.Swizzle == "" }

// looking returns the part of the pass that decides what the channels hold.
func (p *Plan) looking() pipeline.Pass {
	swizzle, _ := pixel.ParseSwizzle(p.Swizzle)
	return pipeline.Pass{Key: p.ColorKey, Swizzle: rows.Swizzled(swizzle), SignedFloats: p.signedFloats}
}

func (s *survey) addAlphas(texels []byte) {
	s.alpha = s.alpha || bytes.Count(texels, []byte{255}) < len(texels)
}

const halfOne = 0x3C00

func (s *survey) addHalves(texels []byte) {
	const sign = 0x8000
	for ; len(texels) >= 8; texels = texels[8:] {
		texel := binary.LittleEndian.Uint64(texels)
		s.alpha = s.alpha || texel>>48 != halfOne
		s.negative = s.negative || max(uint16(texel), uint16(texel>>16), uint16(texel>>32)) > sign
		s.brightest = uint16(max(int16(s.brightest), int16(texel), int16(texel>>16), int16(texel>>32)))
	}
}

// reduce shows look the top level of each item of a source, in a format and after a
// pass, and gives add what look made of each strip.
func reduce[T any](ctx context.Context, threads int, src texture.Source, format pixel.Format, pass pipeline.Pass, look func(*T, []byte), add func(*T)) error {
	const stripTexels = 64 << 10
	desc := src.Describe()
	g := pipeline.NewGraph(desc.Format)
	return g.Items(ctx, threads, desc.Items, func(item int) {
		pipeline.Reduce(g, pipeline.Reach{}, func(part *T, w pipeline.Window) {
			s := w.Rows(0, w.Y, w.Height)
			look(part, s.Pix[:s.SlicePitch])
		}, add, g.Convert(g.Read(src, item, stripTexels), format, desc.IsPremultiplied(), pass))
	})
}
