package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

// byteKernels declares the kernels that never leave eight bits.
func byteKernels(f *lanes.File) {
	var cases []lanes.Case
	for from := 1; from <= 4; from++ {
		for to := 1; to <= 4; to++ {
			name := fmt.Sprintf("shuffle%dTo%d", from, to)
			cases = append(cases, lanes.Case{Key: fmt.Sprint(10*from + to), Kernel: name})
			f.Kernel(name, "picks bytes, then masks and sets bits.", func(k *lanes.Kernel) {
				dst, src := k.Out("dst", lanes.Byte, to), k.In("src", lanes.Byte, from)
				dst.StoreBytes(to, shuffleParams(k)(src.LoadBytes(from)))
			})
		}
	}
	f.Switch("shuffle", "shuffles texels. The key's digits are the sizes of src's and of dst's.", "int", cases)

	for _, name := range []string{"bytesToHalves", "bytesToLightHalves"} {
		f.Kernel(name, "turns four-byte texels into RGBA16F.", func(k *lanes.Kernel) {
			dst, src := blocks(k, k.Out, "dst", 8), blocks(k, k.In, "src", 4)
			c := unpackBytes(shuffleParams(k)(src.Load()))
			if name == "bytesToLightHalves" {
				c = c.mapRGB(quickFromSRGB)
			}
			// No value is a subnormal half or a tie, so moving the bits is right, and is
			// quicker than converting. The scale moves the exponent's bias from 127 to 15.
			rounded := func(i int) lanes.Int32s { return c[i].Mul(k.Float(0x1p-112)).AsInt32s().Add(k.Int(1 << 12)) }
			pair := func(i int) lanes.Int32s {
				return rounded(i).ShiftAllRightUnsigned(13).BitSelect(rounded(i+1).ShiftAllLeft(3), k.Int(0xFFFF))
			}
			dst.StoreInterleaved(pair(0), pair(2))
		})
	}

	for size := 1; size <= 2; size++ {
		f.Kernel(fmt.Sprint("lookUp", size), "replaces indices by their entries. A second byte is alpha.", func(k *lanes.Kernel) {
			dst, texel := k.Out("dst", lanes.Byte, 4), k.In("src", lanes.Byte, size).LoadBytes(size)
			entry := k.Buffer("palette", lanes.Uint32).Gather(texel.And(k.Int(255)))
			if size == 2 {
				entry = entry.And(k.Int(0xFFFFFF)).Or(texel.ShiftAllRightUnsigned(8).ShiftAllLeft(24))
			}
			dst.Store(entry)
		})
		f.Kernel(fmt.Sprint("nearest", size), "finds the nearest entries, from the terms that Indexer makes.", func(k *lanes.Kernel) {
			dst, texel := k.Out("dst", lanes.Byte, size), k.In("src", lanes.Byte, 4).Load()
			index := nearest(texel, k.Buffer("terms", lanes.Int32), k.IntParam("entries"))
			dst.StoreBytes(size, index.Or(texel.ShiftAllRightUnsigned(24).ShiftAllLeft(8)))
		})
	}
}

// shuffleParams declares the words of a rows.Shuffle, and returns what applies it.
func shuffleParams(k *lanes.Kernel) func(texel lanes.Int32s) lanes.Int32s {
	pick, keep, set := k.WordParam("pick").AsUint8s(), k.WordParam("keep"), k.WordParam("set")
	return func(texel lanes.Int32s) lanes.Int32s { return texel.AsUint8s().Pick(pick).AsInt32s().And(keep).Or(set) }
}

// nearest minimises 256*(|entry|^2 - 2 entry.texel) + index, which orders entries
// by distance and then by index.
func nearest(texel lanes.Int32s, terms lanes.Ptr, entries lanes.Scalar) lanes.Int32s {
	k := texel.Kernel()
	// The factor of -512 is split so that both sides fit 16 bits.
	redBlue := texel.And(k.Int(0x00FF00FF)).ShiftAllLeft(4).AsInt16s()
	greenAlpha := texel.ShiftAllRightUnsigned(4).And(k.Int(0x0FF00FF0)).AsInt16s()
	best := lanes.NewVar(k.Int(0x7FFFFFFF))
	k.Loop(entries, func(i lanes.Scalar) {
		entry := terms.Add(i.Times(12))
		score := redBlue.DotProductPairs(entry.Broadcast().AsInt16s()).
			Add(greenAlpha.DotProductPairs(entry.Plus(4).Broadcast().AsInt16s())).
			Add(entry.Plus(8).Broadcast())
		best.Set(best.Get().Min(score))
	})
	return best.Get().And(k.Int(255))
}
