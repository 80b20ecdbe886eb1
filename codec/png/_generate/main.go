// This program generates the kernels of package png.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	f := lanes.NewFile("kernels")
	declareUnfilter(f)
	declareSpread(f)
	declareExpansions(f)
	declareFilters(f)
	f.Write()
}
