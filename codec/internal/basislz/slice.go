package basislz

import (
	"context"
	"errors"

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
		groups: make([]uint8, (width+1)/2), history: make([]uint16, b.historySize), rover: b.historySize / 2,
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

func (s *sliceReader) row(row, above []codebook.Pair, even bool) error {
	var ways uint8
	endpoint, endpoints, selectors := s.endpoint, len(s.endpoints), len(s.selectors)
	for x := range row {
		switch {
		case x%2 == 1:
			ways >>= 2
		case even:
			ways = s.group()
			s.groups[x/2] = ways
		default:
			ways = s.groups[x/2] >> 4
		}
		switch way := int(ways & 3); {
		case way == codebook.Distance:
			if endpoint += s.symbol(&s.distances); endpoint >= endpoints {
				endpoint -= endpoints
			}
			if endpoint >= endpoints {
				return errNoEntry
			}
		case way == codebook.Diagonal && s.pFrame:
			endpoint = int(row[x].Endpoint)
			continue
		default:
			// The three neighbours are told apart by arithmetic, since a branch would be guessed wrongly.
			from, at := above, x-(^way&1)
			if way == codebook.Left {
				from = row
			}
			if uint(at) >= uint(len(from)) {
				return errNoNeighbour
			}
			endpoint = int(from[at].Endpoint)
		}

		selector := selectors // the front of the history
		if s.frontRun > 0 {
			s.frontRun--
		} else if selector = s.symbol(&s.choices); selector == selectors+len(s.history) {
			selector, s.frontRun = selectors, s.repeat()-1
		}
		switch place := selector - selectors; {
		case place >= len(s.history):
			return errNoEntry
		case place >= 0:
			selector = int(s.history[place])
			s.history[place], s.history[place/2] = s.history[place/2], uint16(selector)
		case len(s.history) > 0:
			s.history[s.rover] = uint16(selector)
			if s.rover++; s.rover == len(s.history) {
				s.rover /= 2
			}
		}
		row[x] = codebook.Pair{Endpoint: uint16(endpoint), Selector: uint16(selector)}
	}
	s.endpoint = endpoint
	return nil
}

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
