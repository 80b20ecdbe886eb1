package main

import (
	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A palette holds the four paint colours that an index chooses from. Their fourth bytes are zero.
type palette [4]lanes.Uint8s

// hole is the index that is transparent in a punch-through block that is not opaque.
const hole = 2

// widen extends the codes in the first three bytes to eight bits.
func widen(codes lanes.Uint8s, bits int) lanes.Uint8s {
	k, x := codes.Kernel(), codes.AsInt32s()
	low := (1<<(8-bits) - 1) * 0x010101
	return x.And(k.Int(0xFFFFFF)).ShiftAllLeft(8 - bits).Or(shiftLeft(x, 8-2*bits).And(k.Int(low))).AsUint8s()
}

// widenHalf is widen for the four bits of the individual mode, or else five.
func widenHalf(codes lanes.Uint8s, individual lanes.Mask32s) lanes.Uint8s {
	return either(individual, widen(codes, 4), widen(codes, 5))
}

// greyFrom returns an entry of a table in each of red, green and blue.
func greyFrom(table []int, index lanes.Int32s) lanes.Uint8s {
	return index.Lookup(kit.Build(len(table), func(i int) int { return table[i] * 0x010101 })).AsUint8s()
}

// lighten adds without going past 255.
func lighten(color, by lanes.Uint8s) lanes.Uint8s {
	return color.Min(by.AsInt32s().Not().AsUint8s()).Add(by)
}

// halfPalette returns the paints of one half of an individual or differential block.
// A block with holes has no small modifier.
func halfPalette(base lanes.Uint8s, table lanes.Int32s, holey lanes.Mask32s) palette {
	small, large := either(holey, base.Kernel().Uint8(0), greyFrom(etcspec.SmallModifiers, table)), greyFrom(etcspec.LargeModifiers, table)
	return palette{lighten(base, small), lighten(base, large), base.SubSaturated(small), base.SubSaturated(large)}
}

// pairPalette returns the paints of a T or H block, given the codes of its two colours.
func pairPalette(first, second lanes.Uint8s, distance lanes.Int32s, isH lanes.Mask32s) palette {
	a, b, d := widen(first, 4), widen(second, 4), greyFrom(etcspec.Distances, distance)
	return palette{
		either(isH, lighten(a, d), a), either(isH, a.SubSaturated(d), lighten(b, d)),
		either(isH, lighten(b, d), b), b.SubSaturated(d),
	}
}

// colorValue is the number by which the H mode orders its colours.
func colorValue(codes lanes.Uint8s) lanes.Int32s { return codes.Shuffle(2, 1, 0, -1).AsInt32s() }

// planarChannel returns one channel of a planar block, given its three corners in eight bits.
func planarChannel(corners lanes.Uint8s) plane {
	k := corners.Kernel()
	corner := func(i int) lanes.Int16s { return corners.Shuffle(i, -1, i, -1).AsInt16s() }
	across, down := corner(1).Sub(corner(0)), corner(2).Sub(corner(0))
	left := corner(0).ShiftAllLeft(2).Add(k.Int16(2)).Add(across.And(k.Int16Pair(0, -1)))
	var p plane
	for range 4 {
		for _, quarters := range []lanes.Int16s{left, left.Add(across.Add(across))} {
			p = append(p, quarters.ShiftAllRight(2).Max(k.Int16(0)).Min(k.Int16(255)))
		}
		left = left.Add(down)
	}
	return p
}
