package main

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/pixel"
)

// lightKernels declares the way from bytes to linear light, and back, each in one
// pass. The key of each is ten times the size of a texel, plus 1 to weigh by alpha.
func lightKernels(f *lanes.File) {
	rgba := pixel.RGBA8.Info()
	var readers, writers []lanes.Case
	for _, key := range []int{30, 40, 41} {
		size, weighs := key/10, key%10 == 1
		reading := lanes.Case{Key: fmt.Sprint(key), Kernel: fmt.Sprint("unpackLight", key)}
		readers = append(readers, reading)
		f.Kernel(reading.Kernel, "reads sRGB bytes as linear light.", func(k *lanes.Kernel) {
			dst := k.OutRows("dst", planeElement(rgba), 4, 4)
			texel := shuffled(blocks(k, k.In, "src", size).LoadBytes(size))
			c := reader{k: k, words: []lanes.Int32s{texel}}.texel(rgba).mapRGB(quickFromSRGB)
			if weighs {
				c = weigh(c)
			}
			for i := range dst {
				dst[i].StoreFloat(c[i])
			}
		})

		writing := lanes.Case{Key: fmt.Sprint(key), Kernel: fmt.Sprint("packLight", key)}
		writers = append(writers, writing)
		f.Kernel(writing.Kernel, "writes linear light as sRGB bytes.", func(k *lanes.Kernel) {
			dst := blocks(k, k.Out, "dst", size)
			var c color
			for i, plane := range k.InRows("src", planeElement(rgba), 4, 4) {
				c[i] = plane.LoadFloat()
			}
			if weighs {
				c = unweigh(c)
			}
			w := writer{k: k, rounding: roundingParam(k), fields: make([][]lanes.Int32s, 1)}
			w.block(rgba, []color{c.mapRGB(quickToSRGB)})
			dst.StoreBytes(size, shuffled(w.words()[0]))
		})
	}
	f.Switch("unpackLight", "picks a reader of linear light.", "int", readers)
	f.Switch("packLight", "picks a writer of linear light.", "int", writers)
}
