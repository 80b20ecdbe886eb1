package dds_test

import (
	"bytes"
	"fmt"
	"io"
	"log"

	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	tex, err := texture.New(texture.Desc{Format: pixel.BC7, Shape: texture.Cube, Width: 64, Height: 64, Levels: 7})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := dds.Encode(&file, tex, dds.Options{}); err != nil {
		log.Fatal(err)
	}
	r, err := dds.NewReader(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Describe())
	// Output: 64x64 BC7 cube, 7 levels
}
