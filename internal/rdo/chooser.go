package rdo

import "math"

// A chooser picks the bytes of blocks, from those they came with and the ramps of one mode.
type chooser struct {
	blocks  [blockWords * columns]int32 // the records of a batch
	found   [candidateWords * columns]int32
	written [entryWords * columns]int32 // has the latest ramp in its first column

	*mode
	surveyed                    bool
	byEnds, byPositions, byRamp dictionary

	// These are about the block at hand.
	block    []int32
	place    int
	bitPrice float32
	best     ramp
	cost     float32
	keeps    bool // its bytes are the best so far
}

func (c *chooser) reset(m *mode) {
	if c.mode = m; m != nil {
		c.byEnds.reset(m.ends, 0, 1)
		c.byPositions.reset(m.positions, 2, rampWords-1)
		c.byRamp.reset(m.ramps, 0, rampWords-1)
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
	if len(c.byRamp.keys) > 0 {
		c.search()
	}
	if !c.keeps {
		c.pack(dst, &c.best)
	} else if c.unpack == nil || !c.unpack(dst, &c.best) {
		return
	}
	c.remember()
}

func (c *chooser) search() {
	c.try(oldRamp, &c.byRamp, nil, 0)
	if c.cost <= c.charge(floatAt(c.block, blockKeptError), c.enoughBits) {
		return
	}
	ends := c.try(oldEnds, &c.byEnds, nil, c.positionsBits)
	positions := c.try(oldPositions, &c.byPositions, nil, c.endsBits)
	// Both together are hardly better than the worse of them, and are two matches.
	if ends.entry != nil && c.charge(max(ends.err, positions.err), ends.bits+c.matchBits+c.pairBits) < c.cost {
		c.try(oldPair, &c.byPositions, ends.entry, ends.bits)
	}
}

// A match is the entry that a trial found best, the error with it, and the bits to repeat it.
type match struct {
	entry     []int32
	err, bits float32
}

// try runs a trial, whose candidates cost some bits besides their own matches.
func (c *chooser) try(trial int, d *dictionary, partner []int32, bits float32) match {
	try(c.shape*trialCount+trial, c.found[:], c.block, partner, d.entries, d.rows(), uint32(c.place), columns)
	// Costs are not negative, so their bits are in the same order.
	costs, slots := c.found[candidateCost*columns:][:columns], c.found[candidateSlot*columns:][:columns]
	best := int64(math.MaxInt64)
	for i, cost := range costs {
		if int(slots[i]) < len(d.keys) {
			best = min(best, int64(cost)*columns+int64(i))
		}
	}
	if best == math.MaxInt64 {
		return match{}
	}
	column := uint64(best) % columns
	cost, err := floatAt(c.found[column:], candidateCost), floatAt(c.found[column:], candidateError)
	c.consider(c.found[column:], c.charge(cost, c.matchBits+bits))
	return match{d.entry(int(slots[column])), err, c.matchBits + (cost-err)/c.bitPrice}
}

func (c *chooser) consider(candidate []int32, cost float32) {
	if cost < c.cost {
		c.cost, c.keeps = cost, false
		for i := range c.best {
			c.best[i] = uint32(candidate[i*columns])
		}
	}
}

// remember offers the best ramp to later blocks.
func (c *chooser) remember() {
	for i, word := range c.best {
		c.written[i*columns] = int32(word)
	}
	c.written[entryPlace*columns] = int32(c.place)
	describe(c.shape, c.written[:], 1)
	for _, d := range [...]*dictionary{&c.byEnds, &c.byPositions, &c.byRamp} {
		if entry := d.note(&c.best, c.place); entry != nil {
			to := (*[(entryWords-1)*columns + 1]int32)(entry)
			for i := 0; i < len(to); i += columns {
				to[i] = c.written[i]
			}
		}
	}
}
