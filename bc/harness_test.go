package bc

import (
	"image"
	"image/draw"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// qualities is in rising order.
var qualities = []Quality{Fast, Normal, Best}

var qualityNames = [...]string{Fast: "fast", Normal: "normal", Best: "best"}

// pictures caches the corpus's folders, as RGBA8.
var pictures = map[string][]texture.Surface{}

// corpusSet returns the pictures in a folder of the corpus, as texels for
// format. One- and two-channel formats get red, or red and green.
func corpusSet(tb testing.TB, folder string, format pixel.Format) []texture.Surface {
	tb.Helper()
	if pictures[folder] == nil {
		for _, path := range corpus.Files(tb, folder+"/*.png") {
			pictures[folder] = append(pictures[folder], readPNG(tb, path))
		}
	}
	var set []texture.Surface
	for _, s := range pictures[folder] {
		set = append(set, narrowed(s, Texels(format)))
	}
	return set
}

func readPNG(tb testing.TB, path string) texture.Surface {
	tb.Helper()
	f, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer f.Close()
	m, err := png.Decode(f)
	if err != nil {
		tb.Fatal(err)
	}
	s := texture.NewSurface(pixel.RGBA8, m.Bounds().Dx(), m.Bounds().Dy(), 1)
	switch m := m.(type) {
	case *image.NRGBA: // draw would lose the colour under zero alpha
		copy(s.Pix, m.Pix)
	case *image.RGBA: // opaque
		copy(s.Pix, m.Pix)
	default:
		draw.Draw(&image.NRGBA{Pix: s.Pix, Stride: s.Pitch, Rect: m.Bounds()}, m.Bounds(), m, image.Point{}, draw.Src)
	}
	return s
}

// narrowed returns the first channels of unpadded RGBA8 texels in another
// 8-bit format. Signed formats get them less 128, and at least -127.
func narrowed(s texture.Surface, format pixel.Format) texture.Surface {
	if format == s.Format {
		return s
	}
	out := texture.NewSurface(format, s.Width, s.Height, s.Depth)
	size, signed := format.Pitch(1), format.Info().Channels[0].Kind == pixel.Snorm
	for i := range out.Pix {
		out.Pix[i] = s.Pix[i/size*4+i%size]
		if signed {
			out.Pix[i] = max(out.Pix[i], 1) - 128
		}
	}
	return out
}

// noise returns a surface of seeded random bytes.
func noise(format pixel.Format, width, height, depth int, seed uint64) texture.Surface {
	s := texture.NewSurface(format, width, height, depth)
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range s.Pix {
		s.Pix[i] = byte(r.Uint32())
	}
	return s
}

// painted returns an RGBA8 surface whose texels come from a function.
func painted(width, height int, texel func(x, y int) [4]uint8) texture.Surface {
	s := texture.NewSurface(pixel.RGBA8, width, height, 1)
	for i := range width * height {
		*(*[4]uint8)(s.Pix[4*i:]) = texel(i%width, i/width)
	}
	return s
}

func encoded(tb testing.TB, src texture.Surface, format pixel.Format, q Quality) texture.Surface {
	tb.Helper()
	dst := texture.NewSurface(format, src.Width, src.Height, src.Depth)
	if err := Encode(dst, src, q); err != nil {
		tb.Fatal(err)
	}
	return dst
}

func decoded(tb testing.TB, src texture.Surface) texture.Surface {
	tb.Helper()
	dst := texture.NewSurface(Texels(src.Format), src.Width, src.Height, src.Depth)
	if err := Decode(dst, src); err != nil {
		tb.Fatal(err)
	}
	return dst
}

func roundTrip(tb testing.TB, src texture.Surface, format pixel.Format, q Quality) texture.Surface {
	tb.Helper()
	return decoded(tb, encoded(tb, src, format, q))
}

// squaredError sums over the first channels of two slices with 8-bit channels.
func squaredError(a, b texture.Surface, channels int) (sum int64) {
	size, bias := a.Format.Pitch(1), byte(0)
	if a.Format.Info().Channels[0].Kind == pixel.Snorm {
		bias = 128
	}
	for y := range a.Height {
		p, q := a.Row(y, 0), b.Row(y, 0)
		for c := range channels {
			for i := c; i < len(p); i += size {
				d := int64(p[i]+bias) - int64(q[i]+bias)
				sum += d * d
			}
		}
	}
	return sum
}

// meanPSNR returns the mean over a set of each picture's PSNR in its first channels.
func meanPSNR(tb testing.TB, set []texture.Surface, format pixel.Format, q Quality, channels int) (mean float64) {
	tb.Helper()
	for _, s := range set {
		mse := float64(squaredError(s, roundTrip(tb, s, format, q), channels)) / float64(s.Width*s.Height*channels)
		mean += 10 * math.Log10(255*255/mse) / float64(len(set))
	}
	return mean
}

// benchmarkEncode measures each quality on each path.
func benchmarkEncode(b *testing.B, set []texture.Surface, format pixel.Format) {
	var blocks []texture.Surface
	for _, s := range set {
		blocks = append(blocks, texture.NewSurface(format, s.Width, s.Height, s.Depth))
	}
	for _, q := range qualities {
		b.Run(qualityNames[q], func(b *testing.B) {
			benchmarkSet(b, set, func(i int) error { return Encode(blocks[i], set[i], q) })
		})
	}
}

// benchmarkDecode measures the decoding of a set's Fast encoding on each path.
func benchmarkDecode(b *testing.B, set []texture.Surface, format pixel.Format) {
	var blocks, texels []texture.Surface
	for _, s := range set {
		blocks = append(blocks, encoded(b, s, format, Fast))
		texels = append(texels, texture.NewSurface(Texels(format), s.Width, s.Height, s.Depth))
	}
	benchmarkSet(b, set, func(i int) error { return Decode(texels[i], blocks[i]) })
}

// benchmarkSet reports the speed of the quickest pass over a set, which a busy
// machine disturbs least.
func benchmarkSet(b *testing.B, set []texture.Surface, convert func(i int) error) {
	cputest.EachPath(b, func(b *testing.B) {
		best := 0.0
		for b.Loop() {
			start, texels := b.Elapsed(), 0
			for i, s := range set {
				if err := convert(i); err != nil {
					b.Fatal(err)
				}
				texels += s.Width * s.Height * s.Depth
			}
			best = max(best, float64(texels)/1e6/(b.Elapsed()-start).Seconds())
		}
		b.ReportMetric(best, "MP/s")
	})
}
