package rdo_test

import (
	"bytes"
	"cmp"
	"compress/flate"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
	"github.com/texkiln/texkiln/uastc"
)

var formats = []pixel.Format{pixel.BC1, pixel.BC3SRGB, pixel.BC4, pixel.BC4S, pixel.BC5, pixel.BC5S, pixel.BC7, pixel.BC7SRGB, pixel.UASTC}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func paint(desc texture.Desc, at func(x, y, channel int) float64) *texture.Texture {
	desc.Format = pixel.RGBA8
	t := must(texture.New(desc))
	for i := range t.Data {
		t.Data[i] = byte(min(max(math.Round(at(i/4%t.Width, i/4/t.Width, i%4)), 0), 255))
	}
	return t
}

// grain returns waves of colour with some noise. With alpha, it has holes with soft edges.
func grain(alpha bool) func(x, y, channel int) float64 {
	random, light := rand.New(rand.NewPCG(1, 2)), 0.0
	return func(column, row, channel int) float64 {
		x, y := float64(column), float64(row)
		switch {
		case channel == 0:
			light = 50*math.Sin(x/5+math.Sin(y/7)) + random.NormFloat64()*(2+8*math.Abs(math.Sin(y/20)))
		case channel == 3 && alpha:
			return 200 + 500*math.Sin(x/13)*math.Cos(y/11) + 10*random.NormFloat64()
		case channel == 3:
			return 255
		}
		return 128 + light + 30*math.Sin(x/40+y/50*float64(channel)) + random.NormFloat64()
	}
}

func picture(width, height int, alpha bool) *texture.Texture {
	return paint(texture.Desc{Width: width, Height: height}, grain(alpha))
}

