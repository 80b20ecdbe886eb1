// Command _generate writes the kernels of package etc1s.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	for name, declarations := range map[string][]func(*lanes.File){
		"decode": {declareDecoder, declareTranscoders},
		"search": {declareFit, declareMeasure, declareWeigh, declareScan, declareWindows},
	} {
		f := lanes.NewFile(name)
		for _, declare := range declarations {
			declare(f)
		}
		f.Write()
	}
}
