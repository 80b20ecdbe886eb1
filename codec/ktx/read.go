package ktx

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

const (
	identifier = "\xABKTX 11\xBB\r\n\x1A\n"
	endianness = 0x04030201
	headerSize = 64

	writerKey, writer = "KTXwriter", "texkiln v2"
)

// Match reports whether a file that starts with head is a KTX 1 file.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte(identifier[:7])) }

// A header starts the file. Type and Format are zero if the texels are compressed.
type header struct {
	Identifier                 [len(identifier)]byte
	Endianness                 uint32
	Type, TypeSize, Format     uint32
	InternalFormat, BaseFormat uint32
	gpufile.Size
	KeysSize uint32
}

// A Reader is a [texture.Source] for a KTX 1 file. It applies the file's orientation.
type Reader struct{ *gpufile.Reader }

// NewReader reads the header, and checks it against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	var b [headerSize]byte
	if err := raster.ReadPart(r, "the header", b[:], 0); err != nil {
		return nil, err
	}
	var h header
	var order binary.ByteOrder = binary.LittleEndian
	if b[len(identifier)] == endianness>>24 {
		order = binary.BigEndian
	}
	if _, err := binary.Decode(b[:], order, &h); err != nil || string(h.Identifier[:]) != identifier || h.Endianness != endianness {
		return nil, texture.Invalidf("the signature of KTX 1 is damaged")
	}
	if h.Depth == 1 { // which many writers give a flat texture
		h.Depth = 0
	}
	h.Faces = max(h.Faces, 1)
	storage, word := h.storage()
	desc, err := h.Check(storage, opts.Limits)
	if err != nil {
		return nil, err
	}
	if order == binary.BigEndian && word > 1 {
		storage = swapped(storage, word)
	}
	keys, err := gpufile.ReadKeys(r, headerSize, h.KeysSize)
	if err != nil {
		return nil, err
	}
	index, err := h.findLevels(r, order, desc, storage)
	if err != nil {
		return nil, err
	}
	// We tag colour wherever the format allows. Other tools often do not, so their lack of a tag says nothing.
	if f := desc.Format; f != f.WithSRGB(true) && f != pixel.ETC1 && gpufile.FindKey(keys, order, writerKey) == writer {
		storage.Curve = recipe.CurveNone
	}
	// Without the key, the first row is the top one, as most tools write it.
	var flip [3]bool
	for axis, backwards := range [...]string{"S=l", "T=u", "R=o"} {
		flip[axis] = strings.Contains(gpufile.FindKey(keys, order, gpufile.OrientationKey), backwards)
	}
	levels, err := gpufile.NewReader(r, desc, storage, index, flip, opts.Limits)
	if err != nil {
		return nil, err
	}
	return &Reader{levels}, nil
}

// swapped returns a storage whose words are big-endian.
func swapped(s gpufile.Storage, word int) gpufile.Storage {
	then := s.Convert
	s.Texel = s.Pitch(1)
	s.Convert = func(dst, src []byte) {
		for w := range slices.Chunk(src, word) {
			slices.Reverse(w)
		}
		if then != nil {
			then(dst, src)
		} else {
			copy(dst, src)
		}
	}
	return s
}

func padded[N int | int64](n N) N { return (n + 3) &^ 3 }

// sizedItems returns how many items the size before a level counts: all, unless they are the faces of one cube.
func sizedItems(s gpufile.Size, d texture.Desc) int64 {
	if s.Layers == 0 {
		return 1
	}
	return int64(d.Items)
}

// findLevels walks the levels, each of which follows its size.
func (h *header) findLevels(r *io.SectionReader, order binary.ByteOrder, d texture.Desc, storage gpufile.Storage) ([]gpufile.Level, error) {
	index, offset, items := make([]gpufile.Level, d.Levels), headerSize+int64(h.KeysSize), int64(d.Items)
	for i := range index {
		var field [4]byte
		if err := raster.ReadPart(r, "the size of a level", field[:], offset); err != nil {
			return nil, err
		}
		width, _, _ := d.Size(i)
		stated, rows, pitch := int64(order.Uint32(field[:])), int64(gpufile.Rows(d, i)), storage.Pitch(width)
		fits := func(pitch int) bool {
			return stated == int64(pitch)*rows*sizedItems(h.Size, d) || stated == int64(pitch)*rows*items
		}
		// Rows are padded to four bytes, but not by every writer.
		if fits(padded(pitch)) {
			pitch = padded(pitch)
		} else if !fits(pitch) {
			return nil, texture.Invalidf("level %d needs %d bytes but the file gives it %d", i, int64(padded(pitch))*rows*sizedItems(h.Size, d), stated)
		}
		size := int64(pitch) * rows
		l := gpufile.Level{Offset: offset + 4, ItemPitch: size, Pitch: pitch}
		if h.Layers == 0 {
			l.ItemPitch = padded(size)
		}
		if err := raster.Need(r, "a level", l.Offset, l.ItemPitch*(items-1)+size); err != nil {
			return nil, err
		}
		index[i], offset = l, l.Offset+padded(l.ItemPitch*items)
	}
	return index, nil
}
