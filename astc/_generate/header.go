package main

import (
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// The colour endpoint modes. One with the number m stores m/4+1 pairs of values.
const (
	lumaDirect = iota
	lumaOffset
	hdrLumaLarge
	hdrLumaSmall
	lumaAlphaDirect
	lumaAlphaOffset
	rgbScale
	hdrRGBScale
	rgbDirect
	rgbOffset
	rgbScaleAlpha
	hdrRGB
	rgbaDirect
	rgbaOffset
	hdrRGBWithLDRAlpha
	hdrRGBA
)

func isHDR(mode ints) mask {
	return isOneOf(mode, hdrLumaLarge, hdrLumaSmall, hdrRGBScale, hdrRGB, hdrRGBWithLDRAlpha, hdrRGBA)
}

func pairCount(mode ints) ints { return mode.ShiftAllRight(2).Add(mode.Kernel().Int(1)) }

// voidExtent is the first nine bits of a block of one colour.
const voidExtent = 0x1FC

// A header is all of a block but its two sequences ("Block Layout"). A block that is
// not ordinary has one partition, one plane, a grid of 2x2 and empty sequences.
type header struct {
	ordinary, constant, constantHDR mask // a block that is none of them is illegal
	dual                            mask
	gridWidth, gridHeight           ints
	partitions, seed                ints
	modes                           []ints // of four partitions; lumaDirect for those that are absent
	lone                            ints   // the channel that has the second plane

	weightRange, weights, weightBits    ints
	endpointRange, values, endpointBits ints
}

// blockModeTable has a nibble for each side of the grid, the range and the second
// plane, and then a byte for the number of weights and one for their bits. Illegal modes are zero.
func blockModeTable() []int {
	return kit.Build(spec.BlockModes, func(bits int) int {
		m, ok := spec.ParseBlockMode(bits)
		if !ok {
			return 0
		}
		return m.Width | m.Height<<4 | m.Range<<8 | (m.Planes-1)<<12 | m.Weights()<<16 | m.WeightBits()<<24
	})
}

// tooManyPairs stands for any illegal number of pairs of endpoint values.
const tooManyPairs = spec.MaxEndpointValues/2 + 1

// endpointRangeTable has a byte for the range and one for the sequence's length, at
// 128 times the pairs of values plus the bits that are left for them. Illegal entries are zero.
func endpointRangeTable() []int {
	return kit.Build(128*(tooManyPairs+1), func(i int) int {
		index, ok := spec.EndpointRange(i/128*2, i%128)
		if !ok {
			return 0
		}
		return index | spec.Ranges[index].SequenceBits(i/128*2)<<8
	})
}

func readHeader(block kit.Bits, width, height ints) (h header) {
	k := width.Kernel()
	mode := block.Field(0, 11).Lookup(blockModeTable())
	gridWidth, gridHeight, dual := bitField(mode, 0, 4), bitField(mode, 4, 4), bitField(mode, 12, 1)
	partitions := block.Field(11, 2).Add(k.Int(1))
	several, selector := above(partitions, 1), block.Field(23, 2)

	// Endpoint modes that differ spill into the bits below the weights.
	mixed := several.And(above(selector, 0))
	spilt := times(partitions, k.Int(3)).Sub(k.Int(4)).Masked(mixed)
	end := k.Int(128).Sub(mode.ShiftAllRightUnsigned(24)).Sub(spilt)
	below := block.From(end.Sub(k.Int(2)), 22, 126)
	first := block.Field(13, 4)
	modes, pairs := kit.Each([]ints{first, k.Int(0), k.Int(0), k.Int(0)}, lanes.NewVar), lanes.NewVar(pairCount(first))
	k.Where(several, func() {
		shared := block.Field(25, 4)
		fields := shared.Or(below.ShiftAllRightUnsigned(2).ShiftAllLeft(4))
		pairs.Set(k.Int(0))
		for p, mode := range modes {
			class := selector.Sub(k.Int(1)).Add(bitField(fields, p, 1))
			own, present := class.ShiftAllLeft(2).Or(bitField(fields.ShiftRightUnsigned(partitions), 2*p, 2)), above(partitions, p)
			mode.Set(own.Merge(shared, mixed).Masked(present))
			pairs.Set(pairs.Get().Add(pairCount(mode.Get()).Masked(present)))
		}
	})
	room := end.Sub(dual.Add(dual)).Sub(endpointStart(partitions)).Max(k.Int(0))
	endpoints := k.Table(endpointRangeTable()).Gather(pairs.Get().Min(k.Int(tooManyPairs)).ShiftAllLeft(7).Add(room))

	tooLarge := gridWidth.Greater(width).Or(gridHeight.Greater(height))
	h.ordinary = above(mode, 0).And(above(endpoints, 0)).AndNot(tooLarge.Or(is(partitions.Add(dual), 5)))
	mode, endpoints = mode.Merge(k.Int(2|2<<4), h.ordinary), endpoints.Masked(h.ordinary)
	h.gridWidth, h.gridHeight, h.dual = bitField(mode, 0, 4), bitField(mode, 4, 4), is(bitField(mode, 12, 1), 1)
	h.weightRange, h.weights, h.weightBits = bitField(mode, 8, 4), bitField(mode, 16, 8), mode.ShiftAllRightUnsigned(24)
	h.endpointRange, h.values, h.endpointBits = bitField(endpoints, 0, 8), pairs.Get().ShiftAllLeft(1).Masked(h.ordinary), endpoints.ShiftAllRight(8)
	h.partitions, h.seed, h.lone = partitions.Merge(k.Int(1), h.ordinary), block.Field(13, 10), bitField(below, 0, 2)
	h.modes = kit.Each(modes, func(m lanes.Var[ints]) ints { return m.Get().Masked(h.ordinary) })

	// "Void-Extent Blocks": the extent is either all ones or not empty.
	unbounded := is(block[0].Or(k.Int(0xFFF)).And(block[1]), -1)
	bounded := block.Field(12, 13).Less(block.Field(25, 13)).And(block.Field(38, 13).Less(block.Field(51, 13)))
	void := func(hdr int) mask { return is(block.Field(0, 12), 3<<10|hdr<<9|voidExtent).And(unbounded.Or(bounded)) }
	h.constant, h.constantHDR = void(0), void(1)
	return h
}

// endpointStart returns the position of the endpoints' sequence.
func endpointStart(partitions ints) ints {
	return partitions.Kernel().Int(29).Merge(partitions.Kernel().Int(17), above(partitions, 1))
}
