package png

import (
	"bytes"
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
	src      texture.Surface
	layout   *layout
	filtered []byte
	// deflated is an object of its own, so that a deflater in the pool does not keep the caller's memory.
	deflated *bytes.Buffer

	row, above, candidates []byte
}

var deflaters sync.Pool

// fill makes the piece from the rows start to end.
func (p *piece) fill(start, end int) (err error) {
	p.filter(start, end)

	p.deflated.Reset()
	if start == 0 {
		p.deflated.WriteString("\x78\x5e") // zlib's header: deflate, with a window of 32 KiB
	}
	z, _ := deflaters.Get().(*flate.Writer)
	if z == nil {
		if z, err = flate.NewWriter(nil, deflateLevel); err != nil {
			return err
		}
	}
	defer deflaters.Put(z)
	z.Reset(p.deflated)
	finish := z.Flush // ends on a whole byte, where the next piece can start
	if end == p.src.Height {
		finish = z.Close
	}
	if _, err = z.Write(p.filtered); err == nil {
		err = finish()
	}
	return err
}

// filter gives each row the filter that leaves the smallest residues.
func (p *piece) filter(start, end int) {
	size, unit := int(p.layout.rowBytes(p.src.Width)), p.layout.unit()
	words := (size + 3) / 4
	if p.row == nil {
		p.deflated = new(bytes.Buffer)
		p.row, p.above, p.candidates = make([]byte, margin+4*words), make([]byte, margin+4*words), make([]byte, 5*4*words)
	}
	if start > 0 {
		p.samples(p.above[margin:], start-1)
	}
	p.filtered = slices.Grow(p.filtered[:0], (end-start)*(1+size))
	for y := start; y < end; y++ {
		p.samples(p.row[margin:], y)
		var costs [5 * cpu.MaxLanes]uint32
		filterAll(p.candidates, 4*words, costs[:], p.row[margin:], p.row[margin-unit:], p.above[margin:], p.above[margin-unit:], words)
		best, least := 0, uint64(math.MaxUint64)
		// The differences of palette indices mean nothing.
		for filter := 0; filter < 5 && p.layout.colour != indexed; filter++ {
			var cost uint64
			for _, part := range costs[filter*cpu.MaxLanes:][:cpu.MaxLanes] {
				cost += uint64(part)
			}
			if cost < least {
				best, least = filter, cost
			}
		}
		p.filtered = append(append(p.filtered, byte(best)), p.candidates[best*4*words:][:size]...)
		p.row, p.above = p.above, p.row
	}
}

// samples writes a row as the file stores it.
func (p *piece) samples(dst []byte, y int) {
	src := p.src.Row(y, 0)
	switch {
	case p.layout.colour == rgb && p.layout.depth == 8:
		dropFourth(dst, src, p.src.Width)
	case p.layout.colour == rgb:
		for ; len(src) > 0; dst, src = dst[6:], src[8:] {
			for i := 0; i < 6; i += 2 {
				binary.BigEndian.PutUint16(dst[i:], binary.LittleEndian.Uint16(src[i:]))
			}
		}
	case p.layout.depth == 16:
		swapGrey16(dst, src, len(src)/2)
	default:
		copy(dst, src)
	}
}
