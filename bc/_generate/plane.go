package main

import (
	"fmt"
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A plane holds a 16-bit number for each texel of a block. Element j has texel
// j in its low half and texel j+8 in its high half.
type plane []lanes.Int16s

const planeLen = 8

func newPlane(f func(j int) lanes.Int16s) plane { return kit.Build(planeLen, f) }

// splitPlanes returns a plane for each channel, given the words of four rows
// of texels that have a byte a channel.
func splitPlanes(rows [][]lanes.Int32s) []plane {
	channels := len(rows[0])
	planes := make([]plane, channels)
	next := 0
	for y := range 2 {
		for i := range channels {
			for _, pair := range weave(rows[y][i], rows[y+2][i]) {
				bytes := pair.AsInt16s()
				for _, x := range []lanes.Int16s{bytes.And(pair.Kernel().Int16(0xFF)), bytes.ShiftAllRightUnsigned(8)} {
					planes[next] = append(planes[next], x)
					next = (next + 1) % channels
				}
			}
		}
	}
	return planes
}

// weave returns the low halves of a and b together, and then their high halves.
func weave(a, b lanes.Int32s) []lanes.Int32s {
	low := a.Kernel().Int(0xFFFF)
	return []lanes.Int32s{a.BitSelect(b.ShiftAllLeft(16), low), a.ShiftAllRightUnsigned(16).BitSelect(b, low)}
}

func turnHalves(x lanes.Int16s) lanes.Int16s { return x.AsUint8s().Shuffle(2, 3, 0, 1).AsInt16s() }

// sum returns the sum of a plane whose halves each sum to under 32768.
func (p plane) sum() lanes.Float32s {
	return kit.Fold(p, lanes.Int16s.Add).DotProductPairs(p[0].Kernel().Int16(1)).ConvertToFloat32()
}

func (p plane) dot(q plane) lanes.Int32s {
	sum := p[0].DotProductPairs(q[0])
	for j := 1; j < planeLen; j++ {
		sum = sum.Add(p[j].DotProductPairs(q[j]))
	}
	return sum
}

// extreme returns the least or greatest value, as pick is Min or Max.
func (p plane) extreme(pick func(a, b lanes.Int16s) lanes.Int16s) lanes.Float32s {
	x := kit.Fold(p, pick)
	return pick(x, turnHalves(x)).AsInt32s().ShiftAllRight(16).ConvertToFloat32()
}

// packBits joins fields of a number of bits, the first one lowest.
func packBits(fields []lanes.Int16s, bits int) lanes.Int16s {
	return kit.Fold(kit.Build(len(fields), func(j int) lanes.Int16s {
		if j == 0 {
			return fields[0]
		}
		return fields[j].ShiftAllLeft(j * bits)
	}), lanes.Int16s.Or)
}

// spreadBits returns four fields of a number of bits, from a bit offset of a
// word, each in a byte. They must lie within two bytes.
func spreadBits(word lanes.Int32s, offset, bits int) lanes.Uint8s {
	k, first := word.Kernel(), offset/8
	x := word.AsUint8s().Shuffle(first, first+1, first, first+1).AsInt16s()
	toTop := func(field int) int { return 1 << (16 - offset%8 - (field+1)*bits) }
	even := x.Mul(k.Int16Pair(toTop(0), toTop(2))).ShiftAllRightUnsigned(16 - bits)
	odd := x.Mul(k.Int16Pair(toTop(1), toTop(3))).ShiftAllRightUnsigned(16 - bits)
	return even.Or(odd.ShiftAllLeft(8)).AsUint8s()
}

// rescaling returns two factors that turn x in 0..from into 0..to, rounded to
// nearest with ties upward: multiply by the first, then MulHighRounded by the second.
func rescaling(from, to int) (first, second int) {
	for first = 1; from*first < 1<<15; first++ {
		near := to << 15 / (from * first)
		for second = near; second <= min(near+1, math.MaxInt16); second++ {
			exact := true
			for x := 0; x <= from && exact; x++ {
				exact = (x*first*second+1<<14)>>15 == (2*x*to+from)/(2*from)
			}
			if exact {
				return first, second
			}
		}
	}
	panic(fmt.Sprintf("cannot rescale %d to %d in 16 bits", from, to))
}

func rescale(x lanes.Int16s, from, to int) lanes.Int16s {
	first, second := rescaling(from, to)
	return x.Mul(x.Kernel().Int16(first)).MulHighRounded(x.Kernel().Int16(second))
}
