package ktx2_test

import (
	"bytes"
	"fmt"
	"io"
	"log"

	"github.com/texkiln/texkiln/codec/ktx2"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	tex, err := texture.New(texture.Desc{Format: pixel.BC1SRGB, Width: 64, Height: 64, Items: 3})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := ktx2.Encode(&file, tex, ktx2.Options{Zstd: 9}); err != nil {
		log.Fatal(err)
	}
	r, err := ktx2.NewReader(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Describe())
	// Output: 64x64 BC1-sRGB array of 3
}
