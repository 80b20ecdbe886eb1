package pipeline

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// axes are the weights along x, y and z. The items of a texture share them.
type axes [3]*resample.Axis

type axisKey struct {
	from, to [3]int
	filter   resample.Filter
	edges    [3]resample.Edge
}

func (g *graph) axesFor(key axisKey, d3dx bool) *axes {
	if a := g.axes[key]; a != nil {
		return a
	}
	a := new(axes)
	for i := range a {
		filter := key.filter
		if key.from[i] == key.to[i] && !d3dx {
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
func (g *graph) resize(dst texture.Surface, in *sheet, r *recipe, carry bool) (texels, unrounded *sheet) {
	key := axisKey{[3]int{in.Width, in.Height, in.Depth}, [3]int{dst.Width, dst.Height, dst.Depth}, r.Filter, r.Edges}
	halved := resample.Halved(in.Width, dst.Width) && resample.Halved(in.Height, dst.Height) && resample.Halved(in.Depth, dst.Depth)
	if key.filter == resample.Box && !halved {
		key.filter = resample.Triangle
	}
	_, bytewise := r.bytewise(in)

	twoByTwo := halved && in.Width > 1 && in.Depth == 1 &&
		(key.filter == resample.Box || key.filter == resample.Area && in.Width%2 == 0 && (in.Height%2 == 0 || in.Height == 1))
	if twoByTwo && bytewise && !r.edits && !carry && r.dither == NoDither && r.from == r.to {
		return g.halve(dst, in, r), nil
	}

	weights := g.axesFor(key, r.D3DX)
	if key.lopsided() {
		var shrinking *axes
		shrinking, weights = weights.split()
		between := texture.Surface{Width: shrinking[0].To, Height: shrinking[1].To, Depth: shrinking[2].To}
		f := newFiltering(in, r, shrinking, between)
		f.carry = floatSheet(between, in, f.out.shift)
		f.out = f.carry
		in = g.add(step{out: f.out, in: in, needs: f.needs, work: f.work, effort: f.effort()})
	}

	f := newFiltering(in, r, weights, dst)
	f.halvesLight = twoByTwo && !in.floats && r.fromLight != nil && r.from.Format.Pitch(1) == 4
	if carry {
		f.carry = floatSheet(dst, in, f.out.shift)
	}
	return g.add(step{out: f.out, carry: f.carry, in: in, needs: f.needs, work: f.work, ordered: f.diffuser != nil, effort: f.effort()}), f.carry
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
		idle[i] = resample.NewAxis(resample.Nearest, resample.Clamp, size, size)
	}
	return shrinking, rest
}

func newFiltering(in *sheet, r *recipe, weights *axes, dst texture.Surface) *filtering {
	// A filtered value that is a tie in exact arithmetic may come out just under it.
	const nudge = 1.0 / 8192
	f := &filtering{packer: newPacker(r, dst.Width, nudge), axes: weights, in: in}
	f.acrossFirst = f.cheaperAcrossFirst()
	if toRGBA, ok := r.bytewise(in); ok && !f.acrossFirst {
		f.toRGBA = &toRGBA
	}
	// Texels that share a block cannot be unpacked from just anywhere in a row.
	y, paired := f.axes[1], r.from.Format.Info().BlockWidth > 1
	f.reuses = f.acrossFirst || f.toRGBA == nil && !in.floats && (4*y.Taps*y.To > 5*y.From || paired)
	f.out = newSheet(dst, r.to.Format, f.stripShift())
	return f
}

// bytewise reports whether the texels of in can be filtered as the four bytes that they are.
func (r *recipe) bytewise(in *sheet) (toRGBA rows.Shuffle, ok bool) {
	toRGBA, ok = rows.NewShuffle(pixel.RGBA8, r.from.Format, r.D3DX)
	return toRGBA, ok && !in.floats && r.from.Format.Pitch(1) == 4 && len(r.before) == 0
}

// floatSheet returns a sheet for the filtered texels of in, before they are finished.
func floatSheet(size texture.Surface, in *sheet, shift int) *sheet {
	s := newSheet(size, in.Format, shift)
	s.floats, s.origin, s.Premultiplied, s.Pitch = true, in.origin, in.IsPremultiplied(), 16*rows.Pitch(size.Width)
	return s
}

func (f *filtering) effort() int {
	return 4 * max(f.in.Width/f.out.Width, 1) * max(f.in.Height/f.out.Height, 1)
}

// halve is the box filter on bytes that need no unpacking.
func (g *graph) halve(dst texture.Surface, in *sheet, r *recipe) *sheet {
	out := newSheet(dst, r.to.Format, stripShift(in.Width, stripTexels/2))
	lower := min(in.Height-1, 1)
	return g.add(step{
		out: out, in: in,
		needs: func(b band, row func(y, z int)) {
			for y := b.y; y < b.y+b.height; y += 2 {
				row(2*y, 0)
			}
		},
		work: func(_ *worker, b band) error {
			for y := b.y; y < b.y+b.height; y++ {
				resample.Halve(out.from(y, 0), in.from(2*y, 0), in.from(2*y+lower, 0), !r.D3DX, out.Width)
			}
			return nil
		},
	})
}

// cheaperAcrossFirst reports whether to filter along each source row before
// blending rows. Blending is the faster of the two, so it usually goes first.
func (f *filtering) cheaperAcrossFirst() bool {
	x, y, z := f.axes[0], f.axes[1], f.axes[2]
	if f.in.floats || x.Identity() {
		return false
	}
	const convolving = 3 // the cost of a tap, in taps of a blend
	across, down := float64(convolving*x.Taps)*float64(x.To), float64(y.Taps)*float64(z.Taps)
	first := across*float64(y.From*z.Taps) + down*float64(y.To)*float64(x.To)
	last := float64(y.To) * (across + down*float64(x.From))
	return first < 0.7*last
}

// stripShift keeps the source rows of a strip in the cache, unless too many of
// them would then be unpacked again for the next strip.
func (f *filtering) stripShift() int {
	x, y := f.axes[0], f.axes[1]
	step := max(y.From/y.To, 1)
	shared := min(8*max(y.Taps-step, 0)/step, 32)
	return max(stripShift(max(x.From*min(step, 1<<10), x.To), stripTexels), bits.Len(uint(shared))-1)
}
