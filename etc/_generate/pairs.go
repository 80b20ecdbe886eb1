package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

func declarePairs(f *lanes.File) {
	f.PaddedKernel("searchPairs", "tries the T and H modes, and replaces the blocks that it improves on.", searchPairs)
}

// A pair is a block of the T or H mode: the codes of one colour and the distance, and
// the codes of the other and 1 for H.
type pair struct{ first, second lanes.Uint8s }

func (p pair) isH() lanes.Mask32s { return kit.ByteOf(p.second, 3).Greater(p.first.Kernel().Int(0)) }

// ordered returns the nearest pair that can be stored. In the H mode, the order of
// the colours is the distance's low bit.
func (p pair) ordered() pair {
	k := p.first.Kernel()
	a, b := colorValue(p.first), colorValue(p.second)
	lowBit := k.Int(1 << 24)
	first := p.first.AsInt32s().Or(lowBit.Masked(p.isH().And(a.Equal(b))))
	even := isZero(first.And(lowBit))
	swap := p.isH().And(a.Greater(b).And(even).Or(a.Less(b).AndNot(even)))
	change := first.Xor(p.second.AsInt32s()).And(k.Int(0xFFFFFF)).Masked(swap).AsUint8s()
	return pair{first.AsUint8s().Xor(change), p.second.Xor(change)}
}

// palette repeats the first paint in place of the one that a block with holes lacks.
func (p pair) palette(holey lanes.Mask32s) palette {
	paints := pairPalette(p.first, p.second, kit.ByteOf(p.first, 3), p.isH())
	paints[hole] = either(holey, paints[0], paints[hole])
	return paints
}

func (p pair) pack(holey lanes.Mask32s, indices lanes.Int32s) block {
	k, distance := indices.Kernel(), kit.ByteOf(p.first, 3)
	mode := func(colors [2][]field, distanceField field, distance lanes.Int32s, channel int) block {
		b := block{flagBit(k, diffBit, holey.Not()), indices}
		b.put(p.first, colors[0]...)
		b.put(p.second, colors[1]...)
		b.put(distance.AsUint8s(), distanceField)
		b.overflow(channel)
		return b
	}
	return mode(hColors, hDistance, distance.ShiftAllRight(1), 1).merge(mode(tColors, tDistance, distance, 0), p.isH())
}

// scatter returns the covariance matrix of the texels, times their number.
func scatter(planes []plane, sum kit.Color, count lanes.Float32s) []kit.Color {
	mean := meanOf(sum, count)
	return kit.Build(3, func(i int) kit.Color {
		return kit.Build(3, func(j int) lanes.Float32s {
			a, b := min(i, j), max(i, j)
			return planes[a].dot(planes[b]).ConvertToFloat32().Sub(sum[a].Mul(mean[b]))
		})
	})
}

// principalAxis returns the direction, up to 40 in each channel, along which
// the texels differ most when differences in brightness are scaled by weight.
func principalAxis(scatter []kit.Color, weight lanes.Float32s) kit.Color {
	k := weight.Kernel()
	dim := func(v kit.Color) kit.Color {
		grey := total(v).Mul(k.Float(1).Sub(weight).Mul(k.Float(1.0 / 3)))
		return v.Sub(kit.Color{grey, grey, grey})
	}
	// The start is unlike any axis that art favours.
	axis := []lanes.Var[lanes.Float32s]{lanes.NewVar(k.Float(0.9)), lanes.NewVar(k.Float(0.2)), lanes.NewVar(k.Float(-0.6))}
	current := func() kit.Color { return kit.Build(3, func(c int) lanes.Float32s { return axis[c].Get() }) }
	k.Loop(k.Scalar(3), func(lanes.Scalar) {
		v := dim(dim(kit.Build(3, func(c int) lanes.Float32s { return scatter[c].Dot(current()) })))
		size := v[0].Abs().Max(v[1].Abs()).Max(v[2].Abs()).Max(k.Float(1e-9))
		for c, x := range v.Scale(k.Float(40).Div(size)) {
			axis[c].Set(x)
		}
	})
	return current()
}

// A cluster is the texels on one side of a cut.
type cluster struct {
	mean      kit.Color
	count     lanes.Float32s
	deviation lanes.Float32s // the sum of the texels' distances from the mean along the greys
}

func clusterOf(planes []plane, bright, weights plane) (c cluster) {
	k := weights[0].Kernel()
	c.count = kit.AddHalves(weights.fold()).ConvertToFloat32()
	c.mean = meanOf(kit.Build(3, func(i int) lanes.Float32s { return planes[i].dot(weights).ConvertToFloat32() }), c.count)
	c.deviation = bright.from(kit.Both(total(c.mean).RoundToInt32())).dot(weights).ConvertToFloat32().Mul(k.Float(1.0 / 3))
	return c
}

