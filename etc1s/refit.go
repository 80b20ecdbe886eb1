package etc1s

import (
	"context"
	"math"
	"slices"

	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/internal/work"
)

// refit moves every entry to where it suits its blocks best, and drops those that have none.
func (q *quantizer) refit(ctx context.Context) error {
	selectors := q.selectors.entries
	used := make([]bool, len(selectors))
	err := q.eachEntry(ctx, len(selectors), func(p codebook.Pair) uint16 { return p.Selector }, func(entry int, blocks []int32) {
		selectors[entry], used[entry] = q.bestSelector(blocks), true
	})
	if err != nil {
		return err
	}
	endpoints := slices.Repeat([]codebook.Endpoint{unused}, len(q.endpoints.entries))
	err = q.eachEntry(ctx, len(endpoints), func(p codebook.Pair) uint16 { return p.Endpoint }, func(entry int, blocks []int32) {
		// The last block is of alpha if any is, and their endpoints must keep meeting their needs.
		if endpoints[entry] = q.endpoints.entries[entry]; int(blocks[len(blocks)-1]) < q.colorBlocks {
			endpoints[entry] = q.bestEndpoint(endpoints[entry], blocks)
		}
	})
	if err != nil {
		return err
	}

	endpointPlaces, selectorPlaces := q.endpoints.set(endpoints), make([]uint16, len(selectors))
	places := make(map[codebook.Selector]uint16, len(selectors))
	q.selectors.entries = nil
	for entry, s := range selectors {
		if _, known := places[s]; used[entry] && !known {
			places[s], q.selectors.entries = uint16(len(places)), append(q.selectors.entries, s)
		}
		selectorPlaces[entry] = places[s]
	}
	for i, p := range q.pairs {
		if q.pairs[i].Endpoint = endpointPlaces[p.Endpoint]; p.Selector != noSelector {
			q.pairs[i].Selector = selectorPlaces[p.Selector]
		}
	}
	return nil
}

// eachEntry calls a function, on many threads, with the blocks that use each entry that has any, in rising order.
func (q *quantizer) eachEntry(ctx context.Context, entries int, entryOf func(codebook.Pair) uint16, do func(entry int, blocks []int32)) error {
	starts := make([]int32, entries+2)
	for _, p := range q.pairs {
		if entry := int(entryOf(p)); entry < entries {
			starts[entry+2]++
		}
	}
	for entry := range entries {
		starts[entry+2] += starts[entry+1]
	}
	members := make([]int32, starts[entries+1])
	for block, p := range q.pairs {
		if entry := int(entryOf(p)); entry < entries {
			members[starts[entry+1]] = int32(block)
			starts[entry+1]++
		}
	}
	const perTask = 256
	return work.Each(ctx, q.threads, (entries+perTask-1)/perTask, func(_ *work.Worker, task int) error {
		for entry := task * perTask; entry < min((task+1)*perTask, entries); entry++ {
			if blocks := members[starts[entry]:starts[entry+1]]; len(blocks) > 0 {
				do(entry, blocks)
			}
		}
		return nil
	})
}

// stride returns how many of an entry's blocks to step by. A few hundred say as much as all.
func stride(blocks []int32) int { return len(blocks)/256 + 1 }

func (q *quantizer) bestSelector(blocks []int32) (best codebook.Selector) {
	var errors errorTable
	var sums [4 * 16]int32
	for i := 0; i < len(blocks); i += stride(blocks) {
		block := int(blocks[i])
		errors.measure(q.block(block), &q.endpoints.palettes[q.pairs[block].Endpoint], q.cares[block])
		accumulate(sums[:], errors[:], len(sums))
	}
	for texel := range 16 {
		least := min(sums[texel]<<2, sums[16+texel]<<2|1, sums[32+texel]<<2|2, sums[48+texel]<<2|3)
		best |= codebook.Selector(least&3) << (2 * texel)
	}
	return best
}

// bestEndpoint looks near an endpoint. Given the selectors and a table, each channel is a problem of its own.
func (q *quantizer) bestEndpoint(e codebook.Endpoint, blocks []int32) codebook.Endpoint {
	var w weights
	var sums [4][4]int // of the weights of red, green, blue and length
	for i := 0; i < len(blocks); i += stride(blocks) {
		if selector := q.pairs[blocks[i]].Selector; selector != noSelector {
			w.weigh(q.block(int(blocks[i])), q.selectors.entries[selector], q.cares[blocks[i]])
			for j, pair := range w[:termRows] {
				sums[j/2][j%2] += int(int16(pair))
				sums[j/2][j%2+2] += int(pair >> 16)
			}
		}
	}
	best, least := e, math.MaxInt
	// What it has already is tried first, and so wins a tie.
	for _, step := range [...]int{0, -1, 1} {
		table, total := min(max(e.Table()+step, 0), 7), 0
		var base [3]int
		for c := range base {
			leastHere := math.MaxInt
			for _, step := range [...]int{0, -1, 1} {
				tried, cost := min(max(e.Base(c)+step, 0), 31), 0
				for shade, value := range &codebook.Shades[table][tried] {
					centred := int(value) - centre
					cost += centred * (centred*sums[shade][3] + sums[shade][c])
				}
				if cost < leastHere {
					base[c], leastHere = tried, cost
				}
			}
			total += leastHere
		}
		if total < least {
			best, least = codebook.NewEndpoint(base, table), total
		}
	}
	return best
}
