package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// readBC6H returns the blocks' formats and the six words of their endpoints'
// fields. The reserved modes leave the fields zero, and so decode to black.
func readBC6H(b bitString) (format lanes.Int32s, fields bitString) {
	k := b[0].Kernel()
	formats, words := lanes.NewVar(bc6hModes[0].format(k)), kit.NewVars(zeroBits(k, 6))
	for _, m := range bc6hModes {
		k.Where(b.field(0, m.codeBits()).Equal(k.Int(m.code)), func() {
			formats.Set(m.format(k))
			words.Set(b.shuffled(3*m.subsets, m.places(), 0))
		})
	}
	return formats.Get(), words.Get()
}

// endpoints returns a channel of a subset's expanded endpoints, in the halves of a word.
func (f bc6hFormat) endpoints(fields bitString, s, c int) lanes.Int32s {
	k := f.word.Kernel()
	spare, unused := k.Int(32).Sub(f.precision()), k.Int(32).Sub(f.width(c))
	ends := kit.Build(2, func(e int) lanes.Int32s {
		x := fields[c]
		if s+e > 0 {
			x = fields[3*s+c].ShiftAllRight(16 * e).ShiftLeft(unused).ShiftRight(unused).Add(x.Masked(f.hasDifferences()))
		}
		x = x.ShiftLeft(spare)
		return f.expand(x.ShiftRight(spare).Merge(x.ShiftRightUnsigned(spare), f.signed))
	})
	return weave(ends[0], ends[1])[0]
}

// toHalves scales two interpolated values to half floats. As in Direct3D, a
// negative value that scales to zero gives +0.
func toHalves(x lanes.Int32s, signed lanes.Mask32s) lanes.Int32s {
	k := x.Kernel()
	sign := x.AsInt16s().ShiftAllRight(15).And(k.Int(-1).Masked(signed).AsInt16s())
	scale := k.Int(0xF800F800).Merge(k.Int(0x7C007C00), signed).AsInt16s() // 31/32 or 31/64
	size := x.AsInt16s().Xor(sign).Sub(sign).MulHighUnsigned(scale)
	return size.Or(size.Add(k.Int16(0x7FFF)).And(sign).And(k.Int16(-0x8000))).AsInt32s()
}

func decodeBC6H(k *lanes.Kernel) {
	rows := k.OutRows("texels", lanes.Byte, 32, 4)
	b := bitString(k.In("blocks", lanes.Byte, 16).LoadInterleaved(4))
	signed := signedParam(k)
	word, fields := readBC6H(b)
	f := bc6hFormat{word, signed}

	two := b.field(0, 2).NotEqual(k.Int(3))
	either := func(property func(subsets int) int) lanes.Int32s {
		return k.Int(property(2)).Merge(k.Int(property(1)), two)
	}
	p := shapeOf(b.field(bc6hPartitionAt, 5).Lookup(shapeWords(2, 1)[:32]).Masked(two))
	at, indexBits := either(bc6hIndicesAt), either(bc6hIndexBits)
	weights := bitString{b.from(at, 64, 95), b.from(at.Add(k.Int(32)), 96, 127)}.expandIndices(p, indexBits).pairWeights(indexBits)

	// The multiply is signed, so unsigned endpoints go through it less 0x8000.
	bias := k.Int(0).Merge(k.Int(0x80008000), signed)
	for y, row := range rows {
		var words []lanes.Int32s
		for i := 4 * y; i < 4*y+4; i++ {
			second := p.members[0].ShiftAllLeft(31 - i%8 - i/8*16).Less(k.Int(0))
			weight := weights[i%8].AsUint8s().Shuffle(i/8*2, -1, i/8*2, -1).AsInt16s()
			shares := weight.Mul(k.Int16Pair(-1, 1)).Add(k.Int16Pair(64, 0))
			x := kit.Build(3, func(c int) lanes.Int32s {
				ends := f.endpoints(fields, 1, c).Xor(bias).Merge(f.endpoints(fields, 0, c).Xor(bias), second)
				return ends.AsInt16s().DotProductPairs(shares).Add(k.Int(32)).ShiftAllRight(6)
			})
			rg := weave(x[0], x[1])[0]
			const one = 0x3C00 << 16
			words = append(words, toHalves(rg.Xor(bias), signed), toHalves(x[2].Xor(bias), signed).BitSelect(k.Int(one), k.Int(0xFFFF)))
		}
		row.StoreInterleaved(words...)
	}
}
