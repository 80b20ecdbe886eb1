package pipeline

import (
	"context"
	"math"

	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Items calls add for each of n items, to add its steps, and runs them in batches, since
// an array of tiny pictures has several tasks for each. Items must share no sheet. One is
// done with before the next is begun, as far as threads allow.
func (g *Graph) Items(ctx context.Context, threads, n int, add func(item int)) error {
	const mostTasks = 4096
	for item := range n {
		g.item = item
		if add(item); len(g.tasks) < mostTasks && item < n-1 {
			continue
		}
		if err := g.run(ctx, threads); err != nil {
			return err
		}
		for _, total := range g.totals {
			total()
		}
		g.tasks, g.roots, g.totals, g.lastRead, g.effort = nil, nil, nil, nil, 0
	}
	return nil
}

// Read returns the top level of one item of a source, in strips of about so many
// texels. The sheets that are made from it have strips no higher.
func (g *Graph) Read(src texture.Source, item, texels int) *Sheet {
	s := g.read(src, src.Describe(), item, 0, true, texels)
	s.rows = g.stripRows(texels / s.Width) // even if it is in memory
	return s
}

// Surface is [Graph.Read] for texels in memory.
func (g *Graph) Surface(s texture.Surface, texels int) *Sheet {
	sheet := resident(s)
	sheet.rows = g.stripRows(texels / s.Width)
	return sheet
}

// Convert returns a sheet's texels in an uncompressed format, after a pass.
func (g *Graph) Convert(in *Sheet, format pixel.Format, premultiplied bool, pass Pass) *Sheet {
	like := in.Surface
	like.Format, like.Premultiplied = format, premultiplied
	if p := newProgram(&pass, like, in, false); p.edits || in.Format.WithSRGB(false) != format {
		return g.convert(like, g.decode(in), p)
	}
	return in
}

// Store fills a target of the same size from a sheet, after a pass.
func (g *Graph) Store(dst Target, in *Sheet, pass Pass) { g.level(dst, in, &pass, false) }

// A Reach is the rows beyond its own that a band reads: its halo.
type Reach struct {
	Above, Below int
	Edge         recipe.Edge // says which rows stand for those outside the slice
}

// A Window is what one strip's work may read: its band of each input, and the halo.
type Window struct {
	Band
	in   []*Sheet
	edge recipe.Edge
}

// Row returns row y of an input, counted from the top of the slice.
func (w Window) Row(input, y int) []byte {
	in := w.in[input]
	return in.from(resample.Fold(w.edge, y, in.Height), w.Z)[:in.Format.Pitch(in.Width)]
}

// Rows returns rows of an input that lie in the band, or in one group of four of the halo.
func (w Window) Rows(input, y, height int) texture.Surface {
	return w.in[input].view(Band{y, height, w.Z})
}

// Map adds a step that makes a sheet with the size and format of like. The inputs have
// its height and depth. With no inputs, strips are kept low, since later sheets may be
// wider. Several goroutines call fill at once.
func (g *Graph) Map(like texture.Surface, reach Reach, fill func(dst texture.Surface, w Window), in ...*Sheet) *Sheet {
	const generatedTexels = 4 << 10
	rows := g.stripRows(generatedTexels / like.Width)
	if len(in) > 0 {
		rows = lowest(in)
	}
	out := newSheet(like, like.Format, rows)
	return g.add(step{out: out, in: in, needs: reach.needs(out), effort: 2, work: func(_ *worker, b Band) error {
		fill(out.view(b), Window{b, in, reach.Edge})
		return nil
	}})
}

// Reduce adds a step that calls look on each strip of some sheets of one size, to fill in one part.
// [Graph.Items] then gives add the parts in order, so the total does not depend on the threads.
func Reduce[T any](g *Graph, reach Reach, look func(part *T, w Window), add func(part *T), in ...*Sheet) {
	sizes := *in[0]
	sizes.rows = lowest(in)
	out := sizes.outline()
	parts := make([]T, len(out.strips))
	g.add(step{out: out, in: in, needs: reach.needs(out), effort: 2, work: func(_ *worker, b Band) error {
		look(&parts[out.index(b.Y, b.Z)], Window{b, in, reach.Edge})
		return nil
	}})
	g.totals = append(g.totals, func() {
		for i := range parts {
			add(&parts[i])
		}
	})
}

// lowest returns the height of the lowest strips among some sheets.
func lowest(sheets []*Sheet) int {
	rows := math.MaxInt
	for _, s := range sheets {
		rows = min(rows, s.rows)
	}
	return rows
}

func (r Reach) needs(out *Sheet) func(Band, func(y, z int)) {
	if r.Above == 0 && r.Below == 0 {
		return nil
	}
	return func(b Band, row func(y, z int)) {
		for y := b.Y - r.Above; y < b.Y+b.Height+r.Below; y++ {
			row(resample.Fold(r.Edge, y, out.Height), b.Z)
		}
	}
}
