package png_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"

	"github.com/texkiln/texkiln/codec/png"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Rows can be used while later ones are still being decoded.
func Example() {
	desc := texture.Desc{Format: pixel.RGBA8, Width: 1, Height: 2, Depth: 1, Items: 1, Levels: 1}
	var file bytes.Buffer
	if err := png.Encode(&file, &texture.Texture{Desc: desc, Data: []byte{255, 0, 0, 255, 0, 128, 0, 0}}, png.Options{}); err != nil {
		log.Fatal(err)
	}
	r, err := png.NewReader(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), texture.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()

	row := make([]byte, r.Describe().Layout(0).Pitch)
	for y := range r.Describe().Height {
		err := r.ReadRows(context.Background(), 0, 0, y, row)
		fmt.Printf("%d %v\n", row, err)
	}
	// Output:
	// [255 0 0 255] <nil>
	// [0 128 0 0] <nil>
}
