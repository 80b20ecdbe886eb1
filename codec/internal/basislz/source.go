package basislz

import (
	"context"
	"fmt"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/texture"
)

// An Image is one level of one item, or one slice of that in a volume.
type Image struct {
	// Slices are its colour and its alpha. An opaque image has no bytes of alpha.
	Slices [2]Span
	// PFrame says that it may keep blocks of the item before.
	PFrame bool
}

// A Source is a [texture.Source] of ETC1S blocks. It decodes only the images that it is asked for.
type Source struct {
	file   *io.SectionReader
	desc   texture.Desc
	books  *books
	levels []level
}

// A level holds the last of its images that was decoded.
type level struct {
	images        []Image
	width, height int // in blocks
	holds         int // or -1
	pairs         [2][]codebook.Pair
}

var sliceNames = [...]string{"colour", "alpha"}

// NewSource reads the codebooks of a texture that has passed the limits. For each
// level, images has those of every item in turn, or those of a volume's slices.
func NewSource(file *io.SectionReader, d texture.Desc, global Global, images [][]Image) (*Source, error) {
	books, err := readBooks(file, global)
	if err != nil {
		return nil, err
	}
	s := &Source{file: file, desc: d, books: books, levels: make([]level, d.Levels)}
	for i := range s.levels {
		width, height, depth := d.Size(i)
		if i >= len(images) || len(images[i]) != d.Items*depth {
			return nil, texture.Invalidf("level %d lacks some of its %d images", i, d.Items*depth)
		}
		s.levels[i] = level{images: images[i], width: (width + 3) / 4, height: (height + 3) / 4, holds: -1}
		if err := s.check(i); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// check refuses a level that cannot be decoded. Runs let a few bytes fill any size, so a large
// level with under a bit for each block is decoded, into two rows, before memory is allocated for it.
func (s *Source) check(index int) error {
	l := &s.levels[index]
	var stored int64
	for i, image := range l.images {
		switch {
		case image.PFrame && (i == 0 || (image.Slices[1].Size == 0) != (l.images[i-1].Slices[1].Size == 0)):
			return texture.Invalidf("image %d of level %d is a P-frame, but follows no frame like it", i, index)
		case image.Slices[0].Size == 0:
			return texture.Invalidf("image %d of level %d has no bytes", i, index)
		}
		for _, span := range image.Slices {
			if span.Size > 0 && raster.Remain(s.file, span.Offset, span.Size) < span.Size {
				return raster.Need(s.file, fmt.Sprintf("image %d of level %d", i, index), span.Offset, span.Size)
			}
		}
		stored += image.Slices[0].Size
	}
	blocks := int64(l.width) * int64(l.height) * int64(len(l.images))
	if 16*blocks <= raster.Trusted || blocks/8 <= raster.Remain(s.file, 0, stored) {
		return nil
	}
	rows := make([]codebook.Pair, 2*l.width)
	for i := range l.images {
		if err := s.decodeSlice(context.Background(), rows, index, i, 0); err != nil {
			return err
		}
	}
	return nil
}

// Describe returns what the file holds.
func (s *Source) Describe() texture.Desc { return s.desc }

// ReadRows delivers rows, as [texture.Source] describes.
func (s *Source) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	l := &s.levels[level]
	for pitch := 16 * l.width; len(dst) >= pitch; dst, row = dst[pitch:], row+1 {
		image, at := item+row/l.height, row%l.height*l.width
		if err := s.decode(ctx, level, image); err != nil {
			return err
		}
		for x, p := range l.pairs[0][at:][:l.width] {
			block := dst[16*x:][:16]
			le.PutUint64(block, s.books.block(p))
			le.PutUint64(block[8:], codebook.Opaque)
		}
		if l.images[image].Slices[1].Size > 0 {
			for x, p := range l.pairs[1][at:][:l.width] {
				le.PutUint64(dst[16*x+8:], s.books.block(p))
			}
		}
	}
	return nil
}

func (b *books) block(p codebook.Pair) uint64 {
	return uint64(b.endpoints[p.Endpoint]) | uint64(b.selectors[p.Selector])<<32
}

// decode makes a level hold an image, by way of the frames that it builds on.
func (s *Source) decode(ctx context.Context, index, image int) error {
	l := &s.levels[index]
	if l.holds == image {
		return nil
	}
	first := image
	for l.images[first].PFrame && l.holds != first-1 {
		first--
	}
	l.holds = -1
	for i := first; i <= image; i++ {
		for slice, span := range l.images[i].Slices {
			if span.Size == 0 {
				continue
			}
			if l.pairs[slice] == nil {
				if err := alloc.Check(4 * l.width * l.height); err != nil {
					return err
				}
				l.pairs[slice] = make([]codebook.Pair, l.width*l.height)
			}
			if err := s.decodeSlice(ctx, l.pairs[slice], index, i, slice); err != nil {
				return err
			}
		}
	}
	l.holds = image
	return nil
}

func (s *Source) decodeSlice(ctx context.Context, pairs []codebook.Pair, index, image, slice int) error {
	l := &s.levels[index]
	r, err := l.images[image].Slices[slice].read(s.file, "a slice")
	if err != nil {
		return err
	}
	if err = s.books.decode(ctx, pairs, l.width, l.height, r, l.images[image].PFrame); err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return texture.Invalidf("the %s of image %d of level %d: %v", sliceNames[slice], image, index, err)
}
