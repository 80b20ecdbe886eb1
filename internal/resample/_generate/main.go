// Command _generate writes the kernels of package resample.
package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

func main() {
	f := lanes.NewFile("resample")
	blends(f)
	convolutions(f)
	f.Kernel("halve", "averages 2x2 texels of four bytes. Ties go up, or to even if toEven is 0x01010101.", halve)
	f.Write()
}

// batch is the number of rows that one call blends.
const batch = 4

// blends declares the kernels that sum rows, of floats or of four-byte texels.
func blends(f *lanes.File) {
	for _, source := range []struct {
		name string
		rows func(k *lanes.Kernel, count int) [][4]lanes.Float32s
	}{{"blendFloats", floatRows}, {"blendBytes", byteRows}} {
		var cases []lanes.Case
		for key := range 2 * batch {
			count, add := key%batch+1, key >= batch
			name := fmt.Sprint(source.name, key)
			cases = append(cases, lanes.Case{Key: fmt.Sprint(key), Kernel: name})
			declare := f.PaddedKernel
			if source.name == "blendBytes" {
				declare = f.Kernel
			}
			declare(name, fmt.Sprintf("sums %d rows.", count), func(k *lanes.Kernel) {
				dst := k.InOutRows("dst", lanes.Float32.Padded(), 4, 4)
				rows, weights := source.rows(k, count), k.Buffer("weights", lanes.Float32)
				for c, plane := range dst {
					sum := rows[0][c].Mul(weights.BroadcastFloat())
					if add {
						sum = rows[0][c].MulAdd(weights.BroadcastFloat(), plane.LoadFloat())
					}
					for i := 1; i < count; i++ {
						sum = rows[i][c].MulAdd(weights.Plus(4*i).BroadcastFloat(), sum)
					}
					plane.StoreFloat(sum)
				}
			})
		}
		f.Switch(source.name, "sums the first key%4+1 rows into dst, and adds to what it holds if key >= 4.", "int", cases)
	}
}

func floatRows(k *lanes.Kernel, _ int) [][4]lanes.Float32s {
	rows := make([][4]lanes.Float32s, batch)
	for i := range rows {
		for c, plane := range k.InRows(fmt.Sprint("row", i), lanes.Float32, 4, 4) {
			rows[i][c] = plane.LoadFloat()
		}
	}
	return rows
}

// byteRows reads channel c from byte c of pick, as 0 to 255. Bits in set are set first.
func byteRows(k *lanes.Kernel, count int) [][4]lanes.Float32s {
	var texels []lanes.Int32s
	for i := range batch {
		row := k.In(fmt.Sprint("row", i), lanes.Byte, 4)
		if i < count {
			row.Plus(lookAhead).Prefetch(64)
		}
		texels = append(texels, row.Load())
	}
	pick, set := k.WordParam("pick").AsUint8s(), k.WordParam("set")
	rows := make([][4]lanes.Float32s, batch)
	for i, texel := range texels {
		bytes := texel.AsUint8s().Pick(pick).AsInt32s().Or(set)
		rows[i] = [4]lanes.Float32s{
			bytes.And(k.Int(255)).ConvertToFloat32(),
			bytes.AsUint8s().Shuffle(1, -1, -1, -1).AsInt32s().ConvertToFloat32(),
			bytes.AsUint8s().Shuffle(2, -1, -1, -1).AsInt32s().ConvertToFloat32(),
			bytes.ShiftAllRightUnsigned(24).ConvertToFloat32(),
		}
	}
	return rows
}

// convolutions declares the kernels that filter along a row. Loads that straddle
// cache lines are what costs, so a few taps share one window of the source.
func convolutions(f *lanes.File) {
	var cases []lanes.Case
	for _, key := range []int{1, 11, 12, 13, 14, 21, 22, 23, 24, 41, 42, 43, 44, 81, 82, 84} {
		vectors, group := key/10, key%10
		name := fmt.Sprint("convolve", key)
		cases = append(cases, lanes.Case{Key: fmt.Sprint(key), Kernel: name})
		f.PaddedKernel(name, "filters along a row, whose texel 0 is at index zero of src.", func(k *lanes.Kernel) {
			dst := k.OutRows("dst", lanes.Float32, 4, 4)
			src, srcPitch := k.Buffer("src", lanes.Float32), k.IntParam("srcPitch").Times(4)
			src = src.Add(k.IntParam("zero").Times(4))
			first := k.In("first", lanes.Int32, 4).Load()
			weights := k.Buffer("weights", lanes.Float32).Add(k.Position().Times(4))
			weightPitch := k.IntParam("weightPitch").Times(4)

			var sums []lanes.Var[lanes.Float32s]
			for range dst {
				sums = append(sums, lanes.NewVar(k.Float(0)))
			}
			k.Loop(k.IntParam("groups"), func(g lanes.Scalar) {
				weights := weights.Add(g.Mul(weightPitch.Times(group)))
				for c, sum := range sums {
					plane := src.Add(srcPitch.Times(c)).Add(g.Times(4 * group))
					taps := []lanes.Int32s{plane.Gather(first)}
					if vectors > 0 {
						taps = plane.GatherNear(first, vectors, group)
					}
					for t, texels := range taps {
						sum.Set(texels.AsFloat32s().MulAdd(weights.Add(weightPitch.Times(t)).LoadFloat(), sum.Get()))
					}
				}
			})
			for c, sum := range sums {
				dst[c].StoreFloat(sum.Get())
			}
		})
	}
	f.Switch("convolve", "filters along a row. The key's digits are the vectors in a window, or 0 for any number, and the taps in a group.", "int", cases)
}

// lookAhead is how far ahead of its reads a kernel asks for the source, in bytes.
// Rows are read a piece at a time, in bursts that the processor does not foresee.
const lookAhead = 3072

// halve averages 2x2 texels without widening their bytes. Average rounds up, so the
// average of two averages may be one too high. The low bits that each Average dropped
// (the xor of its operands) show when to subtract that one.
func halve(k *lanes.Kernel) {
	dst := k.Out("dst", lanes.Byte, 4)
	mean := func(a, b lanes.Uint8s) (mean, odd lanes.Uint8s) { return a.Average(b), a.Xor(b) }
	row := func(name string) (lanes.Uint8s, lanes.Uint8s) {
		pair := k.In(name, lanes.Byte, 8).LoadInterleaved(2)
		return mean(pair[0].AsUint8s(), pair[1].AsUint8s())
	}
	upper, upperOdd := row("upper")
	lower, lowerOdd := row("lower")
	// The sum is 4*high - 2*odd - upperOdd - lowerOdd.
	high, odd := mean(upper, lower)
	overHalf := odd.And(upperOdd.Or(lowerOdd))
	halfOrMore := odd.Or(upperOdd.And(lowerOdd))
	back := overHalf.Or(halfOrMore.And(high).And(k.WordParam("toEven").AsUint8s()))
	dst.Store(high.Sub(back.And(k.Uint8(1))).AsInt32s())
}
