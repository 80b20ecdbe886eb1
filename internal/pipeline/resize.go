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
	toRGBA, bytewise := rows.NewShuffle(pixel.RGBA8, r.from.Format, r.D3DX)
	bytewise = bytewise && !in.floats && r.from.Format.Pitch(1) == 4 && len(r.before) == 0

	twoByTwo := halved && in.Width > 1 && in.Depth == 1 &&
		(key.filter == resample.Box || key.filter == resample.Area && in.Width%2 == 0 && (in.Height%2 == 0 || in.Height == 1))
	if twoByTwo && bytewise && !r.edits && !carry && r.dither == NoDither && r.from == r.to {
		return g.halve(dst, in, r), nil
	}

	// A filtered value that is a tie in exact arithmetic may come out just under it.
	const nudge = 1.0 / 8192
	f := &filtering{packer: newPacker(r, dst.Width, nudge), axes: g.axesFor(key, r.D3DX), in: in}
	f.acrossFirst = f.cheaperAcrossFirst()
	if bytewise && !f.acrossFirst {
		f.toRGBA = &toRGBA
	}
	f.halvesLight = twoByTwo && !in.floats && r.fromLight != nil && r.from.Format.Pitch(1) == 4
	// Texels that share a block cannot be unpacked from just anywhere in a row.
	y, paired := f.axes[1], r.from.Format.Info().BlockWidth > 1
	f.reuses = f.acrossFirst || f.toRGBA == nil && !in.floats && (4*y.Taps*y.To > 5*y.From || paired)
	f.out = newSheet(dst, r.to.Format, f.stripShift())
	if carry {
		f.carry = newSheet(dst, in.Format, f.out.shift)
		f.carry.floats, f.carry.origin, f.carry.Premultiplied = true, in.origin, in.IsPremultiplied()
		f.carry.Pitch = 16 * rows.Pitch(dst.Width)
	}
	effort := 4 * max(in.Width/dst.Width, 1) * max(in.Height/dst.Height, 1)
	return g.add(step{out: f.out, carry: f.carry, in: in, needs: f.needs, work: f.work, ordered: f.diffuser != nil, effort: effort}), f.carry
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
