// This program generates the kernels of package exr.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	f := lanes.NewFile("kernels")
	declareBytes(f)
	declareTexels(f)
	declareWavelets(f)
	declareDCT(f)
	f.Write()
}

// join returns the low halves of two words as one.
func join(low, high lanes.Int32s) lanes.Int32s { return low.Or(high.ShiftAllLeft(16)) }

func lowHalf(x lanes.Int32s) lanes.Int32s { return x.And(x.Kernel().Int(0xFFFF)) }
