package main

import (
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A record has a block mode and a choice, as halves; the range of weights, their number and bits, and the range of
// endpoints; a half with a nibble for each partition's endpoint mode, and the numbers of partitions and planes;
// and then the endpoint values and the weights, a byte each.
const (
	valueWords  = 5
	recordWords = 3 + valueWords + spec.MaxWeights/4
)

func packBlocks(k *lanes.Kernel) {
	work, out, record := declareWork(k), k.Out("blocks", lanes.Byte, 16), k.Buffer("records", lanes.Byte)
	offsets := k.In("offsets", lanes.Int32, 4)
	quad := func(i lanes.Scalar) []ints { return record.Add(i.Times(16)).LoadScattered(offsets) }
	head := quad(k.Scalar(0))
	blockMode, choice := bitField(head[0], 0, 16), bitField(head[0], 16, 16)
	byteOf := func(word, i int) ints { return bitField(head[word], 8*i, 8) }
	weightRange, weights, weightBits, endpointRange := byteOf(1, 0), byteOf(1, 1), byteOf(1, 2), byteOf(1, 3)
	modes, partitions, dual := bitField(head[2], 0, 16), byteOf(2, 2), is(byteOf(2, 3), 2)

	// "Color Endpoint Mode": mixed modes are stored as a class and two low bits each.
	values, first, least, mixed := k.Int(0), bitField(modes, 0, 4), k.Int(2), above(modes, mayMix-1)
	for p := range 3 {
		mode := bitField(modes, 4*p, 4).Merge(first, above(partitions, p))
		values = values.Add(pairCount(mode).ShiftAllLeft(1).Masked(above(partitions, p)))
		least = least.Min(mode.ShiftAllRight(2))
	}
	fields := k.Int(0)
	for p := range 3 {
		class, low := bitField(modes, 4*p+2, 2).Sub(least), bitField(modes, 4*p, 2).ShiftLeft(partitions)
		fields = fields.Or(class.ShiftAllLeft(p).Or(low.ShiftAllLeft(2 * p)).Masked(above(partitions, p)))
	}
	fields = fields.ShiftAllLeft(2).Or(least.Add(k.Int(1))).Merge(first.ShiftAllLeft(2), mixed)
	header := choice.Or(bitField(fields, 0, 6).ShiftAllLeft(10)).Merge(first, above(partitions, 1))
	// No block has both a second plane and partitions, so only one of these lies below the weights.
	below, belowBits := choice.Merge(fields.ShiftAllRight(6), dual), k.Int(2).Merge(times(partitions, k.Int(3)).Sub(k.Int(4)), dual)
	at := k.Int(128).Sub(weightBits).Sub(belowBits)

	for i, word := range append(head[3:], quad(k.Scalar(1))...) {
		work.setInt(valueSlots+i, word)
	}
	block := shiftUp(packSequence(work, valueSlots, endpointKind, endpointRange, values, 4), endpointStart(partitions))
	block[0] = block[0].Or(blockMode).Or(partitions.Sub(k.Int(1)).ShiftAllLeft(11)).Or(header.ShiftAllLeft(13))
	k.Loop(k.Scalar(spec.MaxWeights/16), func(i lanes.Scalar) {
		k.IfAny(weights.Greater(i.Times(16).Broadcast()), func() {
			for j, word := range quad(i.Plus(2)) {
				work.at(i.Times(4)).setInt(weightByteSlots+j, word)
			}
		})
	})
	for i, word := range packSequence(work, weightByteSlots, weightKind, weightRange, weights, 3) {
		block[3-i] = block[3-i].Or(kit.Reversed(word))
	}
	out.StoreInterleaved(kit.Build(4, func(i int) ints {
		return block[i].Or(kit.Bits{below}.From(k.Int(32*i).Sub(at), -128, 128))
	})...)
}

// packSequence returns the string of values that lie from a slot on, four to a word.
func packSequence(work slots, from int, kind *valueKind, index, count ints, words int) kit.Bits {
	k, s, symbols := work.k, newSequence(kind, index, count), work.from(scratchSlots)
	symbolize, end := s.symbolizer(index), lanes.NewVar(k.Scalar(0))
	k.Loop(k.Scalar((kind.most+3)/4), func(i lanes.Scalar) {
		left := count.Sub(i.Times(4).Broadcast())
		k.IfAny(above(left, 0), func() {
			word := work.at(i).int(from).And(kit.LowBits(left.Max(k.Int(0)).ShiftAllLeft(3)))
			two := []pairs{symbolize(word.AsInt16s().And(k.Int16(0xFF))), symbolize(word.AsInt16s().ShiftAllRightUnsigned(8))}
			for j := range 4 {
				symbols.at(i.Times(4)).setInt(j, shuffle(two[j%2], j&2, -1, j&2+1, -1).AsInt32s())
			}
			end.Set(i.Times(4))
		})
	})
	for j := range 4 { // the last group may reach this far
		symbols.at(end.Get()).setInt(4+j, k.Int(0))
	}
	return s.write(symbols, words)
}
