package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math"
	"strings"
	"testing"

	"golang.org/x/image/tiff"
)

func TestTexconvFiles(t *testing.T) {
	s := start(t)
	s.pictures("in/Rock.PNG", "in/sub/b.png")
	s.run(0, "texconv -nologo in/Rock.PNG", "reading in/Rock.PNG (16x8 B8G8R8A8_UNORM 2D) as (16x8,5 B8G8R8A8_UNORM 2D)\nwriting Rock.dds\n")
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
		"-c pink": "hexadecimal", "--rotate-color 709": "709to2020", "-nits 0": "above 0", "-xbox": "-xbox is not", "-bc qx": "exclude", "-ft jxr": "-ft jxr",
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
		{"-f DXT5 -pmalpha -m 1", "100x60 BC3", "DXT5"}, // it is opaque
		{"-f DXT5 -pmalpha -m 1 --swizzle rgbr", "100x60 DXT4", "DXT4"},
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
		"plain.png -f BGRA -srgbi": 55, "plain.png -f RGBA -srgbi": 128, // which is the format that it is loaded as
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

// near checks the first channels of a texel of the top level, on a scale of 255.
func (s *shell) near(line, path string, x int, want ...float32) {
	s.Helper()
	s.run(0, "texconv -y "+line)
	got := s.values(path, 0, x, 0)
	for c := range want {
		if !(math.Abs(float64(got[c]-want[c])) <= 0.7) {
			s.Errorf("%s: texel %d is %v, want %v", line, x, got, want)
			return
		}
	}
}

func TestTexconvRoundTripsKeepBrightness(t *testing.T) {
	s := start(t)
	s.flat("a.png", 4, 4, grey(128))
	s.run(0, "texconv a.png -f BC7_UNORM_SRGB -srgb -srgb")
	for _, kind := range []string{"png", "jpg", "tif", "png"} {
		s.run(0, "texconv -y a.dds -ft "+kind)
		s.near("a."+kind+" -f BC7_UNORM_SRGB", "a.dds", 0, 128, 128, 128)
		s.near("a."+kind+" -f R8G8B8A8_UNORM_SRGB --ignore-srgb -sx 2", "a2.dds", 0, 188)
	}
	for _, decode := range []func() (image.Image, error){
		func() (image.Image, error) { return png.Decode(bytes.NewReader(s.read("a.png"))) },
		func() (image.Image, error) { return jpeg.Decode(bytes.NewReader(s.read("a.jpg"))) },
		func() (image.Image, error) { return tiff.Decode(bytes.NewReader(s.read("a.tif"))) },
	} {
		m, err := decode()
		if s.must(err); color.NRGBAModel.Convert(m.At(3, 3)) != grey(128) {
			t.Errorf("a %T has %v", m, m.At(3, 3))
		}
	}
	s.near("a.dds -ft exr", "a.exr", 0, 55)
	s.flat("plain.png", 4, 4, grey(128))
	s.run(0, "texconv plain.png -ft tif")
	s.near("plain.tif -f R8G8B8A8_UNORM_SRGB", "plain.dds", 0, 188)
}

func TestTexconvValues(t *testing.T) {
	s := start(t)
	s.flat("green.png", 4, 4, color.NRGBA{20, 200, 40, 255})
	s.flat("red.png", 4, 4, color.NRGBA{255, 0, 0, 255})
	s.flat("white.png", 4, 4, grey(255))
	s.flat("half.png", 4, 4, color.NRGBA{200, 200, 200, 128})
	s.flat("clear.png", 4, 4, color.NRGBA{255, 0, 0, 0})
	s.paint("cut.png", 2, 1, func(x, _ int) color.NRGBA { return []color.NRGBA{{200, 0, 0, 254}, {0, 100, 0, 0}}[x] })
	s.floats("bright.pfm", 3, 4, 1)
	s.floats("signed.pfm", 3, 0, -0.5)
	s.run(0, "texconv green.png -f R8_UNORM -ft dds -sx 1")
	s.run(0, "texconv half.png -f RGBA -srgb -pmalpha -dx10 -sx 1")
	s.run(0, "texconv white.png -f FP32 --rotate-color 709toHDR10 -sx 1")
	for line, want := range map[string][]float32{
		// 0.2125*20 + 0.7154*200 + 0.0721*40 is 150.2.
		"green.png -f R8_UNORM": {150}, "green.png -f R16_UNORM": {150.2}, "green.png -f R32_FLOAT": {150.2},
		"green.png -f BC4_UNORM": {20}, "green.png -f R8_UNORM --swizzle b": {40}, "green1.dds -f A8_UNORM": {0, 0, 0, 150},
		// In light, 200 is 0.578, and 128/255 of that is stored as 147.
		"half.png -pmalpha -f R8G8B8A8_UNORM_SRGB -srgb": {147}, "half1.dds -alpha -srgb": {200.6},
		"half.png -pmalpha -f BGR": {200}, "green1.dds -srgbi": {150}, "half.png -f R8_SNORM -srgbo": {144.6}, // 72/127
		"clear.png -f DXT1 -at 0": {255, 0, 0, 255}, "clear.png -f DXT1": {0, 0, 0, 0},
		"green.png -c 00FF00": {20, 200, 40, 255}, "green.png -c 00E000": {0, 0, 0, 0}, "green.png -c 00E000 -f DXT5": {0, 0, 0, 0},
		"green.png -c 00E000 -f BGR": {20, 200, 40}, "clear.png -c 0": {255, 0, 0, 255},
		"bright.pfm --tonemap -f RGBA": {135.5}, // 1 * (1 + 1/16) / (1 + 1)
		"signed.pfm --x2-bias -f RGBA": {64}, "green.png --x2-bias -f FP32": {-215, 145, -175, 255},
		// The first column of the matrix in ITU-R BT.2087, and PQ's values for 200 and 1000 nits.
		"red.png --rotate-color 709to2020": {160, 17.6, 4.2}, "white.png --rotate-color 709toHDR10": {147.7},
		"white.png --rotate-color 709toHDR10 -nits 1000": {191.7}, "white1.dds --rotate-color HDR10to709 -nits 100": {516}, // 148 is 202.4 nits
	} {
		name, _, _ := strings.Cut(line, ".")
		s.near(line+" -o out", "out/"+name+".dds", 1, want...)
	}
	for flags, want := range map[string][]float32{"-if TRIANGLE": {100, 50}, "-if LINEAR -wrap": {100, 50}, "-if CUBIC -mirror": {100, 50}, "-if LINEAR": {200, 0}} {
		s.near("cut.png -w 1 "+flags, "cut.dds", 0, want...)
	}
	s.near("half.png -pmalpha -f RGBA -srgb -ft png -o p", "p/half.png", 0, 147, 147, 147, 128)
	s.run(0, "texconv half.png -f FP16 -ft exr")
	s.near("half.exr -f RGBA -dx10", "half.dds", 0, 200, 200, 200, 128)

	// White is 940 and no colour is 512, in the top ten bits. DirectXTex's coefficients make white 942.
	s.run(0, "texconv white.png -f Y210 -m 1")
	file := s.read("white.dds")
	if y, u := binary.LittleEndian.Uint16(file[148:]), binary.LittleEndian.Uint16(file[150:]); file[128] != 108 || y%64 != 0 || y/64 < 940 || y/64 > 942 || u != 512*64 {
		t.Errorf("Y210 is % X", s.read("white.dds")[128:152])
	}

	const straight, premultiplied, opaque, custom = 1, 2, 3, 4
	for line, want := range map[string]byte{
		"half.png": straight, "half.png -pmalpha": premultiplied, "half.png -sepalpha": custom, "half.png -f DXT5nm": custom,
		"half.png --swizzle rgb1 -f BC7_UNORM": opaque, "half.png -f A8_UNORM": 0, "half.png -f BC5_UNORM": 0,
	} {
		if s.run(0, "texconv -y -dx10 "+line); s.read("half.dds")[144] != want {
			t.Errorf("%s: the alpha mode is %d, want %d", line, s.read("half.dds")[144], want)
		}
	}
}

func TestTexconvFramesAndBrackets(t *testing.T) {
	s := start(t)
	var movie gif.GIF
	for _, value := range []uint8{10, 20, 30} {
		movie.Image = append(movie.Image, image.NewPaletted(image.Rect(0, 0, 4, 2), color.Palette{grey(value)}))
		movie.Delay = append(movie.Delay, 1)
	}
	var file bytes.Buffer
	s.must(gif.EncodeAll(&file, &movie))
	s.write("movie.gif", file.Bytes())
	s.run(0, "texconv movie.gif", "2DArray")
	for i, value := range []uint8{10, 20, 30} {
		s.texel("movie.dds", i, 1, 0, grey(value))
	}

	// Two grey pages of one texel, which stands before them. The second leads back to the first.
	pages := []byte("II*\x00\x0A\x00\x00\x00\x28\x32")
	for i, next := range []byte{88, 10} {
		pages = append(pages, 6, 0)
		for _, field := range [][2]byte{{0, 1}, {1, 1}, {2, 8}, {6, 1}, {17, byte(8 + i)}, {23, 1}} {
			pages = append(pages, field[0], 1, 3, 0, 1, 0, 0, 0, field[1], 0, 0, 0)
		}
		pages = append(pages, next, 0, 0, 0)
	}
	s.write("pages.tif", pages)
	s.run(0, "texconv pages.tif -f RGBA")
	if got := s.open("pages.dds", "").Data; !bytes.Equal(got, []byte{40, 40, 40, 255, 50, 50, 50, 255}) {
		t.Errorf("the pages are %v", got)
	}

	s.pictures("rock[1]a.png", "rock1a.png", "rock{2}.png")
	s.run(0, "texconv rock[1]*.png rock{2}*.png -o out")
	s.holds("out", "rock[1]a.dds", "rock{2}.dds")
}

func TestChannelWeights(t *testing.T) {
	s := start(t)
	// Green and blue vary apart, so a block's line can follow only one of them. Blue varies more.
	at := func(x, y int) color.NRGBA { return color.NRGBA{0, uint8(40 * x), uint8(85 * y), 255} }
	s.paint("a.png", 4, 4, at)
	const green, blue = 1, 2
	for line, kept := range map[string]int{
		"convert a.png --force -f bc1": blue, "convert a.png --force -f bc1 --channel-weights 1,50,1 --quality fast": green,
		"convert a.png --force -f bc3 --channel-weights perceptual --alpha-coverage 0.5": green,
		"texconv a.png -y -f DXT1": green, "texconv a.png -y -f DXT5 -bc x": green, "texconv a.png -y -f DXT1 -bc u": blue,
	} {
		s.run(0, line)
		for i := range 16 {
			c := at(i%4, i/4)
			got, want := s.values("a.dds", 0, i%4, i/4)[kept], [...]uint8{green: c.G, blue: c.B}[kept]
			if math.Abs(float64(got)-float64(want)) > 6 {
				t.Errorf("%s: channel %d of texel %d is %g, want %d", line, kept, i, got, want)
			}
		}
	}
	for _, bad := range []string{"1,2", "0,0,0", "1,-1,1", "1,NaN,1", "1,Inf,1"} {
		s.run(2, "convert a.png --force -f bc1 --channel-weights "+bad, "channel weights")
	}
}
