package jpeg

import (
	"encoding/binary"
	"sync"
)

const (
	// windowBytes is a power of two, so that a mask stands in for bounds checks.
	windowBytes = 8 << 10
	// blockBytes is more than one block's codes take, with what a cursor reads ahead.
	blockBytes = 320
	// minFilledBits is the least that a cursor holds after filling.
	minFilledBits = 56
)

// A window holds entropy-coded bytes with their stuffing removed.
type window [windowBytes + 8]byte

// A cursor is a position in a window. It is passed by value to stay in registers.
type cursor struct {
	bits  uint64 // the next bit is the highest
	count uint   // how many of those bits are loaded and not yet used
	next  uint   // the window's first byte that count does not yet cover
}

// fill tops the cursor up without a branch. Bits past count are read again, to the same place.
func (c cursor) fill(w *window) cursor {
	word := binary.BigEndian.Uint64(w[c.next%windowBytes:])
	return cursor{c.bits | word>>(c.count&63), c.count | minFilledBits, c.next + (c.count^63)>>3}
}

func (c cursor) drop(n uint) cursor { return cursor{c.bits << (n & 63), c.count - n, c.next} }

// peek returns the next n bits; n may be zero.
func (c cursor) peek(n uint) uint64 { return c.bits >> 1 >> ((63 - n) & 63) }

// position returns the number of bits taken from the window.
func (c cursor) position() uint { return 8*c.next - c.count }

// A bitReader reads the entropy-coded data of one scan, one restart interval at
// a time. Reading past the interval's end gives junk, which is cheaper to notice
// after a block than before each code.
type bitReader struct {
	cursor
	limit   uint   // slide before a block once next is here
	size    uint   // of the data in the window
	marker  marker // what ends the interval, if that is in the window
	damaged bool   // a code was impossible
	window  window
	in      input
}

var bitReaders = sync.Pool{New: func() any { return new(bitReader) }}

// startInterval reads on from a marker.
func (r *bitReader) startInterval() {
	r.cursor, r.size, r.marker, r.damaged = cursor{}, 0, 0, false
	r.slide()
}

// overrun reports whether more bits have been taken than the interval has.
func (r *bitReader) overrun() bool { return r.position() > 8*r.size }

// ready makes sure that the window holds a block, or all that is left. It is
// false if the blocks so far have been wrong.
func (r *bitReader) ready() bool { return r.next < r.limit || r.slide() }

func (r *bitReader) fail() { r.damaged, r.limit = true, 0 }

func (r *bitReader) slide() bool {
	if r.damaged || r.overrun() {
		return false
	}
	if r.marker != 0 {
		return true
	}
	position := r.position()
	kept := copy(r.window[:], r.window[position/8:r.size])
	var n int
	n, r.marker = r.in.unstuff(r.window[kept : windowBytes-blockBytes])
	r.size = uint(kept + n)
	if r.limit = r.size; r.marker == 0 {
		r.limit -= blockBytes
	}
	r.cursor = cursor{}.fill(&r.window).drop(position % 8)
	return true
}

// A leftover is what lies between an interval's last block and its marker.
type leftover uint8

const (
	nothing leftover = iota
	junk             // bytes that an encoder may have put there
	unread           // data that was never reached, because damage made the blocks before it too short
)

// endInterval takes the marker after the interval's last block.
func (r *bitReader) endInterval() (marker, leftover) {
	const few = 8
	m, spare := r.marker, (8*r.size-r.position())/8
	if m == 0 {
		var skipped bool
		if m, skipped = r.in.nextMarker(); skipped {
			spare += few
		}
	}
	switch {
	case spare == 0 || r.overrun():
		return m, nothing
	case r.sealed() || spare < few && m != endOfFile:
		return m, junk
	}
	return m, unread
}

// sealed reports whether the last block ends as an interval should: in a byte that is
// filled up with ones (T.81, F.1.2.3), and not in the zeros that stand for lost data.
func (r *bitReader) sealed() bool {
	position := r.position()
	if position == 0 {
		return true
	}
	last, fill := r.window[(position-1)/8], byte(1)<<(-position%8)-1
	return last != 0 && last&fill == fill
}
