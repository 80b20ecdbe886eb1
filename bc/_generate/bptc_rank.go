package main

import (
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

// upTo returns the numbers from first to end-1.
func upTo(first, end int) []int { return kit.Build(end-first, func(i int) int { return first + i }) }

// rankPartitions sets both lists' keys for the first count partitions of a tour.
func (r record) rankPartitions(channels int, texel func(i lanes.Scalar) color, subsets int, tiers [][]int) {
	count := r.k.IntParam("count")
	tour := kit.PlanTour(subsets, kit.Each(kit.BPTCPartitions[subsets], func(p kit.Partition) string { return p.Subsets }), tiers)
	tour.Visit(kit.StoreMoments(r.k, channels, texel), count, func(i lanes.Scalar, number lanes.Ptr, whole, excess lanes.Float32s) {
		for list, indexBits := range []int{3, 2} {
			r.key(list, i).Store(rankKey(predictError(whole, excess, indexBits), number.Broadcast()))
		}
	})
}
