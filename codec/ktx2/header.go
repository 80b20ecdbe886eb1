package ktx2

import (
	"bytes"
	"encoding/binary"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
)

var le = binary.LittleEndian

const identifier = "\xABKTX 20\xBB\r\n\x1A\n"

// Match reports whether a file that starts with head is a KTX 2.0 file.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte(identifier)) }

// The supercompression schemes.
const schemeNone, schemeBasisLZ, schemeZstd, schemeZlib = 0, 1, 2, 3

// The keys that bear on the texels.
const orientationKey, swizzleKey = gpufile.OrientationKey, "KTXswizzle"

const headerSize, levelSize = 80, 24

// A header starts the file.
type header struct {
	Identifier         [len(identifier)]byte
	VkFormat, TypeSize uint32
	gpufile.Size
	Scheme                           uint32
	DescriptorOffset, DescriptorSize uint32
	KeysOffset, KeysSize             uint32
	GlobalOffset, GlobalSize         uint64
}

// A level says where one level of every item is. One for each follows the header.
type level struct{ Offset, Size, PlainSize uint64 }
