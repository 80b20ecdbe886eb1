package astc

import spec "github.com/texkiln/texkiln/internal/astcspec"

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

// take starts the trial of each lane's i'th candidate.
func (e *encoder) take(i int) {
	takeCandidate(e.record, e.work, e.candidates(i), e.menu.fields, len(e.menu.options))
}

// try loads the blocks of the first n lanes, and fits their i'th candidates, which have the same grid.
func (e *encoder) try(i, n int, g *grid, s *stage) {
	e.take(i)
	loadTexels(e.record, e.channelCount, e.work, e.staged, e.offsets[:], e.texels)
	e.layLines(choiceSlot)
	e.fit(n, g, s)
}

// fit encodes n candidates whose lines have been laid, and keeps those that improve their blocks.
func (e *encoder) fit(n int, g *grid, s *stage) {
	prepareRanges(e.record, e.work)
	for plane := range e.shape.planes() {
		e.startWeights(plane, g, s)
	}
	aim := linearAim
	if e.srgb {
		aim = srgbRounding
	}
	for round := range s.drafts + s.finals {
		refit(e.record, e.variant(), e.work, e.texels)
		if e.pinned {
			pinLines(e.record, e.variant(), e.work, e.texels)
		}
		if round >= s.drafts {
			quantizeLines(e.record, e.channelCount, e.work, e.shape.partitions(), aim.gain, aim.bias, s.enough)
		}
		project(e.record, e.variant(), e.work, e.texels)
		if e.pinned {
			pinWeights(e.record, e.variant(), e.work, e.texels)
		}
		for plane := range e.shape.planes() {
			e.fitWeights(plane, g)
		}
		if round >= s.drafts {
			e.keep(n, g)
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
		stretch(e.record, e.work, plane, ideal, e.texels, 0, insets[:], s.stretches)
	}
	if e.isFull(g) {
		e.fitWeights(plane, g)
		return
	}
	reduceRows(e.record, e.width, e.work, scratchSlots, ideal, e.height, g.across, g.width)
	reduceRows(e.record, e.height, e.work, weights, scratchSlots, g.width, g.down, g.height)
	if !onTexels {
		stretch(e.record, e.work, plane, weights, g.width*g.height, e.texels, insets[:], s.stretches)
	}
	spreadGrid(e.record, e.work, plane, g.taps, e.texels)
	e.fitWeights(plane, g)
}

// fitWeights moves a plane's weights to the levels nearest to the ideal ones.
func (e *encoder) fitWeights(plane int, g *grid) {
	if e.isFull(g) {
		roundWeights(e.record, e.work, plane, e.texels)
		return
	}
	sweepGrid(e.record, min(e.shape.partitions(), 2), e.work, plane, g.reach, g.width*g.height, e.texels)
	spreadGrid(e.record, e.work, plane, g.taps, e.texels)
}

// keep records the encodings that are the best so far.
func (e *encoder) keep(n int, g *grid) {
	decoding := linearRounding
	if e.srgb {
		decoding = srgbRounding
	}
	measure(e.record, e.variant(), e.work, e.texels, decoding.gain, decoding.bias)
	planes, partitions := e.shape.planes(), e.shape.partitions()
	from, gap, words := gridSlots, spec.MaxWeights, (g.width*g.height*planes+3)/4
	if e.isFull(g) {
		from, gap = weightSlots, spec.MaxTexels
	}
	exportWeights(e.record, e.work, from, gap*(planes-1), words)
	keepBest(e.record, e.work, e.scores[:], e.recordBytes(), e.numbers[:], n, batchBlocks, uint32(e.channelCount), uint32(planes), partitions, flag(e.pinned), words)
}
