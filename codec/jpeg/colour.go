package jpeg

import (
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/cpu"
)

// A colourModel says what the components are.
type colourModel int

const (
	grey colourModel = iota
	yCbCr
	rgb
	cmyk // inverted, as Adobe's programs write it and every other reads it
	ycck
	fourPlanes // whatever they are
)

// colourModel follows libjpeg, since T.81 leaves the matter open.
func (h *header) colourModel() colourModel {
	c := h.components
	switch {
	case len(c) == 1:
		return grey
	case len(c) == 4 && h.adobe && h.adobeTransform != 0:
		return ycck
	case len(c) == 4:
		return cmyk
	case h.jfif:
		return yCbCr
	case h.adobe && h.adobeTransform == 0, !h.adobe && c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B':
		return rgb
	}
	return yCbCr
}

// convert puts a row of L8 or RGBX8 at the start of dst. It may spoil the rest,
// because whole vectors are quicker than a partial one.
func (m colourModel) convert(dst []byte, rows *[maxComponents][]byte, width int) {
	if m == grey {
		copy(dst[:width], rows[0])
		return
	}
	switch width = min(ceilDiv(width, cpu.MaxLanes)*cpu.MaxLanes, len(dst)/4); m {
	case yCbCr:
		convertYCbCr(dst, rows[0], rows[1], rows[2], width)
	case rgb:
		convertRGB(dst, rows[0], rows[1], rows[2], width)
	case fourPlanes:
		convertRGB(dst, rows[0], rows[1], rows[2], width)
		raster.Spread(dst[3:4*width], 4, rows[3], 1, 1)
	case cmyk:
		convertCMYK(dst, rows[0], rows[1], rows[2], rows[3], width)
	case ycck:
		convertYCCK(dst, rows[0], rows[1], rows[2], rows[3], width)
	}
}
