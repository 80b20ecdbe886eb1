package rows

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
)

func newRow(width int) Row { return Row{make([]float32, 4*Pitch(width+1)), Pitch(width + 1)} }

func (r Row) texel(x int) [4]float32 {
	return [4]float32{r.Plane(0)[x], r.Plane(1)[x], r.Plane(2)[x], r.Plane(3)[x]}
}

func rowOf(texels ...[4]float32) Row {
	r := newRow(len(texels))
	for x, texel := range texels {
		for c, v := range texel {
			r.Plane(c)[x] = v
		}
	}
	return r
}

func noise(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}

func stored() []pixel.Format {
	return slices.DeleteFunc(pixel.Formats(), func(f pixel.Format) bool { return f.Compressed() || f.Class() == pixel.Indexed })
}

// plainValue reads a channel bit by bit, as the definitions of the kinds say.
func plainValue(texel []byte, c pixel.Channel) float64 {
	var code int64
	for bit := range int(c.Bits) {
		at := int(c.Shift) + bit
		code |= int64(texel[at/8]>>(at%8)&1) << bit
	}
	signed := code << (64 - c.Bits) >> (64 - c.Bits)
	switch c.Kind {
	case pixel.Unorm:
		return float64(code) / float64(int64(1)<<c.Bits-1)
	case pixel.Snorm:
		return max(float64(signed)/float64(int64(1)<<(c.Bits-1)-1), -1)
	case pixel.Uint:
		return float64(code)
	case pixel.Sint:
		return float64(signed)
	case pixel.Biased:
		return float64(code-384) / 510
	}
	if c.Bits == 32 {
		return float64(math.Float32frombits(uint32(code)))
	}
	mantissaBits, sign := int(c.Bits)-5, 1.0
	if c.Kind == pixel.Float {
		mantissaBits, sign = 10, math.Copysign(1, float64(signed))
	}
	exponent, mantissa := int(code>>mantissaBits&31), math.Ldexp(float64(code&(1<<mantissaBits-1)), -mantissaBits)
	switch exponent {
	case 0:
		return sign * math.Ldexp(mantissa, -14)
	case 31:
		return math.NaN()
	}
	return sign * math.Ldexp(1+mantissa, exponent-15)
}

func TestPlainFormatsReadAndWriteTheirChannels(t *testing.T) {
	const n = 1001
	cputest.EachPath(t, func(t *testing.T) {
		for _, f := range stored() {
			if f.Class() != pixel.Plain && f.Class() != pixel.Luminance {
				continue
			}
			s, size, half := Storage{Format: f}, f.Pitch(1), Nearest(0)
			src, dst, row := noise(n*size), make([]byte, n*size), newRow(n)
			s.Unpack(row, src, n)
			s.Pack(dst, row, &half, n)
			for x := range n {
				for c, ch := range f.Info().Channels {
					if ch.Kind == pixel.Absent {
						continue
					}
					want := plainValue(src[x*size:], ch)
					read, written := float64(row.Plane(c)[x]), plainValue(dst[x*size:], ch)
					if slack := 2e-7 * math.Abs(want); math.Abs(read-want) > slack || math.Abs(written-want) > slack {
						t.Fatalf("%v % x: channel %d is %v, but read as %v and written as %v", f, src[x*size:][:size], c, want, read, written)
					}
				}
			}
		}
	})
}

