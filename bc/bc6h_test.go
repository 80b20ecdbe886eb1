package bc

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln/codec/hdr"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

const (
	halfOne      = 0x3C00
	halfMax      = 0x7BFF
	halfInfinity = 0x7C00
	halfSign     = 0x8000
)

func halfAt(s texture.Surface, i int) uint16 { return binary.LittleEndian.Uint16(s.Pix[2*i:]) }

func halfValue(h uint16) float64 {
	exponent, mantissa := int(h>>10&31), int(h&1023)
	return math.Ldexp(float64(mantissa+min(exponent, 1)<<10), max(exponent, 1)-25) * float64(1-2*int(h>>15))
}

// halfRank numbers the half floats in their order.
func halfRank(h uint16) int { return int(h&^halfSign) * (1 - 2*int(h>>15)) }

// paintedHalves returns an RGBA16F surface whose channels come from a function.
func paintedHalves(width, height int, channel func(x, y, c int) uint16) texture.Surface {
	s := texture.NewSurface(pixel.RGBA16F, width, height, 1)
	for i := range 4 * width * height {
		binary.LittleEndian.PutUint16(s.Pix[2*i:], channel(i/4%width, i/4/width, i%4))
	}
	return s
}

// variedHalves returns blocks whose channels range from flat to many stops
// wide, each by its own amount, and some ramps. Signed ones may cross zero.
func variedHalves(format pixel.Format) texture.Surface {
	r, blocks := rand.New(rand.NewPCG(3, 0)), noise(pixel.RGBA16, 64, 32, 1, 4)
	return paintedHalves(256, 128, func(x, y, c int) uint16 {
		block := blocks.Row(y/4, 0)[x/4*8:]
		rank := int(block[c])*120 + r.IntN(1<<(block[3]%13+block[4+c]%3))
		if block[7] < 32 { // a ramp
			rank = int(block[c])*60 + (y%4*4+x%4)*int(block[3])*4
		}
		if format == pixel.BC6HS {
			rank = 2*rank - halfMax
		}
		if rank < 0 {
			return uint16(-rank) | halfSign
		}
		return uint16(min(rank, halfMax))
	})
}

func eachBC6HEncoding(t *testing.T, check func(t *testing.T, format pixel.Format, q Quality)) {
	eachFormat(t, []pixel.Format{pixel.BC6H, pixel.BC6HS}, func(t *testing.T, format pixel.Format) {
		for _, q := range qualities {
			t.Run(qualityNames[q], func(t *testing.T) { check(t, format, q) })
		}
	})
}

// cleaned is what a half float counts as.
func cleaned(h uint16, format pixel.Format) uint16 {
	size := h &^ halfSign
	if size == 0 || size > halfInfinity || h != size && format == pixel.BC6H {
		return 0
	}
	return min(size, halfMax) | h&halfSign
}

// The blocks' channels cover every half float, with NaNs and infinities.
func TestBC6HFlatBlocksAreExact(t *testing.T) {
	src := paintedHalves(512, 4*171, func(x, y, c int) uint16 { return uint16(y/4*128 + x/4 + c*171*128) })
	eachBC6HEncoding(t, func(t *testing.T, format pixel.Format, q Quality) {
		got := roundTrip(t, src, format, q)
		for i := range len(src.Pix) / 2 {
			want := cleaned(halfAt(src, i), format)
			if i%4 == 3 {
				want = halfOne
			}
			if halfAt(got, i) != want {
				t.Fatalf("%04X became %04X, want %04X", halfAt(src, i), halfAt(got, i), want)
			}
		}
	})
}

func TestBC6HSpecialValuesCountAsCleanOnes(t *testing.T) {
	random := noise(pixel.RGBA16F, 64, 32, 1, 6)
	specials := []uint16{halfInfinity, halfInfinity | halfSign, halfInfinity + 1, 0xFFFF, halfSign, halfMax, 1}
	channel := func(x, y, c int) uint16 {
		h := halfAt(random, (y*64+x)*4+c)
		if int(h%32) < len(specials)*(y%8)/7 {
			return specials[h%32]
		}
		return h
	}
	eachBC6HEncoding(t, func(t *testing.T, format pixel.Format, q Quality) {
		clean := paintedHalves(64, 32, func(x, y, c int) uint16 { return cleaned(channel(x, y, c), format) })
		blocks := encoded(t, paintedHalves(64, 32, channel), format, q)
		if !bytes.Equal(blocks.Pix, encoded(t, clean, format, q).Pix) {
			t.Error("the blocks differ")
		}
		for i, got := 0, decoded(t, blocks); i < len(got.Pix)/2; i++ {
			if h := halfAt(got, i); h != cleaned(h, format) {
				t.Fatalf("a channel decodes to %04X", h)
			}
		}
	})
}

func TestBC6HGreyStaysGrey(t *testing.T) {
	eachBC6HEncoding(t, func(t *testing.T, format pixel.Format, q Quality) {
		values := variedHalves(format)
		got := roundTrip(t, paintedHalves(256, 128, func(x, y, _ int) uint16 { return halfAt(values, (y*256+x)*4) }), format, q)
		for i := 0; i < len(got.Pix)/2; i += 4 {
			if r, g, b := halfAt(got, i), halfAt(got, i+1), halfAt(got, i+2); r != g || r != b {
				t.Fatalf("grey became %04X %04X %04X", r, g, b)
			}
		}
	})
}

