package tiff_test

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/jpeg"
	"maps"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/tiff"
	"github.com/texkiln/texkiln/internal/colorspace"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

const (
	width, height, bits, compression, photometric = 256, 257, 258, 259, 262
	offsets, orientation, samples, rows, sizes    = 273, 274, 277, 278, 279
	planar, predictor, colorMap                   = 284, 317, 320
	tileWidth, tileHeight, tileOffsets, tileSizes = 322, 323, 324, 325
	extra, kind                                   = 338, 339
)

type fields map[uint32][]uint32

// file returns a little-endian TIFF, by default of two grey texels of 8 bits.
func file(changes fields, blocks ...[]byte) []byte {
	f := fields{width: {2}, height: {1}, bits: {8}, photometric: {1}}
	var body, directory []byte
	for _, block := range blocks {
		f[offsets], f[sizes] = append(f[offsets], uint32(8+len(body))), append(f[sizes], uint32(len(block)))
		body = append(body, block...)
	}
	maps.Copy(f, changes)
	if f[tileWidth] != nil {
		f[tileOffsets], f[tileSizes] = f[offsets], f[sizes]
	}
	for _, tag := range slices.Sorted(maps.Keys(f)) {
		value := f[tag][0]
		if len(f[tag]) > 1 {
			value, body = uint32(8+len(body)), build(body, f[tag])
		}
		directory = build(directory, tag|4<<16, uint32(len(f[tag])), value)
	}
	return build("II*\x00", uint32(8+len(body)), body, uint16(len(f)), directory)
}

// pages returns the default file, followed by a directory for each NewSubfileType.
func pages(types ...uint32) []byte {
	b := file(nil, build("ab"))
	for _, kind := range types {
		b = build(b, uint32(len(b)+4), uint16(2), []uint32{254 | 4<<16, 1, kind, width | 4<<16, 1, 2})
	}
	return build(b, uint32(0))
}

func deflate(parts ...any) []byte {
	var out bytes.Buffer
	z := zlib.NewWriter(&out)
	if _, err := z.Write(build(parts...)); err != nil || z.Close() != nil {
		panic(err)
	}
	return out.Bytes()
}

func bigField(tag uint16, value uint64) []byte { return build(tag, uint16(16), uint64(1), value) }

