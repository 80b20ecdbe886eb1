package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A ramp fits a block of BC1 to BC5 with evenly spaced colours between two
// endpoints. A texel's position on it counts steps from the first endpoint.
type ramp struct {
	k      *lanes.Kernel
	planes []plane
	steps  int
	tops   []int // each channel's greatest endpoint code, which stands for 255

	// kept, if not nil, is all ones for the texels that the ramp must fit. The
	// others have an index of their own, which leaves them the error that miss
	// returns, given the ramp's.
	kept plane
	miss func(j int, diff lanes.Int16s) lanes.Int16s

	// importance, if not nil, multiplies each channel's squared error. It is whole, from 1 to 256.
	importance color

	// allow returns the nearest codes that the first (0) or last (1) endpoint may have.
	allow func(end int, codes color) color
	// legal, if not nil, tells which endpoints select this ramp's mode.
	legal func(endpoints) lanes.Mask32s
}

// endpoints holds two colours as whole codes.
type endpoints = segment

func (r *ramp) float(x float64) lanes.Float32s { return r.k.Float(float32(x)) }

// perChannel returns f of each channel's number and the size of its codes in 8-bit levels.
func (r *ramp) perChannel(f func(c int, unit float64) lanes.Float32s) color {
	return kit.Build(len(r.tops), func(c int) lanes.Float32s { return f(c, 255/float64(r.tops[c])) })
}

// weighed multiplies each channel by its importance.
func (r *ramp) weighed(v color) color {
	if r.importance == nil {
		return v
	}
	return kit.Build(len(v), func(c int) lanes.Float32s { return v[c].Mul(r.importance[c]) })
}

// weighedError multiplies the squared error of channel c by its importance.
func (r *ramp) weighedError(c int, err lanes.Int32s) lanes.Int32s {
	if r.importance == nil {
		return err
	}
	return err.Mul(r.importance[c].ConvertToInt32())
}

// fitted returns p with zero for the texels that are not kept.
func (r *ramp) fitted(p plane) plane {
	if r.kept == nil {
		return p
	}
	return newPlane(func(j int) lanes.Int16s { return p[j].And(r.kept[j]) })
}

func (r *ramp) count() lanes.Float32s {
	if r.kept == nil {
		return r.float(16)
	}
	return r.kept.sum().Neg()
}

func (r *ramp) sums() color {
	return kit.Each(r.planes, func(p plane) lanes.Float32s { return r.fitted(p).sum() })
}

// covariance is scaled by the squared count, which makes it whole and exact.
func (r *ramp) covariance() matrix {
	sums := r.sums()
	return kit.Symmetric(len(r.planes), func(i, j int) lanes.Float32s {
		return r.fitted(r.planes[i]).dot(r.planes[j]).ConvertToFloat32().MulSub(r.count(), sums[i].Mul(sums[j]))
	})
}

// extent returns the least and greatest value among the kept texels.
func (r *ramp) extent(p plane) (low, high lanes.Float32s) {
	or := func(fill int) plane {
		if r.kept == nil {
			return p
		}
		return newPlane(func(j int) lanes.Int16s {
			return p[j].AsInt32s().BitSelect(r.k.Int16(fill).AsInt32s(), r.kept[j].AsInt32s()).AsInt16s()
		})
	}
	return or(math.MaxInt16).extreme(lanes.Int16s.Min), or(math.MinInt16).extreme(lanes.Int16s.Max)
}

// weightSum is the sum of a projection's weights, without their signs. It
// leaves room in 16 bits for half a step past either end.
const weightSum = 96

// project returns the texels' places along a direction, and the whole weights
// that stand for the direction.
func (r *ramp) project(direction color) (places plane, weights color) {
	length := kit.Fold(kit.Each(direction, lanes.Float32s.Abs), lanes.Float32s.Add)
	whole := kit.Each(direction.Scale(r.float(weightSum).Div(length.Max(r.float(1e-20)))), lanes.Float32s.RoundToInt32)
	return newPlane(func(j int) lanes.Int16s {
		return kit.Fold(kit.Build(len(whole), func(c int) lanes.Int16s { return r.planes[c][j].Mul(kit.Both(whole[c])) }), lanes.Int16s.Add)
	}), kit.Each(whole, lanes.Int32s.ConvertToFloat32)
}

// A spread is a stretch of the line on which a block's texels have places.
// With one channel, the places are its values.
type spread struct {
	places       plane
	from, length lanes.Float32s
}

// positions rounds places to the nearest step of a ramp over the stretch. A
// place that lies outside it may get a position that does too.
func (r *ramp) positions(s spread) plane {
	word := func(x lanes.Float32s) lanes.Int16s {
		return kit.Both(x.Clamp(r.float(math.MinInt16), r.float(math.MaxInt16)).RoundToInt32())
	}
	if len(r.planes) == 1 {
		origin, factor := kit.Both(s.from.RoundToInt32()), word(r.float(float64(r.steps<<15)).Div(s.length))
		return kit.Each(s.places, func(x lanes.Int16s) lanes.Int16s { return x.Sub(origin).MulHighRounded(factor) })
	}
	// Projected places span a wider range than one channel does, so the factor gets more
	// bits of fraction. leastLength keeps it within 16 bits and does no harm: endpoints
	// that differ at all lie further apart, and equal ones make every place zero.
	const fraction, leastLength = 5, 3 * weightSum
	origin := word(s.length.MulAdd(r.float(-0.5/float64(r.steps)), s.from))
	factor := kit.Both(r.float(float64(r.steps << (16 + fraction))).Div(s.length.Max(r.float(leastLength))).RoundToInt32())
	return kit.Each(s.places, func(x lanes.Int16s) lanes.Int16s {
		return x.SubSaturated(origin).MulHigh(factor).ShiftAllRight(fraction)
	})
}

