package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A footprint is the size of a block, known at run time.
type footprint struct{ width, height lanes.Scalar }

func declareFootprint(k *lanes.Kernel) footprint {
	return footprint{k.IntParam("width"), k.IntParam("height")}
}

// A pattern is "Partition Pattern Generation". Each partition has a sawtooth over
// the block, and a texel belongs to the highest. The sawtooths are kept in a word's
// top six bits, so that they wrap by themselves, and are biased to compare as signed.
type pattern []struct{ origin, across, down ints }

// newPattern prepares for up to most partitions.
func newPattern(seed, partitions ints, most int, size footprint) pattern {
	k := seed.Kernel()
	random := hash52(partitions.Sub(k.Int(1)).ShiftAllLeft(10).Add(seed))
	bySeed := k.Int(5).Sub(bitField(seed, 1, 1))
	byCount := k.Int(6).Merge(k.Int(5), is(partitions, 3))
	odd := is(bitField(seed, 0, 1), 1)
	toTop := k.Int(26).Merge(k.Int(27), above(size.width.Mul(size.height).Broadcast(), 30))
	p := make(pattern, most)
	for i := range p {
		present := above(partitions, i)
		slope := func(at int, shift ints) ints {
			x := bitField(random, at, 4)
			return times(x, x).ShiftRightUnsigned(shift).ShiftLeft(toTop).Masked(present)
		}
		p[i].across, p[i].down = slope(8*i, bySeed.Merge(byCount, odd)), slope(8*i+4, byCount.Merge(bySeed, odd))
		p[i].origin = random.ShiftAllRightUnsigned(14 - 4*i).ShiftAllLeft(26).Masked(present).Xor(k.Int(math.MinInt32))
	}
	return p
}

func hash52(p ints) ints {
	p = p.Xor(p.ShiftAllRightUnsigned(15))
	p = p.Sub(p.ShiftAllLeft(17))
	p = p.Add(p.ShiftAllLeft(7))
	p = p.Add(p.ShiftAllLeft(4))
	p = p.Xor(p.ShiftAllRightUnsigned(5))
	p = p.Add(p.ShiftAllLeft(16))
	p = p.Xor(p.ShiftAllRightUnsigned(7))
	p = p.Xor(p.ShiftAllRightUnsigned(3))
	p = p.Xor(p.ShiftAllLeft(6))
	return p.Xor(p.ShiftAllRightUnsigned(17))
}

// A membership has a mask for each partition after the first. A texel belongs to
// the last partition whose mask is set, or else to the first.
type membership []mask

// choose returns the value of the texel's own partition.
func choose[T interface{ Merge(T, mask) T }](m membership, of func(partition int) T) T {
	x := of(0)
	for i, wins := range m {
		x = of(i+1).Merge(x, wins)
	}
	return x
}

// eachRow runs body for each row of texels. Every call of next moves on by a texel.
func (p pattern) eachRow(k *lanes.Kernel, height lanes.Scalar, body func(y lanes.Scalar, next func() membership)) {
	rows := kit.Build(len(p), func(i int) lanes.Var[ints] { return lanes.NewVar(p[i].origin) })
	k.Loop(height, func(y lanes.Scalar) {
		teeth := kit.Each(rows, func(row lanes.Var[ints]) lanes.Var[ints] { return lanes.NewVar(row.Get()) })
		body(y, func() (m membership) {
			highest := teeth[0].Get()
			for i, tooth := range teeth {
				if i > 0 {
					m, highest = append(m, tooth.Get().Greater(highest)), highest.Max(tooth.Get())
				}
				tooth.Set(tooth.Get().Add(p[i].across))
			}
			return m
		})
		for i, row := range rows {
			row.Set(row.Get().Add(p[i].down))
		}
	})
}
