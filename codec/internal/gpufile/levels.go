// Package gpufile holds what KTX, KTX2 and PVR files share: the fields that give a
// texture's shape, texels described channel by channel, and levels that hold every item.
package gpufile

import (
	"cmp"
	"context"
	"io"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/internal/remap"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A Size is a texture's shape as a header has it. A Height, Depth or Layers of
// zero means that the texture does not have that dimension.
type Size struct{ Width, Height, Depth, Layers, Faces, Levels uint32 }

// SizeOf returns the size of a texture, without any levels that repeat the 1x1 one.
func SizeOf(d texture.Desc) Size {
	s := Size{
		Width: uint32(d.Width), Height: uint32(d.Height), Faces: uint32(d.Shape.Faces()),
		Levels: uint32(min(d.Levels, texture.FullChain(d.Width, d.Height, d.Depth))),
	}
	if layers := d.Items / d.Shape.Faces(); layers > 1 {
		s.Layers = uint32(layers)
	}
	if d.Shape == texture.Volume {
		s.Depth = uint32(d.Depth)
	} else if d.Shape == texture.Line && !d.Format.Compressed() {
		s.Height = 0
	}
	return s
}

// Describe returns the texture that has this size and a format.
func (s Size) Describe(format pixel.Format) (texture.Desc, error) {
	count := func(n uint32) int { return raster.Count(int64(max(n, 1))) }
	d := texture.Desc{
		Format: format, Width: raster.Count(int64(s.Width)), Height: count(s.Height), Depth: count(s.Depth),
		Items: count(s.Layers), Levels: count(s.Levels),
	}
	switch {
	case s.Faces == 6:
		d.Shape, d.Items = texture.Cube, raster.Count(6*int64(d.Items))/6*6
	case s.Faces != 1:
		return d, texture.Invalidf("a texture has 1 face or 6, not %d", s.Faces)
	case s.Depth > 0 && s.Layers > 1:
		return d, texture.Unsupportedf("an array of %d volumes is not supported", s.Layers)
	case s.Depth > 0:
		d.Shape = texture.Volume
	case s.Height == 0:
		d.Shape = texture.Line
	}
	return d, nil
}

// Check returns the texture that has this size and a storage, if it can be read within limits.
func (s Size) Check(storage Storage, limits texture.Limits) (texture.Desc, error) {
	d, err := s.Describe(storage.Format)
	switch {
	case err != nil:
		return d, err
	case storage.Lacking != "":
		return d, &texture.FormatError{Format: storage.Lacking, Desc: d}
	}
	return d, limits.Check(d)
}

// A Level says where one level of every item lies in a file.
type Level struct {
	Offset, ItemPitch int64
	Pitch             int
}

// A Reader is a [texture.Source] for a file whose levels are not compressed. It reads only those that it is asked for.
type Reader struct {
	source texture.Source
	curve  recipe.Curve
	quirks quirk.List
}

// NewReader returns a reader of levels that the file has been seen to hold. Along the axes of flip, they run backwards.
func NewReader(r *io.SectionReader, d texture.Desc, storage Storage, index []Level, flip [3]bool, limits texture.Limits) (*Reader, error) {
	l := &levels{file: r, desc: d, storage: storage, index: index}
	reader := &Reader{source: l, curve: storage.Curve}
	if storage.Borrowed != "" {
		reader.quirks.Add(quirk.BorrowedFormat, storage.Borrowed, d.Format)
	}
	var m remap.Map
	for axis, size := range [...]int{d.Width, d.Height, d.Depth} {
		m.Flip[axis] = flip[axis] && size > 1
	}
	var found bool
	var err error
	switch info := d.Format.Info(); {
	case storage.Opaque:
		if found, err = l.any(HasBlack); found {
			m.Swizzle = "rgb1"
		}
	case d.Format.IsASTC() && !info.SRGB && !d.Format.IsFloat():
		// Only the blocks tell ASTC's high range from its low one.
		if found, err = l.any(astc.HasHDR); found {
			l.desc.Format = pixel.ASTC(info.BlockWidth, info.BlockHeight, true)
		}
	}
	if err != nil || m == (remap.Map{}) {
		return reader, err
	}
	if d.Format.Compressed() {
		reader.quirks.Add(quirk.DecodedBlocks, l.desc.Format)
	}
	reader.source, err = remap.New(l, m, limits)
	return reader, err
}

// HasBlack reports whether some texel of BC1 picks the fourth colour of a block that has
// three. That is black in a format without alpha, and transparent in ours.
func HasBlack(blocks []byte) bool {
	for ; len(blocks) >= 8; blocks = blocks[8:] {
		if indices := le.Uint32(blocks[4:]); le.Uint16(blocks) <= le.Uint16(blocks[2:]) && indices&(indices>>1)&0x55555555 != 0 {
			return true
		}
	}
	return false
}

// Describe returns what the file holds.
func (r *Reader) Describe() texture.Desc { return r.source.Describe() }

// ReadRows delivers rows, as [texture.Source] describes.
func (r *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	return r.source.ReadRows(ctx, item, level, row, dst)
}

// RandomAccess is as [texture.IsRandomAccess] describes.
func (r *Reader) RandomAccess() bool { return texture.IsRandomAccess(r.source) }

// Locate says where a level lies in the file, as that of package codec does.
func (r *Reader) Locate(item, level int) (offset, size int64) {
	if l, isPlain := r.source.(*levels); isPlain {
		return l.rows(item, level).Locate(Rows(l.desc, level))
	}
	return 0, 0
}

// Annotate adds the curve that the file names, which it may do for a format that has no such tag.
func (r *Reader) Annotate(n *texture.Notes) { n.Curve = cmp.Or(r.curve, n.Curve) }

// Forgiven says what the reader forgave.
func (r *Reader) Forgiven() quirk.List { return r.quirks }

// Quirks is [Reader.Forgiven] in words.
func (r *Reader) Quirks() []string { return r.quirks.Texts() }

// Close does nothing.
func (r *Reader) Close() error { return nil }

// levels delivers the rows in the order in which they are stored.
type levels struct {
	file    *io.SectionReader
	desc    texture.Desc
	storage Storage
	index   []Level
}

func (l *levels) Describe() texture.Desc { return l.desc }
func (l *levels) RandomAccess() bool     { return true }

func (l *levels) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	return l.rows(item, level).Read(ctx, row, dst)
}

func (l *levels) rows(item, level int) *raster.Plain {
	at, s := l.index[level], l.desc.Layout(level)
	return &raster.Plain{
		File: l.file, Offset: at.Offset + int64(item)*at.ItemPitch,
		Size: l.storage.Pitch(s.Width), Pitch: at.Pitch, Out: s.Pitch, Convert: l.storage.Convert,
	}
}

// any reports whether some blocks pass a test. Those of a level lie together, since none needs padding.
func (l *levels) any(test func(blocks []byte) bool) (found bool, err error) {
	for level := 0; level < l.desc.Levels && !found && err == nil; level++ {
		found, err = raster.Any(l.rows(0, level), l.index[level].Pitch, Rows(l.desc, level)*l.desc.Items, false, test)
	}
	return found, err
}

// Rows returns how many rows of blocks a level of one item has, in all its slices.
func Rows(d texture.Desc, level int) int {
	_, height, depth := d.Size(level)
	return d.Format.Rows(height) * depth
}
