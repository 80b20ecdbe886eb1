package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/lanes"
)

// A bc6hMode is one way of storing endpoints. The first has the full precision.
// The others are differences from it, unless they are as wide.
type bc6hMode struct {
	code, subsets, precision int
	widths                   [3]int // of the other endpoints' channels
	// layout names the bits after the code, as the specification does: r0 to r3
	// are the endpoints' reds, and of a range the right-hand bit comes first.
	layout string
}

// bc6hModes is in the order of rising precision.
var bc6hModes = []bc6hMode{
	{30, 2, 6, [3]int{6, 6, 6}, "r0[5:0] g3[4] b3[0] b3[1] b2[4] g0[5:0] g2[5] b2[5] b3[2] g2[4] b0[5:0] g3[5] b3[3] b3[5] b3[4] r1[5:0] g2[3:0] g1[5:0] g3[3:0] b1[5:0] b2[3:0] r2[5:0] r3[5:0]"},
	{1, 2, 7, [3]int{6, 6, 6}, "g2[5] g3[4] g3[5] r0[6:0] b3[0] b3[1] b2[4] g0[6:0] b2[5] b3[2] g2[4] b0[6:0] b3[3] b3[5] b3[4] r1[5:0] g2[3:0] g1[5:0] g3[3:0] b1[5:0] b2[3:0] r2[5:0] r3[5:0]"},
	{18, 2, 8, [3]int{6, 5, 5}, "r0[7:0] g3[4] b2[4] g0[7:0] b3[2] g2[4] b0[7:0] b3[3] b3[4] r1[5:0] g2[3:0] g1[4:0] b3[0] g3[3:0] b1[4:0] b3[1] b2[3:0] r2[5:0] r3[5:0]"},
	{22, 2, 8, [3]int{5, 6, 5}, "r0[7:0] b3[0] b2[4] g0[7:0] g2[5] g2[4] b0[7:0] g3[5] b3[4] r1[4:0] g3[4] g2[3:0] g1[5:0] g3[3:0] b1[4:0] b3[1] b2[3:0] r2[4:0] b3[2] r3[4:0] b3[3]"},
	{26, 2, 8, [3]int{5, 5, 6}, "r0[7:0] b3[1] b2[4] g0[7:0] b2[5] g2[4] b0[7:0] b3[5] b3[4] r1[4:0] g3[4] g2[3:0] g1[4:0] b3[0] g3[3:0] b1[5:0] b2[3:0] r2[4:0] b3[2] r3[4:0] b3[3]"},
	{14, 2, 9, [3]int{5, 5, 5}, "r0[8:0] b2[4] g0[8:0] g2[4] b0[8:0] b3[4] r1[4:0] g3[4] g2[3:0] g1[4:0] b3[0] g3[3:0] b1[4:0] b3[1] b2[3:0] r2[4:0] b3[2] r3[4:0] b3[3]"},
	{0, 2, 10, [3]int{5, 5, 5}, "g2[4] b2[4] b3[4] r0[9:0] g0[9:0] b0[9:0] r1[4:0] g3[4] g2[3:0] g1[4:0] b3[0] g3[3:0] b1[4:0] b3[1] b2[3:0] r2[4:0] b3[2] r3[4:0] b3[3]"},
	{2, 2, 11, [3]int{5, 4, 4}, "r0[9:0] g0[9:0] b0[9:0] r1[4:0] r0[10] g2[3:0] g1[3:0] g0[10] b3[0] g3[3:0] b1[3:0] b0[10] b3[1] b2[3:0] r2[4:0] b3[2] r3[4:0] b3[3]"},
	{6, 2, 11, [3]int{4, 5, 4}, "r0[9:0] g0[9:0] b0[9:0] r1[3:0] r0[10] g3[4] g2[3:0] g1[4:0] g0[10] g3[3:0] b1[3:0] b0[10] b3[1] b2[3:0] r2[3:0] b3[0] b3[2] r3[3:0] g2[4] b3[3]"},
	{10, 2, 11, [3]int{4, 4, 5}, "r0[9:0] g0[9:0] b0[9:0] r1[3:0] r0[10] b2[4] g2[3:0] g1[3:0] g0[10] b3[0] g3[3:0] b1[4:0] b0[10] b2[3:0] r2[3:0] b3[1] b3[2] r3[3:0] b3[4] b3[3]"},
	{3, 1, 10, [3]int{10, 10, 10}, "r0[9:0] g0[9:0] b0[9:0] r1[9:0] g1[9:0] b1[9:0]"},
	{7, 1, 11, [3]int{9, 9, 9}, "r0[9:0] g0[9:0] b0[9:0] r1[8:0] r0[10] g1[8:0] g0[10] b1[8:0] b0[10]"},
	{11, 1, 12, [3]int{8, 8, 8}, "r0[9:0] g0[9:0] b0[9:0] r1[7:0] r0[10:11] g1[7:0] g0[10:11] b1[7:0] b0[10:11]"},
	{15, 1, 16, [3]int{4, 4, 4}, "r0[9:0] g0[9:0] b0[9:0] r1[3:0] r0[10:15] g1[3:0] g0[10:15] b1[3:0] b0[10:15]"},
}

