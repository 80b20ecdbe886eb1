package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

func declareDecoders(f *lanes.File) {
	f.PaddedKernel("decodeRGB", "decodes ETC1 or ETC2 RGB blocks, or punch-through ones if punch is 1.", func(k *lanes.Kernel) {
		b := blockOf(k.In("blocks", lanes.Byte, 8).LoadInterleaved(2))
		rows := k.OutRows("texels", lanes.Byte, 16, 4)
		storeTexels(rows, decodeColor(b, flagParam(k, "punch")))
	})
	f.PaddedKernel("decodeRGBA", "decodes ETC2 RGBA blocks.", func(k *lanes.Kernel) {
		words := k.In("blocks", lanes.Byte, 16).LoadInterleaved(4)
		color, alpha := decodeColor(blockOf(words[2:]), isZero(k.Int(1))), alphaScale.decode(blockOf(words))
		storeTexels(k.OutRows("texels", lanes.Byte, 16, 4), func(i int) lanes.Uint8s {
			// The colour's alpha is 255, so this turns the offset value into a plain one.
			return color(i).Xor(alpha[i/2].Xor(k.Int16(0x7FFF)).AsUint8s().Shuffle(-1, -1, -1, 1+i%2*2))
		})
	})
	for _, s := range []scale{unsignedScale, signedScale} {
		f.PaddedKernel("decodeR"+s.name, "decodes EAC R11 blocks.", func(k *lanes.Kernel) {
			red := s.decode(blockOf(k.In("blocks", lanes.Byte, 8).LoadInterleaved(2)))
			for y, row := range k.OutRows("texels", lanes.Byte, 8, 4) {
				row.StoreInterleaved(s.stored(red[2*y]), s.stored(red[2*y+1]))
			}
		})
		f.PaddedKernel("decodeRG"+s.name, "decodes EAC RG11 blocks.", func(k *lanes.Kernel) {
			words := k.In("blocks", lanes.Byte, 16).LoadInterleaved(4)
			red, green := s.decode(blockOf(words)), s.decode(blockOf(words[2:]))
			storeTexels(k.OutRows("texels", lanes.Byte, 16, 4), func(i int) lanes.Uint8s {
				return sameHalves(s.stored(red[i/2]), s.stored(green[i/2]), i%2).AsUint8s()
			})
		})
	}
}

// sameHalves returns the low halves of a and b together, or their high halves.
func sameHalves(a, b lanes.Int32s, half int) lanes.Int32s {
	return shiftLeft(a, -16*half).BitSelect(shiftLeft(b, 16-16*half), a.Kernel().Int(0xFFFF))
}

func storeTexels(rows []lanes.Ptr, texel func(i int) lanes.Uint8s) {
	for y, row := range rows {
		row.StoreInterleaved(kit.Build(4, func(x int) lanes.Int32s { return texel(4*y + x).AsInt32s() })...)
	}
}

// decodeColor returns a function that gives texel i of a colour block of any mode, as RGBA8.
func decodeColor(b block, punch lanes.Mask32s) func(i int) lanes.Uint8s {
	k := b.high.Kernel()
	holey, individual := punch.AndNot(b.bit(diffBit)), b.bit(diffBit).Or(punch).Not()

	rgb := b.high.AsUint8s().Shuffle(3, 2, 1, -1)
	first := rgb.AsInt32s().ShiftAllRightUnsigned(3).AsUint8s().And(k.Uint8(31))
	second := first.Add(rgb.And(k.Uint8(7)).Xor(k.Uint8(4))).Sub(k.Uint8(4))
	overflows := func(c int) lanes.Mask32s {
		return isZero(second.AsInt32s().And(k.Int(0xE0 << (8 * c)))).Or(individual).Not()
	}
	isH := overflows(1).AndNot(overflows(0))
	isPair := overflows(0).Or(isH)
	isPlanar := overflows(2).AndNot(isPair)

	colors := kit.Build(2, func(i int) lanes.Uint8s { return either(isH, b.get(hColors[i]...), b.get(tColors[i]...)) })
	order := k.Int(1).Masked(colorValue(colors[0]).GreaterEqual(colorValue(colors[1])))
	distance := b.get(hDistance).AsInt32s().ShiftAllLeft(1).Or(order).Merge(b.get(tDistance).AsInt32s(), isH)
	pair := pairPalette(colors[0], colors[1], distance, isH)

	opaque := k.Bytes(0, 0, 0, 255)
	halves := kit.Build(2, func(h int) palette {
		apart := shiftLeft(rgb.AsInt32s(), 4*h-4).AsUint8s().And(k.Uint8(15))
		base := widenHalf(either(individual, apart, []lanes.Uint8s{first, second}[h]), individual)
		p := halfPalette(base, b.get(tableFields[h]).AsInt32s(), holey)
		for j := range p {
			p[j] = either(isPair, pair[j], p[j]).Or(opaque)
		}
		p[hole] = either(holey, k.Uint8(0), p[hole])
		return p
	})
	planes := kit.Build(3, func(c int) plane { return planarChannel(widen(b.get(planarCorners[c]...), planarBits[c])) })

	return func(i int) lanes.Uint8s {
		paint := func(j int) lanes.Uint8s { return inHalves(i, b.bit(flipBit), halves[0][j], halves[1][j]) }
		low, high := b.bit(indexBit(i)), b.bit(indexBit(i)+16)
		painted := either(high, either(low, paint(3), paint(2)), either(low, paint(1), paint(0)))
		redGreen, blueAlpha := planes[0][i/2].Or(planes[1][i/2].ShiftAllLeft(8)), planes[2][i/2].Or(k.Int16(0xFF00))
		return either(isPlanar, sameHalves(redGreen.AsInt32s(), blueAlpha.AsInt32s(), i%2).AsUint8s(), painted)
	}
}
