package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A block is 64 bits, which are stored from the highest byte.
type block struct{ high, low lanes.Int32s }

func swapBytes(x lanes.Int32s) lanes.Int32s { return x.AsUint8s().Shuffle(3, 2, 1, 0).AsInt32s() }

func blockOf(stored []lanes.Int32s) block { return block{swapBytes(stored[0]), swapBytes(stored[1])} }

func (b block) store(p lanes.Ptr) { p.StoreInterleaved(swapBytes(b.high), swapBytes(b.low)) }

// merge returns b where the mask is set, and other elsewhere.
func (b block) merge(other block, mask lanes.Mask32s) block {
	return block{b.high.Merge(other.high, mask), b.low.Merge(other.low, mask)}
}

func (b block) bit(n int) lanes.Mask32s {
	word := b.low
	if n >= 32 {
		word = b.high
	}
	return shiftLeft(word, 31-n%32).Less(word.Kernel().Int(0))
}

// A field is where a number's bits lie in a block: runs from a high bit to a low one,
// the most significant run first.
type field [][2]int

// The bits and fields of the colour modes.
const flipBit, diffBit = 32, 33 // with punch-through alpha, diffBit says "opaque"

var (
	tableFields = [2]field{{{39, 37}}, {{36, 34}}}

	tColors   = [2][]field{{{{60, 59}, {57, 56}}, {{55, 52}}, {{51, 48}}}, {{{47, 44}}, {{43, 40}}, {{39, 36}}}}
	tDistance = field{{35, 34}, {32, 32}}
	hColors   = [2][]field{{{{62, 59}}, {{58, 56}, {52, 52}}, {{51, 51}, {49, 47}}}, {{{46, 43}}, {{42, 39}}, {{38, 35}}}}
	hDistance = field{{34, 34}, {32, 32}} // its two high bits; the order of the colours gives the third

	// planarCorners has, for each channel, the origin and the horizontal and vertical corners.
	planarCorners = [3][]field{
		{{{62, 57}}, {{38, 34}, {32, 32}}, {{18, 13}}},
		{{{56, 56}, {54, 49}}, {{31, 25}}, {{12, 6}}},
		{{{48, 48}, {44, 43}, {41, 39}}, {{24, 19}}, {{5, 0}}},
	}
	planarBits = [3]int{6, 7, 6}
)

// runs calls f with each run's word, its lowest bit there, the same bit's place in
// the number, and a mask of as many bits as the run has.
func (b *block) runs(of field, f func(word *lanes.Int32s, at, place, mask int)) {
	place := 0
	for i := len(of) - 1; i >= 0; i-- {
		word, bits := &b.low, of[i][0]-of[i][1]+1
		if of[i][1] >= 32 {
			word = &b.high
		}
		f(word, of[i][1]%32, place, 1<<bits-1)
		place += bits
	}
}

// get returns fields, one in each byte.
func (b block) get(fields ...field) lanes.Uint8s {
	var parts []lanes.Int32s
	for i, of := range fields {
		b.runs(of, func(word *lanes.Int32s, at, place, mask int) {
			parts = append(parts, shiftLeft(*word, 8*i+place-at).And(word.Kernel().Int(mask<<(8*i+place))))
		})
	}
	return reduce(len(parts), lanes.Int32s.Or, func(i int) lanes.Int32s { return parts[i] }).AsUint8s()
}

// put is the reverse of get, for fields that are zero.
func (b *block) put(values lanes.Uint8s, fields ...field) {
	for i, of := range fields {
		b.runs(of, func(word *lanes.Int32s, at, place, mask int) {
			*word = word.Or(shiftLeft(values.AsInt32s(), at-8*i-place).And(word.Kernel().Int(mask << at)))
		})
	}
}

// overflow selects the mode that the sum of channel c's five bits and its three
// selects by leaving 0..31: T for red, H for green, planar for blue. It sets the
// bits that the mode leaves free for that, and for the channels before c to stay inside.
func (b *block) overflow(c int) {
	k := b.high.Kernel()
	for earlier := range c {
		at := 24 - 8*earlier
		b.high = b.high.Or(b.high.And(k.Int(4 << at)).ShiftAllLeft(5)) // a negative difference gets a base of 16 or more
	}
	at := 24 - 8*c
	sum := shiftLeft(b.high, -at).And(k.Int(3)).Add(shiftLeft(b.high, -at-3).And(k.Int(3)))
	b.high = b.high.Or(k.Int(0xE0<<at).Merge(k.Int(4<<at), sum.Greater(k.Int(3))))
}

// flagBit returns a bit of the high word, set where the mask is.
func flagBit(k *lanes.Kernel, n int, mask lanes.Mask32s) lanes.Int32s {
	return k.Int(1 << (n - 32)).Masked(mask)
}

// indexBit returns the place of the low bit of the index of texel i, counted row by
// row. The high bit is 16 above it.
func indexBit(i int) int { return i%4*4 + i/4 }

// inHalves returns, for texel i, what its half of the block has. A flipped block's
// halves lie one above the other.
func inHalves(i int, flipped lanes.Mask32s, first, second lanes.Uint8s) lanes.Uint8s {
	switch right, lower := i%4 >= 2, i/4 >= 2; {
	case right && lower:
		return second
	case right:
		return either(flipped, first, second)
	case lower:
		return either(flipped, second, first)
	}
	return first
}

// packHalves returns a block of the individual or the differential mode. Each half's
// codes are red, green, blue and its table.
func packHalves(first, second lanes.Uint8s, individual, flipped, holey lanes.Mask32s, indices lanes.Int32s) block {
	k := indices.Kernel()
	rgb := func(x lanes.Uint8s) lanes.Int32s { return x.Shuffle(-1, 2, 1, 0).AsInt32s() }
	apart := rgb(first).ShiftAllLeft(4).Or(rgb(second))
	near := rgb(first).ShiftAllLeft(3).Or(rgb(second.Sub(first).And(k.Uint8(7))))
	flags := flagBit(k, flipBit, flipped).Or(flagBit(k, diffBit, individual.Or(holey).Not()))
	b := block{apart.Merge(near, individual).Or(flags), indices}
	b.put(kit.JoinBytes(kit.ByteOf(first, 3), kit.ByteOf(second, 3)).AsUint8s(), tableFields[:]...)
	return b
}

// packPlanar returns a planar block, given the three corners' codes in each channel.
func packPlanar(corners []lanes.Uint8s) block {
	k := corners[0].Kernel()
	b := block{k.Int(1 << (diffBit - 32)), k.Int(0)}
	for c, codes := range corners {
		b.put(codes, planarCorners[c]...)
	}
	b.overflow(2)
	return b
}
