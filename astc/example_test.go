package astc_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	orange := texture.Surface{
		Format: pixel.RGBA8, Width: 10, Height: 6, Depth: 1,
		Pix: bytes.Repeat([]byte{255, 170, 0, 255}, 10*6), Pitch: 4 * 10,
	}
	blocks := texture.NewSurface(pixel.ASTC6x6SRGB, 10, 6, 1)
	if err := astc.Encode(blocks, orange, astc.Normal); err != nil {
		log.Fatal(err)
	}
	texels := texture.NewSurface(astc.Texels(blocks.Format), 10, 6, 1)
	if err := astc.Decode(texels, blocks); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d bytes became %d, and start with %d\n", len(orange.Pix), len(blocks.Pix), texels.Pix[:4])
	// Output: 240 bytes became 32, and start with [255 170 0 255]
}
