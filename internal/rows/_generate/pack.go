package main

import (
	"math"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/pixel"
)

func packKernels(f *lanes.File) {
	eachLayout(f, "pack", "writes n blocks of a pixel.Format.", func(k *lanes.Kernel, info pixel.Info) {
		dst := blocks(k, k.Out, "dst", info.BlockBytes)
		src := k.InRows("src", planeElement(info), 4*info.BlockWidth, 4)
		w := writer{k: k, rounding: roundingParam(k), rules: rulesParam(k)}
		for range (info.BlockBytes + 3) / 4 {
			w.fields = append(w.fields, nil)
		}

		texels := make([]color, info.BlockWidth)
		for c := range src {
			for i, x := range src[c].LoadInterleaved(info.BlockWidth) {
				texels[i][c] = x.AsFloat32s()
			}
		}
		w.block(info, texels)
		w.store(dst, info)
	})
}

// roundingParam declares a rows.Rounding, and returns this vector's part of it.
func roundingParam(k *lanes.Kernel) lanes.Float32s {
	return k.Buffer("rounding", lanes.Float32).Add(k.Position().And(k.Scalar(3)).Times(4)).LoadFloat()
}

// A writer collects the fields of each word of a block.
type writer struct {
	k        *lanes.Kernel
	rounding lanes.Float32s // added before truncating: a half, or a dither threshold
	rules
	fields [][]lanes.Int32s
	used   int // the bits of the first word that hold a field
}

func (w *writer) block(info pixel.Info, texels []color) {
	k, ch := w.k, info.Channels
	switch info.Class {
	case pixel.SharedExponent:
		w.sharedExponent(texels[0], ch)
		return
	case pixel.Luminance:
		texels[0][0] = texels[0].mapRGB(saturate).dot(0.2125, 0.7154, 0.0721, 0)
	case pixel.YUV, pixel.PairYUV:
		// Each of Y, U and V as a fraction of its largest code.
		unit := float32(int(1)<<(ch[0].Bits-8)) / largest(ch[0])
		s := unit * 255 / 256
		for i, t := range texels {
			t = t.mapRGB(saturate)
			texels[i] = color{t.dot(66*s, 129*s, 25*s, 16*unit), t.dot(-38*s, -74*s, 112*s, 128*unit), t.dot(112*s, -94*s, -18*s, 128*unit), t[3]}
		}
	}
	for i, c := range ch {
		switch {
		case c.Kind == pixel.Absent:
		case len(texels) == 1:
			w.put(c, w.code(c, texels[0][i]))
		case i == ownField(info):
			w.put(c, w.code(c, texels[0][i]))
			c.Shift = info.Second
			w.put(c, w.code(c, texels[1][i]))
		default:
			w.put(c, w.code(c, texels[0][i].Add(texels[1][i]).Mul(k.Float(0.5))))
		}
	}
}

func (w *writer) put(c pixel.Channel, code lanes.Int32s) {
	if c.Shift%32 > 0 {
		code = code.ShiftAllLeft(int(c.Shift % 32))
	}
	w.fields[c.Shift/32] = append(w.fields[c.Shift/32], code)
	if c.Shift < 32 {
		w.used |= (1<<c.Bits - 1) << c.Shift
	}
}

func (w *writer) store(dst lanes.Ptr, info pixel.Info) {
	// Ones in the spare bits keep the picture opaque to a reader that takes them
	// for alpha. D3DX writes zeros.
	if spare := (1<<(8*min(info.BlockBytes, 4)) - 1) &^ w.used; spare != 0 && info.Channels[1].Kind != pixel.Absent {
		w.fields[0] = append(w.fields[0], w.k.Int(spare).Masked(w.d3dx.Not()))
	}
	var words []lanes.Int32s
	for _, fields := range w.fields {
		word := fields[0]
		for _, field := range fields[1:] {
			word = word.Or(field)
		}
		words = append(words, word)
	}
	if info.BlockBytes <= 4 {
		dst.StoreBytes(info.BlockBytes, words[0])
	} else {
		dst.StoreInterleaved(words...)
	}
}