func convert(t *testing.T, src *texture.Texture, opts texkiln.Options) *texture.Texture {
	t.Helper()
	out, err := texkiln.Convert(t.Context(), src, opts)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func encode(t *testing.T, src *texture.Texture, f pixel.Format, strength float64) *texture.Texture {
	t.Helper()
	return convert(t, src, texkiln.Options{Format: f, RDO: strength, MipLevels: 1, Kind: texkiln.Color})
}

func decode(t *testing.T, src *texture.Texture) []byte {
	t.Helper()
	return convert(t, src, texkiln.Options{Format: blocks.Texels(src.Format).WithSRGB(src.Format.Info().SRGB), MipLevels: 1, Kind: texkiln.Data}).Data
}

// squaredError takes differences modulo 256, which suits signed bytes too.
func squaredError(a, b []byte) (sum int) {
	for i := range a {
		d := int(int8(a[i] - b[i]))
		sum += d * d
	}
	return sum
}

func deflated(data []byte) int {
	var out bytes.Buffer
	w := must(flate.NewWriter(&out, flate.BestCompression))
	must(w.Write(data))
	must(0, w.Close())
	return out.Len()
}

func TestSizeFallsAndErrorRises(t *testing.T) {
	for _, f := range formats {
		src := convert(t, picture(192, 128, false), texkiln.Options{Format: blocks.Texels(f), MipLevels: 1, Kind: texkiln.Data})
		var sizes, errors []int
		for i, strength := range []float64{0, 0.25, 0.5, 1, 2, 4, 10} {
			out := encode(t, src, f, strength)
			sizes, errors = append(sizes, deflated(out.Data)), append(errors, squaredError(src.Data, decode(t, out)))
			if i == 0 {
				continue
			}
			// A low strength may find nothing worth changing in so noisy a picture.
			stays := strength < 1 && sizes[i] <= sizes[i-1]*1001/1000 && errors[i] >= errors[i-1]
			if !stays && (sizes[i] >= sizes[i-1] || errors[i] <= errors[i-1]) {
				t.Errorf("%v at %g: the sizes are %v and the errors %v", f, strength, sizes, errors)
			}
		}
		if errors[3] > 2*errors[0] || sizes[6] > sizes[0]*3/4 {
			t.Errorf("%v: strength 1 must cost under 3 dB and 10 save a quarter, but the sizes are %v and the errors %v", f, sizes, errors)
		}
	}
}

func TestExactAlphaStaysExact(t *testing.T) {
	for _, alpha := range []bool{false, true} {
		src := picture(130, 67, alpha)
		for _, f := range formats {
			if !f.HasAlpha() {
				continue
			}
			opts := texkiln.Options{Format: f, MipLevels: 1, Kind: texkiln.Color, AlphaThreshold: 0.5}
			plain := decode(t, convert(t, src, opts))
			opts.RDO = 10
			got := decode(t, convert(t, src, opts))
			for i := 3; i < len(got); i += 4 {
				want := src.Data[i]
				if isExact := plain[i] == want && (want == 0 || want == 255); (isExact || f == pixel.BC1) && got[i] != plain[i] {
					t.Fatalf("%v: the alpha of texel %d went from %d to %d", f, i/4, plain[i], got[i])
				}
			}
		}
	}
}

// A band shows as an error that many texels share, so this measures the mean of each block.
func TestAGradientGetsNoBands(t *testing.T) {
	const size = 128
	src := paint(texture.Desc{Width: size, Height: size}, func(x, y, channel int) float64 {
		return [...]float64{70, 120, 200, 255}[channel] + float64(y)*0.3 + float64(x*channel)*0.04
	})
	worst := func(f pixel.Format, strength float64) (most float64) {
		want := convert(t, src, texkiln.Options{Format: blocks.Texels(f), MipLevels: 1, Kind: texkiln.Data})
		got, n := decode(t, encode(t, want, f, strength)), want.Format.Pitch(1)
		means := map[[3]int]float64{}
		for i := range got {
			means[[3]int{i % n, i / n % size / 4, i / n / size / 4}] += float64(int8(got[i]-want.Data[i])) / 16
		}
		for _, mean := range means {
			most = max(most, math.Abs(mean))
		}
		return most
	}
	for _, f := range formats {
		if plain, got := worst(f, 0), worst(f, 10); got > plain+1 {
			t.Errorf("%v: a block is off by %.2f levels, and by %.2f without rdo", f, got, plain)
		}
	}
}

func TestEveryPathGivesTheSameBytes(t *testing.T) {
	src := picture(150, 70, true)
	for _, f := range formats {
		want := encode(t, src, f, 3)
		cputest.EachPath(t, func(t *testing.T) {
			if !bytes.Equal(encode(t, src, f, 3).Data, want.Data) {
				t.Errorf("%v differs", f)
			}
		})
	}
}

// A wide picture has low bands, so this one has several.
func TestThreadsAndStreamingChangeNoByte(t *testing.T) {
	src := picture(8200, 42, false)
	opts := texkiln.Options{Format: pixel.BC1, RDO: 2, MipLevels: 3, Threads: 1, For: "dds"}
	want := convert(t, src, opts)
	opts.Threads = 5
	var file bytes.Buffer
	must(texkiln.ConvertTo(t.Context(), &file, src, opts, codec.WriteOptions{}))
	if !bytes.HasSuffix(file.Bytes(), want.Data) {
		t.Error("the streamed file differs")
	}
}

func TestARepeatStaysARepeat(t *testing.T) {
	const width, period = 4096, 36 // which is no multiple of a band
	src := picture(width, 3*period, false)
	for at := 4 * width * period; at < len(src.Data); at += 4 * width * period {
		copy(src.Data[at:], src.Data[:4*width*period])
	}
	got := encode(t, src, pixel.BC1, 1).Data
	if third := len(got) / 3; !bytes.Equal(got[third:], got[:2*third]) {
		t.Error("equal texels got different blocks")
	}
}

func TestEveryWayThroughThePipeline(t *testing.T) {
	flat := picture(128, 128, true)
	cube := paint(texture.Desc{Shape: texture.Cube, Width: 64, Height: 64, Items: 6}, grain(false))
	for name, c := range map[string]struct {
		src  *texture.Texture
		opts texkiln.Options
	}{
		"mips":           {flat, texkiln.Options{}},
		"resized":        {flat, texkiln.Options{Width: 101, Height: 99}},
		"coverage":       {flat, texkiln.Options{AlphaCoverage: 0.5}},
		"premultiplied":  {flat, texkiln.Options{Alpha: texkiln.Premultiply}},
		"blocks already": {convert(t, flat, texkiln.Options{Format: pixel.BC3}), texkiln.Options{}},
		"other blocks":   {convert(t, flat, texkiln.Options{Format: pixel.BC7}), texkiln.Options{}},
		"transcoded":     {convert(t, picture(128, 128, false), texkiln.Options{Format: pixel.UASTC}), texkiln.Options{Format: pixel.BC7}},
		"across faces":   {cube, texkiln.Options{MipFilter: texkiln.Kaiser}},
		"volume":         {paint(texture.Desc{Shape: texture.Volume, Width: 64, Height: 64, Depth: 4}, grain(false)), texkiln.Options{}},
	} {
		c.opts.Format = cmp.Or(c.opts.Format, pixel.BC3)
		plain := convert(t, c.src, c.opts)
		c.opts.RDO = 6
		got := convert(t, c.src, c.opts)
		for level := range 2 {
			before, after := plain.Surface(plain.Items-1, level).Pix, got.Surface(plain.Items-1, level).Pix
			if deflated(after) > deflated(before)*9/10 {
				t.Errorf("%s: level %d went from %d bytes to %d", name, level, deflated(before), deflated(after))
			}
		}
		before, after := decode(t, plain), decode(t, got)
		if mean := float64(squaredError(before, after)) / float64(len(before)); mean > 100 {
			t.Errorf("%s: the mean squared difference is %.0f", name, mean)
		}
	}
}

func TestOtherFormatsGetAWarning(t *testing.T) {
	for f, warns := range map[pixel.Format]bool{pixel.BC7: false, pixel.BC2: true, pixel.BC6H: true, pixel.ETC2RGB: true, pixel.RGBA8: true} {
		var got []texkiln.Warning
		convert(t, picture(8, 8, false), texkiln.Options{Format: f, RDO: 1, Report: func(r texkiln.Report) { got = r.Warnings }})
		if warns != (len(got) == 1 && got[0].Cause == texkiln.IgnoredRDO) {
			t.Errorf("%v: the warnings are %v", f, got)
		}
	}
}

func TestUASTCHasTheHintsOfItsNewBits(t *testing.T) {
	got := encode(t, picture(64, 64, true), pixel.UASTC, 5).Data
	want := bytes.Clone(got)
	if uastc.Hint(want, texkiln.Normal); !bytes.Equal(got, want) {
		t.Error("some hints are stale")
	}
}
