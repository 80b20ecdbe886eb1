package etc1s

import (
	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// blockBytes is the size of a block's texels. They lie together, as RGB and a byte that is ignored.
const blockBytes = 64

// gather fills dst with the colours, or the alphas as grey, of the blocks from one on. Edges are repeated.
func gather(dst []byte, src *texture.Surface, column, row, z int, isAlpha bool) {
	for y := range 4 {
		line := src.Row(min(4*row+y, src.Height-1), z)[16*column : 4*src.Width]
		for at := 16 * y; at < len(dst); at += blockBytes {
			if len(line) >= 16 {
				*(*[16]byte)(dst[at:]), line = [16]byte(line), line[16:]
				continue
			}
			for x := range 4 {
				copy(dst[at+4*x:][:4], line[min(4*x, len(line)-4):])
			}
		}
	}
	var opaque uint64
	if src.Format == pixel.RGBX8 {
		opaque = 0xFF000000FF
	}
	for ; isAlpha && len(dst) >= 8; dst = dst[8:] {
		le.PutUint64(dst, (le.Uint64(dst)>>24&0xFF000000FF|opaque)*0x010101)
	}
}

// A fitting is how many tables are tried for a block, from how many guesses each, and how many moves around the best.
type fitting struct{ tables, starts, moves int }

var thorough = fitting{tables: 8, starts: 3, moves: allMoves}

// fit finds the best endpoint of each of n blocks. Both slices have room for whole vectors.
func (f fitting) fit(endpoints []uint32, texels []byte, isAlpha bool, n int) {
	if isAlpha { // only the last table always reaches both 0 and 255
		fitEndpoints(endpoints, texels, 1, thorough.tables, f.starts, min(f.moves, greyMoves), n)
	} else {
		fitEndpoints(endpoints, texels, 0, f.tables, f.starts, f.moves, n)
	}
}

// A palette has the red and the blue, and then the green, of each shade of an endpoint, with 16 bits for each.
type palette [8]int32

func paletteOf(e codebook.Endpoint) (p palette) {
	for shade := range 4 {
		p[2*shade], p[2*shade+1] = pack(int(e.Shades(0)[shade]), int(e.Shades(2)[shade])), int32(e.Shades(1)[shade])
	}
	return p
}

// pack puts two values in a word.
func pack(low, high int) int32 { return int32(low&0xFFFF | high<<16) }

// An errorTable has the squared error of each texel of a block in each shade of an endpoint.
type errorTable [(nearestRow + 1) * 16]int32

// A care is how a block's errors count.
type care uint8

const (
	plainly care = iota
	// doubly is for smooth colour, where an error shows as a band.
	doubly
	// asAlpha adds a fine for each 0 or 255 that is changed. It is dearer than a new selector.
	asAlpha
)

func (t *errorTable) measure(texels []byte, p *palette, c care) {
	const fine = 1 << 14
	if c == asAlpha {
		measureFined(t[:], texels[:blockBytes], p[:], fine)
	} else {
		measure(t[:], texels[:blockBytes], p[:], uint32(c))
	}
}

func (t *errorTable) sumRow(row int) (sum int32) {
	for i := range 4 {
		four := t[16*row+4*i:][:4]
		sum += four[0] + four[1] + four[2] + four[3]
	}
	return sum
}

// nearest returns the selector with the least error.
func (t *errorTable) nearest() codebook.Selector { return codebook.Selector(t.sumRow(nearestRow)) }

// least returns its error.
func (t *errorTable) least() int { return int(t.sumRow(leastRow)) }

// with returns the error of any selector.
func (t *errorTable) with(s codebook.Selector) int {
	var sum int32
	for texel := 0; texel < 16; texel, s = texel+4, s>>8 {
		row := (*[52]int32)(t[texel:])
		sum += row[s<<4&48] + row[s<<2&48+1] + row[s&48+2] + row[s>>2&48+3]
	}
	return int(sum)
}

// Given a selector, an endpoint's error is a constant plus, over its shades, the number of texels times the shade's
// squared length, less twice the shade times their sum. So it is the dot product of the endpoint's terms
// and the block's weights. Each shade has two pairs of either: red and blue, and green and length.
type weights [cpu.MaxLanes]int32

func (w *weights) weigh(texels []byte, s codebook.Selector, c care) {
	weigh(w[:], texels[:blockBytes], uint32(s), uint32(c&doubly))
}

// needs are what a block of alpha demands of its endpoint.
type needs uint32

const (
	needsGrey needs = 1 << iota
	needsZero
	needsFull
)

func needsOf(texels []byte) needs {
	all := needsGrey
	for at := 0; at < blockBytes; at += 4 {
		all |= needsOfAlpha[texels[at]]
	}
	return all
}

var needsOfAlpha = [256]needs{0: needsZero, 255: needsFull}

// lacksOf returns the needs that an endpoint does not meet.
func lacksOf(e codebook.Endpoint) needs {
	if !e.IsGrey() {
		return needsGrey
	}
	shades := e.Shades(0)
	return (needsZero | needsFull) &^ (needsOfAlpha[shades[0]] | needsOfAlpha[shades[3]])
}
