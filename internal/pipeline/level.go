package pipeline

import (
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A level is one finished surface, and what the next can be made from without
// inheriting its rounding.
type level struct{ stored, unrounded *Sheet }

// level adds the steps that fill dst from src: decode, filter or convert, encode.
// It leaves out each one that would change nothing.
func (g *Graph) level(target Target, src *Sheet, pass *Pass, carry bool) level {
	dst := target.Surface
	if pass.Habits.has(DivideUnrounded) && src.Format.Info().Premultiplied && !src.floats && !dst.IsPremultiplied() {
		deep := g.each(src, src.Surface, pixel.RGBA16, 4, bc.DecodeDeep)
		deep.Premultiplied, deep.origin, src = true, src.Format, deep
	}
	resized := !sameSize(dst, src.Surface)
	r := newProgram(pass, dst, src, resized && (pass.Filter.Blends() || carry || src.floats))
	if !resized && !r.edits && sameStorage(dst, src.Surface) {
		return level{g.place(target, g.optimize(src, src, pass)), src}
	}
	if codec := blocks.CodecOf(src.Format); !resized && !r.edits && codec != nil && codec.Transcodes != nil && codec.Transcodes(dst.Format, src.Format) {
		return level{g.place(target, g.optimize(g.each(src, dst, dst.Format, 1, codec.Transcode), src, pass)), src}
	}

	texels, unrounded := g.decode(src), src
	switch {
	case resized:
		texels, unrounded = g.resize(dst, texels, r, carry)
	case r.edits || !encodesFrom(dst.Format, texels.Format):
		threeBytes := texels.Format.Pitch(1) == 3
		texels = g.convert(dst, texels, r)
		// The same texels in four bytes are quicker to make the next level from.
		if threeBytes && !r.edits && texels.Format == pixel.RGBA8 {
			texels.origin, unrounded = src.origin, texels
		}
	}
	if g.offloadInto(target, texels, pass) {
		return level{unrounded: unrounded}
	}
	return level{g.place(target, g.optimize(g.encode(target, texels, pass), texels, pass)), unrounded}
}

// sameStorage reports whether the bytes of b mean the same in the format of a.
func sameStorage(a, b texture.Surface) bool {
	if a.Format.WithSRGB(false) == pixel.ETC2RGB && b.Format.WithSRGB(false) == pixel.ETC1 {
		return true
	}
	return a.Format.WithSRGB(false) == b.Format.WithSRGB(false) &&
		(a.Format.Class() != pixel.Indexed || a.Palette == b.Palette || a.Palette != nil && b.Palette != nil && *a.Palette == *b.Palette)
}

// texelsOf returns the format in which a format's texels are unpacked and packed.
func texelsOf(f pixel.Format) pixel.Format {
	switch f.Class() {
	case pixel.Block:
		return blocks.Texels(f)
	case pixel.Indexed:
		return pixel.RGBA8
	}
	return f.WithSRGB(false)
}

// encodesFrom reports whether texels need no conversion to be stored in a format.
func encodesFrom(f, texels pixel.Format) bool {
	if codec := blocks.CodecOf(f); codec != nil && codec.Takes != nil && codec.Takes(f, texels) {
		return true
	}
	return texelsOf(f) == texels.WithSRGB(false) || f.Compressed() && texelsOf(f) == pixel.RGBA8 && texels == pixel.RGBX8
}

// read returns one level of one item of a source that desc describes, or only its
// first slice. Unless it is in memory, it is read in strips of about so many texels.
func (g *Graph) read(src texture.Source, desc texture.Desc, item, level int, allSlices bool, texels int) *Sheet {
	layout := desc.Layout(level)
	t, inMemory := src.(*texture.Texture)
	if inMemory {
		layout.Pix = t.Surface(item, level).Pix
	}
	if !allSlices {
		layout.Depth = 1
	}
	if inMemory {
		return resident(layout)
	}
	order := readInTurn
	if texture.IsRandomAccess(src) {
		order = readAtOnce
	}
	out := newSheet(layout, layout.Format, g.stripRows(texels/layout.Width))
	return g.add(step{out: out, order: order, work: func(w *worker, b Band) error {
		v := out.view(b)
		return src.ReadRows(w.ctx, item, level, b.Z*v.Format.Rows(out.Height)+v.Format.Rows(b.Y), v.Pix[:v.SlicePitch])
	}})
}

// each adds a step that makes each strip from the same texels of in. Slow work
// gets smaller strips, so that the workers finish together.
func (g *Graph) each(in *Sheet, like texture.Surface, format pixel.Format, effort int, work func(dst, src texture.Surface) error) *Sheet {
	out := newSheet(like, format, min(in.rows, g.stripRows(stripTexels/min(effort, 4)/in.Width)))
	return g.add(step{out: out, in: []*Sheet{in}, effort: effort, work: func(_ *worker, b Band) error {
		return work(out.view(b), in.view(b))
	}})
}

// regroup returns a copy of a sheet whose strips are so many rows high.
func (g *Graph) regroup(in *Sheet, rows int) *Sheet {
	out := newSheet(in.Surface, in.Format, rows)
	return g.add(step{out: out, in: []*Sheet{in}, needs: in.needsAllOf, work: func(_ *worker, b Band) error {
		in.pieces(b, func(p Band) { out.view(p).CopyFrom(in.view(p)) })
		return nil
	}})
}

// eachRow runs a function over the rows of a strip, as one row if they are unpadded.
func eachRow(row func(dst, src []byte, n int)) func(dst, src texture.Surface) error {
	return func(dst, src texture.Surface) error {
		dst, src = joinRows(dst, src)
		for y := range dst.Height {
			row(dst.Row(y, 0), src.Row(y, 0), dst.Width)
		}
		return nil
	}
}

func joinRows(dst, src texture.Surface) (texture.Surface, texture.Surface) {
	joins := func(s texture.Surface) bool {
		return s.Format.Pitch(2*s.Width) == 2*s.Pitch && s.Format.Pitch(s.Width) == s.Pitch
	}
	if joins(dst) && joins(src) {
		dst.Width *= dst.Height
		src.Width, src.Height, dst.Height = dst.Width, 1, 1
	}
	return dst, src
}

// decode returns a sheet whose texels can be unpacked.
func (g *Graph) decode(s *Sheet) *Sheet {
	if s.decoded != nil {
		return s.decoded
	}
	switch s.Format.Class() {
	case pixel.Block:
		s.decoded = g.each(s, s.Surface, texelsOf(s.Format), 1, blocks.CodecOf(s.Format).Decode)
	case pixel.Indexed:
		s.decoded = g.each(s, s.Surface, pixel.RGBA8, 1, eachRow(rows.Expander(s.Format, s.Palette)))
	default:
		return s
	}
	s.decoded.origin = s.Format
	return s.decoded
}
