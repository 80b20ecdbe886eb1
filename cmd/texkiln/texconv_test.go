package main

import (
	"bytes"
	"image/color"
	"testing"
)

func TestTexconvFiles(t *testing.T) {
	s := start(t)
	s.pictures("in/Rock.PNG", "in/sub/b.png")
	s.run(0, "texconv -nologo in/Rock.PNG", "reading in/Rock.PNG (16x8 R8G8B8A8_UNORM 2D) as (16x8,5 R8G8B8A8_UNORM 2D)\nwriting Rock.dds\n")
	s.run(1, "texconv in/Rock.PNG", "FAILED")
	s.run(0, "texconv -y -f DXT1 Rock.dds")
	s.open("Rock.dds", "16x8 BC1, 5 levels")
	s.run(0, "texconv /R:keep -o=keep --suffix _s /px P -l -ft JPEG in/*.png")
	s.holds("keep", "prock_s.jpg", "sub/pb_s.jpg")
	s.run(1, "texconv missing.png -r in/*.png -o flat", "missing.png FAILED")
	s.holds("flat", "Rock.dds", "b.dds")

	list := []byte{0xFF, 0xFE}
	for _, c := range []byte("# a comment\r\nin/*.png\r\nin/sub/b.png\r\n-in/rock.*\r\n") {
		list = append(list, c, 0)
	}
	s.write("list.txt", list)
	s.run(0, "texconv -flist list.txt -o listed")
	s.holds("listed", "b.dds")

	s.run(0, "texconv", "Usage")
	for flags, text := range map[string]string{
		"*.tga": "no files match", "-y -y": "twice", "-dx9 -dx10": "exclude", "-f bc7": "BC7_UNORM", "-wibble": "-wibble", "-nmapamp 2": "after -nmap",
		"-c FF00FF": "-c is not supported", "--rotate-color 709to2020": "--rotate-color is not", "-bc d": "-bc d: not supported", "-ft tif": "-ft tif",
	} {
		if s.run(1, "texconv -o none in/Rock.PNG "+flags, text); s.err != "" {
			t.Errorf("%s printed on standard error: %s", flags, s.err)
		}
	}
	s.holds("none")
}

func TestTexconvShapes(t *testing.T) {
	s := start(t)
	s.flat("a.png", 100, 60, grey(128))
	for _, c := range []struct{ flags, want, fourCC string }{
		{"-w 50 -m 1 -f BC5_UNORM", "50x60 BC5", "BC5U"},
		{"-f BC5_UNORM -dx9 -m 2", "100x60 BC5, 2 levels", "ATI2"},
		{"-pow2 -f bptc", "64x32 BC7, 7 levels", "DX10"},
		{"-f DXT5 -pmalpha -m 1", "100x60 DXT4", "DXT4"},
		{"-f DXT5nm -dx10 -m 1", "100x60 BC3", "DX10"},
		{"-f RXGB -dx9 -m 1", "", "RXGB"},
		{"-f RGB24 -dx9 -m 1", "100x60 BGR8", "\x00\x00\x00\x00"},
	} {
		s.run(0, "texconv -y a.png "+c.flags)
		if s.open("a.dds", c.want); string(s.read("a.dds")[84:88]) != c.fourCC {
			t.Errorf("%s: the FourCC is %q, want %q", c.flags, s.read("a.dds")[84:88], c.fourCC)
		}
	}
	s.flat("wide.png", 3000, 2, grey(0))
	s.run(0, "texconv -fl 9.1 wide.png", "as (2048x2,12")

	s.pictures("b.png")
	s.run(0, "texconv b.png -w 14 -m 3 -f BC7_UNORM", "WARNING")
	s.run(0, "texconv b.dds -ft png -vflip -o up", "as (14x8 R8G8B8A8")
	blocks := s.open("b.dds", "").Data
	for flags, want := range map[string]string{"": "14x8 BC7, 3 levels", "-m 1": "14x8 BC7", "--fix-bc-4x4 -m 1": "16x8 BC7"} {
		if s.run(0, "texconv b.dds -y -o copy "+flags); !bytes.HasPrefix(blocks, s.open("copy/b.dds", want).Data) {
			t.Errorf("%q changed the blocks", flags)
		}
	}
}

func TestTexconvColor(t *testing.T) {
	s := start(t)
	s.flat("plain.png", 4, 4, grey(128))
	// An sRGB chunk goes after the 33 bytes of the signature and the header.
	file := s.read("plain.png")
	s.write("tagged.png", bytes.Join([][]byte{file[:33], []byte("\x00\x00\x00\x01sRGB\x00\xAE\xCE\x1C\xE9"), file[33:]}, nil))
	// By the sRGB curve, 128 decodes to 55 and encodes to 188.
	for line, want := range map[string]uint8{
		"plain.png -f RGBA": 128, "plain.png -f R8G8B8A8_UNORM_SRGB": 188, "plain.png -f R8G8B8A8_UNORM_SRGB -srgb": 128,
		"tagged.png": 128, "tagged.png -f RGBA": 55, "tagged.png -f RGBA -srgb": 128, "tagged.png -f RGBA --ignore-srgb": 128,
		"plain.png -f RGBA -srgbi": 55,
	} {
		s.run(0, "texconv -y "+line)
		s.texel(line[:bytes.IndexByte([]byte(line), '.')]+".dds", 0, 1, 0, grey(want))
	}

	s.paint("cut.png", 2, 1, func(x, _ int) color.NRGBA { return []color.NRGBA{{200, 0, 0, 254}, {0, 100, 0, 0}}[x] })
	for flags, want := range map[string]color.NRGBA{
		"": {200, 0, 0, 127}, "-sepalpha": {100, 50, 0, 127}, "-nowic --swizzle gr1": {50, 100, 255, 255},
	} {
		s.run(0, "texconv -y cut.png "+flags)
		s.texel("cut.dds", 0, 1, 0, want)
	}
}
