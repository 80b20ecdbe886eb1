// Package codebook holds what the ETC1S encoder and the BasisLZ coder must agree on: the
// two kinds of entry, how they make a block, the order of endpoints, and the history of selectors.
package codebook

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/etcspec"
)

// MaxEntries bounds either codebook. A Huffman table has under 16384 symbols, some of which
// are not entries, and this is the most that Basis Universal's own encoder writes.
const MaxEntries = 16128

// An Endpoint is five bits each of red, green and blue, from the lowest, and the number of a table.
type Endpoint uint32

// Endpoints is how many there are.
const Endpoints = 1 << 18

// NewEndpoint returns the endpoint with a base colour and a table.
func NewEndpoint(base [3]int, table int) Endpoint {
	return Endpoint(base[0] | base[1]<<5 | base[2]<<10 | table<<15)
}

// Base returns a channel of the base colour, from 0 to 31.
func (e Endpoint) Base(channel int) int { return int(e >> (5 * channel) & 31) }

// Table returns the number of the table of modifiers.
func (e Endpoint) Table() int { return int(e >> 15 & 7) }

// IsGrey reports whether the channels are equal.
func (e Endpoint) IsGrey() bool { return e.Base(0) == e.Base(1) && e.Base(1) == e.Base(2) }

// Shades returns the four values of a channel, in rising order.
func (e Endpoint) Shades(channel int) *[4]uint8 { return &Shades[e.Table()][e.Base(channel)] }

// Shades holds the four values of a channel, by table and base.
var Shades = func() (all [8][32][4]uint8) {
	for table := range all {
		small, large := etcspec.SmallModifiers[table], etcspec.LargeModifiers[table]
		for base := range 32 {
			for i, modifier := range [...]int{-large, -small, small, large} {
				all[table][base][i] = uint8(min(max(base<<3|base>>2+modifier, 0), 255))
			}
		}
	}
	return all
}()

// A Selector picks a shade for each texel, with two bits each, row by row from the lowest.
type Selector uint32

// Shade returns the shade of a texel, from 0 to 3.
func (s Selector) Shade(texel int) int { return int(s >> (2 * texel) & 3) }

// An ETC1 block is two words, here read as little-endian: an endpoint's and a selector's.

// Word returns the first word of a block: differential, with no difference and one table.
func (e Endpoint) Word() uint32 {
	const differential = 2
	return uint32(e.Base(0)<<3 | e.Base(1)<<11 | e.Base(2)<<19 | (e.Table()<<5|e.Table()<<2|differential)<<24)
}

// EndpointOf is the inverse of [Endpoint.Word].
func EndpointOf(word uint32) Endpoint {
	return Endpoint(word>>3&31 | word>>11&31<<5 | word>>19&31<<10 | word>>29<<15)
}

// Word returns the second word of a block, which has a plane of signs and one of sizes, column by column.
func (s Selector) Word() uint32 {
	return spread[0][uint8(s)] | spread[1][uint8(s>>8)] | spread[2][uint8(s>>16)] | spread[3][s>>24]
}

var spread = func() (rows [4][256]uint32) {
	for y := range rows {
		for row := range 256 {
			var word uint32
			for x := range 4 {
				word |= [...]uint32{1<<16 | 1, 1 << 16, 0, 1}[Selector(row).Shade(x)] << (4*x + y)
			}
			rows[y][row] = bits.ReverseBytes32(word)
		}
	}
	return rows
}()

// SelectorOf is the inverse of [Selector.Word].
func SelectorOf(word uint32) (s Selector) {
	word = bits.ReverseBytes32(word)
	for texel := range 16 {
		at := texel%4*4 + texel/4
		negative, large := word>>(16+at)&1, word>>at&1
		s |= Selector((negative^1)<<1|(negative^large)) << (2 * texel)
	}
	return s
}

// Opaque is the block, as one little-endian number, that is the alpha of a texture without any.
const Opaque uint64 = 0x02F8F8F8