// nearestDistance returns the index of a distance, in the fourth byte.
func nearestDistance(deviation, count lanes.Float32s) lanes.Uint8s {
	k := count.Kernel()
	return sumInts(7, func(i int) lanes.Int32s {
		return k.Int(1 << 24).Masked(deviation.Greater(count.Mul(k.Float(float32(etcspec.Distances[i]+etcspec.Distances[i+1]) / 2))))
	}).AsUint8s()
}

// cutInTwo parts the texels across an axis, at a share of the way from the first to the last.
func cutInTwo(planes []plane, axis kit.Color, share lanes.Float32s) []cluster {
	k, weights := share.Kernel(), planes[3]
	along := plane(kit.Build(planeWords, func(j int) lanes.Int16s {
		return reduce(3, lanes.Int16s.Add, func(c int) lanes.Int16s { return planes[c][j].Mul(kit.Both(axis[c].RoundToInt32())) })
	}))
	end := func(pick func(a, b lanes.Int16s) lanes.Int16s, never int) lanes.Float32s {
		shown := plane(kit.Build(planeWords, func(j int) lanes.Int16s { return along[j].Merge(k.Int16(never), weights[j].Greater(k.Int16(0))) }))
		return shown.extreme(pick).ConvertToFloat32()
	}
	low, high := end(lanes.Int16s.Min, math.MaxInt16), end(lanes.Int16s.Max, math.MinInt16)
	cut := kit.Both(high.Sub(low).Mul(share).Add(low).RoundToInt32())
	beyond := kit.Build(planeWords, func(j int) lanes.Int16s { return weights[j].Masked(along[j].Greater(cut)) })
	before := kit.Build(planeWords, func(j int) lanes.Int16s { return weights[j].Sub(beyond[j]) })
	return []cluster{clusterOf(planes, brightness(planes), before), clusterOf(planes, brightness(planes), beyond)}
}

// searchPairs cuts the texels in two in several ways, each given as a weight of brightness
// and a share. A cut gives three pairs: H, and T with either side alone. Each is moved by
// trials, and then the best of all by moves.
func searchPairs(k *lanes.Kernel) {
	blocks, errors := k.InOut("blocks", lanes.Byte, 8), k.InOut("errors", lanes.Int32, 4)
	s := loadSource(k)
	cuts, trials, moves := stepsParam(k, "cuts", lanes.Float32), stepsParam(k, "trials", lanes.Uint32), stepsParam(k, "moves", lanes.Uint32)

	t := newTarget(s.texels)
	climb := func(w winner, by steps) {
		by.each(k, 2, func(move lanes.Ptr) {
			next := func(i int) lanes.Uint8s { return s.keepGrey(moved(w.word(i), move.Plus(4*i), k.Bytes(15, 15, 15, 7))) }
			p := pair{next(0), next(1)}.ordered()
			w.offer(t.measure(p.palette(s.holey)), p.first, p.second)
		})
	}
	planes := kit.Build(4, func(c int) plane { return planeOf(s.texels, c) })
	sum, count := sums(s.texels)
	spread := scatter(planes, sum, count)
	best, starts := noWinner(k, 2), lanes.NewArray[lanes.Uint8s](k, 6)
	cuts.each(k, 2, func(cut lanes.Ptr) {
		sides := cutInTwo(planes, principalAxis(spread, cut.BroadcastFloat()), cut.Plus(4).BroadcastFloat())
		codes := kit.Build(2, func(i int) lanes.Uint8s { return quantize(sides[i].mean, k.Float(15)) })
		for i, side := range sides {
			// A third of the texels on a T's line lie at its middle.
			starts.Set(2*i, codes[1-i].Or(nearestDistance(side.deviation.Mul(k.Float(1.4)), side.count)))
			starts.Set(2*i+1, codes[i])
		}
		starts.Set(4, codes[0].Or(nearestDistance(sides[0].deviation.Add(sides[1].deviation), count)))
		starts.Set(5, codes[1].Or(k.Bytes(0, 0, 0, 1)))
		k.Loop(k.Scalar(3), func(i lanes.Scalar) {
			w := newWinner(k.Int(unreached), starts.GetAt(i.Times(2)), starts.GetAt(i.Times(2).Plus(1)))
			climb(w, trials)
			best.offer(w.err.Get(), w.word(0), w.word(1))
		})
	})
	climb(best, moves)

	p := pair{best.word(0), best.word(1)}
	paints := p.palette(s.holey)
	keepBetter(blocks, errors, p.pack(s.holey, s.indices(func(_, j int) lanes.Uint8s { return paints[j] })), best.err.Get())
}
