package d3dx11_test

import (
	"fmt"
	"log"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
)

func ExampleCreateTextureFromFile() {
	dev := d3d11.NewDevice(memory.New(memory.Options{}), d3d11.Options{})
	tex, file, err := d3dx11.CreateTextureFromFile(dev, "../examples/art/leaf.png", d3dx11.ImageLoadInfo{
		Width: 62, Height: 62, Format: pixel.BC7SRGB, Usage: d3d11.UsageImmutable,
		Filter: d3dx11.FilterTriangle | d3dx11.FilterSRGBIn, // the picture is sRGB already
	})
	if err != nil {
		log.Fatal(err)
	}
	defer tex.Release()
	fmt.Println(file.ImageFileFormat, "to", tex.GetDesc().Desc)
	// Output: PNG to 64x64 BC7-sRGB, 7 levels
}
