package bc

import "github.com/texkiln/texkiln/internal/cpu"

// A work holds, for one vector of blocks, what the kernels of a BC6H or BC7
// encoder hand to each other. The kernels check that it is long enough.
type work [cpu.MaxLanes * 184]int32

// A trial encodes blocks in one mode, and keeps those that it improves.
type trial struct {
	mode   int
	tries  int // how many of the best-ranked partitions or rotations it encodes
	starts int // how many searches for endpoints it starts for each
	refits int // how many rounds of least squares a search takes
	// A block is passed over unless its error so far is above the predicted
	// error times trust, plus margin.
	trust, margin float32
}

// A stage ranks the choices of some modes, and then tries those modes.
type stage struct {
	ranking ranking
	choices int     // how many partitions it ranks
	margin  float32 // a block with no more error than this skips the stage
	trials  []trial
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
type plan [3][]stage

func (p *plan) upTo(q Quality) [][]stage { return p[:[...]int{Fast: 1, Normal: 2, Best: 3}[q]] }

// vector returns the blocks of a run from the one given, up to a whole vector of them.
func (r run) vector(first, texelBytes int) run {
	return run{r.blocks[16*first:], r.texels[4*texelBytes*first:], r.pitch, min(r.n-first, cpu.MaxLanes)}
}

