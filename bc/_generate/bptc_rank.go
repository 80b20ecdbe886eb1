package main

import (
	"math"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/lanes"
)

// moments lists the channels of a texel and then their products in pairs.
// Summed over some texels, they give those texels' covariance.
func moments[T, M any](x []T, single func(T) M, product func(a, b T) M) []M {
	all := each(x, single)
	for i := range x {
		for j := i; j < len(x); j++ {
			all = append(all, product(x[i], x[j]))
		}
	}
	return all
}

func (a color) moments() color {
	return moments(a, func(x lanes.Float32s) lanes.Float32s { return x }, lanes.Float32s.Mul)
}

func momentCount(channels int) int { return channels * (channels + 3) / 2 }

// covarianceOf returns the mean of n texels, and n times their covariance, from the
// sums of their moments. inverse is 1/n.
func covarianceOf(sums color, channels int, inverse lanes.Float32s) (color, matrix) {
	mean := sums[:channels].scale(inverse)
	return mean, symmetric(channels, func(i, j int) lanes.Float32s {
		return mean[i].NegMulAdd(sums[j], sums[channels+i*channels-i*(i+1)/2+j])
	})
}

// spread returns the whole squared distance of the texels from their mean, and the
// excess of the part along their principal axis over the part off it. It takes
// the largest eigenvalue from the matrix's trace and norm, which is exact for
// texels in a plane and close otherwise.
func (m matrix) spread() (whole, excess lanes.Float32s) {
	k := m[0][0].Kernel()
	var diagonal, rest color
	for i := range m {
		diagonal, rest = append(diagonal, m[i][i]), append(rest, m[i][i+1:]...)
	}
	whole = fold(diagonal, lanes.Float32s.Add)
	norm := rest.dot(rest).MulAdd(k.Float(2), diagonal.dot(diagonal))
	return whole, norm.MulSub(k.Float(2), whole.Mul(whole)).Max(k.Float(0)).Sqrt()
}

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
func upTo(first, end int) []int { return build(end-first, func(i int) int { return first + i }) }

// rankPartitions sets both lists' keys for the first count partitions of a tour.
func (r record) rankPartitions(channels int, texel func(i lanes.Scalar) color, subsets int, tiers [][]int) {
	k, count, t := r.k, r.k.IntParam("count"), planTour(subsets, tiers)
	n := momentCount(channels)
	stored, total := lanes.NewArray[lanes.Float32s](k, 16*n), newSums(n, k.Float(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		all := texel(i).moments()
		for m := range all {
			stored.SetAt(i.Times(n).Plus(m), all[m])
		}
		total.set(all.add(total.get()))
	})
	sums := build(subsets-1, func(int) variables[lanes.Float32s] { return newSums(n, k.Float(0)) })
	done := lanes.NewVar(k.Scalar(0))
	k.Loop(count, func(i lanes.Scalar) {
		stop := k.Table(t.stops).Add(i.Times(4 * (2 + subsets)))
		first, moves := done.Get(), stop.Plus(4).ScalarInt32()
		k.Loop(moves, func(j lanes.Scalar) {
			move := k.Table(t.moves).Add(first.Add(j).Times(4 * subsets))
			at := move.ScalarInt32().Times(n)
			moved := build(n, func(m int) lanes.Float32s { return stored.GetAt(at.Plus(m)) })
			for s, sum := range sums {
				sum.set(color(sum.get()).addScaled(moved, move.Plus(4+4*s).BroadcastFloat()))
			}
		})
		done.Set(first.Add(moves))

		parts := []color{total.get()}
		for _, sum := range sums {
			parts = append(parts, sum.get())
			parts[0] = parts[0].sub(sum.get())
		}
		var wholes, excesses color
		for s, part := range parts {
			_, m := covarianceOf(part, channels, stop.Plus(8+4*s).BroadcastFloat())
			whole, excess := m.spread()
			wholes, excesses = append(wholes, whole), append(excesses, excess)
		}
		for list, indexBits := range []int{3, 2} {
			predicted := predictError(fold(wholes, lanes.Float32s.Add), fold(excesses, lanes.Float32s.Add), indexBits)
			r.key(list, i).Store(rankKey(predicted, stop.Broadcast()))
		}
	})
}
