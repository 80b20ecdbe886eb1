package texkiln_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

type rgba = [4]uint8

func paint(width, height int, texel func(x, y int) rgba) *texture.Texture {
	t := &texture.Texture{Desc: texture.Desc{Format: pixel.RGBA8, Width: width, Height: height, Depth: 1, Items: 1, Levels: 1}}
	for i := range width * height {
		c := texel(i%width, i/width)
		t.Data = append(t.Data, c[:]...)
	}
	return t
}

func flat(width, height int, c rgba) *texture.Texture {
	return paint(width, height, func(int, int) rgba { return c })
}

func checker(size int, a, b rgba) *texture.Texture {
	return paint(size, size, func(x, y int) rgba { return [2]rgba{a, b}[(x+y)%2] })
}

func noise(width, height int) *texture.Texture {
	t := flat(width, height, rgba{})
	_, _ = rand.NewChaCha8([32]byte{}).Read(t.Data)
	return t
}

// bumps is a tangent-space normal map.
func bumps(size int) *texture.Texture {
	return paint(size, size, func(x, y int) rgba {
		nx, ny := 0.6*math.Sin(float64(x)*1.3), 0.6*math.Cos(float64(y)*0.9)
		code := func(v float64) uint8 { return uint8(math.Round(127.5 * (v + 1))) }
		return rgba{code(nx), code(ny), code(math.Sqrt(1 - nx*nx - ny*ny)), 255}
	})
}

func floats(values ...float32) *texture.Texture {
	t := flat(len(values)/4, 1, rgba{})
	t.Format = pixel.RGBA32F
	t.Data, _ = binary.Append(nil, binary.LittleEndian, values)
	return t
}

func convert(tb testing.TB, src *texture.Texture, opts texkiln.Options) *texture.Texture {
	tb.Helper()
	out, err := texkiln.Convert(tb.Context(), src, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return out
}

func reported(tb testing.TB, src *texture.Texture, opts texkiln.Options) (out *texture.Texture, report texkiln.Report) {
	tb.Helper()
	opts.Report = func(r texkiln.Report) { report = r }
	return convert(tb, src, opts), report
}

// stored returns the values in one level of a texture, as bytes.
func stored(tb testing.TB, t *texture.Texture, level int) (texels []rgba) {
	tb.Helper()
	pix := convert(tb, t, texkiln.Options{Format: pixel.RGBA8, Kind: texkiln.Data, MipLevels: t.Levels}).Surface(0, level).Pix
	for ; len(pix) > 0; pix = pix[4:] {
		texels = append(texels, rgba(pix))
	}
	return texels
}

func near(a, b rgba, slack int) bool {
	for c := range a {
		if d := int(a[c]) - int(b[c]); max(d, -d) > slack {
			return false
		}
	}
	return true
}

var black, white = rgba{0, 0, 0, 255}, rgba{255, 255, 255, 255}
