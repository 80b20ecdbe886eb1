// Package resample changes the size of rows of float texels: it computes a
// filter's weights, and applies them along and across rows.
package resample

//go:generate go run ./_generate

import (
	"math"

	"github.com/texkiln/texkiln/recipe"
)

// A Filter says which source texels make a destination texel.
type Filter uint8

// The filters. The first five are D3DX's.
const (
	// None crops at the top left, and pads with zeros.
	None Filter = iota
	// Point takes the texel at a truncated 16.16 position.
	Point
	// Linear takes two taps, however strong the reduction.
	Linear
	// Triangle is the mean, over a destination texel, of the straight lines
	// through the source's centres. It blurs an axis whose size stays.
	Triangle
	// Box is the mean of two texels if every axis is halved, leaving out the last
	// of an odd number. At any other ratio it is Triangle.
	Box
	// Area weighs each source texel by how much of it a destination texel covers.
	Area
	// Nearest takes the texel under the centre.
	Nearest
	// Mitchell is the cubic with B = C = 1/3.
	Mitchell
	// CatmullRom is the cubic with B = 0 and C = 1/2.
	CatmullRom
	// Lanczos has three lobes.
	Lanczos
	// Kaiser is a sinc of three lobes under a Kaiser window with alpha 4.
	Kaiser
	// Lagrange is the cubic through four texels, however strong the reduction.
	Lagrange
)

// Blends reports whether the filter mixes texels, instead of picking one.
func (f Filter) Blends() bool { return f != None && f != Point && f != Nearest }

// Fold returns the texel that position i of an axis reads.
func Fold(e recipe.Edge, i, size int) int {
	switch {
	case i >= 0 && i < size:
		return i
	case e == recipe.Wrap:
		return (i%size + size) % size
	case e == recipe.Mirror:
		i = Fold(recipe.Wrap, i, 2*size)
		return min(i, 2*size-1-i)
	}
	return min(max(i, 0), size-1)
}

// A shape is a filter at one scale. Distances are in source texels, from the
// centre of the destination texel.
type shape struct {
	reach  float64 // the weight is zero at this distance and beyond
	weight func(distance float64) float64
}

// shape returns a filter that blends, for destination texels that are scale wide.
// Box has been resolved by then.
func (f Filter) shape(scale float64) shape {
	half, stretch := scale/2, max(scale, 1)
	stretched := func(lobes float64, curve func(float64) float64) shape {
		return shape{lobes * stretch, func(d float64) float64 { return curve(math.Abs(d) / stretch) }}
	}
	switch f {
	case Linear:
		return shape{1, func(d float64) float64 { return 1 - math.Abs(d) }}
	case Area:
		return shape{half + 0.5, func(d float64) float64 { return min(d+0.5, half) - max(d-0.5, -half) }}
	case Mitchell:
		return stretched(2, cubic(1.0/3, 1.0/3))
	case CatmullRom:
		return stretched(2, cubic(0, 0.5))
	case Lagrange:
		return shape{2, lagrange}
	case Lanczos:
		return stretched(3, func(t float64) float64 { return sinc(t) * sinc(t/3) })
	case Kaiser:
		return stretched(3, func(t float64) float64 { return sinc(t) * bessel0(4*math.Sqrt(max(1-t*t/9, 0))) })
	}
	return shape{half + 1, func(d float64) float64 { return tentArea(half-d) - tentArea(-half-d) }}
}

// tentArea is the area to the left of t under a unit tent.
func tentArea(t float64) float64 {
	t = min(max(t, -1), 1)
	return 0.5 + t - t*math.Abs(t)/2
}

// cubic returns a member of Mitchell and Netravali's family, times six.
func cubic(b, c float64) func(float64) float64 {
	return func(t float64) float64 {
		if t < 1 {
			return ((12-9*b-6*c)*t+12*b+6*c-18)*t*t + 6 - 2*b
		}
		return (((-b-6*c)*t+6*b+30*c)*t-12*b-48*c)*t + 8*b + 24*c
	}
}

// lagrange is the weight of a texel in the cubic that passes through it and the three others nearest to a point.
func lagrange(distance float64) float64 {
	t := math.Abs(distance)
	if t < 1 {
		return (t + 1) * (t - 1) * (t - 2) / 2
	}
	return -(t - 1) * (t - 2) * (t - 3) / 6
}

func sinc(t float64) float64 {
	if t == 0 {
		return 1
	}
	return math.Sin(math.Pi*t) / (math.Pi * t)
}

// bessel0 is the modified Bessel function of order zero, for x up to 4.
func bessel0(x float64) float64 {
	sum, term := 1.0, 1.0
	for k := 1.0; k < 14; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}
