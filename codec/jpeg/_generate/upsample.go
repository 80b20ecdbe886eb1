package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

func declareUpsampling(f *lanes.File) {
	f.PaddedKernel("smoothAcross", "doubles four samples a lane, weighting the nearer row and column by 3/4. "+
		"The rows start one sample early and are read one late. The roundings are in sixteenths.", smoothAcross)
	f.PaddedKernel("smoothDown", "mixes four samples a lane, weighting the nearer row by 3/4. The rounding is in quarters.", smoothDown)

	var cases []lanes.Case
	for times := 2; times <= 4; times++ {
		name := fmt.Sprint("repeat", times)
		cases = append(cases, lanes.Case{Key: fmt.Sprint(times), Kernel: name})
		f.PaddedKernel(name, fmt.Sprintf("writes each sample %d times.", times), func(k *lanes.Kernel) {
			dst := k.Out("dst", lanes.Byte, times)
			dst.StoreBytes(times, k.In("src", lanes.Byte, 1).LoadBytes(1).AsUint8s().Shuffle(0, 0, 0, 0).AsInt32s())
		})
	}
	f.Switch("repeat", "writes each sample 2, 3 or 4 times.", "int", cases)
}

func inBothHalves(x lanes.Int32s) lanes.Int16s { return x.Or(x.ShiftAllLeft(16)).AsInt16s() }

func smoothAcross(k *lanes.Kernel) {
	dst := k.Out("dst", lanes.Byte, 8)
	here := k.Position().Times(4)
	near, far := k.Buffer("near", lanes.Byte).Add(here), k.Buffer("far", lanes.Byte).Add(here)
	roundEven, roundOdd := inBothHalves(k.WordParam("roundEven")), inBothHalves(k.WordParam("roundOdd"))

	// mix weights the samples at offset and after it, and the next two likewise.
	mix := func(offset, a, b int, round lanes.Int16s) lanes.Int16s {
		n := near.Plus(offset).Load().AsUint8s().DotProductPairsSaturated(k.Bytes(3*a, 3*b, 3*a, 3*b))
		f := far.Plus(offset).Load().AsUint8s().DotProductPairsSaturated(k.Bytes(a, b, a, b))
		return n.Add(f).Add(round).ShiftAllRight(4)
	}
	first := weave(mix(0, 1, 3, roundEven), mix(1, 3, 1, roundOdd))  // results 0, 1, 4, 5
	second := weave(mix(1, 1, 3, roundEven), mix(2, 3, 1, roundOdd)) // results 2, 3, 6, 7
	dst.StoreInterleaved(join(first, second.ShiftAllLeft(16)).AsInt32s(), join(first.ShiftAllRightUnsigned(16), second).AsInt32s())
}

func smoothDown(k *lanes.Kernel) {
	dst := k.Out("dst", lanes.Byte, 4)
	near, far := k.In("near", lanes.Byte, 4).Load().AsUint8s(), k.In("far", lanes.Byte, 4).Load().AsUint8s()
	round := inBothHalves(k.WordParam("round"))
	mix := func(i int) lanes.Int16s {
		n, f := near.Shuffle(i, -1, i+2, -1).AsInt16s(), far.Shuffle(i, -1, i+2, -1).AsInt16s()
		return n.Mul(k.Int16(3)).Add(f).Add(round).ShiftAllRight(2)
	}
	dst.Store(weave(mix(0), mix(1)))
}
