package lanes

import (
	"math"
	"math/bits"
)

// This file moves data between lanes, for targets that have several. A quad is
// four neighbouring lanes: 128 bits, within which moves are cheap.

// shuffleBytes gives byte i the byte from(i) of its own quad, or zero for -1.
func (k *Kernel) shuffleBytes(v *value, from func(i int) int) *value {
	return k.op(pickBytes, v, k.constantBytes(from))
}

// shuffleQuads gives lane i of each quad that quad's lane from[i].
func (k *Kernel) shuffleQuads(v *value, from [4]int) *value {
	if !k.has(shuffleQuads) {
		return k.permute(v, func(i int) int { return from[i] })
	}
	return k.opWith(shuffleQuads, []int{from[0] | from[1]<<2 | from[2]<<4 | from[3]<<6}, v)
}

// permute gives lane i the lane from(i).
func (k *Kernel) permute(v *value, from func(i int) int) *value {
	if !k.has(pickFromOne) {
		return k.shuffleBytes(v, func(i int) int { return 4*from(i/4) + i%4 })
	}
	return k.pickLanes([]*value{v}, k.indices(from))
}

func (k *Kernel) indices(f func(i int) int) Int32s {
	return Int32s{k.constant(func(i int) uint32 { return uint32(f(i)) })}
}

// pickLanes gives lane i the word index[i] of a table held in a power of two
// of vectors. The index wraps.
func (k *Kernel) pickLanes(table []*value, index Int32s) *value {
	switch {
	case !k.has(pickFromOne):
		at := index.And(k.Int(4*len(table) - 1)).Mul(k.Int(0x04040404)).Add(k.Int(0x03020100)).AsUint8s()
		result := k.op(pickBytes, table[0], at.v)
		for i, part := range table[1:] {
			result = k.op(pickBytesOver, result, part, at.Sub(k.Uint8(16*(i+1))).v)
		}
		return result
	case len(table) == 1:
		return k.op(pickFromOne, table[0], index.v)
	case len(table) == 2 && k.has(pickFromTwo):
		return k.op(pickFromTwo, table[0], table[1], index.v)
	}
	half := len(table) / 2
	low, high := k.pickLanes(table[:half], index), k.pickLanes(table[half:], index)
	bit := half * k.Lanes()
	if k.has(blendBySign) {
		return k.op(blendBySign, high, low, index.ShiftAllLeft(bits.LeadingZeros32(uint32(bit))).v)
	}
	return Int32s{high}.Merge(Int32s{low}, compare[Int32s](shareBits, index.v, k.Int(bit).v)).v
}

// blendQuads takes from x the lanes of each quad that the bits of which name, and the rest from y.
func (k *Kernel) blendQuads(x, y *value, which int) *value {
	if k.has(blendQuads) {
		return k.opWith(blendQuads, []int{which * 0x11}, x, y)
	}
	return Int32s{x}.BitSelect(Int32s{y}, k.indices(func(i int) int { return -(which >> (i % 4) & 1) })).v
}

// zip alternates the lanes of x's and y's quads.
func (k *Kernel) zip(x, y *value) (low, high *value) { return k.op(zipLow, x, y), k.op(zipHigh, x, y) }

// unzip is the inverse of zip.
func (k *Kernel) unzip(low, high *value) (x, y *value) {
	return k.op(unzipEven, low, high), k.op(unzipOdd, low, high)
}

// transposeQuads transposes the 4x4 matrices that the quads of four vectors make.
func (k *Kernel) transposeQuads(v []*value) []*value {
	a, b := k.zip(v[0], v[2])
	c, d := k.zip(v[1], v[3])
	out := make([]*value, 4)
	out[0], out[1] = k.zip(a, c)
	out[2], out[3] = k.zip(b, d)
	return out
}

// narrow packs the low size bytes of each lane at the start of a vector.
func (x Int32s) narrow(size int) *value {
	k := x.v.k
	switch {
	case size == 2 && x.v.packed != nil:
		return x.v.packed
	case size == 2 && k.has(narrowToHalves):
		return k.op(narrowToHalves, x.v)
	}
	quads := k.shuffleBytes(x.v, func(i int) int { return min(i%16/size*4+i%16%size, 15) })
	if k.lanes == 4 {
		return quads
	}
	return k.permute(quads, func(i int) int { return i/size*4 + i%size })
}

// Lookup returns table[x]. The table is padded with zeros to a power of two, and x wraps.
func (x Int32s) Lookup(table []int) Int32s { return x.lookup(intWords(table)) }

// LookupFloat is Lookup for a table of floats.
func (x Int32s) LookupFloat(table []float32) Float32s {
	return x.lookup(floatWords(table)).AsFloat32s()
}

// permutedTableVectors is the size of table up to which permutes beat a gather.
const permutedTableVectors = 8

func (x Int32s) lookup(words []uint32) Int32s {
	k := x.v.k
	size := 1 << bits.Len(uint(len(words)-1))
	words = append(words, make([]uint32, size-len(words))...)
	if k.has(lookUpWord) {
		return Int32s{k.pure(vectorClass, instruction{op: lookUpWord, args: []*value{x.v}, n: []int{size - 1}, name: k.file.table(words)})}
	}
	if size > permutedTableVectors*k.Lanes() {
		return k.table(words).Gather(x.And(k.Int(size - 1)))
	}
	table := make([]*value, max(1, size/k.Lanes()))
	for j := range table {
		table[j] = k.constant(func(i int) uint32 { return words[(j*k.Lanes()+i)%size] })
	}
	return Int32s{k.pickLanes(table, x)}
}

func intWords(table []int) []uint32 {
	words := make([]uint32, len(table))
	for i, n := range table {
		words[i] = uint32(n)
	}
	return words
}

func floatWords(table []float32) []uint32 {
	words := make([]uint32, len(table))
	for i, f := range table {
		words[i] = math.Float32bits(f)
	}
	return words
}
