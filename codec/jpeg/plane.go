package jpeg

import (
	"math/bits"

	"github.com/texkiln/texkiln/codec/internal/ahead"
	"github.com/texkiln/texkiln/internal/cpu"
)

// margin is the room on each side of a row for an edge sample, and keeps rows aligned.
const margin = 64

var sampleBuffers ahead.Pool[byte]

// A plane holds a component's samples of two strips, because smoothing looks
// one row up and down.
type plane struct {
	*component
	frame    *frame
	buffer   []byte // the rows, then one at the picture's width
	pitch    int
	ringRows int // a power of two

	// As in libjpeg, a plane at half the resolution is smoothed, and at any other
	// ratio its samples are repeated.
	smoothX, smoothY bool
}

// padded rounds a row up to what the kernels write: eight samples a lane.
func padded(width int) int { return ceilDiv(width, 8*cpu.MaxLanes) * 8 * cpu.MaxLanes }

func newPlane(f *frame, c *component) plane {
	p := plane{component: c, frame: f, pitch: padded(c.blocksWide*blockEdge) + margin, ringRows: 2 * blockEdge << bits.Len(uint(c.v-1))}
	p.buffer = sampleBuffers.Get(margin + p.ringRows*p.pitch + padded(f.width) + margin)
	halfX, halfY := 2*c.h == f.maxH, 2*c.v == f.maxV
	p.smoothX = halfX && c.width > 2 && (halfY || c.v == f.maxV)
	p.smoothY = halfY && (p.smoothX || c.h == f.maxH)
	return p
}

// offset returns where row y of the component starts in the buffer.
func (p *plane) offset(y int) int { return margin + y&(p.ringRows-1)*p.pitch }

// transform turns the plane's blocks of a strip into samples.
func (p *plane) transform(strip int, coefficients []int16) {
	for v := range p.v {
		y := (strip*p.v + v) * blockEdge
		if y >= p.height {
			return
		}
		at := p.offset(y)
		inverseDCT(p.buffer[at:], p.pitch, coefficients[(p.first+v*p.blocksWide)*blockSize:], p.quant[:], ceilDiv(p.width, blockEdge))
		for i := 0; p.smoothX && i < blockEdge; i, at = i+1, at+p.pitch {
			p.buffer[at-1], p.buffer[at+p.width] = p.buffer[at], p.buffer[at+p.width-1]
		}
	}
}

// sourceRows returns the rows that row y of the picture is made from.
func (p *plane) sourceRows(y int) (near, far int) {
	if p.smoothY {
		return y / 2, min(max(y/2+y%2*2-1, 0), p.height-1)
	}
	near = y * p.v / p.frame.maxV
	return near, near
}

// row returns the component's samples for row y of the picture, given its source rows.
func (p *plane) row(y, nearRow, farRow int) []byte {
	near, far := p.offset(nearRow), p.offset(farRow)
	dst, width := p.buffer[margin+p.ringRows*p.pitch:], p.frame.width
	// The roundings alternate, so that they add no bias.
	switch {
	case p.smoothX && p.smoothY:
		smoothAcross(dst, p.buffer[near-1:], p.buffer[far-1:], 8, 7, ceilDiv(width, 8))
	case p.smoothX:
		smoothAcross(dst, p.buffer[near-1:], p.buffer[near-1:], 4, 8, ceilDiv(width, 8))
	case p.smoothY:
		smoothDown(dst, p.buffer[near:], p.buffer[far:], uint32(1+y%2), ceilDiv(width, 4))
	case p.h == p.frame.maxH:
		return p.buffer[near:]
	case p.frame.maxH%p.h == 0:
		repeat(p.frame.maxH/p.h, dst, p.buffer[near:], ceilDiv(width, p.frame.maxH/p.h))
	default:
		for x := range dst[:width] {
			dst[x] = p.buffer[near+x*p.h/p.frame.maxH]
		}
	}
	return dst
}
