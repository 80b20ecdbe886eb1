// Package ifd reads and writes the image file directories of a TIFF structure, which is
// also the form of Exif data.
package ifd

import (
	"io"
	"math"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// The types of a field that are read, and the bytes in each.
const typeRational, typeUndefined = 5, 7

var valueSizes = [...]int64{1: 1, 3: 2, 4: 4, typeRational: 8, typeUndefined: 1, 16: 8}

// A Tag names a field.
type Tag uint16

// A Directory holds fields. Offsets count from the start of its file.
type Directory struct {
	BigEndian bool

	// word is the bytes in an offset: 4, or 8 in a BigTIFF. An entry is a tag, a type,
	// a word that counts the values, and a word that holds them or their offset.
	word    int
	file    *io.SectionReader
	offset  int64
	link    int64 // where the offset of the next directory is
	entries []byte
	err     error
}

// number reads an unsigned integer of as many bytes as b has. One that is past any file's size stays so.
func (d *Directory) number(b []byte) int64 {
	var n uint64
	for i := range b {
		if !d.BigEndian {
			i = len(b) - 1 - i
		}
		n = n<<8 | uint64(b[i])
	}
	return int64(min(n, raster.Endless/16))
}

func (d *Directory) readNumber(what string, size int, at int64) (int64, error) {
	b := make([]byte, size)
	err := raster.ReadPart(d.file, what, b, at)
	return d.number(b), err
}

// Read reads the header at the start of r, and the directory that it points to.
func Read(r *io.SectionReader) (*Directory, error) {
	const bigTIFF = 43
	var b [8]byte
	if err := raster.ReadPart(r, "the header", b[:], 0); err != nil {
		return nil, err
	}
	d := &Directory{BigEndian: b[0] == 'M', word: 4, file: r}
	if d.number(b[2:4]) != bigTIFF {
		return d.sibling(d.number(b[4:]))
	}
	d.word = 8
	at, err := d.readNumber("the header", d.word, 8)
	if err != nil {
		return nil, err
	}
	return d.sibling(at)
}

// Offset returns where the directory is in its file.
func (d *Directory) Offset() int64 { return d.offset }

func (d *Directory) entrySize() int { return 4 + 2*d.word }

// sibling reads the directory at an offset in the same file.
func (d *Directory) sibling(at int64) (*Directory, error) {
	size := 2
	if d.word == 8 {
		size = 8
	}
	count, err := d.readNumber("the directory", size, at)
	if err != nil {
		return nil, err
	}
	if count > math.MaxUint16 {
		return nil, texture.Invalidf("a directory cannot have %d fields", count)
	}
	s := &Directory{BigEndian: d.BigEndian, word: d.word, file: d.file, offset: at, entries: make([]byte, d.entrySize()*int(count))}
	s.link = at + int64(size+len(s.entries))
	return s, raster.ReadPart(d.file, "the directory", s.entries, at+int64(size))
}

// Next reads the directory that follows d. It is nil if there is none, or if d points to itself.
func (d *Directory) Next() (*Directory, error) {
	at, err := d.readNumber("the directory", d.word, d.link)
	if err != nil || at == 0 || at == d.offset {
		return nil, err
	}
	return d.sibling(at)
}

// field returns no more than limit of the values of a field, as they are stored, and their type.
func (d *Directory) field(tag Tag, limit int) (stored []byte, kind int64) {
	for e := range slices.Chunk(d.entries, d.entrySize()) {
		if Tag(d.number(e[:2])) != tag || d.err != nil {
			continue
		}
		kind, count := d.number(e[2:4]), d.number(e[4:][:d.word])
		if kind >= int64(len(valueSizes)) || valueSizes[kind] == 0 {
			d.err = texture.Invalidf("field %d has type %d, which is not an unsigned number", tag, kind)
			return nil, 0
		}
		size, stored := min(count, int64(limit))*valueSizes[kind], e[4+d.word:]
		if count*valueSizes[kind] <= int64(len(stored)) {
			return stored[:size], kind
		}
		at := d.number(stored)
		if d.err = raster.Need(d.file, "a field of the directory", at, size); d.err == nil {
			d.err = alloc.Check(size + size/valueSizes[kind]*8) // as stored, and as numbers
		}
		if d.err != nil {
			return nil, 0
		}
		stored = make([]byte, size)
		d.err = raster.ReadAt(d.file, stored, at)
		return stored, kind
	}
	return nil, 0
}

// Values returns no more than limit of the unsigned values of a field. It returns
// none if the field is absent, or cannot be read, which [Directory.Err] then reports.
func (d *Directory) Values(tag Tag, limit int) []int64 {
	stored, kind := d.field(tag, limit)
	if kind == typeRational {
		d.err = texture.Invalidf("field %d has type %d, which is not an unsigned integer", tag, kind)
	}
	if len(stored) == 0 || d.err != nil {
		return nil
	}
	values := make([]int64, 0, int64(len(stored))/valueSizes[kind])
	for b := range slices.Chunk(stored, int(valueSizes[kind])) {
		values = append(values, d.number(b))
	}
	return values
}

// Bytes returns the contents of a field, or of as much of it as limit says.
func (d *Directory) Bytes(tag Tag, limit int) []byte {
	stored, _ := d.field(tag, limit)
	return stored
}

// Fractions returns the values of a field, or absent unless it has as many.
func (d *Directory) Fractions(tag Tag, absent ...float64) []float64 {
	stored, kind := d.field(tag, len(absent))
	if kind != typeRational || len(stored) < 8*len(absent) {
		return absent
	}
	var values []float64
	for b := range slices.Chunk(stored, 8) {
		values = append(values, float64(d.number(b[:4]))/float64(max(d.number(b[4:]), 1)))
	}
	return values
}

// Value returns the first value of a field, or absent.
func (d *Directory) Value(tag Tag, absent int) int {
	if values := d.Values(tag, 1); len(values) > 0 {
		return raster.Count(values[0])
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

// The field that points to the Exif directory, and the one in it that names the colour space.
const tagExif, tagColorSpace, spaceSRGB = 34665, 40961, 1

// SRGB reports whether the structure in r has an Exif directory that gives the colour
// space as sRGB. A damaged one does not. An error is that of reading r.
func SRGB(r *io.SectionReader) (bool, error) {
	file := &raster.Watched{File: r}
	if d, err := Read(io.NewSectionReader(file, 0, r.Size())); err == nil {
		if at := d.Values(tagExif, 1); len(at) > 0 {
			exif, damage := d.sibling(at[0])
			srgb := damage == nil && exif.Value(tagColorSpace, 0) == spaceSRGB
			return srgb, file.Err
		}
	}
	return false, file.Err
}
