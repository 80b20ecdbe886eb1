package ifd

import (
	"encoding/binary"
	"slices"
)

// A Field is one that is to be written.
type Field struct {
	tag    Tag
	kind   uint16
	count  int
	stored []byte
}

var le = binary.LittleEndian

// Shorts returns a field of 16-bit values.
func Shorts(tag Tag, values ...uint16) Field {
	f := Field{tag: tag, kind: 3, count: len(values)}
	for _, v := range values {
		f.stored = le.AppendUint16(f.stored, v)
	}
	return f
}

// Long returns a field of one 32-bit value.
func Long(tag Tag, value uint32) Field { return Field{tag, 4, 1, le.AppendUint32(nil, value)} }

// Header returns the start of a little-endian structure, whose first directory has some
// fields. They must be in the order of their tags. With srgb, an Exif directory says so.
func Header(fields []Field, srgb bool) []byte {
	file := []byte("II*\x00....")
	if srgb {
		fields = append(slices.Clone(fields), Long(tagExif, uint32(len(file))))
		file = appendDirectory(file, []Field{Shorts(tagColorSpace, spaceSRGB)})
	}
	le.PutUint32(file[4:], uint32(len(file)))
	return appendDirectory(file, fields)
}

// appendDirectory adds a directory that has no successor, and then the values that do not fit in it.
func appendDirectory(file []byte, fields []Field) []byte {
	const entrySize, word = 12, 4
	file = le.AppendUint16(file, uint16(len(fields)))
	end := len(file) + entrySize*len(fields) + word
	var long []byte
	for _, f := range fields {
		var value [word]byte
		if copy(value[:], f.stored) < len(f.stored) {
			le.PutUint32(value[:], uint32(end+len(long)))
			long = append(long, f.stored...)
		}
		file = le.AppendUint32(le.AppendUint16(le.AppendUint16(file, uint16(f.tag)), f.kind), uint32(f.count))
		file = append(file, value[:]...)
	}
	return append(le.AppendUint32(file, 0), long...)
}
