package exr

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

func one(names string, values []byte, more ...[]byte) []byte {
	return file(0, header(names, 1, 1, more...), chunk(values, 0))
}

func compressed(scheme int, names string, width, height int32, data []byte) []byte {
	return file(0, header(names, width, height, attribute("compression", scheme)), chunk(data, 0))
}

func layerCases() []codectest.Case {
	passes := one("View.Combined.B View.Combined.G View.Combined.R View.Depth.Z:f View.Albedo.B View.Albedo.G View.Albedo.R View.Normal.X View.Normal.Y View.Normal.Z",
		build(halves(3, 2, 1), float32(9), halves(6, 5, 4, 7, 8, 9)))
	named := func(name, names string, more ...[]byte) []byte {
		return header(names, 1, 1, attribute("name", name), attribute("chunkCount", int32(1)), slices.Concat(more...))
	}
	parts := file(flagMultipart, build(named("fog", "A Z", attribute("type", "deepscanline")), named("depth", "Z"), named("left", "B G R"), 0),
		chunk(nil, 0, 0), chunk(halves(9), 1, 0), chunk(halves(3, 2, 1), 2, 0))
	layer := func(name string) texture.ReadOptions { return texture.ReadOptions{Layer: name} }
	return []codectest.Case{
		{Name: "RGB", File: one("B G R", halves(3, 2, 1)), Desc: "1x1 RGBA16F", Data: halves(1, 2, 3, 1), Check: func(t *texture.Texture) bool { return !t.Premultiplied }},
		{Name: "RGBA", File: one("A B G R", halves(0.5, 3, 2, 1)), Desc: "1x1 RGBA16F", Data: halves(1, 2, 3, 0.5), Check: func(t *texture.Texture) bool { return t.Premultiplied }},
		{Name: "long names", File: one("blue green red", halves(3, 2, 1)), Desc: "1x1 RGBA16F", Data: halves(1, 2, 3, 1)},
		{Name: "grey", File: one("A Y Z", halves(0.5, 2, 7)), Desc: "1x1 RGBA16F", Data: halves(2, 2, 2, 0.5)},
		{Name: "any name", File: one("height:f", build(float32(-7))), Desc: "1x1 RGBA32F", Data: build([]float32{-7, -7, -7, 1})},
		{Name: "only alpha", File: one("A", halves(0.5)), Desc: "1x1 RGBA16F", Data: halves(0.5, 0.5, 0.5, 1)},
		{Name: "red", File: one("R", halves(2)), Desc: "1x1 R16F", Data: halves(2)},
		{Name: "red and alpha", File: one("A R", halves(0.5, 2)), Desc: "1x1 RGBA16F", Data: halves(2, 0, 0, 0.5)},
		{Name: "red and green", File: one("G R", halves(2, 1)), Desc: "1x1 RG16F", Data: halves(1, 2)},
		{Name: "integers", File: one("B:u G:u R:u", build([]uint32{3, 2, math.MaxUint32})), Desc: "1x1 RGBA32UI", Data: build([]uint32{math.MaxUint32, 2, 3, 1})},
		{Name: "mixed types", File: one("B:u G:f R", build(uint32(3), float32(2), halves(1))), Desc: "1x1 RGBA32F", Data: build([]float32{1, 2, 3, 1})},
		{Name: "main layer", File: passes, Desc: "1x1 RGBA16F", Data: halves(1, 2, 3, 1), Quirk: `"View.Combined" is read, of "View.Combined", "View.Depth"`},
		{Name: "layer", File: passes, Options: layer("View.Albedo"), Desc: "1x1 RGBA16F", Data: halves(4, 5, 6, 1)},
		{Name: "end of a layer's name", File: passes, Options: layer("Normal"), Desc: "1x1 RGBA16F", Data: halves(7, 8, 9, 1)},
		{Name: "channel", File: passes, Options: layer("View.Albedo.G"), Desc: "1x1 RGBA16F", Data: halves(5, 5, 5, 1)},
		{Name: "no such layer", File: passes, Options: layer("Mist"), Error: `"Mist"; the layers are "View.Combined", `},
		{Name: "main part", File: parts, Desc: "1x1 RGBA16F", Data: halves(1, 2, 3, 1), Quirk: `"left" is read`},
		{Name: "part", File: parts, Options: layer("depth"), Desc: "1x1 RGBA16F", Data: halves(9, 9, 9, 1)},
		{Name: "deep part", File: parts, Options: layer("fog"), Error: "deep"},
	}
}

