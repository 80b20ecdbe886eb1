package kit

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/lanes"
)

// Bits is a number of several words in each lane, the lowest word first. It relies
// on shifts by a negative count, or by 32 and more, giving zero.
type Bits []lanes.Int32s

// LowBits returns a word whose lowest n bits are set.
func LowBits(n lanes.Int32s) lanes.Int32s { return n.Kernel().Int(-1).ShiftLeft(n).Not() }

// Reversed turns the bits of a word round.
func Reversed(x lanes.Int32s) lanes.Int32s {
	var low, high [16]byte
	for i := range low {
		low[i], high[i] = bits.Reverse8(byte(i)), bits.Reverse8(byte(i<<4))
	}
	return x.AsUint8s().Lookup(low).Or(x.ShiftAllRight(4).AsUint8s().Lookup(high)).Shuffle(3, 2, 1, 0).AsInt32s()
}

// Field returns n bits from a fixed position.
func (b Bits) Field(at, n int) lanes.Int32s {
	x := b[at/32].ShiftAllRightUnsigned(at % 32)
	if at%32+n > 32 {
		x = x.Or(b[at/32+1].ShiftAllLeft(32 - at%32))
	}
	if n == 32 || at%32+n == 32 {
		return x
	}
	return x.And(x.Kernel().Int(1<<n - 1))
}

// Put sets n bits at a fixed position, which are still zero, to x, which fits.
func (b Bits) Put(at, n int, x lanes.Int32s) {
	b[at/32] = b[at/32].Or(x.ShiftAllLeft(at % 32))
	if at%32+n > 32 {
		b[at/32+1] = b[at/32+1].Or(x.ShiftAllRightUnsigned(32 - at%32))
	}
}

// From returns the 32 bits that start at each lane's own position, which lies
// between first and last.
func (b Bits) From(at lanes.Int32s, first, last int) lanes.Int32s {
	var parts []lanes.Int32s
	for i, word := range b {
		start := at.Kernel().Int(32 * i)
		if last >= 32*i && first < 32*i+32 {
			parts = append(parts, word.ShiftRightUnsigned(at.Sub(start)))
		}
		if last > 32*i-32 && first < 32*i {
			parts = append(parts, word.ShiftLeft(start.Sub(at)))
		}
	}
	return Fold(parts, lanes.Int32s.Or)
}

// PutAt is [Bits.Put] for each lane's own position, which lies between first and last.
func (b Bits) PutAt(at lanes.Int32s, first, last int, x lanes.Int32s) {
	for i := range b {
		start := at.Kernel().Int(32 * i)
		if last >= 32*i && first < 32*i+32 {
			b[i] = b[i].Or(x.ShiftLeft(at.Sub(start)))
		}
		if last > 32*i-32 && first < 32*i {
			b[i] = b[i].Or(x.ShiftRightUnsigned(start.Sub(at)))
		}
	}
}

// above returns the bits of a 64-bit string from a position up, where they lie.
func (b Bits) above(at lanes.Int32s) Bits {
	k := at.Kernel()
	ones := k.Int(-1)
	return Bits{b[0].And(ones.ShiftLeft(at)), b[1].And(ones.ShiftLeft(at.Sub(k.Int(32)).Max(k.Int(0))))}
}

// InsertZero moves the bits of a 64-bit string from a position up by one.
func (b Bits) InsertZero(at lanes.Int32s) Bits {
	up := b.above(at)
	return Bits{b[0].Add(up[0]), b[1].Add(up[1]).Or(up[0].ShiftAllRightUnsigned(31))}
}

// RemoveZero undoes InsertZero.
func (b Bits) RemoveZero(at lanes.Int32s) Bits {
	up := b.above(at)
	return Bits{
		b[0].Sub(up[0].ShiftAllRightUnsigned(1)).Or(up[1].ShiftAllLeft(31)),
		b[1].Sub(up[1]).Or(up[1].ShiftAllRightUnsigned(1)),
	}
}
