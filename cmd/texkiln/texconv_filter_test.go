package main

import (
	"bytes"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
)

func TestTexconvFilters(t *testing.T) {
	s := start(t)
	row := []uint8{0, 16, 96, 240, 32, 64, 160, 48}
	s.paint("a.png", 8, 1, func(x, _ int) color.NRGBA { return grey(row[x]) })
	for flags, want := range map[string]float32{
		// Windows' filters take the texel under the centre, or by default the mean.
		"-w 2 -if POINT": 160, "-w 2": 76,
		// texconv's own take the first, and by default the two at the centre. It has no other for 16 bits.
		"-w 2 -if POINT -nowic": 32, "-w 2 -nowic": 112,
		"-w 4 -if CUBIC -nowic": (9*(96+240) - 16 - 32) / 16, "-w 2 -if CUBIC -wrap": (9*(64+160) - 32 - 48) / 16,
	} {
		s.near("a.png -m 1 "+flags, "a.dds", 1, want)
	}
	s.run(0, "texconv a.png -f R16G16B16A16_UNORM -m 1 -sx 16")
	s.near("a16.dds -w 2 -o out", "out/a16.dds", 1, 112)

	// Of five texels, the second of two lies at 3.25, or covers half of the third and the last two.
	s.paint("odd.png", 5, 1, func(x, _ int) color.NRGBA { return grey(row[x]) })
	for flags, want := range map[string]uint8{"-nowic": (3*240 + 32) / 4, "": (96/2 + 240 + 32) * 2 / 5} {
		s.run(0, "texconv -y odd.png "+flags)
		if got := s.values("odd.dds", 1, 1, 0)[0]; math.Abs(float64(got)-float64(want)) > 0.5 {
			t.Errorf("%q: level 1 has %g, want %d", flags, got, want)
		}
	}

	// Only what is tagged as sRGB when it is resized is filtered in linear light.
	s.paint("two.png", 2, 1, func(x, _ int) color.NRGBA { return grey(uint8(254 * x)) })
	s.near("two.png -w 1 -f R8G8B8A8_UNORM_SRGB -srgb", "two.dds", 0, 127)
	s.run(0, "texconv -y two.png -f R8G8B8A8_UNORM_SRGB -srgb")
	s.near("two.dds -w 1 -f RGBA -srgb -o out", "out/two.dds", 0, 187)
}

func TestTexconvDithersBlocks(t *testing.T) {
	s := start(t)
	const width, height = 18, 7
	s.flat("faint.png", width, height, color.NRGBA{255, 0, 0, 110})
	s.paint("steps.png", width, height, func(x, y int) color.NRGBA { return color.NRGBA{swell(x, y), swell(y, x), 50, swell(x+3, y)} })
	alphas := func() (values map[float32]bool, mean float64) {
		values = map[float32]bool{}
		for i := range 16 {
			v := s.values("faint.dds", 0, 4+i%4, i/4)[3]
			values[v], mean = true, mean+float64(v)/16
		}
		return values, mean
	}
	// An alpha of 110 lies between two steps. The mean must come within an eighth of one.
	for flags, step := range map[string]float64{"-f DXT1": 255, "-f DXT3": 17, "-f DXT3 -pmalpha": 17} {
		s.run(0, "texconv -y faint.png "+flags)
		flat, _ := alphas()
		s.run(0, "texconv -y faint.png -bc d "+flags)
		if mixed, mean := alphas(); len(flat) != 1 || len(mixed) != 2 || math.Abs(mean-110) > step/8 {
			t.Errorf("%s has %v, and with -bc d has %v with a mean of %g", flags, flat, mixed, mean)
		}
	}
	s.near("faint.png -f DXT1 -bc d -at 0", "faint.dds", 0, 255, 0, 0, 255)

	// Dithering trades the error of each texel for less in their means.
	s.paint("waves.png", 32, 32, func(x, y int) color.NRGBA { v := swell(x, y); return color.NRGBA{v, v, v, 255} })
	s.paint("veil.png", 32, 32, func(x, y int) color.NRGBA { return color.NRGBA{9, 9, 9, swell(x, y)} })
	for line, channel := range map[string]int{"waves.png -f DXT1": 1, "waves.png -f BC2_UNORM_SRGB -srgb": 1, "waves.png -f DXT5": 1, "veil.png -f DXT5": 3} {
		name, _, _ := strings.Cut(line, ".")
		var errors [2]float64
		for i, flags := range []string{" -bc u", " -bc du"} {
			s.run(0, "texconv -y -m 1 "+line+flags)
			m, err := texkiln.Image(s.open(name+".dds", ""), 0, 0, 0)
			s.must(err)
			for y := 0; y < 32; y += 2 {
				for x := 0; x < 32; x += 2 {
					var miss float64
					for k := range 4 {
						c := color.NRGBAModel.Convert(m.At(x+k%2, y+k/2)).(color.NRGBA)
						miss += float64([...]uint8{1: c.G, 3: c.A}[channel]) - float64(swell(x+k%2, y+k/2))
					}
					errors[i] += miss * miss
				}
			}
		}
		if errors[1] > 0.9*errors[0] {
			t.Errorf("%s: the squared error of 2x2 means is %g, and with -bc d is %g", line, errors[0], errors[1])
		}
	}

	// Blocks that need no change are still copied, and other formats are not dithered.
	for _, format := range []string{"DXT1", "DXT5 -pmalpha"} {
		s.run(0, "texconv -y steps.png -bc d -f "+format)
		if s.run(0, "texconv -y steps.dds -bc d -o copy"); !bytes.Equal(s.read("steps.dds"), s.read("copy/steps.dds")) {
			t.Errorf("-bc d changed a copy of %s", format)
		}
	}
	s.run(0, "texconv -y waves.png -f BC7_UNORM")
	if s.run(0, "texconv -y waves.png -f BC7_UNORM -bc d -o copy"); !bytes.Equal(s.read("waves.dds"), s.read("copy/waves.dds")) {
		t.Error("-bc d changed BC7")
	}
}

