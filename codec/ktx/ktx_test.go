package ktx_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/ktx"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

// A header is that of one grey texel, unless it says more.
type header struct {
	kind, format, internal                      uint32
	width, height, depth, layers, faces, levels uint32
	orientation                                 string
	bigEndian                                   bool
}

func (h header) with(data ...any) []byte {
	var keys []byte
	if h.orientation != "" {
		keys = build(uint32(16+len(h.orientation)), "KTXorientation\x00", h.orientation, 0, 0)
	}
	if h.internal == 0 {
		h.kind, h.format, h.internal = 0x1401, 0x1909, 0x8040
	}
	var order binary.ByteOrder = binary.LittleEndian
	if h.bigEndian {
		order = binary.BigEndian
	}
	head, _ := binary.Append([]byte("\xABKTX 11\xBB\r\n\x1A\n"), order, []uint32{
		0x04030201, h.kind, 1, h.format, h.internal, h.format, max(h.width, 1), max(h.height, 1), h.depth, h.layers, max(h.faces, 1), h.levels, uint32(len(keys)),
	})
	return build(head, keys, build(data...))
}

func cases() []codectest.Case {
	type h = header
	type size = uint32
	const rgb, rgba, bgra = 0x1907, 0x1908, 0x80E1
	hdrBlock := build(0xFC, 0xFF, uint32(0xFFFFFFFF), uint16(0xFFFF), []uint16{0x4000, 0x4000, 0x4000, 0x3C00})
	return []codectest.Case{
		{Name: "padded rows", File: h{width: 3, height: 2}.with(size(8), "abc_def_"), Desc: "3x2 L8", Data: []byte("abcdef")},
		{Name: "unpadded rows", File: h{width: 3, height: 2, levels: 2}.with(size(6), "abcdef__", size(1), "g"), Desc: "3x2 L8, 2 levels", Data: []byte("abcdefg")},
		{Name: "cube", File: h{faces: 6}.with(size(4), "a___b___c___d___e___f___"), Desc: "1x1 L8 cube", Data: []byte("abcdef")},
		{Name: "cube whose size counts all faces", File: h{faces: 6}.with(size(24), "a___b___c___d___e___f___"), Desc: "1x1 L8 cube", Data: []byte("abcdef")},
		{Name: "array", File: h{width: 2, layers: 2, levels: 2}.with(size(8), "ab__AB__", size(8), "c___C___"), Desc: "2x1 L8 array of 2, 2 levels", Data: []byte("abcABC")},
		{Name: "volume", File: h{depth: 2}.with(size(8), "a___b___"), Desc: "1x1x2 L8", Data: []byte("ab")},
		{Name: "upward", File: h{height: 2, orientation: "S=r,T=u"}.with(size(8), "b___a___"), Desc: "1x2 L8", Data: []byte("ab")},
		{Name: "big-endian", File: h{kind: 0x1403, format: rgb, internal: 0x8054, bigEndian: true}.with(0, 0, 0, 8, "RrGgBb__"), Desc: "1x1 RGBA16", Data: []byte("rRgGbB\xFF\xFF")},
		{Name: "BGRA", File: h{kind: 0x1401, format: bgra, internal: 0x8C43}.with(size(4), "bgra"), Desc: "1x1 BGRA8-sRGB", Data: []byte("bgra")},
		{Name: "5551", File: h{kind: 0x8034, format: rgba, internal: 0x8057}.with(size(4), uint32(0x07C1)), Desc: "1x1 RGBA8", Data: []byte{0, 255, 0, 255}},
		{Name: "integers", File: h{kind: 0x1400, format: 0x8D98, internal: 0x8D8F}.with(size(4), "rgb_"), Desc: "1x1 RGBA8I", Data: []byte("rgb\x01")},
		{Name: "no type", File: h{internal: 0x8058}.with(size(4), "rgba"), Desc: "1x1 RGBA8", Data: []byte("rgba")},
		{Name: "BC1 without alpha", File: h{internal: 0x83F0}.with(size(8), [8]byte{}), Desc: "1x1 BC1"},
		{Name: "its black", File: h{internal: 0x83F0}.with(size(8), [8]byte{4: 3}), Desc: "1x1 RGBA8", Data: []byte{0, 0, 0, 255}, Quirk: "decoded"},
		{Name: "ASTC of a high range", File: h{internal: 0x93B4}.with(size(16), hdrBlock), Desc: "1x1 ASTC-6x6-HDR"},
		{Name: "LATC", File: h{internal: 0x8C72}.with(size(16), [16]byte{}), Desc: "1x1 BC5", Quirk: "LATC"},

		{Name: "ATC", File: h{internal: 0x8C92}.with(), Error: "are in ATC,"},
		{Name: "unknown format", File: h{internal: 0x1234}.with(), Error: "0x1234"},
		{Name: "wrong size", File: h{width: 5}.with(size(7), [8]byte{}), Error: "level 0 needs 8 bytes but the file gives it 7"},
		{Name: "cut", File: h{width: 30000, height: 30000}.with(size(30000 * 30000)), Error: "cut short"},
		{Name: "limit", File: h{width: 40000}.with(), Error: "limit"},
	}
}

