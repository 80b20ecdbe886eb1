// This program generates the kernels that reorder the bytes of portable maps.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	f := lanes.NewFile("order")
	f.Kernel("swapPairs", "swaps the bytes of 16-bit samples, two to a lane.", func(k *lanes.Kernel) {
		dst := k.Out("dst", lanes.Byte, 4)
		dst.Store(k.In("src", lanes.Byte, 4).Load().AsUint8s().Shuffle(1, 0, 3, 2).AsInt32s())
	})
	f.Kernel("swap32", "reverses the bytes of 32-bit samples, in place.", func(k *lanes.Kernel) {
		samples := k.InOut("samples", lanes.Byte, 4)
		samples.Store(samples.Load().AsUint8s().Shuffle(3, 2, 1, 0).AsInt32s())
	})
	f.Kernel("addAlpha", "turns RGB32F into RGBA32F.", func(k *lanes.Kernel) {
		dst := k.Out("dst", lanes.Byte, 16)
		rgb := k.In("src", lanes.Byte, 12).LoadInterleaved(3)
		dst.StoreInterleaved(rgb[0], rgb[1], rgb[2], k.Float(1).AsInt32s())
	})
	f.Kernel("spreadGrey", "turns grey floats into RGBA32F.", func(k *lanes.Kernel) {
		dst := k.Out("dst", lanes.Byte, 16)
		grey := k.In("src", lanes.Byte, 4).Load()
		dst.StoreInterleaved(grey, grey, grey, k.Float(1).AsInt32s())
	})
	f.Kernel("dropAlpha", "turns RGBA32F into RGB32F.", func(k *lanes.Kernel) {
		dst := k.Out("dst", lanes.Byte, 12)
		dst.StoreInterleaved(k.In("src", lanes.Byte, 16).LoadInterleaved(4)[:3]...)
	})
	f.Write()
}
