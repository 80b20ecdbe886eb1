package texkiln_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestTheLastTexel(t *testing.T) {
	type o = texkiln.Options
	red, clearGreen, magenta := rgba{200, 0, 0, 255}, rgba{0, 255, 0, 0}, rgba{255, 0, 255, 255}
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	corner := paint(5, 3, func(x, y int) rgba { return [2]rgba{black, white}[x/4*(y/2)] })
	leftEdge := paint(8, 1, func(x, _ int) rgba { return [2]rgba{white, black}[min(x, 1)] })
	for name, c := range map[string]struct {
		src  *texture.Texture
		opts o
		want rgba
	}{
		// Half of the light is 0.7354 in sRGB.
		"mips are made in linear light":  {checker(8, black, white), o{}, rgba{188, 188, 188, 255}},
		"so is a resize":                 {checker(8, black, white), o{Width: 1}, rgba{188, 188, 188, 255}},
		"data is averaged as stored":     {checker(8, black, white), o{Kind: texkiln.Data}, rgba{128, 128, 128, 255}},
		"one channel is data":            {checker(8, black, white), o{Format: pixel.R8}, rgba{128, 128, 128, 255}},
		"luminance is colour":            {checker(8, black, white), o{Format: pixel.L8}, rgba{188, 188, 188, 255}},
		"an odd corner counts":           {corner, o{Kind: texkiln.Data}, rgba{17, 17, 17, 255}},
		"clear texels leave no fringe":   {checker(8, red, clearGreen), o{}, rgba{200, 0, 0, 128}},
		"unless alpha is separate":       {checker(8, red, clearGreen), o{SeparateAlpha: true}, rgba{146, 188, 0, 128}},
		"colour under no alpha survives": {flat(8, 8, rgba{10, 99, 250, 0}), o{}, rgba{10, 99, 250, 0}},
		"a key leaves no fringe":         {checker(8, red, magenta), o{ColorKey: 0xFFFF00FF}, rgba{200, 0, 0, 128}},
		"an sRGB format is only a tag":   {flat(4, 4, rgba{10, 99, 250, 7}), o{Format: pixel.BGRA8SRGB}, rgba{10, 99, 250, 7}},
		"floats are given the curve":     {floats(0.5, 0, 9, 0.5), o{Format: pixel.RGBA8}, rgba{188, 0, 255, 128}},
		"and lose it":                    {flat(1, 1, rgba{188, 0, 255, 128}), o{Format: pixel.RGBA16F}, rgba{128, 0, 255, 128}},
		"curves can be overruled":        {flat(1, 1, rgba{128, 0, 255, 9}), o{InputCurve: texkiln.CurveNone}, rgba{188, 0, 255, 9}},
		"NaN does not spread":            {floats(nan, inf, 1, 1, 1, 1, 1, 1), o{Format: pixel.RGBA8}, rgba{188, 255, 255, 255}},
		"exposure is in stops":           {floats(2, 0, 4, 1), o{Format: pixel.RGBA8, Exposure: -2}, rgba{188, 0, 255, 255}},
		"Reinhard takes 1 to a half":     {floats(1, 1, 1, 1), o{ToneMap: texkiln.Reinhard}, rgba{188, 188, 188, 255}},
		"a swizzle":                      {flat(2, 2, rgba{1, 2, 3, 4}), o{Swizzle: "ab0g"}, rgba{4, 3, 0, 2}},
		"a short swizzle":                {flat(2, 2, rgba{1, 2, 3, 4}), o{Swizzle: "1b", Kind: texkiln.Data}, rgba{255, 3, 3, 4}},
		"a swizzle of the colour":        {flat(2, 2, rgba{0, 0, 255, 255}), o{Swizzle: "bgr", Format: pixel.BC1}, rgba{255, 0, 0, 255}},
		"premultiplying":                 {checker(4, red, clearGreen), o{Alpha: texkiln.Premultiply}, rgba{100, 0, 0, 128}},
		"undoing it":                     {flat(2, 2, rgba{20, 0, 51, 51}), o{Alpha: texkiln.Unpremultiply}, rgba{100, 0, 255, 51}},
		"edges are clamped":              {leftEdge, o{Width: 4, MipLevels: 1, Kind: texkiln.Data}, black},
		"or wrapped, by 1/16":            {leftEdge, o{Width: 4, MipLevels: 1, Kind: texkiln.Data, Edge: texkiln.Wrap}, rgba{16, 16, 16, 255}},
		"green is flipped":               {flat(1, 1, rgba{128, 51, 230, 255}), o{FlipGreen: true}, rgba{128, 204, 230, 255}},
		"Z is rebuilt":                   {flat(1, 1, rgba{128, 51, 0, 255}), o{RebuildZ: true}, rgba{128, 51, 229, 255}},
		"DXT5nm":                         {flat(4, 4, rgba{51, 130, 230, 255}), o{DXT5nm: true, MipLevels: 1}, rgba{255, 130, 0, 51}},
		"one bit of alpha drops a veil":  {flat(1, 1, rgba{255, 0, 0, 100}), o{Format: pixel.BC1}, rgba{255, 0, 0, 255}},
		"but cuts at a threshold":        {flat(1, 1, rgba{0, 0, 0, 100}), o{Format: pixel.BC1, AlphaThreshold: 0.5}, rgba{}},
		"wherever that is":               {flat(1, 1, rgba{0, 0, 0, 100}), o{Format: pixel.BC1, AlphaThreshold: 0.3}, black},
	} {
		out := convert(t, c.src, c.opts)
		if got := stored(t, out, out.Levels-1); got[len(got)-1] != c.want {
			t.Errorf("%s: got %v, want %v", name, got[len(got)-1], c.want)
		}
	}
}

