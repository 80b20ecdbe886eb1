package pnm_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/texkiln/texkiln/codec/pnm"
	"github.com/texkiln/texkiln/texture"
)

func ExampleNewReader() {
	file := strings.NewReader("P2 2 1 15\n0 15\n")
	r, err := pnm.NewReader(io.NewSectionReader(file, 0, file.Size()), texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	tex, err := texture.ReadAll(context.Background(), r)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %d\n", tex.Desc, tex.Data)
	// Output: 2x1 L8 [0 255]
}