// eachChannel calls f with the ranks of each colour channel of two surfaces, and its block's number.
func eachChannel(a, b texture.Surface, f func(block, c, x, y int)) {
	for i := range len(a.Pix) / 2 {
		if texel := i / 4; i%4 < 3 {
			f(texel/a.Width/4*(a.Width/4)+texel%a.Width/4, i%4, halfRank(halfAt(a, i)), halfRank(halfAt(b, i)))
		}
	}
}

// An endpoint may overshoot by a fifth of a stop, and six bits round it by up to a stop if signed.
func TestBC6HMakesNoFireflies(t *testing.T) {
	eachBC6HEncoding(t, func(t *testing.T, format pixel.Format, q Quality) {
		src := variedHalves(format)
		var brightest [64 * 32][3]int
		eachChannel(src, src, func(n, c, x, _ int) { brightest[n][c] = max(brightest[n][c], x, -x) })
		eachChannel(src, roundTrip(t, src, format, q), func(n, c, _, y int) {
			if max(y, -y) > brightest[n][c]+1024*6/5 {
				t.Fatalf("block %d reaches %04X but decodes to %04X", n, brightest[n][c], y)
			}
		})
	})
}

// The encoder's errors leave out the last rounding of each channel, by up to 1.
// A block that is packed wrongly is off by far more, so this checks every layout.
func TestBC6HNoBlockGetsWorseWithQuality(t *testing.T) {
	eachFormat(t, []pixel.Format{pixel.BC6H, pixel.BC6HS}, func(t *testing.T, format pixel.Format) {
		src, codes := variedHalves(format), map[byte]bool{}
		var previous [64 * 32]float64
		for i, q := range qualities {
			blocks := encoded(t, src, format, q)
			var errors [64 * 32]float64
			eachChannel(src, decoded(t, blocks), func(n, _, x, y int) { errors[n] += float64(x-y) * float64(x-y) / 48 })
			for n, err := range errors {
				if i > 0 && math.Sqrt(err) > math.Sqrt(previous[n])+1 {
					t.Fatalf("block %d: %s raises the error from %v to %v", n, qualityNames[q], previous[n], err)
				}
				code := blocks.Pix[16*n] & 31
				if code&2 == 0 {
					code &= 1
				}
				codes[code] = true
			}
			previous = errors
		}
		if len(codes) != 14 {
			t.Errorf("of the 14 modes only %v were used", codes)
		}
	})
}

// hdrSet returns two photographs as stored, cropped to whole blocks.
func hdrSet(tb testing.TB) (set []texture.Surface) {
	for _, name := range []string{"memorial.hdr", "BigTree.hdr"} {
		data, err := os.ReadFile(filepath.Join(corpus.Dir(tb), "hdr", "directxtex", name))
		if err != nil {
			tb.Fatal(err)
		}
		data = bytes.Replace(data, []byte("\nEXPOSURE="), []byte("\n#EXPOSURE="), 1)
		r, err := hdr.NewReader(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), texture.ReadOptions{})
		if err != nil {
			tb.Fatal(err)
		}
		floats, err := texture.ReadAll(context.Background(), r)
		if err != nil {
			tb.Fatal(err)
		}
		set = append(set, paintedHalves(floats.Width&^3, floats.Height&^3, func(x, y, c int) uint16 {
			// A channel has at most 9 bits, which a half float keeps.
			bits := binary.LittleEndian.Uint32(floats.Data[(y*floats.Width+x)*floats.Format.Pitch(1)+4*min(c, 2):])
			return uint16(max(int(bits>>13)-(127-15)<<10, 0))
		}))
	}
	return set
}

// The floors are those of ISPCTextureCompressor at veryfast, fast and slow. The
// PSNR is of the pictures shown at each exposure from -8 to +8 stops.
func TestBC6HQualityOnTheCorpus(t *testing.T) {
	set, shown := hdrSet(t), make([][17]uint8, halfMax+1)
	for h := range shown {
		for stop := range shown[h] {
			shown[h][stop] = uint8(math.Round(255 * min(1, math.Pow(math.Ldexp(halfValue(uint16(h)), stop-8), 1/2.2))))
		}
	}
	reachesFloors(t, [3]float64{40.35, 42.63, 42.83}, func(q Quality) (mean float64) {
		for _, s := range set {
			var sum int64
			eachChannel(s, roundTrip(t, s, pixel.BC6H, q), func(_, _, x, y int) {
				for stop, a := range &shown[x] {
					d := int64(a) - int64(shown[y][stop])
					sum += d * d
				}
			})
			mean += 10 * math.Log10(255*255*17*3*float64(s.Width*s.Height)/float64(sum)) / float64(len(set))
		}
		return mean
	})
}

func BenchmarkBC6H(b *testing.B) {
	set := hdrSet(b)
	benchmarkEncode(b, set, pixel.BC6H)
	b.Run("decode", func(b *testing.B) { benchmarkDecode(b, set, pixel.BC6H) })
}
