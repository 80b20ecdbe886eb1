package bc_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func ExampleEncode() {
	orange := texture.Surface{
		Format: pixel.RGBA8, Width: 10, Height: 6, Depth: 1,
		Pix: bytes.Repeat([]byte{255, 170, 0, 255}, 10*6), Pitch: 4 * 10,
	}
	blocks := texture.NewSurface(pixel.BC1, 10, 6, 1)
	if err := bc.Encode(blocks, orange, bc.Normal); err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(orange.Pix), "bytes became", len(blocks.Pix))
	// Output: 240 bytes became 48
}

func ExampleDecode() {
	// The endpoints are red and blue, and the first row has the indices 0 to 3.
	block := texture.Surface{
		Format: pixel.BC1, Width: 4, Height: 4, Depth: 1,
		Pix: []byte{0x00, 0xF8, 0x1F, 0x00, 0b11_10_01_00, 0, 0, 0}, Pitch: 8,
	}
	texels := texture.NewSurface(bc.Texels(block.Format), 4, 4, 1)
	if err := bc.Decode(texels, block); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", texels.Row(0, 0))
	// Output: [255 0 0 255 0 0 255 255 170 0 85 255 85 0 170 255]
}
