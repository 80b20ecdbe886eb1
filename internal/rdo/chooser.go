package rdo

import (
	"math"

	"github.com/texkiln/texkiln/recipe"
)

// depths are how much each quality remembers, in halves of what a tuning says.
var depths = [...]int{recipe.Fast: 1, recipe.Normal: 2, recipe.Best: 12}

// A chooser picks the bytes of blocks, from those they came with and the ramps of one mode.
type chooser struct {
	blocks  [blockWords * columns]int32 // the records of a batch
	found   [candidateWords * columns]int32
	written [entryWords * columns]int32 // has the latest ramp in its first column

	*mode
	surveyed                    bool
	byEnds, byPositions, byRamp dictionary
	above                       []ramp // the latest in each column of blocks

	// These are about the block at hand.
	block    []int32
	place    int
	bitPrice float32
	best     ramp
	cost     float32
	keeps    bool // its bytes are the best so far
}

func (c *chooser) reset(m *mode, across int, quality recipe.Quality) {
	if c.mode = m; m != nil {
		c.above = append(c.above[:0], make([]ramp, across)...)
		size := func(rows int) int { return columns * ((rows*depths[quality] + 1) / 2) }
		const all = 1<<32 - 1
		c.byEnds.reset(size(m.ends), ramp{all, all})
		c.byPositions.reset(size(m.positions), ramp{rampPositions: all, all, all, all})
		c.byRamp.reset(size(m.ramps), ramp{all, all, 0, all, all, all, all})
	}
}

// floatAt returns a word of the record that starts a slice.
func floatAt(record []int32, word int) float32 {
	return math.Float32frombits(uint32(record[word*columns]))
}

// charge adds the price of some bits to an error. The conversion keeps Go from
// fusing the two operations, which it does only on some processors.
func (c *chooser) charge(err, bits float32) float32 { return err + float32(c.bitPrice*bits) }

// choose rewrites dst, which is that of a column of the batch, if a ramp costs less.
func (c *chooser) choose(dst []byte, column, place int) {
	c.block, c.place = c.blocks[column:], place
	c.bitPrice = floatAt(c.block, blockPrice)
	kept := floatAt(c.block, blockKeptError)
	c.cost, c.keeps = c.charge(kept, c.keptBits), true
	c.consider(c.block, c.charge(floatAt(c.block, candidateError), c.endsBits+c.positionsBits))
	if c.byRamp.used > 0 {
		c.recall()
		c.search()
	}
	if !c.keeps {
		c.pack(dst, &c.best)
	} else if c.unpack == nil || !c.unpack(dst, &c.best) {
		return
	}
	c.best[rampPlace] = uint32(place)
	c.above[place%len(c.above)] = c.best
	c.offer(&c.best, &c.byRamp, &c.byEnds, &c.byPositions)
}

func (c *chooser) search() {
	c.try(oldRamp, &c.byRamp, nil, 0, 0)
	c.try(oldPositions, &c.byPositions, nil, c.endsBits, c.endsBits)
	// Endpoints that are not worth new positions may be worth old ones.
	pairBits := c.matchBits + c.nearBits
	ends := c.try(oldEnds, &c.byEnds, nil, c.strayBits+c.positionsBits, c.strayBits+pairBits)
	if bits := c.strayBits + ends.bits; ends.entry != nil && c.charge(ends.err, bits+pairBits) < c.cost {
		c.try(oldPair, &c.byPositions, ends.entry, bits, bits)
	}
}

// A match is the entry that a trial found best, the error with it, and the bits to repeat it.
type match struct {
	entry     []int32
	err, bits float32
}

// try runs a trial, whose candidates cost some bits besides their own matches. It
// passes over those that would not be the best even if they cost only leastBits.
func (c *chooser) try(trial int, d *dictionary, partner []int32, bits, leastBits float32) match {
	bound := c.charge(c.cost, -c.matchBits-leastBits)
	if bound <= floatAt(c.block, blockKeptError) {
		return match{}
	}
	try(c.shape*trialCount+trial, c.found[:], c.block, partner, d.entries, d.words(), d.rows(), bound*c.doubt, uint32(c.place), columns)
	// Costs are not negative, so their bits are in the same order.
	best := uint64(math.MaxUint64)
	for i, cost := range (*[columns]int32)(c.found[candidateCost*columns:]) {
		best = min(best, uint64(cost)*columns+uint64(i))
	}
	winner := c.found[best%columns:]
	cost, err := floatAt(winner, candidateCost), floatAt(winner, candidateError)
	if cost >= forbidden {
		return match{}
	}
	c.consider(winner, c.charge(cost, c.matchBits+bits))
	return match{d.entry(int(winner[candidateOffset*columns]) / (4 * rampWords)), err, c.matchBits + (cost-err)/c.bitPrice}
}

func (c *chooser) consider(candidate []int32, cost float32) {
	if cost < c.cost {
		c.cost, c.keeps = cost, false
		for i := range c.best {
			c.best[i] = uint32(candidate[i*columns])
		}
	}
}

// recall offers the ramp above the next block. It is among the likeliest, but a whole row of blocks has come since.
func (c *chooser) recall() {
	if r := &c.above[(c.place+1)%len(c.above)]; c.place >= len(c.above) && int(r[rampPlace]) == c.place+1-len(c.above) {
		c.offer(r, &c.byRamp, &c.byEnds)
	}
}

// offer puts a ramp that has been written in some dictionaries.
func (c *chooser) offer(r *ramp, dictionaries ...*dictionary) {
	described := false
	for _, d := range dictionaries {
		slot, known := d.find(r)
		if known {
			d.touch(slot, r[rampPlace])
			continue
		}
		if !described {
			for i, word := range r {
				c.written[i*columns] = int32(word)
			}
			describe(c.shape, c.written[:], 1)
			described = true
		}
		d.fill(slot, r, &c.written)
	}
}
