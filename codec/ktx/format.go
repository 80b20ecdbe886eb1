package ktx

import (
	"fmt"
	"slices"
	"sync"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
)

// An order is an OpenGL format, which names the channels of a texel.
type order struct {
	gl, base uint32
	channels string
	integer  bool
}

const glRed, glRG, glRGB, glRGBA = 0x1903, 0x8227, 0x1907, 0x1908

var orders = [...]order{
	{glRed, glRed, "r", false}, {glRG, glRG, "rg", false}, {glRGB, glRGB, "rgb", false}, {glRGBA, glRGBA, "rgba", false},
	{0x80E0, glRGB, "bgr", false}, {0x80E1, glRGBA, "bgra", false},
	{0x8D94, glRed, "r", true}, {0x8228, glRG, "rg", true}, {0x8D98, glRGB, "rgb", true}, {0x8D99, glRGBA, "rgba", true},
	{0x8D9A, glRGB, "bgr", true}, {0x8D9B, glRGBA, "bgra", true},
	{0x1906, 0x1906, "a", false}, {0x1909, 0x1909, "l", false}, {0x190A, 0x190A, "la", false}, {0x1902, 0x1902, "d", false},
	// OpenGL ES 2 names its sRGB formats here too.
	{0x8C40, glRGB, "rgb", false}, {0x8C42, glRGBA, "rgba", false},
}

// A dataType is an OpenGL type: that of each channel, or of a word that has them all.
type dataType struct {
	gl, size uint32
	kind     pixel.Kind
	packed   []byte // the bits of each channel, in their order
	reversed bool   // the first channel has the lowest bits, and not the highest
}

const glSharedExponent = 0x8C3E

var dataTypes = [...]dataType{
	{gl: 0x1401, size: 1, kind: pixel.Unorm}, {gl: 0x1400, size: 1, kind: pixel.Snorm},
	{gl: 0x1403, size: 2, kind: pixel.Unorm}, {gl: 0x1402, size: 2, kind: pixel.Snorm},
	{gl: 0x1405, size: 4, kind: pixel.Unorm}, {gl: 0x1404, size: 4, kind: pixel.Snorm},
	{gl: 0x140B, size: 2, kind: pixel.Float}, {gl: 0x8D61, size: 2, kind: pixel.Float}, {gl: 0x1406, size: 4, kind: pixel.Float},
	{0x8032, 1, pixel.Unorm, []byte{3, 3, 2}, false}, {0x8362, 1, pixel.Unorm, []byte{3, 3, 2}, true},
	{0x8363, 2, pixel.Unorm, []byte{5, 6, 5}, false}, {0x8364, 2, pixel.Unorm, []byte{5, 6, 5}, true},
	{0x8033, 2, pixel.Unorm, []byte{4, 4, 4, 4}, false}, {0x8365, 2, pixel.Unorm, []byte{4, 4, 4, 4}, true},
	{0x8034, 2, pixel.Unorm, []byte{5, 5, 5, 1}, false}, {0x8366, 2, pixel.Unorm, []byte{5, 5, 5, 1}, true},
	{0x8035, 4, pixel.Unorm, []byte{8, 8, 8, 8}, false}, {0x8367, 4, pixel.Unorm, []byte{8, 8, 8, 8}, true},
	{0x8036, 4, pixel.Unorm, []byte{10, 10, 10, 2}, false}, {0x8368, 4, pixel.Unorm, []byte{10, 10, 10, 2}, true},
	{0x8C3B, 4, pixel.Ufloat, []byte{11, 11, 10}, true}, {glSharedExponent, 4, pixel.Ufloat, []byte{9, 9, 9}, true},
}

// A transfer is how OpenGL is handed uncompressed texels.
type transfer struct {
	order order
	dataType
}

func (t transfer) storage() gpufile.Storage {
	channels := t.order.channels
	switch {
	case t.packed != nil && len(t.packed) != len(channels):
		return gpufile.Storage{}
	case t.gl == glSharedExponent:
		return gpufile.Storage{Format: pixel.RGB9E5}
	case t.order.integer && t.kind == pixel.Unorm:
		t.kind = pixel.Uint
	case t.order.integer && t.kind == pixel.Snorm:
		t.kind = pixel.Sint
	}
	fields := make([]gpufile.Field, len(channels))
	for i := range fields {
		if fields[i] = (gpufile.Field{Name: channels[i], Bits: byte(8 * t.size)}); t.packed != nil {
			fields[i].Bits = t.packed[i]
		}
	}
	if t.packed != nil && !t.reversed {
		slices.Reverse(fields)
	}
	return gpufile.Channels(t.kind, fields)
}

// The internal formats that package pixel does not have, but that are read.
var (
	opaqueBC1 = map[uint32]pixel.Format{0x83F0: pixel.BC1, 0x8C4C: pixel.BC1SRGB}
	// LATC and AMD's 3Dc have the blocks of BC4 and BC5, and bgfx means those by them.
	otherNames = map[uint32]pixel.Format{0x8C70: pixel.BC4, 0x8C71: pixel.BC4S, 0x8C72: pixel.BC5, 0x8C73: pixel.BC5S, 0x87F9: pixel.BC4, 0x87FA: pixel.BC5}
	srgbPlain  = []uint32{0x8C40, 0x8C41, 0x8C42, 0x8C43, 0x8C44, 0x8C45, 0x8C46, 0x8C47, 0x8FBD, 0x8FBE}
)

