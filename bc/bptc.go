package bc

import (
	"unsafe"

	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/pixel"
)

// A trial encodes blocks in one mode, and keeps those that it improves.
type trial struct {
	mode     int
	tries    int // how many of the best-ranked partitions or rotations it encodes, or again
	starts   int // how many searches for endpoints it starts for each
	polishes int // in BC7, how often it compares exactly decoded values; from the second on it nudges endpoints
	// A block is passed over unless its error so far is above the predicted
	// error times trust, plus margin.
	trust, margin float32
}

// stretches says, for each start of a search, by how many index steps the two
// best endpoints so far move outwards. Least squares finds only the nearest
// minimum. Moving the endpoints gives the texels other indices and the endpoints
// other roundings, which may lead to a better one. The pairs were chosen in turn,
// each as the one that lowered the error most when added to those before it.
var stretches = [...]float32{
	0, 0, 1, 0, -.4, 0, .3, 1.5, -.4, -.4, -.8, 1, 3, 0, .3, 0,
	1.5, 0, .3, 3, 0, .6, 0, -.4, 1.5, 1.5, -.8, 4.5, 1, -1.2, -1.2, 0,
	.3, .3, -.4, 1.5, 4.5, .3, -.4, 3, .3, -1.2, -1.2, .6, 1, .3, 1.5, 4.5,
}

// again stands for the one choice that did best in the mode's last trial.
const again = 0

// among returns how many of the ranked choices the trial picks from, and how many
// of those it encodes.
func (t *trial) among(ranked int) (choices, tries int) {
	if t.tries == again {
		return 1, 1
	}
	return ranked, t.tries
}

// A stage ranks the choices of some modes, and then tries those modes.
type stage struct {
	ranking ranking
	choices int // how many partitions or rotations it ranks
	// The stage is for blocks, without alpha and with it, whose squared error is above these.
	opaqueAbove, translucentAbove float32
	// If opaqueBelow is not zero, the stage is only for blocks without alpha whose error is under that.
	opaqueBelow float32
	trials      []trial
}

type ranking uint8

const (
	unranked    ranking = iota // one subset
	rotations                  // BC7 modes 4 and 5
	halves                     // two subsets without alpha
	thirds                     // BC7 modes 0 and 2
	alphaHalves                // BC7 mode 7
)

// A plan lists the stages that each quality adds to the one below it. As a
// trial only ever improves a block, no block is worse at a higher quality.
type plan struct{ fast, normal, best []stage }

// stages gives those of a quality after the first, which every block takes.
func (p *plan) stages(quality Quality) [3][]stage {
	switch quality {
	case Fast:
		return [3][]stage{p.fast[1:]}
	case Normal:
		return [3][]stage{p.fast[1:], p.normal}
	}
	return [3][]stage{p.fast[1:], p.normal, p.best}
}

// A vector is up to cpu.MaxLanes blocks on their way through kernels.
type vector struct {
	run
	errors, losses []float32
}

const cacheLine = 64

// work returns the memory in which the kernels of a stage hand each other their
// results. It is aligned, or every vector would straddle two cache lines.
func (e *bptcEncoder) work() []int32 {
	return e.room[-uintptr(unsafe.Pointer(&e.room))%cacheLine/4:]
}

// batchBlocks is how many blocks go through the stages together. A byte numbers them.
const batchBlocks = 256

// A bptcEncoder encodes BC6H or BC7.
type bptcEncoder struct {
	task
	room [workWords*cpu.MaxLanes + cacheLine/4]int32
	// These are for each block of a batch.
	errors, losses [batchBlocks]float32
	wanted         [batchBlocks]int32
}

func (e *bptcEncoder) plan() *plan {
	if e.format == pixel.BC7 {
		return &bc7Plan
	}
	return &bc6hPlan
}

// want marks those of the first n blocks that are worth a stage.
func (e *bptcEncoder) want(s *stage, n int) {
	var lossShare, cutOutAbove float32 = 0, never
	switch s.ranking {
	case halves, thirds:
		lossShare = 1
	case rotations:
		cutOutAbove = s.translucentAbove
	}
	wantStage(e.record, e.wanted[:], e.errors[:], e.losses[:], s.opaqueAbove, s.opaqueBelow, s.translucentAbove, lossShare, cutOutAbove, n)
}

