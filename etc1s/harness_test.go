package etc1s_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func blank(format pixel.Format, width, height int) *texture.Texture {
	return must(texture.New(texture.Desc{Format: format, Width: width, Height: height, Levels: 1}))
}

// through returns what a function on surfaces makes of a picture.
func through(tb testing.TB, src *texture.Texture, format pixel.Format, f func(dst, src texture.Surface) error) *texture.Texture {
	tb.Helper()
	dst := blank(format, src.Width, src.Height)
	if err := f(dst.Surface(0, 0), src.Surface(0, 0)); err != nil {
		tb.Fatal(err)
	}
	return dst
}

func decode(tb testing.TB, blocks *texture.Texture) *texture.Texture {
	return through(tb, blocks, pixel.RGBA8, etc1s.Decode)
}

// leaves draws grainy waves of colour, with soft-edged holes in them if there is to be alpha.
func leaves(width, height int, alpha bool) *texture.Texture {
	t, rng := blank(pixel.RGBA8, width, height), rand.New(rand.NewPCG(1, 2))
	for i := range width * height {
		x, y := float64(i%width), float64(i/width)
		light := 50*math.Sin(x*y/900) + rng.Float64()*x/float64(width)*30
		texel := [4]float64{120 + light + 70*math.Sin(x/31), 130 + light + 40*math.Cos(y/17), 70 + light, 255}
		if alpha {
			texel[3] = 128 + 600*math.Sin(x/7+math.Sin(y/5))*math.Cos(y/11)
		}
		for c, value := range texel {
			t.Data[4*i+c] = byte(min(max(value, 0), 255))
		}
	}
	return t
}

// randomBlocks returns valid blocks with random fields and grey alpha. Some use one shade, some two, and some are opaque.
func randomBlocks(width, height int) *texture.Texture {
	t, rng := blank(pixel.ETC1S, width, height), rand.New(rand.NewPCG(3, 4))
	for at := 0; at < len(t.Data); at += 8 {
		block, table, isAlpha := t.Data[at:][:8], byte(rng.IntN(8)), at%16 == 8
		for i := range block {
			block[i] = byte(rng.Uint32())
		}
		block[0], block[1], block[2], block[3] = block[0]&^7, block[1]&^7, block[2]&^7, table<<5|table<<2|2
		if isAlpha {
			block[1], block[2] = block[0], block[0]
		}
		for plane := 4; plane < 8; plane += 2 {
			if rng.IntN(3) == 0 {
				block[plane] = -(block[plane] & 1)
				block[plane+1] = block[plane]
			}
		}
		if isAlpha && at/1024%3 == 0 {
			copy(block, "\xF8\xF8\xF8\x02\x00\x00\x00\x00")
		}
	}
	return t
}

// psnr compares the channels from first to last of two RGBA8 pictures.
func psnr(a, b *texture.Texture, first, last int) float64 {
	var squared, n float64
	for i := range a.Data {
		if d := float64(a.Data[i]) - float64(b.Data[i]); i%4 >= first && i%4 <= last {
			squared, n = squared+d*d, n+1
		}
	}
	return 10 * math.Log10(255*255*n/squared)
}

// changedExtremes counts the alphas of 0 and 255 that are something else in got.
func changedExtremes(want, got *texture.Texture) (n int) {
	for i := 3; i < len(want.Data); i += 4 {
		if alpha := want.Data[i]; (alpha == 0 || alpha == 255) && got.Data[i] != alpha {
			n++
		}
	}
	return n
}
