package tiff_test

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"log"

	xtiff "golang.org/x/image/tiff"

	"github.com/texkiln/texkiln/codec/tiff"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	var file bytes.Buffer
	if err := xtiff.Encode(&file, image.NewGray16(image.Rect(0, 0, 3, 2)), nil); err != nil {
		log.Fatal(err)
	}
	r, err := tiff.NewReader(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Describe())
	// Output: 3x2 L16
}
