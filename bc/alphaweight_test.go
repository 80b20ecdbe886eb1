package bc_test

import (
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestNoWeightOfAlphaMovesClearOrOpaqueTexels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	src, got := texture.NewSurface(pixel.RGBA8, 64, 64, 1), texture.NewSurface(pixel.RGBA8, 64, 64, 1)
	blocks := texture.NewSurface(pixel.BC7, 64, 64, 1)
	for _, alphas := range [][]byte{{0}, {255}, {0, 255}, {0, 90}, {200, 255}, {0, 128, 255}} {
		for i := range src.Pix {
			if src.Pix[i] = byte(random.Uint32()); i%4 == 3 {
				src.Pix[i] = alphas[random.IntN(len(alphas))]
			}
		}
		for _, weight := range []float32{1. / 256, 0.02, 256} {
			for _, quality := range []bc.Quality{bc.Fast, bc.Normal, bc.Best} {
				if err := bc.EncodeAs(blocks, src, texture.Encoding{Quality: quality, ExactAlpha: true, AlphaWeight: weight}); err != nil {
					t.Fatal(err)
				}
				if err := bc.Decode(got, blocks); err != nil {
					t.Fatal(err)
				}
				for i := 3; i < len(src.Pix); i += 4 {
					if want := src.Pix[i]; (want == 0 || want == 255) && got.Pix[i] != want {
						t.Errorf("among %v, at weight %v and quality %v, an alpha of %d became %d", alphas, weight, quality, want, got.Pix[i])
						break
					}
				}
			}
		}
	}
}
