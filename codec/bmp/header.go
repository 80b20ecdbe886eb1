package bmp

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var le = binary.LittleEndian

// The sizes of the headers.
const (
	fileHeaderSize = 14
	coreSize       = 12 // OS/2 1.x
	infoSize       = 40
	v2Size, v3Size = 52, 56 // with colour masks, and with an alpha mask too
	os2Size        = 64     // OS/2 2.x, which may stop after any field from the 16th byte
	v4Size, v5Size = 108, 124
)

// The kinds of compression.
const (
	plain, rle8, rle4, bitFields = 0, 1, 2, 3
	jpeg, png, alphaBitFields    = 4, 5, 6
	// OS/2 gave these two the numbers of bitFields and jpeg.
	huffman, rle24 = -3, -4
)

// blockFormats are the FourCCs that Microsoft's flight simulators give as the compression.
var blockFormats = map[string]pixel.Format{"DXT1": pixel.BC1, "DXT3": pixel.BC2, "DXT5": pixel.BC3}

// Match reports whether a file that starts with head is a BMP.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte("BM")) }

// MatchDIB reports whether a file that starts with head is a BMP without its file header.
func MatchDIB(head []byte) bool {
	if len(head) < 16 || !slices.Contains([]uint32{coreSize, infoSize, v2Size, v3Size, os2Size, v4Size, v5Size}, le.Uint32(head)) {
		return false
	}
	planesAt := 12
	if le.Uint32(head) == coreSize {
		planesAt = 8
	}
	return le.Uint16(head[planesAt:]) <= 1
}

type header struct {
	width, height int
	bottomUp      bool
	bits          int
	compression   int
	masks         raster.Masks
	blocks        pixel.Format // if the compression is a FourCC

	paletteAt, texelsAt int64
	entries, entrySize  int // of the palette
}

func readHeader(r *io.SectionReader, quirks *quirk.List) (header, error) {
	var file [fileHeaderSize + 4]byte
	if err := raster.ReadPart(r, "the header", file[:], 0); err != nil {
		return header{}, err
	}
	start := int64(0)
	if Match(file[:]) {
		start = fileHeaderSize
	}
	size := int64(le.Uint32(file[start:]))
	if size != coreSize && (size < 16 || size > v5Size) {
		return header{}, texture.Invalidf("no BMP has a header of %d bytes", size)
	}
	var b [v5Size]byte
	if err := raster.ReadPart(r, "the header", b[:size], start); err != nil {
		return header{}, err
	}
	h := parse(&b, size)
	h.paletteAt = start + size
	if h.compression == bitFields || h.compression == alphaBitFields {
		// The masks are at one place, whether inside the header or after it.
		end := int64(v2Size)
		if h.compression == alphaBitFields || size >= v3Size && size != os2Size {
			end = v3Size
		}
		if err := raster.ReadPart(r, "the header", b[:end], start); err != nil {
			return header{}, err
		}
		for i := range (end - infoSize) / 4 {
			h.masks[i] = le.Uint32(b[infoSize+4*i:])
		}
		h.compression, h.paletteAt = bitFields, start+max(size, end)
	}
	h.texelsAt = h.paletteAt + int64(h.entries)*int64(h.entrySize)
	if offset := int64(le.Uint32(file[10:])); start > 0 && offset >= h.paletteAt {
		h.texelsAt = offset
		h.entries = int(min(int64(h.entries), (offset-h.paletteAt)/int64(h.entrySize)))
	} else if usual := h.mostEntries(); h.entries > usual && !h.fits(r) {
		// With no offset to go by, junk in the count of colours would hide the texels.
		quirks.Add(quirk.AbsentPalette, h.entries)
		h.entries, h.texelsAt = usual, h.paletteAt+int64(usual*h.entrySize)
	}
	return h, nil
}

// mostEntries returns how many colours of a palette the texels can pick from.
func (h header) mostEntries() int {
	if h.bits > 0 && h.bits <= 8 {
		return 1 << h.bits
	}
	return 0
}

// fits reports whether the file is long enough for rows at texelsAt, if they are plain.
func (h header) fits(r *io.SectionReader) bool {
	if h.compression != plain && h.compression != bitFields {
		return raster.Need(r, "the palette", 0, h.texelsAt) == nil
	}
	_, pitch := rowSize(h.width, h.bits)
	return raster.Need(r, "the picture", h.texelsAt, int64(pitch)*int64(h.height)) == nil
}

// parse reads the fields of a header of some size, which b holds, padded with zeros.
func parse(b *[v5Size]byte, size int64) header {
	h := header{bottomUp: true, entrySize: 4}
	if size == coreSize {
		h.width, h.height, h.bits = int(le.Uint16(b[4:])), int(le.Uint16(b[6:])), int(le.Uint16(b[10:]))
		h.entrySize = 3
	} else {
		height := int64(int32(le.Uint32(b[8:])))
		h.width, h.height, h.bottomUp = int(int32(le.Uint32(b[4:]))), raster.Count(max(height, -height)), height > 0
		h.bits, h.compression = int(le.Uint16(b[14:])), raster.Count(int64(le.Uint32(b[16:])))
		h.entries, h.blocks = raster.Count(int64(le.Uint32(b[32:]))), blockFormats[string(b[16:20])]
	}
	if h.compression == bitFields && h.bits == 1 || h.compression == jpeg && h.bits == 24 && size <= os2Size {
		h.compression = -h.compression
	}
	h.entries = cmp.Or(h.entries, h.mostEntries())
	return h
}

// check reports why the compression and the bit count cannot be read.
func (h header) check() error {
	if h.blocks.Valid() {
		return nil
	}
	var depths []int
	switch h.compression {
	case plain:
		depths = []int{1, 2, 4, 8, 16, 24, 32}
	case bitFields:
		depths = []int{16, 24, 32}
	case rle4:
		depths = []int{4}
	case rle8:
		depths = []int{8}
	case rle24:
		depths = []int{24}
	case huffman:
		return texture.Unsupportedf("OS/2's Huffman coding is not supported")
	default:
		return texture.Unsupportedf("BMP compression %d is not supported", h.compression)
	}
	if h.bits == 64 {
		return texture.Unsupportedf("a BMP of 64 bits a texel is not supported")
	}
	if !slices.Contains(depths, h.bits) {
		return texture.Invalidf("no BMP with compression %d has %d bits a texel", h.compression, h.bits)
	}
	return nil
}

// rowSize returns the bytes in a row, without and with its padding.
func rowSize(width, bits int) (size, pitch int) {
	size = int((int64(width)*int64(bits) + 7) / 8)
	return size, (size + 3) &^ 3
}
