package etc_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/texkiln/texkiln/etc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	texels := texture.NewSurface(pixel.RGBA8, 6, 4, 1)
	copy(texels.Pix, bytes.Repeat([]byte{255, 129, 0, 77}, 6*4))

	blocks := texture.NewSurface(pixel.ETC2RGBA, 6, 4, 1)
	if err := etc.Encode(blocks, texels, etc.Normal); err != nil {
		log.Fatal(err)
	}
	back := texture.NewSurface(etc.Texels(blocks.Format), 6, 4, 1)
	if err := etc.Decode(back, blocks); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d %d\n", len(blocks.Pix), back.Pix[:4])
	// Output: 32 [255 129 0 77]
}