func shapeCases() []codectest.Case {
	tiles := func(mode int) []byte { return attribute("tiles", []int32{8, 8}, mode) }
	tile := func(x, y int32, values ...float32) []byte { return chunk(halves(values...), 0, 0, x, y) }
	shifted := func(names string, values ...float32) []byte {
		return file(0, header(names, 2, 2, attribute("dataWindow", []int32{1, -1, 2, 0})), chunk(halves(values...), -1), chunk(halves(values...), 0))
	}
	// With BT.709's weights, this chroma and a luminance of 1 give red 1.5, blue 0.5 and green 0.9018.
	chroma := file(0, header("BY:2 RY:2 Y", 2, 2), chunk(halves(-0.5, 0.5, 1, 1), 0), chunk(halves(2, 2), 1))
	const green = (1 - 1.5*0.212639 - 0.5*0.072192) / 0.715169
	return []codectest.Case{
		{Name: "window", File: shifted("R", 5, 6), Desc: "2x2 R16F", Data: halves(0, 5, 0, 0), Quirk: "2x2 at (1,-1)"},
		{Name: "opaque window", File: shifted("Y", 5, 6), Desc: "2x2 RGBA16F", Data: halves(0, 0, 0, 1, 5, 5, 5, 1, 0, 0, 0, 1, 0, 0, 0, 1), Quirk: "2x2"},
		{Name: "clear window", File: shifted("A Y", 1, 1, 5, 6), Desc: "2x2 RGBA16F", Data: build([8]byte{}, halves(5, 5, 5, 1), [16]byte{}), Quirk: "2x2"},
		{Name: "mips", File: file(flagTiled, header("R", 3, 1, tiles(mipLevels)), tile(0, 0, 1, 2, 3), tile(1, 1, 4)), Desc: "3x1 R16F, 2 levels", Data: halves(1, 2, 3, 4)},
		{Name: "mips rounded up", File: file(flagTiled, header("R", 3, 1, tiles(16|mipLevels)), tile(0, 0, 1, 2, 3), tile(1, 1, 4, 5), tile(2, 2, 6)), Desc: "3x1 R16F", Data: halves(1, 2, 3)},
		{
			Name: "rip maps", File: file(flagTiled, header("R", 2, 2, tiles(ripLevels)), tile(0, 0, 1, 2, 3, 4), tile(1, 0, 5, 6), tile(0, 1, 7, 8), tile(1, 1, 9)),
			Desc: "2x2 R16F, 2 levels", Data: halves(1, 2, 3, 4, 9),
		},
		{Name: "chroma", File: chroma, Desc: "2x2 RGBA16F", Data: halves(1.5, green, 0.5, 1, 1.5, green, 0.5, 1, 3, 2*green, 1, 1, 3, 2*green, 1, 1)},
	}
}

func schemeCases() []codectest.Case {
	// In the old versions of DWA, "red" is lossy. A block with only its first coefficient is flat at an eighth of that.
	dc, ac := deflate([]byte{0, 0x48 + 128}), deflate([]byte{0, 0xFF})
	dwa := build(dwaHeader{Version: 1, ACStored: uint64(len(ac)), DCStored: uint64(len(dc)), ACCount: 1, DCCount: 1, ACDeflated: 1}, ac, dc)
	// Symbols 1 and 2, which is a run, have a bit each. The wavelet leaves a single row alone.
	piz := build([]uint16{0x780, 0x780}, 1, uint32(24), []uint32{1, 2, 0, 10, 0}, 0b000001_00, 0b0001_0000, 0b01_000111, 0b11_000000)
	return []codectest.Case{
		{Name: "RLE", File: compressed(1, "R", 8, 1, build(0xFF, 0x3C, 14, 128)), Desc: "8x1 R16F", Data: bytes.Repeat([]byte{0x3C}, 16)},
		{Name: "ZIP", File: compressed(3, "R", 64, 1, deflate(build(7, bytes.Repeat([]byte{128}, 127)))), Desc: "64x1 R16F", Data: bytes.Repeat([]byte{7}, 128)},
		{Name: "PIZ", File: compressed(4, "R", 32, 1, piz), Desc: "32x1 R16F", Data: bytes.Repeat(halves(1), 32)},
		{Name: "PXR24", File: compressed(5, "R", 64, 1, deflate(build(0x3C, [127]byte{}))), Desc: "64x1 R16F", Data: bytes.Repeat(halves(1), 64)},
		{Name: "B44A", File: compressed(7, "R", 3, 3, build(0xBC, 0, 0xFC)), Desc: "3x3 R16F", Data: bytes.Repeat(halves(1), 9)},
		{Name: "DWA 1", File: compressed(8, "red:f", 8, 8, dwa), Desc: "8x8 R32F", Data: bytes.Repeat(build(float32(1)), 64)},
	}
}

