package basislz

import (
	"errors"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/texture"
)

// A Span is some bytes of a file.
type Span struct{ Offset, Size int64 }

// read returns a reader of the bytes, once the file has been seen to hold them.
func (s Span) read(file *io.SectionReader, what string) (bitReader, error) {
	if err := raster.Need(file, what, s.Offset, s.Size); err != nil {
		return bitReader{}, err
	}
	data, err := alloc.Dirty(s.Size + padding)
	if err != nil {
		return bitReader{}, err
	}
	clear(data[s.Size:])
	return bitReader{data: data}, raster.ReadAt(file, data[:s.Size], s.Offset)
}

// Global says where a file has what all its slices share.
type Global struct {
	EndpointCount, SelectorCount int
	Endpoints, Selectors, Tables Span
}

// books are the two codebooks, as the words of blocks, and the codes of the slices.
type books struct {
	endpoints, selectors              []uint32
	ways, distances, choices, repeats decodeTable
	historySize                       int
}

func readBooks(file *io.SectionReader, g Global) (*books, error) {
	b := new(books)
	for _, part := range [...]struct {
		name      string
		span      Span
		count     int
		leastBits int64 // of an entry
		read      func(r *bitReader, count int) error
	}{
		{"the endpoint codebook", g.Endpoints, g.EndpointCount, 2, b.readEndpoints},
		{"the selector codebook", g.Selectors, g.SelectorCount, 4, b.readSelectors},
		{"the slices' Huffman data", g.Tables, 1, 1, b.readTables},
	} {
		if part.count < 1 || part.count > 1<<16 || int64(part.count)*part.leastBits > 8*part.span.Size {
			return nil, texture.Invalidf("%s cannot have %d entries in %d bytes", part.name, part.count, part.span.Size)
		}
		r, err := part.span.read(file, part.name)
		if err != nil {
			return nil, err
		}
		if err = part.read(&r, part.count); err == nil && r.overrun() {
			err = errOverrun
		}
		if err != nil {
			return nil, texture.Invalidf("%s: %v", part.name, err)
		}
	}
	return b, nil
}

var errOverrun = errors.New("it ends early, or has a code that its table lacks")

// firstBase is what the first endpoint's channels are sent as differences from.
const firstBase = 16

// modelAfter returns which of three codes a channel is sent in, given its last value.
func modelAfter(base int) int { return (base + 2) / 12 }

func (b *books) readEndpoints(r *bitReader, count int) error {
	var models [3]decodeTable
	var ofTables decodeTable
	if err := r.tables(&models[0], &models[1], &models[2], &ofTables); err != nil {
		return err
	}
	grey, base, table := r.bits(1) == 1, [3]int{firstBase, firstBase, firstBase}, 0
	b.endpoints = make([]uint32, count)
	for i := range b.endpoints {
		table = (table + r.symbol(&ofTables)) & 7
		for c, last := range base {
			if grey && c > 0 {
				base[c] = base[0]
			} else {
				base[c] = (last + r.symbol(&models[modelAfter(last)])) & 31
			}
		}
		b.endpoints[i] = codebook.NewEndpoint(base, table).Word()
	}
	return nil
}

func (b *books) readSelectors(r *bitReader, count int) error {
	if r.bits(2) != 0 {
		return errors.New("it needs Basis Universal's global codebook, which KTX 2.0 forbids")
	}
	var changes decodeTable
	raw := r.bits(1) == 1
	if !raw {
		if err := r.tables(&changes); err != nil {
			return err
		}
	}
	b.selectors = make([]uint32, count)
	var rows [4]byte
	for i := range b.selectors {
		for y := range rows {
			if raw || i == 0 {
				rows[y] = byte(r.bits(8))
			} else {
				rows[y] ^= byte(r.symbol(&changes))
			}
		}
		b.selectors[i] = codebook.Selector(le.Uint32(rows[:])).Word()
	}
	return nil
}

func (b *books) readTables(r *bitReader, _ int) error {
	err := r.tables(&b.ways, &b.distances, &b.choices, &b.repeats)
	b.historySize = r.bits(13)
	return err
}
