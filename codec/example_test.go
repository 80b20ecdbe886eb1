package codec_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	tex, err := texture.New(texture.Desc{Format: codec.Nearest(codec.TGA, pixel.RGB8), Width: 4, Height: 2})
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := codec.Encode(&file, codec.TGA, tex, codec.WriteOptions{}); err != nil {
		log.Fatal(err)
	}
	r, err := codec.NewStreamReader(&file, texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	tex, err = texture.ReadAll(context.Background(), r)
	r.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Type(), tex.Desc, len(tex.Data))
	// Output: TGA 4x2 BGR8 24
}
