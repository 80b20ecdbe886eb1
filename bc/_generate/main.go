// Command _generate writes the kernels of package bc. Arguments name the files
// to write, such as "bc1"; with none it writes them all, and the shaders.
package main

import (
	"log"
	"maps"
	"os"
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

type (
	color  = kit.Color
	matrix = kit.Matrix
)

// files holds the function that declares each generated file's kernels. Each
// format adds its own from an init function.
var files = map[string]func(*lanes.File){}

// shaders has the encoders' kernels.
var shaders lanes.Shaders

func main() {
	names := os.Args[1:]
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(files))
	}
	for _, name := range names {
		declare, ok := files[name]
		if !ok {
			log.Fatalf("no kernels are called %s", name)
		}
		f := lanes.NewFile(name)
		declare(f)
		f.Write()
	}
	if len(names) == len(files) {
		shaders.Write()
	}
}
