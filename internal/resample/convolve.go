package resample

import (
	"math"
	"math/bits"

	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/recipe"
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
	if before && a.edge == recipe.Wrap && high < a.From {
		fetch(scratch, a.From+w.start, -w.start)
		before = false
	}
	fetch(scratch.From(low-w.start), low, high-low)
	if after && a.edge == recipe.Wrap && low > 0 {
		fetch(scratch.From(a.From-w.start), 0, w.end-a.From)
		after = false
	}

	repeat := func(from, to int) {
		for x := from; x < to; x++ {
			// Only a tap without weight can fold to outside the window.
			source := min(max(Fold(a.edge, x, a.From), low), high-1)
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
	convolve(10*a.vectors+a.group, dst.Data, dst.Pitch, scratch.Data, scratch.Pitch, -w.start,
		a.first[w.x:], a.weights[w.x:], a.pitch, a.Taps/a.group, w.n)
}

// chooseKernel finds the cheapest way to fetch the taps of a vector of texels.
func (a *Axis) chooseKernel() {
	lanes := cpu.Lanes()
	span := (int64(lanes-1)*int64(a.From) + int64(a.To) - 1) / int64(a.To)
	a.vectors, a.group = 0, 1
	least := math.MaxInt
	// Only AVX-512 picks from two vectors in one instruction, which makes sharing pay.
	for group := 1; group == 1 || group <= 4 && cpu.Active() == cpu.AVX512; group++ {
		vectors := 1 << bits.Len64(uint64((span+int64(group)-1)/int64(lanes)))
		if a.Taps%group != 0 || vectors > 8 || vectors == 8 && group == 3 {
			continue
		}
		if cost := 48*vectors/group + 6*max(vectors-1, 1); cost < least {
			a.vectors, a.group, least = vectors, group, cost
		}
	}
}