func badCases() []codectest.Case {
	good := one("R", halves(1))
	unfinished := slices.Clone(good)
	clear(unfinished[len(good)-18:][:8])
	return []codectest.Case{
		{Name: "deep", File: file(flagDeep, header("R", 1, 1)), Error: "deep"},
		{Name: "HTJ2K", File: one("R", halves(1), attribute("compression", 10)), Error: "HTJ2K"},
		{Name: "version", File: build(magic, uint32(3)), Error: "version 3"},
		{Name: "no channels", File: one("", nil), Error: "lacks its channels"},
		{Name: "cut", File: good[:len(good)-1], Error: "cut short"},
		{Name: "unfinished", File: unfinished, Error: "not written to its end"},
		{Name: "misplaced", File: file(0, header("R", 1, 1), chunk(halves(1), 5)), Error: "not where the table says"},
		{Name: "limit", File: file(0, header("R", 40000, 1)), Error: "limit of 32768"},
		{Name: "crowded parts", File: file(flagMultipart, bytes.Repeat(header(strings.Repeat("R ", 1024), 1, 1), 65)), Error: "65536 channels in all parts"},
		{Name: "no table", File: file(0, header("R", 30000, 30000)), Error: "table of chunks needs 240000 bytes"},
		{Name: "tiny chunk", File: compressed(3, "R", 30000, 16, build(1, 2, 3)), Error: "cannot stand for"},
		{Name: "vast display", File: one("R", halves(1), attribute("displayWindow", []int32{0, 0, 29999, 29999})), Error: "too large for data of 1x1"},
		{Name: "short ZIP", File: compressed(3, "R", 64, 1, deflate(make([]byte, 126))), Error: "chunk 0 is damaged"},
		{Name: "ZIP with a wrong checksum", File: compressed(3, "R", 64, 1, flipped(deflate(make([]byte, 128)), -1)), Error: "checksum"},
		{Name: "ZIP with a wrong header", File: compressed(3, "R", 64, 1, flipped(deflate(make([]byte, 128)), 1)), Error: "header"},
		{Name: "odd chroma", File: file(0, header("BY:2 RY:2 Y", 3, 2)), Error: "does not fit"},
		{Name: "subsampled red", File: file(0, header("R:2", 2, 2)), Error: "not supported"},
	}
}

func cases() []codectest.Case {
	return slices.Concat(layerCases(), shapeCases(), schemeCases(), badCases())
}

func TestCases(t *testing.T) { codectest.Run(t, NewReader, cases()) }

func TestPrimariesAreNoted(t *testing.T) {
	want := texture.Primaries{{0.7, 0.3}, {0, 1}, {0.1, 0}, {0.32, 0.34}}
	r, err := NewReader(codectest.File(one("R", halves(1), attribute("chromaticities", want))), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var notes texture.Notes
	if r.Annotate(&notes); notes.Space.Primaries != want {
		t.Errorf("got %v", notes.Space.Primaries)
	}
}

func TestHeightsAndVectorsAreData(t *testing.T) {
	for names, want := range map[string]recipe.Kind{"Y": recipe.Data, "height": recipe.Data, "N.X N.Y N.Z": recipe.Data, "A Y": recipe.Auto, "B G R": recipe.Auto} {
		r, err := NewReader(codectest.File(one(names, make([]byte, 2*len(strings.Fields(names))))), texture.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		var notes texture.Notes
		if r.Annotate(&notes); notes.Kind != want {
			t.Errorf("%s is %v, not %v", names, notes.Kind, want)
		}
	}
}

func FuzzReader(f *testing.F) { codectest.Fuzz(f, NewReader, cases(), Encode) }

// flipped changes a bit of one byte, which is counted from the end if it is negative.
func flipped(data []byte, at int) []byte {
	data[(at+len(data))%len(data)] ^= 1
	return data
}