func TestFlatColourNeverDrifts(t *testing.T) {
	for v := range 256 {
		c := rgba{uint8(v), uint8(255 - v), uint8(v / 2), uint8(v * 7)}
		out := convert(t, flat(7, 5, c), texkiln.Options{Width: 12, Kind: texkiln.Color, Filter: texkiln.Filter(v % 9), MipFilter: texkiln.Filter(v / 9 % 9)})
		if !bytes.Equal(out.Data, bytes.Repeat(c[:], len(out.Data)/4)) {
			t.Fatalf("%v became % x", c, out.Data)
		}
	}
}

func TestEveryByteSurvivesFloats(t *testing.T) {
	src := paint(256, 1, func(x, _ int) rgba { return rgba{uint8(x), uint8(x), uint8(x), uint8(x)} })
	for _, format := range []pixel.Format{pixel.RGBA16F, pixel.RGBA32F, pixel.RGBA16} {
		back := convert(t, convert(t, src, texkiln.Options{Format: format}), texkiln.Options{Format: pixel.RGBA8, MipLevels: 1})
		asData := stored(t, convert(t, src, texkiln.Options{Format: format, Kind: texkiln.Data}), 0)
		if !bytes.Equal(back.Data, src.Data) || !slices.Equal(asData, stored(t, src, 0)) {
			t.Errorf("through %v: % x", format, back.Data)
		}
	}
}

func TestNoiseKeepsItsMeanDownTheChain(t *testing.T) {
	out := convert(t, noise(512, 512), texkiln.Options{Kind: texkiln.Data})
	mean := func(level int) (sum float64) {
		pix := out.Surface(0, level).Pix
		for _, v := range pix {
			sum += float64(v) / float64(len(pix))
		}
		return sum
	}
	if top, low := mean(0), mean(5); math.Abs(top-low) > 0.1 {
		t.Errorf("the mean went from %v to %v", top, low)
	}
}

func TestNormalsKeepUnitLength(t *testing.T) {
	for _, src := range []*texture.Texture{bumps(64), convert(t, bumps(64), texkiln.Options{Format: pixel.RGBA16S, MipLevels: 1})} {
		out, report := reported(t, src, texkiln.Options{})
		if report.Kind != texkiln.NormalMap || report.KindReason == "" || !bytes.HasPrefix(out.Data, src.Data) {
			t.Errorf("%v: got %+v, or the top level changed", src.Format, report)
		}
		for _, c := range stored(t, out, 2) {
			if length := math.Hypot(math.Hypot(float64(c[0])-127.5, float64(c[1])-127.5), float64(c[2])-127.5) / 127.5; math.Abs(length-1) > 0.01 {
				t.Fatalf("%v: %v has length %v", src.Format, c, length)
			}
		}
	}
}

func TestColourIsNotTakenForNormals(t *testing.T) {
	sky := paint(64, 64, func(_, y int) rgba { return rgba{uint8(110 + y/2), uint8(190 + y/4), 235, 255} })
	for name, src := range map[string]*texture.Texture{"sky": sky, "noise": noise(64, 64), "black": flat(8, 8, black), "blue": flat(8, 8, rgba{0, 0, 255, 255})} {
		if _, report := reported(t, src, texkiln.Options{}); report.Kind != texkiln.Color {
			t.Errorf("%s is %v", name, report.Kind)
		}
	}
}

func TestKindsInTheCorpus(t *testing.T) {
	for pattern, want := range map[string]texkiln.Kind{
		"normal/*": texkiln.NormalMap, "texture/*-n.png": texkiln.NormalMap,
		"photo/*": texkiln.Color, "game/*": texkiln.Color, "alpha/*": texkiln.Color, "texture/*[^nh].png": texkiln.Color, "texture/*-h.png": texkiln.Data,
	} {
		for _, path := range corpus.Files(t, pattern) {
			var got texkiln.Kind
			if _, err := texkiln.Load(t.Context(), path, texkiln.Options{MipLevels: 1, Report: func(r texkiln.Report) { got = r.Kind }}); err != nil || got != want {
				t.Errorf("%s is %v, want %v (error: %v)", path, got, want, err)
			}
		}
	}
}

