package main

// An endpoint is a colour of 0 to 255: red and green in one word, blue and alpha in another.
type endpoint struct{ rg, ba pairs }

func (e endpoint) merge(other endpoint, m mask) endpoint {
	return endpoint{mergePairs(e.rg, other.rg, m), mergePairs(e.ba, other.ba, m)}
}

func (e endpoint) channel(c int) ints {
	return bitField([]pairs{e.rg, e.ba}[c/2].AsInt32s(), 16*(c%2), 16)
}

func mergePairs(x, y pairs, m mask) pairs { return x.AsInt32s().Merge(y.AsInt32s(), m).AsInt16s() }

func shuffle(x pairs, a, b, c, d int) pairs { return x.AsUint8s().Shuffle(a, b, c, d).AsInt16s() }

// ldrEndpoints is "LDR Endpoint Decoding". Two words hold the eight values.
func ldrEndpoints(mode ints, values [2]ints) [2]endpoint {
	k := mode.Kernel()
	first, second := values[0].AsInt16s(), values[1].AsInt16s()

	// Most modes store a pair of values for each channel.
	offset := isOneOf(mode, lumaAlphaOffset, rgbOffset, rgbaOffset)
	split := func(word pairs) (low, high pairs) {
		low, high = word.And(k.Int16(0xFF)), word.ShiftAllRightUnsigned(8)
		base := low.ShiftAllRight(1).Or(high.And(k.Int16(0x80)))
		return mergePairs(base, low, offset), mergePairs(base.Add(word.ShiftAllLeft(1).ShiftAllRight(10)), high, offset)
	}
	var e [2]endpoint
	e[0].rg, e[1].rg = split(first)
	e[0].ba, e[1].ba = split(second)
	grey := func(x endpoint) endpoint { return endpoint{shuffle(x.rg, 0, 1, 0, 1), x.rg} }
	contract := func(x endpoint) endpoint {
		return endpoint{x.rg.Add(shuffle(x.ba, 0, 1, 0, 1)).ShiftAllRight(1), x.ba}
	}
	rise := e[1].rg.Sub(e[0].rg).DotProductPairs(k.Int16(1)).Add(e[1].ba.Sub(e[0].ba).DotProductPairs(k.Int16Pair(1, 0)))
	falls, coloured := rise.Less(k.Int(0)), above(mode, lumaAlphaOffset)
	e = [2]endpoint{
		contract(e[1]).merge(e[0], falls).merge(grey(e[0]), coloured),
		contract(e[0]).merge(e[1], falls).merge(grey(e[1]), coloured),
	}

	luma := bitField(values[0], 2, 6).Or(bitField(values[0], 14, 2).ShiftAllLeft(6))
	lumas := []ints{luma, luma.Add(bitField(values[0], 8, 6))}
	bright := endpoint{shuffle(first, 0, -1, 1, -1), shuffle(first, 2, -1, -1, -1)}
	scale := func(x pairs) pairs { return x.Mul(shuffle(first, 3, -1, 3, -1)).ShiftAllRightUnsigned(8) }
	scaled := []endpoint{{scale(bright.rg), scale(bright.ba)}, bright}
	opaque := k.Int(0xFF << 16).Masked(isOneOf(mode, lumaDirect, lumaOffset, rgbScale, rgbDirect, rgbOffset)).AsInt16s()
	for i := range e {
		scaled[i].ba = scaled[i].ba.Or(shuffle(second, -1, -1, i, -1))
		e[i] = grey(endpoint{rg: lumas[i].AsInt16s()}).merge(e[i], is(mode, lumaOffset))
		e[i] = scaled[i].merge(e[i], isOneOf(mode, rgbScale, rgbScaleAlpha))
		e[i] = endpoint{e[i].rg.Max(k.Int16(0)).Min(k.Int16(255)), e[i].ba.Max(opaque).Min(k.Int16(255))}
	}
	return e
}
