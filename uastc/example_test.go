package uastc_test

import (
	"fmt"
	"log"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
	"github.com/texkiln/texkiln/uastc"
)

func Example() {
	texels := texture.NewSurface(pixel.RGBA8, 4, 4, 1)
	copy(texels.Pix, []byte{200, 100, 50, 255})
	blocks, forPhones := texture.NewSurface(pixel.UASTC, 4, 4, 1), texture.NewSurface(pixel.ASTC4x4, 4, 4, 1)
	for _, err := range []error{uastc.Encode(blocks, texels, recipe.Normal), uastc.Transcode(forPhones, blocks), astc.Decode(texels, forPhones)} {
		if err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%d\n", texels.Pix[:8])
	// Output: [200 100 50 255 0 0 0 0]
}
