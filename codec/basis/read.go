package basis

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/internal/remap"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var le = binary.LittleEndian

// The header's checksum covers it from a place on.
const headerSize, checkedAt = 77, 8

// The header's flags. That of sRGB is newer than the specification, so its absence says nothing.
const flagUpward, flagAlpha, flagSRGB = 2, 4, 16

// Match reports whether a file that starts with head is a .basis file.
func Match(head []byte) bool {
	return len(head) >= 6 && bytes.HasPrefix(head, []byte("sB")) && le.Uint16(head[4:]) == headerSize
}

// A uint24 is a number in three bytes.
type uint24 [3]byte

func (n uint24) int() int { return int(n[0]) | int(n[1])<<8 | int(n[2])<<16 }

// A codebook says where one of ETC1S's is.
type codebook struct {
	Entries uint16
	Offset  uint32
	Size    uint24
}

// A header starts the file.
type header struct {
	Signature, Version, Size, CRC uint16
	DataSize                      uint32
	DataCRC                       uint16
	Slices, Images                uint24
	Format                        uint8
	Flags                         uint16
	Arrangement                   uint8
	FrameTime                     uint24
	_                             [3]uint32
	Endpoints, Selectors          codebook
	TablesOffset, TablesSize      uint32
	SlicesOffset                  uint32
	_                             [2]uint32
}

// An opener checks a file's slices, and returns the source of their blocks.
type opener func(r *io.SectionReader, h *header, c *contents) (texture.Source, error)

// formats has a row for each value of the header's Format. One that is not read has only a name.
var formats = [...]struct {
	name   string
	format pixel.Format
	open   opener
}{
	{"ETC1S", pixel.ETC1S, openETC1S},
	{"UASTC", pixel.UASTC, openUASTC},
	{name: "UASTC HDR 4x4"}, {name: "ASTC HDR 6x6"}, {name: "UASTC HDR 6x6"},
}

// A Reader is a [texture.Source] for a .basis file. It turns a file upright that says it is upside down.
type Reader struct {
	source texture.Source
	body   body
	quirks quirk.List
}

// NewReader reads the header and the list of slices, and checks them against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	var b [headerSize]byte
	if err := raster.ReadPart(r, "the header", b[:], 0); err != nil {
		return nil, err
	}
	var h header
	if _, err := binary.Decode(b[:], le, &h); err != nil || !Match(b[:]) {
		return nil, texture.Invalidf("this is not a .basis file")
	}
	if err := crc(crcStart).add(b[checkedAt:]).check("the header", h.CRC); err != nil {
		return nil, err
	}
	if err := raster.Need(r, "the texture", headerSize, int64(h.DataSize)); err != nil {
		return nil, err
	}
	reader := &Reader{body: body{data: io.NewSectionReader(r, headerSize, int64(h.DataSize)), stated: h.DataCRC}}
	c, err := readContents(r, &h, &reader.quirks)
	switch {
	case err != nil:
		return nil, err
	case int(h.Format) >= len(formats):
		return nil, &texture.FormatError{Format: fmt.Sprint("Basis Universal XUASTC or a later variant, number ", h.Format), Desc: c.desc}
	case formats[h.Format].open == nil:
		return nil, &texture.FormatError{Format: "Basis Universal " + formats[h.Format].name, Desc: c.desc}
	}
	c.desc.Format = formats[h.Format].format.WithSRGB(h.Flags&flagSRGB != 0)
	if err := opts.Limits.Check(c.desc); err != nil {
		return nil, err
	}
	if reader.source, err = formats[h.Format].open(r, &h, c); err == nil && h.Flags&flagUpward != 0 && c.desc.Height > 1 {
		reader.quirks.Add(quirk.DecodedBlocks, c.desc.Format)
		reader.source, err = remap.New(reader.source, remap.Map{Flip: [3]bool{1: true}}, opts.Limits)
	}
	if err != nil {
		return nil, err
	}
	return reader, nil
}

// Describe returns what the file holds.
func (r *Reader) Describe() texture.Desc { return r.source.Describe() }

// ReadRows delivers rows, as [texture.Source] describes. The first call verifies the whole file's checksum.
func (r *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if err := r.body.verify(ctx); err != nil {
		return err
	}
	return r.source.ReadRows(ctx, item, level, row, dst)
}

// RandomAccess is as [texture.IsRandomAccess] describes.
func (r *Reader) RandomAccess() bool { return texture.IsRandomAccess(r.source) }

// Forgiven says what the reader forgave.
func (r *Reader) Forgiven() quirk.List { return r.quirks }

// Quirks is [Reader.Forgiven] in words.
func (r *Reader) Quirks() []string { return r.quirks.Texts() }

// Close does nothing.
func (r *Reader) Close() error { return nil }
