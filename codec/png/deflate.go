package png

import (
	"bytes"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/texture"
)

const (
	// pieceBytes is long enough that starting each piece with no history costs little.
	pieceBytes = 512 << 10
	// Higher levels take twice as long on filtered rows, and gain under 3%.
	deflateLevel = 3
	// margin is zeros before a row, which stand for the texel left of the first.
	margin = 8
)

// A piece is some rows, filtered, and compressed with no reference to other
// pieces. So the file is the same however many goroutines make them.
type piece struct {
	filtered []byte
	deflated bytes.Buffer
}

var deflaters sync.Pool

// A pieceMaker makes every step-th piece of a picture.
type pieceMaker struct {
	src        texture.Surface
	layout     *layout
	rows       int // in a piece
	next, step int

	row, above, candidates []byte
}

func (m *pieceMaker) fill(_ context.Context, p *piece) (last bool, err error) {
	start, end := m.next*m.rows, min((m.next+1)*m.rows, m.src.Height)
	m.next += m.step
	m.filter(p, start, end)

	p.deflated.Reset()
	if start == 0 {
		p.deflated.WriteString("\x78\x5e") // zlib's header: deflate, with a window of 32 KiB
	}
	z, _ := deflaters.Get().(*flate.Writer)
	if z == nil {
		if z, err = flate.NewWriter(nil, deflateLevel); err != nil {
			return true, err
		}
	}
	defer deflaters.Put(z)
	z.Reset(&p.deflated)
	finish := z.Flush // ends on a whole byte, where the next piece can start
	if end == m.src.Height {
		finish = z.Close
	}
	if _, err = z.Write(p.filtered); err == nil {
		err = finish()
	}
	return m.next*m.rows >= m.src.Height, err
}

// filter gives each row the filter that leaves the smallest residues.
func (m *pieceMaker) filter(p *piece, start, end int) {
	size, unit := int(m.layout.rowBytes(m.src.Width)), m.layout.unit()
	words := (size + 3) / 4
	if m.row == nil {
		m.row, m.above, m.candidates = make([]byte, margin+4*words), make([]byte, margin+4*words), make([]byte, 5*4*words)
	}
	if start > 0 {
		m.samples(m.above[margin:], start-1)
	}
	p.filtered = slices.Grow(p.filtered[:0], (end-start)*(1+size))
	for y := start; y < end; y++ {
		m.samples(m.row[margin:], y)
		var costs [5 * cpu.MaxLanes]uint32
		filterAll(m.candidates, 4*words, costs[:], m.row[margin:], m.row[margin-unit:], m.above[margin:], m.above[margin-unit:], words)
		best, least := 0, uint64(math.MaxUint64)
		// The differences of palette indices mean nothing.
		for filter := 0; filter < 5 && m.layout.colour != indexed; filter++ {
			var cost uint64
			for _, part := range costs[filter*cpu.MaxLanes:][:cpu.MaxLanes] {
				cost += uint64(part)
			}
			if cost < least {
				best, least = filter, cost
			}
		}
		p.filtered = append(append(p.filtered, byte(best)), m.candidates[best*4*words:][:size]...)
		m.row, m.above = m.above, m.row
	}
}

// samples writes a row as the file stores it.
func (m *pieceMaker) samples(dst []byte, y int) {
	src := m.src.Row(y, 0)
	switch {
	case m.layout.colour == rgb && m.layout.depth == 8:
		dropFourth(dst, src, m.src.Width)
	case m.layout.colour == rgb:
		for ; len(src) > 0; dst, src = dst[6:], src[8:] {
			for i := 0; i < 6; i += 2 {
				binary.BigEndian.PutUint16(dst[i:], binary.LittleEndian.Uint16(src[i:]))
			}
		}
	case m.layout.depth == 16:
		swapGrey16(dst, src, len(src)/2)
	default:
		copy(dst, src)
	}
}
