package exr

import (
	"context"

	"github.com/texkiln/texkiln/internal/work"
)

// A band is a row of chunks. bands delivers the rows of a level, and decodes
// enough bands ahead of them to give each thread some chunks.
type bands struct {
	*picture
	level   *level
	threads int

	held  []byte // whole bands
	first int    // the row that they start with
}

func (b *bands) pitch() int { return b.format().Pitch(b.level.size.X) }

// Read fills dst with rows, counted from the top.
func (b *bands) Read(ctx context.Context, row int, dst []byte) error {
	pitch, height := b.pitch(), b.level.chunk.Y
	for len(dst) > 0 {
		if at := (row - b.first) * pitch; at >= 0 && at < len(b.held) {
			n := copy(dst, b.held[at:])
			row, dst = row+n/pitch, dst[n:]
			continue
		}
		first := row - row%height
		batch := min(b.batch(ctx)*height, b.level.size.Y-first)
		rows := len(dst) / pitch
		if row+rows < b.level.size.Y {
			rows -= rows % height
		}
		if first == row && rows >= batch { // they need not be held
			if err := b.decodeRows(ctx, row, rows, dst); err != nil {
				return err
			}
			row, dst = row+rows, dst[rows*pitch:]
			continue
		}
		if err := b.hold(ctx, first, batch); err != nil {
			return err
		}
	}
	return nil
}

// batch returns how many bands are decoded together.
func (b *bands) batch(ctx context.Context) int {
	const chunksPerThread, texelsPerThread, mostBytes = 2, 64 << 10, 256 << 20
	threads, l := work.Threads(ctx, b.threads), b.level
	if threads == 1 {
		return 1
	}
	n := max(threads*chunksPerThread/l.across, threads*texelsPerThread/l.size.X/l.chunk.Y)
	return max(min(n, mostBytes/b.pitch()/l.chunk.Y), 1)
}

func (b *bands) hold(ctx context.Context, first, rows int) (err error) {
	size, buffer := rows*b.pitch(), b.held
	if b.held = nil; cap(buffer) < size {
		if buffer, err = work.Allocate(ctx, size); err != nil {
			return err
		}
	}
	if err = b.decodeRows(ctx, first, rows, buffer[:size]); err == nil {
		b.held, b.first = buffer[:size], first
	}
	return err
}

// decodeRows decodes the bands that hold some rows into dst, unless that is nil.
func (b *bands) decodeRows(ctx context.Context, row, rows int, dst []byte) error {
	l := b.level
	first, chunks := row/l.chunk.Y*l.across, ((rows-1)/l.chunk.Y+1)*l.across
	// Of several damaged chunks the first is reported, whichever thread comes to its own first.
	threads := min(work.Threads(ctx, b.threads), chunks)
	failures := make([]struct {
		chunk int
		err   error
	}, threads)
	err := work.Each(ctx, threads, chunks, func(w *work.Worker, i int) error {
		corner, out := l.box(first+i).Min, dst
		if dst != nil {
			out = dst[(corner.Y-row)*b.pitch()+b.format().Pitch(corner.X):]
		}
		f := &failures[w.Index]
		f.chunk, f.err = i, b.decode(l, first+i, out, b.pitch())
		return f.err
	})
	earliest := chunks
	for _, f := range failures {
		if f.err != nil && f.chunk < earliest {
			earliest, err = f.chunk, f.err
		}
	}
	return err
}
