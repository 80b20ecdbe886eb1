package pipeline

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// chunk is the texels that go through the stages together, in the first-level cache.
const chunk = 1024

// convert returns the texels of in, ready for the format of dst, which has the same size.
func (g *Graph) convert(dst texture.Surface, in *Sheet, r *program) *Sheet {
	if shuffle, ok := rows.NewShuffle(r.to.Format, r.from.Format, r.from.Rules); ok && !r.edits {
		return g.each(in, dst, r.to.Format, 1, eachRow(shuffle.Apply))
	}
	if r.to.Format == pixel.RGBA16F && len(r.after) == 0 && (len(r.before) == 0 || r.fromLight != nil) {
		if toHalves := rows.HalfMaker(r.from.Format, r.fromLight != nil); toHalves != nil {
			return g.each(in, dst, r.to.Format, 1, eachRow(toHalves))
		}
	}
	out := newSheet(dst, r.to.Format, min(in.rows, g.stripRows(stripTexels/in.Width)))
	p := newPacker(r, out.Width, 0)
	// Wide texels take their own share of the cache. Diffusion needs whole rows.
	run := chunk / ((r.from.Format.Pitch(1)+r.to.Format.Pitch(1))/10 + 1) &^ (cpu.MaxLanes - 1)
	if p.diffuser != nil {
		run = out.Width
	}
	return g.add(step{out: out, in: []*Sheet{in}, order: p.order(), effort: 2, work: func(w *worker, b Band) error {
		to, from := out.view(b), in.view(b)
		if r.dither == recipe.NoDither {
			to, from = joinRows(to, from)
		}
		row := w.rows(scratchChunk, min(run, to.Width), 1)
		for y := range to.Height {
			to, from, width := to.Pix[y*to.Pitch:], from.Pix[y*from.Pitch:], to.Width
			for x := 0; x < width; x += run {
				n := min(run, width-x)
				r.unpack(row, from, x, n)
				p.pack(to, row, x, n, b.Y+y, b.Z)
			}
		}
		return nil
	}})
}

// unpack reads n texels from position x of src, and prepares them for the filter.
func (r *program) unpack(dst rows.Row, src []byte, x, n int) {
	src = src[r.from.Format.Pitch(x):]
	if r.fromLight != nil {
		r.fromLight.Unpack(dst, src, n)
		return
	}
	r.from.Unpack(dst, src, n)
	r.before.Apply(dst, n)
}

// A packer finishes and stores the rows of one sheet.
type packer struct {
	*program
	roundings *[4][4]rows.Rounding
	nearest   rows.Rounding
	diffuser  *rows.Diffuser
}

func newPacker(r *program, width int, nudge float32) *packer {
	p := &packer{program: r, nearest: rows.Nearest(nudge)}
	switch r.dither {
	case recipe.Ordered:
		p.roundings = rows.Ordered()
	case recipe.Diffusion:
		p.diffuser = rows.NewDiffuser(r.to, width)
	}
	return p
}

// pack finishes n texels in place, and writes them from position x of row y of slice z.
func (p *packer) pack(dst []byte, src rows.Row, x, n, y, z int) {
	dst, rounding := dst[p.to.Format.Pitch(x):], &p.nearest
	if p.roundings != nil {
		rounding = &p.roundings[y%4][z%4]
	}
	p.after.Apply(src, n)
	if p.toLight != nil {
		p.toLight.Pack(dst, src, rounding, n)
		return
	}
	if p.diffuser != nil {
		p.diffuser.Diffuse(src, y)
	}
	p.to.Pack(dst, src, rounding, n)
}

// overwrites reports whether pack changes the texels that it is given.
func (p *packer) overwrites() bool { return len(p.after) > 0 || p.diffuser != nil }

// order is topDown if a row leaves its error to the next.
func (p *packer) order() order {
	if p.diffuser != nil {
		return topDown
	}
	return anyOrder
}
