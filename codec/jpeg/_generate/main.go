// This program generates the kernels of package jpeg.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	f := lanes.NewFile("kernels")
	f.PaddedKernel("inverseDCT", "dequantizes a row of blocks, one a lane, and turns it into eight rows of samples.", inverseDCT)
	declareUpsampling(f)
	declareColour(f)
	f.Write()
}

// join returns the low half of low and the high half of high.
func join(low, high lanes.Int32s) lanes.Int16s {
	k := low.Kernel()
	return low.And(k.Int(0xFFFF)).Or(high.And(k.Int(0xFFFF0000))).AsInt16s()
}

// clampToByte clamps each half to 0..255.
func clampToByte(x lanes.Int16s) lanes.Int16s {
	k := x.Kernel()
	return x.Max(k.Int16(0)).Min(k.Int16(255))
}

// weave returns bytes 0 and 2 from the halves of even, and 1 and 3 from those of odd.
func weave(even, odd lanes.Int16s) lanes.Int32s { return even.Or(odd.ShiftAllLeft(8)).AsInt32s() }
