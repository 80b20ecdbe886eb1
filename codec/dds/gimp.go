package dds

import (
	"github.com/texkiln/texkiln/codec/internal/remap"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
)

// A gimpMark is what GIMP writes in the first reserved words of a header.
type gimpMark struct {
	name              [2]uint32
	version, encoding uint32
}

// gimpEncodings are the ways in which GIMP spreads a colour over four channels,
// so that less of it is lost in BC3.
var gimpEncodings = [...]struct {
	code, name string
	encoding   remap.Encoding
}{
	{"YCG1", "YCoCg", remap.YCoCg},
	{"YCG2", "scaled YCoCg", remap.ScaledYCoCg},
	{"AEXP", "a product with alpha", remap.AlphaExponent},
}

// apply returns the encoding that the mark gives to texels of a format.
func (m gimpMark) apply(f pixel.Format, quirks *quirk.List) remap.Encoding {
	const lastWithExchangedBC5 = 3<<16 | 9<<8 | 90
	if m.name != [2]uint32{fourCC("GIMP"), fourCC("-DDS")} {
		return remap.RGBA
	}
	// Old versions of GIMP's plug-in exchanged the two channels of BC5. Artists made up for
	// that by hand or in the shader, so it is reported here but not undone.
	if f == pixel.BC5 && m.version > 0 && m.version <= lastWithExchangedBC5 {
		quirks.Add(quirk.GIMPBC5)
	}
	for _, e := range gimpEncodings {
		if m.encoding == fourCC(e.code) && (f == pixel.BC3 || f == pixel.BGRA8 || f == pixel.RGBA8) {
			quirks.Add(quirk.GIMPColours, e.name)
			return e.encoding
		}
	}
	return remap.RGBA
}
