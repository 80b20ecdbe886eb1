package pipeline

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A sheet is a surface on its way through the pipeline, cut into strips. Unless
// it is resident in the source or the result, a strip has memory only from when
// it is made until its last reader is done, so that it stays in the cache.
type sheet struct {
	texture.Surface // Pix is nil unless the sheet is resident

	// origin is the format that the texels were stored in, before any decoding.
	origin pixel.Format
	// floats marks rows of planes that a recipe's first half has already been
	// through. Format is then what they were unpacked from.
	floats bool

	shift  int     // a strip is 1<<shift texels high, and lies in one slice
	strips []strip // none if the sheet is resident from the start

	decoded *sheet // the result of graph.decode
}

type strip struct {
	maker   *task
	readers int
	memory  *[]byte
}

// A band is the rows y to y+height of slice z.
type band struct{ y, height, z int }

// stripTexels is small enough that a few strips fit the second-level cache, and
// large enough that scheduling one costs nothing beside working on it.
const stripTexels = 64 << 10

// stripShift returns the shift for strips of about so many texels.
func stripShift(width, texels int) int { return max(bits.Len(uint(texels/width))-1, 2) }

func resident(s texture.Surface) *sheet {
	return &sheet{Surface: s, origin: s.Format, shift: bits.UintSize - 2}
}

// newSheet returns a sheet with the size, palette and alpha of like.
func newSheet(like texture.Surface, format pixel.Format, shift int) *sheet {
	s := &sheet{Surface: like, origin: format, shift: shift}
	s.Format, s.Pix, s.Pitch, s.Premultiplied = format, nil, format.Pitch(s.Width), like.IsPremultiplied()
	s.strips = make([]strip, s.Depth*s.stripsPerSlice())
	return s
}

func sameSize(a, b texture.Surface) bool {
	return a.Width == b.Width && a.Height == b.Height && a.Depth == b.Depth
}

func (s *sheet) stripsPerSlice() int { return (s.Height-1)>>s.shift + 1 }

func (s *sheet) stripAt(y, z int) *strip { return &s.strips[z*s.stripsPerSlice()+y>>s.shift] }

// band returns the rows of strip i.
func (s *sheet) band(i int) band {
	y := i % s.stripsPerSlice() << s.shift
	return band{y, min(1<<s.shift, s.Height-y), i / s.stripsPerSlice()}
}

// from returns the bytes from the row of blocks that starts at texel row y, up to
// the end of its strip at least.
func (s *sheet) from(y, z int) []byte {
	pix, row := s.Pix, y
	if pix == nil {
		pix, row = *s.stripAt(y, z).memory, y&(1<<s.shift-1)
	} else {
		pix = pix[z*s.SlicePitch:]
	}
	if s.Format.Compressed() {
		row /= 4
	}
	return pix[row*s.Pitch:]
}

func (s *sheet) floatRow(y, z int) rows.Row {
	return rows.Row{Data: alloc.Floats(s.from(y, z)[:s.Pitch]), Pitch: s.Pitch / 16}
}

// view returns a band that lies in one strip.
func (s *sheet) view(b band) texture.Surface {
	v := s.Surface
	v.Pix, v.Height, v.Depth = s.from(b.y, b.z), b.height, 1
	v.SlicePitch = v.Pitch * v.Format.Rows(b.height)
	return v
}
