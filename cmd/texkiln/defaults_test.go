package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
)

// art makes a file of each kind.
func (s *shell) art() {
	checker := func(a, b color.NRGBA) func(x, y int) color.NRGBA {
		return func(x, y int) color.NRGBA { return [2]color.NRGBA{a, b}[(x+y)%2] }
	}
	with := func(change func(c *color.NRGBA, x int)) func(x, y int) color.NRGBA {
		return func(x, y int) color.NRGBA {
			c := ripple(x, y)
			change(&c, x)
			return c
		}
	}
	s.flat("rock.png", 64, 64, color.NRGBA{166, 98, 72, 255})
	s.flat("veil.png", 64, 64, color.NRGBA{200, 200, 200, 128})
	s.flat("odd.png", 126, 126, color.NRGBA{166, 98, 72, 255})
	s.flat("wide.png", 3000, 1000, color.NRGBA{166, 98, 72, 255})
	s.paint("wall_n.png", 64, 64, ripple)
	s.paint("wall_NormalGL.png", 64, 64, ripple)
	s.paint("long_nm.png", 64, 64, with(func(c *color.NRGBA, _ int) { c.B = 255 }))
	s.paint("two_n.png", 64, 64, with(func(c *color.NRGBA, _ int) { c.B = 0 }))
	s.paint("gloss_n.png", 64, 64, with(func(c *color.NRGBA, x int) { c.A = uint8(4 * x) }))
	s.paint("moved_n.png", 64, 64, with(func(c *color.NRGBA, _ int) { *c = color.NRGBA{255, c.G, 0, c.R} }))
	s.paint("calm_n.png", 64, 64, func(x, y int) color.NRGBA { return color.NRGBA{255, 112 + wave(y, 64)/8, 0, 112 + wave(x, 64)/8} })
	s.paint("wall_orm.png", 64, 64, checker(color.NRGBA{255, 26, 0, 255}, color.NRGBA{255, 230, 254, 255}))
	s.paint("gun_s.png", 64, 64, checker(color.NRGBA{90, 200, 0, 255}, color.NRGBA{30, 100, 0, 255}))
	s.paint("wall_roughness.png", 64, 64, checker(grey(26), grey(230)))
	s.paint("lamp.png", 64, 64, func(x, _ int) color.NRGBA { return [2]color.NRGBA{grey(0), {128, 128, 255, 255}}[x/57] })
	s.paint("leaf.png", 64, 64, func(x, _ int) color.NRGBA { return color.NRGBA{0, 255, 0, uint8(min(max(60*(x-30), 0), 255))} })
	s.paint("wire.png", 4, 1024, func(_, y int) color.NRGBA { return color.NRGBA{0, 255, 0, uint8(255 * (y / 1023))} })
	s.flat("hidden.png", 4, 4, color.NRGBA{0, 255, 0, 0})
	s.floats("sun.pfm", 3, float32(math.Inf(1)), 0.25)
	s.floats("heights.pfm", 1, 0.5, 0.5)
	for _, line := range []string{
		"wall_n.png -f bc5 -o bc5.dds", "wall_n.png -f dxt5nm -o moved.dds", "wall_roughness.png -f l16 -o terrain.png",
		"rock.png -f bc1-srgb -o tagged.dds", "rock.png -o rock.ktx2", "rock.png --kind data -o linear.ktx2", "rock.png -f l8 -o grey.png",
		"rock.png -f l16 -o deep_albedo.png", "wall_n.png -f rgba16f -o floats_n.ktx2",
	} {
		s.run(0, "convert "+line)
	}
}

// floats writes a 16x16 PFM whose first texel has one value, and the others another.
func (s *shell) floats(path string, channels int, first, rest float32) {
	file := fmt.Appendf(nil, "P%c\n16 16\n-1.0\n", " f F"[channels])
	for i := range 256 * channels {
		file = binary.LittleEndian.AppendUint32(file, math.Float32bits([2]float32{first, rest}[min(i/channels, 1)]))
	}
	s.write(path, file)
}

