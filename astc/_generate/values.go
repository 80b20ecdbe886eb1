package main

import (
	"github.com/texkiln/texkiln/astc/internal/spec"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A valueKind is weights or endpoint values: what the symbols of a sequence stand for.
type valueKind struct {
	ranges []spec.Range
	bits   int // of an unquantized value
	most   int // values in a block
	widest int // the most bits that one takes in a sequence
	// scrambled has, by number of levels, the parameters of "Weight Unquantization" or
	// "Endpoint Unquantization". B repeats the plain bits above the lowest, so it is
	// a multiple of them; the multiple is in sixteenths.
	scrambled map[int]struct{ b, c int }
}

var weightKind = &valueKind{spec.Ranges[:spec.WeightRanges], 6, spec.MaxWeights, 5, map[int]struct{ b, c int }{
	3: {0, 128}, 5: {0, 64}, 6: {0, 50}, 10: {0, 28}, 12: {0x450, 23}, 20: {0x420, 13}, 24: {0x210, 11},
}}

var endpointKind = &valueKind{spec.Ranges[:], 8, spec.MaxEndpointValues, 8, map[int]struct{ b, c int }{
	6: {0, 204}, 10: {0, 113}, 12: {0x1160, 93}, 20: {0x10C0, 54}, 24: {0x850, 44}, 40: {0x828, 26},
	48: {0x410, 22}, 80: {0x408, 13}, 96: {0x204, 11}, 160: {0x202, 6}, 192: {0x101, 5},
}}

// factors returns what a symbol's plain bits and its digit count, in 64ths of an unquantized value.
func (v *valueKind) factors(r spec.Range) (plain, digit int) {
	if r.Radix > 1 {
		p := v.scrambled[r.Levels()]
		return p.b, 16 * p.c
	}
	// Plain bits alone are repeated until they fill the value.
	for shift := v.bits - r.Bits; shift > -r.Bits; shift -= r.Bits {
		plain += 1 << (6 + shift)
	}
	return plain, 0
}

// lookUp returns a property of each lane's range.
func (v *valueKind) lookUp(index ints, property func(spec.Range) int) ints {
	return index.Lookup(kit.Each(v.ranges, property))
}

// mirrored is 1 where a symbol's lowest bit says which half of the range it is in.
func (s sequence) mirrored() ints {
	return s.bits.Kernel().Int(1).Masked(above(s.radix, 1).And(above(s.bits, 0)))
}

// unquantizer returns the function from symbols to weights of 0 to 64, or endpoint values of 0 to 255.
func (s sequence) unquantizer(index ints) func(symbol ints) ints {
	k, mirrored := index.Kernel(), s.mirrored()
	factors := s.kind.lookUp(index, func(r spec.Range) int {
		plain, digit := s.kind.factors(r)
		return plain | digit<<16
	})
	// The factors of a lone trit or quint give weights that need no stretching from 63 to 64.
	middle := k.Int(32).Merge(k.Int(64), above(s.bits, 0))
	return func(symbol ints) ints {
		upper := symbol.And(mirrored)
		halved := symbol.ShiftRightUnsigned(mirrored).BitSelect(symbol, k.Int(0xFF))
		x := halved.AsInt16s().DotProductPairs(factors.AsInt16s()).ShiftAllRightUnsigned(6).Xor(upper.Neg()).And(k.Int(1<<8 - 1))
		if s.kind == weightKind {
			x = x.Xor(k.Int(0xC0).And(upper.Neg()))
			return x.Add(k.Int(1).Masked(x.Greater(middle))).Min(k.Int(64))
		}
		return x
	}
}
