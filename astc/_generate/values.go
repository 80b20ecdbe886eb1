package main

import (
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A valueKind is weights or endpoint values: what the symbols of a sequence stand for.
type valueKind struct {
	ranges []spec.Range
	bits   int // of an unquantized value
	top    int // the greatest value
	most   int // values in a block
	widest int // the most bits that one takes in a sequence
	// factors returns what a symbol's plain bits and its digit count, in 64ths of an unquantized value.
	factors func(spec.Range) (plain, digit int)
}

var (
	weightKind   = &valueKind{spec.Ranges[:spec.WeightRanges], 6, 64, spec.MaxWeights, 5, spec.Range.WeightScales}
	endpointKind = &valueKind{spec.Ranges[:], 8, 255, spec.MaxEndpointValues, 8, spec.Range.EndpointScales}
)

// lookUp returns a property of each lane's range.
func (v *valueKind) lookUp(index ints, property func(spec.Range) int) ints {
	return index.Lookup(kit.Each(v.ranges, property))
}

// mirrored is 1 where a symbol's lowest bit says which half of the range it is in.
func (s sequence) mirrored() ints {
	return s.bits.Kernel().Int(1).Masked(above(s.radix, 1).And(above(s.bits, 0)))
}

// unquantizer returns the function from two symbols to weights of 0 to 64, or endpoint values of 0 to 255.
func (s sequence) unquantizer(index ints) func(first, second ints) pairs {
	k, mirrored := index.Kernel(), s.mirrored()
	factors := s.kind.lookUp(index, func(r spec.Range) int {
		plain, digit := s.kind.factors(r)
		return plain | digit<<16
	}).AsInt16s()
	// The factors of a lone trit or quint give weights that need no stretching from 63 to 64.
	middle := k.Int(32<<16|32).Merge(k.Int(64<<16|64), above(s.bits, 0)).AsInt16s()
	return func(first, second ints) pairs {
		symbols := shuffle(first.AsInt16s(), 0, 2, -1, -1).Or(shuffle(second.AsInt16s(), -1, -1, 0, 2))
		upper := symbols.And(kit.Both(mirrored))
		plain := symbols.And(k.Int16(0xFF)).Sub(upper).AsInt32s().ShiftRightUnsigned(mirrored).AsInt16s()
		x := plain.Mul(shuffle(factors, 0, 1, 0, 1)).Add(shuffle(symbols, 1, -1, 3, -1).Mul(shuffle(factors, 2, 3, 2, 3)))
		x = x.ShiftAllRightUnsigned(6).Xor(k.Int16(0).Sub(upper).And(k.Int16(1<<s.kind.bits - 1)))
		if s.kind == weightKind { // slots past the sequence hold anything, hence the limit
			x = x.Add(k.Int16(1).Masked(x.Greater(middle))).Min(k.Int16(64))
		}
		return x
	}
}

// A quantizer rounds to the values of each lane's range. They are symmetric about the
// middle, and a rung is a value's number from the nearer end. Rung i has the digit
// i%radix, so its value is floor(i*perRung + floor(i/radix)*perCarry).
type quantizer struct {
	kind                            *valueKind
	perRung, perCarry, inverseRadix floats
	last, density                   floats // the highest rung, and the rungs in a unit
}

const quantizerSize = 5

func newQuantizer(kind *valueKind, index ints) quantizer {
	of := func(f func(r spec.Range, plain, digit int) float32) floats {
		return index.LookupFloat(kit.Each(kind.ranges, func(r spec.Range) float32 {
			plain, digit := kind.factors(r)
			return f(r, plain, digit)
		}))
	}
	return quantizer{
		kind,
		of(func(_ spec.Range, _, digit int) float32 { return float32(digit) / 64 }),
		of(func(r spec.Range, plain, digit int) float32 { return float32(plain-r.Radix*digit) / 64 }),
		of(func(r spec.Range, _, _ int) float32 { return 1.001 / float32(r.Radix) }),
		of(func(r spec.Range, _, _ int) float32 { return float32((r.Levels() - 1) / 2) }),
		index.LookupFloat(kit.Each(kind.ranges, kind.density)),
	}
}

func (q quantizer) save(s slots) {
	s.setColor(0, color{q.perRung, q.perCarry, q.inverseRadix, q.last, q.density})
}

func loadQuantizer(kind *valueKind, s slots) quantizer {
	return quantizer{kind, s.float(0), s.float(1), s.float(2), s.float(3), s.float(4)}
}

// round returns the value nearest to x, or where two are about as near, either.
func (q quantizer) round(x floats) floats {
	top := x.Kernel().Float(float32(q.kind.top))
	mirror := top.Sub(x)
	rung := x.Min(mirror).Mul(q.density).Clamp(x.Kernel().Float(0), q.last).RoundToEven()
	value := rung.Mul(q.inverseRadix).Floor().MulAdd(q.perCarry, rung.Mul(q.perRung)).Floor()
	return top.Sub(value).Merge(value, x.Greater(mirror))
}

// symbolizer returns the inverse of the unquantizer, for two values at a time. A
// symbol's plain bits are in a low byte, and its digit in the byte above.
func (s sequence) symbolizer(index ints) func(values pairs) pairs {
	k := index.Kernel()
	density := kit.Both(s.kind.lookUp(index, func(r spec.Range) int { return min(int(s.kind.density(r)*(1<<15)), 1<<15-1) }))
	// Without a mirror bit, the upper half counts on from the lower.
	mirrored, highest := kit.Both(s.mirrored()), kit.Both(s.radix.ShiftLeft(s.bits).Sub(k.Int(1)))
	counts, radix := mirrored.Equal(k.Int16(0)), kit.Both(s.radix)
	share := kit.Both(s.radix.Lookup([]int{1: 1 << 15, 3: 1<<15/3 + 1, 5: 1<<15/5 + 1}))
	return func(values pairs) pairs {
		mirror := k.Int16(s.kind.top).Sub(values)
		rung, upper := values.Min(mirror).MulHighRounded(density), values.Greater(mirror)
		rung = highest.Sub(rung).Merge(rung, upper.And(counts))
		plain := rung.Add(rung).MulHighUnsigned(share)
		digit := rung.Sub(plain.Mul(radix))
		return plain.Add(plain.Masked(counts.Not())).Or(mirrored.Masked(upper)).Or(digit.ShiftAllLeft(8))
	}
}

// density is the slope of the line through zero that best takes a range's values to their rungs.
func (v *valueKind) density(r spec.Range) float32 {
	plain, digit := v.factors(r)
	rungs, values := 0, 0
	for i := range (r.Levels() + 1) / 2 {
		rungs, values = rungs+i*i, values+i*((i/r.Radix*plain+i%r.Radix*digit)>>6)
	}
	return float32(max(rungs, 1)) / float32(max(values, 1))
}
