package main

import (
	"math"

	"github.com/texkiln/texkiln/codec/internal/zigzag"
	"github.com/texkiln/texkiln/internal/lanes"
)

func declareDCT(f *lanes.File) {
	f.PaddedKernel("inverseDCT", "turns a block of halves a lane, in zigzag order, into eight rows of floats.", inverseDCT)
	f.PaddedKernel("undoYCbCr", "turns three planes of Rec. 709's Y, Cb and Cr into red, green and blue.", func(k *lanes.Kernel) {
		planes := k.InOutRows("planes", lanes.Float32, 4, 3)
		y, cb, cr := planes[0].LoadFloat(), planes[1].LoadFloat(), planes[2].LoadFloat()
		planes[0].StoreFloat(y.Add(cr.Mul(k.Float(1.5747))))
		planes[1].StoreFloat(y.Sub(cb.Mul(k.Float(0.1873))).Sub(cr.Mul(k.Float(0.4682))))
		planes[2].StoreFloat(y.Add(cb.Mul(k.Float(1.8556))))
	})
}

// inverseDCT is in floats, so it cannot be JPEG's, which is in integers of 16 bits.
func inverseDCT(k *lanes.Kernel) {
	rows := k.OutRows("dst", lanes.Float32, 32, 8)
	words := k.In("coefficients", lanes.Uint16, 128).LoadInterleaved(32)
	var block [8][8]lanes.Float32s
	for y, places := range zigzag.Order() {
		for x, i := range places {
			word := words[i/2]
			if i%2 == 1 {
				word = word.ShiftAllRightUnsigned(16)
			}
			block[y][x] = word.ConvertFromHalf()
		}
		block[y] = transform(block[y])
	}
	var out [8][8]lanes.Int32s
	for x := range 8 {
		var column [8]lanes.Float32s
		for y := range column {
			column[y] = block[y][x]
		}
		for y, value := range transform(column) {
			out[y][x] = value.AsInt32s()
		}
	}
	for y, row := range rows {
		row.StoreInterleaved(out[y][:]...)
	}
}

// transform is the orthonormal inverse DCT in one dimension. The even frequencies are
// symmetric about the middle, and the odd ones change their sign there.
func transform(in [8]lanes.Float32s) (out [8]lanes.Float32s) {
	k := in[0].Kernel()
	weight := func(frequency, x int) lanes.Float32s {
		return k.Float(float32(math.Cos(float64(frequency*(2*x+1))*math.Pi/16) / 2))
	}
	sum := func(x int, frequencies ...int) lanes.Float32s {
		total := in[frequencies[0]].Mul(weight(frequencies[0], x))
		for _, frequency := range frequencies[1:] {
			total = in[frequency].MulAdd(weight(frequency, x), total)
		}
		return total
	}
	var even [4]lanes.Float32s
	for x, flat := range []lanes.Float32s{in[0].Add(in[4]), in[0].Sub(in[4])} {
		flat = flat.Mul(weight(4, 0))
		even[x], even[3-x] = flat.Add(sum(x, 2, 6)), flat.Sub(sum(x, 2, 6))
	}
	for x, e := range even {
		odd := sum(x, 1, 3, 5, 7)
		out[x], out[7-x] = e.Add(odd), e.Sub(odd)
	}
	return out
}