func TestHeightsBecomeNormals(t *testing.T) {
	// The ground rises to the right by 4/255 a texel; at this amplitude, by 3 in 4.
	ramp := paint(16, 16, func(x, _ int) rgba { return rgba{0, uint8(4 * x), 0, 255} })
	heights := &texkiln.HeightMap{Channel: 'g', Amplitude: 0.75 * 255 / 4}
	if got := stored(t, convert(t, ramp, texkiln.Options{HeightMap: heights}), 1)[4*8+4]; !near(got, rgba{51, 128, 230, 255}, 1) {
		t.Errorf("got %v, want (-0.6, 0, 0.8)", got)
	}
	var got [4]float32
	out := convert(t, ramp, texkiln.Options{HeightMap: heights, Format: pixel.RGBA32F})
	if _, err := binary.Decode(out.Data[16*8:], binary.LittleEndian, &got); err != nil || math.Abs(float64(got[0])+0.6) > 1e-3 {
		t.Errorf("as floats: got %v, want (-0.6, 0, 0.8)", got)
	}
}

func TestAlphaCoverageHolds(t *testing.T) {
	speckles := noise(256, 256)
	share := func(t *testing.T, tex *texture.Texture, level int) float64 {
		t.Helper()
		texels := stored(t, tex, level)
		return 1 - float64(len(slices.DeleteFunc(slices.Clone(texels), func(c rgba) bool { return c[3] > 178 })))/float64(len(texels))
	}
	if thinned := share(t, convert(t, speckles, texkiln.Options{}), 3); thinned > 0.01 {
		t.Fatalf("the picture does not thin out by itself: %v", thinned)
	}
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.BC1, pixel.RGBA16F} {
		out := convert(t, speckles, texkiln.Options{Format: format, AlphaCoverage: 0.7, Quality: texkiln.Fast})
		for level := range 4 {
			if got := share(t, out, level); math.Abs(got-0.3) > 0.025 {
				t.Errorf("%v: %v of level %d passes, want 0.3", format, got, level)
			}
		}
	}
	if got := convert(t, flat(8, 8, white), texkiln.Options{AlphaCoverage: 0.5}); bytes.Count(got.Data, []byte{255}) != len(got.Data) {
		t.Errorf("opaque became % x", got.Data)
	}
}

func TestAlphaCoverageKeepsTheLevelsOfTheSource(t *testing.T) {
	src := checker(4, rgba{255, 0, 0, 255}, rgba{255, 0, 0, 0})
	src.Levels, src.Data = 2, append(src.Data, checker(2, rgba{0, 255, 0, 100}, rgba{0, 255, 0, 20}).Data...)
	for i, got := range stored(t, convert(t, src, texkiln.Options{AlphaCoverage: 0.5}), 1) {
		if passes := i == 0 || i == 3; [3]uint8(got[:]) != [3]uint8{0, 255, 0} || got[3] > 127 != passes {
			t.Errorf("texel %d of the green level is %v", i, got)
		}
	}
}

func TestAKeyLeavesNoFringeInTheLevelsOfTheSource(t *testing.T) {
	src := convert(t, checker(2, rgba{255, 0, 255, 255}, rgba{0, 160, 0, 255}), texkiln.Options{})
	if got := stored(t, convert(t, src, texkiln.Options{ColorKey: 0xFFFF00FF}), 1)[0]; !near(got, rgba{0, 160, 0, 128}, 1) {
		t.Errorf("the last level is %v", got)
	}
}

func TestFlips(t *testing.T) {
	place := func(x, y int) rgba { return rgba{uint8(255 * (x / 4)), uint8(255 * (y / 4)), 0, 255} }
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.BGR8, pixel.RG16, pixel.BC1, pixel.RGBG8} {
		src := convert(t, paint(8, 8, place), texkiln.Options{Format: format, MipLevels: 2})
		for _, opts := range []texkiln.Options{{FlipX: true}, {FlipY: true}, {FlipX: true, FlipY: true}} {
			want, out := place(0, 0), convert(t, src, opts)
			if opts.FlipX {
				want[0] = 255
			}
			if opts.FlipY {
				want[1] = 255
			}
			if got := stored(t, out, 0)[0]; got != want || out.Format != format {
				t.Errorf("%v, X %v, Y %v: the corner is %v in %v", format, opts.FlipX, opts.FlipY, got, out.Format)
			}
		}
	}
}

func TestPremultipliedSourcesGetNoHaloAndKeepAddedLight(t *testing.T) {
	for want, src := range map[rgba]*texture.Texture{{128, 128, 128, 128}: checker(4, white, rgba{}), {200, 90, 0, 0}: flat(4, 4, rgba{200, 90, 0, 0})} {
		src.Premultiplied = true
		if got := rgba(convert(t, src, texkiln.Options{}).Surface(0, 2).Pix); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
