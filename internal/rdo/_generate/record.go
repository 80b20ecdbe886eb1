package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

type (
	floats = lanes.Float32s
	ints   = lanes.Int32s
	color  = kit.Color
)

// columns is how many records lie side by side, word by word. It is the same on
// every path, so the same candidates are compared however wide a vector is.
const columns = 16

// Every record starts with a ramp.
const (
	rampEnds      = 0 // two words, with the code of a channel in each byte
	rampPlace     = 2 // once it is written, the number of the last block that has it
	rampPositions = 3 // a word for each row, with a texel's place on the ramp in each byte
	rampWords     = 7
)

// A candidate is a ramp for a block. A block's record starts with the one that was fitted to it.
const (
	candidateError  = rampWords + iota
	candidateCost   // the error, and the price of the distance to its entry
	candidateOffset // of that entry's slot, in bytes
	candidateWords
)

// An entry is a ramp that has been written, and what predicts how it suits another block.
const (
	entryStride = rampWords + iota // the squared length of a step
	entryStrideInverse
	entryMiddle // the mean of the positions
	entrySpread // the sum of their squared distances from that
	entrySpreadInverse
	entryEnergy // the spread of the decoded texels
	entryOrigin // the colour of position 0
	entryStep   = entryOrigin + 4
	entryMean   = entryStep + 4 // of the decoded texels
	entryWords  = entryMean + 4
)

// A block's record takes its texels as a mean, and a distance of each along an axis.
const (
	blockKeptError = candidateWords + iota // of the bytes that it came with
	blockPrice                             // the error that one bit is worth here
	blockSpread                            // the sum of the squared distances from the mean
	blockAlong                             // the part of that along the axis
	blockLeast                             // of the distances along the axis
	blockGreatest
	blockFirst    // texel 0's
	blockUnit     // the distance that 1 stands for in blockProfile
	blockLogPrice // blockPrice, for one in the lowest bit of a float
	blockProfile  // the distances, as signed bytes that sum to zero
	blockMean     = blockProfile + 4
	blockAxis     = blockMean + 4
	blockGain     = blockAxis + 4 // the axis times twice blockUnit
	blockPins     = blockGain + 4 // each texel's weight for its error in alpha
	blockTexels   = blockPins + 16
	blockWords    = blockTexels + 4*16
)

func declareRecords(f *lanes.File) {
	f.Constant("columns", "is how many records lie side by side, word by word.", columns)
	for _, c := range []struct {
		name  string
		value int
	}{
		{"rampWords", rampWords}, {"candidateError", candidateError}, {"candidateCost", candidateCost}, {"candidateOffset", candidateOffset},
		{"candidateWords", candidateWords}, {"rampPlace", rampPlace}, {"rampPositions", rampPositions}, {"entryWords", entryWords},
		{"blockKeptError", blockKeptError}, {"blockPrice", blockPrice}, {"blockWords", blockWords},
	} {
		f.Constant(c.name, "is part of the layout in _generate/record.go.", c.value)
	}
}

// A record is one in each lane, or if shared the same one in all.
type record struct {
	at     lanes.Ptr
	shared bool
}

// ownRecord returns each lane's own column of a buffer.
func ownRecord(k *lanes.Kernel, buffer lanes.Ptr) record {
	return record{at: buffer.Add(k.Position().Times(4))}
}

// skip returns the record that starts i times so many words further on.
func (r record) skip(i lanes.Scalar, words int) record {
	return record{r.at.Add(i.Times(4 * columns * words)), r.shared}
}

func (r record) word(i int) ints {
	if r.shared {
		return r.at.Plus(4 * columns * i).Broadcast()
	}
	return r.at.Plus(4 * columns * i).Load()
}

func (r record) words(first, n int) []ints {
	return kit.Build(n, func(i int) ints { return r.word(first + i) })
}

func (r record) float(i int) floats { return r.word(i).AsFloat32s() }

func (r record) color(first, channels int) color {
	return kit.Each(r.words(first, channels), ints.AsFloat32s)
}

func (r record) set(first int, xs ...ints) {
	for i, x := range xs {
		r.at.Plus(4 * columns * (first + i)).Store(x)
	}
}

func (r record) setFloat(first int, xs ...floats) { r.set(first, kit.Each(xs, floats.AsInt32s)...) }
