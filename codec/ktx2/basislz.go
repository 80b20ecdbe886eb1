package ktx2

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/texkiln/texkiln/codec/internal/basislz"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// A globalHeader starts BasisLZ's global data. An imageEntry for each image follows, and then the four parts whose sizes it gives.
type globalHeader struct {
	EndpointCount, SelectorCount           uint16
	Endpoints, Selectors, Tables, Extended uint32
}

// An imageEntry says where the colour and the alpha of an image lie in its level.
type imageEntry struct {
	Flags  uint32
	Slices [2]struct{ Offset, Size uint32 }
}

const globalHeaderSize, imageEntrySize, flagPFrame = 20, 20, 2

// openBasisLZ returns the blocks of a file whose index has been read.
func (l *levels) openBasisLZ(h *header) (*basislz.Source, error) {
	const what = "BasisLZ's global data"
	at, size := int64(min(h.GlobalOffset, math.MaxInt64)), int64(min(h.GlobalSize, math.MaxInt64))
	if err := raster.Need(l.file, what, at, size); err != nil {
		return nil, err
	}
	listSize := int64(globalHeaderSize)
	for level := range l.index {
		listSize += imageEntrySize * int64(l.desc.Items) * int64(l.desc.Layout(level).Depth)
	}
	if listSize > size {
		return nil, texture.Invalidf("%s needs %d bytes to list the images, but has %d", what, listSize, size)
	}
	list, err := alloc.Dirty(listSize)
	if err != nil {
		return nil, err
	}
	if err := raster.ReadPart(l.file, what, list, at); err != nil {
		return nil, err
	}
	var g globalHeader
	entries := make([]imageEntry, (listSize-globalHeaderSize)/imageEntrySize)
	if _, err := binary.Decode(list, le, &g); err != nil {
		return nil, err
	}
	if _, err := binary.Decode(list[globalHeaderSize:], le, entries); err != nil {
		return nil, err
	}
	end := at + listSize
	next := func(size uint32) basislz.Span {
		end += int64(size)
		return basislz.Span{Offset: end - int64(size), Size: int64(size)}
	}
	global := basislz.Global{
		EndpointCount: int(g.EndpointCount), SelectorCount: int(g.SelectorCount),
		Endpoints: next(g.Endpoints), Selectors: next(g.Selectors), Tables: next(g.Tables),
	}
	if end-at > size {
		return nil, texture.Invalidf("%s needs %d bytes for its codebooks, but has %d", what, end-at, size)
	}
	images := make([][]basislz.Image, len(l.index))
	for level, place := range l.index {
		images[level] = make([]basislz.Image, l.desc.Items*l.desc.Layout(level).Depth)
		var total uint64
		for i := range images[level] {
			images[level][i].PFrame = entries[i].Flags&flagPFrame != 0
			for j, s := range entries[i].Slices {
				if s.Size > 0 && uint64(s.Offset)+uint64(s.Size) > place.Size {
					return nil, texture.Invalidf("image %d of level %d ends past the level's %d bytes", i, level, place.Size)
				}
				images[level][i].Slices[j] = basislz.Span{Offset: int64(place.Offset) + int64(s.Offset), Size: int64(s.Size)}
				total += uint64(s.Size)
			}
		}
		// Shared bytes would let a small file ask for any amount of decoding.
		if total > place.Size {
			return nil, texture.Invalidf("the images of level %d overlap: they have %d bytes of its %d", level, total, place.Size)
		}
		entries = entries[len(images[level]):]
	}
	return basislz.NewSource(l.file, l.desc, global, images)
}

// codeBasisLZ returns the levels of an ETC1S texture, and their global data.
func codeBasisLZ(ctx context.Context, t *texture.Texture, levels int) (frames []frame, global []byte, err error) {
	c, err := basislz.Encode(ctx, t, levels)
	if err != nil {
		return nil, nil, err
	}
	frames = make([]frame, levels)
	var entries []imageEntry
	for level, images := range c.Images {
		f := &frames[level]
		for _, image := range images {
			var entry imageEntry
			for i, slice := range image {
				if slice != nil {
					entry.Slices[i].Offset, entry.Slices[i].Size = uint32(f.size), uint32(len(slice))
					f.parts, f.size = append(f.parts, slice), f.size+uint64(len(slice))
				}
			}
			entries = append(entries, entry)
		}
		if f.size > math.MaxUint32 {
			return nil, nil, texture.Unsupportedf("BasisLZ cannot store a level of %d bytes", f.size)
		}
	}
	global, err = binary.Append(nil, le, globalHeader{
		uint16(c.EndpointCount), uint16(c.SelectorCount), uint32(len(c.Endpoints)), uint32(len(c.Selectors)), uint32(len(c.Tables)), 0,
	})
	if err == nil {
		global, err = binary.Append(global, le, entries)
	}
	return frames, append(append(append(global, c.Endpoints...), c.Selectors...), c.Tables...), err
}
