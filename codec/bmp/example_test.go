package bmp_test

import (
	"bytes"
	"fmt"
	"io"
	"log"

	"github.com/texkiln/texkiln/codec/bmp"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	tex, err := texture.New(texture.Desc{Format: bmp.Nearest(pixel.RGBA8), Width: 4, Height: 2})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := bmp.Encode(&file, tex); err != nil {
		log.Fatal(err)
	}
	r, err := bmp.NewReader(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Describe())
	// Output: 4x2 BGRA8
}
