// This program generates the kernels that widen texels which package pixel has no name for.
package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

func main() {
	f := lanes.NewFile("widen")
	var cases []lanes.Case
	for size := 1; size <= 4; size++ {
		for depth := 1; depth <= 2; depth++ {
			name := fmt.Sprintf("widen%dTo%d", 8*size, 32*depth)
			f.Kernel(name, "scales four bit fields to channels.", func(k *lanes.Kernel) { widen(k, size, depth) })
			cases = append(cases, lanes.Case{Key: fmt.Sprintf("[2]int{%d, %d}", size, depth), Kernel: name})
		}
	}
	f.Switch("widen", "picks a kernel by the bytes in a stored texel and in a delivered channel.", "[2]int", cases)
	f.Kernel("addAlphaToPairs", "gives alpha, which is in the high half of top, to two texels of three 16-bit channels.", func(k *lanes.Kernel) {
		dst := k.Out("dst", lanes.Byte, 16)
		w := k.In("src", lanes.Byte, 12).LoadInterleaved(3)
		top := k.WordParam("top")
		dst.StoreInterleaved(
			w[0], w[1].And(k.Int(0xFFFF)).Or(top),
			w[1].ShiftAllRightUnsigned(16).Or(w[2].ShiftAllLeft(16)), w[2].ShiftAllRightUnsigned(16).Or(top))
	})
	f.Write()
}

// widen reads, for each channel, a mask, a shift and the bits of a float scale from
// fields. The alpha of a texel that has none is in fill.
func widen(k *lanes.Kernel, size, depth int) {
	dst := k.Out("dst", lanes.Byte, 4*depth)
	texel := k.In("src", lanes.Byte, size).LoadBytes(size)
	fields := k.Buffer("fields", lanes.Uint32)
	words := []lanes.Int32s{k.Int(0), k.Int(0)}[:depth]
	words[depth-1] = k.WordParam("fill")
	for c := range 4 {
		field := fields.Plus(12 * c)
		code := texel.And(field.Broadcast()).ShiftRightUnsigned(field.Plus(4).Broadcast())
		value := code.ConvertToFloat32().Mul(field.Plus(8).BroadcastFloat()).RoundToInt32()
		at := 8 * depth * c
		words[at/32] = words[at/32].Or(value.ShiftAllLeft(at % 32))
	}
	if depth == 1 {
		dst.Store(words[0])
	} else {
		dst.StoreInterleaved(words...)
	}
}
