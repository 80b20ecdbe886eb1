package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A bitString is a block, or a block's indices.
type bitString kit.Bits

func zeroBits(k *lanes.Kernel, words int) bitString {
	return kit.Build(words, func(int) lanes.Int32s { return k.Int(0) })
}

func (b bitString) field(at, n int) lanes.Int32s { return kit.Bits(b).Field(at, n) }

func (b bitString) put(at, n int, x lanes.Int32s) { kit.Bits(b).Put(at, n, x) }

func (b bitString) from(at lanes.Int32s, first, last int) lanes.Int32s {
	return kit.Bits(b).From(at, first, last)
}

// putString is put for up to 64 bits.
func (b bitString) putString(at, n int, x bitString) {
	b.put(at, min(n, 32), x[0])
	if n > 32 {
		b.put(at+32, n-32, x[1])
	}
}

// fromOneOf is from for the position that a number picks from a table.
func (b bitString) fromOneOf(number lanes.Int32s, positions []int) lanes.Int32s {
	return b.from(number.Lookup(positions), slices.Min(positions), slices.Max(positions))
}

// bitsAt returns x moved up to a position among 64 bits.
func bitsAt(x, at lanes.Int32s) bitString {
	return bitString{x.ShiftLeft(at), bitString{x}.from(at.Kernel().Int(32).Sub(at), -32, 32)}
}

func (b bitString) combine(other bitString, f func(x, y lanes.Int32s) lanes.Int32s) bitString {
	return kit.Build(len(b), func(i int) lanes.Int32s { return f(b[i], other[i]) })
}

func (b bitString) insertZero(at lanes.Int32s) bitString {
	return bitString(kit.Bits(b).InsertZero(at))
}

func (b bitString) removeZero(at lanes.Int32s) bitString {
	return bitString(kit.Bits(b).RemoveZero(at))
}

// topBit returns the position of the highest bit of a texel's index.
func topBit(texel, indexBits lanes.Int32s) lanes.Int32s {
	return texel.AsInt16s().Mul(indexBits.AsInt16s()).AsInt32s().Add(indexBits.Sub(texel.Kernel().Int(1)))
}

// topBitIsSet reports whether a texel's index is in the upper half of its range.
func (b bitString) topBitIsSet(texel, indexBits lanes.Int32s) lanes.Mask32s {
	return b.from(topBit(texel, indexBits), 0, 63).ShiftAllLeft(31).Less(texel.Kernel().Int(0))
}

// expandIndices gives the anchors' indices back the top bit that a block leaves out.
func (b bitString) expandIndices(p shape, indexBits lanes.Int32s) bitString {
	k := indexBits.Kernel()
	b = b.insertZero(indexBits.Sub(k.Int(1)))
	for _, anchor := range p.inOrder() {
		b = b.insertZero(topBit(anchor, indexBits).Merge(k.Int(64), anchor.Greater(k.Int(0))))
	}
	return b
}

// squeezeIndices undoes expandIndices for a shape with no empty subset.
func (b bitString) squeezeIndices(p shape, indexBits lanes.Int32s) bitString {
	for _, anchor := range slices.Backward(p.inOrder()) {
		b = b.removeZero(topBit(anchor, indexBits))
	}
	return b.removeZero(indexBits.Sub(indexBits.Kernel().Int(1)))
}

// pairWeights returns the interpolation weights, 0 to 64, of texels j and j+8
// for each j, from sixteen indices of 2, 3 or 4 bits. The specification's tables
// are 64*index/highest, rounded; one rounding multiply gives every entry.
func (b bitString) pairWeights(indexBits lanes.Int32s) plane {
	k := indexBits.Kernel()
	row := indexBits.ShiftAllLeft(2)
	upper := b.from(row.Add(row), 16, 32)
	rows := []lanes.Int32s{weave(b[0], upper)[0], weave(b[0].ShiftRightUnsigned(row), upper.ShiftRightUnsigned(row))[0]}
	index := indexBits.Lookup([]int{2: 0xC000C000, 3: 0xE000E000, 4: 0xF000F000})
	scale := indexBits.Lookup([]int{2: 85 * 0x10001, 3: 73 * 0x10001, 4: 68 * 0x10001}).AsInt16s()
	shifts := []lanes.Int32s{k.Int(16).Sub(indexBits)}
	for i := range 3 {
		shifts = append(shifts, shifts[i].Sub(indexBits))
	}
	return newPlane(func(j int) lanes.Int16s {
		return rows[j/4].ShiftLeft(shifts[j%4]).And(index).ShiftAllRightUnsigned(1).AsInt16s().MulHighRounded(scale)
	})
}

// pairMask returns which of texels j and j+8 are among a shape's members.
func pairMask(members lanes.Int32s, j int) lanes.Mask16s {
	return members.AsInt16s().ShiftAllLeft(15 - j).Less(members.Kernel().Int16(0))
}
