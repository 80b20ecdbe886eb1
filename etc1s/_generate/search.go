package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// These kernels work on one block. Their lanes hold its texels, or the entries that it could take.
// The searches leave a best key in each lane. No two keys are equal, so every width finds the same one.

// The rows of 16 words in a table of errors, after the four of the shades.
const leastRow, nearestRow = 4, 5

// eachVector calls a function with the byte offset of each vector in 16 words.
func eachVector(k *lanes.Kernel, do func(at int)) {
	for at := 0; at < 64; at += 4 * k.Lanes() {
		do(at)
	}
}

func declareMeasure(f *lanes.File) {
	f.Constant("leastRow", "is the row of a table of errors that has the least of each texel's.", leastRow)
	f.Constant("nearestRow", "has the shade that gives it, where a selector has it.", nearestRow)
	f.Func("measure", "fills a table with each texel's error in each shade, doubled care times.", func(k *lanes.Kernel) { measure(k, false) })
	f.Func("measureFined", "is measure for alpha, in which care is a fine for missing a 0 or a 255.", func(k *lanes.Kernel) { measure(k, true) })
	f.PaddedKernel("accumulate", "adds errors to sums.", func(k *lanes.Kernel) {
		sums := k.InOut("sums", lanes.Int32, 4)
		sums.Store(sums.Load().Add(k.In("errors", lanes.Int32, 4).Load()))
	})
}

func measure(k *lanes.Kernel, fines bool) {
	errors, texels, palette := k.OutBuffer("errors", lanes.Int32), k.Buffer("texels", lanes.Byte), k.Buffer("palette", lanes.Int32)
	care := k.WordParam("care")
	eachVector(k, func(at int) {
		texel := texels.Plus(at).Load()
		least := kit.Fold(kit.Build(4, func(shade int) lanes.Int32s {
			distance := widen(texel.AsUint8s()).distance(color{palette.Plus(8 * shade).Broadcast().AsInt16s(), palette.Plus(8*shade + 4).Broadcast().AsInt16s()})
			if fines {
				isExtreme := texel.Add(k.Int(1)).And(k.Int(0xFE)).Equal(k.Int(0))
				distance = distance.Add(care.Masked(isExtreme).Masked(distance.Greater(k.Int(0))))
			} else {
				distance = distance.ShiftLeft(care)
			}
			errors.Plus(64*shade + at).Store(distance)
			return distance.ShiftAllLeft(2).Or(k.Int(shade))
		}), lanes.Int32s.Min)
		errors.Plus(64*leastRow + at).Store(least.ShiftAllRight(2))
		errors.Plus(64*nearestRow + at).Store(least.And(k.Int(3)).ShiftLeft(k.LaneIndex().Add(k.Int(at / 4)).ShiftAllLeft(1)))
	})
}

// centre is taken from every value, so that an endpoint's terms fit 16 bits.
const centre = 128

func declareWeigh(f *lanes.File) {
	f.Constant("centre", "is taken from every value, so that an endpoint's terms fit 16 bits.", centre)
	f.Func("weigh", "finds a block's weights, given its selector, doubled care times. A lane sums two channels of the texels that take one shade.", func(k *lanes.Kernel) {
		weights, texels, selector := k.OutBuffer("weights", lanes.Int32), k.Buffer("texels", lanes.Byte), k.WordParam("selector")
		care := k.WordParam("care")
		for first := 0; first < termRows; first += k.Lanes() {
			word := k.LaneIndex().Add(k.Int(first))
			differs := selector.Xor(word.Lookup([]int{0, 0, 0x55555555, 0x55555555, -0x55555556, -0x55555556, -1, -1}))
			takes := k.Int(0x55555555).AndNot(differs.Or(differs.ShiftAllRightUnsigned(1)))
			sum := kit.Fold(kit.Build(16, func(i int) lanes.Int32s {
				channels := texels.Plus(4 * i).Broadcast().ShiftRightUnsigned(word.Lookup([]int{0, 8})).And(word.Lookup([]int{0xFF00FF, 0xFF}))
				return channels.And(takes.ShiftAllLeft(31 - 2*i).ShiftAllRight(31))
			}), lanes.Int32s.Add).ShiftLeft(care).AsInt16s()
			counts := takes.OnesCount().ShiftLeft(care).AsUint8s().Shuffle(0, -1, 0, -1).AsInt16s()
			weights.Plus(4 * first).Store(counts.Mul(word.Lookup([]int{2 * centre * 0x10001, 2*centre | 1<<16}).AsInt16s()).Sub(sum.Add(sum)).AsInt32s())
		}
	})
}

// A shelf holds 64 selectors: a row of bytes for each texel's shade, and one for prices.
const shelfSize, shelfBytes = 64, 17 * 64

