package exr

import (
	"encoding/binary"
	"errors"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
)

// The Huffman code of PIZ and DWA has 65537 symbols, codes of up to 58 bits, and the
// longest codes first. So it has nothing in common with the tables of JPEG or deflate.
const (
	symbolCount = 1<<16 + 1
	// longestCode is what one load holds. A longer one would take more symbols than a chunk can have.
	longestCode = 56
	shortBits   = 14
	// symbolsPerByte is the most that a byte can stand for, in runs.
	symbolsPerByte = 256
)

var errCode = errors.New("it has an impossible Huffman code")

// A huffman decodes one code.
type huffman struct {
	// These are indexed by the next bits. The lengths are apart so that they stay in
	// the cache, and are zero for a long code and for that of a run.
	lengths [1 << shortBits]uint8
	symbols [1 << shortBits]uint16

	// These are indexed by a code's length. first is the lowest code, and start its place in sorted.
	count, start [longestCode + 1]int
	first        [longestCode + 1]uint64

	listed []uint32 // each symbol that has a code, above a byte that has its length
	sorted []uint16
	run    int // the place in sorted of the symbol that repeats the one before it
}

// bitsAt returns at least 57 bits from a position, the first of them highest.
func bitsAt(src []byte, position uint) uint64 {
	return binary.BigEndian.Uint64(src[position/8:position/8+8]) << (position % 8)
}

// expandHuffman returns so many symbols of two bytes.
func (d *decoder) expandHuffman(src []byte, symbols int) ([]byte, error) {
	const headerBytes = 20
	if symbols == 0 {
		return nil, nil
	}
	if len(src) < headerBytes || symbols/symbolsPerByte > len(src) {
		return nil, errShort
	}
	if d.huffman == nil {
		d.huffman = new(huffman)
	}
	h, lowest, highest, bits := d.huffman, le.Uint32(src), le.Uint32(src[4:]), le.Uint32(src[12:])
	if lowest > highest || highest >= symbolCount {
		return nil, errCode
	}
	src, err := h.readLengths(src[headerBytes:], lowest, highest)
	if err != nil {
		return nil, err
	}
	if int64(bits) > 8*int64(len(src)) {
		return nil, errShort
	}
	if !h.build(highest) {
		return nil, errCode
	}
	dst, err := d.buffer(2 * symbols)
	if err != nil {
		return nil, err
	}
	return dst, h.decode(alloc.Shorts(dst), src[:len(src)+slack], uint(bits))
}

// readLengths reads six bits for each symbol, or for a run of unused ones, and returns what follows.
func (h *huffman) readLengths(src []byte, lowest, highest uint32) ([]byte, error) {
	const shortGap, longGap = 59, 63
	h.listed = h.listed[:0]
	clear(h.count[:])
	position, padded := uint(0), src[:len(src)+slack]
	for symbol := lowest; symbol <= highest; {
		b := bitsAt(padded, position)
		position += 6
		switch length := uint32(b >> 58); {
		case length == longGap:
			symbol, position = symbol+6+uint32(uint8(b>>50)), position+8
		case length >= shortGap:
			symbol += length - shortGap + 2
		case length > longestCode:
			return nil, errCode
		case length > 0:
			h.listed = append(h.listed, symbol<<8|length)
			h.count[length]++
			fallthrough
		default:
			symbol++
		}
		if (position+7)/8 > uint(len(src)) {
			return nil, errShort
		}
	}
	return src[(position+7)/8:], nil
}

// build makes the tables, and reports whether the lengths are those of a code.
func (h *huffman) build(runSymbol uint32) bool {
	code, place := uint64(0), 0
	for length := longestCode; length > 0; length-- {
		h.first[length], h.start[length] = code, place
		if code, place = code+uint64(h.count[length]), place+h.count[length]; code > 1<<length || code%2 == 1 && length > 1 {
			return false
		}
		code /= 2
	}
	h.sorted, h.run = append(h.sorted[:0], make([]uint16, len(h.listed))...), -1
	next := h.start
	for _, entry := range h.listed {
		place := &next[uint8(entry)]
		if h.sorted[*place] = uint16(entry >> 8); entry>>8 == runSymbol {
			h.run = *place
		}
		*place++
	}
	clear(h.lengths[:])
	for length := 1; length <= shortBits; length++ {
		span := 1 << (shortBits - length)
		at := int(h.first[length]) * span
		raster.Repeat(h.lengths[at:][:h.count[length]*span], []byte{byte(length)})
		for i, symbol := range h.sorted[h.start[length]:][:h.count[length]] {
			if h.start[length]+i == h.run {
				clear(h.lengths[at:][:span])
			}
			for end := at + span; at < end; at++ {
				h.symbols[at%len(h.symbols)] = symbol
			}
		}
	}
	return true
}

// decode fills dst from so many bits.
func (h *huffman) decode(dst []uint16, src []byte, bits uint) error {
	var position uint
	for n := 0; n < len(dst); {
		if n, position = h.decodeShort(dst, src, n, position); n == len(dst) {
			break
		}
		if position >= bits {
			return errShort
		}
		place, length := h.search(bitsAt(src, position))
		switch position += length; {
		case length == 0 || place == h.run && n == 0:
			return errCode
		case place != h.run:
			dst[n], n = h.sorted[place], n+1
		default:
			times := int(bitsAt(src, position) >> 56)
			if position += 8; times > len(dst)-n {
				return errSize
			}
			for i, run, symbol := 0, dst[n:n+times], dst[n-1]; i < len(run); i++ {
				run[i] = symbol
			}
			n += times
		}
	}
	if position != bits {
		return errSize
	}
	return nil
}

// decodeShort goes on from symbol n for as long as the tables have the codes, and there is room.
func (h *huffman) decodeShort(dst []uint16, src []byte, n int, position uint) (int, uint) {
	const shift = 64 - shortBits
	// The next word is merged in below the bits at hand, so that loading it waits for no code.
	b, next, count := bitsAt(src, position), position/8+7, 56-position%8
	for n+4 <= len(dst) && next+8 <= uint(len(src)) {
		b, next, count = b|binary.BigEndian.Uint64(src[next:next+8])>>(count&63), next+(count^63)/8, count|56
		// That is enough for four short codes. A length of zero makes those after it zero too.
		four := (*[4]uint16)(dst[n : n+4])
		l0 := uint(h.lengths[b>>shift])
		four[0], b = h.symbols[b>>shift], b<<(l0&63)
		l1 := uint(h.lengths[b>>shift])
		four[1], b = h.symbols[b>>shift], b<<(l1&63)
		l2 := uint(h.lengths[b>>shift])
		four[2], b = h.symbols[b>>shift], b<<(l2&63)
		l3 := uint(h.lengths[b>>shift])
		four[3], b = h.symbols[b>>shift], b<<(l3&63)
		if count -= l0 + l1 + l2 + l3; l3 == 0 {
			n += int((l0+63)/64 + (l1+63)/64 + (l2+63)/64)
			break
		}
		n += 4
	}
	return n, 8*next - count
}

// search finds a code of any length, and returns its place in sorted. The length is zero if there is none.
func (h *huffman) search(b uint64) (place int, length uint) {
	length = 1
	if b>>(64-shortBits) < h.first[shortBits] {
		length = shortBits + 1
	}
	for ; length <= longestCode; length++ {
		if rank := b>>((64-length)&63) - h.first[length]; rank < uint64(h.count[length]) {
			return h.start[length] + int(rank), length
		}
	}
	return 0, 0
}
