package gpu_test

import (
	"fmt"
	"log"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func ExampleReadBack() {
	device := memory.New(memory.Options{})
	desc := texture.Desc{Format: pixel.L8, Width: 2, Height: 2, Depth: 1, Items: 1, Levels: 2}
	tex, err := device.NewTexture(gpu.TextureDesc{Desc: desc}, []byte{10, 20, 30, 40, 25})
	if err != nil {
		log.Fatal(err)
	}
	pixels, err := gpu.ReadBack(tex)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pixels.Surface(0, 1).Pix[0])
	// Output: 25
}

func ExampleResultOf() {
	_, err := memory.New(memory.Options{Budget: 1000}).NewBuffer(gpu.BufferDesc{Size: 4096}, nil)
	fmt.Println(err)
	fmt.Println(gpu.ResultOf(err).Hex())
	// Output:
	// 4096 bytes are needed, but 1000 of the budget of 1000 remain (D3DERR_OUTOFVIDEOMEMORY)
	// 0x8876017C
}
