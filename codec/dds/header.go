package dds

import (
	"encoding/binary"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/texture"
)

const (
	magic         = "DDS "
	headerSize    = 128 // with the magic
	extensionSize = 20
)

// Bits of header.flags.
const (
	flagsRequired  = 0x1007 // caps, height, width and pixel format
	flagPitch      = 0x8
	flagLevels     = 0x20000
	flagLinearSize = 0x80000
	flagDepth      = 0x800000
)

// Bits of header.caps and header.caps2.
const (
	capsAlpha   = 0x2
	capsComplex = 0x8
	capsPalette = 0x100
	capsTexture = 0x1000
	capsMipmap  = 0x400000

	caps2Cube   = 0x200
	caps2Faces  = 0xFC00
	caps2Volume = 0x200000
)

// Values in the DX10 extension.
const (
	dimension1D, dimension2D, dimension3D = 2, 3, 4

	miscCube = 0x4

	alphaModeMask                     = 0x7
	alphaStraight, alphaPremultiplied = 1, 2
)

// A header is DDS_HEADER, and DDS_HEADER_DXT10 if the FourCC is "DX10".
type header struct {
	size, flags, height, width, pitch, depth, levels uint32
	tool                                             uint32 // where NVIDIA's tools sign
	gimp                                             gimpMark
	signed                                           bool // by any tool, in the reserved words
	formatSize                                       uint32
	format                                           pixelFormat
	caps, caps2                                      uint32

	dxgi, dimension, misc, arraySize, misc2 uint32
}

// words returns the header's fields by their position in the file.
func (h *header) words() [(headerSize + extensionSize) / 4]*uint32 {
	f := &h.format
	return [...]*uint32{
		1: &h.size, &h.flags, &h.height, &h.width, &h.pitch, &h.depth, &h.levels,
		8: &h.gimp.name[0], &h.gimp.name[1], &h.gimp.version, &h.gimp.encoding,
		17: &h.tool,
		19: &h.formatSize, &f.flags, &f.fourCC, &f.bits, &f.masks[0], &f.masks[1], &f.masks[2], &f.masks[3],
		27: &h.caps, &h.caps2,
		32: &h.dxgi, &h.dimension, &h.misc, &h.arraySize, &h.misc2,
	}
}

func (h *header) extended() bool { return h.format.usesFourCC() && h.format.fourCC == fourCC("DX10") }

func (h *header) length() int {
	if h.extended() {
		return headerSize + extensionSize
	}
	return headerSize
}

func readHeader(r *io.SectionReader) (*header, error) {
	var b [headerSize + extensionSize]byte
	if err := raster.ReadPart(r, "the header", b[:headerSize], 0); err != nil {
		return nil, err
	}
	if !Match(b[:]) {
		return nil, texture.Invalidf("this is not a DDS file")
	}
	const reservedAt, reservedSize = 32, 44
	h := &header{signed: [reservedSize]byte(b[reservedAt:]) != [reservedSize]byte{}}
	if h.parse(b[:]); !h.extended() {
		return h, nil
	}
	err := raster.ReadPart(r, "the DX10 header", b[headerSize:], headerSize)
	h.parse(b[:])
	return h, err
}

func (h *header) parse(b []byte) {
	for i, word := range h.words() {
		if word != nil {
			*word = binary.LittleEndian.Uint32(b[4*i:])
		}
	}
}

func (h *header) bytes() []byte {
	b := make([]byte, headerSize+extensionSize)
	copy(b, magic)
	h.put(b)
	return b[:h.length()]
}

// put stores the header's fields, and leaves the reserved words that it does not know.
func (h *header) put(b []byte) {
	for i, word := range h.words() {
		if word != nil && 4*i < h.length() {
			binary.LittleEndian.PutUint32(b[4*i:], *word)
		}
	}
}

func fourCC(code string) uint32 { return binary.LittleEndian.Uint32([]byte(code)) }
