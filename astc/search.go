package astc

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/cpu"
)

// A search is the part of an encoder that runs stages on the blocks that have one number of channels.
type search struct {
	work            []int32
	channelCount    int
	pinned          bool
	shape           shape
	menu            *menu
	members, wanted []uint16
	found           [mostChoices * mostCandidates * cpu.MaxLanes]candidate // for one vector
	// Candidates wait by their grid, which all lanes of a trial share.
	waiting [gridStride * gridStride][]candidate
	offsets [cpu.MaxLanes]int32 // of the staged blocks that loadTexels takes
}

// A candidate is an encoding that a block may try.
type candidate struct {
	block, option uint16
	choice, modes uint16
	predicted     float32
}

// variant is the key of the kernels for the stage's shape.
func (s *search) variant() int { return 4*s.channelCount + int(s.shape) }

func (e *encoder) slot(i int) []int32 { return e.work[i*e.lanes:][:e.lanes] }

// run does the stages of a quality, after those of the qualities below it. As
// a stage only ever improves a block, no block is worse at a higher quality.
func (e *encoder) run(kind int32, quality Quality) {
	e.channelCount, e.pinned = int(kind&^pinned), kind&pinned != 0
	plan := e.plan()
	for i, q := range [...]Quality{Fast, Normal, Best} {
		for _, block := range e.members {
			e.scores[block].limit = e.scores[block].plain
		}
		for j := range plan[i] {
			e.runStage(&plan[i][j])
		}
		if q == quality {
			return
		}
	}
}

func (e *encoder) runStage(s *stage) {
	if s.shape.planes() > e.channelCount || s.upTo > 0 && e.texels > s.upTo {
		return
	}
	e.wanted = e.wanted[:0]
	threshold := s.above * float32(e.texels*e.channelCount*max(e.texels, 36)) / 36
	for _, block := range e.members {
		if e.scores[block].fitted > threshold {
			e.wanted, e.scores[block].rank = append(e.wanted, block), 0
		}
	}
	if len(e.wanted) == 0 {
		return
	}
	e.shape, e.menu = s.shape, e.menus[e.channelCount][s.shape]()
	for first := 0; first < len(e.wanted); first += e.lanes {
		e.propose(s, e.wanted[first:min(first+e.lanes, len(e.wanted))])
	}
	for number, candidates := range e.waiting[:len(e.grids)] {
		for first := 0; first < len(candidates); first += e.lanes {
			e.try(candidates[first:min(first+e.lanes, len(candidates))], e.grids[number](), s)
		}
		e.waiting[number] = candidates[:0]
	}
}

// putInLane names a block for loadTexels. Spare lanes keep older blocks, whose results nobody reads.
func (e *encoder) putInLane(lane int, block uint16) {
	e.offsets[lane] = int32(int(block) * e.stagedSize)
}

// layLines fits the stage's shape to the loaded blocks, with the choices in a slot.
func (e *encoder) layLines(slot int) {
	switch e.shape {
	case twoPlanes:
		for lane, key := range e.slot(slot) {
			e.slot(choiceSlot)[lane] = key & (1<<keyBits - 1)
		}
	case halves, thirds:
		e.split(slot)
	}
	findLines(e.variant(), e.work, e.texels)
}

func (e *encoder) split(slot int) {
	labelTexels(e.shape.partitions(), e.work, e.width, e.height, slot)
	sumPartitions(e.variant(), e.work, e.texels)
}

// In sifting patterns, a distance along the principal axis counts this much against one off
// it, and more by the ratio of the spread off the axis to that along it.
const alongEmphasis, bendEmphasis = .04, 1

// rankChoices returns how many of the best choices the stage goes on with.
func (e *encoder) rankChoices(s *stage) int {
	// Weights miss more of a line in a larger block.
	loss := float32(e.texels) / 2000
	switch s.shape {
	case onePlane:
		return 1
	case twoPlanes:
		if e.pinned {
			for lane := range e.lanes {
				e.slot(rankedSlots)[lane] = int32(e.channelCount - 1)
			}
			return 1
		}
		rankPlanes(e.channelCount, e.work, loss)
		return min(s.choices, [...]int{2: 1, 3, 4}[e.channelCount])
	}
	t := e.patterns[s.shape]()
	sumQuads(e.channelCount, e.work, e.texels, alongEmphasis, bendEmphasis)
	siftPatterns(s.shape.partitions(), e.work, t.words, t.runs, s.buckets, min(s.patterns, t.count)/s.buckets)
	for bucket := range s.buckets {
		e.split(bucketSlots + bucket)
		rankPattern(e.variant(), e.work, loss)
	}
	return s.choices
}

// propose adds the candidates of a vector of blocks to those that wait.
func (e *encoder) propose(s *stage, blocks []uint16) {
	for lane, block := range blocks {
		e.putInLane(lane, block)
	}
	loadTexels(e.channelCount, e.work, e.staged, e.offsets[:], e.texels)
	count := 0
	for i := range e.rankChoices(s) {
		e.layLines(rankedSlots + i)
		e.predict(s)
		work, lanes, options, choices := e.work, e.lanes, e.menu.options, e.slot(choiceSlot)
		for j := range s.tries {
			for lane, key := range e.slot(candidateSlots + j)[:len(blocks)] {
				number := key & (1<<keyBits - 1)
				modes := work[(budgetSlots+int(options[number].budget)*budgetSize)*lanes+lane]
				c := &e.found[count+lane]
				c.block, c.option, c.choice, c.modes, c.predicted = blocks[lane], uint16(number), uint16(choices[lane]), uint16(modes), float(key)
			}
			count += len(blocks)
		}
	}
	found := e.found[:count]
	if s.atOnce {
		e.fit(found, e.grids[gridNumber(e.width, e.height)](), s)
		return
	}
	for lane, block := range blocks {
		bound := e.scores[block].fitted * s.hope
		for i := lane; i < len(found); i += len(blocks) {
			if limit := found[i].predicted * s.slack; limit < bound {
				bound = limit
			}
		}
		for i := lane; i < len(found); i += len(blocks) {
			if c := &found[i]; c.predicted <= bound {
				list := &e.waiting[e.menu.options[c.option].grid]
				*list = append(*list, *c)
			}
		}
	}
}

// predict ranks the menu's options for the lines that were laid.
func (e *encoder) predict(s *stage) {
	full, table := gridNumber(e.width, e.height), e.menu.table
	if s.atOnce || e.pinned {
		clear(e.slot(keptSlots + full)) // a full grid loses nothing, however much it keeps
		table = table[:e.menu.full*optionWords]
	} else {
		distances := idealSlots
		if s.shape.partitions() > 1 {
			distances = weightSlots
		}
		analyseRows(e.width, e.work, distances, e.height, s.shape.planes())
		analyseColumns(e.height, e.work, e.width, s.shape.planes())
	}
	weighBudgets(e.variant(), e.work, full)
	rankOptions(1<<bits.Len(uint(s.tries-1)), e.work, table, len(table)/optionWords)
}
