package main

import (
	"math"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// indexLoss is the share of the spread along a line that indices of so many bits miss.
var indexLoss = map[int]float32{2: 0.04, 3: 0.009}

// predictError returns the error of texels with that spread on a line with exact endpoints.
func predictError(whole, excess lanes.Float32s, indexBits int) lanes.Float32s {
	k, loss := whole.Kernel(), indexLoss[indexBits]
	return whole.MulSub(k.Float((1+loss)/2), excess.Mul(k.Float((1-loss)/2)))
}

// A tour visits partitions in an order in which few texels change subset from
// one to the next, so that the sums of moments can be carried along. Subsets may
// be renamed on the way; subset 0 is whatever the others leave.
type tour struct {
	stops []int // for each partition: its number, its number of moves, and 1/size of each subset
	moves []int // for each move: the texel, and what it adds to subsets 1 and up (1, 0 or -1)
}

// planTour finishes each tier of partitions before the next, so that a tour can be cut short.
func planTour(subsets int, tiers [][]int) (t tour) {
	float := func(x float32) int { return int(int32(math.Float32bits(x))) }
	renamings := map[int][]string{2: {"01", "10"}, 3: {"012", "021", "102", "120", "201", "210"}}[subsets]
	here := strings.Repeat("0", 16)
	type stop struct {
		number int
		labels string
		moved  []int
	}
	for _, tier := range tiers {
		for left := slices.Clone(tier); len(left) > 0; {
			var stops []stop
			for _, number := range left {
				for _, names := range renamings {
					s := stop{number: number, labels: strings.Map(func(r rune) rune { return rune(names[r-'0']) }, partitions[subsets][number].subsets)}
					s.moved = slices.DeleteFunc(upTo(0, 16), func(i int) bool { return s.labels[i] == here[i] })
					stops = append(stops, s)
				}
			}
			next := slices.MinFunc(stops, func(a, b stop) int { return len(a.moved) - len(b.moved) })
			t.stops = append(t.stops, next.number, len(next.moved))
			for _, name := range renamings[0] {
				t.stops = append(t.stops, float(1/float32(strings.Count(next.labels, string(name)))))
			}
			for _, i := range next.moved {
				t.moves = append(t.moves, i)
				for _, name := range renamings[0][1:] {
					change := strings.Count(next.labels[i:i+1], string(name)) - strings.Count(here[i:i+1], string(name))
					t.moves = append(t.moves, float(float32(change)))
				}
			}
			here, left = next.labels, slices.DeleteFunc(left, func(n int) bool { return n == next.number })
		}
	}
	return t
}

// upTo returns the numbers from first to end-1.
func upTo(first, end int) []int { return kit.Build(end-first, func(i int) int { return first + i }) }

// rankPartitions sets both lists' keys for the first count partitions of a tour.
func (r record) rankPartitions(channels int, texel func(i lanes.Scalar) color, subsets int, tiers [][]int) {
	k, count, t := r.k, r.k.IntParam("count"), planTour(subsets, tiers)
	n := kit.MomentCount(channels)
	stored, total := lanes.NewArray[lanes.Float32s](k, 16*n), newSums(n, k.Float(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		all := texel(i).Moments()
		for m := range all {
			stored.SetAt(i.Times(n).Plus(m), all[m])
		}
		total.set(all.Add(total.get()))
	})
	sums := kit.Build(subsets-1, func(int) variables[lanes.Float32s] { return newSums(n, k.Float(0)) })
	done := lanes.NewVar(k.Scalar(0))
	k.Loop(count, func(i lanes.Scalar) {
		stop := k.Table(t.stops).Add(i.Times(4 * (2 + subsets)))
		first, moves := done.Get(), stop.Plus(4).ScalarInt32()
		k.Loop(moves, func(j lanes.Scalar) {
			move := k.Table(t.moves).Add(first.Add(j).Times(4 * subsets))
			at := move.ScalarInt32().Times(n)
			moved := kit.Build(n, func(m int) lanes.Float32s { return stored.GetAt(at.Plus(m)) })
			for s, sum := range sums {
				sum.set(color(sum.get()).AddScaled(moved, move.Plus(4+4*s).BroadcastFloat()))
			}
		})
		done.Set(first.Add(moves))

		parts := []color{total.get()}
		for _, sum := range sums {
			parts = append(parts, sum.get())
			parts[0] = parts[0].Sub(sum.get())
		}
		var wholes, excesses color
		for s, part := range parts {
			_, m := kit.CovarianceOf(part, channels, stop.Plus(8+4*s).BroadcastFloat())
			whole, excess := m.Spread()
			wholes, excesses = append(wholes, whole), append(excesses, excess)
		}
		for list, indexBits := range []int{3, 2} {
			predicted := predictError(kit.Fold(wholes, lanes.Float32s.Add), kit.Fold(excesses, lanes.Float32s.Add), indexBits)
			r.key(list, i).Store(rankKey(predicted, stop.Broadcast()))
		}
	})
}
