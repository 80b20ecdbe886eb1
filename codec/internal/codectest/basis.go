package codectest

import (
	"encoding/binary"
	"slices"
)

// Bits packs fields, each a value and then a length, from the lowest bit.
func Bits(fields ...[]int) []byte {
	var data []byte
	at := 0
	for field := range slices.Chunk(slices.Concat(fields...), 2) {
		for i := range field[1] {
			if at%8 == 0 {
				data = append(data, 0)
			}
			data[at/8], at = data[at/8]|byte(field[0]>>i&1<<(at%8)), at+1
		}
	}
	return data
}

// code spells a Huffman table in which one symbol, or two, have one bit. The lengths 0 and 1 have one bit too.
func code(symbols ...int) []int {
	fields := []int{slices.Max(symbols) + 1, 14, 19, 5, 0, 12, 1, 3, 0, 39, 1, 3}
	for symbol := range slices.Max(symbols) + 1 {
		if fields = append(fields, 0, 1); slices.Contains(symbols, symbol) {
			fields[len(fields)-2] = 1
		}
	}
	return fields
}

// BasisLZ spells out what its slices share, by the specification: the grey endpoints 17 and 18, the selectors
// of shade 2 and of shade 3, and codes of one bit for two ways, two distances and two selectors.
func BasisLZ(ways [2]int) (endpoints, selectors, tables []byte) {
	return Bits(code(1), code(1), code(1), code(0), []int{1, 1, 0, 4}),
		Bits([]int{4, 3, 0xAAAA, 16, 0xAAAA, 16, 0xFFFF, 16, 0xFFFF, 16}),
		Bits(code(ways[:]...), code(0, 1), code(0, 1), code(0), []int{64, 13})
}

// The opaque ETC1S blocks that have the first endpoint and selector of [BasisLZ], and the second of each.
const (
	FirstPair  = "\x88\x88\x88\x02\x00\x00\x00\x00" + opaque
	SecondPair = "\x90\x90\x90\x02\x00\x00\xFF\xFF" + opaque
	opaque     = "\xF8\xF8\xF8\x02\x00\x00\x00\x00"
)

// SealBasis gives a .basis file its length and its two checksums, in place.
func SealBasis(file []byte) []byte {
	const headerSize = 77
	genibus := func(data []byte) uint16 {
		register := uint16(0xFFFF)
		for i := range 8 * len(data) {
			register = register<<1 ^ (register>>15^uint16(data[i/8]>>(7-i%8)&1))*0x1021
		}
		return ^register
	}
	if le := binary.LittleEndian; len(file) >= headerSize {
		le.PutUint32(file[8:], uint32(len(file)-headerSize))
		le.PutUint16(file[12:], genibus(file[headerSize:]))
		le.PutUint16(file[6:], genibus(file[8:headerSize]))
	}
	return file
}
