package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

func declareTexels(f *lanes.File) {
	var cases []lanes.Case
	for _, size := range []int{2, 4} {
		for _, channels := range []int{2, 4} {
			name := fmt.Sprintf("interleave%dOf%d", channels, 8*size)
			f.Kernel(name, "makes texels from a row of each channel.", func(k *lanes.Kernel) { interleave(k, channels, size) })
			cases = append(cases, lanes.Case{Key: fmt.Sprintf("[2]int{%d, %d}", channels, size), Kernel: name})
		}
	}
	f.Switch("interleave", "picks a kernel by the channels in a texel, and the bytes in a channel.", "[2]int", cases)

	f.Kernel("separateHalves", "is the inverse of interleave for RGBA16F.", func(k *lanes.Kernel) {
		planes := k.OutRows("planes", lanes.Byte, 2, 4)
		for i, word := range k.In("src", lanes.Byte, 8).LoadInterleaved(2) {
			planes[2*i].StoreBytes(2, word)
			planes[2*i+1].StoreBytes(2, word.ShiftAllRightUnsigned(16))
		}
	})
	f.Kernel("separateFloats", "is the inverse of interleave for RGBA32F.", func(k *lanes.Kernel) {
		planes := k.OutRows("planes", lanes.Byte, 4, 4)
		for i, word := range k.In("src", lanes.Byte, 16).LoadInterleaved(4) {
			planes[i].Store(word)
		}
	})
	f.Kernel("multiplyHalves", "multiplies colour by alpha.", func(k *lanes.Kernel) {
		colour, alpha := k.InOut("colour", lanes.Byte, 2), k.In("alpha", lanes.Byte, 2)
		colour.StoreBytes(2, colour.LoadBytes(2).ConvertFromHalf().Mul(alpha.LoadBytes(2).ConvertFromHalf()).CanonicalNaN().ConvertToHalf())
	})
	f.Kernel("multiplyFloats", "multiplies colour by alpha.", func(k *lanes.Kernel) {
		colour, alpha := k.InOut("colour", lanes.Byte, 4), k.In("alpha", lanes.Byte, 4)
		colour.StoreFloat(colour.LoadFloat().Mul(alpha.LoadFloat()).CanonicalNaN())
	})
	f.Kernel("halvesToFloats", "widens halves.", func(k *lanes.Kernel) {
		k.Out("dst", lanes.Byte, 4).StoreFloat(k.In("src", lanes.Byte, 2).LoadBytes(2).ConvertFromHalf())
	})
	f.Kernel("floatsToHalves", "rounds floats to halves.", func(k *lanes.Kernel) {
		k.Out("dst", lanes.Byte, 2).StoreBytes(2, k.In("src", lanes.Float32, 4).LoadFloat().CanonicalNaN().ConvertToHalf())
	})
	f.Kernel("addPair", "adds weight times the sum of a and b.", func(k *lanes.Kernel) {
		sum := k.InOut("sum", lanes.Float32, 4)
		pair := k.In("a", lanes.Float32, 4).LoadFloat().Add(k.In("b", lanes.Float32, 4).LoadFloat())
		sum.StoreFloat(pair.Mul(k.FloatParam("weight")).Add(sum.LoadFloat()))
	})
}

// interleave has four rows whatever the channels, so that its kernels can share a switch.
func interleave(k *lanes.Kernel, channels, size int) {
	dst := k.Out("dst", lanes.Byte, channels*size)
	var values []lanes.Int32s
	for _, name := range []string{"red", "green", "blue", "alpha"} {
		values = append(values, k.In(name, lanes.Byte, size).LoadBytes(size))
	}
	if size == 2 {
		values = []lanes.Int32s{join(values[0], values[1]), join(values[2], values[3])}
	}
	dst.StoreInterleaved(values[:channels*size/4]...)
}
