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

// batchBlocks is how many blocks go through the stages together. The last vector
// of each stage is half empty on average, so a larger batch wastes less.
const batchBlocks = 1024

// A bptcEncoder encodes BC6H or BC7.
type bptcEncoder struct {
	task
	room [workWords*cpu.MaxLanes + cacheLine/4]int32
	// These are for each block of a batch.
	errors, losses [batchBlocks]float32
	wanted         [batchBlocks]int32
	// list holds the numbers of the wanted ones.
	list [batchBlocks]uint16
	// places says where each vector of the batch starts.
	places [batchBlocks / cpu.MaxLanes]struct{ blocks, texels int }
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

// encodeInStages encodes some rows of blocks, of which r is the first. If there are several, they are whole vectors.
func (t task) encodeInStages(r run, rows, blockPitch int) {
	e, n := bptcEncoder{task: t}, 0
	for row := range rows {
		for column := 0; column < r.n; column += cpu.MaxLanes {
			if n == batchBlocks {
				e.encodeBatch(r, n)
				n = 0
			}
			at := &e.places[n/cpu.MaxLanes]
			at.blocks, at.texels = row*blockPitch+16*column, 4*row*r.pitch+e.rowBytes()*column
			n += min(r.n-column, cpu.MaxLanes)
		}
	}
	e.encodeBatch(r, n)
}

// rowBytes returns the size of a block's row of texels.
func (e *bptcEncoder) rowBytes() int {
	if e.format == pixel.BC7 {
		return 16
	}
	return 32
}

// encodeBatch encodes the n blocks that e.places finds from the start of r.
func (e *bptcEncoder) encodeBatch(r run, n int) {
	p := e.plan()
	// Every block takes the first stage, where it lies.
	for first := 0; first < n; first += cpu.MaxLanes {
		at := e.places[first/cpu.MaxLanes]
		v := vector{run{r.blocks[at.blocks:], r.texels[at.texels:], r.pitch, min(n-first, cpu.MaxLanes)}, e.errors[first:], e.losses[first:]}
		e.start(&v)
		e.runStage(&p.fast[0], &v)
	}
	for _, stages := range p.stages(e.quality) {
		for i := range stages {
			e.improve(&stages[i], r, n)
		}
	}
}

// listWanted returns the numbers of the blocks that are worth a stage.
func (e *bptcEncoder) listWanted(s *stage, n int) []uint16 {
	e.want(s, n)
	var listed uint
	for i, wants := range e.wanted[:n] {
		e.list[listed%batchBlocks] = uint16(i) // never wraps, but spares a bounds check
		listed += uint(wants)
	}
	return e.list[:listed]
}

// improve gathers the blocks that a stage wants into full vectors.
func (e *bptcEncoder) improve(s *stage, r run, n int) {
	var texels [4 * gatheredPitch]byte
	var blocks [cpu.MaxLanes * 16]byte
	var errors, losses [cpu.MaxLanes]float32
	var homes [cpu.MaxLanes]*[16]byte
	v := vector{run{blocks[:], texels[:], gatheredPitch, 0}, errors[:], losses[:]}
	size := e.rowBytes()
	for list := e.listWanted(s, n); len(list) > 0; list = list[v.n:] {
		v.n = min(len(list), cpu.MaxLanes)
		chosen := list[:v.n]
		for to, i := range chosen {
			at, column := &e.places[i/cpu.MaxLanes], int(i%cpu.MaxLanes)
			homes[to] = (*[16]byte)(r.blocks[at.blocks+16*column:])
			for x := 0; x < size; x += 16 {
				gather((*[gathered]byte)(texels[to*size+x:]), r.texels[at.texels+column*size+x:], r.pitch)
			}
		}
		e.start(&v)
		clear(errors[:]) // so that no trial runs for the spare lanes
		for to, i := range chosen {
			errors[to], *(*[16]byte)(blocks[16*to:]) = e.errors[i], *homes[to]
		}
		e.runStage(s, &v)
		for from, i := range chosen {
			e.errors[i], *homes[from] = errors[from], [16]byte(blocks[16*from:])
		}
	}
}

// gatheredPitch is the pitch of a gathered vector's texels, and gathered is what a piece of each of its rows spans.
const (
	gatheredPitch = cpu.MaxLanes * 4 * maxTexelBytes
	gathered      = 3*gatheredPitch + 16
)

// gather copies 16 bytes of each of four rows.
func gather(dst *[gathered]byte, src []byte, pitch int) {
	first := unsafe.Pointer(&src[:3*pitch+16][0]) // one check of the bounds serves all four
	*(*[16]byte)(dst[:]) = *(*[16]byte)(first)
	*(*[16]byte)(dst[gatheredPitch:]) = *(*[16]byte)(unsafe.Add(first, pitch))
	*(*[16]byte)(dst[2*gatheredPitch:]) = *(*[16]byte)(unsafe.Add(first, 2*pitch))
	*(*[16]byte)(dst[3*gatheredPitch:]) = *(*[16]byte)(unsafe.Add(first, 3*pitch))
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
