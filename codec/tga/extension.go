package tga

import (
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/raster"
)

// A TGA 2.0 file ends with a footer, which may point to an extension area.
const (
	signature  = "TRUEVISION-XFILE.\x00"
	footerSize = 8 + len(signature)

	extensionSize = 495
	softwareAt    = 426
	gammaAt       = 478
	alphaKindAt   = 494

	straightAlpha, premultipliedAlpha = 3, 4
)

// An extension is what matters of the extension area.
type extension struct {
	srgb, premultiplied bool
	alphaMeant          bool // alpha is more than bits that a writer left unused
}

func readExtension(r *io.SectionReader) (extension, error) {
	var footer [footerSize]byte
	var area [extensionSize]byte
	// Only the end of a stream shows whether it has a footer, so look for that a little way on.
	const lookAhead = 4 << 20
	end := raster.Length(r, raster.Arrived(r, 0)+lookAhead) - int64(footerSize)
	if end < headerSize+extensionSize {
		return extension{}, nil
	}
	if err := raster.ReadAt(r, footer[:], end); err != nil {
		return extension{}, err
	}
	at := int64(le.Uint32(footer[:]))
	if string(footer[8:]) != signature || at < headerSize || at+extensionSize > end {
		return extension{}, nil
	}
	if err := raster.ReadAt(r, area[:], at); err != nil || le.Uint16(area[:]) != extensionSize {
		return extension{}, err
	}
	gamma := float64(le.Uint16(area[gammaAt:])) / float64(le.Uint16(area[gammaAt+2:]))
	return extension{
		srgb:          math.Abs(gamma-2.2) < 0.01 || math.Abs(gamma-2.4) < 0.01,
		premultiplied: area[alphaKindAt] == premultipliedAlpha,
		alphaMeant:    area[alphaKindAt] == straightAlpha || area[alphaKindAt] == premultipliedAlpha,
	}, nil
}

// bytes returns an extension area that starts at an offset, and the footer. It has
// no date, so that the same picture always gives the same file.
func (e extension) bytes(offset uint32, hasAlpha bool) []byte {
	b := make([]byte, extensionSize+8, extensionSize+footerSize)
	le.PutUint16(b, extensionSize)
	copy(b[softwareAt:], "texkiln")
	if e.srgb {
		le.PutUint16(b[gammaAt:], 22)
		le.PutUint16(b[gammaAt+2:], 10)
	}
	if e.premultiplied {
		b[alphaKindAt] = premultipliedAlpha
	} else if hasAlpha {
		b[alphaKindAt] = straightAlpha
	}
	le.PutUint32(b[extensionSize:], offset)
	return append(b, signature...)
}
