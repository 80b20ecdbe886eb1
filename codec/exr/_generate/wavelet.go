package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

func declareWavelets(f *lanes.File) {
	var cases []lanes.Case
	for _, bits := range []int{14, 16} {
		for _, gap := range []int{1, 2, 4, 8} {
			name := fmt.Sprintf("undoSquares%dBy%d", bits, gap)
			f.Kernel(name, "undoes the wavelet in one square of four values a lane.", func(k *lanes.Kernel) { undoSquares(k, bits, gap) })
			cases = append(cases, lanes.Case{Key: fmt.Sprintf("[2]int{%d, %d}", bits, gap), Kernel: name})
		}
	}
	f.Switch("undoSquares", "picks a kernel by the bits in a value, and the values from a square's left side to its right. "+
		"Where a value shares a word with one of the squares, it changes too if changed has its bits.", "[2]int", cases)
}

func undoSquares(k *lanes.Kernel, bits, gap int) {
	rows := []lanes.Ptr{k.InOut("upper", lanes.Uint16, 4*gap), k.InOut("lower", lanes.Uint16, 4*gap)}
	changed := k.WordParam("changed")
	split := func(mean, difference lanes.Int32s) (first, second lanes.Int32s) {
		m, d := mean.AsInt16s(), difference.AsInt16s()
		if bits == 14 {
			b := m.Sub(d.ShiftAllRight(1))
			return b.Add(d).AsInt32s(), b.AsInt32s()
		}
		b := m.Sub(d.ShiftAllRightUnsigned(1))
		return b.Add(d).Xor(k.Int16(-0x8000)).AsInt32s(), b.AsInt32s()
	}
	words := [][]lanes.Int32s{rows[0].LoadInterleaved(gap), rows[1].LoadInterleaved(gap)}
	right := gap / 2
	var lefts, rights [2]lanes.Int32s
	lefts[0], lefts[1] = split(words[0][0], words[1][0])
	rights[0], rights[1] = split(words[0][right], words[1][right])
	for y, w := range words {
		if gap == 1 {
			a, b := split(lefts[y], lefts[y].ShiftAllRightUnsigned(16))
			w[0] = join(lowHalf(a), b)
		} else {
			a, b := split(lefts[y], rights[y])
			w[0], w[right] = a.BitSelect(w[0], changed), b.BitSelect(w[right], changed)
		}
		rows[y].StoreInterleaved(w...)
	}
}
