package pvr

import (
	"fmt"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
)

// numbered has the formats that a number names, each with the one that signed channels make of it.
var numbered = map[uint32]struct{ plain, signed pixel.Format }{
	6: {plain: pixel.ETC1}, 7: {plain: pixel.BC1}, 8: {plain: pixel.DXT2}, 9: {plain: pixel.BC2}, 10: {plain: pixel.DXT4}, 11: {plain: pixel.BC3},
	12: {pixel.BC4, pixel.BC4S}, 13: {pixel.BC5, pixel.BC5S}, 14: {pixel.BC6H, pixel.BC6HS}, 15: {plain: pixel.BC7},
	16: {plain: pixel.UYVY}, 17: {plain: pixel.YUY2}, 19: {plain: pixel.RGB9E5}, 20: {plain: pixel.RGBG8}, 21: {plain: pixel.GRGB8},
	22: {plain: pixel.ETC2RGB}, 23: {plain: pixel.ETC2RGBA}, 24: {plain: pixel.ETC2RGBA1},
	25: {pixel.EACR11, pixel.EACR11S}, 26: {pixel.EACRG11, pixel.EACRG11S},
}

// ASTC's footprints have the numbers from firstASTC on.
const firstASTC = 27

var footprints = [...][2]int{{4, 4}, {5, 4}, {5, 5}, {6, 5}, {6, 6}, {8, 5}, {8, 6}, {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}}

// lacking names the ranges of numbers that are not read.
var lacking = [...]struct {
	first, last uint32
	name        string
}{
	{0, 3, "PVRTC"}, {4, 5, "PVRTC2"}, {18, 18, "black and white of one bit"}, {41, 50, "ASTC with 3D blocks"},
	{51, 51, "Basis Universal ETC1S"}, {52, 52, "Basis Universal UASTC"}, {53, 53, "RGBM"}, {54, 54, "RGBD"}, {55, 58, "PVRTC HDR"},
}

// kinds has the meaning of each channel type: four for bytes, shorts and words, and then two of floats.
var kinds = append(slices.Repeat([]pixel.Kind{pixel.Unorm, pixel.Snorm, pixel.Uint, pixel.Sint}, 3), pixel.Float, pixel.Ufloat)

func (h *header) storage() gpufile.Storage {
	if h.ChannelType >= uint32(len(kinds)) {
		return gpufile.Storage{Lacking: fmt.Sprint("PVR's channel type ", h.ChannelType)}
	}
	find := h.byChannels
	if h.Bits == [4]byte{} {
		find = h.byNumber
	}
	s := find(kinds[h.ChannelType])
	if h.Space == spaceSRGB && !s.Format.IsFloat() {
		s.Format, s.Curve = s.Format.WithSRGB(true), recipe.CurveSRGB
	}
	return s
}

func (h *header) byNumber(kind pixel.Kind) gpufile.Storage {
	number := le.Uint32(h.Names[:])
	switch f := numbered[number]; {
	case f.signed.Valid() && (kind.IsSigned() || kind == pixel.Float):
		return gpufile.Storage{Format: f.signed}
	case f.plain.Valid():
		return gpufile.Storage{Format: f.plain}
	case number-firstASTC < uint32(len(footprints)):
		block := footprints[number-firstASTC]
		return gpufile.Storage{Format: pixel.ASTC(block[0], block[1], kind.IsFloat())}
	}
	for _, l := range lacking {
		if number >= l.first && number <= l.last {
			return gpufile.Storage{Lacking: l.name}
		}
	}
	return gpufile.Storage{Lacking: fmt.Sprint("PVR's format ", number)}
}

func (h *header) byChannels(kind pixel.Kind) gpufile.Storage {
	var fields []gpufile.Field
	packed := false
	for i, name := range h.Names {
		if name == 'i' { // intensity
			name = 'l'
		}
		if h.Bits[i] > 0 {
			fields, packed = append(fields, gpufile.Field{Name: name, Bits: h.Bits[i]}), packed || h.Bits[i]%8 != 0
		}
	}
	// Whole bytes are listed as they lie in memory, and the fields of a word from its highest bit.
	if packed {
		slices.Reverse(fields)
	}
	return gpufile.Channels(kind, fields)
}
