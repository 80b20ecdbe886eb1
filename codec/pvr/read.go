package pvr

import (
	"bytes"
	"encoding/binary"
	"io"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/texture"
)

var le = binary.LittleEndian

const (
	magic      = "PVR\x03"
	headerSize = 52

	flagPremultiplied = 2
	spaceSRGB         = 1
)

// Match reports whether a file that starts with head is a little-endian PVR file of version 3.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// A header starts the file.
type header struct {
	Magic [4]byte
	Flags uint32
	// Names has a letter for each channel, and Bits their sizes. If those are zero, Names is a format's number.
	Names, Bits             [4]byte
	Space, ChannelType      uint32
	Height, Width, Depth    uint32
	Surfaces, Faces, Levels uint32
	MetadataSize            uint32
}

// A Reader is a [texture.Source] for a PVR file. It applies the file's orientation.
type Reader struct{ *gpufile.Reader }

// NewReader reads the header, and checks it against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	var b [headerSize]byte
	if err := raster.ReadPart(r, "the header", b[:], 0); err != nil {
		return nil, err
	}
	var h header
	if _, err := binary.Decode(b[:], le, &h); err != nil || !Match(b[:]) || h.Height == 0 {
		return nil, texture.Invalidf("this is not a PVR file of version 3 with any texels")
	}
	size := gpufile.Size{Width: h.Width, Height: h.Height, Layers: h.Surfaces, Faces: max(h.Faces, 1), Levels: h.Levels}
	if h.Depth > 1 {
		size.Depth = h.Depth
	}
	storage := h.storage()
	desc, err := size.Check(storage, opts.Limits)
	if err != nil {
		return nil, err
	}
	desc.Premultiplied = h.Flags&flagPremultiplied != 0
	metadata, err := gpufile.ReadKeys(r, headerSize, h.MetadataSize)
	if err != nil {
		return nil, err
	}
	// Each level has every item, and nothing is padded.
	index, start := make([]gpufile.Level, desc.Levels), headerSize+int64(h.MetadataSize)
	offset := start
	for i := range index {
		width, _, _ := desc.Size(i)
		pitch := storage.Pitch(width)
		index[i] = gpufile.Level{Offset: offset, ItemPitch: int64(pitch) * int64(gpufile.Rows(desc, i)), Pitch: pitch}
		offset += index[i].ItemPitch * int64(desc.Items)
	}
	if err := raster.Need(r, "the texture", start, offset-start); err != nil {
		return nil, err
	}
	levels, err := gpufile.NewReader(r, desc, storage, index, orientation(metadata), opts.Limits)
	if err != nil {
		return nil, err
	}
	return &Reader{levels}, nil
}

// orientation returns the axes that run leftward, upward or outward. An entry has a maker's code, a key and a size.
func orientation(metadata []byte) (flip [3]bool) {
	const fieldBytes, key = 12, magic + "\x03\x00\x00\x00"
	for len(metadata) >= fieldBytes && uint64(le.Uint32(metadata[8:])) <= uint64(len(metadata)-fieldBytes) {
		value := metadata[fieldBytes:][:le.Uint32(metadata[8:])]
		if string(metadata[:len(key)]) == key && len(value) >= len(flip) {
			return [3]bool{value[0] != 0, value[1] != 0, value[2] != 0}
		}
		metadata = metadata[fieldBytes+len(value):]
	}
	return flip
}
