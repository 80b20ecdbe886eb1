package etc1s

import (
	"context"
	"math/bits"

	"github.com/texkiln/texkiln/internal/codebook"
)

// A grower lets a block add its best selector to the codebook, if no entry is cheap enough.
type grower struct {
	book          *selectorBook
	sample, seen  int // in blocks
	room, allowed int // the entries that there may be at the end, and by now
	toll, minimum int // the cost past which a block adds an entry
}

// headStart is the entries that may be added at once.
const headStart = 512

// sampleBlocks is about the most that the codebook is grown on.
const sampleBlocks = 96 << 10

// grow makes the codebook of selectors. Each block builds on those before, so this pass is serial, and sees only a sample of a large texture.
func (q *quantizer) grow(ctx context.Context) error {
	bands := q.sample()
	g := &grower{book: &q.selectors, room: codebook.MaxEntries, allowed: headStart}
	if q.blocks > q.colorBlocks {
		g.room -= g.room / 8 // for pinAlphas
	}
	for _, s := range bands {
		g.sample += s.blocks()
	}
	// Naming an entry costs every block the same, but the blocks outside the sample help to pay for storing it.
	const naming, storing = 14 * bit, 24 * bit
	g.minimum = q.costOf(naming + int(storing*int64(g.sample)/int64(len(q.pairs))))
	g.toll = g.minimum
	q.priceEndpoints()
	for place := range q.prices.places {
		q.prices.places[place] = 7 * bit
	}
	q.prices.inRun = 2 * bit
	q.selectors.shelve(min(g.sample/8, g.room))
	g.add(0xAAAAAAAA) // a history starts full of the first entry
	c := &chooser{quantizer: q, search: q.growing, grower: g}
	for _, s := range bands {
		if err := c.chooseStrip(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// sample returns bands of blocks from all over the texture, in an order that is spread evenly at every point.
func (q *quantizer) sample() (sample []strip) {
	const bandBlocks = 1024
	var bands []strip
	for _, s := range q.strips {
		rows := max(bandBlocks/s.width, 2)
		for y := 0; y < s.rows; y += rows {
			bands = append(bands, strip{first: s.first + y*s.width, width: s.width, rows: min(rows, s.rows-y)})
		}
	}
	digits := bits.Len(uint(len(bands)))
	for i, blocks := 0, 0; i < 1<<digits && blocks < sampleBlocks; i++ {
		if at := int(bits.Reverse32(uint32(i)) >> (32 - digits)); at < len(bands) {
			sample, blocks = append(sample, bands[at]), blocks+bands[at].blocks()
		}
	}
	return sample
}

func (g *grower) isFull() bool { return len(g.book.entries) == g.room }

// isAhead reports whether the codebook would be full before the end of the sample.
func (g *grower) isAhead() bool {
	return len(g.book.entries) > g.allowed
}

func (g *grower) add(s codebook.Selector) uint16 {
	b, entry := g.book, len(g.book.entries)
	b.entries, b.prices, b.uses = append(b.entries, s), append(b.prices, 0), append(b.uses, 0)
	if b.file(entry); g.isAhead() {
		g.toll += g.toll/512 + 1
	}
	return uint16(entry)
}

// count follows a block's use of a selector, which makes that cheaper.
func (g *grower) count(selector uint16) {
	b := g.book
	b.uses[selector]++
	const expected = 4 // uses in all, for each so far
	b.prices[selector] = uint8(priceOf(expected*b.uses[selector], g.sample))
	slot := int(b.slots[selector])
	b.shelfOf(slot).prices()[slot%shelfSize] = b.prices[selector]
	if g.seen++; g.seen%8 != 0 {
		return
	}
	// At a steady toll, entries come faster at the start than at the end, when there are more to reuse.
	done := int(int64(g.seen) << 10 / int64(g.sample)) // in 1024ths
	if g.allowed = headStart + (g.room-headStart)*(done+done*(1<<10-done)>>10/6)>>10; !g.isAhead() {
		g.toll = max(g.toll-g.toll/128-1, g.minimum)
	}
}