// code returns the bits that store x in a channel.
func (w *writer) code(c pixel.Channel, x lanes.Float32s) lanes.Int32s {
	k, top := w.k, largest(c)
	field := func(code lanes.Int32s) lanes.Int32s { return code.And(k.Int(1<<c.Bits - 1)) }
	switch c.Kind {
	case pixel.Unorm:
		x = saturate(x).MulAdd(k.Float(top), w.rounding)
		if c.Bits > 16 {
			x = x.Min(k.Float(top)) // the sum has no room for a fraction
		}
		return x.ConvertToInt32()
	case pixel.Snorm:
		x = x.Min(k.Float(1)).Max(k.Float(-1)).MulAdd(k.Float(top), w.rounding)
		return field(x.Merge(x.Floor(), w.d3dx).ConvertToInt32())
	case pixel.Biased:
		return x.MulAdd(k.Float(510), w.rounding).Add(k.Float(384)).Clamp(k.Float(0), k.Float(top)).ConvertToInt32()
	case pixel.Uint:
		if c.Bits < 32 {
			return x.Clamp(k.Float(0), k.Float(top)).RoundToInt32()
		}
		x = x.Max(k.Float(0))
		high := x.GreaterEqual(k.Float(1 << 31))
		code := x.Sub(k.Float(1 << 32).Masked(high)).RoundToInt32()
		return k.Int(-1).Merge(code, x.GreaterEqual(k.Float(1<<32)))
	case pixel.Sint:
		if c.Bits < 32 {
			return field(x.Clamp(k.Float(-top-1), k.Float(top)).RoundToInt32())
		}
		return k.Int(math.MaxInt32).Merge(x.RoundToInt32(), x.GreaterEqual(k.Float(1<<31)))
	case pixel.Ufloat:
		// Scaling moves the exponent's bias from 127 to 15, subnormals included.
		drop := 23 - (int(c.Bits) - 5)
		limit := math.Float32frombits((127+15)<<23 | (1<<23 - 1<<drop))
		bits := x.Clamp(k.Float(0), k.Float(limit)).Mul(k.Float(0x1p-112)).AsInt32s()
		return bits.Add(k.Int(1 << (drop - 1))).ShiftAllRightUnsigned(drop)
	}
	if c.Bits == 16 {
		return w.half(x)
	}
	return x.CanonicalNaN().AsInt32s()
}

// half never writes an infinity: it stops at the largest finite value, which
// to D3DX is twice what it is to IEEE 754.
func (w *writer) half(x lanes.Float32s) lanes.Int32s {
	k := w.k
	limit := k.Float(65504)
	code := lanes.NewVar(x.Min(limit).Max(limit.Neg()).ConvertToHalf())
	k.If(w.ifD3DX, func() {
		k.Where(x.Abs().LessEqual(limit).Not(), func() {
			code.Set(x.Mul(k.Float(0.5)).Min(limit).Max(limit.Neg()).ConvertToHalf().Add(k.Int(0x400)))
		})
	})
	return code.Get()
}

func (w *writer) sharedExponent(c color, ch [4]pixel.Channel) {
	k := w.k
	c = c.mapRGB(func(x lanes.Float32s) lanes.Float32s { return x.Clamp(k.Float(0), k.Float(511<<7)) })
	// Rounding the brightest channel to nine bits may carry into its exponent.
	brightest := c[0].Max(c[1]).Max(c[2]).Max(k.Float(0x1p-16)).AsInt32s()
	exponent := brightest.Add(k.Int(1 << 14)).ShiftAllRightUnsigned(23).Sub(k.Int(127 - 16))
	scale := k.Int(127 + 24).Sub(exponent).ShiftAllLeft(23).AsFloat32s()
	for i := range 3 {
		w.put(ch[i], c[i].Mul(scale).RoundToInt32())
	}
	w.put(pixel.Channel{Shift: 27, Bits: 5}, exponent)
}
