package etc

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func eachTexel(s texture.Surface, f func(x, y int)) {
	for i := range s.Width * s.Height {
		f(i%s.Width, i/s.Width)
	}
}

func eachBlock(s texture.Surface, f func(x, y int)) {
	for i := range s.Width * s.Height / 16 {
		f(i*4%s.Width, i*4/s.Width*4)
	}
}

// The floors are the mean PSNR of etcpak (for RGB, plus 0.5 dB) and of etc2comp. The
// benchmark holds Best to its figures, which takes too long here.
func TestQualityOnTheCorpus(t *testing.T) {
	for _, c := range []struct {
		format pixel.Format
		folder string
		floors []float64
	}{
		{pixel.ETC2RGB, "photo", []float64{35.56, 36.58}},
		{pixel.ETC2RGB, "game", []float64{35.94, 37.01}},
		{pixel.ETC2RGBA, "alpha", []float64{35.51, 37.24}},
		{pixel.EACR11, "photo", []float64{42.28, 44.18}},
		{pixel.EACRG11, "normal", []float64{43.04, 44.89}},
	} {
		set := corpusSet(t, c.folder, c.format)
		for i, floor := range c.floors {
			mean := 0.0
			for _, s := range set {
				mean += psnr(s, roundTrip(t, s, c.format, qualities[i]), c.format) / float64(len(set))
			}
			if mean < floor {
				t.Errorf("%v %s %s: %.3f dB is under %.2f", c.format, c.folder, qualityNames[qualities[i]], mean, floor)
			}
		}
	}
}

func TestNoBlockGetsWorseWithQuality(t *testing.T) {
	eachFormat(t, allFormats, func(t *testing.T, format pixel.Format) {
		src := varied(format, 256, 192)
		var results [3]texture.Surface
		for i, q := range qualities {
			results[i] = roundTrip(t, src, format, q)
		}
		var totals [3]int64
		eachBlock(src, func(x, y int) {
			previous := int64(math.MaxInt64)
			for i, got := range results {
				err := blockError(src, got, format, x, y)
				if err > previous {
					t.Fatalf("the block at %d,%d: %s raises the error from %d to %d", x, y, qualityNames[qualities[i]], previous, err)
				}
				previous, totals[i] = err, totals[i]+err
			}
		})
		if totals[1] == totals[0] || totals[2] == totals[1] {
			t.Errorf("a quality adds nothing: the errors are %v", totals)
		}
	})
}

// nearestFlat returns the least squared error of any one colour that a format can give a whole block.
func nearestFlat(want texel, format pixel.Format) int {
	least := math.MaxInt
	try := func(bits [3]int, offsets ...int) {
		for _, offset := range offsets {
			for _, by := range []int{offset, -offset} {
				sum := 0
				for c := range 3 {
					nearest := math.MaxInt
					for code := range 1 << bits[c] {
						d := min(max(extend(code, bits[c])+by, 0), 255) - want[c]
						nearest = min(nearest, d*d)
					}
					sum += nearest
				}
				least = min(least, sum)
			}
		}
	}
	modifiers := []int{2, 8, 5, 17, 9, 29, 13, 42, 18, 60, 24, 80, 33, 106, 47, 183}
	try([3]int{5, 5, 5}, modifiers...)
	if format == pixel.ETC2RGBA1 {
		try([3]int{5, 5, 5}, 0) // a block that is not marked opaque, and has no holes
	} else {
		try([3]int{4, 4, 4}, modifiers...)
	}
	if format != pixel.ETC1 {
		try([3]int{4, 4, 4}, 0, 3, 6, 11, 16, 23, 32, 41, 64)
		try([3]int{6, 7, 6}, 0)
	}
	return least
}

func TestFlatColorIsAsNearAsTheFormatAllows(t *testing.T) {
	eachQuality(t, colorFormats, func(t *testing.T, format pixel.Format, q Quality) {
		src := painted(format, 1024, 32, func(x, y int) texel {
			r := rand.New(rand.NewPCG(uint64(x/4), uint64(y/4)))
			channel := func() int { return min(max(r.IntN(300)-22, 0), 255) }
			if y < 4 {
				return texel{x / 4, x / 4, x / 4, 255}
			}
			return texel{channel(), channel(), channel(), max(x/4, 128*int(flag(format == pixel.ETC2RGBA1)))}
		})
		got := roundTrip(t, src, format, q)
		eachBlock(src, func(x, y int) {
			if blockError(src, got, format, x, y) > int64(16*nearestFlat(at(src, x, y), format)) {
				t.Fatalf("%v became %v", at(src, x, y), at(got, x, y))
			}
		})
	})
}

func TestFlatChannelGetsTheNearestLevel(t *testing.T) {
	eachFormat(t, channelFormats[:2], func(t *testing.T, format pixel.Format) {
		signed := int(flag(format.IsSigned()))
		src := painted(format, 1024, 1024, func(x, y int) texel { return texel{y/4*256 + x/4 - 32768*signed} })
		got, level := roundTrip(t, src, format, Fast), -1023*signed
		eachBlock(src, func(x, y int) {
			want := at(src, x, y)[0]
			if level < 2047-1024*signed && sixteen(level, signed == 1)+sixteen(level+1, signed == 1) < 2*want {
				level++
			}
			if d := int64(sixteen(level, signed == 1) - want); blockError(src, got, format, x, y) > 16*d*d {
				t.Fatalf("%d became %d", want, at(got, x, y)[0])
			}
		})
	})
}

