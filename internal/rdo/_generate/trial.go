package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A trial has one block, and a column of entries in each lane. It predicts the error
// with every entry, in a few operations, and then measures it with the most promising.
var trials = []struct {
	name, doc string
	run       func(search)
}{
	{"oldEnds", "places the texels between an entry's endpoints.", func(s search) {
		best := s.scan(s.predictPlacing)
		ends := s.fetch(best, rampEnds, 2)
		s.place(s.line(ends))
		s.anchor()
		s.propose(best, ends)
	}},
	{"oldPositions", "fits endpoints to an entry's positions.", func(s search) {
		best := s.scan(s.predictRefitting)
		s.setPositions(s.fetch(best, rampPositions, 4))
		s.propose(best, s.refit())
	}},
	{"oldRamp", "takes all of an entry.", func(s search) {
		best := s.scan(func(entry record) floats { return s.predictJoining(entry, entry) })
		s.setPositions(s.fetch(best, rampPositions, 4))
		s.propose(best, s.fetch(best, rampEnds, 2))
	}},
	{"oldPair", "joins an entry's positions to the partner's endpoints.", func(s search) {
		best := s.scan(func(entry record) floats { return s.predictJoining(s.partner, entry) })
		s.setPositions(s.fetch(best, rampPositions, 4))
		s.propose(best, s.partner.words(rampEnds, 2))
	}},
}

// A search is a trial's parameters.
type search struct {
	fitter
	found, partner record
	entries        lanes.Ptr
	rows           lanes.Scalar
	now            ints // the block's number
}

func newSearch(k *lanes.Kernel, s shape) search {
	return search{
		found:   ownRecord(k, k.OutBuffer("found", lanes.Int32)),
		fitter:  newFitter(k, s, record{k.Buffer("block", lanes.Int32), true}),
		partner: record{k.Buffer("partner", lanes.Int32), true},
		entries: k.Buffer("entries", lanes.Int32),
		rows:    k.IntParam("rows"),
		now:     k.WordParam("now"),
	}
}

// charge adds the price of the bits that say how far back a place is. A float's bits are close to its logarithm.
func (s search) charge(err floats, place ints) floats {
	k := s.k
	logarithm := s.now.Sub(place).ConvertToFloat32().AsInt32s().Sub(k.Float(1).AsInt32s()).ConvertToFloat32()
	return logarithm.MulAdd(s.block.float(blockPrice).Mul(k.Float(1.0/(1<<23))), err)
}

// scan returns the row whose entry promises the least cost.
func (s search) scan(predict func(entry record) floats) ints {
	k := s.k
	const rowMask = 255 // the row takes the place of the cost's lowest bits
	best := lanes.NewVar(k.Int(0x7FFFFFFF &^ rowMask))
	k.Loop(s.rows, func(row lanes.Scalar) {
		entry := ownRecord(k, s.entries).skip(row, entryWords)
		cost := s.charge(predict(entry), entry.word(entryPlace))
		best.Set(best.Get().Min(cost.AsInt32s().AndNot(k.Int(rowMask)).Or(row.Broadcast())))
	})
	return best.Get().And(k.Int(rowMask))
}

func (s search) column() ints { return s.k.Position().Broadcast().Add(s.k.LaneIndex()) }

// fetch returns some words of each lane's entry in a row.
func (s search) fetch(row ints, first, n int) []ints {
	index := row.Mul(s.k.Int(entryWords * columns)).Add(s.column())
	return kit.Build(n, func(i int) ints { return s.entries.Plus(4 * columns * (first + i)).Gather(index) })
}

func (s search) propose(row ints, ends []ints) {
	err := s.finish(s.found, ends)
	s.found.setFloat(candidateCost, s.charge(err, s.fetch(row, entryPlace, 1)[0]))
	s.found.set(candidateSlot, row.Mul(s.k.Int(columns)).Add(s.column()))
}

// agreement returns the sum of each texel's distance along the axis times its position in an entry.
func (s search) agreement(entry record) floats {
	b := s.block
	return entry.float(entryMiddle).NegMulAdd(b.float(blockTotal), dot(entry.words(rampPositions, 4), b.words(blockProfile, 4))).Mul(b.float(blockUnit))
}

// predictRefitting returns the spread that an entry's positions do not explain.
func (s search) predictRefitting(entry record) floats {
	agreement := s.agreement(entry)
	if s.descends {
		agreement = agreement.Max(s.k.Float(0))
	}
	return agreement.Mul(agreement).NegMulAdd(entry.float(entrySpreadInverse), s.block.float(blockSpread))
}

// predictJoining returns the error with one entry's endpoints and another's positions.
func (s search) predictJoining(ends, positions record) floats {
	k, b := s.k, s.block
	step := ends.color(entryStep, s.channels)
	miss := ends.color(entryOrigin, s.channels).Sub(b.color(blockMean, s.channels)).AddScaled(step, positions.float(entryMiddle))
	err := ends.float(entryStride).MulAdd(positions.float(entrySpread), b.float(blockSpread))
	err = step.Dot(b.color(blockAxis, s.channels).Scale(k.Float(2))).NegMulAdd(s.agreement(positions), err)
	return miss.Dot(miss).MulAdd(k.Float(16), err)
}

// predictPlacing adds up the errors across an entry's line, between its steps and beyond its ends.
func (s search) predictPlacing(entry record) floats {
	k, b := s.k, s.block
	zero, last := k.Float(0), k.Float(float32(s.steps))
	step, inverse := entry.color(entryStep, s.channels), entry.float(entryStrideInverse)
	offset := b.color(blockMean, s.channels).Sub(entry.color(entryOrigin, s.channels))
	// These are in steps: the mean's position, and what one unit along the axis adds to it.
	middle, slope := offset.Dot(step).Mul(inverse), b.color(blockAxis, s.channels).Dot(step).Mul(inverse)
	position := func(distance int) floats { return b.float(distance).MulAdd(slope, middle) }
	along := slope.Mul(slope).Mul(b.float(blockAlong))

	// Texels fall evenly between steps, unless they are so close together that all take one.
	toNearest := middle.Sub(middle.Clamp(zero, last).RoundToEven())
	beyond := color(kit.Each([]floats{position(blockLeast), position(blockGreatest)}, func(t floats) floats { return t.Sub(t.Clamp(zero, last)) }))
	between := beyond.Dot(beyond).MulAdd(k.Float(2), k.Float(16.0/12)).Min(toNearest.Mul(toNearest).MulAdd(k.Float(16), along))
	if !s.descends {
		past := position(blockFirst).Sub(k.Float(float32(s.steps / 2))).Max(zero)
		between = past.MulAdd(past, between)
	}
	onLine := middle.Mul(middle).MulAdd(k.Float(16), along)
	return between.Sub(onLine).MulAdd(entry.float(entryStride), offset.Dot(offset).MulAdd(k.Float(16), b.float(blockSpread)))
}
