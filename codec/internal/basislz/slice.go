package basislz

import (
	"context"
	"errors"
	"math/bits"

	"github.com/texkiln/texkiln/internal/codebook"
)

// The runs in a slice: of the symbol for the ways of 2x2 blocks, and of the first selector of the history.
const (
	repeatWays, waysChunk    = 256, 4
	longRepeat, repeatsChunk = 63, 7
	shortestRun              = 3
)

var (
	errNoNeighbour = errors.New("a block takes its endpoint from outside the picture")
	errNoEntry     = errors.New("a block names an entry that its codebook lacks")
)

// A sliceReader decodes the blocks of one slice, as the section "ETC1S Slice Block Decoding" describes.
type sliceReader struct {
	*books
	bitReader
	pFrame bool

	groups             []uint8 // the ways of each 2x2 blocks of these two rows
	lastGroup          uint8
	groupRun, frontRun int64
	endpoint           int
	history            []uint16
	rover              int
}

// decode fills the rows of a slice, which in a P-frame hold the frame before. If pairs has fewer rows, they are used in turn.
func (b *books) decode(ctx context.Context, pairs []codebook.Pair, width, height int, r bitReader, pFrame bool) error {
	s := sliceReader{
		books: b, bitReader: r, pFrame: pFrame,
		groups: make([]uint8, (width+1)/2), history: make([]uint16, max(b.historySize, 1)), rover: b.historySize / 2,
	}
	var above []codebook.Pair
	for y := range height {
		row := pairs[y*width%len(pairs):][:width]
		err := s.row(row, above, y%2 == 0)
		if s.overrun() {
			return errOverrun
		}
		if err == nil && y%64 == 0 {
			err = ctx.Err()
		}
		if above = row; err != nil {
			return err
		}
	}
	return nil
}

// row decodes a row. A branch on a block's way, or on where its selector is, would often be guessed wrongly, so masks choose.
func (s *sliceReader) row(row, above []codebook.Pair, even bool) error {
	var ways uint8
	endpoints, selectors, history := len(s.endpoints), len(s.selectors), s.history
	from := [4]int{codebook.Left: -1, codebook.Above: -1, codebook.Diagonal: -1}
	for x := range row {
		switch {
		case x&1 == 1:
			ways >>= 2
		case even:
			ways = s.group()
			s.groups[x>>1] = ways
		default:
			ways = s.groups[x>>1] >> 4
		}
		if from[codebook.Diagonal] = from[codebook.Above]; x < len(above) {
			from[codebook.Above] = int(above[x].Endpoint)
		}
		way := ways & 3
		if s.pFrame && way == codebook.Diagonal {
			s.endpoint, from[codebook.Left] = int(row[x].Endpoint), int(row[x].Endpoint)
			continue
		}
		next := s.peek()
		entry := s.distances.entries[next&s.distances.mask]
		moved := s.endpoint + int(entry>>8) - endpoints
		from[codebook.Distance] = moved + endpoints&ifNegative(moved)
		entry &= -uint32((way + 1) >> 2) // only a distance has a code
		s.skip(entry)
		endpoint := from[way]
		if endpoint < 0 {
			return errNoNeighbour
		}
		s.endpoint, from[codebook.Left] = endpoint, endpoint

		symbol := selectors // the front of the history
		if s.frontRun > 0 {
			s.frontRun--
		} else {
			entry = s.choices.entries[next>>(entry&31)&s.choices.mask]
			s.skip(entry)
			if symbol = int(entry >> 8); symbol == selectors+s.historySize {
				symbol, s.frontRun = selectors, s.repeat()-1
			}
		}
		place := symbol - selectors
		if endpoint >= endpoints || place >= s.historySize {
			return errNoEntry
		}
		// A selector of the history changes places with the one half way to the front. Any other goes where the rover is.
		isNew := ifNegative(place)
		at, to := place&^isNew|s.rover&isNew, place>>1&^isNew|s.rover&isNew
		selector := uint16(int(history[at])&^isNew | symbol&isNew)
		history[at] = history[to]
		history[to] = selector
		if s.rover -= isNew; s.rover == len(history) {
			s.rover /= 2
		}
		row[x] = codebook.Pair{Endpoint: uint16(endpoint), Selector: selector}
	}
	return nil
}

// ifNegative returns all ones, or else zero.
func ifNegative(x int) int { return x >> (bits.UintSize - 1) }

// group returns the ways of the next 2x2 blocks.
func (s *sliceReader) group() uint8 {
	if s.groupRun > 0 {
		s.groupRun--
	} else if symbol := s.symbol(&s.ways); symbol == repeatWays {
		s.groupRun = s.count(waysChunk) + shortestRun - 1
	} else {
		s.lastGroup = uint8(symbol)
	}
	return s.lastGroup
}

// repeat returns the length of a run of selectors.
func (s *sliceReader) repeat() int64 {
	if n := s.symbol(&s.repeats); n != longRepeat {
		return int64(n) + shortestRun
	}
	return s.count(repeatsChunk) + shortestRun
}