func TestGreyStaysGrey(t *testing.T) {
	eachQuality(t, colorFormats, func(t *testing.T, format pixel.Format, q Quality) {
		values := varied(format, 256, 128)
		src := painted(format, 256, 128, func(x, y int) texel { v := at(values, x, y); return texel{v[0], v[0], v[0], v[3]} })
		got := roundTrip(t, src, format, q)
		eachTexel(src, func(x, y int) {
			if c := at(got, x, y); c[0] != c[1] || c[0] != c[2] {
				t.Fatalf("%v became %v", at(src, x, y), c)
			}
		})
	})
}

func TestAlphaAndLegalBlocks(t *testing.T) {
	eachQuality(t, colorFormats, func(t *testing.T, format pixel.Format, q Quality) {
		src := varied(format, 256, 128)
		blocks := encoded(t, src, format, q)
		got := decoded(t, blocks)
		eachTexel(src, func(x, y int) {
			alpha, want, first := at(src, x, y)[3], 255, wordsAt(blocks, x, y)[0]
			switch {
			case format == pixel.ETC1 && first.mode(false) != 'I' && first.mode(false) != 'D':
				t.Fatalf("the block %x is not ETC1", first)
			case format == pixel.ETC2RGBA && first.bits(55, 52) == 0:
				t.Fatalf("the block %x has the multiplier 0, which an encoder may not write", first)
			case format == pixel.ETC2RGBA && alpha%255 != 0:
				return
			case format.HasAlpha():
				want = alpha / 128 * 255
			}
			if at(got, x, y)[3] != want {
				t.Fatalf("alpha %d became %d", alpha, at(got, x, y)[3])
			}
		})
	})
}

func TestHiddenColor(t *testing.T) {
	src := varied(pixel.ETC2RGBA, 128, 64)
	invisible := painted(pixel.ETC2RGBA, 128, 64, func(x, y int) texel { c := at(src, x, y); return texel{c[0], c[1], c[2]} })
	repainted := painted(pixel.ETC2RGBA, 128, 64, func(x, y int) texel {
		if at(src, x, y)[3] < 128 {
			return texel{255, 0, 255}
		}
		return at(src, x, y)
	})
	for _, q := range qualities {
		a, b := encoded(t, src, pixel.ETC2RGBA, q), encoded(t, invisible, pixel.ETC2RGBA, q)
		eachBlock(src, func(x, y int) {
			if wordsAt(a, x, y)[1] != wordsAt(b, x, y)[1] {
				t.Fatalf("%s: colour depends on alpha", qualityNames[q])
			}
		})
		if !bytes.Equal(encoded(t, src, pixel.ETC2RGBA1, q).Pix, encoded(t, repainted, pixel.ETC2RGBA1, q).Pix) {
			t.Errorf("%s: holes change the opaque texels", qualityNames[q])
		}
	}
}

// Any texel can take either colour of the T mode, so only their rounding to four
// bits is lost. The halves would smear such an edge.
func TestEdgesBetweenTwoHues(t *testing.T) {
	hues := []texel{{250, 10, 20, 255}, {10, 140, 30, 255}, {40, 40, 230, 255}, {240, 230, 20, 255}, {128, 128, 128, 255}}
	eachQuality(t, colorFormats[1:], func(t *testing.T, format pixel.Format, q Quality) {
		r := rand.New(rand.NewPCG(5, 0))
		src := painted(format, 20, 80, func(x, y int) texel {
			if format == pixel.ETC2RGBA1 && y >= 40 && r.IntN(5) == 0 {
				return texel{}
			}
			return hues[[]int{x / 4, y / 4 % 5}[r.IntN(2)]]
		})
		got := roundTrip(t, src, format, q)
		eachBlock(src, func(x, y int) {
			if err := blockError(src, got, format, x, y); err > 16*3*9*9 {
				t.Fatalf("the block at %d,%d has an error of %d", x, y, err)
			}
		})
	})
}

// A plane's corners are at most 2 from the ideal ones, and its texels are rounded.
func TestGradientsAreSmooth(t *testing.T) {
	eachQuality(t, colorFormats[1:], func(t *testing.T, format pixel.Format, q Quality) {
		src := painted(format, 48, 48, func(x, y int) texel { return texel{4 * x, 240 - 4*y, 2*x + 2*y + 20, 255} })
		got := roundTrip(t, src, format, q)
		eachBlock(src, func(x, y int) {
			if err := blockError(src, got, format, x, y); err > 16*3*2*2 {
				t.Fatalf("the block at %d,%d has an error of %d", x, y, err)
			}
		})
	})
}

// Eight values that span a block leave no texel further than an eighth of that span, plus
// the coarseness of the multiplier and the base.
func TestChannelsFollowTheirTexels(t *testing.T) {
	eachQuality(t, channelFormats, func(t *testing.T, format pixel.Format, q Quality) {
		src := varied(format, 128, 64)
		got := roundTrip(t, src, format, q)
		eachBlock(src, func(x, y int) {
			var allowed int64
			for c := range format.ColorChannels() {
				low, high := math.MaxInt, math.MinInt
				for i := range 16 {
					low, high = min(low, at(src, x+i%4, y+i/4)[c]), max(high, at(src, x+i%4, y+i/4)[c])
				}
				d := int64((high-low)/8 + 256)
				allowed += 16 * d * d
			}
			if err := blockError(src, got, format, x, y); err > allowed {
				t.Fatalf("the block at %d,%d has an error of %d, above %d", x, y, err, allowed)
			}
		})
	})
}
