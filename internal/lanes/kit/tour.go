package kit

import (
	"math"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/lanes"
)

// A Tour visits partitions in an order in which few texels change subset from
// one to the next, so that the sums of moments can be carried along. Subsets may
// be renamed on the way; subset 0 is whatever the others leave.
type Tour struct {
	subsets int
	stops   []int // for each partition: its number, its number of moves, and 1/size of each subset
	moves   []int // for each move: the texel, and what it adds to subsets 1 and up (1, 0 or -1)
}

// PlanTour takes each partition as its texels' subsets, and tiers as lists of their numbers.
// It finishes each tier before the next, so that a tour can be cut short.
func PlanTour(subsets int, partitions []string, tiers [][]int) Tour {
	t := Tour{subsets: subsets}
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
					s := stop{number: number, labels: strings.Map(func(r rune) rune { return rune(names[r-'0']) }, partitions[number])}
					s.moved = slices.DeleteFunc(Build(16, func(i int) int { return i }), func(i int) bool { return s.labels[i] == here[i] })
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

// BlockMoments holds the moments of each of a block's sixteen texels, and their sums.
type BlockMoments struct {
	k        *lanes.Kernel
	channels int
	kept     int // how many of a texel's moments are stored
	stored   lanes.Array[lanes.Float32s]
	Total    Vars[lanes.Float32s]
}

// StoreMoments works them out.
func StoreMoments(k *lanes.Kernel, channels int, texel func(i lanes.Scalar) Color) BlockMoments {
	n := MomentCount(channels)
	b := BlockMoments{k: k, channels: channels, kept: n, Total: NewSums(n, k.Float(0))}
	if k.Lanes() == 1 { // a product costs less than a load, and on a GPU all lanes' moments would not fit the cache
		b.kept = channels
	}
	b.stored = lanes.NewArray[lanes.Float32s](k, 16*b.kept)
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		all := texel(i).Moments()
		for m := range b.kept {
			b.stored.SetAt(i.Times(b.kept).Plus(m), all[m])
		}
		b.Total.Set(all.Add(b.Total.Get()))
	})
	return b
}

func (b BlockMoments) of(texel lanes.Scalar) Color {
	stored := Color(Build(b.kept, func(m int) lanes.Float32s { return b.stored.GetAt(texel.Times(b.kept).Plus(m)) }))
	if b.kept < len(b.Total) {
		return stored.Moments()
	}
	return stored
}

// Visit gives body, at each of the first count stops, where the partition's number
// is, and the sums over its subsets of what [Matrix.Spread] returns.
func (t Tour) Visit(b BlockMoments, count lanes.Scalar, body func(i lanes.Scalar, number lanes.Ptr, whole, excess lanes.Float32s)) {
	k, n := b.k, len(b.Total)
	sums := Build(t.subsets-1, func(int) Vars[lanes.Float32s] { return NewSums(n, k.Float(0)) })
	done := lanes.NewVar(k.Scalar(0))
	k.Loop(count, func(i lanes.Scalar) {
		stop := k.Table(t.stops).Add(i.Times(4 * (2 + t.subsets)))
		first, moves := done.Get(), stop.Plus(4).ScalarInt32()
		k.Loop(moves, func(j lanes.Scalar) {
			move := k.Table(t.moves).Add(first.Add(j).Times(4 * t.subsets))
			moved := b.of(move.ScalarInt32())
			for s, sum := range sums {
				sum.Set(Color(sum.Get()).AddScaled(moved, move.Plus(4+4*s).BroadcastFloat()))
			}
		})
		done.Set(first.Add(moves))

		parts := []Color{b.Total.Get()}
		for _, sum := range sums {
			parts = append(parts, sum.Get())
			parts[0] = parts[0].Sub(sum.Get())
		}
		var wholes, excesses Color
		for s, part := range parts {
			_, m := CovarianceOf(part, b.channels, stop.Plus(8+4*s).BroadcastFloat())
			whole, excess := m.Spread()
			wholes, excesses = append(wholes, whole), append(excesses, excess)
		}
		body(i, stop, Fold(wholes, lanes.Float32s.Add), Fold(excesses, lanes.Float32s.Add))
	})
}
