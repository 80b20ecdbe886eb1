package jpeg

import (
	"math/bits"
	"sync"

	"github.com/texkiln/texkiln/texture"
)

// The classes of Huffman table.
const (
	dcClass = 0
	acClass = 1
)

const (
	maxCodeBits = 16
	// lookupBits is how many bits index a table. They must take in a code and
	// the first bit after it, which is the sign of the value.
	lookupBits = 11
	// maxShortBits bounds an entry that comes straight from the table, so that two
	// of them, and the next index, fit between refills.
	maxShortBits = (minFilledBits - lookupBits) / 2
)

// An entry says what a code and the value after it stand for:
//
//	bits 0-7    the length of the two together
//	bits 8-15   how far the position in the block moves: the run of zeros, plus one
//	bits 16-31  what to add to those bits, read as a number, to get the value
//
// So one shift takes both, and no branch depends on the value's size or sign.
type entry uint32

// Steps that leave the block, so that one comparison finds every special case.
const (
	endStep  = 64  // plus r: the end of the block, and the start of a run of 2^r ends
	longStep = 128 // the table does not have the code
	badStep  = 192 // nothing has

	zeroRunStep = 16
)

func (e entry) length() uint { return uint(e) & 63 }
func (e entry) step() uint   { return uint(uint8(e >> 8)) }

// value returns the value, given the bits at whose top the code is.
func (e entry) value(b uint64) int16 {
	return int16(bits.RotateLeft64(b, int(e))^b<<e.length()) + int16(e>>16)
}

// newEntry returns the entry for a code that is followed by a given bit.
func newEntry(class, symbol byte, code, length, nextBit uint32) entry {
	size, step := uint32(symbol&15), uint32(symbol>>4)+1
	switch {
	case class == dcClass && symbol > 15:
		step = badStep
	case class == acClass && size == 0 && step != zeroRunStep:
		step += endStep - 1
	}
	offset := -(code << size)
	if nextBit == 0 { // a negative value (T.81, figure F.12)
		offset -= 1<<size - 1
	}
	return entry(length + size | step<<8 | offset<<16)
}

// A huffmanCode is a Huffman table as the file gives it.
type huffmanCode struct {
	spec  string // the number of codes of each length, then their symbols
	class byte
	table *huffmanTable // while the picture is being decoded
}

// A huffmanTable decodes a huffmanCode.
type huffmanTable struct {
	short [1 << lookupBits]entry

	// These are indexed by a code's length. Codes of that length are below limit, and
	// a code's symbol is symbols[code+offset]. See T.81, F.2.2.3.
	limit, offset [maxCodeBits + 1]uint32
	symbols       string
	class         byte
}

var huffmanTables = sync.Pool{New: func() any { return new(huffmanTable) }}

// build makes the code's table, if no other scan has.
func (c *huffmanCode) build() error {
	if c == nil || c.table != nil {
		return nil
	}
	t := huffmanTables.Get().(*huffmanTable)
	c.table, t.symbols, t.class = t, c.spec[maxCodeBits:], c.class
	rest := t.short[:]
	var code, index uint32
	for length := uint32(1); length <= maxCodeBits; length++ {
		code <<= 1
		t.offset[length], t.limit[length] = index-code, code+uint32(c.spec[length-1])
		if t.limit[length] > 1<<length {
			return texture.Invalidf("a Huffman table has more codes of %d bits than can exist", length)
		}
		for ; code < t.limit[length] && length < lookupBits; code, index = code+1, index+1 {
			for nextBit := range uint32(2) {
				e := newEntry(c.class, t.symbols[index], code, length, nextBit)
				if e.length() > maxShortBits {
					e = longStep << 8
				}
				rest = fill(rest, 1<<(lookupBits-1-length), e)
			}
		}
		code, index = t.limit[length], t.limit[length]+t.offset[length]
	}
	fill(rest, len(rest), longStep<<8)
	return nil
}

// fill sets the first n entries and returns the others.
func fill(entries []entry, n int, e entry) []entry {
	for i := range entries[:n] {
		entries[i] = e
	}
	return entries[n:]
}

func (c *huffmanCode) release() {
	if c != nil && c.table != nil {
		huffmanTables.Put(c.table)
		c.table = nil
	}
}

// lookup returns the entry for the code at the top of b.
func (t *huffmanTable) lookup(b uint64) entry {
	e := t.short[b>>(64-lookupBits)]
	if e == longStep<<8 {
		return t.search(b)
	}
	return e
}

// search is lookup for any code.
func (t *huffmanTable) search(b uint64) entry {
	length := uint32(1)
	if uint32(b>>(65-lookupBits)) >= t.limit[lookupBits-1] {
		length = lookupBits
	}
	for ; length <= maxCodeBits; length++ {
		if code := uint32(b >> (64 - length)); code < t.limit[length] {
			return newEntry(t.class, t.symbols[code+t.offset[length]], code, length, uint32(b>>(63-length))&1)
		}
	}
	return maxCodeBits | badStep<<8
}
