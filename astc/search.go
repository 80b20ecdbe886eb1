package astc

import (
	"math/bits"
	"slices"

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
	found           [mostFound * candidateSize * cpu.MaxLanes]int32 // the candidates of one vector of blocks
	// Candidates wait by their grid, which all lanes of a trial share.
	waiting [gridStride * gridStride][]candidate
	// These are the lanes' blocks, and where those are staged.
	numbers, offsets [cpu.MaxLanes]int32
}

// mostFound is how many candidates a block can have in one stage.
const mostFound = 18

// A candidate is an encoding that a block may try.
type candidate struct {
	block uint16
	slots [gridAt]int32
}

// variant is the key of the kernels for the stage's shape.
func (s *search) variant() int { return 4*s.channelCount + int(s.shape) }

// candidates returns the slots of those that were found, from the i'th on.
func (e *encoder) candidates(i int) []int32 { return e.found[i*candidateSize*e.lanes:] }

// eachStage does the stages of a quality for a kind of block, after those of the qualities below it, and marks
// the blocks that each wants. As a stage only ever improves a block, no block is worse at a higher quality.
func (e *encoder) eachStage(kind int32, quality Quality, run func(s *stage)) {
	e.channelCount, e.pinned = int(kind&^pinned), kind&pinned != 0
	plan := e.plan()
	for i, q := range [...]Quality{Fast, Normal, Best} {
		limitScores(e.record, e.scores[:], flag(i == 0), e.count)
		for j := range plan[i] {
			if s := &plan[i][j]; s.shape.planes() <= e.channelCount && (s.upTo == 0 || e.texels <= s.upTo) {
				e.want(kind, s.above*float32(e.texels*e.channelCount*max(e.texels, 36))/36)
				run(s)
			}
		}
		if q == quality {
			return
		}
	}
}

func (e *encoder) want(kind int32, threshold float32) {
	wantStage(e.record, e.wants[:], e.kinds[:], e.scores[:], uint32(kind), threshold, e.count)
}

// flag turns a condition into a kernel's parameter.
func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

func (e *encoder) setShape(s shape) { e.shape, e.menu = s, e.menus[e.channelCount][s]() }

// runStage gathers blocks, and then their candidates, into full vectors.
func (e *encoder) runStage(s *stage) {
	e.wanted = e.wanted[:0]
	for _, block := range e.members {
		if e.wants[block] != 0 {
			e.wanted = append(e.wanted, block)
		}
	}
	if len(e.wanted) == 0 {
		return
	}
	e.setShape(s.shape)
	for blocks := range slices.Chunk(e.wanted, e.lanes) {
		for lane, block := range blocks {
			e.putInLane(lane, block)
		}
		for i := range e.propose(s, len(blocks)) {
			found, lanes := e.candidates(i), e.lanes
			for lane, grid := range found[gridAt*lanes:][:len(blocks)] {
				if grid != 0 {
					e.waiting[grid] = append(e.waiting[grid], candidate{blocks[lane], [...]int32{found[lane], found[lanes+lane]}})
				}
			}
		}
	}
	for number, all := range e.waiting[:len(e.grids)] {
		for candidates := range slices.Chunk(all, e.lanes) {
			for lane, c := range candidates {
				e.putInLane(lane, c.block)
				e.found[lane], e.found[e.lanes+lane] = c.slots[0], c.slots[1]
			}
			e.try(0, len(candidates), e.grids[number](), s)
		}
		e.waiting[number] = all[:0]
	}
}

// putInLane names a lane's block. Spare lanes keep older blocks, whose results nobody reads.
func (e *encoder) putInLane(lane int, block uint16) {
	e.numbers[lane], e.offsets[lane] = int32(block), int32(int(block)*e.stagedSize)
}

// layLines fits the stage's shape to the loaded blocks, with the choices in a slot.
func (e *encoder) layLines(slot int) {
	switch e.shape {
	case twoPlanes:
		choosePlane(e.record, e.work, slot)
	case halves, thirds:
		e.split(slot)
	}
	findLines(e.record, e.variant(), e.work, e.texels)
}

func (e *encoder) split(slot int) {
	labelTexels(e.record, e.shape.partitions(), e.work, e.width, e.height, slot)
	sumPartitions(e.record, e.variant(), e.work, e.texels)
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
			fillSlot(e.record, e.work, rankedSlots, uint32(e.channelCount-1))
			return 1
		}
		rankPlanes(e.record, e.channelCount, e.work, loss)
		return min(s.choices, [...]int{2: 1, 3, 4}[e.channelCount])
	}
	t := e.patterns[s.shape]()
	sumQuads(e.record, e.channelCount, e.work, e.texels, alongEmphasis, bendEmphasis)
	siftPatterns(e.record, s.shape.partitions(), e.work, t.words, t.runs, s.buckets, min(s.patterns, t.count)/s.buckets)
	for bucket := range s.buckets {
		e.split(bucketSlots + bucket)
		rankPattern(e.record, e.variant(), e.work, loss)
	}
	return s.choices
}

// propose finds the candidates of the first n lanes' blocks, and returns how many of each are left to be tried.
func (e *encoder) propose(s *stage, n int) (count int) {
	loadTexels(e.record, e.channelCount, e.work, e.staged, e.offsets[:], e.texels)
	for i := range e.rankChoices(s) {
		e.layLines(rankedSlots + i)
		e.predict(s)
		noteCandidates(e.record, e.work, e.candidates(count), e.menu.options, s.tries)
		count += s.tries
	}
	if s.atOnce {
		e.take(0)
		e.fit(n, e.grids[gridNumber(e.width, e.height)](), s)
		return 0
	}
	siftCandidates(e.record, e.found[:], count, e.scores[:], e.numbers[:], s.hope, s.slack)
	return count
}

// onlyFull reports whether a stage considers only the grid that has a weight for each texel.
func (e *encoder) onlyFull(s *stage) bool { return s.atOnce || e.pinned }

// predict ranks the menu's options for the lines that were laid.
func (e *encoder) predict(s *stage) {
	full, table := gridNumber(e.width, e.height), e.menu.table
	if e.onlyFull(s) {
		fillSlot(e.record, e.work, keptSlots+full, 0) // a full grid loses nothing, however much it keeps
		table = table[:e.menu.full*optionWords]
	} else {
		distances := idealSlots
		if s.shape.partitions() > 1 {
			distances = weightSlots
		}
		analyseRows(e.record, e.width, e.work, distances, e.height, s.shape.planes())
		analyseColumns(e.record, e.height, e.work, e.width, s.shape.planes())
	}
	weighBudgets(e.record, e.variant(), e.work, full)
	rankOptions(e.record, 1<<bits.Len(uint(s.tries-1)), e.work, table, len(table)/optionWords)
}
