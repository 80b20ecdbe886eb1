package bc

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var colorFormats = []pixel.Format{pixel.BC1, pixel.BC2, pixel.BC3}

// eachEncoding calls check with what comes back from each format at each quality.
func eachEncoding(t *testing.T, formats []pixel.Format, rgba texture.Surface, check func(t *testing.T, format pixel.Format, src, got texture.Surface)) {
	eachFormat(t, formats, func(t *testing.T, format pixel.Format) {
		src := narrowed(rgba, Texels(format))
		for _, q := range qualities {
			t.Run(qualityNames[q], func(t *testing.T) { check(t, format, src, roundTrip(t, src, format, q)) })
		}
	})
}

func distance(a, b uint8) int { return int(max(a, b) - min(a, b)) }

// floors holds the mean PSNR of well-known encoders on the corpus, for Fast, Normal and Best.
var floors = []struct {
	format   pixel.Format
	folder   string
	channels int
	psnr     [3]float64
}{
	{pixel.BC1, "photo", 3, [3]float64{34.82, 35.19, 35.57}},
	{pixel.BC1, "game", 3, [3]float64{36.91, 37.22, 37.68}},
	{pixel.BC3, "alpha", 4, [3]float64{36.83, 36.98, 37.34}},
	{pixel.BC4, "photo", 1, [3]float64{41.95, 42.52, 42.70}},
	{pixel.BC5, "normal", 2, [3]float64{43.22, 43.76, 43.92}},
}

func TestRampQualityOnTheCorpus(t *testing.T) {
	for _, f := range floors {
		set := corpusSet(t, f.folder, f.format)
		for i, q := range qualities {
			got := meanPSNR(t, set, f.format, q, f.channels)
			t.Logf("%v %s %s: %.3f dB, %+.3f", f.format, f.folder, qualityNames[q], got, got-f.psnr[i])
			if got < f.psnr[i] {
				t.Errorf("%v %s %s is under %.2f dB", f.format, f.folder, qualityNames[q], f.psnr[i])
			}
		}
	}
}

func BenchmarkRamps(b *testing.B) {
	for _, f := range floors {
		b.Run(f.format.String()+"/"+f.folder, func(b *testing.B) {
			set := corpusSet(b, f.folder, f.format)
			benchmarkEncode(b, set, f.format)
			b.Run("decode", func(b *testing.B) { benchmarkDecode(b, set, f.format) })
		})
	}
}

func TestFlatBlocksAreAsNearAsTheFormatAllows(t *testing.T) {
	// nearest[steps][top][v] is the least error of any pair of endpoints.
	var nearest [4][64][256]int
	for _, ramp := range [][2]int{{2, 31}, {2, 63}, {3, 31}, {3, 63}} {
		steps, top := ramp[0], ramp[1]
		for v := range 256 {
			least := 255
			for ends := range (top + 1) * (top + 1) {
				least = min(least, distance(between(ends/(top+1), ends%(top+1), 1, steps, top), uint8(v)))
			}
			nearest[steps][top][v] = least * least
		}
	}
	colors := noise(pixel.RGBA8, 256, 16, 1, 4)
	flat := painted(1024, 64, func(x, y int) [4]uint8 {
		if y < 4 {
			return [4]uint8{uint8(x / 4), uint8(x / 4), uint8(x / 4), 255}
		}
		c := colors.Row(y/4, 0)[x&^3:]
		return [4]uint8{c[0], c[1], c[2], 255}
	})
	eachEncoding(t, rampFormats, flat, func(t *testing.T, format pixel.Format, src, got texture.Surface) {
		if src.Format != pixel.RGBA8 {
			if !bytes.Equal(got.Pix, src.Pix) {
				t.Error("flat blocks are not exact")
			}
			return
		}
		for i := 0; i < len(src.Pix); i += 4 {
			var err, three, four int
			for c, top := range []int{31, 63, 31} {
				v, d := src.Pix[i+c], distance(src.Pix[i+c], got.Pix[i+c])
				err, three, four = err+d*d, three+nearest[2][top][v], four+nearest[3][top][v]
			}
			if err > four || format == pixel.BC1 && err > three {
				t.Fatalf("%v became %v", src.Pix[i:i+4], got.Pix[i:i+4])
			}
		}
	})
}

// The grids of five and six bits are up to 2 levels apart at their nearest.
func TestGreyStaysGrey(t *testing.T) {
	values := varied(pixel.RG8, 256, 128, 1)
	grey := painted(256, 128, func(x, y int) [4]uint8 {
		v := values.Row(y, 0)[2*x:]
		if y < 64 {
			return [4]uint8{v[0], v[0], v[0], 255}
		}
		return [4]uint8{v[0], v[0], v[0], v[1]}
	})
	eachEncoding(t, colorFormats, grey, func(t *testing.T, _ pixel.Format, src, got texture.Surface) {
		for i := 0; i < len(got.Pix); i += 4 {
			if c := got.Pix[i:]; c[0] != c[2] || distance(c[0], c[1]) > 2 {
				t.Fatalf("%v became %v", src.Pix[i:i+4], c[:4])
			}
		}
	})
}

