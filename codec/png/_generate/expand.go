package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
)

// declareSpread declares the kernels that give each sample of 1, 2 or 4 bits a byte.
func declareSpread(f *lanes.File) {
	var cases []lanes.Case
	for _, depth := range []int{1, 2, 4} {
		name := fmt.Sprint("spread", depth)
		cases = append(cases, lanes.Case{Key: fmt.Sprint(depth), Kernel: name})
		samples := max(4, 8/depth)
		f.Kernel(name, fmt.Sprintf("spreads %d samples a lane.", samples), func(k *lanes.Kernel) {
			dst := k.Out("dst", lanes.Byte, samples)
			packed := k.In("src", lanes.Byte, samples*depth/8).LoadBytes(samples * depth / 8)
			scale := k.WordParam("scale")
			words := make([]lanes.Int32s, samples/4)
			for w := range words {
				word := k.Int(0)
				for i := range 4 {
					bit := (4*w + i) * depth // the first sample is highest in its byte
					sample := packed.ShiftAllRightUnsigned(bit/8*8 + 8 - depth - bit%8).And(k.Int(1<<depth - 1))
					word = word.Or(sample.ShiftAllLeft(8 * i))
				}
				words[w] = word.Mul(scale)
			}
			dst.StoreInterleaved(words...)
		})
	}
	f.Switch("spread", "gives each sample of a depth a byte, and multiplies it by scale.", "byte", cases)
}

func shuffle(x lanes.Int32s, a, b, c, d int) lanes.Int32s {
	return x.AsUint8s().Shuffle(a, b, c, d).AsInt32s()
}

// swap turns two big-endian samples into little-endian ones.
func swap(x lanes.Int32s) lanes.Int32s { return shuffle(x, 1, 0, 3, 2) }

// declareExpansions declares the kernels that swap bytes and add alpha.
func declareExpansions(f *lanes.File) {
	streams := func(k *lanes.Kernel, dstBytes, srcBytes int) (dst, src lanes.Ptr) {
		return k.Out("dst", lanes.Byte, dstBytes), k.In("src", lanes.Byte, srcBytes)
	}
	f.Kernel("swapGrey16", "swaps the bytes of a sample.", func(k *lanes.Kernel) {
		dst, src := streams(k, 2, 2)
		dst.StoreBytes(2, swap(src.LoadBytes(2)))
	})
	f.Kernel("swapPairs16", "swaps the bytes of two samples.", func(k *lanes.Kernel) {
		dst, src := streams(k, 4, 4)
		dst.Store(swap(src.Load()))
	})
	f.Kernel("widenGreyAlpha16", "turns big-endian grey and alpha into RGBA16.", func(k *lanes.Kernel) {
		dst, src := streams(k, 8, 4)
		dst.StoreInterleaved(shuffle(src.Load(), 1, 0, 1, 0), swap(src.Load()))
	})
	f.Kernel("keyGrey8", "turns grey into LA8, with key transparent.", func(k *lanes.Kernel) {
		dst, src := streams(k, 2, 1)
		grey := src.LoadBytes(1)
		dst.StoreBytes(2, grey.Or(k.Int(0xFF00).Masked(grey.NotEqual(k.WordParam("key")))))
	})
	f.Kernel("keyGrey16", "turns big-endian grey into RGBA16, with key transparent.", func(k *lanes.Kernel) {
		dst, src := streams(k, 8, 2)
		grey := swap(src.LoadBytes(2))
		alpha := k.Int(0xFFFF0000).Masked(grey.NotEqual(k.WordParam("key")))
		dst.StoreInterleaved(shuffle(grey, 0, 1, 0, 1), grey.Or(alpha))
	})
	f.Kernel("keyRGB8", "copies opaque RGBA8, with key transparent.", func(k *lanes.Kernel) {
		dst, src := streams(k, 4, 4)
		texel := src.Load()
		dst.Store(texel.And(k.Int(0xFFFFFF)).Merge(texel, texel.Equal(k.WordParam("key"))))
	})
	f.Kernel("keyRGB16", "turns opaque big-endian samples into RGBA16, with the key transparent.", func(k *lanes.Kernel) {
		dst, src := streams(k, 8, 8)
		keyRG, keyBA := k.WordParam("keyRG"), k.WordParam("keyBA")
		words := src.LoadInterleaved(2)
		rg, ba := swap(words[0]), swap(words[1])
		dst.StoreInterleaved(rg, ba.And(k.Int(0xFFFF)).Merge(ba, rg.Equal(keyRG).And(ba.Equal(keyBA))))
	})
}
