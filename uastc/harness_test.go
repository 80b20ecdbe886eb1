package uastc_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/basistest"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 17)) }

func blank(format pixel.Format, width, height int) *texture.Texture {
	return must(texture.New(texture.Desc{Format: format, Width: width, Height: height}))
}

// as converts every level that t has, and changes no value on purpose.
func as(t testing.TB, format pixel.Format, tex *texture.Texture, quality texkiln.Quality) *texture.Texture {
	return must(texkiln.Convert(t.Context(), tex, texkiln.Options{Format: format, MipLevels: tex.Levels, Kind: texkiln.Data, Quality: quality, Tag: texkiln.TagLinear}))
}

func texels(t testing.TB, tex *texture.Texture) []byte { return as(t, pixel.RGBA8, tex, 0).Data }

// referenceOf has Basis Universal's own transcoder read a file.
func referenceOf(t *testing.T, path string, d texture.Desc, formats ...pixel.Format) map[pixel.Format]*texture.Texture {
	t.Helper()
	transcoder, err := basistest.Find()
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	all, err := transcoder.Read(path, d, formats...)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// reference saves a texture for it first.
func reference(t *testing.T, tex *texture.Texture, formats ...pixel.Format) map[pixel.Format]*texture.Texture {
	t.Helper()
	path := filepath.Join(t.TempDir(), "blocks.ktx2")
	if err := texkiln.Save(path, tex); err != nil {
		t.Fatal(err)
	}
	return referenceOf(t, path, tex.Desc, formats...)
}

// decibels compares the channels from first to last of two pictures in RGBA8.
func decibels(a, b []byte, first, last int) float64 {
	var squared float64
	for at := range a {
		if d := float64(a[at]) - float64(b[at]); at%4 >= first && at%4 <= last {
			squared += d * d
		}
	}
	return 10 * math.Log10(255*255*float64(len(a)/4*(last-first+1))/squared)
}

// painting has gradients, edges between colours, grain, flat and grey parts, and if asked, soft and hard edges of alpha.
func painting(width, height int, translucent bool) *texture.Texture {
	tex, r := blank(pixel.RGBA8, width, height), seeded(width)
	for i := range width * height {
		x, y := float64(i%width), float64(i/width)
		wave := func(across, down float64) float64 { return math.Sin(x/across + y/down) }
		shade := 50*wave(9, 14) + 25*wave(2, -3)*wave(30, 17) + 8*r.Float64()*wave(40, 40)
		texel := [4]float64{130 + shade + 30*wave(11, -7), 120 + shade, 100 + shade + 40*wave(-19, 8), 255}
		switch {
		case wave(7, 5)*wave(-13, 9) > 0.6:
			texel[0], texel[2] = 230-texel[2]/2, texel[0]/3
		case i/width%64 >= 56:
			texel = [4]float64{float64(i % width / 4 * 8), 255, float64(i / width / 4 * 7), 255}
		case i/width%64 >= 44:
			texel[0], texel[2] = texel[1], texel[1]
		}
		if translucent {
			texel[3] = 128 + (150+x*x/8)*wave(6, -8)
		}
		for c, level := range texel {
			tex.Data[4*i+c] = byte(min(max(level, 0), 255))
		}
	}
	return tex
}
