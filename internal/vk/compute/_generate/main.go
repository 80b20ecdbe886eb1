// Command _generate writes the kernels of package compute: those that sort items, the probe
// of a device's arithmetic, and the forms that stand in where that fails.
package main

import "github.com/texkiln/texkiln/internal/lanes"

type (
	ints   = lanes.Int32s
	floats = lanes.Float32s
	mask   = lanes.Mask32s
)

func main() {
	var shaders lanes.Shaders
	shaders.Only("count", count)
	shaders.Only("deal", deal)
	declareQuickForms(&shaders)
	declareExactForms(&shaders)
	f := lanes.NewFile("probe")
	declareProbe(f, &shaders)
	f.Write()
	shaders.Write()
}
