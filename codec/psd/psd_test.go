package psd_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/psd"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

// big is like build, but big-endian.
func big(parts ...any) (b []byte) {
	for _, part := range parts {
		switch part.(type) {
		case string, int:
			b = append(b, build(part)...)
		default:
			b, _ = binary.Append(b, binary.BigEndian, part)
		}
	}
	return b
}

const grey, indexed, rgb, cmyk, lab = 1, 2, 3, 4, 9

// A document is one row high.
type document struct {
	large                        bool
	mode, depth, channels, width int
	table, resources, tagged     []byte
	layers                       int16
	compression                  uint16
}

func (d document) with(picture ...any) []byte {
	version, section := uint16(1), func(b []byte) []byte { return big(uint32(len(b)), b) }
	wide := section
	if d.large {
		version, wide = 2, func(b []byte) []byte { return big(uint64(len(b)), b) }
	}
	var layers []byte
	if d.layers != 0 {
		layers = big(d.layers, "records")
	}
	return big("8BPS", version, [6]byte{}, uint16(d.channels), []uint32{1, uint32(max(d.width, 1))}, uint16(max(d.depth, 8)), uint16(d.mode),
		section(d.table), section(d.resources), wide(big(wide(layers), uint32(0), d.tagged)), d.compression, big(picture...))
}

func resource(id uint16, value ...any) []byte {
	data := big(value...)
	return big("8BIM", id, 2, "ab", 0, uint32(len(data)), data, make([]byte, len(data)%2))
}

