package pipeline

import "github.com/texkiln/texkiln/internal/rdo"

// optimize returns blocks that compress better, if the pass asks for that and their format can. They are
// made in bands whose height depends on the width alone, so the bytes do not depend on how the source was cut.
func (g *Graph) optimize(encoded, source *Sheet, pass *Pass) *Sheet {
	strength, quality := pass.RDO, pass.Quality
	if strength == 0 || !rdo.Supports(encoded.Format) {
		return encoded
	}
	rows := rdo.BandRows(encoded.Width)
	encoded, texels := g.regroup(encoded, rows), g.regroup(g.decode(source), rows)
	whole, last := encoded.Surface, len(encoded.strips)-1
	twins := make([]rdo.Twins, last+1)

	var finder *rdo.Finder
	found := g.add(step{out: encoded.outline(), in: []*Sheet{encoded, texels}, order: topDown, work: func(_ *worker, b Band) error {
		i := encoded.index(b.Y, b.Z)
		if i == 0 {
			finder = rdo.NewFinder(whole)
		}
		if twins[i] = finder.Find(encoded.view(b), texels.view(b)); i == last {
			finder = nil
		}
		return nil
	}})

	optimized := newSheet(whole, whole.Format, rows)
	g.add(step{out: optimized, in: []*Sheet{found, encoded, texels}, effort: rdo.Effort, work: func(_ *worker, b Band) error {
		optimized.view(b).CopyFrom(encoded.view(b))
		return rdo.Optimize(optimized.view(b), texels.view(b), twins[encoded.index(b.Y, b.Z)], strength, quality)
	}})

	var copier *rdo.Copier
	out := newSheet(whole, whole.Format, rows)
	return g.add(step{out: out, in: []*Sheet{optimized}, order: topDown, work: func(_ *worker, b Band) error {
		i := encoded.index(b.Y, b.Z)
		if i == 0 {
			copier = rdo.NewCopier(whole)
		}
		out.view(b).CopyFrom(optimized.view(b))
		copier.Copy(out.view(b), twins[i])
		if twins[i] = nil; i == last {
			copier = nil
		}
		return nil
	}})
}
