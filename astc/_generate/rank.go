package main

import (
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file picks partition patterns, and the channel for a second plane. Throughout,
// loss is the share of the spread along a line that its weights are expected to miss.

func declareRankKernels(f *lanes.File) {
	declareEach(f, "rankPlanes", "ranks the channels that could have a second plane.", []int{2, 3, 4}, rankPlanes)
	declareEach(f, "sumQuads", "prepares for siftPatterns, by the number of channels.", []int{1, 2, 3, 4}, sumQuads)
	declareEach(f, "siftPatterns", "deals patterns of 2 or 3 partitions into buckets, keeps the best of each, and empties the ranking.", []int{2, 3}, siftPatterns)
	declareEach(f, "labelTexels", "says which of 2 or 3 partitions each texel is in, by the seed in a slot.", []int{2, 3}, labelTexels)
	declareVariants(f, "sumPartitions", "finds the moments of the labelled partitions.", partitioned, sumPartitions)
	declareVariants(f, "rankPattern", "ranks the pattern whose moments were found.", partitioned, rankPattern)
}

// lineError predicts the error of texels with a covariance, on a line with exact endpoints.
func lineError(m kit.Matrix, loss floats) floats {
	whole, excess := m.Spread()
	along := whole.Add(excess).Mul(loss.Kernel().Float(.5))
	return along.MulAdd(loss, whole.Sub(along))
}

func rankPlanes(channels int, k *lanes.Kernel) {
	work, loss := declareWork(k), k.FloatParam("loss")
	_, _, covariance := variant{channels, 1, 1}.moments(work, 0)
	ranked := kit.Build(channels, func(int) ints { return k.Int(worstKey) })
	for lone := range channels {
		if channels == 2 && lone == 0 {
			continue // grey is three channels
		}
		skip := func(i int) int { return i + min(max(i-lone+1, 0), 1) }
		rest := kit.Symmetric(channels-1, func(i, j int) floats { return covariance[skip(i)][skip(j)] })
		ranked = insert(ranked, newKey(covariance[lone][lone].MulAdd(loss, lineError(rest, loss)), k.Int(lone)))
	}
	for i, key := range ranked {
		work.setInt(rankedSlots+i, key)
	}
}

// sumQuads gives each texel two coordinates, along the principal axis and along the
// next, in the halves of a word. For each four texels it stores the sums of all 16
// subsets. A pattern is promising if its partitions' means are far apart in those coordinates.
func sumQuads(channels int, k *lanes.Kernel) {
	work, count, emphasis := declareWork(k), k.IntParam("texels"), k.FloatParam("emphasis")
	v := variant{channels, 1, 1}
	n, mean, covariance := v.moments(work, 0)
	first := unitAxis(covariance)
	along := first.Dot(covariance.Times(first))
	rest := kit.Symmetric(channels, func(i, j int) floats { return first[i].Mul(along).NegMulAdd(first[j], covariance[i][j]) })
	second := unitAxis(rest)
	second = second.AddScaled(first, second.Dot(first).Neg())
	across := second.Dot(covariance.Times(second)).Max(k.Float(0))
	// Splitting along the line also lets it bend, which is worth more the more lies off it.
	weight := across.Mul(reciprocal(along)).MulAdd(k.FloatParam("bend"), emphasis)
	// No sum of coordinates can be above half the root of n times their squares.
	scale := k.Float(60000).Div(along.MulAdd(weight, across).Mul(n).Max(k.Float(1)).Sqrt())
	axes := []color{first.Scale(scale.Mul(weight.Sqrt())), second.Scale(scale)}
	k.Loop(count.Plus(3).ShiftRight(2), func(quad lanes.Scalar) {
		sums := []pairs{k.Int16(0)}
		for j := range 4 {
			x := texel{work.at(quad.Times(4)).from(j), v}.value().Sub(mean)
			both := x.Dot(axes[0]).RoundToInt32().BitSelect(x.Dot(axes[1]).RoundToInt32().ShiftAllLeft(16), k.Int(0xFFFF))
			sums = append(sums, kit.Each(sums, both.AsInt16s().Add)...)
		}
		for i, s := range sums {
			work.at(quad.Times(16)).setInt(scratchSlots+i, s.AsInt32s())
		}
	})
}

// siftPatterns reads, for each pattern: its seed; the reciprocals of its three partitions'
// sizes; and for each partition after the first, runs times four slots of sums to add.
func siftPatterns(partitions int, k *lanes.Kernel) {
	work, table := declareWork(k), k.Buffer("patterns", lanes.Int32)
	runs, buckets, each := k.IntParam("runs"), k.IntParam("buckets"), k.IntParam("each")
	size := runs.Times(16 * (partitions - 1)).Plus(16)
	k.Loop(buckets, func(bucket lanes.Scalar) {
		best, at := lanes.NewVar(k.Int(0)), lanes.NewVar(bucket.Mul(size))
		k.Loop(each, func(lanes.Scalar) {
			row := table.Add(at.Get())
			sums := kit.Build(partitions-1, func(int) lanes.Var[pairs] { return lanes.NewVar(k.Int16(0)) })
			k.Loop(runs, func(run lanes.Scalar) {
				for p, s := range sums {
					s.Set(s.Get().Add(kit.Fold(kit.Build(4, func(j int) pairs {
						return work.at(row.Add(run.Times(16 * len(sums))).Plus(16*(1+p) + 4*j).ScalarInt32()).int(scratchSlots).AsInt16s()
					}), pairs.Add)))
				}
			})
			// The coordinates sum to zero, so the first partition's sum is the opposite of the others'.
			others := kit.Each(sums, lanes.Var[pairs].Get)
			squares := kit.Each(append([]pairs{kit.Fold(others, pairs.Add)}, others...), func(s pairs) floats {
				return s.DotProductPairs(s).ConvertToFloat32()
			})
			apart := color(squares).Dot(kit.Build(partitions, func(p int) floats { return row.Plus(4 + 4*p).BroadcastFloat() }))
			best.Set(best.Get().Max(apart.AsInt32s().And(k.Int(-1 << keyBits)).Or(row.Broadcast())))
			at.Set(at.Get().Add(buckets.Mul(size)))
		})
		work.at(bucket).setInt(bucketSlots, best.Get())
	})
	for i := range mostChoices {
		work.setInt(rankedSlots+i, k.Int(worstKey))
	}
}

func labelTexels(partitions int, k *lanes.Kernel) {
	work, size := declareWork(k), declareFootprint(k)
	seed := bitField(work.at(k.IntParam("slot")).int(0), 0, keyBits)
	work.setInt(choiceSlot, seed)
	newPattern(seed, k.Int(partitions), partitions, size).eachRow(k, size.height, func(y lanes.Scalar, next func() membership) {
		row := work.at(y.Mul(size.width))
		k.Loop(size.width, func(x lanes.Scalar) {
			m := next()
			if partitions == 3 {
				m[0] = m[0].AndNot(m[1])
			}
			for p := range m {
				row.at(x).setMask(memberSlots+p*spec.MaxTexels, m[p])
			}
		})
	})
}

func sumPartitions(v variant, k *lanes.Kernel) {
	work, count := declareWork(k), k.IntParam("texels")
	size := 1 + kit.MomentCount(v.channels)
	work.subset(0).setColor(momentsAt, work.color(wholeSlots, size))
	k.Loop(k.Scalar(v.partitions-1), func(p lanes.Scalar) {
		members, sums := work.at(p.Times(spec.MaxTexels)), newTally(k, size-1)
		n := lanes.NewVar(k.Int(0))
		k.Loop(count, func(i lanes.Scalar) {
			x, member := texel{work.at(i), v}.value(), members.at(i).int(memberSlots)
			n.Set(n.Get().Sub(member))
			sums.addMoments(x, kit.Each(x, func(x floats) floats { return x.AsInt32s().And(member).AsFloat32s() }))
		})
		moments := append(color{n.Get().ConvertToFloat32()}, sums.sums()...)
		work.at(p.Times(subsetSize)).subset(1).setColor(momentsAt, moments)
		work.subset(0).setColor(momentsAt, work.subset(0).color(momentsAt, size).Sub(moments))
	})
}

func rankPattern(v variant, k *lanes.Kernel) {
	work, loss := declareWork(k), k.FloatParam("loss")
	err := sum(kit.Build(v.partitions, func(p int) floats {
		_, _, covariance := v.moments(work, p)
		return lineError(covariance, loss)
	}))
	for i, key := range insert(kit.Build(mostChoices, work.from(rankedSlots).int), newKey(err, work.int(choiceSlot))) {
		work.setInt(rankedSlots+i, key)
	}
}
