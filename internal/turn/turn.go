// Package turn mirrors and transposes texels, of any format that has one to a block.
package turn

import (
	"context"
	"encoding/binary"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// A Turn is one of the eight ways to lay a picture down: it swaps the axes, and
// then mirrors them.
type Turn struct{ Transpose, FlipX, FlipY bool }

// Upright returns the turn that sets a picture with an Exif orientation upright.
func Upright(orientation int) Turn {
	if orientation < 2 || orientation > 8 {
		return Turn{}
	}
	quarter := (orientation - 1) % 4
	return Turn{Transpose: orientation > 4, FlipX: quarter == 1 || quarter == 2, FlipY: quarter >= 2}
}

// tile is the side of the squares in which a transposed picture is copied, to stay in the cache.
const tile = 16

// Copy fills dst with rows of a turned slice, from a row on.
func (t Turn) Copy(dst, src texture.Surface, row int) {
	// Texel (x, y) is at start + x*right + y*down in src.
	size := src.Format.Pitch(1)
	start, right, down := 0, size, src.Pitch
	run, height := dst.Width, src.Height
	if t.Transpose {
		right, down, run, height = down, right, tile, src.Width
	}
	if t.FlipX {
		start, right = (dst.Width-1)*right, -right
	}
	if t.FlipY {
		start, down = start+(height-1)*down, -down
	}
	for x := 0; x < dst.Width; x += run {
		for y := range dst.Height {
			gather(dst.Pix[y*dst.Pitch+x*size:][:min(run, dst.Width-x)*size], src.Pix, start+x*right+(row+y)*down, right, size)
		}
	}
}

// Mirror reverses the order of a row's texels, of size bytes each.
func Mirror(row []byte, size int) {
	old := alloc.BorrowScratch(len(row))
	defer alloc.Return(old)
	gather(row, *old, copy(*old, row)-size, -size, size)
}

// gather fills dst with texels of a size that lie step bytes apart in src.
func gather(dst, src []byte, at, step, size int) {
	switch size {
	case step:
		copy(dst, src[at:])
	case 1:
		for i := range dst {
			dst[i] = src[at+i*step]
		}
	case 4:
		for ; len(dst) >= 4; dst, at = dst[4:], at+step {
			binary.LittleEndian.PutUint32(dst, binary.LittleEndian.Uint32(src[at:]))
		}
	default:
		for ; len(dst) > 0; dst, at = dst[size:], at+step {
			copy(dst[:size], src[at:])
		}
	}
}

// Source returns a source that shows each slice of a texture turned, and calls that upright.
func (t Turn) Source(of *texture.Texture) texture.Source { return turned{t, of} }

type turned struct {
	Turn
	of *texture.Texture
}

func (s turned) RandomAccess() bool { return true }

func (s turned) Notes() texture.Notes {
	notes := s.of.Notes
	notes.Orientation = 1
	return notes
}

func (s turned) Describe() texture.Desc {
	desc := s.of.Desc
	if s.Transpose {
		desc.Width, desc.Height = desc.Height, desc.Width
	}
	return desc
}

func (s turned) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	src, to := s.of.Surface(item, level), s.Describe().Layout(level)
	for height := to.Height; len(dst) > 0 && ctx.Err() == nil; dst, row = dst[to.Height*to.Pitch:], row+to.Height {
		to.Pix, to.Height = dst, min(tile, len(dst)/to.Pitch, height-row%height)
		s.Copy(to, src.Slice(row/height), row%height)
	}
	return ctx.Err()
}
