package main

import (
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file fits a plane's grid to the texels' ideal weights. All lanes have the same grid, but each its own range.

func declareWeightKernels(f *lanes.File) {
	f.Func("prepareRanges", "makes the quantizers of a trial.", func(k *lanes.Kernel) {
		work := declareWork(k)
		newQuantizer(weightKind, work.int(weightRangeSlot)).save(work.from(weightQuantizerSlots))
		newQuantizer(endpointKind, work.int(endpointRangeSlot)).save(work.from(endpointQuantizerSlots))
	})
	declareEach(f, "reduceRows", "multiplies rows of a length by a matrix, and stores the results as columns.", spec.Sides[:], reduceRows)
	f.Func("stretch", "scales a plane's weights to where the levels of the range fit them best.", stretch)
	f.Func("roundWeights", "quantizes a plane whose grid has a weight for each texel.", roundWeights)
	f.Func("spreadGrid", "gives each texel its weight from a plane's grid.", spreadGrid)
	declareEach(f, "sweepGrid", "moves each weight of a plane's grid to its best level, given the others.\n"+
		"It is for 1 partition, or for 2 and more, whose texels count by their importance.", []int{1, 2}, sweepGrid)
	f.Func("exportWeights", "stores the grid's weights as bytes, in the order of a block.", exportWeights)
}

func reduceRows(length int, k *lanes.Kernel) {
	work := declareWork(k)
	to, from, rows := work.at(k.IntParam("to")), work.at(k.IntParam("from")), k.IntParam("rows")
	matrix, results := k.Buffer("matrix", lanes.Float32), k.IntParam("results")
	k.Loop(rows, func(y lanes.Scalar) {
		row := from.at(y.Times(length)).color(0, length)
		k.Loop(results, func(j lanes.Scalar) {
			factors := kit.Build(length, func(x int) floats { return matrix.Add(j.Times(4 * length)).Plus(4 * x).BroadcastFloat() })
			to.at(j.Mul(rows).Add(y)).setFloat(0, row.Dot(factors))
		})
	})
}

// stretch tries pairs of insets: by how many steps the lowest and the highest level lie inside the
// extreme weights. For each it rounds the weights, and keeps the rounding that a line fits best.
// The weights are those from a slot on. They, and as many ideal weights as texels says, are rescaled.
func stretch(k *lanes.Kernel) {
	work, plane := declareWork(k), k.IntParam("plane")
	weights, count, texels := work.at(k.IntParam("from")), k.IntParam("count"), k.IntParam("texels")
	insets, rounds := k.Buffer("insets", lanes.Float32), k.IntParam("rounds")
	steps := work.int(weightRangeSlot).LookupFloat(kit.Each(weightKind.ranges, func(r spec.Range) float32 { return float32(r.Levels() - 1) }))
	least, most, total := lanes.NewVar(weights.float(0)), lanes.NewVar(weights.float(0)), newTally(k, 1)
	k.Loop(count, func(i lanes.Scalar) {
		w := weights.at(i).float(0)
		least.Set(least.Get().Min(w))
		most.Set(most.Get().Max(w))
		total.add(0, w)
	})
	share := reciprocal(count.Broadcast().ConvertToFloat32())
	mean, inverse := total[0].Get().Mul(share), k.Float(1).Div(most.Get().Sub(least.Get()).Max(k.Float(1e-3)))
	// A level is scale*weight + shift.
	scale, best := lanes.NewVar(steps.Mul(inverse)), lanes.NewVar(k.Float(0))
	shift := lanes.NewVar(scale.Get().Mul(least.Get()).Neg())
	k.Loop(rounds, func(round lanes.Scalar) {
		var scales, shifts [2]floats
		var sums [2]tally
		for j := range sums {
			inset := func(end int) floats { return insets.Add(round.Times(16)).Plus(8*j + 4*end).BroadcastFloat() }
			scales[j] = steps.Add(inset(0)).Add(inset(1)).Mul(inverse)
			shifts[j], sums[j] = scales[j].MulAdd(least.Get(), inset(0)).Neg(), newTally(k, 3)
		}
		k.Loop(count, func(i lanes.Scalar) {
			w := weights.at(i).float(0)
			for j, s := range sums {
				level := w.MulAdd(scales[j], shifts[j]).RoundToEven().Clamp(k.Float(0), steps)
				s.add(0, level)
				s.addProduct(1, level, level)
				s.addProduct(2, level, w)
			}
		})
		for _, s := range sums {
			levels, middle := s[0].Get(), s[0].Get().Mul(share)
			together, spread := levels.NegMulAdd(mean, s[2].Get()), levels.NegMulAdd(middle, s[1].Get())
			slope := spread.Div(together.Max(k.Float(1e-3)))
			explained := together.Div(slope.Max(k.Float(1e-6)))
			better := explained.Greater(best.Get()).And(spread.Greater(k.Float(.1)))
			best.Set(explained.Merge(best.Get(), better))
			scale.Set(slope.Merge(scale.Get(), better))
			shift.Set(slope.NegMulAdd(mean, middle).Merge(shift.Get(), better))
		}
	})
	toWeight := k.Float(64).Div(steps)
	rescale := func(s slots, n lanes.Scalar) {
		k.Loop(n, func(i lanes.Scalar) {
			s.at(i).setFloat(0, s.at(i).float(0).MulAdd(scale.Get().Mul(toWeight), shift.Get().Mul(toWeight)))
		})
	}
	rescale(weights, count)
	rescale(work.from(idealSlots).at(plane.Times(spec.MaxTexels)), texels)
}

// A planeSlots is the weights of one plane.
type planeSlots struct{ ideal, actual, grid slots }

func declarePlane(work slots) planeSlots {
	plane := work.k.IntParam("plane")
	texels := work.at(plane.Times(spec.MaxTexels))
	return planeSlots{texels.from(idealSlots), texels.from(weightSlots), work.from(gridSlots).at(plane.Times(spec.MaxWeights))}
}

func roundWeights(k *lanes.Kernel) {
	work := declareWork(k)
	p, q := declarePlane(work), loadQuantizer(weightKind, work.from(weightQuantizerSlots))
	k.Loop(k.IntParam("texels"), func(i lanes.Scalar) { p.actual.at(i).setFloat(0, q.round(p.ideal.at(i).float(0))) })
}

// spreadGrid reads, for each texel, the numbers of four weights and then their shares.
func spreadGrid(k *lanes.Kernel) {
	p, table := declarePlane(declareWork(k)), k.Buffer("taps", lanes.Int32)
	k.Loop(k.IntParam("texels"), func(i lanes.Scalar) {
		taps, w := table.Add(i.Times(32)), k.Float(.5)
		for j := range 4 {
			w = p.grid.at(taps.Plus(4*j).ScalarInt32()).float(0).MulAdd(taps.Plus(16+4*j).BroadcastFloat(), w)
		}
		p.actual.at(i).setFloat(0, w.Floor())
	})
}

// sweepGrid reads, for each weight: its number; how many pairs of texels it reaches; the
// reciprocal of the sum of its squared shares in them; and each texel's number and share.
func sweepGrid(partitions int, k *lanes.Kernel) {
	work := declareWork(k)
	p, table, count := declarePlane(work), k.Buffer("reach", lanes.Int32), k.IntParam("count")
	q, weighted := loadQuantizer(weightKind, work.from(weightQuantizerSlots)), partitions > 1
	k.Loop(k.IntParam("texels"), func(i lanes.Scalar) {
		work.at(i).setFloat(scratchSlots, p.ideal.at(i).float(0).Sub(p.actual.at(i).float(0)))
	})
	at := lanes.NewVar(k.Scalar(0))
	k.Loop(count, func(lanes.Scalar) {
		row := table.Add(at.Get())
		weight, twos := p.grid.at(row.ScalarInt32()), row.Plus(4).ScalarInt32()
		eachTexel := func(body func(j int, t slots, share floats)) {
			k.Loop(twos, func(i lanes.Scalar) {
				for j := range 2 {
					entry := row.Add(i.Times(16)).Plus(12 + 8*j)
					body(j, work.at(entry.ScalarInt32()), entry.Plus(4).BroadcastFloat())
				}
			})
		}
		pulls, masses := newTally(k, 2), newTally(k, 2)
		eachTexel(func(j int, t slots, share floats) {
			pull := share
			if weighted {
				pull = share.Mul(t.float(importanceSlots))
				masses.addProduct(j, pull, share)
			}
			pulls.addProduct(j, pull, t.float(scratchSlots))
		})
		inverse, old := row.Plus(8).BroadcastFloat(), weight.float(0)
		if weighted {
			inverse = reciprocal(sum(masses.sums()))
		}
		moved := q.round(sum(pulls.sums()).MulAdd(inverse, old))
		weight.setFloat(0, moved)
		eachTexel(func(_ int, t slots, share floats) {
			t.setFloat(scratchSlots, share.MulAdd(old.Sub(moved), t.float(scratchSlots)))
		})
		at.Set(at.Get().Add(twos.Times(16)).Plus(12))
	})
}

// exportWeights takes the first plane from a slot on, and the second, if gap is not 0, that much further.
func exportWeights(k *lanes.Kernel) {
	work := declareWork(k)
	first, gap, words := work.at(k.IntParam("from")), k.IntParam("gap"), k.IntParam("words")
	export := func(weight func(word lanes.Scalar, j int) floats) {
		k.Loop(words, func(i lanes.Scalar) {
			work.at(i).setInt(weightByteSlots, joinBytes(kit.Build(4, func(j int) floats { return weight(i, j) })))
		})
	}
	k.If(gap.Equal(k.Scalar(0)), func() { export(func(i lanes.Scalar, j int) floats { return first.at(i.Times(4)).float(j) }) })
	k.If(gap.NotEqual(k.Scalar(0)), func() {
		export(func(i lanes.Scalar, j int) floats { return first.at(gap.Times(j % 2)).at(i.Times(2)).float(j / 2) })
	})
}

// joinBytes returns up to four whole numbers of 0 to 255 in a word, the first lowest.
// A later one that is out of range leaves those before it alone.
func joinBytes(values color) ints {
	return kit.Fold(kit.Build(len(values), func(j int) ints { return values[j].ConvertToInt32().ShiftAllLeft(8 * j) }), ints.Or)
}
