package main

import (
	"math"
	"slices"

	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file predicts the error of every block mode, as the sum of what lies off the
// lines, what the grid cannot follow, what a cheaper endpoint mode loses, and the
// noise of quantized weights and endpoints.

func declarePredictKernels(f *lanes.File) {
	declareEach(f, "analyseRows", "takes rows of a width to the bases of all narrower grids, as columns in scratch.", spec.Sides[:], analyseRows)
	declareEach(f, "analyseColumns", "finds how much each grid keeps of those columns, by their height.", spec.Sides[:], analyseColumns)
	declareVariants(f, "weighBudgets", "finds the best endpoint modes for each number of endpoint values, and their errors.", always, weighBudgets)
	declareEach(f, "rankOptions", "finds the 1, 2, 4 or 8 options with the least predicted error.", []int{1, 2, 4, mostCandidates}, rankOptions)
}

// mostColumns is how many columns analyseRows makes of the widest block: its own, and 2, 3, ... 6, 5, ... 1 for the grids.
const mostColumns = spec.MaxSide + spec.MaxSide*spec.MaxSide/4 - 1

// basis returns orthonormal vectors that span what a grid's side keeps of a row of
// texels, or if that takes fewer, what it loses. Each is even or odd about the middle.
func basis(side, gridSide int) [][]float64 {
	var all [][]float64
	extend := func(f func(x int) float64) {
		for _, sign := range []float64{1, -1} {
			v := kit.Build(side, func(x int) float64 { return f(x) + sign*f(side-1-x) })
			for _, b := range all {
				share := dot(v, b)
				v = kit.Build(side, func(x int) float64 { return v[x] - float64(share*b[x]) })
			}
			if length := math.Sqrt(dot(v, v)); length > 1e-6 {
				all = append(all, kit.Each(v, func(x float64) float64 { return x / length }))
			}
		}
	}
	for point := range (gridSide + 1) / 2 {
		extend(func(x int) float64 {
			// Rounding can make the true positions a little lopsided.
			at := spec.GridPosition(x, side, gridSide) + 16*(gridSide-1) - spec.GridPosition(side-1-x, side, gridSide)
			return max(0, 32-math.Abs(float64(at-32*point)))
		})
	}
	if 2*gridSide <= side {
		return all
	}
	for texel := range side {
		extend(func(x int) float64 { return max(0, 1-math.Abs(float64(x-texel))) })
	}
	return all[gridSide:]
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// coefficient returns the product of a row and a vector of a basis, whose symmetry halves the work.
func coefficient(row color, vector []float64) floats {
	k, last := row[0].Kernel(), len(row)-1
	mirror := slices.Clone(vector)
	slices.Reverse(mirror)
	join := floats.Add
	if dot(vector, mirror) < 0 {
		join = floats.Sub
	}
	var values, factors color
	for x, factor := range vector[:last/2+1] {
		value := row[x]
		if 2*x < last {
			value = join(value, row[last-x])
		}
		if math.Abs(factor) > 1e-6 {
			values, factors = append(values, value), append(factors, k.Float(float32(factor)))
		}
	}
	return values.Dot(factors)
}

// analyseRows stores the texels' own columns, and then those of the bases of grids 2,
// 3, ... wide. A column has room for both planes.
func analyseRows(width int, k *lanes.Kernel) {
	work, from, height, planes := declareWork(k), k.IntParam("from"), k.IntParam("height"), k.IntParam("planes")
	k.Loop(planes, func(plane lanes.Scalar) {
		in, out := work.at(plane.Times(spec.MaxTexels).Add(from)), work.from(scratchSlots).at(plane.Times(spec.MaxSide))
		k.Loop(height, func(y lanes.Scalar) {
			row, column := in.at(y.Times(width)).color(0, width), 0
			put := func(x floats) {
				out.at(y).setFloat(2*spec.MaxSide*column, x)
				column++
			}
			for _, x := range row {
				put(x)
			}
			for gridWidth := 2; gridWidth < width; gridWidth++ {
				for _, vector := range basis(width, gridWidth) {
					put(coefficient(row, vector))
				}
			}
		})
	})
}

// analyseColumns stores the energy that a grid keeps in the slot 13*width + height of keptSlots.
func analyseColumns(height int, k *lanes.Kernel) {
	work, width, planes := declareWork(k), k.IntParam("width"), k.IntParam("planes")
	keptBy := func(gridWidth lanes.Scalar) slots { return work.from(keptSlots).at(gridWidth.Times(spec.MaxSide + 1)) }
	next := lanes.NewVar(k.Scalar(0))
	k.Loop(width.Plus(-1), func(i lanes.Scalar) {
		gridWidth, columns, lost := lanes.NewVar(i.Plus(1)), lanes.NewVar(i.Plus(1)), lanes.NewVar(k.Scalar(0))
		k.If(width.Less(i.Times(2).Plus(2)), func() {
			columns.Set(width.Add(i.Times(-1)).Plus(-1))
			lost.Set(k.Scalar(1))
		})
		k.If(i.Equal(k.Scalar(0)), func() {
			gridWidth.Set(width)
			columns.Set(width)
		})
		energies := newTally(k, height+1)
		k.Loop(planes, func(plane lanes.Scalar) {
			k.Loop(columns.Get(), func(j lanes.Scalar) {
				column := work.at(next.Get().Add(j).Times(2).Add(plane).Times(spec.MaxSide)).color(scratchSlots, height)
				energies.add(height, column.Dot(column))
				for gridHeight := 2; gridHeight < height; gridHeight++ {
					for _, vector := range basis(height, gridHeight) {
						x := coefficient(column, vector)
						energies.addProduct(gridHeight, x, x)
					}
				}
			})
		})
		next.Set(next.Get().Add(columns.Get()))
		kept := energies.sums()
		for gridHeight := height/2 + 1; gridHeight < height; gridHeight++ {
			kept[gridHeight] = kept[height].Sub(kept[gridHeight])
		}
		out := keptBy(gridWidth.Get())
		out.setColor(2, kept[2:])
		k.If(lost.Get().Equal(k.Scalar(1)), func() { out.setColor(2, keptBy(width).color(2, height-1).Sub(kept[2:])) })
	})
}

// A budget is a number of endpoint values. Its slots hold its endpoint modes, their
// error with exact values, and how much a noise of variance 1 in the values adds to that.
const budgetSize = 3

// A modeCost is an endpoint mode's error, and its growth with the noise of the endpoint values.
type modeCost struct {
	mode       ints
	err, noise floats
}

func (c modeCost) merge(other modeCost, m mask) modeCost {
	return modeCost{c.mode.Merge(other.mode, m), c.err.Merge(other.err, m), c.noise.Merge(other.noise, m)}
}

// A subsetCosts has, by class, the modes that keep alpha if the block has any, and those that are opaque.
type subsetCosts struct{ withAlpha, opaque []modeCost }

func (v variant) subsetCosts(work slots, p int) (costs subsetCosts) {
	k, s := work.k, work.subset(p)
	n, _, _ := v.moments(work, p)
	mean, spread, extent := s.color(meanAt, v.channels), s.color(spreadAt, v.channels), s.color(extentAt, v.channels)
	// Offsets, where they reach, halve the step of every value. Blue contraction halves that of red and green.
	longest := kit.Fold(kit.Each(extent, floats.Abs), floats.Max)
	fine := n.Mul(k.Float(.3).Merge(k.Float(1), longest.Less(k.Float(33))))
	dropped := k.Float(0)
	if alpha := v.channels - 1; hasAlpha(v) {
		gap := k.Float(255).Sub(mean[alpha])
		dropped = gap.Mul(gap).MulAdd(n, spread[alpha].Mul(spread[alpha]))
	}
	if v.channels < 3 {
		if costs.opaque = []modeCost{{k.Int(lumaDirect), dropped, n}}; v.channels == 2 {
			costs.withAlpha = []modeCost{1: {k.Int(lumaAlphaDirect), k.Float(0), fine.Add(fine)}}
		}
		return costs
	}
	mean, spread = mean[:3], spread[:3]
	reach := func(c int) floats {
		middle, half := mean[c].Add(mean[c]).Sub(mean[2]), extent[c].Sub(extent[2].Mul(k.Float(.5)))
		return middle.Sub(k.Float(127.5)).Abs().Add(half.Abs())
	}
	colors := k.Float(1.5).Merge(k.Float(3), reach(0).Max(reach(1)).Less(k.Float(130)))
	offGrey := func(x color) floats { return sum(x).Mul(k.Float(1.0/3)).NegMulAdd(sum(x), x.Dot(x)) }
	alongMean := spread.Dot(mean)
	tint, bent := offGrey(mean).MulAdd(n, offGrey(spread)), alongMean.Mul(reciprocal(mean.Dot(mean))).NegMulAdd(alongMean, spread.Dot(spread))
	if v.channels == 4 {
		costs.withAlpha = []modeCost{
			1: {k.Int(lumaAlphaDirect), tint, n.Mul(k.Float(4))},
			2: {k.Int(rgbScaleAlpha), bent, n.Mul(k.Float(4))},
			3: {k.Int(rgbaDirect), k.Float(0), fine.MulAdd(colors, fine)},
		}
	}
	costs.opaque = []modeCost{
		{k.Int(lumaDirect), tint.Add(dropped), n.Mul(k.Float(3))},
		{k.Int(rgbScale), bent.Add(dropped), n.Mul(k.Float(3))},
		{k.Int(rgbDirect), dropped, fine.Mul(colors)},
	}
	return costs
}

// best returns the best mode of a class. It is the same for all subsets unless they are mixed.
func (c subsetCosts) best(class int, mixed bool) modeCost {
	switch {
	case c.withAlpha == nil || class == 0:
		return c.opaque[class]
	case mixed && class < len(c.opaque):
		return c.opaque[class].merge(c.withAlpha[class], c.opaque[class].err.Less(c.withAlpha[class].err))
	}
	return c.withAlpha[class]
}

// weighBudgets raises the partitions that gain most by it.
func weighBudgets(v variant, k *lanes.Kernel) {
	work := declareWork(k)
	base := work.float(offLineSlot).Add(work.at(k.IntParam("whole")).float(keptSlots))
	costs := kit.Build(v.partitions, func(p int) subsetCosts { return v.subsetCosts(work, p) })
	for i, budget := range spec.Budgets(v.channels, v.partitions) {
		cost := func(p, raise int) modeCost { return costs[p].best(budget.Class+raise, budget.Mixed) }
		gain := func(p int) ints { return newKey(cost(p, 0).err.Sub(cost(p, 1).err), k.Int(p)) }
		total := modeCost{k.Int(0), base, k.Float(0)}
		for p := range v.partitions {
			c := cost(p, 0)
			if budget.Raised > 0 {
				ahead := kit.Fold(kit.Build(v.partitions, func(q int) ints { return k.Int(1).Masked(gain(q).Greater(gain(p))) }), ints.Add)
				c = cost(p, 1).merge(c, ahead.Less(k.Int(budget.Raised)))
			}
			total = modeCost{total.mode.Or(c.mode.ShiftAllLeft(4 * p)), total.err.Add(c.err), total.noise.Add(c.noise)}
		}
		out := work.from(budgetSlots + i*budgetSize)
		out.setInt(0, total.mode)
		out.setColor(1, color{total.err, total.noise})
	}
}

// rankOptions reads five words for each option: its slots among keptSlots and budgetSlots, and
// what each of the two spans, and the budget's noise, add to the error.
func rankOptions(most int, k *lanes.Kernel) {
	work, table, count := declareWork(k), k.Buffer("options", lanes.Int32), k.IntParam("count")
	ranked := kit.Build(most, func(int) lanes.Var[ints] { return lanes.NewVar(k.Int(worstKey)) })
	spans, number := work.color(spanSlots, 2), lanes.NewVar(k.Int(0))
	k.Loop(count, func(i lanes.Scalar) {
		option := table.Add(i.Times(20))
		budget := work.from(budgetSlots).at(option.Plus(4).ScalarInt32())
		err := budget.float(1).Sub(work.at(option.ScalarInt32()).float(keptSlots))
		for j, x := range []floats{spans[0], spans[1], budget.float(2)} {
			err = x.MulAdd(option.Plus(8+4*j).BroadcastFloat(), err)
		}
		for j, key := range insert(kit.Each(ranked, lanes.Var[ints].Get), newKey(err, number.Get())) {
			ranked[j].Set(key)
		}
		number.Set(number.Get().Add(k.Int(1)))
	})
	for j, key := range ranked {
		work.setInt(candidateSlots+j, key.Get())
	}
}
