package ibl_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/texkiln/texkiln/ibl"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	ctx := context.Background()
	panorama := &texture.Texture{
		Desc: texture.Desc{Format: pixel.L8, Width: 16, Height: 8, Depth: 1, Items: 1, Levels: 1},
		Data: bytes.Repeat([]byte{255}, 16*8),
	}
	sky, err := ibl.New(ctx, panorama, ibl.Options{Size: 64})
	if err != nil {
		log.Fatal(err)
	}
	specular, err := sky.Specular(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(specular.Desc, sky.Roughness(1))
	fmt.Printf("%.2f\n", sky.Harmonics()[0][0]*ibl.Basis(0, 1, 0)[0])
	// Output:
	// 64x64 RGBA32F cube, 3 levels 0.5
	// 1.00
}
