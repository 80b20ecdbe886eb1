package raster

import (
	"context"
	"errors"
	"io"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// ErrShort says that the bytes ended in the middle of a row.
var ErrShort = errors.New("unexpected end")

// A Window shows a file from an offset on, a buffer at a time.
type Window struct {
	// Data is what has been read and not used. Its user drops bytes from the front.
	Data []byte

	file      *io.SectionReader
	next, end int64 // what is still to be read
	buffer    []byte
	err       error
}

// NewWindow returns a window on a file from an offset to its end.
func NewWindow(r *io.SectionReader, offset int64) *Window {
	return &Window{file: r, next: offset, end: r.Size()}
}

// Offset returns where Data starts in the file.
func (w *Window) Offset() int64 { return w.next - int64(len(w.Data)) }

// Fill reports whether Data has, or could be given, n bytes.
func (w *Window) Fill(n int) bool { return len(w.Data) >= n || w.refill(n) }

func (w *Window) refill(n int) bool {
	have := len(w.Data)
	end := min(w.end, Arrived(w.file, w.next+int64(n-have)))
	if w.next >= end || w.err != nil {
		return false
	}
	// The buffer grows with use, so that reading a header reads little more.
	size := int(min(int64(max(2*n, min(4*cap(w.buffer), bufferSize), 512)), int64(have)+end-w.next))
	if size > cap(w.buffer) {
		if w.buffer, w.err = alloc.Dirty(size); w.err != nil {
			return false
		}
	}
	w.buffer = w.buffer[:size]
	copy(w.buffer, w.Data)
	if w.err = ReadAt(w.file, w.buffer[have:], w.next); w.err != nil {
		w.Data = w.buffer[:have]
		return false
	}
	w.Data, w.next = w.buffer, w.next+int64(size-have)
	return size >= n
}

// Skip passes over n bytes, which the file may not have.
func (w *Window) Skip(n int64) {
	buffered := min(n, int64(len(w.Data)))
	w.Data, w.next = w.Data[buffered:], w.next+n-buffered
}

// Err returns the failure to read that made Fill false, if there was one.
func (w *Window) Err() error { return w.err }

// Coded is a picture's rows, each of which is found by decoding those before it.
// S is what the decoder carries from one row to the next.
type Coded[S any] struct {
	File     *io.SectionReader
	Offset   int64
	Height   int
	BottomUp bool
	Out      int // the bytes in a delivered row
	// Decode fills dst with the next row, or passes over it if dst is nil.
	Decode func(in *Window, state *S, dst []byte) error
	// End, unless it is nil, looks at what follows the last row.
	End func(in *Window, state S) error

	in    *Window
	row   int // the next in the file's order
	state S
	marks []mark[S] // where each row found so far starts
}

type mark[S any] struct {
	offset int64
	state  S
}

// Read fills dst with rows, counted from the top.
func (c *Coded[S]) Read(ctx context.Context, row int, dst []byte) error {
	rows := len(dst) / c.Out
	first := storedFirst(row, rows, c.Height, c.BottomUp)
	if err := c.seek(ctx, first, first+rows); err != nil {
		return err
	}
	for i := range rows {
		if err := c.step(ctx, place(dst, i, c.Out, c.BottomUp)); err != nil {
			return err
		}
	}
	return nil
}

// Verify passes over every row of a large picture, so that a damaged file is
// refused before memory is spent on it, and of one that is arriving, to find its end.
func (c *Coded[S]) Verify() error {
	if int64(c.Out)*int64(c.Height) <= Trusted && !IsArriving(c.File) {
		return nil
	}
	return c.seek(context.Background(), c.Height, c.Height)
}

// seek prepares to decode the stored rows from first up to last.
func (c *Coded[S]) seek(ctx context.Context, first, last int) error {
	if c.in == nil {
		c.in, c.marks = NewWindow(c.File, c.Offset), []mark[S]{{offset: c.Offset}}
	}
	if known := min(first, len(c.marks)-1); known != c.row {
		c.row, c.state = known, c.marks[known].state
		c.in.Data, c.in.next = nil, c.marks[known].offset
	}
	// Strips of a bottom-up file go backwards, so reading ahead would be wasted.
	c.in.end = c.File.Size()
	if c.BottomUp && last < len(c.marks) {
		c.in.end = c.marks[last].offset
	}
	for c.row < first {
		if err := c.step(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

func (c *Coded[S]) step(ctx context.Context, dst []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := c.Decode(c.in, &c.state, dst)
	if firstTimeAtEnd := c.row == c.Height-1 && len(c.marks) == c.Height; err == nil && firstTimeAtEnd && c.End != nil {
		err = c.End(c.in, c.state)
	}
	switch {
	case c.in.err != nil:
		err = c.in.err
	case errors.Is(err, ErrShort):
		err = texture.Invalidf("the file is cut short: it ends after %d of %d rows", c.row, c.Height)
	}
	if err != nil {
		c.row = -1 // the next call starts again from a mark
		return err
	}
	if c.row++; c.row == len(c.marks) {
		c.marks = append(c.marks, mark[S]{c.in.Offset(), c.state})
	}
	return nil
}
