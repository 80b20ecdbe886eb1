package exr

import (
	"image"
	"io"
	"math/bits"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// A level is a grid of chunks. One of scan lines is like a tile as wide as the picture.
type level struct {
	size, chunk  image.Point
	across, down int
	number       image.Point // as the chunks state it
	first        int64       // its first chunk's place in the table
	offsets      []byte      // its part of the table
}

func (l *level) chunks() int64 { return int64(l.across) * int64(l.down) }

// levels returns the levels of a part that a GPU's chain of mips has too.
func (p *part) levels() (chain []*level) {
	size := p.data.Size()
	grid := func(number image.Point) *level {
		l := &level{number: number, size: image.Pt(p.shrink(size.X, number.X), p.shrink(size.Y, number.Y)), chunk: p.tile}
		if !p.tiled {
			l.chunk = image.Pt(size.X, schemes[p.compression].lines)
		}
		l.chunk = image.Pt(min(l.chunk.X, l.size.X), min(l.chunk.Y, l.size.Y))
		l.across, l.down = (l.size.X-1)/l.chunk.X+1, (l.size.Y-1)/l.chunk.Y+1
		return l
	}
	if !p.tiled || p.levelMode == oneLevel || p.data != p.display {
		return []*level{grid(image.Point{})}
	}
	// Rip maps shrink each side on its own, and the table has them row by row.
	last := image.Pt(p.lastLevel(size.X), p.lastLevel(size.Y))
	var first int64
	for i := range texture.FullChain(size.X, size.Y, 1) {
		l := grid(image.Pt(i, i))
		if p.levelMode == ripLevels {
			l, first = grid(image.Pt(min(i, last.X), min(i, last.Y))), 0
			for before := range l.number.Y*(last.X+1) + l.number.X {
				first += grid(image.Pt(before%(last.X+1), before/(last.X+1))).chunks()
			}
		}
		if l.size != image.Pt(max(size.X>>i, 1), max(size.Y>>i, 1)) {
			break
		}
		l.first, first, chain = first, first+l.chunks(), append(chain, l)
	}
	return chain
}

func (p *part) shrink(side, level int) int {
	if p.roundUp {
		return (side-1)>>level + 1
	}
	return max(side>>level, 1)
}

func (p *part) lastLevel(side int) int {
	if p.roundUp {
		return bits.Len(uint(side - 1))
	}
	return bits.Len(uint(side)) - 1
}

// box returns the texels of a chunk, counted from the level's corner.
func (l *level) box(chunk int) image.Rectangle {
	corner := image.Pt(chunk%l.across*l.chunk.X, chunk/l.across*l.chunk.Y)
	return image.Rectangle{Min: corner, Max: corner.Add(l.chunk)}.Intersect(image.Rectangle{Max: l.size})
}

// plainBytes returns the size of some texels with all their channels, before compression.
func (p *part) plainBytes(box image.Rectangle) (n int64) {
	for i := range p.channels {
		size := p.channels[i].samples(box)
		n += int64(size.X) * int64(size.Y) * int64(p.channels[i].kind.size())
	}
	return n
}

// samples returns how many values a channel has across and down a chunk.
func (c *channel) samples(box image.Rectangle) image.Point {
	if !c.subsampled() {
		return box.Size()
	}
	above := func(y int) int { return (y + c.step.Y - 1) / c.step.Y }
	return image.Pt(box.Dx()/c.step.X, above(box.Max.Y)-above(box.Min.Y))
}

// readOffsets reads the table of some levels, and checks that the file can hold what it lists.
func (p *part) readOffsets(r *io.SectionReader, levels []*level) error {
	var last struct {
		level  *level
		chunk  int
		offset int64
	}
	var plain int64
	for _, l := range levels {
		at := p.table + 8*l.first
		err := raster.Need(r, "the table of chunks", at, 8*l.chunks())
		if err == nil {
			l.offsets, err = alloc.Dirty(8 * l.chunks())
		}
		if err == nil {
			err = raster.ReadAt(r, l.offsets, at)
		}
		if err != nil {
			return err
		}
		for chunk := range len(l.offsets) / 8 {
			offset := l.offset(chunk)
			if offset < p.table || offset > raster.Endless/2 {
				return texture.Invalidf("the table lacks chunk %d, as it does if the file was not written to its end", chunk)
			}
			if offset > last.offset {
				last.level, last.chunk, last.offset = l, chunk, offset
			}
		}
		plain += p.plainBytes(image.Rectangle{Max: l.size})
	}
	start, size, err := p.locate(r, last.level, last.chunk)
	if s := &schemes[p.compression]; err == nil && plain/s.ratio > start+size {
		return texture.Invalidf("the file is cut short: %d bytes cannot hold %d with %s compression", start+size, plain, s.name)
	}
	return err
}

func (l *level) offset(chunk int) int64 { return int64(le.Uint64(l.offsets[8*chunk:])) }

// locate reads the fields before a chunk, checks them, and returns where its data is.
func (p *part) locate(r *io.SectionReader, l *level, chunk int) (start, size int64, err error) {
	box := l.box(chunk)
	want := make([]int, 0, 5)
	if p.number >= 0 {
		want = append(want, p.number)
	}
	if p.tiled {
		want = append(want, chunk%l.across, chunk/l.across, l.number.X, l.number.Y)
	} else {
		want = append(want, p.data.Min.Y+box.Min.Y)
	}
	fields := make([]byte, 4*len(want)+4)
	if err := raster.ReadPart(r, "a chunk", fields, l.offset(chunk)); err != nil {
		return 0, 0, err
	}
	for i, value := range want {
		if int32(le.Uint32(fields[4*i:])) != int32(value) {
			return 0, 0, texture.Invalidf("chunk %d is not where the table says", chunk)
		}
	}
	start, size = l.offset(chunk)+int64(len(fields)), int64(le.Uint32(fields[4*len(want):]))
	if plain := p.plainBytes(box); size > plain || size*schemes[p.compression].ratio < plain {
		return 0, 0, texture.Invalidf("chunk %d has %d bytes, which cannot stand for its %d", chunk, size, plain)
	}
	return start, size, raster.Need(r, "a chunk", start, size)
}
