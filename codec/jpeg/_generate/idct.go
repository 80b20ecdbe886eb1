package main

import (
	"math"

	"github.com/texkiln/texkiln/codec/internal/zigzag"
	"github.com/texkiln/texkiln/internal/lanes"
)

// The transform is Loeffler, Ligtenberg and Moschytz's, at the precision that
// libjpeg gives it, so that the samples are the ones that most programs show.
const (
	weightBits = 13
	carryBits  = 2 // the fraction kept between the two passes
)

func inverseDCT(k *lanes.Kernel) {
	rows := k.OutRows("dst", lanes.Byte, 8, 8)
	words := k.In("coefficients", lanes.Int16, 128).LoadInterleaved(32)
	quant := k.Buffer("quant", lanes.Int16)

	// pair returns two dequantized coefficients of a column. The blocks are in
	// zigzag order, which costs nothing to undo here.
	order := zigzag.Order()
	pair := func(x, y0, y1 int) lanes.Int16s {
		half := func(y, want int) lanes.Int32s {
			i := order[y][x]
			word := words[i/2].AsInt16s().Mul(quant.Plus(i / 2 * 4).Broadcast().AsInt16s()).AsInt32s()
			switch {
			case i%2 > want:
				return word.ShiftAllRightUnsigned(16)
			case i%2 < want:
				return word.ShiftAllLeft(16)
			}
			return word
		}
		return join(half(y0, 0), half(y1, 1))
	}

	const down = weightBits - carryBits
	var middle [8][4]lanes.Int16s
	for p, xs := range pairs {
		var columns [2][8]lanes.Int32s
		for i, x := range xs {
			var in [4]lanes.Int16s
			for q, ys := range pairs {
				in[q] = pair(x, ys[0], ys[1])
			}
			columns[i] = transform(in, 1<<(down-1))
		}
		for y := range middle {
			middle[y][p] = narrow(columns[0][y], columns[1][y], down)
		}
	}

	const across = weightBits + carryBits + 3
	for y, row := range rows {
		s := transform(middle[y], 128<<across+1<<(across-1))
		word := func(x int) lanes.Int32s {
			return weave(clampToByte(narrow(s[x], s[x+2], across)), clampToByte(narrow(s[x+1], s[x+3], across)))
		}
		row.StoreInterleaved(word(0), word(4))
	}
}

// pairs lists the frequencies that share a word on their way into transform.
var pairs = [4][2]int{{0, 4}, {2, 6}, {1, 3}, {5, 7}}

// transform is the inverse DCT in one dimension, times 2^weightBits * sqrt(8), plus bias.
func transform(in [4]lanes.Int16s, bias int) (out [8]lanes.Int32s) {
	k := in[0].Kernel()
	dot := func(p, a, b int) lanes.Int32s { return in[p].DotProductPairs(k.Int16Pair(a, b)) }
	cos := func(n float64) float64 { return math.Sqrt2 * math.Cos(n*math.Pi/16) }
	fix := func(v float64) int { return int(math.Round(v * (1 << weightBits))) }
	c1, c2, c3, c5, c6, c7 := cos(1), cos(2), cos(3), cos(5), cos(6), cos(7)

	sum, difference := dot(0, fix(1), fix(1)).Add(k.Int(bias)), dot(0, fix(1), -fix(1)).Add(k.Int(bias))
	outer, inner := dot(1, fix(c6)+fix(c2-c6), fix(c6)), dot(1, fix(c6), fix(c6)-fix(c2+c6))
	even := [4]lanes.Int32s{sum.Add(outer), difference.Add(inner), difference.Sub(inner), sum.Sub(outer)}

	// The odd half's nine products, each rounded, and multiplied out into the
	// weights of frequencies 1, 3, 5 and 7. The name says which two share one.
	all := fix(c3)
	w17, w35, w37, w15 := fix(c7-c3), fix(-c1-c3), fix(-c3-c5), fix(c5-c3)
	odd := [4][4]int{
		{all + w17 + w15 + fix(c1+c3-c5-c7), all, all + w15, all + w17},
		{all, all + w35 + w37 + fix(c1+c3+c5-c7), all + w35, all + w37},
		{all + w15, all + w35, all + w35 + w15 + fix(c1+c3-c5+c7), all},
		{all + w17, all + w37, all, all + w17 + w37 + fix(-c1+c3+c5-c7)},
	}
	for i, w := range odd {
		o := dot(2, w[0], w[1]).Add(dot(3, w[2], w[3]))
		out[i], out[7-i] = even[i].Add(o), even[i].Sub(o)
	}
	return out
}

// narrow shifts two values right and packs them into one word.
func narrow(low, high lanes.Int32s, shift int) lanes.Int16s {
	if shift > 16 {
		return join(low.ShiftAllRight(shift), high.ShiftAllRight(shift-16))
	}
	return join(low.ShiftAllRight(shift), high.ShiftAllLeft(16-shift))
}
