package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/pixel"
)

func unpackKernels(f *lanes.File) {
	eachLayout(f, "unpack", "reads n blocks of a pixel.Format.", func(k *lanes.Kernel, info pixel.Info) {
		dst := k.OutRows("dst", planeElement(info), 4*info.BlockWidth, 4)
		r := reader{k: k, words: loadWords(blocks(k, k.In, "src", info.BlockBytes), info.BlockBytes), rules: rulesParam(k)}
		first := r.texel(info)
		if info.BlockWidth == 1 {
			for c := range dst {
				dst[c].StoreFloat(first[c])
			}
			return
		}
		info.Channels[ownField(info)].Shift = info.Second
		second := r.texel(info)
		for c := range dst {
			dst[c].StoreInterleaved(first[c].AsInt32s(), second[c].AsInt32s())
		}
	})
}

func loadWords(src lanes.Ptr, bytes int) []lanes.Int32s {
	if bytes <= 4 {
		return []lanes.Int32s{src.LoadBytes(bytes)}
	}
	return src.LoadInterleaved(bytes / 4)
}

// A reader takes channels out of the words of a block.
type reader struct {
	k     *lanes.Kernel
	words []lanes.Int32s
	rules
}

func (r reader) texel(info pixel.Info) color {
	k, ch := r.k, info.Channels
	one := k.Float(1)
	c := color{k.Float(0), k.Float(0), k.Float(0), one}
	if ch[3].Kind != pixel.Absent {
		c[3] = r.value(ch[3])
	}
	switch {
	case ch[0].Kind == pixel.Absent:
	case info.Class == pixel.YUV || info.Class == pixel.PairYUV:
		for i, zero := range []float32{16, 128, 128} {
			c[i] = r.code(ch[i]).ConvertToFloat32().MulAdd(k.Float(1/float32(int(1)<<(ch[i].Bits-8))), k.Float(-zero))
		}
		const s = 1.0 / 256 / 255
		c = color{c.dot(298*s, 0, 409*s, 0), c.dot(298*s, -100*s, -208*s, 0), c.dot(298*s, 516*s, 0, 0), c[3]}.mapRGB(saturate)
	case info.Class == pixel.SharedExponent:
		scale := r.words[0].ShiftAllRightUnsigned(27).Add(k.Int(127 - 24)).ShiftAllLeft(23).AsFloat32s()
		for i := range 3 {
			c[i] = r.code(ch[i]).ConvertToFloat32().Mul(scale)
		}
	case info.Class == pixel.Luminance:
		l := r.value(ch[0])
		c = color{l, l, l, c[3]}
	case info.Class == pixel.UnitVector:
		c[0], c[1] = r.value(ch[0]), r.value(ch[1])
		c[2] = unitZ(c[0], c[1])
	case ch[1].Kind == pixel.Absent:
		c[0] = r.value(ch[0])
		c[1] = one.Merge(c[0], r.d3dx)
		c[2] = c[1]
	case ch[2].Kind == pixel.Absent:
		c[0], c[1], c[2] = r.value(ch[0]), r.value(ch[1]), one.Masked(r.d3dx)
	default:
		c[0], c[1], c[2] = r.value(ch[0]), r.value(ch[1]), r.value(ch[2])
	}
	return c
}

// code returns a channel's bits, with the sign extended if it has one.
func (r reader) code(c pixel.Channel) lanes.Int32s {
	word, shift, bits := r.words[c.Shift/32], int(c.Shift%32), int(c.Bits)
	switch {
	case bits == 32:
		return word
	case c.Kind.IsSigned():
		return word.ShiftAllLeft(32 - shift - bits).ShiftAllRight(32 - bits)
	case shift+bits == 32:
		return word.ShiftAllRightUnsigned(shift)
	case bits == 8 && shift > 0 && shift%8 == 0:
		return word.AsUint8s().Shuffle(shift/8, -1, -1, -1).AsInt32s()
	case shift > 0:
		word = word.ShiftAllRightUnsigned(shift)
	}
	return word.And(r.k.Int(1<<bits - 1))
}

func (r reader) value(c pixel.Channel) lanes.Float32s {
	k, code := r.k, r.code(c)
	switch {
	case c.Kind == pixel.Unorm:
		return code.ConvertToFloat32().Mul(k.Float(1 / largest(c)))
	case c.Kind == pixel.Snorm:
		return code.ConvertToFloat32().Mul(k.Float(1 / largest(c))).Max(k.Float(-1))
	case c.Kind == pixel.Biased:
		return code.Sub(k.Int(384)).ConvertToFloat32().Mul(k.Float(1.0 / 510))
	case c.Kind == pixel.Ufloat:
		return code.ShiftAllLeft(15 - int(c.Bits)).ConvertFromHalf()
	case c.Kind == pixel.Float && c.Bits == 16:
		// To D3DX the highest exponent is an ordinary one.
		top := code.And(k.Int(0x7C00)).Equal(k.Int(0x7C00)).And(r.d3dx)
		x := code.Sub(k.Int(0x400).Masked(top)).ConvertFromHalf()
		return x.Add(x).Merge(x, top)
	case c.Kind == pixel.Float:
		return code.AsFloat32s()
	case c.Kind == pixel.Uint && c.Bits == 32:
		low := code.And(k.Int(0xFFFF)).ConvertToFloat32()
		return code.ShiftAllRightUnsigned(16).ConvertToFloat32().MulAdd(k.Float(65536), low)
	}
	return code.ConvertToFloat32()
}

// unitZ returns the third part of a unit vector, or 0 if there is none.
func unitZ(x, y lanes.Float32s) lanes.Float32s {
	k := x.Kernel()
	return k.Float(1).Sub(x.Mul(x)).Sub(y.Mul(y)).Max(k.Float(0)).Sqrt()
}
