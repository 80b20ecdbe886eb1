package basislz

import (
	"math/bits"
	"slices"

	"github.com/texkiln/texkiln/internal/codebook"
)

// writeSelectors sends each row as its change from the selector before, or as it is if that is shorter.
func writeSelectors(selectors []codebook.Selector) []byte {
	const rawFlag = 1 << 2
	var raw, coded bitWriter
	raw.bits(rawFlag, 3)
	for _, s := range selectors {
		raw.selector(s)
	}
	coded.bits(0, 3)
	var counts [256]int
	eachChange(selectors, func(change uint8) { counts[change]++ })
	table := coded.table(counts[:])
	coded.selector(selectors[0])
	eachChange(selectors, func(change uint8) { coded.symbol(&table, int(change)) })
	return slices.MinFunc([][]byte{raw.finish(), coded.finish()}, func(a, b []byte) int { return len(a) - len(b) })
}

func (w *bitWriter) selector(s codebook.Selector) {
	w.bits(int(s&0xFFFF), 16)
	w.bits(int(s>>16), 16)
}

func eachChange(selectors []codebook.Selector, put func(change uint8)) {
	for i := 1; i < len(selectors); i++ {
		for y := range 4 {
			put(uint8((selectors[i] ^ selectors[i-1]) >> (8 * y)))
		}
	}
}

// rowCosts guesses the bits, in halves, that a change to a row takes.
var rowCosts = func() (costs [256]uint8) {
	for change := range costs {
		costs[change] = uint8(7 + 2*bits.OnesCount(uint(change)) + bits.OnesCount(uint(change&0xAA)))
	}
	costs[0] = 3
	return costs
}()

// chain orders selectors so that each differs little from the one before. The next is the
// cheapest of those left that share a row with it, or else the first that is left.
func chain(selectors []codebook.Selector) {
	const mostTried = 48 // for each row
	slices.Sort(selectors)
	var sharing [4][256][]uint16
	for i, s := range selectors {
		for y := range sharing {
			list := &sharing[y][uint8(s>>(8*y))]
			*list = append(*list, uint16(i))
		}
	}
	sorted, taken, firstLeft := slices.Clone(selectors), make([]bool, len(selectors)), 0
	for place, next := 0, 0; ; place++ {
		last := sorted[next]
		if selectors[place], taken[next] = last, true; place == len(selectors)-1 {
			return
		}
		for taken[firstLeft] {
			firstLeft++
		}
		best := 255<<16 | firstLeft
		for y := range sharing {
			list := &sharing[y][uint8(last>>(8*y))]
			at, _ := slices.BinarySearch(*list, uint16(next))
			*list = slices.Delete(*list, at, at+1)
			for _, i := range (*list)[max(at-mostTried/2, 0):min(at+mostTried/2, len(*list))] {
				change := sorted[i] ^ last
				cost := rowCosts[uint8(change)] + rowCosts[uint8(change>>8)] + rowCosts[uint8(change>>16)] + rowCosts[change>>24]
				best = min(best, int(cost)<<16|int(i))
			}
		}
		next = best & 0xFFFF
	}
}