func flatJPEG(width int) []byte {
	var out bytes.Buffer
	if err := jpeg.Encode(&out, &image.Gray{Pix: bytes.Repeat([]byte{128}, width), Stride: width, Rect: image.Rect(0, 0, width, 1)}, nil); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func cases() []codectest.Case {
	const one = float32(1)
	badSum := deflate("ab")
	badSum[len(badSum)-1]++
	longer := deflate("abc")
	noSum, badLonger := deflate("ab"), build(longer[:len(longer)-1], 0)
	tile, badTile := fields{compression: {8}, tileWidth: {8}, tileHeight: {8}}, deflate("ab", [62]byte{})
	badTile[len(badTile)-1]++
	bigEndian := build("MM\x00*\x00\x00\x00\x0Aab\x00\x05")
	for _, field := range [][2]int{{width, 1}, {height, 1}, {bits, 16}, {offsets, 8}, {sizes, 2}} {
		bigEndian = build(bigEndian, 1, field[0], 0, 3, 0, 0, 0, 1, 0, field[1], 0, 0)
	}
	return []codectest.Case{
		{Name: "strips", File: file(fields{height: {3}, rows: {2}}, build("abcd"), build("ef")), Desc: "2x3 L8", Data: []byte("abcdef")},
		{Name: "tiles", File: file(fields{width: {9}, height: {2}, tileWidth: {8}, tileHeight: {8}}, build("abcdefghABCDEFGH", [48]byte{}), build("i_______I", [55]byte{})),
			Desc: "9x2 L8", Data: []byte("abcdefghiABCDEFGHI")},
		{Name: "planes", File: file(fields{samples: {3}, photometric: {2}, planar: {2}}, build("rR"), build("gG"), build("bB")), Desc: "2x1 RGB8", Data: []byte("rgbRGB")},
		{Name: "a thumbnail and a mask", File: pages(1, 4), Desc: "2x1 L8", Data: []byte("ab")},
		{Name: "a page after a thumbnail", File: pages(1, 2), Desc: "2x1 L8", Data: []byte("ab"), Quirk: "several pages"},
		{Name: "a link to nowhere", File: build(file(nil, build("ab")), uint32(9999)), Desc: "2x1 L8", Data: []byte("ab")},
		{Name: "big-endian", File: bigEndian, Desc: "1x1 L16", Data: []byte("ba")},
		{Name: "white is zero", File: file(fields{bits: {4}, photometric: {0}}, build(0x0E)), Desc: "2x1 L8", Data: []byte{255, 17}},
		{Name: "grey and alpha", File: file(fields{samples: {2}, extra: {2}}, build("aAbB")), Desc: "2x1 LA8", Data: []byte("aAbB")},
		{Name: "deep grey and alpha", File: file(fields{width: {1}, bits: {16}, samples: {2}, extra: {2}}, build("gGaA")), Desc: "1x1 RGBA16", Data: []byte("gGgGgGaA")},
		{Name: "deep and premultiplied", File: file(fields{width: {1}, bits: {16}, samples: {2}, extra: {1}}, build([]uint16{1000, 3000})),
			Desc: "1x1 RGBA16", Data: build([]uint16{21845, 21845, 21845, 3000})},
		{Name: "deep RGB", File: file(fields{width: {1}, bits: {32}, samples: {3}, photometric: {2}}, build("__rR__gG__bB")), Desc: "1x1 RGBA16", Data: []byte("rRgGbB\xFF\xFF")},
		{Name: "unnamed channels", File: file(fields{samples: {5}, photometric: {2}}, build("rgba_RGBA_")), Desc: "2x1 RGBA8", Data: []byte("rgbaRGBA"), Quirk: "taken as alpha"},
		{Name: "palette and alpha", File: file(fields{bits: {1}, samples: {2}, extra: {2}, photometric: {3}, colorMap: {0, 0x100, 0, 0x200, 0, 0x300}}, build(0x90)),
			Desc: "2x1 PA8", Data: []byte{1, 0, 0, 255}, Check: func(t *texture.Texture) bool { return t.Palette[1] == [4]byte{1, 2, 3, 255} }},
		{Name: "float", File: file(fields{width: {1}, bits: {32}, kind: {3}}, build(-2*one)), Desc: "1x1 RGBA32F", Data: build(-2*one, -2*one, -2*one, one)},
		{Name: "differences", File: file(fields{bits: {16}, compression: {8}, predictor: {2}}, deflate([]uint16{255, 2})), Desc: "2x1 L16", Data: build([]uint16{255, 257})},
		{Name: "differences of halves", File: file(fields{bits: {16}, kind: {3}, compression: {8}, predictor: {3}}, deflate(0x38, 0x08, 0xC1, 0x01)),
			Desc: "2x1 RGBA16F", Data: build([]uint16{0x3801, 0x3801, 0x3801, 0x3C00, 0x4002, 0x4002, 0x4002, 0x3C00})},
		{Name: "PackBits", File: file(fields{width: {5}, compression: {32773}}, build(0xFE, "a", 0x80, 1, "bc")), Desc: "5x1 L8", Data: []byte("aaabc")},
		// The nine-bit codes clear, 'a', 'b' and end.
		{Name: "LZW", File: file(fields{compression: {5}}, build(0x80, 0x18, 0x4C, 0x50, 0x10)), Desc: "2x1 L8", Data: []byte("ab")},
		// One row with no change from the white one above it.
		{Name: "fax", File: file(fields{bits: {1}, photometric: {0}, compression: {4}}, build(0x80, 0x08, 0x00, 0x80)), Desc: "2x1 L8", Data: []byte{255, 255}},
		// The same codes as before TIFF 5.0, from the lowest bit.
		{Name: "old LZW", File: file(fields{compression: {5}}, build(0x00, 0xC3, 0x88, 0x09, 0x08)), Desc: "2x1 L8", Data: []byte("ab")},
		{Name: "JPEG", File: file(fields{compression: {7}}, flatJPEG(2)), Desc: "2x1 L8", Data: []byte{128, 128}},
		{Name: "CMYK", File: file(fields{photometric: {5}, samples: {4}}, build(0, 155, 255, 204, 1, 2, 3, 0)), Desc: "2x1 RGBX8", Data: []byte{51, 20, 0, 255, 254, 253, 252, 255}, Quirk: "CMYK"},
		{Name: "deep CMYK and alpha", File: file(fields{photometric: {5}, samples: {5}, bits: {16}, extra: {2}}, build([]uint16{0, 64535, 65535, 52428, 7, 1, 2, 3, 0, 9})),
			Desc: "2x1 RGBA16", Data: build([]uint16{13107, 200, 0, 7, 65534, 65533, 65532, 9}), Quirk: "CMYK"},
		// A Cr of 178 adds 70 to red, and takes 36 from green.
		{Name: "YCbCr", File: file(fields{photometric: {6}, samples: {3}, width: {3}, height: {2}}, build(1, 2, 3, 4, 128, 128, 100, 0, 110, 0, 128, 178)),
			Desc: "3x2 RGB8", Data: []byte{1, 1, 1, 2, 2, 2, 170, 64, 100, 3, 3, 3, 4, 4, 4, 180, 74, 110}},
		{Name: "BigTIFF", File: build("II+\x00", []uint16{8, 0}, uint64(18), "ab", uint64(5), bigField(width, 2), bigField(height, 1), bigField(bits, 8), bigField(offsets, 16), bigField(sizes, 2), uint64(0)),
			Desc: "2x1 L8", Data: []byte("ab")},

		{Name: "strip past the end", File: file(fields{sizes: {999}}, build("ab")), Error: "cut short: strip 0 needs 999 bytes"},
		{Name: "strip missing", File: file(fields{height: {2}, rows: {1}}, build("ab")), Error: "needs 2 strips"},
		{Name: "short stream", File: file(fields{compression: {8}}, deflate("a")), Error: "strip 0 is cut short"},
		{Name: "bad checksum", File: file(fields{compression: {8}}, badSum), Error: "checksum"},
		{Name: "more data, and a bad checksum", File: file(fields{compression: {8}}, badLonger), Error: "checksum"},
		{Name: "more data, and a good checksum", File: file(fields{compression: {8}}, longer), Desc: "2x1 L8", Data: []byte("ab")},
		// A stored block that is not the last, and has more bytes than the strip.
		{Name: "more data, and no end", File: file(fields{compression: {8}}, build(0x78, 1, 0, [2]uint16{9, 0xFFF6}, "abcdefghi")), Error: "strip 0 is damaged"},
		{Name: "no checksum", File: file(fields{compression: {8}}, noSum[:len(noSum)-4]), Desc: "2x1 L8", Data: []byte("ab"), Quirk: "lacks its ending"},
		{Name: "bad checksum after a tile's padding", File: file(tile, badTile), Error: "checksum"},
		{Name: "LZW that is too long", File: file(fields{width: {1}, compression: {5}}, build(0x80, 0x18, 0x4C, 0x50, 0x10)), Error: "size of its rows"},
		{Name: "LZW in a padded strip", File: file(fields{width: {1}, rows: {2}, compression: {5}}, build(0x80, 0x18, 0x4C, 0x50, 0x10)), Desc: "1x1 L8", Data: []byte("a")},
		{Name: "LZW with no end code", File: file(fields{compression: {5}}, build(0x80, 0x18, 0x4C, 0x40)), Desc: "2x1 L8", Data: []byte("ab"), Quirk: "lacks its ending"},
		{Name: "PackBits that is too long", File: file(fields{compression: {32773}}, build(0xFE, "a")), Error: "size of its rows"},
		{Name: "PackBits padded to a word", File: file(fields{compression: {32773}}, build(1, "ab", 0)), Desc: "2x1 L8", Data: []byte("ab")},
		{Name: "junk for a predictor", File: file(fields{predictor: {77}}, build("ab")), Desc: "2x1 L8", Data: []byte("ab")},
		{Name: "undefined sample format", File: file(fields{kind: {4}}, build("ab")), Desc: "2x1 L8", Data: []byte("ab")},
		{Name: "shared strips", File: file(fields{width: {999}, height: {2}, rows: {1}, offsets: {8, 8}, sizes: {999, 999}}, make([]byte, 999)), Error: "overlap"},
		{Name: "Lab", File: file(fields{photometric: {8}}, build("ab")), Error: "Lab"},
		{Name: "other inks", File: file(fields{photometric: {5}, samples: {4}, 332: {2}}, build("abcdabcd")), Error: "inks other than CMYK"},
		{Name: "old JPEG", File: file(fields{compression: {6}}, build("ab")), Error: "old-style JPEG"},
		{Name: "no JPEG", File: file(fields{compression: {7}}, build("abcd")), Error: "strip 0 is damaged"},
		{Name: "JPEG of another size", File: file(fields{compression: {7}}, flatJPEG(3)), Error: "a JPEG of 3x1"},
		{Name: "odd subsampling", File: file(fields{photometric: {6}, samples: {3}, 530: {3, 1}}, build("abcde")), Error: "3x1"},
	}
}

func TestCases(t *testing.T) { codectest.Run(t, tiff.NewReader, cases()) }

func TestOrientation(t *testing.T) {
	for stored, want := range map[uint32]int{0: 1, 6: 6, 9: 1} {
		r, err := tiff.NewReader(codectest.File(file(fields{orientation: {stored}}, build("ab"))), texture.ReadOptions{})
		if err != nil || r.Orientation() != want {
			t.Errorf("%d does not give %d (error: %v)", stored, want, err)
		}
	}
}

func TestProfileIsNoted(t *testing.T) {
	r, err := tiff.NewReader(codectest.File(file(fields{34675: {0x64636261, 0x68676665}}, build("ab"))), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var notes texture.Notes
	if r.Annotate(&notes); notes.Space.Profile != "abcdefgh" {
		t.Errorf("got %q", notes.Space.Profile)
	}
}

func TestOneChannelOfFloatsIsData(t *testing.T) {
	r, err := tiff.NewReader(codectest.File(file(fields{width: {1}, bits: {32}, kind: {3}}, build(float32(-430)))), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var notes texture.Notes
	if r.Annotate(&notes); notes.Kind != recipe.Data {
		t.Errorf("got %v", notes.Kind)
	}
}

func TestBombFailsBeforeItsFirstRow(t *testing.T) {
	const n = 6000
	r, err := tiff.NewReader(codectest.File(file(fields{width: {n}, height: {n}, compression: {8}}, build(deflate(make([]byte, n*n-1)), [n]byte{}))), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if err := r.ReadRows(t.Context(), 0, 0, 0, make([]byte, n)); err == nil {
		t.Error("the first row was delivered")
	}
}

func FuzzReader(f *testing.F) { codectest.Fuzz(f, tiff.NewReader, cases()) }

func TestAProfilePastTheEndIsNotedAsDamaged(t *testing.T) {
	const profile = 34675
	data := file(fields{profile: {1, 2}}, build("ab"))
	copy(data[len(data)-8:], build(uint32(9999))) // the count of the last field
	r, err := tiff.NewReader(codectest.File(data), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	var notes texture.Notes
	r.Annotate(&notes)
	if _, err := colorspace.ToSRGB(notes.Space, false); err == nil {
		t.Error("a conversion would not warn")
	}
}