func TestWorkedTexels(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, c := range []struct {
		Storage
		texel     [4]float32
		bytes     string
		readsBack bool
	}{
		{Storage{pixel.RGB9E5, Usual}, [4]float32{1, 0.5, 0, 1}, "\x00\x01\x01\x80", true},
		{Storage{pixel.RGB9E5, Usual}, [4]float32{0.9999, -1, 0, 1}, "\x00\x01\x00\x80", false},
		{Storage{pixel.RGB9E5, Usual}, [4]float32{inf, 0, 0, 1}, "\xff\x01\x00\xf8", false},
		{Storage{pixel.RG11B10F, Usual}, [4]float32{inf, -1, 1, 1}, "\xbf\x07\x00\x78", false},
		{Storage{pixel.R16F, Usual}, [4]float32{-1e9}, "\xff\xfb", false},
		{Storage{pixel.R16F, Legacy}, [4]float32{65536, 1, 1, 1}, "\x00\x7c", true},
		{Storage{pixel.R16F, Legacy}, [4]float32{-131008, 1, 1, 1}, "\xff\xff", true},
		{Storage{pixel.RG8S, Usual}, [4]float32{-1, 1, 0, 1}, "\x81\x7f", true},
		{Storage{pixel.RG8S, Legacy}, [4]float32{-1, nan}, "\x82\x7f", false},
		{Storage{pixel.R8, Usual}, [4]float32{0.2, 0.2, 0.2, 1}, "\x33", true},
		{Storage{pixel.BGRX8, Usual}, [4]float32{1, 0, 0, 1}, "\x00\x00\xff\xff", true},
		{Storage{pixel.BGRX8, Legacy}, [4]float32{1, 0, 0, 1}, "\x00\x00\xff\x00", true},
		{Storage{pixel.RG32UI, Usual}, [4]float32{1e10, -5}, "\xff\xff\xff\xff\x00\x00\x00\x00", false},
		{Storage{pixel.RG32I, Usual}, [4]float32{1e10, -1e10}, "\xff\xff\xff\x7f\x00\x00\x00\x80", false},
		// BT.601 gives red as Y 81.5, U 90, V 240.
		{Storage{pixel.YUY2, Usual}, [4]float32{1, 0, 0, 1}, "\x52\x5a\x52\xf0", true},
		{Storage{pixel.UYVY, Usual}, [4]float32{1, 1, 1, 1}, "\x80\xeb\x80\xeb", true},
		{Storage{pixel.AYUV, Usual}, [4]float32{0, 0, 0, 0.2}, "\x80\x80\x10\x33", true},
		{Storage{pixel.GRGB8, Usual}, [4]float32{1, 0.2, 0, 1}, "\x33\xff\x33\x00", true},
		{Storage{pixel.D24S8, Usual}, [4]float32{1, 1, 1, 1}, "\xff\xff\xff\x00", true},
	} {
		got, half, row := make([]byte, len(c.bytes)), Nearest(0), newRow(1)
		c.Pack(got, rowOf(c.texel), &half, 1)
		if string(got) != c.bytes {
			t.Errorf("%v stores %v as % x, want % x", c.Storage, c.texel, got, c.bytes)
		}
		c.Unpack(row, []byte(c.bytes), 1)
		for i, v := range row.texel(0) {
			if c.readsBack && math.Abs(float64(v-c.texel[i])) > 0.005 {
				t.Errorf("%v reads % x as %v, want %v", c.Storage, c.bytes, row.texel(0), c.texel)
			}
		}
	}
}

// Random bits hold NaNs, infinities and subnormals. The slices end at guard pages.
func TestEveryPathGivesTheSameBytesWithinItsSlices(t *testing.T) {
	first := map[Storage][]byte{}
	cputest.EachPath(t, func(t *testing.T) {
		const most = 130
		in, out, random := cputest.Guarded[byte](t, 16*most), cputest.Guarded[byte](t, 16*most), noise(16*most)
		planes, dither := cputest.Guarded[float32](t, 4*Pitch(most)), Ordered()
		copy(in, random)
		for _, f := range stored() {
			for _, s := range []Storage{{f, Usual}, {f, Legacy}} {
				var all []byte
				for n := 1; n <= most; n++ {
					src, dst := in[len(in)-f.Pitch(n):], out[len(out)-f.Pitch(n):]
					row := Row{planes[len(planes)-4*Pitch(n):], Pitch(n)}
					s.Unpack(row, src, n)
					s.Pack(dst, row, &dither[n%4][0], n)
					all = append(all, dst...)
					Storage{Format: pixel.RGBA32F}.Unpack(row, random, n)
					s.Pack(dst, row, &dither[n%4][0], n)
					all = append(all, dst...)
				}
				if first[s] == nil {
					first[s] = all
				}
				if !bytes.Equal(first[s], all) {
					t.Errorf("%v differs from the first path", s)
				}
			}
		}
	})
}

func TestShufflesEqualUnpackingAndPacking(t *testing.T) {
	const n = 37
	pairs := 0
	for _, from := range stored() {
		for _, to := range stored() {
			for _, rules := range []Rules{Usual, Legacy} {
				shuffle, ok := NewShuffle(to, from, rules)
				if !ok {
					continue
				}
				pairs++
				src, got, want, row, half := noise(from.Pitch(n)), make([]byte, to.Pitch(n)), make([]byte, to.Pitch(n)), newRow(n), Nearest(0)
				shuffle.Apply(got, src, n)
				Storage{from, rules}.Unpack(row, src, n)
				Storage{to, rules}.Pack(want, row, &half, n)
				if !bytes.Equal(got, want) {
					t.Errorf("%v to %v (rules %v): got % x, want % x", from, to, rules, got[:8], want[:8])
				}
			}
		}
	}
	if pairs < 300 {
		t.Errorf("only %d pairs are shuffled", pairs)
	}
}

