package hdr_test

import (
	"bytes"
	"fmt"
	"io"
	"log"

	"github.com/texkiln/texkiln/codec/hdr"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	tex, err := texture.New(texture.Desc{Format: pixel.RGBA32F, Width: 64, Height: 32})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := hdr.Encode(&file, tex); err != nil {
		log.Fatal(err)
	}
	r, err := hdr.NewReader(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Describe())
	// Output: 64x32 RGBA32F
}
