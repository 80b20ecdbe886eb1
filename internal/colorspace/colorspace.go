// Package colorspace works out how colour gets to sRGB from the space that a file
// declares: an ICC profile, or primaries and a curve.
package colorspace

import (
	"fmt"
	"math"

	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/texture"
)

// UnknownTransfer is the number in H.273 for a curve that it does not list.
const UnknownTransfer = 2

type curve = func(float64) float64

// ToSRGB returns the way from a space to sRGB, or nil if that would change no colour by
// a step of eight bits. Floats are linear light whatever the space's curve is. The
// error names a space that cannot be converted.
func ToSRGB(space texture.Space, floats bool) (*rows.Profile, error) {
	if space == (texture.Space{}) {
		return nil, nil
	}
	describe := describeByNumbers
	if space.Profile != "" {
		describe = describeByProfile
	}
	d, err := describe(space)
	if err != nil {
		return nil, err
	}
	if floats {
		d.curves = [3]curve{}
	}
	mix := toXYZ(bt709).inverse().times(d.toXYZ)
	if mix.isNearIdentity() && (floats || d.hasSRGBCurves()) {
		return nil, nil
	}
	if d.grey {
		return nil, fmt.Errorf("the grey profile %q", d.name)
	}
	p := &rows.Profile{Curves: d.curves}
	for i := range p.Matrix {
		p.Matrix[i] = float32(mix[i/3][i%3])
	}
	return p, nil
}

// A description is a space as curves and a matrix.
type description struct {
	name   string
	grey   bool
	curves [3]curve
	// toXYZ takes linear light to CIE XYZ under D50, which is where ICC profiles meet.
	toXYZ matrix
}

func (d *description) hasSRGBCurves() bool {
	const halfStep = 0.5 / 255
	for x := 1.0 / 32; x < 1; x += 1.0 / 16 {
		least, most := srgbCurve(x-halfStep), srgbCurve(x+halfStep)
		for _, c := range d.curves {
			if light := c(x); light < least || light > most {
				return false
			}
		}
	}
	return true
}

func describeByNumbers(space texture.Space) (d description, err error) {
	if space.Primaries == (texture.Primaries{}) {
		space.Primaries = bt709
	}
	if d.toXYZ = toXYZ(space.Primaries); space.Primaries == Unknown || !d.toXYZ.isFinite() {
		return d, fmt.Errorf("primaries that are not known")
	}
	var c curve
	switch space.Transfer {
	// Browsers show the curves of video cameras, 1, 6, 14 and 15, as sRGB.
	case 0, 1, 6, 13, 14, 15:
		c = srgbCurve
	case 4:
		c = gamma(2.2)
	case 5:
		c = gamma(2.8)
	case 8:
		c = gamma(1)
	case 16:
		return d, fmt.Errorf("the PQ curve of BT.2100")
	case 18:
		return d, fmt.Errorf("the HLG curve of BT.2100")
	case UnknownTransfer:
		return d, fmt.Errorf("a curve that is not known, such as a camera's logarithmic one")
	default:
		return d, fmt.Errorf("curve %d of H.273", space.Transfer)
	}
	if full, black, white := c, float64(space.Black), float64(space.White); white > black {
		c = func(x float64) float64 { return full(min(max((x-black)/(white-black), 0), 1)) }
	}
	d.curves = [3]curve{c, c, c}
	return d, nil
}

func gamma(exponent float64) curve { return func(x float64) float64 { return math.Pow(x, exponent) } }

func srgbCurve(x float64) float64 {
	if x <= 0.04045 {
		return x / 12.92
	}
	return math.Pow((x+0.055)/1.055, 2.4)
}
