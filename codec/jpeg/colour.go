package jpeg

// A colourModel says what the components are.
type colourModel int

const (
	grey colourModel = iota
	yCbCr
	rgb
	cmyk // inverted, as Adobe's programs write it and every other reads it
	ycck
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

// convert fills dst with a row of L8 or RGBX8.
func (m colourModel) convert(dst []byte, rows *[maxComponents][]byte) {
	switch width := len(dst) / 4; m {
	case grey:
		copy(dst, rows[0])
	case yCbCr:
		convertYCbCr(dst, rows[0], rows[1], rows[2], width)
	case rgb:
		convertRGB(dst, rows[0], rows[1], rows[2], width)
	case cmyk:
		convertCMYK(dst, rows[0], rows[1], rows[2], rows[3], width)
	case ycck:
		convertYCCK(dst, rows[0], rows[1], rows[2], rows[3], width)
	}
}
