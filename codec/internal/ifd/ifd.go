// Package ifd reads the image file directories of a TIFF structure, which is
// also the form of Exif data.
package ifd

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// An entry is a tag, a type, a count, and four bytes that hold the values or their offset.
const entrySize = 12

// valueSizes are the bytes in the types BYTE, SHORT and LONG.
var valueSizes = [...]int{1: 1, 3: 2, 4: 4}

// A Tag names a field.
type Tag uint16

// A Directory holds fields. Offsets count from the start of its file.
type Directory struct {
	BigEndian bool

	order   binary.ByteOrder
	file    *io.SectionReader
	offset  int64
	entries []byte
	err     error
}

// Read reads the header at the start of r, and the directory that it points to.
func Read(r *io.SectionReader) (*Directory, error) {
	var b [8]byte
	if err := raster.ReadPart(r, "the header", b[:], 0); err != nil {
		return nil, err
	}
	d := &Directory{BigEndian: b[0] == 'M', order: binary.LittleEndian, file: r}
	if d.BigEndian {
		d.order = binary.BigEndian
	}
	return d.sibling(int64(d.order.Uint32(b[4:])))
}

// sibling reads the directory at an offset in the same file.
func (d *Directory) sibling(at int64) (*Directory, error) {
	var count [2]byte
	if err := raster.ReadPart(d.file, "the directory", count[:], at); err != nil {
		return nil, err
	}
	entries := make([]byte, entrySize*int(d.order.Uint16(count[:])))
	s := &Directory{BigEndian: d.BigEndian, order: d.order, file: d.file, offset: at, entries: entries}
	return s, raster.ReadPart(d.file, "the directory", entries, at+2)
}

// Next reads the directory that follows d. It is nil if there is none, or if d points to itself.
func (d *Directory) Next() (*Directory, error) {
	var link [4]byte
	err := raster.ReadPart(d.file, "the directory", link[:], d.offset+2+int64(len(d.entries)))
	at := int64(d.order.Uint32(link[:]))
	if err != nil || at == 0 || at == d.offset {
		return nil, err
	}
	return d.sibling(at)
}

// Values returns no more than limit of the unsigned values of a field. It returns
// none if the field is absent, or cannot be read, which [Directory.Err] then reports.
func (d *Directory) Values(tag Tag, limit int) []uint32 {
	for e := range slices.Chunk(d.entries, entrySize) {
		if Tag(d.order.Uint16(e)) != tag || d.err != nil {
			continue
		}
		kind, count := int(d.order.Uint16(e[2:])), int64(d.order.Uint32(e[4:]))
		if kind >= len(valueSizes) || valueSizes[kind] == 0 {
			d.err = texture.Invalidf("field %d has type %d, which is not an unsigned integer", tag, kind)
			return nil
		}
		size, stored := int64(valueSizes[kind]), e[8:]
		n := min(count, int64(limit))
		if count*size > int64(len(stored)) {
			at := int64(d.order.Uint32(stored))
			if d.err = raster.Need(d.file, "a field of the directory", at, n*size); d.err != nil {
				return nil
			}
			if d.err = alloc.Check(n * (size + 4)); d.err != nil {
				return nil
			}
			stored = make([]byte, n*size)
			d.err = raster.ReadAt(d.file, stored, at)
		}
		values := make([]uint32, n)
		for i := range values {
			switch size {
			case 1:
				values[i] = uint32(stored[i])
			case 2:
				values[i] = uint32(d.order.Uint16(stored[2*i:]))
			default:
				values[i] = d.order.Uint32(stored[4*i:])
			}
		}
		return values
	}
	return nil
}

// Value returns the first value of a field, or absent.
func (d *Directory) Value(tag Tag, absent int) int {
	if values := d.Values(tag, 1); len(values) > 0 {
		return raster.Count(int64(values[0]))
	}
	return absent
}

// Err returns the first failure to read a field.
func (d *Directory) Err() error { return d.err }

// Orientation returns the field of that name, from 1 to 8. It is 1, upright, if
// the structure in r has none, or is damaged. An error is that of reading r.
func Orientation(r *io.SectionReader) (int, error) {
	const tag, last = 274, 8
	file := &raster.Watched{File: r}
	if d, err := Read(io.NewSectionReader(file, 0, r.Size())); err == nil {
		if n := d.Value(tag, 1); n <= last {
			return max(n, 1), file.Err
		}
	}
	return 1, file.Err
}