func TestPalettesGiveTheFirstNearestEntry(t *testing.T) {
	const n = 300
	var palette pixel.Palette
	for i, random := 0, noise(2048)[1024:]; i < 256; i++ {
		palette[i] = [4]byte(random[4*(i%200/2):])
	}
	cputest.EachPath(t, func(t *testing.T) {
		for format, channels := range map[pixel.Format]int{pixel.P8: 4, pixel.PA8: 3} {
			src, indices, back := noise(4*n), make([]byte, format.Pitch(n)), make([]byte, 4*n)
			Indexer(format, &palette)(indices, src, n)
			Expander(format, &palette)(back, indices, n)
			for x := range n {
				distances := make([]int, 256)
				for i := range 256 * channels {
					d := int(palette[i/channels][i%channels]) - int(src[4*x+i%channels])
					distances[i/channels] += d * d
				}
				index := slices.Index(distances, slices.Min(distances))
				want := palette[index]
				copy(want[channels:], src[4*x+channels:])
				if got := int(indices[format.Pitch(x)]); got != index || [4]byte(back[4*x:]) != want {
					t.Fatalf("%v: % x became entry %d, % x; want %d, % x", format, src[4*x:][:4], got, back[4*x:][:4], index, want)
				}
			}
		}
	})
}

func TestDitherKeepsTheMeanAndExactValues(t *testing.T) {
	const size = 64
	s, half, ordered := Storage{Format: pixel.BGRA4}, Nearest(0), Ordered()
	texel := [4]float32{0.3, 0.5, 0.01, 7.0 / 15}
	for _, diffuser := range []*Diffuser{nil, NewDiffuser(s, size)} {
		var sums [4]float32
		for y := range size {
			row, packed, rounding := rowOf(slices.Repeat([][4]float32{texel}, size)...), make([]byte, 2*size), &ordered[y%4][0]
			if diffuser != nil {
				diffuser.Diffuse(row, y)
				rounding = &half
			}
			s.Pack(packed, row, rounding, size)
			s.Unpack(row, packed, size)
			for x := range size {
				for c, v := range row.texel(x) {
					sums[c] += v
				}
				if packed[2*x+1]>>4 != 7 {
					t.Fatalf("an exact alpha of 7 became %d", packed[2*x+1]>>4)
				}
			}
		}
		for c, sum := range sums {
			if mean := sum / size / size; math.Abs(float64(mean-texel[c])) > 0.04/15 {
				t.Errorf("diffusion %v: the mean of %v is %v", diffuser != nil, texel[c], mean)
			}
		}
	}
}

func TestLightKernelsEqualTheirStages(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		const most = 130
		in, out, half := cputest.Guarded[byte](t, 8*most), cputest.Guarded[byte](t, 4*most), Nearest(0)
		copy(in, noise(8*most))
		for _, f := range []pixel.Format{pixel.BGR8, pixel.RGBX8, pixel.BGRA8} {
			s, stages := Storage{Format: f}, Stages{QuickFromSRGB}
			if f.HasAlpha() {
				stages = append(stages, Weigh)
			}
			reader := LightReader(f, f.HasAlpha())
			for n := 1; n <= most; n++ {
				src, dst, got, want := in[len(in)-f.Pitch(2*n):], out[len(out)-f.Pitch(n):], newRow(2*n), newRow(2*n)
				reader.Unpack(got, src, 2*n)
				s.Unpack(want, src, 2*n)
				stages.Apply(want, 2*n)
				if got.texel(0) != want.texel(0) || got.texel(2*n-1) != want.texel(2*n-1) {
					t.Fatalf("%v, %d texels: read %v, want %v", f, n, got.texel(0), want.texel(0))
				}
				if f != pixel.BGR8 {
					reader.Halve(got, src, src, n)
					if mean := (want.Plane(1)[2*n-2] + want.Plane(1)[2*n-1]) / 2; math.Abs(float64(got.Plane(1)[n-1]-mean)) > 1e-6 {
						t.Fatalf("%v, %d texels: the last mean is %v, want %v", f, n, got.Plane(1)[n-1], mean)
					}
				}
				packed := make([]byte, len(dst))
				LightWriter(f).Pack(dst, want, &half, n)
				Stages{QuickToSRGB}.Apply(want, n)
				if s.Pack(packed, want, &half, n); !bytes.Equal(dst, packed) {
					t.Fatalf("%v: wrote % x, want % x", f, dst, packed)
				}
			}
		}
	})
}

func TestHalvesOfEveryByteEqualPacking(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		src, got, want, half := cputest.Guarded[byte](t, 1024), cputest.Guarded[byte](t, 2048), make([]byte, 2048), Nearest(0)
		for i := range src {
			src[i] = byte(i/4 + i%4*37)
		}
		for toLight, stages := range map[bool]Stages{false: nil, true: {QuickFromSRGB}} {
			for n := 1; n <= 256; n++ {
				src, got, row := src[1024-4*n:], got[2048-8*n:], newRow(n)
				HalfMaker(pixel.BGRA8, toLight)(got, src, n)
				Storage{Format: pixel.BGRA8}.Unpack(row, src, n)
				stages.Apply(row, n)
				if (Storage{Format: pixel.RGBA16F}).Pack(want, row, &half, n); !bytes.Equal(got, want[:8*n]) {
					t.Fatalf("%d texels, light %v: got % x, want % x", n, toLight, got, want[:8*n])
				}
			}
		}
	})
}
