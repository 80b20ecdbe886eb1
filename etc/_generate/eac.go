package main

import (
	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// modifiersOf returns a row of etcspec.EACModifiers, one in each byte.
func modifiersOf(table lanes.Int32s) lanes.Uint8s {
	return table.Lookup(kit.Build(16, func(t int) int {
		m := etcspec.EACModifiers[t]
		return m[0] | m[1]<<8 | m[2]<<16 | m[3]<<24
	})).AsUint8s()
}

// A scale is one of the three ways to read an EAC block. Kernels keep all three
// centred on zero: a base from -128 to 127, a level of 11 bits, and a value of 16.
type scale struct {
	name              string
	signed            bool
	alpha             bool // it has 8 bits, and a multiplier of 0 is not an eighth
	bias              int  // added to eight times the base
	lowest, highest   int  // levels
	lowestBase, least int  // the least base, and the least multiplier that an encoder may write
}

var (
	alphaScale    = scale{name: "Alpha", alpha: true, lowest: -1024, highest: 1016, lowestBase: -128, least: 1}
	unsignedScale = scale{name: "Unsigned", bias: 4, lowest: -1024, highest: 1023, lowestBase: -128}
	signedScale   = scale{name: "Signed", signed: true, lowest: -1023, highest: 1023, lowestBase: -127}
)

// A ramp is what a block says of its eight values.
type ramp struct{ base, multiplier, table lanes.Int32s }

// step returns the levels that one unit of a modifier is worth.
func (s scale) step(multiplier lanes.Int32s) lanes.Int32s {
	if s.alpha {
		return multiplier.ShiftAllLeft(3)
	}
	return multiplier.ShiftAllLeft(3).Max(multiplier.Kernel().Int(1))
}

// widen extends levels to values, by repeating their high bits.
func (s scale) widen(levels lanes.Int16s) lanes.Int16s {
	k, high := levels.Kernel(), levels.ShiftAllLeft(5)
	switch {
	case s.alpha:
		return high
	case s.signed: // the magnitude is extended, so the division must round towards zero
		return high.Add(levels.Add(levels.ShiftAllRightUnsigned(11)).ShiftAllRight(5))
	}
	return high.Or(levels.Add(k.Int16(1024)).ShiftAllRight(6))
}

// values returns what two modifiers stand for.
func (s scale) values(r ramp, modifiers lanes.Int16s) lanes.Int16s {
	k := modifiers.Kernel()
	levels := modifiers.Mul(kit.Both(s.step(r.multiplier))).Add(kit.Both(r.base.ShiftAllLeft(3).Add(k.Int(s.bias))))
	return s.widen(levels.Max(k.Int16(s.lowest)).Min(k.Int16(s.highest)))
}

// stored returns two values as a texture holds them.
func (s scale) stored(values lanes.Int16s) lanes.Int32s {
	if s.signed {
		return values.AsInt32s()
	}
	return values.Xor(values.Kernel().Int16(0x8000)).AsInt32s()
}

// centred turns the stored base, in the top byte, into one that is centred on zero, or back.
func (s scale) centred(high lanes.Int32s) lanes.Int32s {
	if s.signed {
		return high
	}
	return high.Xor(high.Kernel().Int(1 << 31))
}

func (s scale) rampIn(b block) ramp {
	k := b.high.Kernel()
	return ramp{
		base:       s.centred(b.high).ShiftAllRight(24).Max(k.Int(s.lowestBase)),
		multiplier: b.high.ShiftAllRightUnsigned(20).And(k.Int(15)),
		table:      b.high.ShiftAllRightUnsigned(16).And(k.Int(15)),
	}
}

// decode returns the values of a block. Its indices run down each column in turn, from the highest bits.
func (s scale) decode(b block) plane {
	k, r := b.high.Kernel(), s.rampIn(b)
	twoColumns := []lanes.Int32s{b.high.ShiftAllLeft(8).Or(b.low.ShiftAllRightUnsigned(24)), b.low}
	return kit.Build(planeWords, func(j int) lanes.Int16s {
		bits := twoColumns[j%2]
		indices := sameHalves(bits.ShiftAllRightUnsigned(12), bits, 0).AsInt16s().ShiftAllRightUnsigned(9 - j/2*3)
		positive := modifiersOf(r.table).Pick(indices.AsUint8s()).AsInt16s().And(k.Int16(0xFF))
		return s.values(r, positive.Xor(indices.Xor(k.Int16(4)).ShiftAllLeft(13).ShiftAllRight(15)))
	})
}

func (s scale) pack(r ramp, indices plane) block {
	k := r.base.Kernel()
	twoColumns := kit.Build(2, func(i int) lanes.Int32s {
		column := reduce(4, func(above, next lanes.Int16s) lanes.Int16s { return above.ShiftAllLeft(3).Or(next) },
			func(y int) lanes.Int16s { return indices[2*y+i] })
		return column.DotProductPairs(k.Int16Pair(1<<12, 1))
	})
	header := s.centred(r.base.ShiftAllLeft(24)).Or(r.multiplier.ShiftAllLeft(20)).Or(r.table.ShiftAllLeft(16))
	return block{header.Or(twoColumns[0].ShiftAllRightUnsigned(8)), twoColumns[0].ShiftAllLeft(24).Or(twoColumns[1])}
}
