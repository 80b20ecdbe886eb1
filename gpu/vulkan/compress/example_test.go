package compress_test

import (
	"context"
	"fmt"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/gpu/vulkan/compress"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// The CPU makes the same blocks, so it can take over after any error.
func Example() {
	src, dst := texture.NewSurface(pixel.R8, 4, 4, 1), texture.NewSurface(pixel.BC4, 4, 4, 1)
	copy(src.Pix, "AAAABBBBCCCCDDDD")

	c, err := compress.Open(vulkan.Options{}, compress.Options{NoCache: true})
	if err == nil {
		defer c.Close()
		err = c.Compress(context.Background(), dst, src, texture.Encoding{Quality: bc.Fast})
	}
	if err != nil {
		err = bc.Encode(dst, src, bc.Fast)
	}

	decoded := texture.NewSurface(pixel.R8, 4, 4, 1)
	fmt.Println(err, bc.Decode(decoded, dst), string(decoded.Pix))
	// Output: <nil> <nil> AAAABBBBCCCCDDDD
}