// srgbForms has the internal formats with the sRGB curve of those formats that have no such tag.
var srgbForms = map[pixel.Format]uint32{pixel.R8: 0x8FBD, pixel.RG8: 0x8FBE, pixel.L8: 0x8C47, pixel.LA8: 0x8C45}

// lacking names the ranges of internal formats that are not read.
var lacking = [...]struct {
	first, last uint32
	name        string
}{
	{0x8C00, 0x8C03, "PVRTC"}, {0x8A54, 0x8A57, "PVRTC"}, {0x9137, 0x9138, "PVRTC2"}, {0x93F0, 0x93F1, "PVRTC2"},
	{0x8C92, 0x8C93, "ATC"}, {0x87EE, 0x87EE, "ATC"}, {0x86B0, 0x86B1, "FXT1"}, {0x8837, 0x8837, "ATI's 3Dc"},
	{0x8B90, 0x8B99, "OpenGL ES's paletted form"}, {0x93C0, 0x93C9, "ASTC with 3D blocks"}, {0x93E0, 0x93E9, "ASTC with 3D blocks"},
	{0x88F0, 0x88F0, "DEPTH24_STENCIL8"}, {0x8CAD, 0x8CAD, "DEPTH32F_STENCIL8"}, {0x8D48, 0x8D48, "STENCIL_INDEX8"},
}

// storage returns how the texels are stored, and the size of the words whose bytes follow the file's order.
func (h *header) storage() (s gpufile.Storage, word int) {
	o := slices.IndexFunc(orders[:], func(o order) bool { return o.gl == h.Format })
	t := slices.IndexFunc(dataTypes[:], func(t dataType) bool { return t.gl == h.Type })
	switch named := fromGL(h.InternalFormat); {
	case named.Compressed():
		s.Format = named
	case opaqueBC1[h.InternalFormat].Valid():
		s.Format, s.Opaque = opaqueBC1[h.InternalFormat], true
	case otherNames[h.InternalFormat].Valid():
		s.Format, s.Borrowed = otherNames[h.InternalFormat], "LATC or 3Dc"
	case o >= 0 && t >= 0:
		s, word = transfer{orders[o], dataTypes[t]}.storage(), int(dataTypes[t].size)
	case h.Type == 0 && named.Class() != pixel.Depth: // bgfx gives only the internal format
		s.Format = transferred(named)
	}
	if slices.Contains(srgbPlain, h.InternalFormat) {
		s.Format, s.Curve = s.Format.WithSRGB(true), recipe.CurveSRGB
	}
	if s.Format.Valid() || s.Lacking != "" {
		return s, word
	}
	for _, l := range lacking {
		if h.InternalFormat >= l.first && h.InternalFormat <= l.last {
			return gpufile.Storage{Lacking: l.name}, 0
		}
	}
	return gpufile.Storage{Lacking: fmt.Sprintf("OpenGL's format %#04x with type %#04x", h.InternalFormat, h.Type)}, 0
}

// fromGL returns the first format that has an internal format.
func fromGL(gl uint32) pixel.Format {
	for f := pixel.Unknown + 1; f.Valid() && gl != 0; f++ {
		if f.Info().GL == gl {
			return f
		}
	}
	return pixel.Unknown
}

// transferred returns f if its internal format settles the order of its channels.
func transferred(f pixel.Format) pixel.Format {
	if t, ok := transfers()[f.WithSRGB(false)]; f == pixel.BGRA8 || ok && t.order.gl == t.order.base {
		return f
	}
	return pixel.Unknown
}

// transfers has the first way to hand over each format that has an internal format.
var transfers = sync.OnceValue(func() map[pixel.Format]transfer {
	all := map[pixel.Format]transfer{}
	for _, o := range orders {
		for _, t := range dataTypes {
			// BGRA8's internal format is an extension that only OpenGL ES has.
			s := transfer{o, t}.storage()
			if _, seen := all[s.Format]; !seen && s.Convert == nil && s.Format.Info().GL != 0 && s.Format != pixel.BGRA8 {
				all[s.Format] = transfer{o, t}
			}
		}
	}
	return all
})

// Nearest returns the format that loses least of f among those that [Encode] stores.
func Nearest(f pixel.Format) pixel.Format {
	_, stored := transfers()[f.WithSRGB(false)]
	switch info := f.Info(); {
	case f == pixel.ETC1SRGB:
		return pixel.ETC1
	case stored || f.Compressed() && info.GL != 0:
		return f
	case f.WithSRGB(false) == pixel.UASTC:
		return pixel.ASTC4x4.WithSRGB(info.SRGB)
	case f.WithSRGB(false) == pixel.ETC1S:
		return pixel.ETC2RGBA.WithSRGB(info.SRGB)
	case f == pixel.DXT2:
		return pixel.BC2
	case f == pixel.DXT4:
		return pixel.BC3
	case f == pixel.LA4:
		return pixel.LA8
	case f == pixel.BGR10A2:
		return pixel.RGB10A2
	case f == pixel.RGB10A2XR:
		return pixel.RGBA16F
	case info.Class == pixel.Depth:
		return pixel.D32F
	case f.IsSigned():
		return pixel.RGBA16S
	case raster.Deep(f):
		return pixel.RGBA16
	}
	return pixel.RGBA8.WithSRGB(f.Info().SRGB)
}
