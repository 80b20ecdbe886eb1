package main

import (
	"strconv"
	"strings"

	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// This file is "HDR Endpoint Decoding". Its values have twelve bits, on a scale close to a logarithm.

// hdrOne is the value that stands for 1.
const hdrOne = 0x780

// hdrColors is the red, green and blue of both endpoints.
type hdrColors [2][3]ints

func (c hdrColors) merge(other hdrColors, m mask) hdrColors {
	for i := range c {
		for j := range c[i] {
			c[i][j] = c[i][j].Merge(other[i][j], m)
		}
	}
	return c
}

// withMajor swaps red with the channel that was stored in its place.
func (c hdrColors) withMajor(major ints) hdrColors {
	green, blue := is(major, 1), is(major, 2)
	for i, e := range c {
		c[i] = [3]ints{e[2].Merge(e[1].Merge(e[0], green), blue), e[0].Merge(e[1], green), e[0].Merge(e[2], blue)}
	}
	return c
}

// hdrEndpoints returns both endpoints' four channels. Alpha is of no use in the mode whose alpha is LDR.
func hdrEndpoints(mode ints, values [2]ints) (e [2][]ints) {
	k := mode.Kernel()
	v := kit.Build(8, func(i int) ints { return bitField(values[i/4], 8*(i%4), 8) })
	colors := hdrLuma(v, is(mode, hdrLumaLarge)).merge(hdrScaled(v), mode.Less(k.Int(hdrRGBScale)))
	colors = hdrDirect(v).merge(colors, above(mode, hdrRGBScale))
	for i, alpha := range hdrAlpha(v[6], v[7]) {
		e[i] = kit.Each(append(colors[i][:], alpha.Merge(k.Int(hdrOne), is(mode, hdrRGBA))), func(x ints) ints {
			return x.Clamp(k.Int(0), k.Int(0xFFF))
		})
	}
	return e
}

// hdrLuma is modes 2 and 3.
func hdrLuma(v []ints, large mask) hdrColors {
	k := v[0].Kernel()
	a, b, swapped := v[0].ShiftAllLeft(4), v[1].ShiftAllLeft(4), v[0].Greater(v[1])
	coarse := bitField(v[0], 7, 1)
	shift, deltaBits := coarse.Add(k.Int(1)), kit.LowBits(coarse.Add(k.Int(4)))
	base := v[1].AndNot(deltaBits).ShiftAllLeft(4).Or(bitField(v[0], 0, 7).ShiftLeft(shift))
	y0 := b.Add(k.Int(8)).Merge(a, swapped).Merge(base, large)
	y1 := a.Sub(k.Int(8)).Merge(b, swapped).Merge(base.Add(v[1].And(deltaBits).ShiftLeft(shift)), large)
	return hdrColors{{y0, y0, y0}, {y1, y1, y1}}
}

// spareBits has a row for each submode, which names the field and bit that each spare bit belongs to.
type spareBits []string

// of returns the spare bits of a field, in their places.
func (rows spareBits) of(field string, submode ints, spare []ints) ints {
	sum := submode.Kernel().Int(0)
	for i, bit := range spare {
		used := false
		shifts := kit.Each(rows, func(row string) int {
			place, ok := strings.CutPrefix(strings.Fields(row)[i], field)
			if n, err := strconv.Atoi(place); ok && err == nil {
				used = true
				return n
			}
			return 32
		})
		if used {
			sum = sum.Or(bit.ShiftLeft(submode.Lookup(shifts)))
		}
	}
	return sum
}

var scaledSpareBits = spareBits{
	"r9 r8 r7 r10 r6 s6  s5",
	"r8 g5 r7 b5  r6 r10 r9",
	"r9 r8 r7 r6  s7 s6  s5",
	"r8 g5 r7 b5  r6 s6  s5",
	"g6 g5 b6 b5  r6 r7  s5",
	"g6 g5 b6 b5  r6 s6  s5",
}

// hdrScaled is mode 7.
func hdrScaled(v []ints) hdrColors {
	bit := func(i, at int) ints { return bitField(v[i], at, 1) }
	code := v[0].ShiftAllRight(6).Or(bit(1, 7).ShiftAllLeft(2)).Or(bit(2, 7).ShiftAllLeft(3))
	submode := code.Lookup([]int{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 4, 4, 4, 5})
	major := code.Lookup([]int{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 1, 2, 0})
	spare := []ints{bit(1, 6), bit(1, 5), bit(2, 6), bit(2, 5), bit(3, 7), bit(3, 6), bit(3, 5)}
	field := func(name string, i, bits int) ints {
		return bitField(v[i], 0, bits).Or(scaledSpareBits.of(name, submode, spare)).ShiftLeft(submode.Lookup([]int{1, 1, 2, 3, 4, 5}))
	}
	r, scale := field("r", 0, 6), field("s", 3, 5)
	minor := func(x ints) ints { return x.Merge(r.Sub(x), is(submode, 5)) }
	g, b := minor(field("g", 1, 5)), minor(field("b", 2, 5))
	return hdrColors{{r.Sub(scale), g.Sub(scale), b.Sub(scale)}, {r, g, b}}.withMajor(major)
}

// Here g and b are the specification's b0 and b1. The bits of d0 and d1 lie in place already.
var directSpareBits = spareBits{
	"g6 b6  -   -  -  -",
	"g6 b6  g7  b7 -  -",
	"a9 c6  -   -  -  -",
	"g6 b6  a9  c6 -  -",
	"g6 b6  g7  b7 a9 a10",
	"a9 a10 c7  c6 -  -",
	"g6 b6  a11 c6 a9 a10",
	"a9 a10 a11 c6 -  -",
}

// hdrDirect is mode 11, and the colour of modes 14 and 15.
func hdrDirect(v []ints) hdrColors {
	k := v[0].Kernel()
	bit := func(i, at int) ints { return bitField(v[i], at, 1) }
	major := bit(4, 7).Or(bit(5, 7).ShiftAllLeft(1))
	submode := bit(1, 7).Or(bit(2, 7).ShiftAllLeft(1)).Or(bit(3, 7).ShiftAllLeft(2))
	spare, shift := []ints{bit(2, 6), bit(3, 6), bit(4, 6), bit(5, 6), bit(4, 5), bit(5, 5)}, k.Int(3).Sub(submode.ShiftAllRight(1))
	field := func(name string, low ints) ints {
		return low.Or(directSpareBits.of(name, submode, spare)).ShiftLeft(shift)
	}
	a, c := field("a", v[0].Or(bit(1, 6).ShiftAllLeft(8))), field("c", bitField(v[1], 0, 6))
	g, b := a.Sub(field("g", bitField(v[2], 0, 6))), a.Sub(field("b", bitField(v[3], 0, 6)))
	fall := func(x ints) ints {
		return c.Add(signExtend(x, submode.Lookup([]int{7, 6, 7, 6, 5, 6, 5, 6})).ShiftLeft(shift))
	}
	var plain hdrColors
	for i := range plain {
		plain[i] = [3]ints{v[i].ShiftAllLeft(4), v[2+i].ShiftAllLeft(4), bitField(v[4+i], 0, 7).ShiftAllLeft(5)}
	}
	return plain.merge(hdrColors{{a.Sub(c), g.Sub(fall(v[4])), b.Sub(fall(v[5]))}, {a, g, b}}.withMajor(major), is(major, 3))
}

// hdrAlpha is the alpha of mode 15.
func hdrAlpha(a, b ints) [2]ints {
	k := a.Kernel()
	submode := a.ShiftAllRight(7).Or(b.ShiftAllRight(7).ShiftAllLeft(1))
	a, b = bitField(a, 0, 7), bitField(b, 0, 7)
	shift, plain := k.Int(4).Sub(submode), is(submode, 3)
	base := a.Or(b.ShiftLeft(submode.Add(k.Int(1))).And(k.Int(0x780))).ShiftLeft(shift)
	delta := signExtend(b, k.Int(6).Sub(submode)).ShiftLeft(shift)
	return [2]ints{a.ShiftAllLeft(5).Merge(base, plain), b.ShiftAllLeft(5).Merge(base.Add(delta), plain)}
}

func signExtend(x, bits ints) ints {
	spare := x.Kernel().Int(32).Sub(bits)
	return x.ShiftLeft(spare).ShiftRight(spare)
}

// logToHalf turns an interpolated HDR value into a half float ("Weight Application").
func logToHalf(c ints) ints {
	k, m := c.Kernel(), bitField(c, 0, 11)
	// The three straight pieces make a convex curve, so the highest is the right one.
	mantissa := times(m, k.Int(3)).Max(m.ShiftAllLeft(2).Sub(k.Int(512))).Max(times(m, k.Int(5)).Sub(k.Int(2048)))
	return c.ShiftAllRight(11).ShiftAllLeft(10).Add(mantissa.ShiftAllRight(3)).Min(k.Int(0x7BFF))
}

// unormToHalf turns an interpolated LDR value into a half float, rounding towards zero.
func unormToHalf(c ints) ints {
	k := c.Kernel()
	exact := k.Float(1).Merge(c.ConvertToFloat32().Mul(k.Float(1.0/65536)), is(c, 0xFFFF))
	return exact.AsInt32s().And(k.Int(-1 << 13)).AsFloat32s().ConvertToHalf()
}
