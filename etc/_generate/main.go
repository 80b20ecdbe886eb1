// Command _generate writes the kernels of package etc. A lane holds one block.
// Tables and layouts are from the chapter "ETC2 Compressed Texture Image Formats"
// of the Khronos Data Format Specification 1.4.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	for name, declarations := range map[string][]func(*lanes.File){
		"decode":  {declareDecoders},
		"color":   {declareFit, declareMeasure, declareHalves, declarePairs, declarePlanar},
		"channel": {declareChannels},
	} {
		f := lanes.NewFile(name)
		for _, declare := range declarations {
			declare(f)
		}
		f.Write()
	}
}