func (r *ramp) clamped(positions plane) plane {
	return kit.Each(positions, func(q lanes.Int16s) lanes.Int16s { return q.Max(r.k.Int16(0)).Min(r.k.Int16(r.steps)) })
}

// between returns the stretch from one endpoint to the other.
func (r *ramp) between(ends endpoints) spread {
	if len(r.planes) == 1 {
		return spread{r.planes[0], ends[0][0], ends[1][0].Sub(ends[0][0])}
	}
	levels := func(codes color) color {
		return r.perChannel(func(c int, unit float64) lanes.Float32s { return codes[c].Mul(r.float(unit)) })
	}
	direction := levels(ends[1].Sub(ends[0]))
	places, weights := r.project(r.weighed(direction))
	return spread{places, weights.Dot(levels(ends[0])), weights.Dot(direction)}
}

// index returns each texel's nearest position between two endpoints.
func (r *ramp) index(ends endpoints) plane { return r.clamped(r.positions(r.between(ends))) }

// quantize returns the nearest codes that an endpoint may have.
func (r *ramp) quantize(end int, codes color) color {
	return r.allow(end, r.perChannel(func(c int, _ float64) lanes.Float32s {
		return codes[c].Clamp(r.float(0), r.float(float64(r.tops[c]))).RoundToEven()
	}))
}

// refit returns the endpoints that suit texels at given positions, by least
// squares, and their squared error less a term that is fixed for the block.
// The last endpoint is solved once the first is quantized, and so makes up for
// its rounding.
func (r *ramp) refit(positions plane) (ends endpoints, cost lanes.Float32s) {
	// With w[1] the position and w[0] the steps that remain, ww holds the sums
	// of w[i]*w[j], and wx those of w[i]*texel, in codes times steps.
	q, steps := r.fitted(positions), r.float(float64(r.steps))
	sum, squares := q.sum(), q.dot(q).ConvertToFloat32()
	cross := sum.MulSub(steps, squares)
	ww := [2]lanes.Float32s{r.count().MulSub(steps, sum).MulSub(steps, cross), squares}
	var wx [2]color
	wx[1] = r.perChannel(func(c int, unit float64) lanes.Float32s {
		return q.dot(r.planes[c]).ConvertToFloat32().Mul(r.float(float64(r.steps) / unit))
	})
	sums := r.sums()
	wx[0] = r.perChannel(func(c int, unit float64) lanes.Float32s {
		return sums[c].MulSub(r.float(float64(r.steps*r.steps)/unit), wx[1][c])
	})

	// If all positions are equal, a slight pull between the endpoints settles them.
	determinant := r.count().MulSub(squares, sum.Mul(sum)).Mul(r.float(float64(r.steps * r.steps)))
	pull := r.float(1.0 / 64).Masked(determinant.Equal(r.float(0)))
	ww[0], ww[1], cross = ww[0].Add(pull), ww[1].Add(pull), cross.Sub(pull)
	determinant = determinant.Max(r.count().Mul(r.float(float64(r.steps*r.steps) / 64)))

	one, against := r.float(1), cross.Neg()
	ends[0] = r.quantize(0, wx[0].Scale(ww[1]).AddScaled(wx[1], against).Scale(one.Div(determinant)))
	ends[1] = r.quantize(1, wx[1].AddScaled(ends[0], against).Scale(one.Div(ww[1])))

	cost = r.float(0)
	scales := r.weighed(r.perChannel(func(_ int, unit float64) lanes.Float32s { return r.float(unit * unit) }))
	for c := range r.tops {
		a, b, two := ends[0][c], ends[1][c], r.float(2)
		e := a.MulAdd(a.MulAdd(ww[0], b.MulSub(cross, wx[0][c]).Mul(two)), b.Mul(wx[1][c].NegMulAdd(two, b.Mul(ww[1]))))
		cost = e.MulAdd(scales[c], cost)
	}
	return ends, cost
}

// misses returns how far the decoded channel c lies from each texel.
func (r *ramp) misses(ends endpoints, positions plane, c int) plane {
	scale, factor := rescaling(r.steps*r.tops[c], 255)
	scaled := func(x lanes.Float32s, by int) lanes.Int16s { return kit.Both(x.ConvertToInt32()).Mul(r.k.Int16(by)) }
	first, step := scaled(ends[0][c], r.steps*scale), scaled(ends[1][c].Sub(ends[0][c]), scale)
	return newPlane(func(j int) lanes.Int16s {
		return positions[j].Mul(step).Add(first).MulHighRounded(r.k.Int16(factor)).Sub(r.planes[c][j])
	})
}

// measure returns the exact squared error of the block that has these endpoints.
func (r *ramp) measure(ends endpoints) lanes.Int32s {
	positions := r.index(ends)
	total := kit.Fold(kit.Build(len(r.planes), func(c int) lanes.Int32s {
		diff := r.misses(ends, positions, c)
		if r.kept != nil {
			diff = newPlane(func(j int) lanes.Int16s { return r.miss(j, diff[j]) })
		}
		return r.weighedError(c, diff.dot(diff))
	}), lanes.Int32s.Add)
	if r.legal != nil {
		total = total.Merge(r.k.Int(math.MaxInt32), r.legal(ends))
	}
	return total
}
