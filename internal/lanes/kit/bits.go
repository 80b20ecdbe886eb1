package kit

import "github.com/texkiln/texkiln/internal/lanes"

// Bits is a number of several words in each lane, the lowest word first. It relies
// on shifts by a negative count, or by 32 and more, giving zero.
type Bits []lanes.Int32s

// LowBits returns a word whose lowest n bits are set.
func LowBits(n lanes.Int32s) lanes.Int32s { return n.Kernel().Int(-1).ShiftLeft(n).Not() }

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
