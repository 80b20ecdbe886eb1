package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// bc7Blocks is a block in each lane. Every lane looks the layout of its own mode
// up, so a mix of modes costs no more than one.
type bc7Blocks struct {
	bits bitString
	mode lanes.Int32s
}

func readBC7(bits bitString) bc7Blocks {
	k := bits[0].Kernel()
	// The reserved mode decodes to zeros, as does mode 6 with no other bit set.
	valid := bits[0].ShiftAllLeft(24).NotEqual(k.Int(0))
	bits = bits.combine(bitString{k.Int(1 << 6), k.Int(0), k.Int(0), k.Int(0)},
		func(x, y lanes.Int32s) lanes.Int32s { return x.Merge(y, valid) })
	lowest := bits[0].And(bits[0].Neg()).ConvertToFloat32()
	return bc7Blocks{bits, lowest.AsInt32s().ShiftAllRight(23).Sub(k.Int(127))}
}

// get returns a property of each lane's mode.
func (b bc7Blocks) get(property func(bc7Mode) int) lanes.Int32s {
	return b.mode.Lookup(kit.Each(bc7Modes, property))
}

// from returns 32 bits from a position that depends on the mode.
func (b bc7Blocks) from(position func(bc7Mode) int) lanes.Int32s {
	return b.bits.fromOneOf(b.mode, kit.Each(bc7Modes, position))
}

// choice returns the bits after the mode, cut to a width that depends on it.
func (b bc7Blocks) choice(width func(bc7Mode) int) lanes.Int32s {
	return b.bits[0].ShiftAllRightUnsigned(1).ShiftRightUnsigned(b.mode).And(b.get(func(m bc7Mode) int { return 1<<width(m) - 1 }))
}

func (b bc7Blocks) shape() shape {
	k := b.mode.Kernel()
	// Zeros stand for one subset, and for the third of two.
	table := slices.Concat(make([]int, 64), shapeWords(2, 1), shapeWords(3, 1))
	number := b.choice(func(m bc7Mode) int { return m.partition })
	page := b.get(func(m bc7Mode) int { return 64 * (m.subsets - 1) })
	third, three := lanes.NewVar(k.Int(0)), page.Greater(k.Int(64))
	k.Where(three, func() { third.Set(number.Lookup(shapeWords(3, 2))) })
	return shapeOf(number.Add(page).Lookup(table), third.Get())
}

// endpoints returns a channel of a subset's two endpoints as bytes, in both halves of the word.
func (b bc7Blocks) endpoints(s, c int) lanes.Int16s {
	// pair moves two fields, a stride apart, to the top bits of the two halves.
	pair := func(x lanes.Int32s, skip, stride, width func(bc7Mode) int, below func(bc7Mode) int) lanes.Int32s {
		if s > 0 {
			x = x.ShiftRightUnsigned(b.get(func(m bc7Mode) int { return s * skip(m) }))
		}
		mask := func(m bc7Mode) int { return (1<<width(m) - 1) << (16 - below(m) - width(m)) }
		low := x.ShiftLeft(b.get(func(m bc7Mode) int { return 16 - below(m) - width(m) })).And(b.get(mask))
		high := x.ShiftLeft(b.get(func(m bc7Mode) int { return 32 - below(m) - width(m) - stride(m) }))
		return high.And(b.get(func(m bc7Mode) int { return mask(m) << 16 })).Or(low)
	}
	width := func(m bc7Mode) int { return m.channelBits(c) }
	x := pair(b.from(func(m bc7Mode) int { return m.channelAt(c) }),
		func(m bc7Mode) int { return 2 * width(m) }, width, width, func(bc7Mode) int { return 0 })
	x = x.Or(pair(b.from(func(m bc7Mode) int { return m.channelAt(4) }),
		func(m bc7Mode) int { return m.pBits }, func(m bc7Mode) int { return m.pBits / 2 },
		func(m bc7Mode) int { return min(m.pBits, 1) }, func(m bc7Mode) int { return m.color }))
	x = x.Or(x.ShiftRightUnsigned(b.get(func(m bc7Mode) int { return m.precision(c) })))
	if c == 3 {
		x = x.Or(b.get(func(m bc7Mode) int { return min(m.alpha, 1) - 1 })) // all ones without alpha
	}
	return x.AsUint8s().Shuffle(1, 3, 1, 3).AsInt16s()
}

// weights returns the weights of colour and of alpha for each pair of texels.
func (b bc7Blocks) weights(p shape) (color, alpha plane) {
	k := b.mode.Kernel()
	bits := b.get(func(m bc7Mode) int { return m.index })
	last := bitString{b.from(bc7Mode.indicesAt), b.from(func(m bc7Mode) int { return m.indicesAt() + 32 })}.expandIndices(p, bits)

	rotates := b.get(func(m bc7Mode) int { return m.rotation }).Greater(k.Int(0))
	first := b.bits.field(bc7Modes[4].firstIndicesAt(), 31).Merge(b.bits.field(bc7Modes[5].firstIndicesAt(), 31), b.mode.Equal(k.Int(4)))
	first = first.Add(first.AndNot(k.Int(1)))
	selected := b.choice(func(m bc7Mode) int { return m.rotation + m.selection }).Greater(k.Int(3))
	weights := func(takesFirst lanes.Mask32s) plane {
		return bitString{first.Merge(last[0], takesFirst), last[1]}.pairWeights(k.Int(2).Merge(bits, takesFirst))
	}
	return weights(rotates.AndNot(selected)), weights(selected)
}

func decodeBC7(k *lanes.Kernel) {
	rows := k.OutRows("texels", lanes.Byte, 16, 4)
	b := readBC7(k.In("blocks", lanes.Byte, 16).LoadInterleaved(4))
	p := b.shape()
	colorWeights, alphaWeights := b.weights(p)
	rotation := b.choice(func(m bc7Mode) int { return m.rotation })
	order := rotation.Lookup([]int{0x03020100, 0x00020103, 0x01020300, 0x02030100}).AsUint8s()

	var texels [16]lanes.Int32s
	for j := range planeLen {
		channels := kit.Build(4, func(c int) lanes.Int16s {
			ends, weight := b.endpoints(1, c).Merge(b.endpoints(0, c), pairMask(p.members[0], j)), alphaWeights[j]
			if c < 3 { // no mode has both alpha and a third subset
				ends, weight = b.endpoints(2, c).Merge(ends, pairMask(p.members[1], j)), colorWeights[j]
			}
			shares := weight.Mul(k.Int16(255)).Add(k.Int16(64)) // the bytes 64-weight and weight
			return ends.AsUint8s().DotProductPairsSaturated(shares.AsUint8s()).MulHighRounded(k.Int16(1 << 9))
		})
		pair := weave(channels[0].Or(channels[1].ShiftAllLeft(8)).AsInt32s(), channels[2].Or(channels[3].ShiftAllLeft(8)).AsInt32s())
		texels[j], texels[j+8] = pair[0].AsUint8s().Pick(order).AsInt32s(), pair[1].AsUint8s().Pick(order).AsInt32s()
		if j%4 == 3 {
			rows[j/4].StoreInterleaved(texels[j-3 : j+1]...)
			rows[j/4+2].StoreInterleaved(texels[j+5 : j+9]...)
		}
	}
}
