package resample

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/rows"
)

// A Window is the source texels that a run of destination texels reads. It may
// reach past either edge of the picture.
type Window struct {
	axis       *Axis
	x, n       int // the destination texels
	start, end int // start is a multiple of [cpu.MaxLanes]
}

// Window returns the window of n destination texels from x, which is a multiple of [cpu.MaxLanes].
func (a *Axis) Window(x, n int) Window {
	return Window{a, x, n, min(int(a.first[x]), a.From-1) &^ (cpu.MaxLanes - 1), int(a.first[x+n-1]) + a.Taps}
}

// Room returns the width of a row that can hold the window of any n destination texels.
func (a *Axis) Room(n int) int {
	const slack = (8 + 3) * cpu.MaxLanes // for reading and writing in whole vectors
	return int(int64(n)*int64(a.From)/int64(a.To)) + a.Taps + slack
}

// Convolve filters the window into dst. It calls fetch to put n source texels
// from x into a row; scratch is where they go.
func (w Window) Convolve(dst, scratch rows.Row, fetch func(dst rows.Row, x, n int)) {
	a := w.axis
	// Whole vectors are quicker to fetch.
	low, high := max(w.start, 0), min((w.end+cpu.MaxLanes-1)&^(cpu.MaxLanes-1), a.From)
	before, after := w.start < 0, w.end > a.From
	if before && a.edge == Wrap && high < a.From {
		fetch(scratch, a.From+w.start, -w.start)
		before = false
	}
	fetch(scratch.From(low-w.start), low, high-low)
	if after && a.edge == Wrap && low > 0 {
		fetch(scratch.From(a.From-w.start), 0, w.end-a.From)
		after = false
	}

	repeat := func(from, to int) {
		for x := from; x < to; x++ {
			// Only a tap without weight can fold to outside the window.
			source := min(max(a.edge.fold(x, a.From), low), high-1)
			for c := range 4 {
				scratch.Plane(c)[x-w.start] = scratch.Plane(c)[source-w.start]
			}
		}
	}
	if before {
		repeat(int(a.first[w.x]), 0)
	}
	if after {
		repeat(a.From, w.end)
	}
	convolve(a.spread(), dst.Data, dst.Pitch, scratch.Data, scratch.Pitch, -w.start, a.first[w.x:], a.weights[w.x:], a.pitch, a.Taps, w.n)
}

// spread bounds how far the first tap moves from one texel to the next, or is 0
// if no kernel is made for so far.
func (a *Axis) spread() int {
	for spread := 1; spread <= 8; spread *= 2 {
		if a.From <= spread*a.To {
			return spread
		}
	}
	return 0
}
