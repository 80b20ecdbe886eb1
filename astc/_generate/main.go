// Command _generate writes the kernels of package astc. Each has one block in each
// lane, and takes the footprint at run time. Quoted titles name sections of the
// Khronos Data Format Specification.
package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

type (
	ints   = lanes.Int32s
	floats = lanes.Float32s
	pairs  = lanes.Int16s
	mask   = lanes.Mask32s
	color  = kit.Color
)

func main() {
	f := lanes.NewFile("decode")
	declareDecoder(f)
	f.Write()

	f = lanes.NewFile("encode")
	var shaders lanes.Shaders
	shaders.Also(f, func() { declareEncoder(f) })
	f.Write()
	shaders.Write()
}
