package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// Least squares and projection both ignore that decoding rounds. At the errors
// that BC7 reaches this matters, so a polish compares exactly decoded values.

// nearer is assigner, but decodes the two indices around each texel and takes the nearer.
func (s bc7Subset) nearer(ends segment) func(j lanes.Scalar) lanes.Int16s {
	below, misses := s.assigner(ends, 1), s.misses(ends)
	return func(j lanes.Scalar) lanes.Int16s {
		distance := func(index lanes.Int16s) lanes.Int16s {
			return kit.Fold(kit.Each(misses(j, index), func(m lanes.Int16s) lanes.Int16s { return m.Mul(m) }), lanes.Int16s.AddSaturatedUnsigned)
		}
		low := below(j)
		high := s.inside(low.Add(s.k.Int16(1)), j)
		return low.Merge(high, distance(low).SubSaturatedUnsigned(distance(high)).Equal(s.k.Int16(0)))
	}
}

// bc7Nudges returns the small moves of two endpoints, in their lowest bit, grouped
// by which p-bits they flip. The first group flips none, and starts with no move.
func bc7Nudges(pBits int) [][][2]float32 {
	steps := [][]float32{{0, -2, 2}, {-1, 1}}
	flips := [][2]int{{0, 0}, {1, 1}, {0, 1}, {1, 0}}[:1<<pBits]
	if pBits == 0 {
		steps[0] = []float32{0, -1, 1}
	}
	return kit.Each(flips, func(flip [2]int) (moves [][2]float32) {
		for _, first := range steps[flip[0]] {
			for _, second := range steps[flip[1]] {
				moves = append(moves, [2]float32{first, second})
			}
		}
		return moves
	})
}

// nudge returns the best endpoints near the given ones for the present indices.
// With indices and p-bits fixed the channels are independent, so one pass tries
// a move on all of them.
func (s bc7Subset) nudge(ends segment) segment {
	k, groups, unit := s.k, bc7Nudges(s.pBits), float32(int(1)<<(8-s.precision))
	var moves []float32
	for _, move := range slices.Concat(groups...) {
		moves = append(moves, move[0]*unit, move[1]*unit)
	}
	sizes := k.Table(kit.Each(groups, func(moves [][2]float32) int { return len(moves) }))
	plain := s.withRepeats(ends, lanes.Float32s.Sub)
	best, least, done := newSegmentVar(ends), lanes.NewVar(k.Float(huge)), lanes.NewVar(k.Scalar(0))
	k.Loop(k.Scalar(len(groups)), func(group lanes.Scalar) {
		found, errors := newSegmentVar(ends), kit.NewSums(s.channels, k.Float(huge))
		k.Loop(sizes.Add(group.Times(4)).ScalarInt32(), func(lanes.Scalar) {
			move := k.FloatTable(moves).Add(done.Get().Times(8))
			done.Set(done.Get().Plus(1))
			next := s.withRepeats(segment{kit.Each(plain[0], move.BroadcastFloat().Add), kit.Each(plain[1], move.Plus(4).BroadcastFloat().Add)}, lanes.Float32s.Add)
			for c, err := range s.channelErrors(next, s.indices.GetAt) {
				inRange := next[0][c].Min(next[1][c]).GreaterEqual(k.Float(0)).And(next[0][c].Max(next[1][c]).Less(k.Float(256)))
				better := inRange.And(err.Less(errors[c].Get()))
				errors[c].Set(err.Merge(errors[c].Get(), better))
				for e := range found {
					found[e][c].Set(next[e][c].Merge(found[e][c].Get(), better))
				}
			}
		})
		err := kit.Fold(errors.Get(), lanes.Float32s.Add)
		if s.channels == 4 {
			err = s.oddBias.Abs().Masked(group.Broadcast().Greater(k.Int(0))).Add(err)
		}
		k.Where(err.Less(least.Get()), func() {
			least.Set(err)
			best.set(found.get())
		})
	})
	return best.get()
}
