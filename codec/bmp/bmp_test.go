package bmp_test

import (
	"bytes"
	"testing"

	"github.com/texkiln/texkiln/codec/bmp"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

// dib returns a 40-byte header, and what follows it.
func dib(width, height int32, bits uint16, compression, colors uint32, rest ...any) []byte {
	return build(uint32(40), width, height, uint16(1), bits, [6]uint32{0: compression, 4: colors}, build(rest...))
}

func file(offset uint32, dib []byte) []byte { return build("BM", [3]uint32{2: offset}, dib) }

func shortPalette(t *texture.Texture) bool {
	return t.Palette[0] == [4]byte{'c', 'b', 'a', 255} && t.Palette[1] == [4]byte{255, 255, 255, 255}
}

var cases = []codectest.Case{
	{Name: "bottom up", File: file(54, dib(1, 2, 24, 0, 0, "abc_def_")), Desc: "1x2 BGR8", Data: []byte("defabc")},
	{Name: "top down", File: file(54, dib(1, -2, 24, 0, 0, "abc_def_")), Desc: "1x2 BGR8", Data: []byte("abcdef")},
	{Name: "gap and trailing bytes", File: file(56, dib(1, 1, 24, 0, 0, "..abc_junk")), Desc: "1x1 BGR8", Data: []byte("abc")},
	{Name: "zero offset", File: file(0, dib(1, 1, 24, 0, 0, "abc_")), Desc: "1x1 BGR8", Data: []byte("abc")},
	{Name: "last padding missing", File: file(54, dib(1, 1, 24, 0, 0, "abc")), Error: "needs 4 bytes but 3 remain"},
	{Name: "16 bits", File: dib(2, 1, 16, 0, 0, "abcd"), Desc: "2x1 BGR5X1", Data: []byte("abcd")},
	{Name: "fourth bytes zero", File: dib(1, 2, 32, 0, 0, "abc\x00def\x00"), Desc: "1x2 BGRX8"},
	{Name: "one fourth byte set", File: dib(1, 2, 32, 0, 0, "abc\x00def\x01"), Desc: "1x2 BGRA8", Data: []byte("def\x01abc\x00")},
	{Name: "short palette", File: dib(2, 1, 8, 0, 1, "abc?", 0, 1, "__"), Desc: "2x1 P8", Data: []byte{0, 1}, Check: shortPalette},
	{Name: "palette cut by the offset", File: file(58, dib(2, 1, 4, 0, 0, "abc?", 0x0F, "___")), Desc: "2x1 P8", Data: []byte{0, 15}, Check: shortPalette},
	{Name: "OS/2", File: file(29, build(uint32(12), [4]uint16{9, 1, 1, 1}, "abc", 0xA1, 0x80, "__")), Desc: "9x1 P8",
		Data: []byte{1, 0, 1, 0, 0, 0, 0, 1, 1}, Check: shortPalette},
	{Name: "known masks", File: dib(2, 1, 16, 3, 0, [3]uint32{0xF800, 0x7E0, 0x1F}, "abcd"), Desc: "2x1 B5G6R5", Data: []byte("abcd")},
	{Name: "narrow masks", File: dib(1, 1, 16, 6, 0, [4]uint32{0x1F, 0x60, 0x80, 0xF000}, uint32(0x50B8)), Desc: "1x1 RGBA8", Data: []byte{197, 85, 255, 85}},
	{Name: "wide masks", File: dib(1, 1, 32, 3, 0, [3]uint32{0xFFFFF000, 0xFFC, 3}, uint32(0x12345FFD)), Desc: "1x1 RGBA16",
		Data: build([4]uint16{0x1234, 0xFFFF, 0x5555, 0xFFFF})},
	{Name: "broken mask", File: dib(1, 1, 16, 3, 0, [3]uint32{5}, "abcd"), Error: "not one run of bits"},
	{Name: "RLE8", File: dib(5, 2, 8, 1, 1, "abc?", 2, "a", 0, 3, "bcd_", 0, 0, 5, "e", 0, 1), Desc: "5x2 P8", Data: []byte("eeeeeaabcd")},
	{Name: "RLE8 into the padding", File: dib(3, 1, 8, 1, 1, "abc?", 4, "a"), Desc: "3x1 P8", Data: []byte("aaa")},
	{Name: "RLE8 with long runs", File: dib(40, 1, 8, 1, 1, "abc?", 3, "a", 17, "b", 0, 1), Desc: "40x1 P8", Quirk: "leaves out",
		Data: build("aaa", bytes.Repeat([]byte("b"), 17), [20]byte{})},
	{Name: "RLE4", File: dib(6, 1, 4, 2, 1, "abc?", 3, 0x12, 0, 3, 0x34, 0x50, 0, 1), Desc: "6x1 P8", Data: []byte{1, 2, 1, 3, 4, 5}},
	{Name: "RLE with a jump", File: dib(3, 3, 8, 1, 1, "abc?", 1, "a", 0, 2, 1, 2, 1, "b", 0, 1), Desc: "3x3 P8", Quirk: "leaves out",
		Data: build(0, 0, "b", 0, 0, 0, "a", 0, 0)},
	{Name: "RLE cut short", File: dib(3, 2, 8, 1, 1, "abc?", 3, "a", 0, 0, 2, "b"), Error: "ends after 1 of 2 rows"},
	{Name: "RLE cut at a row", File: dib(3, 2, 8, 1, 1, "abc?", 3, "a"), Error: "ends after 1 of 2 rows"},
	{Name: "RLE that ends in zeros", File: dib(3, 3, 8, 1, 1, "abc?", 3, "a", [12]byte{}), Error: "damaged"},
	{Name: "RLE with a spare end of a row", File: dib(3, 1, 8, 1, 1, "abc?", 3, "a", 0, 0, 0, 0, 0, 1), Desc: "3x1 P8", Data: []byte("aaa")},
	{Name: "RLE with more rows than the picture", File: dib(1, 1, 8, 1, 1, "abc?", bytes.Repeat([]byte{1, 'a', 0, 0}, 4)), Desc: "1x1 P8", Quirk: "lacks its ending"},
	{Name: "junk in the count of colours", File: dib(1, 1, 24, 0, 0xCCCCCCCC, "abc_"), Desc: "1x1 BGR8", Data: []byte("abc"), Quirk: "no room"},
	{Name: "a palette that the texels do not use", File: dib(1, 1, 24, 0, 1, "xyz?", "abc_"), Desc: "1x1 BGR8", Data: []byte("abc")},
	{Name: "an alpha mask outside the texel", File: dib(2, 1, 16, 6, 0, [4]uint32{0xF800, 0x7E0, 0x1F, 0xFF000000}, "abcd"), Desc: "2x1 B5G6R5"},
	{Name: "DXT1", File: file(58, dib(4, 8, 16, 0x31545844, 0, "FS70", "block 1.block 2.", "levels")), Desc: "4x8 BC1", Data: []byte("block 1.block 2.")},
	{Name: "DXT3", File: file(54, dib(3, 3, 16, 0x33545844, 0, [16]byte{})), Desc: "3x3 BC2"},
	{Name: "DXT5", File: file(54, dib(4, 4, 16, 0x35545844, 0, [16]byte{})), Desc: "4x4 BC3"},
	{Name: "DXT5 cut short", File: file(54, dib(4, 4, 16, 0x35545844, 0, [15]byte{})), Error: "needs 16 bytes but 15 remain"},
	{Name: "negative width", File: dib(-1, 1, 24, 0, 0, "abc_"), Error: "no texels"},
	{Name: "7 bits", File: dib(1, 1, 7, 0, 0, "abc_"), Error: "7 bits"},
}

func TestCases(t *testing.T) { codectest.Run(t, bmp.NewReader, cases) }

// TestD3DXFormats saves each format that D3DX keeps in a BMP.
func TestD3DXFormats(t *testing.T) {
	for _, f := range []pixel.Format{
		pixel.B5G6R5, pixel.BGR5A1, pixel.BGRA4, pixel.BGRX4, pixel.B2G3R3A8, pixel.RGBA8, pixel.RGBX8, pixel.BGRX8,
		pixel.BGR10A2, pixel.RGB10A2, pixel.RG16, pixel.LA8, pixel.L16,
	} {
		tex := codectest.Random(t, texture.Desc{Format: f, Width: 3, Height: 2})
		var out bytes.Buffer
		if err := bmp.Encode(&out, tex); err != nil {
			t.Fatal(err)
		}
		for i := 3; f == pixel.BGRX8 && i < len(tex.Data); i += 4 {
			tex.Data[i] = 0
		}
		codectest.Run(t, bmp.NewReader, []codectest.Case{{Name: f.String(), File: out.Bytes(), Desc: tex.String(), Data: tex.Data}})
	}
}

func TestPaletteAlphaSurvives(t *testing.T) {
	tex, _ := texture.New(texture.Desc{Format: pixel.P8, Width: 1, Height: 1, Palette: &pixel.Palette{{1, 2, 3, 4}}})
	var out bytes.Buffer
	if err := bmp.Encode(&out, tex); err != nil {
		t.Fatal(err)
	}
	codectest.Run(t, bmp.NewReader, []codectest.Case{{File: out.Bytes(), Desc: "1x1 BGRA8", Data: []byte{3, 2, 1, 4}}})
}

func FuzzReader(f *testing.F) { codectest.Fuzz(f, bmp.NewReader, cases, bmp.Encode) }
