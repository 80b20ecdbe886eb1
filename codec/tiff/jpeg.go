package tiff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/jpeg"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// openJPEG reads a block that is a JPEG file, less the tables that all blocks share (TIFF Technical Note 2).
func openJPEG(s *stream, g *grid, rows int) (io.Reader, error) {
	const markerBytes = 2
	tables := g.jpegTables[:max(len(g.jpegTables)-markerBytes, 0)] // without their end
	if size := int64(len(tables)) + g.sizes[s.block]; int64(cap(s.whole)) < size {
		var err error
		if s.whole, err = alloc.Dirty(size); err != nil {
			return nil, err
		}
	}
	file := s.whole[:copy(s.whole[:len(tables)], tables)]
	if len(tables) > 0 {
		_, _ = s.in.Discard(markerBytes) // the block's own start
	}
	n, err := io.ReadFull(&s.in, file[len(file):cap(file)])
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	file = file[:len(file)+n]
	s.close()
	opts := texture.ReadOptions{Threads: 1, Limits: texture.Limits{MaxEdge: math.MaxUint16, MaxBytes: 4 * int64(g.width) * math.MaxUint16}}
	if s.picture, err = jpeg.NewReader(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), opts); err != nil {
		return nil, err
	}
	components := s.picture.SetColours(g.header.photometric == yCbCr)
	// A last strip may be as high as the others, or only as high as it needs to be.
	d, highest := s.picture.Describe(), max(min(g.fullHeight, math.MaxUint16), rows)
	if components != g.header.samples/g.planes || d.Width != g.width || d.Height < rows || d.Height > highest {
		return nil, fmt.Errorf("it holds a JPEG of %dx%d with %d components", d.Width, d.Height, components)
	}
	return &jpegRows{s: s}, nil
}

// jpegRows gives one whole row to each call.
type jpegRows struct {
	s    *stream
	next int
}

func (j *jpegRows) Read(row []byte) (int, error) {
	if err := j.s.picture.ReadRows(context.Background(), 0, 0, j.next, row); err != nil {
		return 0, err
	}
	j.next++
	for _, q := range j.s.picture.Forgiven() {
		if q.Kind.Doubtful() && !j.s.quirks.Has(q.Kind) {
			*j.s.quirks = append(*j.s.quirks, q)
		}
	}
	return len(row), nil
}

// close lets go of the last JPEG.
func (s *stream) close() {
	if s.picture != nil {
		s.picture.Close()
		s.picture = nil
	}
}
