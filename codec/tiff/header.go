package tiff

import (
	"errors"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/ifd"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// The fields that are read (TIFF 6.0, appendix A).
const (
	tagNewSubfileType, tagSubfileType               ifd.Tag = 254, 255
	tagWidth, tagHeight, tagBits, tagCompression    ifd.Tag = 256, 257, 258, 259
	tagPhotometric, tagFillOrder, tagSamples        ifd.Tag = 262, 266, 277
	tagStripOffsets, tagRowsPerStrip, tagStripSizes ifd.Tag = 273, 278, 279
	tagPlanar, tagT4Options, tagPredictor           ifd.Tag = 284, 292, 317
	tagColorMap, tagTileWidth, tagTileHeight        ifd.Tag = 320, 322, 323
	tagTileOffsets, tagTileSizes                    ifd.Tag = 324, 325
	tagInkSet, tagJPEGTables, tagProfile            ifd.Tag = 332, 347, 34675
	tagLumaWeights, tagSubsampling                  ifd.Tag = 529, 530
	tagReferenceLevels                              ifd.Tag = 532
	tagExtraSamples, tagSampleFormat                ifd.Tag = 338, 339
)

// Values of the fields.
const (
	whiteIsZero, blackIsZero, rgb, indexed = 0, 1, 2, 3 // photometric
	cmyk, yCbCr                            = 5, 6
	unsigned, float, undefined             = 1, 3, 4 // sample format
	unnamed, premultiplied                 = 0, 1    // extra samples
	differences, floatDifferences          = 2, 3    // predictor
)

const maxSamples = 16

// otherColours names the photometric interpretations that are not read.
var otherColours = map[int]string{4: "a mask", 8: "CIE Lab", 9: "ICC Lab", 32803: "camera raw", 32844: "LogL", 32845: "LogLuv"}

// A header says how the samples of a picture are stored.
type header struct {
	width, height          int
	samples, bits, kind    int
	photometric, predictor int
	extra                  int // what the first sample after the colours is
	planar, bigEndian      bool
	// padded says that the samples come with a fourth after the three of colour, as RGB does from a JPEG.
	padded bool
	chroma *chroma // nil unless the samples come as YCbCr
}

func readHeader(d *ifd.Directory, s scheme) (header, error) {
	h := header{
		width: d.Value(tagWidth, 0), height: d.Value(tagHeight, 0),
		samples: d.Value(tagSamples, 1), bits: d.Value(tagBits, 1), kind: d.Value(tagSampleFormat, unsigned),
		photometric: d.Value(tagPhotometric, blackIsZero), predictor: 1,
		extra: d.Value(tagExtraSamples, unnamed), planar: d.Value(tagPlanar, 1) == 2, bigEndian: d.BigEndian,
	}
	if s.predicts {
		h.predictor = d.Value(tagPredictor, 1)
	}
	if h.kind == undefined { // which section 19 says to read as if the field were absent
		h.kind = unsigned
	}
	depths := []int{1, 2, 4, 8, 16, 32}
	switch {
	case s.decodesColour || h.photometric == yCbCr:
		depths = []int{8}
	case h.photometric == cmyk:
		depths = []int{8, 16}
	case h.kind == float:
		depths = depths[4:]
	case h.photometric == indexed:
		depths = depths[:4]
	}
	mixed := len(slices.Compact(d.Values(tagBits, maxSamples))) > 1
	switch {
	case d.Err() != nil:
		return h, d.Err()
	case otherColours[h.photometric] != "":
		return h, texture.Unsupportedf("a TIFF in %s is not supported", otherColours[h.photometric])
	case h.photometric > yCbCr || h.kind == float && (h.photometric != blackIsZero && h.photometric != rgb || s.decodesColour):
		return h, texture.Unsupportedf("photometric interpretation %d is not supported with sample format %d", h.photometric, h.kind)
	case h.kind != unsigned && h.kind != float:
		return h, texture.Unsupportedf("only unsigned and floating-point samples are supported, not sample format %d", h.kind)
	case mixed:
		return h, texture.Unsupportedf("samples of different sizes are not supported")
	case !slices.Contains(depths, h.bits):
		return h, texture.Unsupportedf("samples of %d bits are not supported in this kind of TIFF", h.bits)
	case h.samples < h.colours() || h.samples > maxSamples:
		return h, texture.Unsupportedf("%d samples a texel is outside %d to %d", h.samples, h.colours(), maxSamples)
	case h.predictor > floatDifferences || h.predictor > 1 && h.bits < 8:
		return h, texture.Unsupportedf("predictor %d is not supported with samples of %d bits", h.predictor, h.bits)
	case h.photometric == cmyk && d.Value(tagInkSet, 1) != 1:
		return h, texture.Unsupportedf("inks other than CMYK are not supported")
	}
	h.padded = s.decodesColour && !h.planar && h.samples == 3
	var err error
	if h.photometric == yCbCr && !h.padded {
		h.chroma, err = readChroma(d, &h)
	}
	return h, err
}

// perTexel returns how many samples a decompressed row has of each texel.
func (h *header) perTexel() int {
	switch {
	case h.planar:
		return 1
	case h.padded:
		return 4
	}
	return h.samples
}

// nextPage returns the picture that follows that of d, if any, other than a
// smaller copy or a mask (TIFF 6.0, section 8). Damage there does the first no harm.
func nextPage(d *ifd.Directory) (*ifd.Directory, error) {
	const reducedOrMask, reduced = 1 | 4, 2
	const mostCopies = 64 // which also ends a loop
	for range mostCopies {
		var err error
		if d, err = d.Next(); errors.Is(err, texture.ErrInvalid) {
			break
		} else if d == nil || err != nil {
			return nil, err
		}
		if d.Value(tagNewSubfileType, 0)&reducedOrMask == 0 && d.Value(tagSubfileType, 0) != reduced && d.Value(tagWidth, 0) > 0 {
			return d, nil
		}
	}
	return nil, nil
}

func (h *header) colours() int {
	switch h.photometric {
	case rgb, yCbCr:
		return 3
	case cmyk:
		return 4
	}
	return 1
}

func (h *header) hasAlpha() bool { return h.samples > h.colours() }

// associated reports whether the colours are multiplied by alpha.
func (h *header) associated() bool {
	return h.hasAlpha() && h.extra == premultiplied && h.photometric != indexed
}

// A layout is a delivered format, and the sample that fills each of its channels.
// CMYK keeps all of its channels until a band is complete.
type layout struct {
	format  pixel.Format
	sources []int
	opaque  string // the last channel, if no sample fills it
}

func (h *header) layout() layout {
	l := layout{sources: []int{0, 1, 2, 3}[:h.colours()]}
	switch {
	case h.photometric == cmyk && h.bits == 16:
		l.format = pixel.RGBA16
	case h.photometric == cmyk && h.hasAlpha():
		l.format = pixel.RGBA8
	case h.photometric == cmyk:
		l.format = pixel.RGBX8
	case h.padded && h.colours() == 3:
		l.format, l.sources = pixel.RGBX8, []int{0, 1, 2, 3}
	case h.kind == float && h.bits == 16:
		l.format, l.opaque = pixel.RGBA16F, "\x00\x3C"
	case h.kind == float:
		l.format, l.opaque = pixel.RGBA32F, "\x00\x00\x80\x3F"
	case h.bits > 8 && h.samples > 1:
		l.format, l.opaque = pixel.RGBA16, "\xFF\xFF"
	case h.bits > 8:
		l.format = pixel.L16
	default:
		alpha := min(h.samples-h.colours(), 1)
		l.format = [...][2]pixel.Format{
			{pixel.L8, pixel.LA8}, {pixel.L8, pixel.LA8}, {pixel.RGB8, pixel.RGBA8}, {pixel.P8, pixel.PA8}, yCbCr: {pixel.RGB8, pixel.RGBA8},
		}[h.photometric][alpha]
	}
	if l.opaque != "" && h.colours() == 1 {
		l.sources = []int{0, 0, 0}
	}
	if h.hasAlpha() {
		l.sources, l.opaque = append(l.sources, h.colours()), ""
	}
	return l
}

func (h *header) describe(d *ifd.Directory, format pixel.Format, quirks *quirk.List) (texture.Desc, error) {
	desc := raster.Picture(format, h.width, h.height)
	desc.Premultiplied = h.associated() && h.kind == float // integers are divided as they are read
	if h.hasAlpha() && h.extra == unnamed {
		quirks.Add(quirk.UnnamedAlpha) // as Photoshop saves its "Alpha 1"
	}
	if h.samples > h.colours()+1 {
		quirks.Add(quirk.ChannelsAfterAlpha)
	}
	if h.photometric == cmyk {
		quirks.Add(quirk.CMYK)
	}
	if h.photometric != indexed {
		return desc, nil
	}
	entries := 1 << h.bits
	colours := d.Values(tagColorMap, 3*entries)
	if d.Err() != nil {
		return desc, d.Err()
	}
	if len(colours) < 3*entries {
		return desc, texture.Invalidf("the colour map has %d values, but needs %d", len(colours), 3*entries)
	}
	desc.Palette = pixel.NewPalette()
	for i, value := range colours {
		desc.Palette[i%entries][i/entries] = byte(value >> 8)
	}
	return desc, nil
}
