package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// decoder declares a format's decoding kernel. Its body returns the function
// that gives the words of a row of texels.
func decoder(f *lanes.File, format string, blockBytes, channels int, body func(k *lanes.Kernel, words []lanes.Int32s) func(y int) []lanes.Int32s) {
	f.PaddedKernel("decode"+format, "decodes "+format+" blocks.", func(k *lanes.Kernel) {
		blocks, rows := k.In("blocks", lanes.Byte, blockBytes), k.OutRows("texels", lanes.Byte, 4*channels, 4)
		texels := body(k, blocks.LoadInterleaved(blockBytes/4))
		for y, row := range rows {
			row.StoreInterleaved(texels(y)...)
		}
	})
}

// decodeColors decodes a colour block. Codes are fractions of their greatest
// value, and are rounded only after they are interpolated. Without bc1 there
// are always four colours, and alpha is left zero.
func decodeColors(words []lanes.Int32s, bc1 bool) func(y int) []lanes.Int32s {
	k, codes := words[0].Kernel(), words[0].AsInt16s()
	four := words[0].And(k.Int(0xFFFF)).Greater(words[0].ShiftAllRightUnsigned(16))
	// pair returns two colours, given their channels as sums of the ends' codes.
	pair := func(steps int, sum func(own, other lanes.Int16s) lanes.Int16s) []lanes.Int32s {
		rgb := kit.Build(3, func(c int) lanes.Int16s {
			own := codes.ShiftAllRightUnsigned(colorShifts[c]).And(k.Int16(colorTops[c]))
			return rescale(sum(own, turnHalves(own)), steps*colorTops[c], 255)
		})
		if bc1 {
			rgb[2] = rgb[2].Or(k.Int16(0xFF00))
		}
		return weave(rgb[0].Or(rgb[1].ShiftAllLeft(8)).AsInt32s(), rgb[2].AsInt32s())
	}
	ends := pair(1, func(own, _ lanes.Int16s) lanes.Int16s { return own })
	inner := pair(3, func(own, other lanes.Int16s) lanes.Int16s { return own.Add(other).Add(own) })
	if bc1 {
		inner = []lanes.Int32s{inner[0].Merge(pair(2, lanes.Int16s.Add)[0], four), inner[1].Masked(four)}
	}
	return func(y int) []lanes.Int32s {
		return kit.Build(4, func(x int) lanes.Int32s {
			bit := func(n int) lanes.Mask32s { return words[1].ShiftAllLeft(31 - 8*y - 2*x - n).Less(k.Int(0)) }
			return inner[1].Merge(inner[0], bit(0)).Merge(ends[1].Merge(ends[0], bit(0)), bit(1))
		})
	}
}

func withAlpha(colors func(y int) []lanes.Int32s, alpha func(y int) lanes.Uint8s) func(y int) []lanes.Int32s {
	return func(y int) []lanes.Int32s {
		rgb, a := colors(y), alpha(y)
		return kit.Build(4, func(x int) lanes.Int32s { return rgb[x].Or(a.Shuffle(-1, -1, -1, x).AsInt32s()) })
	}
}

func decodeExplicitAlpha(words []lanes.Int32s) func(y int) lanes.Uint8s {
	return func(y int) lanes.Uint8s {
		return spreadBits(words[y/2], 16*(y%2), 4).AsInt16s().Mul(words[0].Kernel().Int16(17)).AsUint8s()
	}
}

// decodeChannel decodes a BC4 block. signed is as in [channel].
func decodeChannel(words []lanes.Int32s, signed lanes.Int32s) func(y int) lanes.Uint8s {
	k := signed.Kernel()
	sign := everyByte(signed.ShiftAllLeft(7))
	codes := words[0].AsUint8s().Xor(sign)
	first, last := codes.Shuffle(0, -1, 0, -1).AsInt16s(), codes.Shuffle(1, -1, 1, -1).AsInt16s()
	eight := first.AsInt32s().Greater(last.AsInt32s())
	first, last = first.Max(kit.Both(signed)), last.Max(kit.Both(signed))

	// entries returns the values of indices i and i+2.
	entries := func(i int) lanes.Int16s {
		shares := func(steps int) lanes.Int32s {
			share := func(i int) int {
				position := min([]int{0, steps, 1, 2, 3, 4, 5, 6}[i], steps)
				return int(math.Round(float64(position<<14) / float64(steps)))
			}
			return k.Int16Pair(share(i), share(i+2)).AsInt32s()
		}
		return last.Sub(first).ShiftAllLeft(1).MulHighRounded(shares(7).Merge(shares(5), eight).AsInt16s()).Add(first)
	}
	palette := kit.Build(2, func(half int) lanes.Int32s {
		return entries(4 * half).Or(entries(4*half + 1).ShiftAllLeft(8)).AsInt32s()
	})
	palette[1] = palette[1].Merge(weave(palette[1], signed.Or(k.Int(0xFF00)))[0], eight)

	halves := []lanes.Int32s{words[0].ShiftAllRightUnsigned(16).Or(words[1].ShiftAllLeft(16)), words[1].ShiftAllRightUnsigned(8)}
	return func(y int) lanes.Uint8s {
		indices := spreadBits(halves[y/2], 12*(y%2), 3)
		pick := func(half int) lanes.Uint8s { return palette[half].AsUint8s().Xor(sign).Pick(indices) }
		return pick(0).Merge(pick(1), indices.Equal(indices.And(k.Uint8(3))))
	}
}

// interleaveChannels returns rows of one- or two-channel texels.
func interleaveChannels(channels []func(y int) lanes.Uint8s) func(y int) []lanes.Int32s {
	return func(y int) []lanes.Int32s {
		red := channels[0](y)
		if len(channels) == 1 {
			return []lanes.Int32s{red.AsInt32s()}
		}
		green := channels[1](y)
		return kit.Build(2, func(i int) lanes.Int32s {
			return red.Shuffle(2*i, -1, 2*i+1, -1).Or(green.Shuffle(-1, 2*i, -1, 2*i+1)).AsInt32s()
		})
	}
}