func TestCases(t *testing.T) { codectest.Run(t, ktx.NewReader, cases()) }

func encode(t *testing.T, tex *texture.Texture) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := ktx.Encode(&out, tex); err != nil {
		t.Fatalf("%v: %v", tex.Desc, err)
	}
	return out.Bytes()
}

func TestRoundTrip(t *testing.T) {
	for format := pixel.Unknown + 1; format.Valid(); format++ {
		for _, desc := range []texture.Desc{
			{Width: 13, Height: 7, Levels: 4}, {Width: 5, Height: 3, Items: 3, Levels: 2}, {Width: 5, Height: 5, Shape: texture.Cube, Levels: 3},
			{Width: 3, Height: 3, Shape: texture.Cube, Items: 12}, {Width: 6, Height: 5, Depth: 3, Shape: texture.Volume, Levels: 3},
		} {
			desc.Format = ktx.Nearest(format)
			want := codectest.Random(t, desc)
			got, _, err := codectest.Read(t, ktx.NewReader, encode(t, want), texture.ReadOptions{})
			if err != nil {
				t.Fatalf("%v: %v", want.Desc, err)
			}
			// The blocks decide ASTC's range.
			if got.Format.IsASTC() && got.Format.Info().GL == want.Format.Info().GL {
				got.Format = want.Format
			}
			if got.Desc != want.Desc || !bytes.Equal(got.Data, want.Data) {
				t.Errorf("%v came back as %v", want.Desc, got.Desc)
			}
		}
	}
}

func TestCurves(t *testing.T) {
	written := func(format pixel.Format, curve recipe.Curve) []byte {
		tex := codectest.Random(t, texture.Desc{Format: format, Width: 4, Height: 4})
		tex.Notes.Curve = curve
		return encode(t, tex)
	}
	for i, c := range []struct {
		file []byte
		want recipe.Curve
	}{
		{written(pixel.L8, recipe.CurveSRGB), recipe.CurveSRGB}, {written(pixel.RGBA8, recipe.CurveSRGB), recipe.CurveSRGB},
		{written(pixel.BC7, recipe.CurveNone), recipe.CurveNone}, {written(pixel.ETC1, recipe.CurveSRGB), recipe.CurveAuto},
		{header{internal: 0x8E8C}.with(uint32(16), [16]byte{}), recipe.CurveAuto},
	} {
		r, err := ktx.NewReader(codectest.File(c.file), texture.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		var notes texture.Notes
		if r.Annotate(&notes); notes.Curve != c.want {
			t.Errorf("file %d has the curve %v, not %v", i, notes.Curve, c.want)
		}
	}
}

// TestWritesAsKhronosDoes compares all but the keys with the files of its conformance tests.
func TestWritesAsKhronosDoes(t *testing.T) {
	withoutKeys := func(file []byte) []byte { return build(file[:60], file[64+binary.LittleEndian.Uint32(file[60:]):]) }
	for _, path := range corpus.Files(t, "more/ktx1/cts_*") {
		want := codectest.Contents(t, path)
		tex, _, err := codectest.Read(t, ktx.NewReader, want, texture.ReadOptions{})
		if err != nil || !bytes.Equal(withoutKeys(encode(t, tex)), withoutKeys(want)) {
			t.Errorf("%s differs (error %v)", filepath.Base(path), err)
		}
	}
}

func TestAstcencReadsOurs(t *testing.T) {
	dir, tex := t.TempDir(), codectest.Random(t, texture.Desc{Format: pixel.ASTC6x5, Width: 6, Height: 5})
	tex.Data = build(0xFC, 0xFD, uint32(0xFFFFFFFF), uint16(0xFFFF), []uint16{0x1111, 0x2222, 0x3333, 0x4444}) // one colour
	tex.Notes.Curve = recipe.CurveSRGB
	file := encode(t, tex)
	if internal := binary.LittleEndian.Uint32(file[28:]); internal != 0x93D3 {
		t.Errorf("the internal format is %#x, not that with sRGB", internal)
	}
	if err := os.WriteFile(filepath.Join(dir, "ours.ktx"), file, 0o600); err != nil {
		t.Fatal(err)
	}
	codectest.Peer(t, dir, "astcenc", "-ds", "ours.ktx", "theirs.ktx")
	got, _, err := codectest.Read(t, ktx.NewReader, codectest.Contents(t, filepath.Join(dir, "theirs.ktx")), texture.ReadOptions{})
	if err != nil || !bytes.Equal(got.Data, bytes.Repeat([]byte{0x11, 0x22, 0x33, 0x44}, 30)) {
		t.Errorf("got %v and the error %v", got, err)
	}
}

func FuzzReader(f *testing.F) { codectest.Fuzz(f, ktx.NewReader, cases(), ktx.Encode) }
