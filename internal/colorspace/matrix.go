package colorspace

import (
	"math"

	"github.com/texkiln/texkiln/texture"
)

// A matrix has three rows. Its products are rounded before they are added, so
// that processors which would fuse the two get the same numbers.
type matrix [3][3]float64

func (m matrix) apply(v [3]float64) (out [3]float64) {
	for i, row := range m {
		out[i] = float64(row[0]*v[0]) + float64(row[1]*v[1]) + float64(row[2]*v[2])
	}
	return out
}

func (m matrix) transposed() (out matrix) {
	for i := range 9 {
		out[i/3][i%3] = m[i%3][i/3]
	}
	return out
}

func (m matrix) times(n matrix) (out matrix) {
	for i, row := range m {
		out[i] = n.transposed().apply(row)
	}
	return out
}

func (m matrix) inverse() (out matrix) {
	for i := range 9 {
		a, b, c, d := (i/3+1)%3, (i/3+2)%3, (i%3+1)%3, (i%3+2)%3
		out[i%3][i/3] = float64(m[a][c]*m[b][d]) - float64(m[a][d]*m[b][c])
	}
	scale := 1 / m.times(out)[0][0]
	return out.times(diagonal([3]float64{scale, scale, scale}))
}

func diagonal(v [3]float64) matrix { return matrix{{0: v[0]}, {1: v[1]}, {2: v[2]}} }

// isNearIdentity allows for the ways in which the many profiles of sRGB round its primaries.
func (m matrix) isNearIdentity() bool { return m.distance() < 0.002 }

func (m matrix) isFinite() bool { return m.distance() < 1e6 }

// distance is the greatest difference from the identity, or NaN.
func (m matrix) distance() (most float64) {
	identity := diagonal([3]float64{1, 1, 1})
	for i := range 9 {
		most = max(most, math.Abs(m[i/3][i%3]-identity[i/3][i%3]))
	}
	return most
}

// d50 is the white of ICC.1's connection space, and bradford the cone responses of its annex E.
var (
	d50      = [3]float64{0.9642, 1, 0.8249}
	bradford = matrix{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}
)

// toXYZ returns the matrix that takes light in some primaries to XYZ, and their white to D50.
func toXYZ(p texture.Primaries) matrix {
	xyz := func(c xy) [3]float64 {
		return [3]float64{float64(c[0]), float64(c[1]), 1 - float64(c[0]) - float64(c[1])}
	}
	// Any scale of white will do, since it is then adapted to D50.
	corners, white := matrix{xyz(p[0]), xyz(p[1]), xyz(p[2])}.transposed(), xyz(p[3])
	from, to := bradford.apply(white), bradford.apply(d50)
	adapt := bradford.inverse().times(diagonal([3]float64{to[0] / from[0], to[1] / from[1], to[2] / from[2]})).times(bradford)
	return adapt.times(corners).times(diagonal(corners.inverse().apply(white)))
}
