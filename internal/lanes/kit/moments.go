package kit

import "github.com/texkiln/texkiln/internal/lanes"

// Moments lists the channels of a texel and then their products in pairs.
// Summed over some texels, they give those texels' covariance.
func Moments[T, M any](x []T, single func(T) M, product func(a, b T) M) []M {
	all := Each(x, single)
	for i := range x {
		for j := i; j < len(x); j++ {
			all = append(all, product(x[i], x[j]))
		}
	}
	return all
}

// Moments returns the channels, and then their products.
func (a Color) Moments() Color {
	return Moments(a, func(x lanes.Float32s) lanes.Float32s { return x }, lanes.Float32s.Mul)
}

// MomentCount returns the length of what [Moments] returns.
func MomentCount(channels int) int { return channels * (channels + 3) / 2 }

// CovarianceOf returns the mean of n texels, and n times their covariance, from the
// sums of their moments. inverse is 1/n.
func CovarianceOf(sums Color, channels int, inverse lanes.Float32s) (Color, Matrix) {
	mean := sums[:channels].Scale(inverse)
	return mean, Symmetric(channels, func(i, j int) lanes.Float32s {
		return mean[i].NegMulAdd(sums[j], sums[channels+i*channels-i*(i+1)/2+j])
	})
}

// Spread returns the whole squared distance of the texels from their mean, and the
// excess of the part along their principal axis over the part off it. It takes
// the largest eigenvalue from the matrix's trace and norm, which is exact for
// texels in a plane and close otherwise.
func (m Matrix) Spread() (whole, excess lanes.Float32s) {
	if len(m) == 1 {
		return m[0][0], m[0][0]
	}
	k := m[0][0].Kernel()
	var diagonal, rest Color
	for i := range m {
		diagonal, rest = append(diagonal, m[i][i]), append(rest, m[i][i+1:]...)
	}
	whole = Fold(diagonal, lanes.Float32s.Add)
	norm := rest.Dot(rest).MulAdd(k.Float(2), diagonal.Dot(diagonal))
	return whole, norm.MulSub(k.Float(2), whole.Mul(whole)).Max(k.Float(0)).Sqrt()
}

// PrincipalLine returns the mean of n texels and their principal axis, which is
// no longer than 1, from the sums of their moments. The point of the line whose
// dot product with the axis exceeds the mean's by t is mean + t*step.
func PrincipalLine(sums Color, channels int, n lanes.Float32s) (mean, axis, step Color) {
	k := n.Kernel()
	mean, covariance := CovarianceOf(sums, channels, k.Float(1).Div(n))
	if channels == 1 {
		return mean, Color{k.Float(1)}, Color{k.Float(1)}
	}
	axis = covariance.PrincipalAxis(1)
	return mean, axis, axis.Scale(k.Float(1).Div(axis.Dot(axis).Max(k.Float(1e-6))))
}