func cases() []codectest.Case {
	type d = document
	table := make([]byte, 768)
	table[1], table[257], table[513] = 1, 2, 3
	blank := resource(1057, uint32(1), 0)
	// At an alpha of 51, which is a fifth, colours of 0, 100 and 255 blend with white to these.
	matted := []byte{204, 224, 255, 51}
	return []codectest.Case{
		{Name: "RGB", File: d{mode: rgb, channels: 3, width: 2}.with("rRgGbB"), Desc: "2x1 RGBX8", Data: []byte("rgb\xFFRGB\xFF")},
		{Name: "16 bits", File: d{mode: rgb, channels: 3, depth: 16}.with("RrGgBb"), Desc: "1x1 RGBA16", Data: []byte("rRgGbB\xFF\xFF")},
		{Name: "32 bits", File: d{mode: rgb, channels: 3, depth: 32}.with([]float32{-1, 2, 3}), Desc: "1x1 RGBA32F", Data: build([]float32{-1, 2, 3, 1})},
		{Name: "grey", File: d{mode: grey, channels: 1}.with("g"), Desc: "1x1 L8", Data: []byte("g")},
		{Name: "deep grey", File: d{mode: grey, channels: 1, depth: 16}.with("Gg"), Desc: "1x1 L16", Data: []byte("gG")},
		{Name: "grey and alpha", File: d{mode: grey, channels: 2}.with("ga"), Desc: "1x1 LA8", Data: []byte("ga"), Quirk: "taken as alpha"},
		{Name: "deep grey and alpha", File: d{mode: grey, channels: 2, depth: 16}.with("GgAa"), Desc: "1x1 RGBA16", Data: []byte("gGgGgGaA"), Quirk: "taken as alpha"},
		{
			Name: "indexed", File: d{mode: indexed, channels: 1, table: table, resources: resource(1047, uint16(2))}.with(1), Desc: "1x1 P8", Data: []byte{1},
			Check: func(t *texture.Texture) bool { return t.Palette[1] == [4]byte{1, 2, 3, 255} && t.Palette[2][3] == 0 },
		},
		{Name: "CMYK", File: d{mode: cmyk, channels: 4}.with(255, 100, 0, 51), Desc: "1x1 RGBX8", Data: []byte{51, 20, 0, 255}, Quirk: "CMYK"},
		{Name: "deep CMYK", File: d{mode: cmyk, channels: 4, depth: 16}.with([]uint16{65535, 1000, 0, 13107}), Desc: "1x1 RGBA16", Data: build([]uint16{13107, 200, 0, 65535}), Quirk: "CMYK"},
		{Name: "transparent CMYK", File: d{mode: cmyk, channels: 5, layers: -1}.with(204, 224, 255, 255, 51), Desc: "1x1 RGBA8", Data: []byte{0, 100, 255, 51}, Quirk: "CMYK"},

		{Name: "transparency", File: d{mode: rgb, channels: 4, layers: -1}.with(matted), Desc: "1x1 RGBA8", Data: []byte{0, 100, 255, 51}},
		{Name: "transparency by its number", File: d{mode: rgb, channels: 4, layers: 1, resources: resource(1053, uint32(0))}.with(matted), Desc: "1x1 RGBA8", Data: []byte{0, 100, 255, 51}},
		{
			Name: "transparency of floats", File: d{mode: grey, channels: 2, depth: 32, tagged: big("8BIMMt32", uint32(0))}.with([]float32{2, 0.25}),
			Desc: "1x1 RGBA32F", Data: build([]float32{5, 5, 5, 0.25}),
		},
		{
			Name: "transparency of a deep PSB", File: d{large: true, mode: grey, channels: 2, depth: 16, tagged: big("8B64Lr16", uint64(2), int16(-1))}.with([]uint16{52628, 13107}),
			Desc: "1x1 RGBA16", Data: build([]uint16{1000, 1000, 1000, 13107}),
		},
		{Name: "Alpha 1 has no matte", File: d{mode: rgb, channels: 4, layers: 1}.with(matted), Desc: "1x1 RGBA8", Data: matted, Quirk: "taken as alpha"},
		{Name: "Alpha 1 over opaque layers", File: d{mode: rgb, channels: 5, layers: -1}.with("rgb\xFFa"), Desc: "1x1 RGBA8", Data: []byte("rgba"), Quirk: "taken as alpha"},
		{Name: "a selection beside transparency", File: d{mode: rgb, channels: 5, layers: -1}.with(matted, 9), Desc: "1x1 RGBA8", Data: []byte{0, 100, 255, 51}, Quirk: "left out"},
		{Name: "unpainted Alpha 1", File: d{mode: rgb, channels: 4}.with("rgb", 0), Desc: "1x1 RGBX8", Data: []byte("rgb\xFF"), Quirk: "zero everywhere"},
		{Name: "spot ink", File: d{mode: rgb, channels: 4, resources: resource(1077, uint32(1), [12]byte{}, 2)}.with("rgbs"), Desc: "1x1 RGBX8", Data: []byte("rgb\xFF")},

		{Name: "PackBits", File: d{mode: grey, channels: 1, width: 12, compression: 1}.with(uint16(6), 0xF7, "a", 0x80, 1, "bc"), Desc: "12x1 L8", Data: []byte("aaaaaaaaaabc")},
		{Name: "PackBits in a PSB", File: d{large: true, mode: grey, channels: 1, width: 3, compression: 1}.with(uint32(2), 0xFE, "a"), Desc: "3x1 L8", Data: []byte("aaa")},
		{Name: "flat and not maximized", File: d{mode: grey, channels: 1, resources: blank}.with("g"), Desc: "1x1 L8"},

		{Name: "no merged picture", File: d{mode: grey, channels: 1, layers: 1, resources: blank}.with("g"), Error: "Maximize Compatibility"},
		{Name: "Lab", File: d{mode: lab, channels: 3}.with("lab"), Error: "Lab mode"},
		{Name: "ZIP", File: d{mode: grey, channels: 1, compression: 2}.with("g"), Error: "ZIP"},
		{Name: "too few channels", File: d{mode: rgb, channels: 2}.with("rg"), Error: "2 channels"},
		{Name: "no colour table", File: d{mode: indexed, channels: 1}.with([800]byte{}), Error: "colour table"},
		{Name: "limit", File: d{mode: grey, channels: 1, width: 40000}.with(), Error: "limit"},
		{Name: "cut", File: d{mode: rgb, channels: 3, width: 30000}.with("r"), Error: "needs 90000 bytes"},
		{Name: "tiny row", File: d{mode: grey, channels: 1, width: 30000, compression: 1}.with(uint16(2), 0x81, 0), Error: "cannot stand for"},
		{Name: "long run", File: d{mode: grey, channels: 1, width: 2, compression: 1}.with(uint16(2), 0xFE, "a"), Error: "row 0 of channel 0 is damaged"},
	}
}

func TestCases(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) { codectest.Run(t, psd.NewReader, cases()) })
}

func TestProfileIsNoted(t *testing.T) {
	file := document{mode: grey, channels: 1, resources: slices.Concat(resource(1000, "odd"), resource(1039, "profile"))}.with("g")
	r, err := psd.NewReader(codectest.File(file), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var notes texture.Notes
	if r.Annotate(&notes); notes.Space.Profile != "profile" {
		t.Errorf("got %q", notes.Space.Profile)
	}
}

func TestAgainstImageMagick(t *testing.T) {
	for _, c := range []struct{ depth, compression, kind string }{{"8", "RLE", "psd"}, {"8", "None", "psb"}, {"16", "RLE", "psb"}, {"16", "None", "psd"}} {
		picture := []string{"logo:", "-resize", "301x203!", "-type", "TrueColor", "-depth", c.depth}
		file := codectest.Peer(t, "", "convert", append(picture, "-compress", c.compression, c.kind+":-")...)
		want := codectest.Peer(t, "", "convert", append(picture, "-endian", "LSB", "rgba:-")...)
		if got, _, err := codectest.Read(t, psd.NewReader, file, texture.ReadOptions{}); err != nil || !bytes.Equal(got.Data, want) {
			t.Errorf("%v differs (error %v)", c, err)
		}
	}
}

func FuzzReader(f *testing.F) { codectest.Fuzz(f, psd.NewReader, cases()) }
