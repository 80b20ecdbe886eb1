package rdo

import (
	"unsafe"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A tile is a part's channels of a block's texels, a word for each.
type tile [16]uint32

// A batch is as many tiles as are surveyed together.
type batch [columns]tile

func (b *batch) words() []uint32 { return unsafe.Slice(&b[0][0], 16*columns) }

const opaqueAlpha = 255 << 24

// load reads the block whose first texel is at x and y. Past the surface's edge it repeats the last texels.
func (t *tile) load(s *texture.Surface, p *part, size, x, y int) {
	last := min(s.Width-x, 4) - 1
	for i := range 4 {
		from, to := s.Pix[min(y+i, s.Height-1)*s.Pitch+x*size:], t[4*i:][:4]
		switch {
		case p.channel != colors:
			for j := range to {
				to[j] = uint32(from[min(j, last)*size+p.channel])
			}
		case last == 3:
			to[3], to[2], to[1], to[0] = le.Uint32(from[12:]), le.Uint32(from[8:]), le.Uint32(from[4:]), le.Uint32(from)
		default:
			for j := range to {
				to[j] = le.Uint32(from[4*min(j, last):])
			}
		}
	}
	switch {
	case p.opaque == bc4S:
		for i := range t {
			t[i] = max(t[i]^signBit, 1)
		}
	case p.channel == colors && (p.alpha == noAlpha || s.Format == pixel.RGBX8):
		t.set(opaqueAlpha)
	case p.channel == 3 && s.Format == pixel.RGBX8:
		t.set(255)
	}
}

func (t *tile) set(bits uint32) {
	for i := range t {
		t[i] |= bits
	}
}

// translucent reports whether a tile has alpha that a part's mode for opaque blocks would lose.
func (t *tile) translucent(p *part) bool {
	all := uint32(opaqueAlpha)
	for _, texel := range t {
		all &= texel
	}
	if p.alpha == holes {
		return all < 128<<24
	}
	return p.channel == colors && all != opaqueAlpha
}

func (t *tile) flat() bool { return [15]uint32(t[:15]) == [15]uint32(t[1:]) }
