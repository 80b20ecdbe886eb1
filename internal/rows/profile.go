package rows

import (
	"math"

	"github.com/texkiln/texkiln/internal/polynomial"
)

// A Profile takes colour from another space to the linear light of sRGB.
type Profile struct {
	// Curves take red, green and blue to linear light. They are nil if that is what is stored.
	Curves [3]func(float64) float64
	// Matrix has a row for each of sRGB's primaries.
	Matrix [9]float32
}

// Stages returns the stages that apply the profile.
func (p *Profile) Stages() (stages Stages) {
	if p.Curves[0] != nil {
		tables := make([]float32, 0, 3*(curveSteps+1))
		for _, curve := range p.Curves {
			for step := range curveSteps + 1 {
				tables = append(tables, float32(curve(float64(step)/curveSteps)))
			}
		}
		stages = append(stages, func(data []float32, pitch, n int) { followCurves(data, pitch, tables, n) })
	}
	return append(stages, func(data []float32, pitch, n int) { mixColors(data, pitch, p.Matrix[:], n) })
}

// Bytes returns one kernel that takes RGBA8 through the profile and the sRGB curve.
// It is nil unless one polynomial follows all three curves closely enough.
func (p *Profile) Bytes() func(dst, src []byte, n int) {
	// Near black, this much light is two fifths of a step of sRGB.
	const tolerance = 1.2e-4
	if p.Curves[0] == nil {
		return nil
	}
	// Rounding keeps the last bits of math.Pow, which differ between processors, out of the result.
	red := func(code float64) float64 { return float64(float32(p.Curves[0](code / 255))) }
	// The foot of sRGB's curve ends at code 10. A pure power has none, or is nearly straight for a few codes.
	for _, knee := range [...]float64{10, 1, 3} {
		curve, slope := polynomial.Fit(red, knee+1, 255, curveDegree), red(knee)/knee
		fits := true
		for code := 1.0; code <= 255 && fits; code += 1 + math.Floor(code/8) {
			light := slope * code
			if code > knee {
				light = polynomial.At(curve, code)
			}
			for _, exact := range p.Curves {
				fits = fits && math.Abs(light-exact(code/255)) < tolerance
			}
		}
		if fits {
			return func(dst, src []byte, n int) {
				recolorBytes(dst, src, curve, float32(slope), float32(knee), p.Matrix[:], n)
			}
		}
	}
	return nil
}
