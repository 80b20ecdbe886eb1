package pipeline

import (
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// axes are the weights along x, y and z. The items of a texture share them.
type axes [3]*resample.Axis

type axisKey struct {
	from, to [3]int
	filter   resample.Filter
	edges    [3]recipe.Edge
}

func (g *Graph) axesFor(key axisKey, habits Habits) *axes {
	if a := g.axes[key]; a != nil {
		return a
	}
	a := new(axes)
	for i := range a {
		filter := key.filter
		if key.from[i] == key.to[i] && !habits.has(FilterEveryAxis) {
			filter = resample.Nearest
		}
		a[i] = resample.NewAxis(filter, key.edges[i], key.from[i], key.to[i])
	}
	if g.axes == nil {
		g.axes = map[axisKey]*axes{}
	}
	g.axes[key] = a
	return a
}

// resize returns the texels of in at the size of dst, ready for its format, and
// if asked the same before they were finished and rounded.
func (g *Graph) resize(dst texture.Surface, in *Sheet, r *program, carry bool) (texels, unrounded *Sheet) {
	key := axisKey{[3]int{in.Width, in.Height, in.Depth}, [3]int{dst.Width, dst.Height, dst.Depth}, r.Filter, r.Edges}
	if key.filter == resample.Box && !key.halves() {
		key.filter = resample.Triangle
	}
	if _, bytewise := r.bytewise(in); bytewise && key.meansOfFour() && r.keepsBytes() && !carry {
		return g.halve(dst, in, r), nil
	}

	weights := g.axesFor(key, r.Habits)
	if key.lopsided() {
		var shrinking *axes
		shrinking, weights = weights.split()
		between := texture.Surface{Width: shrinking[0].To, Height: shrinking[1].To, Depth: shrinking[2].To}
		f := g.newFiltering(in, r, shrinking, between)
		f.carry = floatSheet(between, in, f.out.rows)
		f.out = f.carry
		in = g.add(step{out: f.out, in: []*Sheet{in}, needs: f.needs, work: f.work, effort: f.effort()})
	}

	f := g.newFiltering(in, r, weights, dst)
	if key.meansOfFour() && r.readsLightFromWords(in) {
		f.strategy = halveLight
	}
	if carry {
		f.carry = floatSheet(dst, in, f.out.rows)
	}
	return g.add(step{out: f.out, carry: f.carry, in: []*Sheet{in}, needs: f.needs, work: f.work, order: f.order(), effort: f.effort()}), f.carry
}

// halves reports whether every axis goes to the size of the next mip level.
func (k axisKey) halves() bool {
	return resample.Halved(k.from[0], k.to[0]) && resample.Halved(k.from[1], k.to[1]) && resample.Halved(k.from[2], k.to[2])
}

// meansOfFour reports whether each texel is the mean of 2x2, for which there are kernels of its own.
func (k axisKey) meansOfFour() bool {
	width, height, depth := k.from[0], k.from[1], k.from[2]
	if !k.halves() || width == 1 || depth > 1 {
		return false
	}
	even := width%2 == 0 && (height%2 == 0 || height == 1)
	return k.filter == resample.Box || k.filter == resample.Area && even
}

// lopsided reports whether one axis shrinks and another grows so much that doing
// both at once would cost far more than reading the source and writing the result.
func (k axisKey) lopsided() bool {
	source, result, both := 1.0, 1.0, 1.0
	for i := range k.from {
		source, result, both = source*float64(k.from[i]), result*float64(k.to[i]), both*float64(max(k.from[i], k.to[i]))
	}
	return both > 8*(source+result)
}

// split returns weights that only shrink, and weights that do the rest afterwards.
func (a *axes) split() (shrinking, rest *axes) {
	shrinking, rest = new(*a), new(*a)
	for i, axis := range a {
		idle, size := shrinking, axis.From
		if axis.To < axis.From {
			idle, size = rest, axis.To
		}
		idle[i] = resample.NewAxis(resample.Nearest, recipe.Clamp, size, size)
	}
	return shrinking, rest
}

func (g *Graph) newFiltering(in *Sheet, r *program, weights *axes, dst texture.Surface) *filtering {
	// A filtered value that is a tie in exact arithmetic may come out just under it.
	const nudge = 1.0 / 8192
	f := &filtering{packer: newPacker(r, dst.Width, nudge), axes: weights, in: in}
	f.strategy = f.chooseStrategy()
	f.out = newSheet(dst, r.to.Format, f.stripRows(g))
	return f
}

// chooseStrategy returns the cheapest way that fits the source and the weights.
func (f *filtering) chooseStrategy() strategy {
	var bytewise bool
	f.toRGBA, bytewise = f.bytewise(f.in)
	y := f.axes[1]
	rowsAreShared := 4*y.Taps*y.To > 5*y.From
	// Texels that share a block cannot be unpacked from just anywhere in a row.
	paired := f.from.Format.Info().BlockWidth > 1
	switch {
	case f.in.floats:
		return blendFloats
	case f.cheaperAcrossFirst():
		return keepConvolved
	case bytewise:
		return blendBytes
	case rowsAreShared || paired:
		return keepUnpacked
	}
	return unpackPieces
}

// keepsBytes reports whether texels come out in the format that they went in, and as filtered.
func (r *program) keepsBytes() bool { return !r.edits && r.dither == recipe.NoDither && r.from == r.to }

// readsLightFromWords reports whether one kernel takes the texels of in, of four bytes each, to linear light.
func (r *program) readsLightFromWords(in *Sheet) bool {
	return !in.floats && r.fromLight != nil && r.from.Format.Pitch(1) == 4
}

// bytewise reports whether the texels of in can be filtered as the four bytes that they are.
func (r *program) bytewise(in *Sheet) (toRGBA rows.Shuffle, ok bool) {
	toRGBA, ok = rows.NewShuffle(pixel.RGBA8, r.from.Format, r.from.Rules)
	return toRGBA, ok && !in.floats && r.from.Format.Pitch(1) == 4 && len(r.before) == 0
}

// floatSheet returns a sheet for the filtered texels of in, before they are finished.
func floatSheet(size texture.Surface, in *Sheet, height int) *Sheet {
	s := newSheet(size, in.Format, height)
	s.floats, s.origin, s.Premultiplied, s.Pitch = true, in.origin, in.IsPremultiplied(), 16*rows.Pitch(size.Width)
	return s
}

func (f *filtering) effort() int {
	return 4 * max(f.in.Width/f.out.Width, 1) * max(f.in.Height/f.out.Height, 1)
}

// halve is the box filter on bytes that need no unpacking.
func (g *Graph) halve(dst texture.Surface, in *Sheet, r *program) *Sheet {
	out := newSheet(dst, r.to.Format, g.stripRows(stripTexels/2/in.Width))
	lower := min(in.Height-1, 1)
	return g.add(step{
		out: out, in: []*Sheet{in},
		needs: func(b Band, row func(y, z int)) {
			for y := b.Y; y < b.Y+b.Height; y += 2 {
				row(2*y, 0)
			}
		},
		work: func(_ *worker, b Band) error {
			for y := b.Y; y < b.Y+b.Height; y++ {
				resample.Halve(out.from(y, 0), in.from(2*y, 0), in.from(2*y+lower, 0), !r.Habits.has(RoundTiesUp), out.Width)
			}
			return nil
		},
	})
}

// cheaperAcrossFirst reports whether to filter along each source row before
// blending rows. Blending is the faster of the two, so it usually goes first.
func (f *filtering) cheaperAcrossFirst() bool {
	x, y, z := f.axes[0], f.axes[1], f.axes[2]
	if x.Identity() {
		return false
	}
	const convolving = 3 // the cost of a tap, in taps of a blend
	across, down := float64(convolving*x.Taps)*float64(x.To), float64(y.Taps)*float64(z.Taps)
	first := across*float64(y.From*z.Taps) + down*float64(y.To)*float64(x.To)
	last := float64(y.To) * (across + down*float64(x.From))
	return first < 0.7*last
}

// stripRows keeps the source rows of a strip in the cache, unless too many of
// them would then be unpacked again for the next strip.
func (f *filtering) stripRows(g *Graph) int {
	x, y := f.axes[0], f.axes[1]
	step := max(y.From/y.To, 1)
	shared := min(8*max(y.Taps-step, 0)/step, 32)
	return g.stripRows(max(stripTexels/max(x.From*min(step, 1<<10), x.To), shared))
}
