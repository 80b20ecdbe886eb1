package main

import (
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file is "Weight Application".

// A canvas is the rows of texels of a vector of blocks, each at its own offset.
type canvas struct {
	work            slots
	texels, offsets lanes.Ptr
	pitch           lanes.Scalar
	size            footprint
	words           int // in a texel
	row             lanes.Array[ints]
}

func newCanvas(k *lanes.Kernel, words int) canvas {
	return canvas{
		declareWork(k), k.OutBuffer("texels", lanes.Byte), k.Buffer("offsets", lanes.Int32), k.IntParam("pitch"), declareFootprint(k),
		words, lanes.NewArray[ints](k, words*spec.MaxSide),
	}
}

// eachPartition runs body for those that any block has, and returns their number.
func (c canvas) eachPartition(body func(p lanes.Scalar, mode ints, values [2]ints)) lanes.Scalar {
	k, most := c.work.k, lanes.NewVar(c.work.k.Scalar(0))
	k.Loop(k.Scalar(4), func(p lanes.Scalar) {
		k.IfAny(c.work.int(countSlot).Greater(p.Broadcast()), func() {
			s := c.work.from(partitionSlots).at(p.Times(partitionSize))
			body(p, s.int(0), [2]ints{s.int(1), s.int(2)})
			most.Set(p.Plus(1))
		})
	})
	return most.Get()
}

// paint writes every texel. Its words come from its partition, and from its
// weights in both planes, each in a half of a word.
func (c canvas) paint(partitions int, texel func(m membership, weights pairs) []ints) {
	k, p := c.work.k, newPattern(c.work.int(seedSlot), c.work.int(countSlot), partitions, c.size)
	p.eachRow(k, c.size.height, func(y lanes.Scalar, next func() membership) {
		weights := c.work.from(texelWeightSlots).at(y.Times(spec.MaxSide))
		k.Loop(c.size.width.Plus(1).ShiftRight(1), func(i lanes.Scalar) {
			first, second := weights.at(i.Times(2)).int(0), weights.at(i.Times(2)).int(1)
			left := first.BitSelect(second.ShiftAllLeft(16), k.Int(0xFFFF))
			right := first.ShiftAllRightUnsigned(16).BitSelect(second, k.Int(0xFFFF))
			for j, word := range append(texel(next(), left.AsInt16s()), texel(next(), right.AsInt16s())...) {
				c.row.SetAt(i.Times(2*c.words).Plus(j), word)
			}
		})
		words := c.size.width.Times(c.words)
		store := func(first lanes.Scalar) {
			quad := kit.Build(4, func(j int) ints { return c.row.GetAt(first.Plus(j)) })
			c.texels.Add(y.Mul(c.pitch)).Add(first.Times(4)).StoreScattered(c.offsets, quad)
		}
		// The last four words overlap those before them if the row is not a multiple of four.
		k.Loop(words.Plus(-1).ShiftRight(2), func(i lanes.Scalar) { store(i.Times(4)) })
		store(words.Plus(-4))
	})
}

func paintBytes(k *lanes.Kernel) {
	c, srgb := newCanvas(k, 1), k.IntParam("srgb")
	// Each partition has two words, with both endpoints' bytes side by side for two channels.
	ends := lanes.NewArray[ints](k, 2*4)
	for i := range 2 * 4 {
		ends.Set(i, k.Int(0))
	}
	most := c.eachPartition(func(p lanes.Scalar, mode ints, values [2]ints) {
		e, form := ldrEndpoints(mode, values), c.work.int(formSlot)
		sound := is(form, ordinaryBlock).AndNot(isHDR(mode))
		words := []pairs{e[0].rg.Or(e[1].rg.ShiftAllLeft(8)), e[0].ba.Or(e[1].ba.ShiftAllLeft(8))}
		for i, magenta := range []int{0x0000FFFF, -1} {
			flat := shuffle(values[i].AsInt16s(), 1, 1, 3, 3).AsInt32s().Merge(k.Int(magenta), is(form, constantBlock))
			ends.SetAt(p.Times(2).Plus(i), words[i].AsInt32s().Merge(flat, sound))
		}
	})
	lone := c.work.int(loneSlot)
	// For red and green, and for blue and alpha, these pick the bytes of each channel's plane.
	planes := []ints{lone.Lookup([]int{0x01000302, 0x03020100, 0x01000100, 0x01000100, 0x01000100}),
		lone.Lookup([]int{0x01000100, 0x01000100, 0x01000302, 0x03020100, 0x01000100})}

	// The result is the top byte of a 16-bit interpolation between widened endpoints.
	// From a sum v of bytes times weights, that is (256v + 8224) >> 14 for sRGB, and (257v + 32) >> 14 otherwise.
	roundings := []func(v pairs) pairs{
		func(v pairs) pairs { return v.Add(v.Add(k.Int16(32)).ShiftAllRight(8)).ShiftAllRight(6) },
		func(v pairs) pairs { return v.MulHighRounded(k.Int16(1 << 9)) },
	}
	for isSRGB, round := range roundings {
		k.If(srgb.Equal(k.Scalar(isSRGB)), func() {
			// Most vectors have few partitions, and choosing among them is much of the work.
			for i, when := range []lanes.Condition{most.Equal(k.Scalar(1)), most.Equal(k.Scalar(2)), k.Scalar(2).Less(most)} {
				partitions := []int{1, 2, 4}[i]
				k.If(when, func() {
					c.paint(partitions, func(m membership, weights pairs) []ints {
						shares := weights.Mul(k.Int16(255)).Add(k.Int16(64)).AsUint8s() // 64-w and w
						two := func(i int) pairs {
							both := choose(m, func(p int) ints { return ends.Get(2*p + i) })
							return round(both.AsUint8s().DotProductPairsSaturated(shares.Pick(planes[i].AsUint8s())))
						}
						return []ints{shuffle(two(0), 0, 2, -1, -1).Or(shuffle(two(1), -1, -1, 0, 2)).AsInt32s()}
					})
				})
			}
		})
	}
}

func paintHalves(k *lanes.Kernel) {
	c := newCanvas(k, 2)
	// Each partition has a word for each channel, with both 16-bit endpoints, and then how many channels are HDR.
	const size = 5
	ends, form := lanes.NewArray[ints](k, size*4), c.work.int(formSlot)
	for i := range size * 4 {
		ends.Set(i, k.Int(0))
	}
	c.eachPartition(func(p lanes.Scalar, mode ints, values [2]ints) {
		ldr, hdr := ldrEndpoints(mode, values), hdrEndpoints(mode, values)
		logarithms := k.Int(3).Merge(k.Int(4), is(mode, hdrRGBWithLDRAlpha)).Masked(isHDR(mode))
		ends.SetAt(p.Times(size).Plus(4), logarithms)
		for i, magenta := range []int{-1, 0, -1, -1} {
			end := func(j int) ints {
				x := ldr[j].channel(i)
				if i == 3 {
					x = bitField(values[1], 16+8*j, 8).Merge(x, is(mode, hdrRGBWithLDRAlpha))
				}
				return hdr[j][i].ShiftAllLeft(4).Merge(times(x, k.Int(257)), above(logarithms, i))
			}
			at := 2 * (i % 2)
			flat := shuffle(values[i/2].AsInt16s(), at, at+1, at, at+1).AsInt32s().Merge(k.Int(magenta), above(form, ordinaryBlock))
			ends.SetAt(p.Times(size).Plus(i), end(0).Or(end(1).ShiftAllLeft(16)).Merge(flat, is(form, ordinaryBlock)))
		}
	})
	lone := c.work.int(loneSlot)
	c.paint(4, func(m membership, weights pairs) []ints {
		own := func(i int) ints { return choose(m, func(p int) ints { return ends.Get(size*p + i) }) }
		logarithms := own(4)
		halves := kit.Build(4, func(i int) ints {
			both, w := own(i), bitField(weights.AsInt32s(), 16, 16).Merge(bitField(weights.AsInt32s(), 0, 16), is(lone, i))
			low, high := bitField(both, 0, 16), both.ShiftAllRightUnsigned(16)
			x := high.Sub(low).Mul(w).Add(k.Int(32)).ShiftAllRight(6).Add(low)
			return x.Merge(logToHalf(x).Merge(unormToHalf(x), above(logarithms, i)), is(form, constantHDRBlock))
		})
		return []ints{halves[0].Or(halves[1].ShiftAllLeft(16)), halves[2].Or(halves[3].ShiftAllLeft(16))}
	})
}
