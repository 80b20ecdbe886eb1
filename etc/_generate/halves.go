package main

import (
	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// maxShifts is the most base colours that a search may rank for each half.
const maxShifts = 63

func declareHalves(f *lanes.File) {
	f.Constant("maxShifts", "is the most shifts that searchHalves takes.", maxShifts)
	f.PaddedKernel("searchHalves", "tries the differential mode, or the individual one if individual is 1, and replaces the blocks that it improves on.", searchHalves)
}

// A halvesSearch finds the base colours and tables of a block's two halves. But for
// clamping, the best base has the half's mean tint, and only its brightness is open. So
// bases along that line are ranked by brightness alone, which is cheap, and the best
// two that go together are then moved, and measured exactly.
type halvesSearch struct {
	source
	individual    lanes.Mask32s
	shifts, moves steps
	stride        lanes.Float32s // of the shifts, as a share of the half's mean distance from its mean

	all         lanes.Array[lanes.Uint8s]
	codes, errs lanes.Array[lanes.Int32s] // of the ranked bases of one half, then of the other
}

func searchHalves(k *lanes.Kernel) {
	blocks, errors := k.InOut("blocks", lanes.Byte, 8), k.InOut("errors", lanes.Int32, 4)
	s := halvesSearch{
		source: loadSource(k), individual: flagParam(k, "individual"),
		shifts: stepsParam(k, "shifts", lanes.Float32), stride: k.FloatParam("stride"), moves: stepsParam(k, "moves", lanes.Uint32),
		all:   lanes.NewArray[lanes.Uint8s](k, 32),
		codes: lanes.NewArray[lanes.Int32s](k, 2*(maxShifts+1)), errs: lanes.NewArray[lanes.Int32s](k, 2*(maxShifts+1)),
	}
	for n := range 32 {
		s.all.Set(n, s.texels[2*halfWords[n/16][n/8%2][n/2%4]+n%2])
	}
	bothFlips := k.IntParam("bothFlips")

	ranked := lanes.NewArray[lanes.Int32s](k, 6) // each flip's two codes and error
	k.Loop(k.Scalar(2), func(flip lanes.Scalar) {
		pair := s.rank(flip)
		for i, x := range []lanes.Int32s{pair.words[0].Get(), pair.words[1].Get(), pair.err.Get()} {
			ranked.SetAt(flip.Times(3).Plus(i), x)
		}
	})
	best := noWinner(k, 3)
	k.Loop(bothFlips.Plus(1), func(turn lanes.Scalar) {
		flip := k.Int(1).Masked(ranked.Get(5).Less(ranked.Get(2))).Xor(turn.Broadcast())
		upright := isZero(flip)
		codes := kit.Build(2, func(h int) lanes.Uint8s { return ranked.Get(h).Merge(ranked.Get(3+h), upright).AsUint8s() })
		first, second, err := s.refine(upright, codes[0], codes[1])
		best.offer(err, first, second, flip.AsUint8s())
	})

	flipped := isZero(best.words[2].Get()).Not()
	first, second := s.palette(best.word(0)), s.palette(best.word(1))
	indices := s.indices(func(i, j int) lanes.Uint8s { return inHalves(i, flipped, first[j], second[j]) })
	keepBetter(blocks, errors, packHalves(best.word(0), best.word(1), s.individual, flipped, s.holey, indices), best.err.Get())
}

func (s *halvesSearch) palette(codes lanes.Uint8s) palette {
	return halfPalette(widenHalf(codes, s.individual), kit.ByteOf(codes, 3), s.holey)
}

func (s *halvesSearch) half(flip, h lanes.Scalar) []lanes.Uint8s {
	return kit.Build(8, func(i int) lanes.Uint8s { return s.all.GetAt(flip.Times(16).Add(h.Times(8)).Plus(i)) })
}

// sums returns the sum of some texels, and how many are not holes.
func sums(texels []lanes.Uint8s) (sum kit.Color, count lanes.Float32s) {
	k := texels[0].Kernel()
	even := reduce(len(texels), lanes.Int16s.Add, func(i int) lanes.Int16s { return texels[i].AsInt16s().And(k.Int16(0xFF)) }).AsInt32s()
	odd := reduce(len(texels), lanes.Int16s.Add, func(i int) lanes.Int16s { return texels[i].AsInt16s().ShiftAllRightUnsigned(8) }).AsInt32s()
	low := func(x lanes.Int32s) lanes.Float32s { return x.And(k.Int(0xFFFF)).ConvertToFloat32() }
	high := func(x lanes.Int32s) lanes.Float32s { return x.ShiftAllRight(16).ConvertToFloat32() }
	return kit.Color{low(even), low(odd), high(even)}, high(odd)
}

// meanOf returns black for no texels.
func meanOf(sum kit.Color, count lanes.Float32s) kit.Color {
	one := count.Kernel().Float(1)
	return sum.Scale(one.Div(count.Max(one)))
}

// rank returns the best two bases that go together, and their error less the sum of the texels' squares.
func (s *halvesSearch) rank(flip lanes.Scalar) winner {
	k := s.k
	top := k.Float(15).Merge(k.Float(31), s.individual)
	// Each half's first base is one of two that surely go together. A half of holes follows the other.
	var empty [2]lanes.Mask32s
	sure := kit.Build(2, func(h int) lanes.Uint8s {
		sum, count := sums(s.half(flip, k.Scalar(h)))
		empty[h] = count.Equal(k.Float(0))
		return quantize(meanOf(sum, count), top)
	})
	first, second := drawTogether(either(empty[0], sure[1], sure[0]), either(empty[1], sure[0], sure[1]))
	s.codes.Set(0, either(s.individual, sure[0], first).AsInt32s())
	s.codes.Set(maxShifts+1, either(s.individual, sure[1], second).AsInt32s())

	count := s.shifts.count.Plus(1)
	k.Loop(k.Scalar(2), func(h lanes.Scalar) { s.rankHalf(s.half(flip, h), h.Times(maxShifts+1), top) })
	best := noWinner(k, 2)
	k.Loop(count, func(i lanes.Scalar) {
		first, firstErr := s.codes.GetAt(i).AsUint8s(), s.errs.GetAt(i)
		k.Loop(count, func(j lanes.Scalar) {
			second := s.codes.GetAt(j.Plus(maxShifts + 1)).AsUint8s()
			best.offer(s.ifTogether(first, second, firstErr.Add(s.errs.GetAt(j.Plus(maxShifts+1)))), first, second)
		})
	})
	return best
}

// ifTogether returns err where the mode can hold both colours.
func (s *halvesSearch) ifTogether(a, b lanes.Uint8s, err lanes.Int32s) lanes.Int32s {
	return err.Merge(s.k.Int(unreached), isZero(tooFar(a, b)).Or(s.individual))
}

// rankHalf fills one half's part of codes and errs, from an element on.
func (s *halvesSearch) rankHalf(texels []lanes.Uint8s, at lanes.Scalar, top lanes.Float32s) {
	k := s.k
	sum, count := sums(texels)
	mean := meanOf(sum, count)
	bright := brightness(kit.Build(3, func(c int) plane { return planeOf(texels, c) }))
	weights := planeOf(texels, 3)
	meanBright := kit.Both(total(mean).RoundToInt32())
	deviation := bright.from(meanBright).dot(weights).ConvertToFloat32().Div(count.Max(k.Float(1)).Mul(k.Float(3)))
	// Some base changes about every third of a code. Far apart texels want a wider search.
	unit := k.Float(255 * 0.4).Div(top).Max(deviation.Mul(s.stride))
	k.Loop(s.shifts.count, func(i lanes.Scalar) {
		s.codes.SetAt(at.Add(i).Plus(1), quantize(lighter(mean, s.shifts.start.Add(i.Times(4)).BroadcastFloat().Mul(unit)), top).AsInt32s())
	})

	number := func(t int, of func(small, large int) int) lanes.Int32s {
		return k.Int(of(0, etcspec.LargeModifiers[t])).Merge(k.Int(of(etcspec.SmallModifiers[t], etcspec.LargeModifiers[t])), s.holey)
	}
	k.Loop(s.shifts.count.Plus(1), func(i lanes.Scalar) {
		codes := s.codes.GetAt(at.Add(i))
		base := widenHalf(codes.AsUint8s(), s.individual)
		spread := bright.from(brightnessOf(base))
		for j := range spread {
			spread[j] = spread[j].And(k.Int16(0).Sub(weights[j]))
		}
		table, gain := bestTable(spread, number)
		byBase := colorOf(base).Dot(sum.Add(sum).Sub(colorOf(base).Scale(count)))
		s.codes.SetAt(at.Add(i), codes.Or(table.ShiftAllLeft(24)))
		s.errs.SetAt(at.Add(i), byBase.ConvertToInt32().Add(gain).Neg())
	})
}

// refine moves the codes of each half in turn, and returns them with their exact error.
func (s *halvesSearch) refine(upright lanes.Mask32s, first, second lanes.Uint8s) (_, _ lanes.Uint8s, err lanes.Int32s) {
	k := s.k
	tops := either(s.individual, k.Bytes(15, 15, 15, 7), k.Bytes(31, 31, 31, 7))
	own, other, total := lanes.NewVar(first), lanes.NewVar(second), lanes.NewVar(k.Int(0))
	k.Loop(k.Scalar(2), func(h lanes.Scalar) {
		a, b := s.half(k.Scalar(0), h), s.half(k.Scalar(1), h)
		t := newTarget(kit.Build(8, func(i int) lanes.Uint8s { return either(upright, a[i], b[i]) }))
		// The second half may be 4 below the first and 3 above, and so the first 3 below the second and 4 above.
		turn := h.Broadcast().AsUint8s().Shuffle(0, 0, 0, 0)
		lowest := either(s.individual, k.Uint8(0), other.Get().SubSaturated(k.Bytes(3, 3, 3, 7).Add(turn)))
		highest := either(s.individual, tops, other.Get().Add(k.Bytes(4, 4, 4, 8).Sub(turn)).Min(tops))
		best := newWinner(k.Int(unreached), own.Get())
		s.moves.each(k, 1, func(move lanes.Ptr) {
			codes := s.keepGrey(moved(best.word(0), move, highest).Max(lowest))
			best.offer(t.measure(s.palette(codes)), codes)
		})
		total.Set(total.Get().Add(best.err.Get()))
		own.Set(other.Get())
		other.Set(best.word(0))
	})
	return own.Get(), other.Get(), total.Get()
}
