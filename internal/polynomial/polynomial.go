// Package polynomial fits polynomials to curves, for kernels to evaluate.
package polynomial

import "math"

// Fit returns the coefficients, lowest first, of the polynomial that meets f at
// Chebyshev points from lo to hi, the two ends included.
func Fit(f func(float64) float64, lo, hi float64, degree int) []float32 {
	xs, diffs := make([]float64, degree+1), make([]float64, degree+1)
	for i := range xs {
		xs[i] = lo + (hi-lo)*(1-math.Cos(math.Pi*float64(i)/float64(degree)))/2
		diffs[i] = f(xs[i])
	}
	for step := 1; step <= degree; step++ {
		for i := degree; i >= step; i-- {
			diffs[i] = (diffs[i] - diffs[i-1]) / (xs[i] - xs[i-step])
		}
	}
	// Multiply Newton's form out, in place. The conversion keeps Arm from fusing the two operations.
	for i := degree - 1; i >= 0; i-- {
		for j := i; j < degree; j++ {
			diffs[j] -= float64(xs[i] * diffs[j+1])
		}
	}
	coefficients := make([]float32, len(diffs))
	for i, d := range diffs {
		coefficients[i] = float32(d)
	}
	return coefficients
}

// At returns a polynomial's value.
func At(coefficients []float32, x float64) (y float64) {
	for i := len(coefficients) - 1; i >= 0; i-- {
		y = float64(y*x) + float64(coefficients[i])
	}
	return y
}
