package main

import (
	"encoding/json"
	"image/color"
	"math"
	"testing"
)

func TestIBL(t *testing.T) {
	s := start(t)
	s.flat("sky.png", 16, 8, grey(188))
	s.run(0, "ibl sky.png --size 32 -o a.ktx2 --irradiance b.dds --irradiance-size 4 --brdf c.ktx --brdf-size 8 --sh d.json")
	s.open("a.ktx2", "32x32 RGBA16F cube, 2 levels")
	s.open("b.dds", "4x4 RGBA16F cube")
	s.open("c.ktx", "8x8 RG16F")
	// An sRGB code of 188 is a light of 0.503, and the first harmonic is 0.282 everywhere.
	var harmonics struct{ Coefficients [9][3]float64 }
	if s.must(json.Unmarshal(s.read("d.json"), &harmonics)); math.Abs(harmonics.Coefficients[0][1]*0.282095-0.5029) > 0.001 {
		t.Errorf("got %v", harmonics)
	}
	s.run(0, "ibl sky.png --size 8 -m 3 -f rgba8 -o e.dds")
	s.texel("e.dds", 2, 2, 0, grey(188))

	s.run(1, "ibl sky.png -o f.dds --sh d.json", "d.json: the file exists")
	s.run(2, "ibl sky.png -o f.png", "holds one")
	s.run(2, "ibl sky.png -o f.dds --brdf f.dds", "two outputs")
	s.run(2, "ibl sky.png", "-o")
	s.run(1, "ibl c.ktx -o f.dds", "c.ktx: 8x8 is not a cross")
	s.holds(".", "a.ktx2", "b.dds", "c.ktx", "d.json", "e.dds", "sky.png")
}

func TestArtistsFilesInAFolder(t *testing.T) {
	s := start(t)
	red := color.NRGBA{200, 30, 10, 255}
	s.flat("a.png", 8, 8, red)
	s.run(0, "convert a.png -o art/sky.exr")
	s.run(0, "convert a.png -o art/old.ktx")
	s.write("art/work.psd", []byte("8BPS\x00\x01\x00\x00\x00\x00\x00\x00\x00\x03\x00\x00\x00\x01\x00\x00\x00\x01\x00\x08\x00\x03"+string(make([]byte, 14))+"\xC8\x1E\x0A"))
	s.run(0, "convert art -o out/ -t png", "3 files converted")
	for _, name := range []string{"sky", "old", "work"} {
		s.texel("out/"+name+".png", 0, 0, 0, red)
	}
	s.run(1, "convert art/sky.exr --layer Mist -o b.png", `no layer, part or channel "Mist"`)
	s.run(0, "convert art/sky.exr --layer G -o b.png")
	s.texel("b.png", 0, 0, 0, grey(3)) // one channel is data, and a code of 30 is a light of 0.013

	atc := s.read("art/old.ktx")
	copy(atc[16:], "\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x92\x8C")
	s.write("atc.ktx", atc)
	s.run(1, "info atc.ktx", "are in ATC")
	s.run(0, "info atc.ktx --header-only", "KTX, 8x8 ATC, 4 levels")
	s.run(0, "info atc.ktx --header-only --json", `"format":"ATC"`, `"unsupported":true`)
}
