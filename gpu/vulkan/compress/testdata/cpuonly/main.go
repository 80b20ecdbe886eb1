// This program compresses on the CPU alone.
package main

import (
	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func main() {
	src := texture.NewSurface(pixel.RGBA8, 4, 4, 1)
	println(bc.Encode(texture.NewSurface(pixel.BC7, 4, 4, 1), src, bc.Fast), astc.Encode(texture.NewSurface(pixel.ASTC4x4, 4, 4, 1), src, astc.Fast))
}
