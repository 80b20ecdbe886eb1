package main

import "github.com/texkiln/texkiln/internal/lanes"

// declareFilters declares the writer's kernels.
func declareFilters(f *lanes.File) {
	f.Kernel("dropFourth", "turns texels of four bytes into three.", func(k *lanes.Kernel) {
		k.Out("dst", lanes.Byte, 3).StoreBytes(3, k.In("src", lanes.Byte, 4).Load())
	})
	f.Kernel("filterAll", "applies the five filters to words of a row, and adds each one's residues to sixteen words of costs.", func(k *lanes.Kernel) {
		dst, costs := k.OutRows("dst", lanes.Byte, 4, 5), k.OutBuffer("costs", lanes.Uint32)
		bytes := func(name string) lanes.Uint8s { return k.In(name, lanes.Byte, 4).Load().AsUint8s() }
		row, left, up, upLeft := bytes("row"), bytes("left"), bytes("up"), bytes("upLeft")
		for i, predicted := range []lanes.Uint8s{k.Uint8(0), left, up, mean(left, up), paethPredictor(left, up, upLeft)} {
			residue := row.Sub(predicted)
			dst[i].Store(residue.AsInt32s())
			size := residue.Min(k.Uint8(0).Sub(residue))
			cost := costs.Plus(64 * i)
			cost.Store(cost.Load().Add(size.DotProductQuads(k.Uint8(1))))
		}
	})
}

// mean rounds down.
func mean(a, b lanes.Uint8s) lanes.Uint8s { return a.Average(b).Sub(a.Xor(b).And(a.Kernel().Uint8(1))) }
