package main

import (
	"math"
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A start is a guess at a ramp: how many steps each end lies beyond the texels.
type start [2]float64

// fit returns the endpoints and cost that the positions on a guessed ramp lead
// to. The guess is given as by [ramp.shares].
func (r *ramp) fit(s spread, before, length lanes.Float32s) (endpoints, lanes.Float32s) {
	return r.refit(r.clamped(r.positions(spread{s.places, s.length.NegMulAdd(before, s.from), s.length.Mul(length)})))
}

// shares returns how far before the texels a start's ramp begins, and its
// length, both as shares of the texels' extent.
func (r *ramp) shares(s start) (before, length float32) {
	covered := float64(r.steps) - s[0] - s[1]
	return float32(s[0] / covered), float32(float64(r.steps) / covered)
}

// A round of the search proposes one pair of endpoints: the most promising of
// some starts, or the best pair so far, refitted or nudged by whole codes.
type round struct {
	starts []start
	refit  bool
	nudge  [2][3]int
}

// A schedule lists the rounds of Normal, and those that Best adds. As each
// round is measured exactly and kept only if it is better, going further down
// the list never makes a block worse.
type schedule struct{ normal, best []round }

// guesses returns rounds that have a number of starts each, spread evenly over
// a square from low to high by the plastic-number sequence.
func guesses(rounds, starts int, low, high float64) []round {
	return kit.Build(rounds, func(i int) round {
		return round{starts: kit.Build(starts, func(j int) start {
			at := func(stride float64) float64 {
				_, fraction := math.Modf(0.5 + float64(stride*float64(i*starts+j+1)))
				return low + float64(fraction*(high-low))
			}
			return start{at(0.7548776662466927), at(0.5698402909980532)}
		})}
	})
}

// nudges returns a round for each way to move one channel's ends by a code.
func nudges(channels int) (rounds []round) {
	for _, by := range [][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}, {1, 1}, {-1, -1}} {
		for c := range channels {
			var next round
			next.nudge[0][c], next.nudge[1][c] = by[0], by[1]
			rounds = append(rounds, next)
		}
	}
	return rounds
}

// The words of a round in the table that the kernel reads.
const (
	roundFirstStart = iota
	roundStarts
	roundRefit
	roundNudged
	roundNudge
	roundWords = roundNudge + 6
)

func (r *ramp) tables(rounds []round) (roundTable, startTable lanes.Ptr) {
	var words []int
	var starts []float32
	flag := map[bool]int{true: 1}
	for _, next := range rounds {
		words = append(words, len(starts)/2, len(next.starts), flag[next.refit], flag[next.nudge != [2][3]int{}])
		words = slices.Concat(words, next.nudge[0][:], next.nudge[1][:])
		for _, s := range next.starts {
			before, length := r.shares(s)
			starts = append(starts, before, length)
		}
	}
	return r.k.Table(words), r.k.FloatTable(starts)
}

// search improves on the first endpoints, and returns the best ones with their
// exact error. thorough is 1 for Best and 0 for Normal.
func (r *ramp) search(first endpoints, s spread, plan schedule, thorough lanes.Scalar) (endpoints, lanes.Int32s) {
	k := r.k
	rounds := slices.Concat([]round{{}}, plan.normal, plan.best) // the empty round measures first
	roundTable, startTable := r.tables(rounds)
	best, least := newSegmentVar(first), lanes.NewVar(k.Int(math.MaxInt32))
	k.Loop(thorough.Times(len(plan.best)).Plus(1+len(plan.normal)), func(i lanes.Scalar) {
		word := func(n int) lanes.Ptr { return roundTable.Add(i.Times(4 * roundWords)).Plus(4 * n) }
		proposal, lowest := newSegmentVar(best.get()), lanes.NewVar(r.float(math.MaxFloat32))
		k.If(word(roundNudged).ScalarInt32().NotEqual(k.Scalar(0)), func() {
			nudged := best.get()
			for end := range nudged {
				nudged[end] = r.quantize(end, nudged[end].Add(kit.Build(len(r.planes), func(c int) lanes.Float32s {
					return word(roundNudge + 3*end + c).Broadcast().ConvertToFloat32()
				})))
			}
			proposal.set(nudged)
		})
		k.If(word(roundRefit).ScalarInt32().NotEqual(k.Scalar(0)), func() {
			ends, _ := r.refit(r.index(best.get()))
			proposal.set(ends)
		})
		k.Loop(word(roundStarts).ScalarInt32(), func(j lanes.Scalar) {
			guess := startTable.Add(word(roundFirstStart).ScalarInt32().Add(j).Times(8))
			ends, cost := r.fit(s, guess.BroadcastFloat(), guess.Plus(4).BroadcastFloat())
			proposal.setWhere(ends, cost.Less(lowest.Get()))
			lowest.Set(cost.Min(lowest.Get()))
		})
		err := r.measure(proposal.get())
		best.setWhere(proposal.get(), err.Less(least.Get()))
		least.Set(err.Min(least.Get()))
	})
	return best.get(), least.Get()
}

// A halfBlock is 64 bits of a block, and their squared error if it was measured.
type halfBlock struct {
	words [2]lanes.Var[lanes.Int32s]
	err   lanes.Var[lanes.Int32s]
}

func newHalfBlock(k *lanes.Kernel) halfBlock {
	return halfBlock{[2]lanes.Var[lanes.Int32s]{lanes.NewVar(k.Int(0)), lanes.NewVar(k.Int(0))}, lanes.NewVar(k.Int(math.MaxInt32))}
}

func (h halfBlock) get() []lanes.Int32s { return kit.Each(h.words[:], lanes.Var[lanes.Int32s].Get) }

func (h halfBlock) set(words []lanes.Int32s) {
	h.words[0].Set(words[0])
	h.words[1].Set(words[1])
}

// offer keeps words where their error is the least so far.
func (h halfBlock) offer(words []lanes.Int32s, err lanes.Int32s) {
	better := err.Less(h.err.Get())
	h.set(kit.Build(2, func(i int) lanes.Int32s { return words[i].Merge(h.words[i].Get(), better) }))
	h.err.Set(err.Min(h.err.Get()))
}

// An effort is how hard a kernel tries. Fast takes its first endpoints unmeasured.
type effort struct {
	search   bool
	thorough lanes.Scalar
}

// encoders declares a format's two kernels: one for Fast, and one for Normal and Best.
func encoders(f *lanes.File, format string, blockBytes, channels int, body func(k *lanes.Kernel, rows [][]lanes.Int32s, e effort) []lanes.Int32s) {
	for _, name := range []string{"fit", "search"} {
		e, doc := effort{search: name == "search"}, "encodes "+format+" blocks at Fast quality."
		if e.search {
			doc = "encodes " + format + " blocks at Normal quality, or at Best if thorough is 1."
		}
		kernel := func(k *lanes.Kernel) {
			blocks, rows := k.Out("blocks", lanes.Byte, blockBytes), k.InStrip("texels", lanes.Byte, 4*channels, 4)
			if e.search {
				e.thorough = k.IntParam("thorough")
			}
			blocks.StoreInterleaved(body(k, kit.Each(rows, func(p lanes.Ptr) []lanes.Int32s { return p.LoadInterleaved(channels) }), e)...)
		}
		shaders.Also(f, func() { f.PaddedKernel(name+format, doc, kernel) })
	}
}
