package main

import (
	"slices"

	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file is "Integer Sequence Encoding". A symbol is an integer of a
// sequence, with its plain bits in a lane's low half and its digit in the high half.

// A packing is the way in which a group of integers shares one code for its digits.
type packing struct {
	radix    int
	codeBits []int // how many bits of the code follow each integer's plain bits
}

var packings = []packing{{3, []int{2, 2, 1, 2, 1}}, {5, []int{3, 2, 2}}}

// bare returns the range that has nothing but the digit.
func (p packing) bare() spec.Range { return spec.Range{Radix: p.radix} }

// codeWidth returns the bits of a whole code.
func (p packing) codeWidth() int { return p.bare().SequenceBits(len(p.codeBits)) }

// digitTable gives each code's digits, in three bits each.
func (p packing) digitTable() []int {
	return kit.Build(1<<p.codeWidth(), func(code int) (all int) {
		for i, digit := range p.bare().Digits(code) {
			all |= digit << (3 * i)
		}
		return all
	})
}

// A sequence describes each lane's integers.
type sequence struct {
	kind        *valueKind
	radix, bits ints
	count       ints
}

// newSequence takes an index of spec.Ranges.
func newSequence(kind *valueKind, index, count ints) sequence {
	shape := kind.lookUp(index, func(r spec.Range) int { return r.Radix<<4 | r.Bits })
	return sequence{kind, shape.ShiftAllRight(4), bitField(shape, 0, 4), count}
}

// eachGroup runs body for the groups that the lanes in a packing have. Plain bits go with trits.
func (s sequence) eachGroup(p packing, backwards bool, start func(), body func(first lanes.Scalar, member mask, codeBits []ints)) {
	k, size := s.count.Kernel(), len(p.codeBits)
	member := is(s.radix, 5)
	if p.radix == 3 {
		member = member.Not()
	}
	count := s.count.Masked(member)
	k.IfAny(above(count, 0), func() {
		codeBits := kit.Each(p.codeBits, func(n int) ints { return k.Int(n).Masked(is(s.radix, p.radix)) })
		start()
		groups := (s.kind.most + size - 1) / size
		k.Loop(k.Scalar(groups), func(group lanes.Scalar) {
			first := group.Times(size)
			if backwards {
				first = group.Times(-size).Plus((groups - 1) * size)
			}
			k.IfAny(count.Greater(first.Broadcast()), func() { body(first, member, codeBits) })
		})
	})
}

// symbolRoom is how many slots a sequence's symbols may take, in whole groups.
const symbolRoom = spec.MaxWeights + 4

// read stores the symbols of a string, whose bits past the sequence are zero.
func (s sequence) read(symbols slots, str kit.Bits) {
	k, plain := symbols.k, kit.LowBits(s.bits)
	for _, p := range packings {
		var rest []lanes.Var[ints]
		s.eachGroup(p, false, func() { rest = kit.Each(str, lanes.NewVar) }, func(first lanes.Scalar, member mask, codeBits []ints) {
			words, used := kit.Each(rest, lanes.Var[ints].Get), k.Int(0)
			var fields []ints // each starts with an integer's bits
			for i, n := range codeBits {
				if i == 32/s.kind.widest {
					words, used = shiftDown(words, used), k.Int(0)
				}
				fields, used = append(fields, words[0].ShiftRightUnsigned(used)), used.Add(s.bits.Add(n))
			}
			for i, word := range shiftDown(words, used) {
				rest[i].Set(word)
			}
			symbol, out := kit.Each(fields, func(f ints) lanes.Var[ints] { return lanes.NewVar(f.And(plain)) }), symbols.at(first)
			k.IfAny(is(s.radix, p.radix), func() {
				code, at := k.Int(0), 0
				for i, n := range codeBits {
					code, at = code.Or(fields[i].ShiftRightUnsigned(s.bits).And(kit.LowBits(n)).ShiftAllLeft(at)), at+p.codeBits[i]
				}
				digits := k.Table(p.digitTable()).Gather(code)
				for i, x := range symbol {
					x.Set(digits.ShiftAllLeft(16 - 3*i).And(k.Int(7 << 16)).Or(x.Get()))
				}
			})
			for i, x := range kit.Each(symbol, lanes.Var[ints].Get) {
				if p.radix == 5 {
					x = x.Merge(out.int(i), member)
				}
				out.setInt(i, x)
			}
		})
	}
}

// write returns the string of some symbols, which are zero past the sequence's end.
func (s sequence) write(symbols slots, words int) kit.Bits {
	k := symbols.k
	str := kit.Build(words, func(int) lanes.Var[ints] { return lanes.NewVar(k.Int(0)) })
	for _, p := range packings {
		s.eachGroup(p, true, func() {}, func(first lanes.Scalar, member mask, codeBits []ints) {
			group := kit.Build(len(codeBits), symbols.at(first).int)
			number := k.Int(0)
			for _, symbol := range slices.Backward(group) {
				number = number.AsInt16s().Mul(k.Int16(p.radix)).AsInt32s().Add(symbol)
			}
			code, at := k.Table(p.bare().Codes()).Gather(number.ShiftAllRight(16).Masked(member)), p.codeWidth()
			all, piece, used := kit.Each(str, lanes.Var[ints].Get), k.Int(0), k.Int(0)
			for i, n := range slices.Backward(codeBits) {
				at -= p.codeBits[i]
				field := bitField(code, at, p.codeBits[i]).ShiftLeft(s.bits).Or(bitField(group[i], 0, 16))
				piece, used = piece.ShiftLeft(s.bits.Add(n)).Or(field), used.Add(s.bits.Add(n))
				if i%(32/s.kind.widest) == 0 {
					all = shiftUp(all, used.Masked(member))
					all[0], piece, used = all[0].Or(piece.Masked(member)), k.Int(0), k.Int(0)
				}
			}
			for i, word := range all {
				str[i].Set(word)
			}
		})
	}
	return kit.Each(str, lanes.Var[ints].Get)
}

// shiftUp puts up to 32 zeros below a string.
func shiftUp(str kit.Bits, n ints) kit.Bits {
	back := n.Kernel().Int(32).Sub(n)
	return kit.Build(len(str), func(i int) ints {
		if i == 0 {
			return str[i].ShiftLeft(n)
		}
		return str[i].ShiftLeft(n).Or(str[i-1].ShiftRightUnsigned(back))
	})
}

// shiftDown drops up to 32 of a string's lowest bits.
func shiftDown(str kit.Bits, n ints) kit.Bits {
	back := n.Kernel().Int(32).Sub(n)
	return kit.Build(len(str), func(i int) ints {
		if i == len(str)-1 {
			return str[i].ShiftRightUnsigned(n)
		}
		return str[i].ShiftRightUnsigned(n).Or(str[i+1].ShiftLeft(back))
	})
}

// firstBits clears all but a string's lowest n bits.
func firstBits(str kit.Bits, n ints) kit.Bits {
	k := n.Kernel()
	return kit.Build(len(str), func(i int) ints { return str[i].And(kit.LowBits(n.Sub(k.Int(32 * i)).Max(k.Int(0)))) })
}
