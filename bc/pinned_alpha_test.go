package bc_test

import (
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestEncodeColorKeepsClearAndOpaqueTexels(t *testing.T) {
	const size = 256
	random := rand.New(rand.NewPCG(1, 2))
	src := texture.NewSurface(pixel.RGBA8, size, size, 1)
	for block := range size * size / 16 {
		// Each block has a spread of its own, from a step or two to far past both ends.
		centre, spread := [...]int{0, 255, 128}[block%3], 1<<random.IntN(10)
		for i := range 16 {
			texel := src.Row(block/(size/4)*4+i/4, 0)[block%(size/4)*16+i%4*4:]
			alpha := min(max(centre+random.IntN(2*spread+1)-spread, 0), 255)
			copy(texel, []byte{byte(alpha), byte(random.IntN(spread + 1)), byte(block), byte(alpha)})
		}
	}
	for _, format := range []pixel.Format{pixel.BC2, pixel.BC3, pixel.BC7} {
		for _, quality := range []bc.Quality{bc.Fast, bc.Normal, bc.Best} {
			blocks, got := texture.NewSurface(format, size, size, 1), texture.NewSurface(pixel.RGBA8, size, size, 1)
			if err := bc.EncodeColor(blocks, src, quality); err != nil {
				t.Fatal(err)
			}
			if err := bc.Decode(got, blocks); err != nil {
				t.Fatal(err)
			}
			for at := 3; at < len(src.Pix); at += 4 {
				if want := src.Pix[at]; (want == 0 || want == 255) && got.Pix[at] != want {
					t.Fatalf("%v at quality %d: alpha %d of texel %d became %d", format, quality, want, at/4, got.Pix[at])
				}
			}
		}
	}
}
