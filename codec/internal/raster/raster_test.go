package raster

import (
	"bytes"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
)

func noise(t *testing.T, n int) []byte {
	b := cputest.Guarded[byte](t, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(b)
	return b
}

func word(b []byte) (w uint64) {
	for _, v := range slices.Backward(b) {
		w = w<<8 | uint64(v)
	}
	return w
}

func TestWiden(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for _, c := range []struct {
			size   int
			masks  Masks
			format pixel.Format
		}{
			{1, Masks{0x03, 0x0C, 0x30, 0xC0}, pixel.RGBA8},
			{2, Masks{0x001F, 0x07E0, 0xF800}, pixel.RGBX8},
			{2, Masks{0x0800, 0x01FF, 0x0600, 0xF000}, pixel.RGBA16},
			{3, Masks{0x3F, 0xFC0, 0x3F000, 0xFC0000}, pixel.RGBA8},
			{3, Masks{0xFFF, 0, 0xFFF000}, pixel.RGBA16},
			{4, Masks{0xFF000000, 0xFF0000, 0xFE00, 0xFF}, pixel.RGBA8},
			{4, Masks{0xFFFF0000, 0xFFC0, 0x3F}, pixel.RGBA16},
		} {
			format, convert, err := c.masks.Layout(c.size)
			if err != nil || format != c.format {
				t.Fatalf("%x gives %v (error: %v)", c.masks, format, err)
			}
			depth := format.Pitch(1) / 4
			for width := 1; width <= 130; width++ {
				src, dst := noise(t, width*c.size), noise(t, format.Pitch(width))
				convert(dst, src)
				for i := range 4 * width {
					mask, full := uint64(c.masks[i%4]), uint64(1)<<(8*depth)-1
					want := full * uint64(i%4/3)
					if shift := bits.TrailingZeros64(mask); mask != 0 {
						want = (word(src[i/4*c.size:][:c.size])&mask>>shift*full + mask>>shift/2) / (mask >> shift)
					}
					// Single precision may round a 16-bit value the other way.
					if got := word(dst[i*depth:][:depth]); max(got, want)-min(got, want) >= uint64(depth) {
						t.Fatalf("%x at width %d: sample %d is %d, not %d", c.masks, width, i, got, want)
					}
				}
			}
		}
	})
}

func TestAddAlpha16(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for width := 1; width <= 130; width++ {
			src, got := noise(t, 6*width), noise(t, 8*width)
			AddAlpha16(3, 0x0201)(got, src)
			var want []byte
			for texel := range slices.Chunk(src, 6) {
				want = append(append(want, texel...), 1, 2)
			}
			if !bytes.Equal(got, want) {
				t.Fatalf("width %d differs", width)
			}
		}
	})
}

func TestHasAlpha(t *testing.T) {
	for format, alpha := range map[pixel.Format]uint64{pixel.BGRA8: 0xFF000000, pixel.BGR5A1: 0x8000, pixel.LA8: 0xFF00} {
		texels := make([]byte, format.Pitch(19))
		for bit := range 8 * len(texels) {
			clear(texels)
			texels[bit/8] = 1 << (bit % 8)
			if want := alpha>>(bit%(8*format.Pitch(1)))&1 != 0; HasAlpha(texels, format) != want {
				t.Errorf("in %v, bit %d is alpha: %t", format, bit, want)
			}
		}
	}
}
