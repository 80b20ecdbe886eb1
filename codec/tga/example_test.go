package tga_test

import (
	"bytes"
	"fmt"
	"io"
	"log"

	"github.com/texkiln/texkiln/codec/tga"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	tex, err := texture.New(texture.Desc{Format: pixel.BGRA8, Width: 4, Height: 2})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := tga.Encode(&file, tex, tga.Options{}); err != nil {
		log.Fatal(err)
	}
	r, err := tga.NewReader(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Describe(), r.Quirks())
	// Output: 4x2 BGRA8 []
}