func TestAlpha(t *testing.T) {
	eachEncoding(t, colorFormats, varied(pixel.RGBA8, 256, 256, 1), func(t *testing.T, format pixel.Format, src, got texture.Surface) {
		for i := 3; i < len(got.Pix); i += 4 {
			a := src.Pix[i]
			want := a
			switch {
			case format == pixel.BC1:
				want = a / 128 * 255
			case format == pixel.BC2:
				want = uint8(17 * math.Round(float64(a)/17))
			case a != 0 && a != 255:
				continue
			}
			if got.Pix[i] != want {
				t.Fatalf("alpha %d became %d", a, got.Pix[i])
			}
		}
	})
}

func TestHiddenColor(t *testing.T) {
	src := varied(pixel.RGBA8, 128, 64, 1)
	changed := func(change func(texel []uint8)) texture.Surface {
		s := varied(pixel.RGBA8, 128, 64, 1)
		for i := 0; i < len(s.Pix); i += 4 {
			change(s.Pix[i:])
		}
		return s
	}
	invisible := changed(func(texel []uint8) { texel[3] = 0 })
	repainted := changed(func(texel []uint8) {
		if texel[3] < 128 {
			copy(texel, []uint8{255, 0, 255})
		}
	})
	for _, q := range qualities {
		for _, format := range []pixel.Format{pixel.BC2, pixel.BC3} {
			if squaredError(roundTrip(t, src, format, q), roundTrip(t, invisible, format, q), 3) != 0 {
				t.Errorf("%v %s: colour depends on alpha", format, qualityNames[q])
			}
		}
		if !bytes.Equal(roundTrip(t, src, pixel.BC1, q).Pix, roundTrip(t, repainted, pixel.BC1, q).Pix) {
			t.Errorf("BC1 %s: transparent texels change the opaque ones", qualityNames[q])
		}
	}
}

// Two colours are two endpoints, so only their rounding is lost: half a code.
// Among the pairs are some of equal brightness and some of equal sum.
func TestEdgesBetweenTwoColors(t *testing.T) {
	r, colors := rand.New(rand.NewPCG(5, 0)), noise(pixel.RGBA16, 64, 64, 1, 5)
	copy(colors.Pix, []byte{255, 0, 0, 0, 0, 130, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 200, 100, 0, 0, 0, 100, 200, 0, 0, 200, 0, 0, 100, 0, 100, 0})
	edges := painted(256, 256, func(x, y int) [4]uint8 {
		c := colors.Row(y/4, 0)[x/4*8+4*r.IntN(2):]
		return [4]uint8{c[0], c[1], c[2], 255}
	})
	eachEncoding(t, rampFormats, edges, func(t *testing.T, _ pixel.Format, src, got texture.Surface) {
		channels, perTexel := min(src.Format.Pitch(1), 3), 0
		if channels == 3 {
			perTexel = 4*4 + 2*2 + 4*4
		}
		for y := 0; y < src.Height; y += 4 {
			for x := 0; x < src.Width; x += 4 {
				if err := squaredError(src.Box(x, y, 0, 4, 4, 1), got.Box(x, y, 0, 4, 4, 1), channels); err > int64(16*perTexel) {
					t.Fatalf("the block at %d,%d has an error of %d", x, y, err)
				}
			}
		}
	})
}

func TestNoBlockGetsWorseWithQuality(t *testing.T) {
	eachFormat(t, rampFormats, func(t *testing.T, format pixel.Format) {
		src := narrowed(varied(pixel.RGBA8, 256, 256, 1), Texels(format))
		var results []texture.Surface
		for _, q := range qualities {
			results = append(results, roundTrip(t, src, format, q))
		}
		for n := range 64 * 64 {
			previous := int64(math.MaxInt64)
			for i, got := range results {
				block := func(s texture.Surface) texture.Surface { return s.Box(n%64*4, n/64*4, 0, 4, 4, 1) }
				err := squaredError(block(src), block(got), src.Format.Pitch(1))
				if err > previous {
					t.Fatalf("block %d: %s raises the error from %d to %d", n, qualityNames[qualities[i]], previous, err)
				}
				previous = err
			}
		}
	})
}

func TestSignedLeastValueMeansMinusOne(t *testing.T) {
	src := texture.NewSurface(pixel.R8S, 4, 4, 1)
	copy(src.Pix, bytes.Repeat([]byte{0x80, 0x7F}, 8))
	for _, q := range qualities {
		if got := roundTrip(t, src, pixel.BC4S, q); !bytes.Equal(got.Pix, bytes.Repeat([]byte{0x81, 0x7F}, 8)) {
			t.Errorf("%s gives % x", qualityNames[q], got.Pix)
		}
	}
}
