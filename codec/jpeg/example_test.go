package jpeg_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"

	"github.com/texkiln/texkiln/codec/jpeg"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func Example() {
	orange := &texture.Texture{
		Desc: texture.Desc{Format: pixel.RGBX8, Width: 16, Height: 16, Depth: 1, Items: 1, Levels: 1},
		Data: bytes.Repeat([]byte{255, 128, 0, 255}, 16*16),
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, orange, jpeg.Options{Quality: 90}); err != nil {
		log.Fatal(err)
	}

	r, err := jpeg.NewReader(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	picture, err := texture.ReadAll(context.Background(), r)
	r.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.Desc, "orientation", r.Orientation())
	// Output: 16x16 RGBX8 orientation 1
}
