package astc

import (
	"encoding/binary"

	"github.com/texkiln/texkiln/astc/internal/spec"
)

// A rounding says that an interpolated value v decodes to the byte nearest to v*gain + bias.
type rounding struct{ gain, bias float32 }

var (
	// These follow from "Weight Application". No result lies halfway between two bytes.
	srgbRounding   = rounding{1, 32.5 / 16384}
	linearRounding = rounding{257.0 / 256, 32.5/16384 - .5}
	// A GPU that decodes linear values to half floats does not pull dark ones down and bright ones
	// up, as decoding to bytes does. Aiming between the two costs each a quarter of what missing it would.
	linearAim = rounding{513.0 / 512, -.25}
)

// try loads a vector of candidates that have the same grid, and fits them.
func (e *encoder) try(candidates []candidate, g *grid, s *stage) {
	choices := e.slot(choiceSlot)
	for lane, c := range candidates {
		e.putInLane(lane, c.block)
		choices[lane] = int32(c.choice)
	}
	loadTexels(e.channelCount, e.work, e.staged, e.offsets[:], e.texels)
	e.layLines(choiceSlot)
	e.fit(candidates, g, s)
}

// fit encodes candidates whose lines have been laid, and keeps those that improve their blocks.
func (e *encoder) fit(candidates []candidate, g *grid, s *stage) {
	modes, weightRanges, endpointRanges := e.slot(modesSlot), e.slot(weightRangeSlot), e.slot(endpointRangeSlot)
	for lane := range candidates {
		c := &candidates[lane]
		o := &e.menu.options[c.option]
		modes[lane], weightRanges[lane], endpointRanges[lane] = int32(c.modes|o.mixing), int32(o.weightRange), int32(o.endpointRange)
	}
	prepareRanges(e.work)
	for plane := range e.shape.planes() {
		e.startWeights(plane, g, s)
	}
	aim := linearAim
	if e.srgb {
		aim = srgbRounding
	}
	for round := range s.drafts + s.finals {
		refit(e.variant(), e.work, e.texels)
		if e.pinned {
			pinLines(e.variant(), e.work, e.texels)
		}
		if round >= s.drafts {
			quantizeLines(e.channelCount, e.work, e.shape.partitions(), aim.gain, aim.bias, s.enough)
		}
		project(e.variant(), e.work, e.texels)
		if e.pinned {
			pinWeights(e.variant(), e.work, e.texels)
		}
		for plane := range e.shape.planes() {
			e.fitWeights(plane, g)
		}
		if round >= s.drafts {
			e.keep(candidates, g)
		}
	}
}

func (e *encoder) isFull(g *grid) bool { return g.width*g.height == e.texels }

// startWeights gives a plane its first weights, from the texels' places on their lines.
func (e *encoder) startWeights(plane int, g *grid, s *stage) {
	ideal, weights := idealSlots+plane*spec.MaxTexels, gridSlots+plane*spec.MaxWeights
	// A grid that several partitions share says little about the range of each.
	onTexels := e.isFull(g) || e.shape.partitions() > 1
	if onTexels {
		stretch(e.work, plane, ideal, e.texels, 0, insets[:], s.stretches)
	}
	if e.isFull(g) {
		e.fitWeights(plane, g)
		return
	}
	reduceRows(e.width, e.work, scratchSlots, ideal, e.height, g.across, g.width)
	reduceRows(e.height, e.work, weights, scratchSlots, g.width, g.down, g.height)
	if !onTexels {
		stretch(e.work, plane, weights, g.width*g.height, e.texels, insets[:], s.stretches)
	}
	spreadGrid(e.work, plane, g.taps, e.texels)
	e.fitWeights(plane, g)
}

// fitWeights moves a plane's weights to the levels nearest to the ideal ones.
func (e *encoder) fitWeights(plane int, g *grid) {
	if e.isFull(g) {
		roundWeights(e.work, plane, e.texels)
		return
	}
	sweepGrid(min(e.shape.partitions(), 2), e.work, plane, g.reach, g.width*g.height, e.texels)
	spreadGrid(e.work, plane, g.taps, e.texels)
}

// inexact is added to the error of a pinned block whose alpha has moved. It is above any other.
const inexact = 1e9

// keep records the encodings that are the best so far.
func (e *encoder) keep(candidates []candidate, g *grid) {
	decoding := linearRounding
	if e.srgb {
		decoding = srgbRounding
	}
	measure(e.variant(), e.work, e.texels, decoding.gain, decoding.bias)
	planes, partitions := e.shape.planes(), e.shape.partitions()
	from, gap, words := gridSlots, spec.MaxWeights, (g.width*g.height*planes+3)/4
	if e.isFull(g) {
		from, gap = weightSlots, spec.MaxTexels
	}
	exportWeights(e.work, from, gap*(planes-1), words)
	work, lanes := e.work, e.lanes
	for lane := range candidates {
		c := &candidates[lane]
		s, fitted, plain := &e.scores[c.block], float(work[errorSlots*lanes+lane]), float(work[(errorSlots+1)*lanes+lane])
		if e.pinned && work[missedSlot*lanes+lane] != 0 {
			fitted += inexact
		}
		rank := uint32(c.option+1) << 16
		if e.shape != onePlane {
			rank |= uint32(c.choice)
		}
		if better := fitted < s.fitted || fitted == s.fitted && rank < s.rank; !better || plain > s.limit {
			continue
		}
		s.fitted, s.plain, s.rank = fitted, plain, rank
		r, o := &e.records[c.block], &e.menu.options[c.option]
		r.blockMode, r.choice, r.partitions, r.planes = o.blockMode, c.choice, uint8(partitions), uint8(planes)
		r.weightRange, r.weights, r.weightBits, r.endpointRange = o.weightRange, o.weights, o.weightBits, o.endpointRange
		if planes == 2 && e.channelCount == 2 {
			r.choice = 3 // alpha is the second channel that is fitted, but the fourth of a block
		}
		r.modes = uint16(work[finalModesSlot*lanes+lane])
		for p, at := 0, 0; p < partitions; p++ {
			values := 2 + 2*int(r.modes>>(4*p+2)&3)
			binary.LittleEndian.PutUint32(r.values[at:], uint32(work[(valueSlots+2*p)*lanes+lane]))
			if values > 4 {
				binary.LittleEndian.PutUint32(r.values[at+4:], uint32(work[(valueSlots+2*p+1)*lanes+lane]))
			}
			at += values
		}
		for i := range r.weightBytes[:words] {
			r.weightBytes[i] = work[(weightByteSlots+i)*lanes+lane]
		}
	}
}
