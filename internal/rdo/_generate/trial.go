package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A trial has one block, and a column of entries in each lane. It predicts the error
// with every entry, in a few operations, and then measures it with the most promising.
type trial struct {
	name, doc string
	predict   func(s search, entry record) floats
	// build sets the positions, and returns the endpoints.
	build func(s search, entry choice) []ints
}

var trials = []trial{
	{"oldEnds", "places the texels between an entry's endpoints.", search.predictPlacing, func(s search, entry choice) []ints {
		ends := entry.ends()
		s.place(s.line(ends))
		s.anchor()
		return ends
	}},
	{"oldPositions", "fits endpoints to an entry's positions.", search.predictRefitting, func(s search, entry choice) []ints {
		s.setPositions(entry.positions())
		return s.refit()
	}},
	{"oldRamp", "takes all of an entry.", search.predictRepeating, func(s search, entry choice) []ints {
		s.setPositions(entry.positions())
		return entry.ends()
	}},
	{"oldPair", "joins an entry's positions to the partner's endpoints.", search.predictJoining, func(s search, entry choice) []ints {
		s.setPositions(entry.positions())
		return s.partner.words(rampEnds, 2)
	}},
}

// A search is a trial's parameters.
type search struct {
	fitter
	found, partner record
	entries        lanes.Ptr
	ramps          lanes.Ptr
	rows           lanes.Scalar
	bound          floats // a candidate that promises no lower cost is not measured
	now            ints   // the block's number
}

func newSearch(k *lanes.Kernel, s shape) search {
	return search{
		found:   ownRecord(k, k.OutBuffer("found", lanes.Int32)),
		fitter:  newFitter(k, s, record{k.Buffer("block", lanes.Int32), true}),
		partner: record{k.Buffer("partner", lanes.Int32), true},
		entries: k.Buffer("entries", lanes.Int32),
		ramps:   k.Buffer("ramps", lanes.Uint32),
		rows:    k.IntParam("rows"),
		bound:   k.FloatParam("bound"),
		now:     k.WordParam("now"),
	}
}

// charge adds the price of the bits that say how far back a place is. A float's bits are close to its logarithm.
func (s search) charge(err floats, place ints) floats {
	k := s.k
	logarithm := s.now.Sub(place).ConvertToFloat32().AsInt32s().Sub(k.Float(1).AsInt32s()).ConvertToFloat32()
	return logarithm.MulAdd(s.block.float(blockLogPrice), err)
}

// rowMask is the lowest bits of a promise, which give way to its row.
const rowMask = 255

// scan returns the least cost that an entry promises, and its row.
func (s search) scan(t trial) (cost floats, row ints) {
	k := s.k
	best := lanes.NewVar(k.Float(forbidden).AsInt32s())
	k.Loop(s.rows, func(row lanes.Scalar) {
		entry := ownRecord(k, s.entries).skip(row, entryWords)
		cost := s.charge(t.predict(s, entry), entry.word(rampPlace))
		best.Set(best.Get().Min(cost.AsInt32s().AndNot(k.Int(rowMask)).Or(row.Broadcast())))
	})
	return best.Get().AsFloat32s(), best.Get().And(k.Int(rowMask))
}

func (s search) run(t trial) {
	k := s.k
	promise, row := s.scan(t)
	promising := promise.Less(s.bound)
	s.found.setFloat(candidateCost, k.Float(forbidden))
	k.IfAny(promising, func() {
		slot := row.Mul(k.Int(columns)).Add(k.Position().Broadcast()).Add(k.LaneIndex())
		s.found.set(candidateOffset, slot.Mul(k.Int(4*rampWords)))
		entry := choice{s.ramps, s.found.at.Plus(4 * columns * candidateOffset)}
		cost := s.charge(s.finish(s.found, t.build(s, entry)), entry.place())
		s.found.setFloat(candidateCost, cost.Merge(k.Float(forbidden), promising))
	})
}

// A choice is a slot in each lane. Loading its words together is much quicker than gathering them from an entry.
type choice struct{ slots, offsets lanes.Ptr }

func (c choice) positions() []ints { return c.slots.Plus(4 * rampPositions).LoadScattered(c.offsets) }
func (c choice) ends() []ints      { return c.slots.LoadScattered(c.offsets)[rampEnds:][:2] }
func (c choice) place() ints       { return c.slots.LoadScattered(c.offsets)[rampPlace] }

// agreement returns the sum of each texel's place in the profile times its position in an entry.
func (s search) agreement(entry record) floats {
	return dot(entry.words(rampPositions, 4), s.block.words(blockProfile, 4))
}

// predictRefitting returns the spread that an entry's positions do not explain.
func (s search) predictRefitting(entry record) floats {
	agreement := s.agreement(entry).Mul(s.block.float(blockUnit))
	if s.descends {
		agreement = agreement.Max(s.k.Float(0))
	}
	return agreement.Mul(agreement).NegMulAdd(entry.float(entrySpreadInverse), s.block.float(blockSpread))
}

// predictRamp returns the error with an entry's positions, if they go by a step and decode to this mean and spread.
func (s search) predictRamp(entry record, step, mean color, spread floats) floats {
	b := s.block
	miss := mean.Sub(b.color(blockMean, s.channels))
	err := step.Dot(b.color(blockGain, s.channels)).NegMulAdd(s.agreement(entry), spread.Add(b.float(blockSpread)))
	return miss.Dot(miss).MulAdd(s.k.Float(16), err)
}

func (s search) predictRepeating(entry record) floats {
	return s.predictRamp(entry, entry.color(entryStep, s.channels), entry.color(entryMean, s.channels), entry.float(entryEnergy))
}

func (s search) predictJoining(entry record) floats {
	step := s.partner.color(entryStep, s.channels)
	mean := s.partner.color(entryOrigin, s.channels).AddScaled(step, entry.float(entryMiddle))
	return s.predictRamp(entry, step, mean, s.partner.float(entryStride).Mul(entry.float(entrySpread)))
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
