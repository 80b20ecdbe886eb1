package main

import (
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// What unpackBlocks leaves for the kernels that paint texels.
var (
	decoding layout

	// A window holds a value and the three that follow it, so that one gather fetches several.
	windowSlots = decoding.take(symbolRoom)
	// Each partition has its endpoint mode and two words of values.
	partitionSlots = decoding.take(4 * partitionSize)
	// Each pair of texels in a row has its two weights from the first plane, and then from the second.
	texelWeightSlots = decoding.take(spec.MaxTexels)
	countSlot        = decoding.take(1) // of partitions
	seedSlot         = decoding.take(1)
	loneSlot         = decoding.take(1) // the channel that has the second plane, or 4
	formSlot         = decoding.take(1)
)

const partitionSize = 3

// The forms of a block.
const (
	illegalBlock = iota
	ordinaryBlock
	constantBlock
	constantHDRBlock
)

func declareDecoder(f *lanes.File) {
	f.Constant("decodeSlots", "is the size of the decoder's work buffer, in vectors.", decoding.size)
	f.Func("unpackBlocks", "reads the vector of blocks at some offsets into work, as endpoint values and a weight for each texel.", unpackBlocks)
	f.Func("paintBytes", "turns unpacked blocks into RGBA8, in the sRGB operation mode or the linear LDR one.", paintBytes)
	f.Func("paintHalves", "turns unpacked blocks into RGBA16F, in the HDR operation mode.", paintHalves)
	f.Kernel("markHDR", "sets a byte for each block that needs the HDR operation mode, and clears the others.", func(k *lanes.Kernel) {
		marks := k.Out("marks", lanes.Byte, 1)
		h := readHeader(k.In("blocks", lanes.Byte, 16).LoadInterleaved(4), k.Int(spec.MaxSide), k.Int(spec.MaxSide))
		marks.StoreBytes(1, k.Int(1).Masked(kit.Fold(kit.Each(h.modes, isHDR), mask.Or).Or(h.constantHDR)))
	})
}

func unpackBlocks(k *lanes.Kernel) {
	work, block := declareWork(k), kit.Bits(k.Buffer("blocks", lanes.Byte).LoadScattered(k.Buffer("offsets", lanes.Int32)))
	size := declareFootprint(k)
	steps := footprint{k.IntParam("stepAcross"), k.IntParam("stepDown")}
	h := readHeader(block, size.width.Broadcast(), size.height.Broadcast())
	work.setInt(countSlot, h.partitions)
	work.setInt(seedSlot, h.seed)
	work.setInt(loneSlot, h.lone.Merge(k.Int(4), h.dual))
	work.setInt(formSlot, choose(membership{h.ordinary, h.constant, h.constantHDR}, k.Int))

	windows := work.from(windowSlots)
	endpoints := firstBits(shiftDown(block, endpointStart(h.partitions)), h.endpointBits)
	readWindows(windows, endpointKind, h.endpointRange, h.values, endpoints, nil)
	first := k.Int(0)
	for p, mode := range h.modes {
		partition := work.from(partitionSlots + p*partitionSize)
		k.IfAny(above(h.partitions, p), func() {
			at := first.Min(k.Int(spec.MaxEndpointValues)).Mul(k.Int(k.Lanes()))
			partition.setInt(0, mode)
			for i := range 2 {
				if p == 0 { // a constant colour takes the place of the first values
					partition.setInt(1+i, windows.int(4*i).Merge(block[2+i], h.ordinary))
				} else {
					partition.setInt(1+i, windows.from(4*i).gather(at))
				}
			}
		})
		first = first.Add(pairCount(mode).ShiftAllLeft(1))
	}

	weights := firstBits(kit.Bits{kit.Reversed(block[3]), kit.Reversed(block[2]), kit.Reversed(block[1])}, h.weightBits)
	readWindows(windows, weightKind, h.weightRange, h.weights, weights, &h.dual)
	// A grid with a weight for each texel needs no infill.
	direct := is(h.gridWidth.Sub(size.width.Broadcast()).Or(h.gridHeight.Sub(size.height.Broadcast())), 0).AndNot(h.dual)
	interpolated := lanes.NewVar(k.Scalar(0))
	k.IfAny(h.ordinary.AndNot(direct), func() {
		infill(work, h, size, steps)
		interpolated.Set(k.Scalar(1))
	})
	k.If(interpolated.Get().Equal(k.Scalar(0)), func() {
		k.Loop(size.height, func(y lanes.Scalar) {
			from, to := windows.at(y.Mul(size.width)), work.from(texelWeightSlots).at(y.Times(spec.MaxSide))
			k.Loop(size.width.Plus(1).ShiftRight(1), func(i lanes.Scalar) {
				two := shuffle(from.at(i.Times(2)).int(0).AsInt16s(), 0, -1, 1, -1)
				to.at(i.Times(2)).setInt(0, two.AsInt32s().Masked(h.ordinary))
			})
		})
	})
}

// readWindows decodes a sequence. Where everyOther is set, a window skips the values of the other plane.
func readWindows(windows slots, kind *valueKind, index, count ints, str kit.Bits, everyOther *mask) {
	k, s := windows.k, newSequence(kind, index, count)
	s.read(windows, str)
	unquantize, groups := s.unquantizer(index), (kind.most+3)/4
	next, afterNext := lanes.NewVar(k.Int(0)), lanes.NewVar(k.Int(0))
	k.Loop(k.Scalar(groups), func(i lanes.Scalar) {
		first := i.Times(-4).Plus(4 * (groups - 1))
		k.IfAny(count.Greater(first.Broadcast()), func() {
			symbols := kit.Build(4, windows.at(first).int)
			two := []pairs{unquantize(symbols[0], symbols[1]), unquantize(symbols[2], symbols[3])}
			for j := 3; j >= 0; j-- {
				rest := next.Get()
				if everyOther != nil {
					rest = afterNext.Get().Merge(rest, *everyOther)
				}
				afterNext.Set(next.Get())
				next.Set(rest.ShiftAllLeft(8).Or(shuffle(two[j/2], 2*(j%2), -1, -1, -1).AsInt32s()))
				windows.at(first).setInt(j, next.Get())
			}
		})
	})
}

// infill is "Weight Infill", for two neighbouring texels at a time. A grid is no finer
// than the texels, so one window covers both, and a row of texels moves down by at most one row of weights.
func infill(work slots, h header, size, steps footprint) {
	k, columns := work.k, size.width.Plus(1).ShiftRight(1)
	newColumns := func() lanes.Array[ints] { return lanes.NewArray[ints](k, spec.MaxSide/2) }
	stride := k.Int(2*k.Lanes()).Merge(k.Int(k.Lanes()), h.dual)
	// position is in sixteenths of the grid's spacing.
	position := func(texel, step lanes.Scalar, grid ints) ints {
		return times(texel.Mul(step).Broadcast(), grid.Sub(k.Int(1))).Add(k.Int(32)).ShiftAllRight(6)
	}
	starts, picks, fractions := newColumns(), newColumns(), newColumns()
	k.Loop(columns, func(i lanes.Scalar) {
		left, right := position(i.Times(2), steps.width, h.gridWidth), position(i.Times(2).Plus(1), steps.width, h.gridWidth)
		starts.SetAt(i, times(left.ShiftAllRight(4), stride))
		picks.SetAt(i, k.Int(0x02010100).Merge(k.Int(0x01000100), right.ShiftAllRight(4).Greater(left.ShiftAllRight(4))))
		fractions.SetAt(i, left.Or(right.ShiftAllLeft(16)).And(k.Int(0x000F000F)))
	})

	planes := lanes.NewVar(k.Scalar(1))
	k.IfAny(h.dual, func() { planes.Set(k.Scalar(2)) })
	tops, bottoms, rowStride := newColumns(), newColumns(), times(stride, h.gridWidth)
	k.Loop(planes.Get(), func(plane lanes.Scalar) {
		fetch := func(row ints, i lanes.Scalar) ints {
			window := work.from(windowSlots).at(plane).gather(row.Add(starts.GetAt(i)))
			return window.AsUint8s().Pick(picks.GetAt(i).AsUint8s()).AsInt32s()
		}
		k.Loop(columns, func(i lanes.Scalar) {
			first := fetch(k.Int(0), i)
			tops.SetAt(i, first)
			bottoms.SetAt(i, first)
		})
		lastRow := lanes.NewVar(k.Int(-1))
		k.Loop(size.height, func(y lanes.Scalar) {
			down := position(y, steps.height, h.gridHeight)
			row, ft := down.ShiftAllRight(4), kit.Both(bitField(down, 0, 4))
			moved, below := row.Greater(lastRow.Get()), times(row.Add(k.Int(1)).Min(h.gridHeight.Sub(k.Int(1))), rowStride)
			lastRow.Set(row)
			out := work.from(texelWeightSlots).at(y.Times(spec.MaxSide).Add(plane))
			k.Loop(columns, func(i lanes.Scalar) {
				top := bottoms.GetAt(i).Merge(tops.GetAt(i), moved)
				tops.SetAt(i, top)
				// The last row of texels lies on the last row of weights.
				k.If(y.Plus(1).Less(size.height), func() { bottoms.SetAt(i, fetch(below, i)) })
				bottom, fs := bottoms.GetAt(i), fractions.GetAt(i).AsInt16s()
				// Adding 255 times x to a pair of bytes moves x from the low one to the high one.
				lower := ft.Add(fs.MulHighRounded(ft.ShiftAllLeft(11)).Mul(k.Int16(255)))
				upper := fs.Mul(k.Int16(255)).Add(k.Int16(16)).Sub(lower)
				sum := top.AsUint8s().DotProductPairsSaturated(upper.AsUint8s()).Add(bottom.AsUint8s().DotProductPairsSaturated(lower.AsUint8s()))
				out.at(i.Times(2)).setInt(0, sum.MulHighRounded(k.Int16(1<<11)).AsInt32s())
			})
		})
	})
}
