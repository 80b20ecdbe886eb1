package etc1s

import (
	"cmp"
	"slices"

	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/internal/cpu"
)

// An endpointBook is a codebook in the order of a file, in which like endpoints are near each other.
type endpointBook struct {
	entries  []codebook.Endpoint
	palettes []palette
	// rows are what scanWindows reads, with so many words in each.
	rows  []int32
	pitch int
	// hues has, for each entry, the windows around it in the six next hues.
	hues [][6]int32
}

// seedEndpoints makes a codebook of the endpoints that the blocks would like.
func (q *quantizer) seedEndpoints(fitted []codebook.Endpoint) {
	table := make([]int32, codebook.Endpoints) // of counts, and then of places
	var wanted []codebook.Endpoint
	for _, e := range fitted {
		if table[e]++; table[e] == 1 {
			wanted = append(wanted, e)
		}
	}
	// If there are too many, all but the commonest lose low bits. Alpha needs every grey.
	const kept = codebook.MaxEntries * 5 / 8
	given := slices.Clone(wanted)
	if len(wanted) > codebook.MaxEntries {
		slices.SortStableFunc(wanted, func(a, b codebook.Endpoint) int { return cmp.Compare(table[b], table[a]) })
	}
	for lost := 1; len(distinct(given)) > codebook.MaxEntries; lost++ {
		for i, e := range wanted {
			if given[i] = e; i >= kept && !e.IsGrey() {
				coarse := func(c int) int { return e.Base(c)>>lost<<lost | e.Base(c)>>(5-lost) }
				given[i] = codebook.NewEndpoint([3]int{coarse(0), coarse(1), coarse(2)}, e.Table())
			}
		}
	}
	for i, place := range q.endpoints.set(given) {
		table[wanted[i]] = int32(place)
	}
	q.pairs = make([]codebook.Pair, len(fitted))
	for i, e := range fitted {
		q.pairs[i] = codebook.Pair{Endpoint: uint16(table[e]), Selector: noSelector}
	}
}

// unused stands for an entry that no block takes.
const unused = codebook.Endpoint(codebook.Endpoints)

// distinct returns some entries in rising order, each once.
func distinct[T cmp.Ordered](entries []T) []T {
	sorted := slices.Clone(entries)
	slices.Sort(sorted)
	return slices.Compact(sorted)
}

// set makes a codebook of some endpoints, and returns the place of each.
func (b *endpointBook) set(endpoints []codebook.Endpoint) []uint16 {
	var sorted []int64 // a rank, over a number
	for i, e := range endpoints {
		if e != unused {
			sorted = append(sorted, int64(e.Rank())<<32|int64(i))
		}
	}
	slices.Sort(sorted)
	places := make([]uint16, len(endpoints))
	b.entries, b.palettes = nil, nil
	for _, key := range sorted {
		if e := endpoints[uint32(key)]; len(b.entries) == 0 || b.entries[len(b.entries)-1] != e {
			b.entries, b.palettes = append(b.entries, e), append(b.palettes, paletteOf(e))
		}
		places[uint32(key)] = uint16(len(b.entries) - 1)
	}
	return places
}

// centreLength is taken from every squared length, so that it fits 16 bits.
const centreLength = 3 * centre * centre / 2

// catalogue readies a codebook for searching.
func (b *endpointBook) catalogue(toll func(entry int) int) {
	b.pitch = len(b.entries) + windowSize
	b.rows, b.hues = make([]int32, (tollRow+1)*b.pitch), make([][6]int32, len(b.entries))
	ranks := make([]int, len(b.entries))
	for i, e := range b.entries {
		ranks[i] = e.Rank()
	}
	for i := len(b.entries); i < b.pitch; i++ {
		b.rows[tollRow*b.pitch+i] = 2 * ruledOut
	}
	for i, e := range b.entries {
		for shade := range 4 {
			value := func(c int) int { return int(e.Shades(c)[shade]) - centre }
			red, green, blue := value(0), value(1), value(2)
			b.rows[2*shade*b.pitch+i] = pack(red, blue)
			b.rows[(2*shade+1)*b.pitch+i] = pack(green, red*red+green*green+blue*blue-centreLength)
		}
		b.rows[lacksRow*b.pitch+i], b.rows[tollRow*b.pitch+i] = int32(lacksOf(e)), int32(toll(i))
		for hue := range b.hues[i] {
			base := [3]int{e.Base(0), e.Base(1), e.Base(2)}
			base[hue/2] = min(max(base[hue/2]+hue%2*2-1, 0), 31)
			place, _ := slices.BinarySearch(ranks, codebook.NewEndpoint(base, e.Table()).Rank())
			b.hues[i][hue] = b.window(place - windowSize/2)
		}
	}
}

// window returns the nearest place at which a window may start.
func (b *endpointBook) window(start int) int32 { return int32(min(max(start, 0), len(b.entries)-1)) }

func (b *endpointBook) lacks(entry int) needs { return needs(b.rows[lacksRow*b.pitch+entry]) }
func (b *endpointBook) toll(entry int) int    { return int(b.rows[tollRow*b.pitch+entry]) }

const allWindows = 10

// search returns the cheapest endpoint for some weights, among those like one entry and those a short way from the last block's.
// reach has the cost of getting to each. It returns like itself if none meets the needs.
func (b *endpointBook) search(w *weights, like, last int, reach []int32, n needs, windows int) int {
	starts := [allWindows]int32{b.window(like - windowSize/2), b.window(last - windowSize/2)}
	*(*[6]int32)(starts[2:]) = b.hues[like]
	starts[8], starts[9] = b.window(like-3*windowSize/2), b.window(like+windowSize/2)
	var keys [cpu.MaxLanes]int32
	scanWindows(keys[:], b.rows, b.pitch, reach, starts[:], windows, w[:], uint32(n))
	key := slices.Min(keys[:cpu.Lanes()])
	if key>>8 >= ruledOut {
		return like
	}
	return int(starts[key>>4&15] + key&15)
}
