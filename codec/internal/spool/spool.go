// Package spool makes a stream look like a file, by keeping what has been read of it.
package spool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

const (
	pieceSize = 128 << 10
	// inMemory is how many pieces a stream may have before it gets a temporary file.
	inMemory = 16 << 20 / pieceSize
)

// A Spool reads a stream no further than it is asked to. It is for one goroutine
// until it is sealed.
type Spool struct {
	ctx    context.Context
	stream io.Reader // nil once sealed
	limit  int64
	err    error // why the stream gives no more, which may be io.EOF

	size   int64
	pieces [][]byte // nil for each that is in the file, at its own offset
	file   *os.File
	noFile bool // none can be written, so memory holds the rest
}

// New returns a spool that fails if its context ends before it is sealed, or if
// it is asked for more than limit bytes and the stream has them.
func New(ctx context.Context, stream io.Reader, limit int64) *Spool {
	return &Spool{ctx: ctx, stream: stream, limit: limit}
}

// Reach waits for the first n bytes of the stream, and returns how many have come.
// They may be more, and are fewer if it has ended or failed.
func (s *Spool) Reach(n int64) int64 {
	for s.stream != nil && s.err == nil && s.size < n {
		s.err = s.receive()
	}
	return s.size
}

// receive reads from the stream once.
func (s *Spool) receive() error {
	if s.size > s.limit {
		return fmt.Errorf("the stream is %w: it goes past the limit of %d bytes", texture.ErrTooLarge, s.limit)
	}
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if s.size == int64(len(s.pieces))*pieceSize {
		piece, err := s.nextPiece()
		if err != nil {
			return err
		}
		s.pieces = append(s.pieces, piece)
	}
	n, err := s.stream.Read(s.pieces[len(s.pieces)-1][s.size%pieceSize:])
	s.size += int64(n)
	return err
}

// nextPiece returns the memory of the last piece, if that can be moved to the file.
func (s *Spool) nextPiece() ([]byte, error) {
	last := len(s.pieces) - 1
	if last < inMemory || s.noFile {
		return alloc.Dirty(pieceSize)
	}
	var err error
	if s.file == nil {
		s.file, err = createTemporary()
	}
	piece := s.pieces[last]
	if err == nil {
		_, err = s.file.WriteAt(piece, int64(last)*pieceSize)
	}
	if s.noFile = err != nil; s.noFile {
		return alloc.Dirty(pieceSize)
	}
	s.pieces[last] = nil
	return piece, nil
}

// ReadAt reads on in the stream, if it must and the spool is not sealed.
func (s *Spool) ReadAt(dst []byte, offset int64) (int, error) {
	if s.stream != nil && s.ctx.Err() != nil {
		return 0, s.ctx.Err()
	}
	have := dst[:min(max(s.Reach(offset+int64(len(dst)))-offset, 0), int64(len(dst)))]
	for rest := have; len(rest) > 0; {
		piece, at := s.pieces[offset/pieceSize], int(offset%pieceSize)
		part := rest[:min(len(rest), pieceSize-at)]
		if piece != nil {
			copy(part, piece[at:])
		} else if _, err := s.file.ReadAt(part, offset); err != nil {
			return 0, err
		}
		rest, offset = rest[len(part):], offset+int64(len(part))
	}
	if len(have) < len(dst) {
		return len(have), cmp.Or(s.err, io.EOF)
	}
	return len(have), nil
}

// Seal lets go of the stream. It returns what has come as a file, or why not all came that was asked for.
func (s *Spool) Seal() (*io.SectionReader, error) {
	if s.stream = nil; s.err != nil && !errors.Is(s.err, io.EOF) {
		return nil, s.err
	}
	return io.NewSectionReader(s, 0, s.size), nil
}

// Close removes the temporary file.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
