package resample

import (
	"math"

	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/recipe"
)

// An Axis holds the weights that take one axis from one size to another.
type Axis struct {
	From, To int
	Taps     int // the source texels behind each destination texel

	edge    recipe.Edge
	first   []int32   // the position of each texel's first tap, which may be outside the picture
	weights []float32 // tap 0 of every texel, then tap 1, and so on
	pitch   int

	vectors, group int // Convolve fetches each group of taps from a window of so many vectors
}

// Halved reports whether a size is that of the next mip level.
func Halved(from, to int) bool { return to == max(from/2, 1) }

// NewAxis returns the weights of a filter. The caller has turned Box into
// Triangle unless every axis is halved.
func NewAxis(filter Filter, edge recipe.Edge, from, to int) *Axis {
	a := &Axis{From: from, To: to, Taps: 1, edge: edge, pitch: rows.Pitch(to)}
	a.first = make([]int32, a.pitch)
	switch {
	case from == 1 && filter != None:
		a.pick(Nearest)
	case filter == Box:
		a.blend(Area, 2*to)
	case filter.Blends():
		a.blend(filter, from)
	default:
		a.pick(filter)
	}
	for i := to; i < a.pitch; i++ {
		a.first[i] = a.first[to-1]
	}
	a.chooseKernel()
	return a
}

func (a *Axis) pick(filter Filter) {
	a.weights = make([]float32, a.pitch)
	from, to := int64(a.From), int64(a.To)
	for i := range to {
		at := (2*i + 1) * from / (2 * to)
		switch filter {
		case Point:
			at = i * (from << 16 / to) >> 16
		case None:
			at = min(i, from-1)
		}
		a.first[i] = int32(at)
		if filter != None || i < from {
			a.weights[i] = 1
		}
	}
}

// blend computes the weights over the first from texels.
func (a *Axis) blend(filter Filter, from int) {
	// The pattern repeats, so a halving costs one texel's weights however wide it is.
	repeats := gcd(from, a.To)
	period, advance := a.To/repeats, from/repeats

	shape := filter.shape(float64(from) / float64(a.To))
	center := func(i int) float64 { return (float64(i)+0.5)*float64(from)/float64(a.To) - 0.5 }
	const slack = 1e-9 // keeps a tap at exactly the reach out, whichever way it was rounded
	for i := range period {
		a.first[i] = int32(math.Floor(center(i)-shape.reach+slack)) + 1
		a.Taps = max(a.Taps, int(math.Ceil(center(i)+shape.reach-slack))-int(a.first[i]))
	}

	if a.Taps > 3 && a.Taps%3 != 0 {
		a.Taps += a.Taps % 2 // so that they come in groups
	}
	a.weights = make([]float32, a.Taps*a.pitch)
	sums := make([]float64, a.Taps+1)
	for i := range period {
		start := float64(a.first[i]) - center(i)
		for t := range a.Taps {
			sums[t+1] = sums[t]
			if d := start + float64(t); math.Abs(d) < shape.reach {
				sums[t+1] += shape.weight(d)
			}
		}
		// Multiples of 2^-23 add up without rounding, so that opaque stays exactly 1.
		scale, before := (1<<23)/sums[a.Taps], 0.0
		for t := range a.Taps {
			after := math.RoundToEven(sums[t+1] * scale)
			a.weights[t*a.pitch+i], before = float32(after-before)/(1<<23), after
		}
	}

	for i := period; i < a.To; i++ {
		a.first[i] = a.first[i-period] + int32(advance)
	}
	for t := range a.Taps {
		tap := a.weights[t*a.pitch:][:a.To]
		for n := period; n < a.To; n *= 2 {
			copy(tap[n:], tap[:n])
		}
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Identity reports whether every texel stays as it is.
func (a *Axis) Identity() bool { return a.From == a.To && a.Taps == 1 }

// Tap returns the source texel and the weight of tap t of destination texel i.
func (a *Axis) Tap(i, t int) (int, float32) {
	return Fold(a.edge, int(a.first[i])+t, a.From), a.weights[t*a.pitch+i]
}

// Span yields the source texels that n destination texels from i may read. It
// may yield one more than once.
func (a *Axis) Span(i, n int) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for at := int(a.first[i]); at < int(a.first[i+n-1])+a.Taps; at++ {
			if !yield(Fold(a.edge, at, a.From)) {
				return
			}
		}
	}
}
