package astcfile

import (
	"bytes"
	"fmt"
	"io"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// The magic is followed by a block's width, height and depth in a byte each, and then
// the picture's in three bytes each.
const (
	magic                       = "\x13\xAB\xA1\x5C"
	blockAt, sizeAt, headerSize = 4, 7, 16
	longestEdge                 = 1<<24 - 1
)

// Match reports whether a file that starts with head is an .astc file.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// A Reader is a [texture.Source] for an .astc file. The file does not say what its values
// mean, so the format is never sRGB, and is HDR only if some block is.
type Reader struct{ *gpufile.Reader }

// NewReader reads the header, and checks it against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	var h [headerSize]byte
	if err := raster.ReadPart(r, "the header", h[:], 0); err != nil {
		return nil, err
	}
	if !Match(h[:]) {
		return nil, texture.Invalidf("this is not an .astc file")
	}
	edge := func(axis int) uint32 {
		b := h[sizeAt+3*axis:]
		return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16
	}
	if min(edge(0), edge(1), edge(2)) == 0 {
		return nil, texture.Invalidf("a picture of %dx%dx%d has no texels", edge(0), edge(1), edge(2))
	}
	size := gpufile.Size{Width: edge(0), Height: edge(1), Faces: 1}
	if edge(2) > 1 {
		size.Depth = edge(2)
	}
	block := h[blockAt:sizeAt]
	storage := gpufile.Storage{Format: pixel.ASTC(int(block[0]), int(block[1]), false)}
	switch {
	case block[2] > 1:
		storage = gpufile.Storage{Lacking: fmt.Sprintf("ASTC with 3D blocks of %dx%dx%d", block[0], block[1], block[2])}
	case block[2] == 0 || !storage.Format.Valid():
		return nil, texture.Invalidf("ASTC has no blocks of %dx%dx%d", block[0], block[1], block[2])
	}
	desc, err := size.Check(storage, opts.Limits)
	if err != nil {
		return nil, err
	}
	if err := raster.Need(r, "the picture", headerSize, desc.Bytes()); err != nil {
		return nil, err
	}
	index := []gpufile.Level{{Offset: headerSize, Pitch: desc.Format.Pitch(desc.Width)}}
	blocks, err := gpufile.NewReader(r, desc, storage, index, [3]bool{}, opts.Limits)
	if err != nil {
		return nil, err
	}
	return &Reader{blocks}, nil
}

// Nearest returns the format that loses least of f among those that [Encode] stores.
func Nearest(f pixel.Format) pixel.Format {
	if f.IsASTC() {
		return f
	}
	return pixel.ASTC(4, 4, f.IsFloat()).WithSRGB(f.Info().SRGB)
}

// Encode writes the first slice of level 0 of item 0. The file keeps no sRGB tag.
func Encode(w io.Writer, t *texture.Texture) error {
	if err := t.Validate(); err != nil {
		return err
	}
	switch {
	case !t.Format.IsASTC():
		return texture.Unsupportedf("an .astc file cannot store %v; the nearest format is %v", t.Format, Nearest(t.Format))
	case max(t.Width, t.Height) > longestEdge:
		return texture.Unsupportedf("an .astc file cannot store an edge above %d", longestEdge)
	}
	info, s := t.Format.Info(), t.Surface(0, 0)
	header := append([]byte(magic), byte(info.BlockWidth), byte(info.BlockHeight), 1)
	for _, edge := range [...]int{t.Width, t.Height, 1} {
		header = append(header, byte(edge), byte(edge>>8), byte(edge>>16))
	}
	return raster.WriteAll(w, header, s.Pix[:s.SlicePitch])
}
