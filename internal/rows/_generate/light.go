package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/pixel"
)

// lightKernels declares the ways from bytes to linear light, and back, each in one
// pass. The key of each is ten times the size of a texel, plus 1 to weigh by alpha.
func lightKernels(f *lanes.File) {
	for _, family := range []struct {
		name, doc string
		keys      []int
		body      func(k *lanes.Kernel, size int, weighs bool)
	}{
		{"unpackLight", "reads sRGB bytes as linear light.", []int{30, 40, 41}, unpackLight},
		{"halveLight", "reads the mean light of 2x2 texels of sRGB bytes.", []int{40, 41}, halveLight},
		{"packLight", "writes linear light as sRGB bytes.", []int{30, 40}, packLight},
	} {
		var cases []lanes.Case
		for _, key := range family.keys {
			name := fmt.Sprint(family.name, key)
			cases = append(cases, lanes.Case{Key: fmt.Sprint(key), Kernel: name})
			f.Kernel(name, family.doc, func(k *lanes.Kernel) { family.body(k, key/10, key%10 == 1) })
		}
		f.Switch(family.name, family.doc, "int", cases)
	}
}

func unpackBytes(texel lanes.Int32s) color {
	return reader{k: texel.Kernel(), words: []lanes.Int32s{texel}}.texel(pixel.RGBA8.Info())
}

func light(texel lanes.Int32s, weighs bool) color {
	c := unpackBytes(texel).mapRGB(quickFromSRGB)
	if weighs {
		return weigh(c)
	}
	return c
}

func unpackLight(k *lanes.Kernel, size int, weighs bool) {
	dst, src := k.OutRows("dst", lanes.Float32.Padded(), 4, 4), blocks(k, k.In, "src", size)
	c := light(shuffleParams(k)(src.LoadBytes(size)), weighs)
	for i, x := range c {
		dst[i].StoreFloat(x)
	}
}

func halveLight(k *lanes.Kernel, _ int, weighs bool) {
	dst := k.OutRows("dst", lanes.Float32.Padded(), 4, 4)
	texels := append(blocks(k, k.In, "upper", 8).LoadInterleaved(2), blocks(k, k.In, "lower", 8).LoadInterleaved(2)...)
	shuffle := shuffleParams(k)
	sum := light(shuffle(texels[0]), weighs)
	for _, texel := range texels[1:] {
		for i, x := range light(shuffle(texel), weighs) {
			sum[i] = sum[i].Add(x)
		}
	}
	for i, x := range sum {
		dst[i].StoreFloat(x.Mul(k.Float(0.25)))
	}
}

// packLight does not divide colour by alpha; the stage Unweigh does that beforehand.
// Here the division would make the chain of dependent instructions too long for the
// processor to overlap one vector with the next.
func packLight(k *lanes.Kernel, size int, _ bool) {
	dst := blocks(k, k.Out, "dst", size)
	var c color
	for i, plane := range k.InRows("src", lanes.Float32.Padded(), 4, 4) {
		c[i] = plane.LoadFloat()
	}
	c = c.mapRGB(quickToSRGB)
	c[3] = c[3].Min(k.Float(1))
	rounding := roundingParam(k)
	code := func(i int) lanes.Int32s { return c[i].MulAdd(k.Float(255), rounding).ConvertToInt32().Max(k.Int(0)) }
	texel := code(0).Or(code(1).ShiftAllLeft(8)).Or(code(2).ShiftAllLeft(16)).Or(code(3).ShiftAllLeft(24))
	dst.StoreBytes(size, shuffleParams(k)(texel))
}
