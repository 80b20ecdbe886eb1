package main

import "github.com/texkiln/texkiln/internal/lanes"

// A colour holds red and blue in the halves of one word, and green in the low half of another.
type colour struct{ redBlue, green lanes.Int16s }

func declareColour(f *lanes.File) {
	declare := func(name string, inputs []string, convert func(k *lanes.Kernel, s []lanes.Int32s) colour) {
		f.Kernel("convert"+name, "turns rows of "+name+" samples into RGBX8.", func(k *lanes.Kernel) {
			dst := k.Out("dst", lanes.Byte, 4)
			var samples []lanes.Int32s
			for _, input := range inputs {
				samples = append(samples, k.In(input, lanes.Byte, 1).LoadBytes(1))
			}
			c := convert(k, samples)
			dst.Store(weave(c.redBlue, c.green).Or(k.Int(0xFF000000)))
		})
	}
	declare("YCbCr", []string{"luma", "cb", "cr"}, fromYCbCr)
	declare("RGB", []string{"red", "green", "blue"}, fromRGB)
	declare("CMYK", []string{"cyan", "magenta", "yellow", "black"}, func(k *lanes.Kernel, s []lanes.Int32s) colour {
		return fromRGB(k, s).darken(s[3])
	})
	declare("YCCK", []string{"luma", "cb", "cr", "black"}, func(k *lanes.Kernel, s []lanes.Int32s) colour {
		c := fromYCbCr(k, s)
		return colour{c.redBlue.Xor(k.Int16(255)), c.green.Xor(k.Int16(255))}.darken(s[3])
	})
}

func fromRGB(_ *lanes.Kernel, s []lanes.Int32s) colour {
	return colour{s[0].Or(s[2].ShiftAllLeft(16)).AsInt16s(), s[1].AsInt16s()}
}

// fromYCbCr is JFIF's conversion, with weights of 16 bits and one rounding:
//
//	R = Y + 1.402 Cr,  G = Y - 0.34414 Cb - 0.71414 Cr,  B = Y + 1.772 Cb
//
// A weight that does not fit a signed half is split into 1 and the rest.
func fromYCbCr(k *lanes.Kernel, s []lanes.Int32s) colour {
	y, cb, cr := s[0], s[1], s[2]
	chroma := cr.Or(cb.ShiftAllLeft(16)).AsInt16s().Sub(k.Int16(128))
	redBlue := y.AsUint8s().Shuffle(0, -1, 0, -1).AsInt16s().Add(chroma).Add(chroma.MulHighRounded(k.Int16Pair(13173, 25297)))
	green := chroma.DotProductPairs(k.Int16Pair(65536-46802, -22554)).Add(k.Int(128<<16 + 1<<15)).ShiftAllRight(16).Add(y.Sub(cr))
	return colour{clampToByte(redBlue), clampToByte(green.AsInt16s())}
}

// darken multiplies by an inverted black over 255, and rounds to nearest.
func (c colour) darken(black lanes.Int32s) colour {
	k := black.Kernel()
	scale := func(x lanes.Int16s) lanes.Int16s {
		return x.Mul(inBothHalves(black)).Add(k.Int16(128)).MulHighUnsigned(k.Int16(257))
	}
	return colour{scale(c.redBlue), scale(c.green)}
}
