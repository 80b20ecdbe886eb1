package bc

import (
	"bytes"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var onlyBC7 = []pixel.Format{pixel.BC7}

// bc7Floors holds the mean PSNR of bc7f, and of bc7e at veryfast and slowest.
var bc7Floors = []struct {
	folder   string
	channels int
	psnr     [3]float64
}{
	{"photo", 3, [3]float64{43.24, 44.74, 45.42}},
	{"game", 3, [3]float64{43.85, 45.12, 45.84}},
	{"alpha", 4, [3]float64{40.00, 40.78, 41.49}},
}

func TestBC7QualityOnTheCorpus(t *testing.T) {
	for _, f := range bc7Floors {
		t.Run(f.folder, func(t *testing.T) {
			set := corpusSet(t, f.folder, pixel.BC7)
			t.Parallel()
			reachesFloors(t, f.psnr, func(q Quality) float64 { return meanPSNR(t, set, pixel.BC7, q, f.channels) })
		})
	}
}

func BenchmarkBC7(b *testing.B) {
	for _, f := range bc7Floors {
		b.Run(f.folder, func(b *testing.B) {
			set := corpusSet(b, f.folder, pixel.BC7)
			benchmarkEncode(b, set, pixel.BC7)
			b.Run("decode", func(b *testing.B) { benchmarkDecode(b, set, pixel.BC7) })
		})
	}
}

// repaintedTexels returns varied texels after a change to each.
func repaintedTexels(change func(texel []uint8)) texture.Surface {
	s := varied(pixel.RGBA8, 128, 128, 1)
	for texel := range slices.Chunk(s.Pix, 4) {
		change(texel)
	}
	return s
}

func TestBC7FlatBlocksAreExact(t *testing.T) {
	flat := painted(1024, 16, func(x, y int) [4]uint8 {
		v := uint8(x / 4)
		return [4]uint8{v, v * 7, ^v + uint8(y/4), []uint8{255, 0, v, v * 3}[y/4]}
	})
	eachEncoding(t, onlyBC7, flat, func(t *testing.T, _ pixel.Format, src, got texture.Surface) {
		if !bytes.Equal(got.Pix, src.Pix) {
			t.Error("a flat block changed")
		}
	})
}

func TestBC7KeepsOpaqueClearAndCutOutAlpha(t *testing.T) {
	for name, alpha := range map[string]func(texel []uint8){
		"opaque":               func(texel []uint8) { texel[3] = 255 },
		"clear":                func(texel []uint8) { texel[3] = 0 },
		"cut-out":              func(texel []uint8) { texel[3] = texel[3] / 128 * 255 },
		"cut-out by its green": func(texel []uint8) { texel[3] = texel[1] / 128 * 255 },
		"pinholes":             func(texel []uint8) { texel[3] = min(texel[0]%16, 1) * 255 },
	} {
		t.Run(name, func(t *testing.T) {
			eachEncoding(t, onlyBC7, repaintedTexels(alpha), func(t *testing.T, _ pixel.Format, src, got texture.Surface) {
				for i := 3; i < len(src.Pix); i += 4 {
					if got.Pix[i] != src.Pix[i] {
						t.Fatalf("alpha %d became %d", src.Pix[i], got.Pix[i])
					}
				}
			})
		})
	}
}

func TestBC7GreyStaysGrey(t *testing.T) {
	grey := repaintedTexels(func(texel []uint8) { texel[1], texel[2] = texel[0], texel[0] })
	eachEncoding(t, onlyBC7, grey, func(t *testing.T, _ pixel.Format, _, got texture.Surface) {
		for c := range slices.Chunk(got.Pix, 4) {
			if c[0] != c[1] || c[0] != c[2] {
				t.Fatalf("grey became %v", c)
			}
		}
	})
}

// Two colours are two endpoints, and mode 6 rounds a channel by at most one
// level. Among the pairs are some of equal brightness and some of equal sum.
// The colour must be as good under zero alpha.
func TestBC7EdgesBetweenTwoColors(t *testing.T) {
	r, colors := rand.New(rand.NewPCG(5, 0)), noise(pixel.RGBA16, 32, 32, 1, 5)
	copy(colors.Pix, []byte{255, 0, 0, 0, 0, 130, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 200, 100, 0, 0, 0, 100, 200, 0})
	edges := painted(128, 256, func(x, y int) [4]uint8 {
		c := colors.Row(y/4%32, 0)[x/4*8+4*r.IntN(2):]
		return [4]uint8{c[0], c[1], c[2], uint8(y / 128 * 255)}
	})
	eachEncoding(t, onlyBC7, edges, func(t *testing.T, _ pixel.Format, src, got texture.Surface) {
		for n := range 32 * 64 {
			if err := squaredError(blockAt(src, n), blockAt(got, n), 4); err > 16*3 {
				t.Fatalf("block %d has an error of %d", n, err)
			}
		}
	})
}

// A block that is packed wrongly decodes worse than the encoder believed, so
// this also checks the layout of every mode.
func TestBC7NoBlockGetsWorseWithQuality(t *testing.T) {
	src := varied(pixel.RGBA8, 256, 128, 1)
	previous := slices.Repeat([]int64{math.MaxInt64}, 64*32)
	var used [9]int
	for _, q := range qualities {
		blocks := encoded(t, src, pixel.BC7, q)
		got := decoded(t, blocks)
		for n := range previous {
			err := squaredError(blockAt(src, n), blockAt(got, n), 4)
			if err > previous[n] {
				t.Fatalf("block %d: %s raises the error from %d to %d", n, qualityNames[q], previous[n], err)
			}
			previous[n] = err
			used[bits.TrailingZeros8(blocks.Pix[16*n])]++
		}
	}
	if slices.Index(used[:], 0) != 8 {
		t.Errorf("the modes, and then the reserved one, were used %v times", used)
	}
}
