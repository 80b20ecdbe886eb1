package pipeline

import (
	"context"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/rows"
)

// A worker is what one goroutine keeps from task to task.
type worker struct {
	ctx     context.Context
	scratch [scratchCount]*[]byte
	taps    []tap
	_       [64]byte // keeps neighbours off this cache line
}

// The uses of a worker's scratch memory.
const (
	scratchChunk  = iota // texels between stages
	scratchWide          // source texels, about to be convolved
	scratchSum           // the earlier taps of a row that has more than the ring holds
	scratchPieces        // parts of source rows, about to be blended
	scratchRing          // source rows that several destination rows need
	scratchCount
)

// rows returns memory for count rows of a width. It lasts until the next call for the same use.
func (w *worker) rows(use, width, count int) rows.Row {
	pitch := rows.Pitch(width)
	held, n := &w.scratch[use], 16*pitch*count
	if *held != nil && len(**held) < n {
		alloc.Return(*held)
		*held = nil
	}
	if *held == nil {
		*held = alloc.BorrowScratch(n)
	}
	return rows.Row{Data: alloc.Floats((**held)[:n]), Pitch: pitch}
}

func (w *worker) close() {
	for _, held := range w.scratch {
		if held != nil {
			alloc.Return(held)
		}
	}
}
