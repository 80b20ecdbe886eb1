package jpeg

import "github.com/texkiln/texkiln/pixel"

// SetColours is for a picture inside a file that says itself what the components are, as a
// TIFF does. It must come before the first row. Unless there are three of YCbCr, they
// are then delivered as they are stored, in L8, RGBX8 or RGBA8. It returns how many there are.
func (d *Reader) SetColours(isYCbCr bool) (components int) {
	switch components = len(d.entropy.components); {
	case components == 4:
		d.model, d.desc.Format = fourPlanes, pixel.RGBA8
	case components == 3 && isYCbCr:
		d.model = yCbCr
	case components == 3:
		d.model = rgb
	}
	return components
}
