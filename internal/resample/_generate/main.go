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
	f.Kernel("halve", "averages 2x2 texels of four bytes. Ties go up, or to even if toEven is 0x00010001.", halve)
	f.Write()
}

// batch is the number of rows that one call blends.
const batch = 4

// blends declares the kernels that sum rows, of floats or of four-byte texels.
func blends(f *lanes.File) {
	for _, source := range []struct {
		name string
		rows func(*lanes.Kernel) [][4]lanes.Float32s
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
				rows, weights := source.rows(k)[:count], k.Buffer("weights", lanes.Float32)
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

func floatRows(k *lanes.Kernel) [][4]lanes.Float32s {
	rows := make([][4]lanes.Float32s, batch)
	for i := range rows {
		for c, plane := range k.InRows(fmt.Sprint("row", i), lanes.Float32, 4, 4) {
			rows[i][c] = plane.LoadFloat()
		}
	}
	return rows
}

// byteRows reads channel c from byte c of pick, as 0 to 255. Bits in set are set first.
func byteRows(k *lanes.Kernel) [][4]lanes.Float32s {
	var texels []lanes.Int32s
	for i := range batch {
		texels = append(texels, k.In(fmt.Sprint("row", i), lanes.Byte, 4).Load())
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

// convolutions declares the kernels that filter along a row. The nearer together
// the texels of a vector start, the fewer loads it takes to fetch them.
func convolutions(f *lanes.File) {
	var cases []lanes.Case
	for _, spread := range []int{0, 1, 2, 4, 8} {
		name := fmt.Sprint("convolve", spread)
		cases = append(cases, lanes.Case{Key: fmt.Sprint(spread), Kernel: name})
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
			k.Loop(k.IntParam("taps"), func(tap lanes.Scalar) {
				weight := weights.Add(tap.Mul(weightPitch)).LoadFloat()
				for c, sum := range sums {
					plane := src.Add(srcPitch.Times(c)).Add(tap.Times(4))
					var texels lanes.Int32s
					if spread == 0 {
						texels = plane.Gather(first)
					} else {
						texels = plane.GatherNear(first, spread)
					}
					sum.Set(texels.AsFloat32s().MulAdd(weight, sum.Get()))
				}
			})
			for c, sum := range sums {
				dst[c].StoreFloat(sum.Get())
			}
		})
	}
	f.Switch("convolve", "filters along a row whose taps advance by at most key texels, or by any number if key is 0.", "int", cases)
}

func halve(k *lanes.Kernel) {
	dst := k.Out("dst", lanes.Byte, 4)
	texels := append(k.In("upper", lanes.Byte, 8).LoadInterleaved(2), k.In("lower", lanes.Byte, 8).LoadInterleaved(2)...)
	toEven := k.WordParam("toEven").AsInt16s()
	mean := func(channels func(lanes.Int16s) lanes.Int16s) lanes.Int16s {
		sum := k.Int16(2).Sub(toEven)
		total := channels(texels[0].AsInt16s())
		for _, t := range texels[1:] {
			total = total.Add(channels(t.AsInt16s()))
		}
		return total.Add(sum).Add(total.ShiftAllRightUnsigned(2).And(toEven)).ShiftAllRightUnsigned(2)
	}
	even := mean(func(t lanes.Int16s) lanes.Int16s { return t.And(k.Int16(255)) })
	odd := mean(func(t lanes.Int16s) lanes.Int16s { return t.ShiftAllRightUnsigned(8) })
	dst.Store(even.Or(odd.ShiftAllLeft(8)).AsInt32s())
}
