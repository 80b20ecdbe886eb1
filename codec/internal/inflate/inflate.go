// Package inflate decompresses a zlib stream (RFC 1950 and 1951) that is in memory, and
// whose size is known. With no window to copy through and no reader to call, that is
// about twice as fast as a streaming decompressor.
package inflate

import (
	"encoding/binary"
	"errors"

	"github.com/texkiln/texkiln/codec/internal/adler"
)

// Slack is the capacity that both slices need past their lengths. It lets whole words
// be read and written without a test for the end.
const Slack = 32

var (
	errHeader   = errors.New("it has no zlib header")
	errCode     = errors.New("it has an impossible code")
	errShort    = errors.New("its compressed data ends too soon")
	errLong     = errors.New("it inflates to too many bytes")
	errChecksum = errors.New("its checksum is wrong")
)

var le = binary.LittleEndian

// An Inflater holds the tables of the current block. The zero value is ready.
type Inflater struct {
	literals, distances code
	in                  cursor
	src, dst            []byte // each with its slack
	out                 int
}

// A cursor is a position in the stream. It is passed by value to stay in registers.
type cursor struct {
	bits  uint64 // the next bit is the lowest
	count uint   // how many of those bits are loaded and not yet used
	next  uint   // the first byte that count does not yet cover
}

// fill tops the cursor up to 56 bits or more, without a branch.
func (c cursor) fill(src []byte) cursor {
	return cursor{c.bits | le.Uint64(src[c.next:c.next+8])<<(c.count&63), c.count | 56, c.next + (c.count^63)>>3}
}

func (c cursor) drop(n uint) cursor { return cursor{c.bits >> (n & 63), c.count - n, c.next} }

// Zlib inflates src into dst, and returns the bytes written. It may overwrite the [Slack] of dst.
func (z *Inflater) Zlib(dst, src []byte) (int, error) {
	// Deflate, a window of at most 32 KiB, no dictionary, and a multiple of 31.
	if len(src) < 2 || binary.BigEndian.Uint16(src)&0x8F20 != 0x0800 || binary.BigEndian.Uint16(src)%31 != 0 {
		return 0, errHeader
	}
	z.src, z.dst, z.in, z.out = src[:len(src)+Slack], dst[:len(dst)+Slack], cursor{next: 2}, 0
	for last := false; !last; {
		last = z.take(1) == 1
		err := z.block()
		if z.overrun() {
			err = errShort
		}
		if err != nil {
			return 0, err
		}
	}
	stated := z.bytes(4)
	if stated == nil {
		return 0, errShort
	}
	sum := adler.New()
	if sum.Add(dst[:z.out]); sum.Value() != binary.BigEndian.Uint32(stated) {
		return 0, errChecksum
	}
	return z.out, nil
}

// overrun reports whether bits have been taken from the slack.
func (z *Inflater) overrun() bool { return int(z.in.next-z.in.count/8) > len(z.src)-Slack }

// peek returns the next bits, which are junk after an overrun.
func (z *Inflater) peek() uint64 {
	if z.overrun() {
		z.in.count |= 56
		z.in.next = uint(len(z.src))
	} else {
		z.in = z.in.fill(z.src)
	}
	return z.in.bits
}

func (z *Inflater) take(n uint) int {
	value := z.peek() & (1<<n - 1)
	z.in = z.in.drop(n)
	return int(value)
}

// bytes takes n bytes from the next whole one, or returns nil.
func (z *Inflater) bytes(n int) []byte {
	start := int(z.in.next - z.in.count/8)
	if start+n > len(z.src)-Slack {
		return nil
	}
	z.in = cursor{next: uint(start + n)}
	return z.src[start : start+n]
}

func (z *Inflater) block() error {
	const stored, fixed, dynamic = 0, 1, 2
	switch z.take(2) {
	case stored:
		return z.copyStored()
	case fixed:
		z.fixedCodes()
		return z.expand()
	case dynamic:
		if z.readCodes() {
			return z.expand()
		}
	}
	return errCode
}

func (z *Inflater) copyStored() error {
	head := z.bytes(4)
	if head == nil {
		return errShort
	}
	data := z.bytes(int(le.Uint16(head)))
	switch {
	case le.Uint16(head) != ^le.Uint16(head[2:]):
		return errCode
	case data == nil:
		return errShort
	case len(data) > len(z.dst)-Slack-z.out:
		return errLong
	}
	z.out += copy(z.dst[z.out:], data)
	return nil
}

// expand decodes the literals and matches of a block.
func (z *Inflater) expand() error {
	in, out, src, dst := z.in, z.out, z.src, z.dst
	for in.next+16 <= uint(len(src)) && out+Slack <= len(dst) {
		in = in.fill(src)
		e := z.literals.short[in.bits%shortSize]
		if e&isLiteral != 0 {
			// One filling has enough bits for four short codes.
			four := (*[4]byte)(dst[out : out+4])
			four[0], in, out = e.literal(), in.drop(e.length()), out+1
			if e = z.literals.short[in.bits%shortSize]; e&isLiteral != 0 {
				four[1], in, out = e.literal(), in.drop(e.length()), out+1
				if e = z.literals.short[in.bits%shortSize]; e&isLiteral != 0 {
					four[2], in, out = e.literal(), in.drop(e.length()), out+1
					if e = z.literals.short[in.bits%shortSize]; e&isLiteral != 0 {
						four[3], in, out = e.literal(), in.drop(e.length()), out+1
						continue
					}
				}
			}
			in = in.fill(src)
		}
		if e&isMatch == 0 {
			if e == 0 {
				e = z.literals.search(in.bits)
			}
			switch {
			case e&isLiteral != 0:
				dst[out], in, out = e.literal(), in.drop(e.length()), out+1
				continue
			case e&isEnd != 0 && out+Slack > len(dst):
				return errLong
			case e&isEnd != 0:
				z.in, z.out = in.drop(e.length()), out
				return nil
			case e == 0:
				return errCode
			}
		}
		length := e.value(in.bits)
		in = in.drop(e.length())
		if e = z.distances.short[in.bits%shortSize]; e == 0 {
			if e = z.distances.search(in.bits); e == 0 {
				return errCode
			}
		}
		from, end := out-e.value(in.bits), out+length
		in = in.drop(e.length())
		if from < 0 {
			return errCode
		}
		if end+Slack > len(dst) {
			return errLong
		}
		// A match that overlaps itself repeats. Each copy doubles how far back it may be taken from.
		for ; out-from < min(end-out, 16); out += out - from {
			copy16(dst, out, from)
		}
		for ; out < end; out, from = out+16, from+16 {
			copy16(dst, out, from)
		}
		out = end
	}
	if out+Slack > len(dst) {
		return errLong
	}
	return errShort
}

func copy16(b []byte, to, from int) {
	low, high := le.Uint64(b[from:from+16]), le.Uint64(b[from+8:from+16])
	le.PutUint64(b[to:to+16], low)
	le.PutUint64(b[to+8:to+16], high)
}
