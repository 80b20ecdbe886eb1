package pipeline

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Sheet is a surface on its way through the pipeline, cut into strips. Unless
// it is resident in the source or the result, a strip has memory only from when
// it is made until its last reader is done, so that it stays in the cache.
type Sheet struct {
	texture.Surface // Pix is nil unless the sheet is resident

	// origin is the format that the texels were stored in, before any decoding.
	origin pixel.Format
	// floats marks rows of planes that a program's first half has already been
	// through. Format is then what they were unpacked from.
	floats bool

	rows   int     // a strip is so many texels high, and lies in one slice
	strips []strip // none if the sheet is resident from the start

	decoded *Sheet // the result of Graph.decode
}

type strip struct {
	maker   *task
	readers atomic.Int32 // those that are not yet done
	memory  *[]byte
}

// A Band is the rows Y to Y+Height of slice Z.
type Band struct{ Y, Height, Z int }

// stripTexels is small enough that a few strips fit the second-level cache, and
// large enough that scheduling one costs nothing beside working on it.
const stripTexels = 64 << 10

// stripRows returns the greatest height that a strip may have, up to so many rows, or else the least.
func (g *Graph) stripRows(rows int) int { return g.unit << max(bits.Len(uint(rows/g.unit))-1, 0) }

func resident(s texture.Surface) *Sheet {
	return &Sheet{Surface: s, origin: s.Format, rows: math.MaxInt32}
}

// newSheet returns a sheet with the size, palette and alpha of like.
func newSheet(like texture.Surface, format pixel.Format, rows int) *Sheet {
	s := &Sheet{Surface: like, origin: format, rows: rows}
	s.Format, s.Pix, s.Pitch, s.Premultiplied = format, nil, format.Pitch(s.Width), like.IsPremultiplied()
	s.strips = make([]strip, s.Depth*s.stripsPerSlice())
	return s
}

// outline returns a sheet with the same strips, and no bytes in them, for a step that makes none.
func (s *Sheet) outline() *Sheet {
	out := newSheet(s.Surface, s.Format, s.rows)
	out.Pitch = 0
	return out
}

func sameSize(a, b texture.Surface) bool {
	return a.Width == b.Width && a.Height == b.Height && a.Depth == b.Depth
}

func (s *Sheet) stripsPerSlice() int { return (s.Height-1)/s.rows + 1 }

// index returns the number of the strip that a row is in.
func (s *Sheet) index(y, z int) int {
	if z == 0 {
		return y / s.rows
	}
	return z*s.stripsPerSlice() + y/s.rows
}

func (s *Sheet) stripAt(y, z int) *strip { return &s.strips[s.index(y, z)] }

// band returns the rows of strip i.
func (s *Sheet) band(i int) Band {
	y := i % s.stripsPerSlice() * s.rows
	return Band{y, min(s.rows, s.Height-y), i / s.stripsPerSlice()}
}

// from returns the bytes from the row of blocks that starts at texel row y, up to
// the end of its strip at least.
func (s *Sheet) from(y, z int) []byte {
	pix, row := s.Pix, y
	if pix == nil {
		pix, row = *s.stripAt(y, z).memory, y%s.rows
	} else {
		pix = pix[z*s.SlicePitch:]
	}
	if s.Format.Compressed() {
		row = s.Format.Rows(row)
	}
	return pix[row*s.Pitch:]
}

func (s *Sheet) floatRow(y, z int) rows.Row {
	return rows.Row{Data: alloc.Floats(s.from(y, z)[:s.Pitch]), Pitch: s.Pitch / 16}
}

// view returns a band that lies in one strip.
func (s *Sheet) view(b Band) texture.Surface {
	v := s.Surface
	v.Pix, v.Height, v.Depth = s.from(b.Y, b.Z), b.Height, 1
	v.SlicePitch = v.Pitch * v.Format.Rows(b.Height)
	return v
}

// pieces cuts a band where the sheet's strips end.
func (s *Sheet) pieces(b Band, piece func(Band)) {
	for y, end := b.Y, b.Y+b.Height; y < end; {
		height := min(end-y, s.rows-y%s.rows)
		piece(Band{y, height, b.Z})
		y += height
	}
}

// needsAllOf is the needs of a step whose bands may be higher than the sheet's strips.
func (s *Sheet) needsAllOf(b Band, row func(y, z int)) { s.pieces(b, func(p Band) { row(p.Y, p.Z) }) }