// values returns what is stored in one texel of a file's level, from 0 to 255. Level -1 is the last.
func (s *shell) values(path string, level, x, y int) (texel [4]float32) {
	t := s.open(path, "")
	t, err := texkiln.Convert(s.Context(), t, texkiln.Options{Format: pixel.RGBA32F, Kind: texkiln.Data, MipLevels: t.Levels})
	s.must(err)
	_, err = binary.Decode(t.Surface(0, (level+t.Levels)%t.Levels).Row(y, 0)[16*x:], binary.LittleEndian, &texel)
	s.must(err)
	for c := range texel {
		texel[c] *= 255
	}
	return texel
}

func TestFormatsTagsAndSizes(t *testing.T) {
	s := start(t)
	s.art()
	for line, want := range map[string]string{
		"rock.png -o x.ktx2":                         "RGBA8-sRGB",
		"rock.png -f bc7 -o x.ktx2":                  "BC7-sRGB",
		"rock.png -f auto -o x.ktx2":                 "BC1-sRGB",
		"rock.png -f BC7_UNORM -o x.ktx2":            "BC7",
		"rock.png -f bc7 --tag linear -o x.ktx2":     "BC7",
		"rock.png -f bc7 -o x.dds":                   "BC7",
		"rock.png --tag srgb -o x.dds":               "RGBA8-sRGB",
		"rock.png -f bc7-srgb -o x.dds":              "BC7-sRGB",
		"wall_n.png -f bc7-srgb -o x.dds":            "BC7",
		"wall_n.png -f BC7_UNORM_SRGB -o x.dds":      "BC7-sRGB",
		"wall_orm.png -f bc7-srgb -o x.ktx2":         "BC7",
		"rock.ktx2 -f bc7 -o x.ktx2":                 "BC7-sRGB",
		"linear.ktx2 -f bc7 -o x.ktx2":               "BC7",
		"tagged.dds -f bc7 -o x.dds":                 "BC7-sRGB",
		"grey.png -o x.ktx2":                         "RGBA8-sRGB",
		"deep_albedo.png -o x.ktx2":                  "RGBA16F",
		"floats_n.ktx2 -f auto -o x.dds":             "BC5",
		"grey.png -o x.dds":                          "L8",
		"terrain.png -f auto -o x.dds":               "L16",
		"heights.pfm -f auto -o x.dds":               "RGBA32F",
		"wall_orm.png -f auto -o x.dds":              "BC7",
		"wall_n.png -f auto --swizzle rgb1 -o x.dds": "BC5",
		"wall_n.png -f auto --swizzle 1g0r -o x.dds": "BC7",
		"odd.png -f auto -o x.dds":                   "126x126 RGBA8",
		"odd.png -f auto --whole-blocks -o x.dds":    "128x128 BC1",
		"wide.png -f bc1 --max-size 2048 -o x.dds":   "2048x684 BC1",
		"wide.png -f bc1 --width 250 -o x.dds":       "250x84 BC1",

		"rock.png --target desktop -o x.dds":               "BC1-sRGB",
		"wall_n.png --target desktop -o x.dds":             "BC5",
		"rock.png --target desktop -f bc3 -o x.dds":        "BC3-sRGB",
		"odd.png --target mobile -o x.ktx2":                "126x126 ASTC-6x6-sRGB",
		"rock.png --target mobile --max-size 32 -o x.ktx2": "32x32 ASTC-6x6-sRGB",
		"wall_n.png --target mobile -o x.ktx2":             "ASTC-4x4",
		"veil.png --target d3d9 -o x.dds":                  "BC3",
		"calm_n.png --target d3d9 -o x.dds":                "BC1",
		"odd.png --target d3d9 -o x.dds":                   "128x128 BC1",
		"sun.pfm --target d3d9 -o x.dds":                   "RGBA16F",
		"tagged.dds --target skyrim-se -o x.dds":           "BC1",
		"bc5.dds --target skyrim-se -o x.dds":              "BC7",
		"gloss_n.png --target skyrim-se -o x.dds":          "BC7",
		"wall_n.png --target fallout4 -o x.dds":            "BC5",
		"gun_s.png --target fallout4 -o x.dds":             "BC5",
	} {
		s.run(0, "convert --force --quality fast "+line)
		if got := s.open(line[strings.LastIndex(line, " ")+1:], "").String(); !strings.Contains(" "+got, " "+want+",") {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestValuesAreRightByDefault(t *testing.T) {
	s := start(t)
	s.art()
	// At 8, 0 the ripple has an X of 0.6, no Y, and so a Z of 0.8.
	tilted := [4]float32{204, 128, 230, 255}
	for _, c := range []struct {
		line        string
		level, x, y int
		want        [4]float32
		slack       float32
	}{
		{"wall_orm.png -o x.dds", 1, 0, 0, [4]float32{255, 128, 127, 255}, 0.01},
		{"wall_roughness.png -o x.dds", 1, 0, 0, [4]float32{128, 128, 128, 255}, 0.01},
		{"long_nm.png -o x.dds", -1, 0, 0, [4]float32{128, 128, 255, 255}, 1.01},
		{"two_n.png -o x.dds", -1, 0, 0, [4]float32{128, 128, 0, 255}, 1.01},
		{"lamp.png -o x.dds", 2, 0, 0, [4]float32{0, 0, 0, 255}, 0},
		{"lamp.png --kind normal -o x.dds", 2, 0, 0, [4]float32{0, 0, 0, 255}, 0},
		{"gloss_n.png -f bc1 -o x.dds", 0, 8, 0, tilted, 30},
		{"leaf.png -f bc1 -o x.dds", 0, 0, 0, [4]float32{}, 0},
		{"leaf.png -f bc1 --alpha-threshold 0 -o x.dds", 0, 0, 0, [4]float32{0, 255, 0, 255}, 0},
		{"wire.png -f bc1 -o x.dds", 0, 0, 0, [4]float32{}, 0},
		{"hidden.png -f bc1 -o x.dds", 0, 0, 0, [4]float32{0, 255, 0, 255}, 0},
		{"leaf.png -f bc7 -o x.dds", 0, 30, 0, [4]float32{0, 255, 0, 0}, 0},
		{"bc5.dds -o x.png", 0, 8, 0, tilted, 4},
		{"bc5.dds -f bc7 -o x.dds", 0, 8, 0, tilted, 12},
		{"moved.dds -f bc5 -o x.dds", 0, 8, 0, [4]float32{204, 128, 0, 255}, 12},
		{"moved_n.png -f bc1 -o x.dds", 0, 8, 0, tilted, 30},
		{"moved.dds --remake-mips -o x.dds", 0, 8, 0, [4]float32{255, 128, 0, 204}, 12},
		{"wall_n.png -f rgba8ui -o x.dds", -1, 0, 0, [4]float32{128 * 255, 128 * 255, 229 * 255, 255 * 255}, 2 * 255},
		{"wall_NormalGL.png --target desktop -f rgba8 -o x.dds", 0, 0, 4, [4]float32{128, 51, 230, 255}, 1},
		{"wall_NormalGL.png --target mobile -f rgba8 -o x.ktx2", 0, 0, 4, [4]float32{128, 204, 230, 255}, 1},
		{"heights.pfm -o x.png", 0, 0, 0, [4]float32{127.5, 127.5, 127.5, 255}, 0.5},
		{"heights.pfm -o floats.ktx2", 0, 0, 0, [4]float32{127.5, 127.5, 127.5, 255}, 0},
		{"floats.ktx2 -o x.png", 0, 0, 0, [4]float32{127.5, 127.5, 127.5, 255}, 0.5},
		{"linear.ktx2 -f rgba16f -o x.dds", 0, 0, 0, [4]float32{166, 98, 72, 255}, 0.1},
		{"linear.ktx2 --kind color -f rgba16f -o x.dds", 0, 0, 0, [4]float32{166, 98, 72, 255}, 0.1},
		{"veil.png --alpha premultiply -f rgba8-srgb -o x.dds", 0, 0, 0, [4]float32{147, 147, 147, 128}, 0.5},
		{"veil.png --alpha premultiply -f rgba8-srgb --alpha-coverage 0.3 -o x.dds", -1, 0, 0, [4]float32{147, 147, 147, 128}, 0.5},
		{"x.dds -o x.png", 0, 0, 0, [4]float32{200, 200, 200, 128}, 1.01},
		{"veil.png -f dxt4 -o dxt4.dds", 0, 0, 0, [4]float32{200, 200, 200, 128}, 3}, // reading DXT4 undoes it
		{"dxt4.dds -o dxt4.ktx2", 0, 0, 0, [4]float32{147, 147, 147, 128}, 5},
		{"dxt4.ktx2 -o x.png", 0, 0, 0, [4]float32{200, 200, 200, 128}, 6},
		{"veil.png --alpha premultiply -o x.dds", 0, 0, 0, [4]float32{100, 100, 100, 128}, 0.5},
		{"sun.pfm -f bc6h -o x.dds", -1, 0, 0, [4]float32{256 * 255, 256 * 255, 256 * 255, 255}, 2 * 255},
	} {
		s.run(0, "convert --force "+c.line)
		got := s.values(c.line[strings.LastIndex(c.line, " ")+1:], c.level, c.x, c.y)
		for i := range got {
			if max(got[i]-c.want[i], c.want[i]-got[i]) > c.slack {
				t.Errorf("%s: level %d has %v, want %v", c.line, c.level, got, c.want)
				break
			}
		}
	}
}

func TestLossesAreNamed(t *testing.T) {
	s := start(t)
	s.art()
	for line, want := range map[string]string{
		"sun.pfm -f bc7 -o x.dds":                   "above 1 are clipped",
		"veil.png -o x.jpg":                         "alpha is dropped",
		"gloss_n.png -f bc1 -o x.dds":               "alpha is dropped",
		"terrain.png -o x.tga":                      "16 bits",
		"odd.png -f auto -o x.dds":                  "left uncompressed; --whole-blocks",
		"sun.pfm -f bc7 --tone-map filmic -o x.dds": "",
		"terrain.png --target skyrim-se -o x.png":   "",
		"heights.pfm -o x.png":                      "",
		"rock.png -o x.jpg":                         "",
		"leaf.png -f bc1 -o x.dds":                  "",
		"moved.dds -f bc1 -o x.dds":                 "",
		"moved.dds -f bc5 -o x.dds":                 "",
		"odd.png -f astc-8x8 -o x.ktx2":             "",
	} {
		if s.run(0, "convert --force "+line, want); (want == "") != (s.err == "") {
			t.Errorf("%s: warned %q", line, s.err)
		}
	}
}

// The first version's KTX2 files say linear whatever they hold, and are premultiplied as stored.
func TestKTX2OfVersion1ConvertsAsItDid(t *testing.T) {
	s := start(t)
	s.paint("a.png", 2, 2, func(x, _ int) color.NRGBA { return grey(uint8(255 * x)) })
	s.flat("b.png", 2, 2, color.NRGBA{200, 200, 200, 128})
	first := func(path string) {
		old := bytes.Replace(s.read(path), []byte("\x15\x00\x00\x00KTXwriter\x00texkiln v2\x00"), []byte("\x12\x00\x00\x00KTXwriter\x00texkiln\x00\x00\x00\x00"), 1)
		s.write("old-"+path, old)
	}
	s.run(0, "convert a.png -f R8G8B8A8_UNORM -m 1 -o a.ktx2")
	first("a.ktx2")
	s.run(0, "convert a.ktx2 -o new.dds", "kind data (the source is tagged linear)")
	s.texel("new.dds", 0, 1, 0, grey(128))
	s.run(0, "convert old-a.ktx2 -o old.dds", "kind color")
	s.texel("old.dds", 0, 1, 0, grey(188))

	s.run(0, "convert b.png --alpha premultiply -o b.dds")
	premultiplied := s.open("b.dds", "")
	premultiplied.Format, premultiplied.Notes.Origin = pixel.RGBA8SRGB, 0
	s.must(texkiln.Save("b.ktx2", premultiplied))
	first("b.ktx2")
	s.run(0, "convert old-b.ktx2 -o straight.png")
	s.texel("straight.png", 0, 0, 0, color.NRGBA{199, 199, 199, 128})
}

func TestOneChannelKeepsItsSRGBTag(t *testing.T) {
	s := start(t)
	s.paint("a.png", 2, 2, func(x, _ int) color.NRGBA { return grey(uint8(255 * x)) })
	s.run(0, "convert a.png -f r8 --kind color -m 1 -o a.ktx2")
	s.run(0, "convert a.ktx2 -o b.ktx2")
	if b := s.open("b.ktx2", "2x2 R8, 2 levels"); b.Notes.Curve != texkiln.CurveSRGB || b.Data[4] != 188 {
		t.Errorf("the curve is %v, and the last level %d", b.Notes.Curve, b.Data[4])
	}
}
