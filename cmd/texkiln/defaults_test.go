package main

import (
	"bytes"
	"image/color"
	"strings"
	"testing"
)

func TestFacesNamedForTheirSides(t *testing.T) {
	s := start(t)
	for face, side := range strings.Fields("right left top bottom front back") {
		s.flat("sky_"+side+".png", 4, 4, grey(uint8(face)))
		s.flat("odd/"+side+"most.png", 4, 4, grey(0))
	}
	s.run(0, "assemble cube sky_*.png -o sky.dds")
	for face := range 6 {
		s.texel("sky.dds", face, 0, 0, grey(uint8(face)))
	}
	s.run(2, "assemble cube odd -o odd.dds", "which face", "one by one")

	s.run(0, "extract sky.dds -o first.png", "first of 6 faces")
	for _, flags := range []string{"--face px -o px.png", "--unfold cross -o cross.png", "--all -o all/"} {
		if s.run(0, "extract sky.dds "+flags); s.err != "" {
			t.Errorf("%s: %s", flags, s.err)
		}
	}
}

func TestAKeyKeepsHandMadeLevels(t *testing.T) {
	s := start(t)
	s.flat("0.png", 2, 2, color.NRGBA{255, 0, 255, 255})
	s.flat("1.png", 1, 1, grey(9))
	s.run(0, "assemble mips 0.png 1.png --color-key FF00FF -o keyed.dds")
	s.texel("keyed.dds", 0, 0, 0, color.NRGBA{})
	s.texel("keyed.dds", 0, 1, 0, grey(9))
}

func TestRXGBReadsBackRight(t *testing.T) {
	s := start(t)
	red, green := color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}
	s.paint("a.png", 4, 4, func(x, y int) color.NRGBA { return [2]color.NRGBA{green, red}[(x+y)%2] })
	for _, flags := range []string{"--rxgb", "-f bc3 --rxgb --swizzle agbr", "-f bc3 --rxgb --swizzle agbr --header legacy"} {
		s.run(0, "convert a.png --force "+flags)
		s.texel("a.dds", 0, 0, 0, green)
		// Half of the light is 188 in sRGB.
		last := s.open("a.dds", "").Surface(0, 2).Pix
		if string(s.read("a.dds")[84:88]) != "RXGB" || min(last[0], last[1]) < 186 || max(last[0], last[1]) > 190 {
			t.Errorf("%s: the FourCC is %s, and the last level %v", flags, s.read("a.dds")[84:88], last)
		}
	}
	for _, flags := range []string{"-f bc1", "--header dx10", "--swizzle bgra", "--alpha premultiply"} {
		s.run(2, "convert a.png --force --rxgb "+flags)
	}
}

func TestAlphaThatIsZeroEverywhereSurvivesATGA(t *testing.T) {
	s := start(t)
	s.flat("a.png", 4, 4, color.NRGBA{1, 2, 3, 0})
	s.run(0, "convert a.png -o clear.tga")
	s.texel("clear.tga", 0, 0, 0, color.NRGBA{1, 2, 3, 0})

	s.paint("b.png", 4, 4, func(x, y int) color.NRGBA { return color.NRGBA{A: uint8(x * y / 9)} })
	s.run(0, "convert b.png -o b.tga")
	s.run(0, "texconv -ft tga a.png")
	for _, name := range []string{"a.tga", "b.tga"} {
		if size := len(s.read(name)); size != 18+4*4*4 {
			t.Errorf("%s has %d bytes", name, size)
		}
	}
}

func TestALegacyHeaderGetsStraightAlphaUnlessAsked(t *testing.T) {
	s := start(t)
	s.flat("a.png", 4, 4, color.NRGBA{200, 200, 200, 51})
	s.run(0, "convert a.png --alpha premultiply -o marked.dds")
	for flags, want := range map[string]byte{"": 200, "--alpha premultiply": 40, "--dialect texconv": 40} {
		s.run(0, "convert marked.dds --header legacy --force -o legacy.dds "+flags)
		if got := s.open("legacy.dds", "4x4 RGBA8, 3 levels").Data; !bytes.Equal(got, bytes.Repeat([]byte{want, want, want, 51}, 16+4+1)) {
			t.Errorf("%q gives %v", flags, got)
		}
	}
}

func TestHeightsWithNoAmplitudeAreFlat(t *testing.T) {
	s := start(t)
	s.pictures("a.png")
	s.run(0, "convert a.png --height-amplitude 0 --height-occlusion -m 1")
	if got := s.open("a.dds", "").Data; !bytes.Equal(got, bytes.Repeat([]byte{128, 128, 255, 255}, 16*8)) {
		t.Errorf("got %v", got)
	}
}
