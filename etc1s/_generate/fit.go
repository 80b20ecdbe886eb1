package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A color has 16 bits for each channel.
type color struct{ redBlue, green lanes.Int16s }

func widen(rgb lanes.Uint8s) color {
	return color{rgb.Shuffle(0, -1, 2, -1).AsInt16s(), rgb.Shuffle(1, -1, -1, -1).AsInt16s()}
}

// distance returns the squared distance.
func (a color) distance(b color) lanes.Int32s {
	redBlue, green := a.redBlue.Sub(b.redBlue), a.green.Sub(b.green)
	return redBlue.DotProductPairs(redBlue).Add(green.DotProductPairs(green))
}

// A fitter looks for the best endpoint of a block in each lane.
type fitter struct {
	k                  *lanes.Kernel
	redBlue, green     lanes.Array[lanes.Int16s]
	hasZero, hasFull   lanes.Mask32s // and must keep it
	least, base, table lanes.Var[lanes.Int32s]
}

// try measures an endpoint exactly, and keeps it if it is the best so far. Its channels may be out of range.
func (f *fitter) try(channels []lanes.Int32s, table lanes.Int32s) {
	k := f.k
	// The bases whose shades reach both ends.
	lowest, highest := make([]int, 8), make([]int, 8)
	for t := range 8 {
		for base, shades := range codebook.Shades[t] {
			if shades[0] == 0 {
				highest[t] = base
			}
			if shades[3] < 255 {
				lowest[t] = base + 1
			}
		}
	}
	low, high := table.Lookup(lowest).Masked(f.hasFull), table.Lookup(highest).Merge(k.Int(31), f.hasZero)
	base := kit.Fold(kit.Build(3, func(c int) lanes.Int32s { return channels[c].Clamp(low, high).ShiftAllLeft(8 * c) }), lanes.Int32s.Or)
	palette := kit.Each(paletteOf(base.AsUint8s(), table), widen)
	sum := lanes.NewVar(k.Int(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		texel := color{f.redBlue.GetAt(i), f.green.GetAt(i)}
		sum.Set(sum.Get().Add(kit.Fold(kit.Each(palette, texel.distance), lanes.Int32s.Min)))
	})
	better := sum.Get().Less(f.least.Get()).AndNot(low.Greater(high))
	f.least.Set(sum.Get().Merge(f.least.Get(), better))
	f.base.Set(base.Merge(f.base.Get(), better))
	f.table.Set(table.Merge(f.table.Get(), better))
}

// moves are the steps that are tried around the best base, as one more than each channel's. The first two keep grey.
var moves = []int{0x000000, 0x020202, 0x010100, 0x010102, 0x010001, 0x010201, 0x000101, 0x020101}

func declareFit(file *lanes.File) {
	file.Constant("allMoves", "is what fitEndpoints tries for colour.", len(moves))
	file.Constant("greyMoves", "is what it tries for alpha.", 2)
	file.PaddedKernel("fitEndpoints", "finds an endpoint for each block of 16 texels. If isAlpha is 1, it reaches any 0 and 255.", func(k *lanes.Kernel) {
		out := k.Out("endpoints", lanes.Uint32, 4)
		words := k.In("texels", lanes.Byte, 64).LoadInterleaved(16)
		isAlpha := k.WordParam("isAlpha").Equal(k.Int(1))
		tableCount, startCount, moveCount := k.IntParam("tables"), k.IntParam("starts"), k.IntParam("moves")
		f := fitter{
			k: k, redBlue: lanes.NewArray[lanes.Int16s](k, 16), green: lanes.NewArray[lanes.Int16s](k, 16),
			least: lanes.NewVar(k.Int(math.MaxInt32)), base: lanes.NewVar(k.Int(0)), table: lanes.NewVar(k.Int(0)),
		}
		texels := kit.Each(words, func(w lanes.Int32s) color { return widen(w.AsUint8s()) })
		lights := kit.Each(texels, func(c color) lanes.Float32s {
			return c.redBlue.Add(c.green).DotProductPairs(k.Int16(1)).ConvertToFloat32().Mul(k.Float(1.0 / 3))
		})
		for i, texel := range texels {
			f.redBlue.Set(i, texel.redBlue)
			f.green.Set(i, texel.green)
		}
		darkest, lightest := kit.Fold(lights, lanes.Float32s.Min), kit.Fold(lights, lanes.Float32s.Max)
		f.hasZero, f.hasFull = isAlpha.And(darkest.Less(k.Float(0.5))), isAlpha.And(lightest.Greater(k.Float(254.5)))
		mean := kit.Build(3, func(c int) lanes.Float32s {
			sum := kit.Fold(kit.Each(words, func(w lanes.Int32s) lanes.Int32s { return kit.ByteOf(w, c) }), lanes.Int32s.Add)
			return sum.ConvertToFloat32().Mul(k.Float(1.0 / 16))
		})
		light := kit.Fold(lights, lanes.Float32s.Add).Mul(k.Float(1.0 / 16))
		starts := lanes.NewArray[lanes.Float32s](k, 3)
		starts.Set(0, darkest.Add(lightest).Mul(k.Float(0.5)))

		// The tables that are tried lie around the first whose shades span the block.
		spans := kit.Fold(kit.Each(etcspec.LargeModifiers, func(large int) lanes.Int32s {
			return k.Int(1).Masked(lightest.Sub(darkest).Greater(k.Float(2 * float32(large))))
		}), lanes.Int32s.Add)
		firstTable := spans.Sub(tableCount.ShiftRight(1).Broadcast()).Clamp(k.Int(0), k.Int(8).Sub(tableCount.Broadcast()))

		// From a guess at the base's brightness, each texel takes its nearest modifier. The base is then the mean without those.
		k.Loop(tableCount, func(t lanes.Scalar) {
			table := firstTable.Add(t.Broadcast())
			small, large := table.Lookup(etcspec.SmallModifiers).ConvertToFloat32(), table.Lookup(etcspec.LargeModifiers).ConvertToFloat32()
			between := small.Add(large).Mul(k.Float(0.5))
			starts.Set(1, between.MulAdd(k.Float(0.9), light))
			starts.Set(2, between.NegMulAdd(k.Float(0.9), light))
			k.Loop(startCount, func(start lanes.Scalar) {
				shift := kit.Fold(kit.Each(lights, func(x lanes.Float32s) lanes.Float32s {
					offset := x.Sub(starts.GetAt(start))
					size := large.Merge(small, offset.Abs().Greater(between))
					return size.AsInt32s().Or(offset.AsInt32s().And(k.Int(math.MinInt32))).AsFloat32s()
				}), lanes.Float32s.Add).Mul(k.Float(1.0 / 16))
				f.try(kit.Each(mean, func(x lanes.Float32s) lanes.Int32s { return x.Sub(shift).Mul(k.Float(31.0 / 255)).RoundToInt32() }), table)
			})
		})
		k.Loop(moveCount, func(i lanes.Scalar) {
			moved := f.base.Get().Add(k.Table(moves).Add(i.Times(4)).Broadcast())
			f.try(kit.Build(3, func(c int) lanes.Int32s { return kit.ByteOf(moved, c).Sub(k.Int(1)) }), f.table.Get())
		})
		fields := kit.Build(3, func(c int) lanes.Int32s { return kit.ByteOf(f.base.Get(), c).ShiftAllLeft(5 * c) })
		out.Store(kit.Fold(fields, lanes.Int32s.Or).Or(f.table.Get().ShiftAllLeft(15)))
	})
}