func declareScan(f *lanes.File) {
	f.Constant("shelfSize", "is the selectors on a shelf.", shelfSize)
	f.Constant("shelfBytes", "is its size: a row of bytes for each texel's shade, and one for prices.", shelfBytes)
	f.Func("scanShelves", "finds the cheapest selector on the recent shelf and some listed ones. A cost is errors past the least, scaled, and a price, shifted. "+
		"A key's bytes are the slot, 255 less the place in the list counted from 1, and 255 less the cost.", func(k *lanes.Kernel) {
		keys, scratch := k.OutBuffer("keys", lanes.Int32), k.OutBuffer("scratch", lanes.Int32)
		errors, recent, shelves := k.Buffer("errors", lanes.Int32), k.Buffer("recent", lanes.Byte), k.Buffer("shelves", lanes.Byte)
		list, count := k.Buffer("list", lanes.Int32), k.IntParam("count")
		scale, shift := k.FloatParam("scale"), k.WordParam("shift")
		// With a texel's four errors in a word, one shuffle prices that texel for a vector of selectors.
		eachVector(k, func(at int) {
			scratch.Plus(at).Store(kit.Fold(kit.Build(4, func(shade int) lanes.Int32s {
				excess := errors.Plus(64*shade + at).Load().Sub(errors.Plus(64*leastRow + at).Load())
				return excess.ConvertToFloat32().Mul(scale).Min(k.Float(255)).RoundToInt32().ShiftAllLeft(8 * shade)
			}), lanes.Int32s.Or))
		})
		kept := k.Int(255).ShiftRight(shift).AsUint8s().Shuffle(0, 0, 0, 0)
		credit := func(shelf lanes.Ptr) (all []lanes.Uint8s) {
			eachVector(k, func(at int) {
				all = append(all, shelf.Plus(16*shelfSize+at).Load().ShiftRightUnsigned(shift).AsUint8s().And(kept).Xor(k.Uint8(255)))
			})
			for texel := range 16 {
				costs := scratch.Plus(4 * texel).Broadcast().AsUint8s()
				for v := range all {
					all[v] = all[v].SubSaturated(costs.PickFromBroadcast(shelf.Plus(texel*shelfSize + 4*v*k.Lanes()).Load().AsUint8s()))
				}
			}
			return all
		}
		best, place := kit.Each(credit(recent), lanes.NewVar), lanes.NewVar(k.Uint8(255))
		places := kit.Build(len(best), func(int) lanes.Var[lanes.Uint8s] { return lanes.NewVar(k.Uint8(255)) })
		k.Loop(count, func(i lanes.Scalar) {
			place.Set(place.Get().Sub(k.Uint8(1)))
			for v, left := range credit(shelves.Add(list.Add(i.Times(4)).ScalarInt32().Times(shelfBytes))) {
				places[v].Set(places[v].Get().Merge(place.Get(), left.LessEqual(best[v].Get())))
				best[v].Set(best[v].Get().Max(left))
			}
		})
		keys.Store(kit.Fold(kit.Build(4*len(best), func(i int) lanes.Int32s {
			v, b := i/4, i%4
			key := best[v].Get().Shuffle(-1, -1, b, -1).Or(places[v].Get().Shuffle(-1, b, -1, -1))
			return key.AsInt32s().Or(k.LaneIndex().ShiftAllLeft(2).Add(k.Int(4*v*k.Lanes() + b)))
		}), lanes.Int32s.Max))
	})
}

// The rows of a catalogue of endpoints, after the pairs of terms that their error is linear in.
const (
	termRows          = 8
	lacksRow, tollRow = termRows, termRows + 1
	windowSize        = 16
	ruledOut          = 1 << 22
)

func declareWindows(f *lanes.File) {
	f.Constant("termRows", "is how many rows of a catalogue hold pairs of terms.", termRows)
	f.Constant("lacksRow", "holds the needs that each endpoint cannot meet.", lacksRow)
	f.Constant("tollRow", "holds the cost of using each.", tollRow)
	f.Constant("windowSize", "is the endpoints in a window.", windowSize)
	f.Constant("ruledOut", "is a cost above that of any endpoint that may be used.", ruledOut)
	f.Func("scanWindows", "finds the cheapest endpoint in up to 16 windows of a catalogue. A key is its cost, over four bits each for the window and the place in it.", func(k *lanes.Kernel) {
		keys := k.OutBuffer("keys", lanes.Int32)
		catalogue, pitch, reach := k.Buffer("catalogue", lanes.Int32), k.IntParam("pitch").Times(4), k.Buffer("reach", lanes.Int32)
		starts, count := k.Buffer("starts", lanes.Int32), k.IntParam("count")
		weights, needs := k.Buffer("weights", lanes.Int32), k.WordParam("needs")
		best := lanes.NewVar(k.Int(math.MaxInt32))
		k.Loop(count, func(window lanes.Scalar) {
			start := starts.Add(window.Times(4)).ScalarInt32().Times(4)
			rows := []lanes.Ptr{catalogue.Add(start)}
			for len(rows) <= tollRow {
				rows = append(rows, rows[len(rows)-1].Add(pitch))
			}
			eachVector(k, func(at int) {
				cost := kit.Fold(kit.Build(termRows, func(i int) lanes.Int32s {
					return rows[i].Plus(at).Load().AsInt16s().DotProductPairs(weights.Plus(4 * i).Broadcast().AsInt16s())
				}), lanes.Int32s.Add).Add(rows[tollRow].Plus(at).Load()).Add(reach.Add(start).Plus(at).Load())
				cost = cost.Min(k.Int(ruledOut)).Merge(k.Int(ruledOut), rows[lacksRow].Plus(at).Load().And(needs).Equal(k.Int(0)))
				place := window.Broadcast().ShiftAllLeft(4).Add(k.LaneIndex().Add(k.Int(at / 4)))
				best.Set(best.Get().Min(cost.ShiftAllLeft(8).Or(place)))
			})
		})
		keys.Store(best.Get())
	})
}