// With two subsets, the partition's number lies between endpoints and indices.
const bc6hPartitionAt = 77

func bc6hIndexBits(subsets int) int { return 5 - subsets }

func bc6hIndicesAt(subsets int) int { return 128 - 16*bc6hIndexBits(subsets) + subsets }

func (m bc6hMode) codeBits() int {
	if m.code < 2 {
		return 2
	}
	return 5
}

// places pairs each bit of the endpoints in a block with its place in six words.
// Word 3*s+c holds channel c of subset s, with an endpoint in each half.
func (m bc6hMode) places() (all [][2]int) {
	for _, field := range strings.Fields(m.layout) {
		var channel rune
		var end, last, bit int
		if n, err := fmt.Sscanf(field, "%c%d[%d:%d]", &channel, &end, &last, &bit); n == 3 {
			bit = last
		} else if err != nil {
			log.Fatalf("field %s: %v", field, err)
		}
		for ; ; bit += cmp.Compare(last, bit) {
			word := end/2*3 + strings.IndexRune("rgb", channel)
			all = append(all, [2]int{m.codeBits() + len(all), 32*word + end%2*16 + bit})
			if bit == last {
				break
			}
		}
	}
	return all
}

// shuffled returns a string of n words in which bit place[1-side] is bit
// place[side] of b. Bits that move alike move together.
func (b bitString) shuffled(n int, places [][2]int, side int) bitString {
	k := b[0].Kernel()
	masks := map[[3]int]int{}
	for _, place := range places {
		from, to := place[side], place[1-side]
		masks[[3]int{from / 32, to / 32, to%32 - from%32}] |= int(int32(1) << (to % 32))
	}
	out := zeroBits(k, n)
	for _, move := range slices.SortedFunc(maps.Keys(masks), func(a, b [3]int) int { return slices.Compare(a[:], b[:]) }) {
		x := b[move[0]].ShiftAllLeft(move[2] & 31)
		if move[2] < 0 {
			x = b[move[0]].ShiftAllRightUnsigned(-move[2])
		}
		out[move[1]] = out[move[1]].Or(x.And(k.Int(masks[move])))
	}
	return out
}

// A bc6hFormat is the precision and the three widths of a mode in each lane, as
// bytes, and whether the texture is signed. No two modes have the same bytes.
type bc6hFormat struct {
	word   lanes.Int32s
	signed lanes.Mask32s
}

func (m bc6hMode) format(k *lanes.Kernel) lanes.Int32s {
	return k.Int(m.precision | m.widths[0]<<8 | m.widths[1]<<16 | m.widths[2]<<24)
}

func signedParam(k *lanes.Kernel) lanes.Mask32s { return k.WordParam("signed").NotEqual(k.Int(0)) }

func (f bc6hFormat) precision() lanes.Int32s { return bitString{f.word}.field(0, 8) }

func (f bc6hFormat) width(c int) lanes.Int32s { return bitString{f.word}.field(8+8*c, 8) }

func (f bc6hFormat) hasDifferences() lanes.Mask32s { return f.width(0).Less(f.precision()) }

// largest returns the greatest magnitude of an endpoint, as stored and as expanded.
func (f bc6hFormat) largest() (stored, expanded lanes.Int32s) {
	k := f.word.Kernel()
	expanded = k.Int(0x7FFF).Merge(k.Int(0xFFFF), f.signed)
	return expanded.ShiftRight(k.Int(16).Sub(f.precision())), expanded
}

// expand widens an endpoint to 16 bits: to the middle of the values that it
// stands for, except that zero and the largest stay at the ends of the range.
func (f bc6hFormat) expand(x lanes.Int32s) lanes.Int32s {
	k, size := x.Kernel(), x.Abs()
	stored, expanded := f.largest()
	wide := size.Add(size).Add(k.Int(1)).ShiftLeft(k.Int(16).Sub(f.precision())).ShiftAllRight(1)
	wide = expanded.Max(size).Merge(wide.Masked(size.Greater(k.Int(0))), size.GreaterEqual(stored))
	return wide.Neg().Merge(wide, x.Less(k.Int(0)))
}

func init() {
	files["bc6h"] = func(f *lanes.File) {
		f.PaddedKernel("decodeBC6H", "decodes blocks of any mode.", decodeBC6H)
		shaders.Also(f, func() {
			f.PaddedKernel("startBC6H", "fills the work record.", startBC6H)
			f.PaddedKernel("rankBC6HHalves", "predicts the errors of the partitions.", rankBC6H)
			for i, name := range []string{"tryBC6HWhole", "tryBC6HHalves"} {
				f.PaddedKernel(name, "replaces the blocks that these modes encode better.", func(k *lanes.Kernel) { tryBC6H(k, i+1) })
			}
		})
	}
}
