package etc1s

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/texkiln/texkiln/internal/codebook"
)

// noSelector is that of a block that has not chosen yet.
const noSelector = 0xFFFF

// A selectorBook is a codebook, sorted into buckets by the signs of its entries' coarsest features.
// A search looks only in the buckets that the wanted selector is in or near.
type selectorBook struct {
	entries []codebook.Selector
	prices  []uint8
	uses    []int // in the last pass

	features int // how many of them pick a bucket
	buckets  []bucket
	popular  bucket // has the cheapest entries once more, and is in every search
	shelves  []byte
	shelved  []uint16 // the entry in each slot
	slots    []int32  // the slot of each entry
}

// A bucket is some shelves, which hold so many selectors.
type bucket struct {
	shelves []int32
	n       int
}

// cosines are the first three of the 4-point DCT, roughly, and waves the features that are made of them.
var (
	cosines = [3][4]int{{2, 2, 2, 2}, {3, 1, -1, -3}, {2, -2, -2, 2}}
	waves   = [...][2]int{{0, 1}, {1, 0}, {0, 0}, {1, 1}, {0, 2}, {2, 0}, {1, 2}, {2, 1}}
)

// rowFeatures has, in a byte for each wave, what a row of a selector adds to it. Those of four rows come to 128 for zero.
var rowFeatures = sync.OnceValue(func() *[4][256]uint64 {
	rows := new([4][256]uint64)
	for y := range rows {
		for row := range rows[y] {
			for i, wave := range waves {
				sum := 0
				for x := range 4 {
					sum += cosines[wave[0]][x] * cosines[wave[1]][y] * (2*codebook.Selector(row).Shade(x) - 3)
				}
				rows[y][row] |= uint64(32+sum*3/8) << (8 * i)
			}
		}
	}
	return rows
})

func featuresOf(s codebook.Selector) uint64 {
	rows := rowFeatures()
	return rows[0][uint8(s)] + rows[1][uint8(s>>8)] + rows[2][uint8(s>>16)] + rows[3][s>>24]
}

// bucketOf collects the top bit of each byte.
func (b *selectorBook) bucketOf(features uint64) int {
	return int(features&0x8080808080808080*0x0002040810204081>>56) & (len(b.buckets) - 1)
}

// share returns the part of an entry's price that one more block would bear. It is half
// of an equal part, since the others may keep the entry anyway.
func (b *selectorBook) share(entry uint16) int {
	if b.uses[entry] >= len(shares) {
		return 0
	}
	return int(shares[b.uses[entry]])
}

var shares = func() (all [selectorPrice / 2]uint8) {
	for uses := range all {
		all[uses] = uint8(selectorPrice / 2 / (uses + 1))
	}
	return all
}()

// shelve sorts the entries into buckets that suit a codebook of some size.
func (b *selectorBook) shelve(size int) {
	b.features = min(bits.Len(uint(size/(2*shelfSize))), len(waves))
	b.buckets, b.popular = make([]bucket, 1<<b.features), bucket{}
	b.shelves, b.shelved, b.slots = b.shelves[:0], b.shelved[:0], b.slots[:0]
	order := make([]int, len(b.entries))
	for entry := range b.entries {
		b.file(entry)
		order[entry] = entry
	}
	if b.features > 1 {
		slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(b.prices[x], b.prices[y]) })
		for _, entry := range order[:min(len(order), shelfSize)] {
			b.put(&b.popular, entry)
		}
	}
}

// file puts the next entry in its bucket.
func (b *selectorBook) file(entry int) {
	b.slots = append(b.slots, int32(b.put(&b.buckets[b.bucketOf(featuresOf(b.entries[entry]))], entry)))
}

// put returns the slot that it gives an entry. A new shelf is filled with copies, so that every slot is valid.
func (b *selectorBook) put(into *bucket, entry int) int {
	if into.n%shelfSize == 0 {
		into.shelves = append(into.shelves, int32(len(b.shelved)/shelfSize))
		b.shelved = append(b.shelved, slices.Repeat([]uint16{uint16(entry)}, shelfSize)...)
		b.shelves = append(b.shelves, make([]byte, shelfBytes)...)
		shelf(b.shelves[len(b.shelves)-shelfBytes:]).fill(b.entries[entry])
	}
	slot := int(into.shelves[len(into.shelves)-1])*shelfSize + into.n%shelfSize
	b.shelved[slot], into.n = uint16(entry), into.n+1
	b.shelfOf(slot).set(slot%shelfSize, b.entries[entry], b.prices[entry])
	return slot
}

func (b *selectorBook) shelfOf(slot int) shelf { return b.shelves[slot/shelfSize*shelfBytes:] }

// near lists the shelves to search for a selector: those of its bucket, and of the buckets
// that it would be in if some of its weakest features had the other sign.
func (b *selectorBook) near(list []int32, s codebook.Selector, flips int) []int32 {
	features := featuresOf(s)
	var weakness [len(waves)]int // a strength, over the feature's number
	for i := range b.features {
		strength := 2*int(uint8(features>>(8*i))) - 255
		weakness[i] = max(strength, -strength)<<3 | i
	}
	buckets, n := [16]int{b.bucketOf(features)}, 1
	for range min(flips, b.features) {
		weakest := slices.Min(weakness[:b.features]) & 7
		weakness[weakest] = 1<<16 | weakest
		for i := range n {
			buckets[n+i] = buckets[i] ^ 1<<weakest
		}
		n *= 2
	}
	list = append(list, b.popular.shelves...)
	for _, i := range buckets[:n] {
		list = append(list, b.buckets[i].shelves...)
	}
	return list[:min(len(list), 255)] // as many as a key can name
}

// A shelf is laid out for scanShelves.
type shelf []byte

func (s shelf) prices() []byte { return s[16*shelfSize : shelfBytes] }

func (s shelf) set(slot int, selector codebook.Selector, price uint8) {
	column := (*[16*shelfSize + 1]byte)(s[slot:])
	for at := 0; at < 16*shelfSize; at, selector = at+shelfSize, selector>>2 {
		column[at] = byte(selector & 3)
	}
	column[16*shelfSize] = price
}

// fill puts one selector in every slot, at the highest price.
func (s shelf) fill(selector codebook.Selector) {
	for slot := range shelfSize {
		s.set(slot, selector, 255)
	}
}
