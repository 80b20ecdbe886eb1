package bc_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestDeepDecodingRoundsToTheUsual(t *testing.T) {
	for _, format := range []pixel.Format{pixel.DXT2, pixel.DXT4} {
		blocks := texture.NewSurface(format, 61, 30, 1)
		_, _ = rand.NewChaCha8([32]byte{}).Read(blocks.Pix)
		usual, deep := texture.NewSurface(pixel.RGBA8, 61, 30, 1), texture.NewSurface(pixel.RGBA16, 61, 30, 1)
		if err := bc.Decode(usual, blocks); err != nil {
			t.Fatal(err)
		}
		if err := bc.DecodeDeep(deep, blocks); err != nil {
			t.Fatal(err)
		}
		for i, want := range usual.Pix {
			if got := (float64(deep.Pix[2*i]) + 256*float64(deep.Pix[2*i+1])) / 257; math.Abs(got-float64(want)) > 0.51 {
				t.Fatalf("%v: value %d is %g, want about %d", format, i, got, want)
			}
		}
	}
}

func TestDeepDecodingRefusesShortSurfaces(t *testing.T) {
	for i := range 2 {
		s := [...]texture.Surface{texture.NewSurface(pixel.RGBA16, 8, 8, 1), texture.NewSurface(pixel.DXT4, 8, 8, 1)}
		s[i].Pix = slices.Clip(s[i].Pix[:len(s[i].Pix)-1])
		if err := bc.DecodeDeep(s[0], s[1]); !errors.Is(err, texture.ErrInvalid) {
			t.Errorf("with a byte of %v missing: %v", s[i].Format, err)
		}
	}
}
