package etc

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var (
	qualities    = []Quality{Fast, Normal, Best} // in rising order
	qualityNames = [...]string{Fast: "fast", Normal: "normal", Best: "best"}

	colorFormats   = []pixel.Format{pixel.ETC1, pixel.ETC2RGB, pixel.ETC2RGBA1, pixel.ETC2RGBA}
	channelFormats = []pixel.Format{pixel.EACR11, pixel.EACR11S, pixel.EACRG11, pixel.EACRG11S}
	allFormats     = append(colorFormats[:4:4], channelFormats...)
)

func eachFormat(t *testing.T, formats []pixel.Format, test func(*testing.T, pixel.Format)) {
	for _, format := range formats {
		t.Run(format.String(), func(t *testing.T) { test(t, format) })
	}
}

func eachQuality(t *testing.T, formats []pixel.Format, test func(*testing.T, pixel.Format, Quality)) {
	eachFormat(t, formats, func(t *testing.T, format pixel.Format) {
		for _, q := range qualities {
			t.Run(qualityNames[q], func(t *testing.T) { test(t, format, q) })
		}
	})
}

// A texel is up to four channels, as numbers.
type texel [4]int

func at(s texture.Surface, x, y int) (t texel) {
	stored := s.Row(y, 0)[s.Format.Pitch(x):][:s.Format.Pitch(1)]
	if s.Format.MostBits() == 8 {
		return texel{int(stored[0]), int(stored[1]), int(stored[2]), int(stored[3])}
	}
	for c := range len(stored) / 2 {
		word := binary.LittleEndian.Uint16(stored[2*c:])
		if t[c] = int(word); s.Format.IsSigned() {
			t[c] = max(int(int16(word)), -math.MaxInt16)
		}
	}
	return t
}

// painted returns texels for a block format, from a function.
func painted(format pixel.Format, width, height int, paint func(x, y int) texel) texture.Surface {
	s := texture.NewSurface(Texels(format), width, height, 1)
	pix := s.Pix[:0]
	for i := range width * height {
		t := paint(i%width, i/width)
		if s.Format == pixel.RGBA8 {
			pix = append(pix, byte(t[0]), byte(t[1]), byte(t[2]), byte(t[3]))
			continue
		}
		for _, value := range t[:format.ColorChannels()] {
			pix = binary.LittleEndian.AppendUint16(pix, uint16(value))
		}
	}
	return s
}

// varied returns texels whose blocks are of many kinds, and reach the extremes, so that
// neighbouring lanes take different ways.
func varied(format pixel.Format, width, height int) texture.Surface {
	top, bottom := 255, 0
	if format.IsSigned() {
		top, bottom = math.MaxInt16, math.MinInt16
	} else if Texels(format) != pixel.RGBA8 {
		top = math.MaxUint16
	}
	noise := rand.New(rand.NewPCG(1, 0))
	return painted(format, width, height, func(x, y int) (t texel) {
		block := rand.New(rand.NewPCG(uint64(x/4), uint64(y/4)))
		kind, contrast, shade, side := block.IntN(6), math.Exp2(-7*block.Float64()), noise.Float64()-0.5, noise.IntN(2)
		for c := range t {
			ends, slope := [2]float64{1.2*block.Float64() - 0.1, 1.2*block.Float64() - 0.1}, block.Float64()-0.5
			value := ends[0] + contrast*[]float64{0, noise.Float64() - 0.5, shade, shade, slope * float64(x%4+y%4) / 4, shade / 8}[kind]
			if kind == 5 {
				value += ends[side] - ends[0]
			}
			t[c] = min(max(bottom+int(value*float64(top-bottom)), bottom), top)
		}
		if block.IntN(6) == 0 {
			t[1], t[2] = t[0], t[0]
		}
		t[3] = []int{255, 255, t[3], 255 * side, min(max(int(shade*600)+128, 0), 255)}[block.IntN(5)]
		return t
	})
}

func randomBlocks(format pixel.Format, width, height int) texture.Surface {
	s := texture.NewSurface(format, width, height, 1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(s.Pix)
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

// channelsOf returns how many channels count towards a format's error.
func channelsOf(format pixel.Format) int {
	if format == pixel.ETC2RGBA {
		return 4
	}
	return format.ColorChannels()
}

// blockError returns the squared error of the block at a texel, but for its holes.
func blockError(src, got texture.Surface, format pixel.Format, left, top int) (sum int64) {
	for i := range 16 {
		a, b := at(src, left+i%4, top+i/4), at(got, left+i%4, top+i/4)
		if format == pixel.ETC2RGBA1 && a[3] < 128 {
			continue
		}
		for c := range channelsOf(format) {
			sum += int64(a[c]-b[c]) * int64(a[c]-b[c])
		}
	}
	return sum
}

// psnr compares unsigned pictures, after rounding them to 8 bits.
func psnr(src, got texture.Surface, format pixel.Format) float64 {
	size, channels, sum := int(src.Format.MostBits())/8, channelsOf(format), 0.0
	perTexel := src.Format.Pitch(1) / size
	for i := range len(src.Pix) / size {
		d := int(src.Pix[i]) - int(got.Pix[i])
		if size == 2 {
			d = int(src.Pix[2*i]) - (int(binary.LittleEndian.Uint16(got.Pix[2*i:]))+128)/257
		}
		if i%perTexel < channels {
			sum += float64(d * d)
		}
	}
	return 10 * math.Log10(255*255*float64(src.Width*src.Height*channels)/sum)
}

// pictures caches the corpus's folders.
var pictures = map[string][]image.Image{}

// corpusSet returns the pictures in a folder of the corpus, as texels for an unsigned format.
func corpusSet(tb testing.TB, folder string, format pixel.Format) (set []texture.Surface) {
	tb.Helper()
	if pictures[folder] == nil {
		for _, path := range corpus.Files(tb, folder+"/*.png") {
			f, err := os.Open(path)
			if err != nil {
				tb.Fatal(err)
			}
			m, err := png.Decode(f)
			if _ = f.Close(); err != nil {
				tb.Fatal(err)
			}
			pictures[folder] = append(pictures[folder], m)
		}
	}
	for _, m := range pictures[folder] {
		set = append(set, painted(format, m.Bounds().Dx(), m.Bounds().Dy(), func(x, y int) texel {
			c := color.NRGBAModel.Convert(m.At(x, y)).(color.NRGBA)
			return texel{257 * int(c.R), 257 * int(c.G), 257 * int(c.B), int(c.A)}
		}))
	}
	return set
}