func (t task) bptc(r run) {
	switch {
	case t.encode:
		e := bptcEncoder{task: t}
		for first := 0; first < r.n; first += batchBlocks {
			e.encodeBatch(e.part(r, first, batchBlocks))
		}
	case t.format == pixel.BC7:
		decodeBC7(r.texels, r.pitch, r.blocks, r.n)
	default:
		decodeBC6H(r.texels, r.pitch, r.blocks, t.signedBC6H(), r.n)
	}
}

// rowBytes returns the size of a block's row of texels.
func (e *bptcEncoder) rowBytes() int {
	if e.format == pixel.BC7 {
		return 16
	}
	return 32
}

// part returns at most n blocks of a run.
func (e *bptcEncoder) part(r run, first, n int) run {
	return run{r.blocks[16*first:], r.texels[e.rowBytes()*first:], r.pitch, min(r.n-first, n)}
}

func (e *bptcEncoder) encodeBatch(r run) {
	p := e.plan()
	// Every block takes the first stage, where it lies.
	for first := 0; first < r.n; first += cpu.MaxLanes {
		v := vector{e.part(r, first, cpu.MaxLanes), e.errors[first:], e.losses[first:]}
		e.start(&v)
		e.runStage(&p.fast[0], &v)
	}
	for _, stages := range p.stages(e.quality) {
		for i := range stages {
			e.improve(&stages[i], r)
		}
	}
}

// improve gathers the blocks that a stage wants into full vectors.
func (e *bptcEncoder) improve(s *stage, r run) {
	var wanted [batchBlocks]uint8
	n := 0
	e.want(s, r.n)
	for i, wants := range e.wanted[:r.n] {
		wanted[n] = uint8(i)
		n += int(wants)
	}
	var texels [cpu.MaxLanes * 16 * maxTexelBytes]byte
	var blocks [cpu.MaxLanes * 16]byte
	var errors, losses [cpu.MaxLanes]float32
	size := e.rowBytes()
	for first := 0; first < n; first += cpu.MaxLanes {
		chosen := wanted[first:min(n, first+cpu.MaxLanes)]
		v := vector{run{blocks[:], texels[:], cpu.MaxLanes * size, len(chosen)}, errors[:], losses[:]}
		for y := range 4 {
			for x := 0; x < size; x += 16 {
				from, to := r.texels[y*r.pitch+x:], texels[y*v.pitch+x:]
				for lane, i := range chosen {
					*(*[16]byte)(to[lane*size:]) = [16]byte(from[int(i)*size:])
				}
			}
		}
		e.start(&v)
		clear(errors[:]) // so that no trial runs for the spare lanes
		for lane, i := range chosen {
			errors[lane], *(*[16]byte)(blocks[16*lane:]) = e.errors[i], [16]byte(r.blocks[16*int(i):])
		}
		e.runStage(s, &v)
		for lane, i := range chosen {
			e.errors[i], *(*[16]byte)(r.blocks[16*int(i):]) = errors[lane], [16]byte(blocks[16*lane:])
		}
	}
}

func (e *bptcEncoder) start(v *vector) {
	if e.format == pixel.BC7 {
		e.startBC7(v)
	} else {
		startBC6H(e.record, e.work(), v.errors, v.texels, v.pitch, e.signedBC6H(), v.n)
	}
}

func (e *bptcEncoder) runStage(s *stage, v *vector) {
	e.rank(s, v)
	for i := range s.trials {
		e.try(s, &s.trials[i], v)
	}
}

func (e *bptcEncoder) rank(s *stage, v *vector) {
	if e.format == pixel.BC7 {
		e.rankBC7(s, v)
	} else {
		e.rankBC6H(s, v)
	}
}

func (e *bptcEncoder) try(s *stage, t *trial, v *vector) {
	if e.format == pixel.BC7 {
		e.tryBC7(s, t, v)
	} else {
		e.tryBC6H(s, t, v)
	}
}