func swell(x, y int) uint8 { return uint8(128 + 120*math.Sin(float64(x)/3)*math.Cos(float64(y)/5)) }

func TestTexconvAlphaWeight(t *testing.T) {
	s := start(t)
	random := rand.New(rand.NewPCG(1, 2))
	s.paint("a.png", 64, 64, func(int, int) color.NRGBA {
		near := func(middle int) uint8 { return uint8(middle + random.IntN(40)) }
		return color.NRGBA{near(20), near(100), near(180), near(120)}
	})
	want := s.open("a.png", "").Data
	// misses returns the squared errors of colour, and of alpha.
	misses := func(flags string) (sums [2]int) {
		s.run(0, "texconv -y -m 1 -f BC7_UNORM a.png "+flags)
		s.run(0, "convert a.dds -f rgba8 -m 1 -o plain.dds --force")
		for i, got := range s.open("plain.dds", "").Data {
			sums[i%4/3] += (int(got) - int(want[i])) * (int(got) - int(want[i]))
		}
		return sums
	}
	less, plain, more := misses("-aw 0.1"), misses(""), misses("-aw 8")
	if less[0] >= plain[0] || less[1] <= plain[1] || more[0] <= plain[0] || 2*more[1] >= plain[1] {
		t.Errorf("the errors of colour and alpha are %v, %v and %v, at weights of 0.1, 1 and 8", less, plain, more)
	}
	if 10*less[0]+less[1] >= 10*plain[0]+plain[1] || more[0]+8*more[1] >= plain[0]+8*plain[1] {
		t.Errorf("%v or %v is no better than %v by its own measure", less, more, plain)
	}
	for _, flags := range []string{"-aw 1", "-aw 8 -nogpu"} {
		if got := misses(flags); got != plain {
			t.Errorf("%s gave %v, want %v", flags, got, plain)
		}
	}
}

func TestTexconvLoadsAsWindowsDoes(t *testing.T) {
	s := start(t)
	s.flat("a.png", 4, 4, color.NRGBA{10, 20, 30, 40})
	s.run(0, "texconv a.png -sepalpha -dx10", "B8G8R8A8_UNORM 2D)\n")
	const custom = 4
	if s.run(0, "texconv a.dds -dx10 -f DXT5 -o out"); s.read("out/a.dds")[144] != custom {
		t.Errorf("custom alpha became mode %d", s.read("out/a.dds")[144])
	}
	s.run(0, "texconv a.png -ft tga")
	s.run(0, "texconv -y a.tga", ",3 R8G8B8A8_UNORM 2D)\n")
	// A BITMAPINFOHEADER of one texel with 32 bits, whose fourth byte Windows ignores.
	s.write("b.dib", append([]byte{40, 4: 1, 8: 1, 12: 1, 14: 32, 39: 0}, 30, 20, 10, 1))
	s.near("b.dib -f RGBA", "b.dds", 0, 10, 20, 30, 255)
}
