// Package ktx2 reads and writes Khronos's KTX 2.0 files, plain or compressed
// with Zstandard. It also reads those compressed with zlib.
package ktx2

import (
	"bytes"
	"encoding/binary"
)

var le = binary.LittleEndian

const identifier = "\xABKTX 20\xBB\r\n\x1A\n"

// Match reports whether a file that starts with head is a KTX 2.0 file.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte(identifier)) }

// The supercompression schemes.
const schemeNone, schemeBasisLZ, schemeZstd, schemeZlib = 0, 1, 2, 3

// The keys that bear on the texels.
const orientationKey, swizzleKey = "KTXorientation", "KTXswizzle"

const headerSize, levelSize = 80, 24

// A header starts the file. A Height, Depth or Layers of zero means that the
// texture does not have that dimension.
type header struct {
	Identifier                       [len(identifier)]byte
	VkFormat, TypeSize               uint32
	Width, Height, Depth             uint32
	Layers, Faces, Levels            uint32
	Scheme                           uint32
	DescriptorOffset, DescriptorSize uint32
	KeysOffset, KeysSize             uint32
	GlobalOffset, GlobalSize         uint64
}

// A level says where one level of every item is. One for each follows the header.
type level struct{ Offset, Size, PlainSize uint64 }

// findKey returns the text that the key/value data has for a key.
func findKey(data []byte, key string) string {
	for len(data) >= 4 && uint64(le.Uint32(data)) <= uint64(len(data)-4) {
		size := int(le.Uint32(data))
		if value, ok := bytes.CutPrefix(data[4:4+size], []byte(key+"\x00")); ok {
			return string(bytes.TrimRight(value, "\x00"))
		}
		data = data[min(4+(size+3)&^3, len(data)):]
	}
	return ""
}

func appendKey(data []byte, key, value string) []byte {
	data = le.AppendUint32(data, uint32(len(key)+len(value)+2))
	data = append(data, key+"\x00"+value+"\x00"...)
	return append(data, make([]byte, -len(data)&3)...)
}
