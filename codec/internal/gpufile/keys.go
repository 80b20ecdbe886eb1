package gpufile

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// OrientationKey says which way the axes of a KTX or a KTX2 run.
const OrientationKey = "KTXorientation"

// ReadKeys reads a file's metadata.
func ReadKeys(r *io.SectionReader, offset int64, size uint32) ([]byte, error) {
	const limit = 16 << 20
	if err := raster.Need(r, "the key/value data", offset, int64(size)); err != nil {
		return nil, err
	}
	if size > limit {
		return nil, texture.Unsupportedf("%d bytes of key/value data is past the limit of %d", size, limit)
	}
	keys, err := alloc.Dirty(int64(size))
	if err != nil {
		return nil, err
	}
	return keys, raster.ReadAt(r, keys, offset)
}

// FindKey returns the text that the key/value data of a KTX or a KTX2 has for a key.
func FindKey(data []byte, order binary.ByteOrder, key string) string {
	for len(data) >= 4 && uint64(order.Uint32(data)) <= uint64(len(data)-4) {
		size := int(order.Uint32(data))
		if value, ok := bytes.CutPrefix(data[4:4+size], []byte(key+"\x00")); ok {
			return string(bytes.TrimRight(value, "\x00"))
		}
		data = data[min(4+(size+3)&^3, len(data)):]
	}
	return ""
}

// AppendKey adds a key and its text to such data.
func AppendKey(data []byte, key, value string) []byte {
	data = le.AppendUint32(data, uint32(len(key)+len(value)+2))
	data = append(data, key+"\x00"+value+"\x00"...)
	return append(data, make([]byte, -len(data)&3)...)
}
