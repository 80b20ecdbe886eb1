package pipeline

import (
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A level is one finished surface, and what the next can be made from without
// inheriting its rounding.
type level struct{ stored, unrounded *sheet }

// level adds the steps that fill dst from src: decode, filter or convert, encode.
// It leaves out each one that would change nothing.
func (g *graph) level(dst texture.Surface, src *sheet, pass *Pass, carry bool) level {
	resized := !sameSize(dst, src.Surface)
	r := newRecipe(pass, dst, src, resized && (pass.Filter.Blends() || carry || src.floats))
	if !resized && !r.edits && sameStorage(dst, src.Surface) {
		return level{g.place(dst, src), src}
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
	return level{g.place(dst, g.encode(dst, texels, pass.Quality)), unrounded}
}

func sameStorage(a, b texture.Surface) bool {
	return a.Format.WithSRGB(false) == b.Format.WithSRGB(false) &&
		(a.Format.Class() != pixel.Indexed || a.Palette == b.Palette || a.Palette != nil && b.Palette != nil && *a.Palette == *b.Palette)
}

// texelsOf returns the format in which a format's texels are unpacked and packed.
func texelsOf(f pixel.Format) pixel.Format {
	switch f.Class() {
	case pixel.Block:
		return bc.Texels(f)
	case pixel.Indexed:
		return pixel.RGBA8
	}
	return f.WithSRGB(false)
}

// encodesFrom reports whether texels need no conversion to be stored in a format.
func encodesFrom(f, texels pixel.Format) bool {
	return texelsOf(f) == texels.WithSRGB(false) || f.Compressed() && texelsOf(f) == pixel.RGBA8 && texels == pixel.RGBX8
}

// source returns one level of one item of src, or only its first slice.
func (g *graph) source(src texture.Source, item, level int, allSlices bool) *sheet {
	layout := src.Describe().Layout(level)
	t, inMemory := src.(*texture.Texture)
	if inMemory {
		layout = t.Surface(item, level)
	}
	if !allSlices {
		layout.Depth = 1
	}
	if inMemory {
		return resident(layout)
	}
	texels := stripTexels
	if layout.Format.Compressed() {
		texels *= 4
	}
	out := newSheet(layout, layout.Format, stripShift(layout.Width, texels))
	return g.add(step{out: out, work: func(w *worker, b band) error {
		v := out.view(b)
		return src.ReadRows(w.ctx, item, level, b.z*v.Format.Rows(out.Height)+v.Format.Rows(b.y), v.Pix[:v.SlicePitch])
	}})
}

// place makes a sheet end up in dst. One that has no home yet is simply made there.
func (g *graph) place(dst texture.Surface, s *sheet) *sheet {
	if s.Pix != nil {
		s = g.each(s, dst, s.Format, 1, func(dst, src texture.Surface) error {
			dst.CopyFrom(src)
			return nil
		})
	}
	s.Pix, s.Pitch, s.SlicePitch = dst.Pix, dst.Pitch, dst.SlicePitch
	// Later levels see what is stored, and not how it came to be.
	stored := resident(dst)
	stored.shift, stored.strips = s.shift, s.strips
	return stored
}

// each adds a step that makes each strip from the same texels of in. Slow work
// gets smaller strips, so that the workers finish together.
func (g *graph) each(in *sheet, like texture.Surface, format pixel.Format, effort int, work func(dst, src texture.Surface) error) *sheet {
	out := newSheet(like, format, min(in.shift, stripShift(in.Width, stripTexels/min(effort, 4))))
	return g.add(step{out: out, in: in, effort: effort, work: func(_ *worker, b band) error {
		return work(out.view(b), in.view(b))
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
func (g *graph) decode(s *sheet) *sheet {
	if s.decoded != nil {
		return s.decoded
	}
	switch s.Format.Class() {
	case pixel.Block:
		s.decoded = g.each(s, s.Surface, texelsOf(s.Format), 1, bc.Decode)
	case pixel.Indexed:
		s.decoded = g.each(s, s.Surface, pixel.RGBA8, 1, eachRow(rows.Expander(s.Format, s.Palette)))
	default:
		return s
	}
	s.decoded.origin = s.Format
	return s.decoded
}

// encode returns a sheet in the format of dst.
func (g *graph) encode(dst texture.Surface, s *sheet, quality bc.Quality) *sheet {
	switch dst.Format.Class() {
	case pixel.Block:
		effort := 2
		if quality != bc.Fast || dst.Format.WithSRGB(false) == pixel.BC7 || texelsOf(dst.Format) == pixel.RGBA16F {
			effort = 16
		}
		return g.each(s, dst, dst.Format, effort, func(dst, src texture.Surface) error {
			src.Format = src.Format.WithSRGB(false)
			return bc.Encode(dst, src, quality)
		})
	case pixel.Indexed:
		return g.each(s, dst, dst.Format, 16, eachRow(rows.Indexer(dst.Format, dst.Palette)))
	}
	return s
}
