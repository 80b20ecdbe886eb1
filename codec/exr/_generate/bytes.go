package main

import "github.com/texkiln/texkiln/internal/lanes"

func declareBytes(f *lanes.File) {
	f.Func("sumBytes", "undoes the predictor in so many groups of 16 bytes a lane: each byte but the first is stored less the one before, plus 128.", sumBytes)
	f.Kernel("subtractBytes", "applies the predictor to four bytes a lane.", func(k *lanes.Kernel) {
		dst := k.Out("dst", lanes.Byte, 4)
		src, before := k.In("src", lanes.Byte, 4).Load().AsUint8s(), k.In("before", lanes.Byte, 4).Load().AsUint8s()
		dst.Store(src.Sub(before).Xor(k.Uint8(128)).AsInt32s())
	})
	f.Kernel("weaveBytes", "takes bytes from even and odd in turn.", func(k *lanes.Kernel) {
		dst := k.Out("dst", lanes.Byte, 2)
		even, odd := k.In("even", lanes.Byte, 1).LoadBytes(1), k.In("odd", lanes.Byte, 1).LoadBytes(1)
		dst.StoreBytes(2, even.Or(odd.ShiftAllLeft(8)))
	})
	f.Kernel("partBytes", "is the inverse of weaveBytes.", func(k *lanes.Kernel) {
		even, odd := k.Out("even", lanes.Byte, 1), k.Out("odd", lanes.Byte, 1)
		pair := k.In("src", lanes.Byte, 2).LoadBytes(2)
		even.StoreBytes(1, pair)
		odd.StoreBytes(1, pair.ShiftAllRightUnsigned(8))
	})
}

// sumBytes takes running sums within each lane, and then passes the lanes' totals along.
func sumBytes(k *lanes.Kernel) {
	data := k.OutBuffer("data", lanes.Byte)
	carry := lanes.NewVar(k.Uint8(128))
	k.Loop(k.IntParam("groups"), func(i lanes.Scalar) {
		group := data.Add(i.Times(16 * k.Lanes()))
		words := group.LoadInterleaved(4)
		total := k.Uint8(0) // in all four bytes
		for w, word := range words {
			sums := word.AsUint8s().Xor(k.Uint8(128))
			sums = sums.Add(sums.AsInt32s().ShiftAllLeft(8).AsUint8s())
			sums = sums.Add(sums.AsInt32s().ShiftAllLeft(16).AsUint8s()).Add(total)
			words[w], total = sums.AsInt32s(), sums.Shuffle(3, 3, 3, 3)
		}
		earlier, before := carry.Get().AsInt32s(), k.Uint8(0)
		for range k.Lanes() {
			before = before.Add(total).AsInt32s().ShiftLanesUp(earlier).AsUint8s()
		}
		carry.Set(before.Add(total))
		for w, word := range words {
			words[w] = word.AsUint8s().Add(before).AsInt32s()
		}
		group.StoreInterleaved(words...)
	})
}
