// Package raster holds what the codecs share: rows that lie in a file, plain
// or coded, and the texel layouts that package pixel has no name for.
package raster

//go:generate go run ./_generate

import (
	"context"
	"errors"
	"io"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

const (
	// bufferSize keeps bytes in the processor's cache between a read and their use.
	bufferSize = 128 << 10
	// stride is the most that is read between two looks at a context.
	stride = 8 << 20
	// Trusted is the size up to which a texture is allocated on the word of a
	// compressed file. A larger one needs evidence that the file holds it.
	Trusted = 16 << 20
)

// Picture describes a texture of one level.
func Picture(format pixel.Format, width, height int) texture.Desc {
	return texture.Desc{Format: format, Width: width, Height: height, Depth: 1, Items: 1, Levels: 1}
}

// Count turns a header's number into an int. One too large for every platform
// becomes the largest that is not, which is past any limit.
func Count(n int64) int { return int(min(n, 1<<31-1)) }

// Need reports that a file is too short for size bytes at an offset.
func Need(r *io.SectionReader, what string, offset, size int64) error {
	if remain := Remain(r, offset, size); size > remain {
		return texture.Invalidf("the file is cut short: %s needs %d bytes but %d remain", what, size, remain)
	}
	return nil
}

// ReadPart fills dst with a named part of a file.
func ReadPart(r *io.SectionReader, what string, dst []byte, offset int64) error {
	if err := Need(r, what, offset, int64(len(dst))); err != nil {
		return err
	}
	return ReadAt(r, dst, offset)
}

// ReadAt fills dst with bytes that the file was seen to have.
func ReadAt(r io.ReaderAt, dst []byte, offset int64) error {
	n, err := r.ReadAt(dst, offset)
	switch {
	case n == len(dst):
		return nil
	case errors.Is(err, io.EOF):
		return texture.Invalidf("the file was cut short while it was being read")
	}
	return err
}

// CheckDensity refuses a large texture that a file of some size cannot hold, if
// its compression never packs more than texelsPerByte into a byte.
func CheckDensity(d texture.Desc, size, texelsPerByte int64) error {
	if d.Bytes() > Trusted && int64(d.Width)*int64(d.Height)/texelsPerByte > size {
		return texture.Invalidf("the file is cut short: %d bytes cannot hold %dx%d texels", size, d.Width, d.Height)
	}
	return nil
}

// A Convert fills a row with the texels of a row in another layout. It may
// overwrite src if that was read from a file. That of [Plain] rows keeps no state,
// since several threads call it at once.
type Convert func(dst, src []byte)

// Plain is a picture's rows, stored at a fixed pitch.
type Plain struct {
	File     io.ReaderAt
	Offset   int64
	Height   int
	BottomUp bool
	// A stored row has Size bytes, then padding up to Pitch. The padding after
	// the last one is never read.
	Size, Pitch int
	// A delivered row has Out bytes, made by Convert, or copied if that is nil.
	Out     int
	Convert Convert
}

// isDirect reports whether the rows are stored just as they are delivered.
func (p *Plain) isDirect() bool { return p.Convert == nil && !p.BottomUp && p.Pitch == p.Out }

// Locate returns where so many rows lie, or no size unless they are stored just as they are delivered.
func (p *Plain) Locate(rows int) (offset, size int64) {
	if !p.isDirect() {
		return 0, 0
	}
	return p.Offset, int64(rows) * int64(p.Pitch)
}

// Read fills dst with rows, counted from the top.
func (p *Plain) Read(ctx context.Context, row int, dst []byte) error {
	direct := p.isDirect()
	batch := max(bufferSize/p.Pitch, 1)
	if direct {
		batch = max(stride/p.Pitch, 1)
	}
	// Batches go in the file's order, which lets the system read ahead.
	rows := len(dst) / p.Out
	first := storedFirst(row, rows, p.Height, p.BottomUp)
	var scratch *[]byte
	if !direct {
		var err error
		if scratch, err = alloc.Borrow(min(batch, rows) * p.Pitch); err != nil {
			return err
		}
		defer alloc.Return(scratch)
	}
	for done := 0; done < rows; done += batch {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := min(batch, rows-done)
		size := (n-1)*p.Pitch + p.Size
		stored := dst[done*p.Out:]
		if !direct {
			stored = *scratch
		}
		if err := ReadAt(p.File, stored[:size], p.Offset+int64(first+done)*int64(p.Pitch)); err != nil {
			return err
		}
		for i := 0; i < n && !direct; i++ {
			out, src := place(dst, done+i, p.Out, p.BottomUp), stored[i*p.Pitch:][:p.Size]
			if p.Convert == nil {
				copy(out, src)
			} else {
				p.Convert(out, src)
			}
		}
	}
	return nil
}

// IsPlain reports whether rows are [Plain], so that any may be read, and several at once.
func IsPlain(rows Rows) bool {
	_, plain := rows.(*Plain)
	return plain
}

// storedFirst returns where, in the file's order, some rows from the top begin.
func storedFirst(row, rows, height int, bottomUp bool) int {
	if bottomUp {
		return height - row - rows
	}
	return row
}

// place returns the row of dst that is the i'th in the file's order.
func place(dst []byte, i, size int, bottomUp bool) []byte {
	if bottomUp {
		return dst[len(dst)-(i+1)*size:][:size:size]
	}
	return dst[i*size:][:size:size]
}
