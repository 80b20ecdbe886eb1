package dds_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

// The offsets of a header's fields.
const (
	size, flags, height, width, pitch, depth, levels, tool = 4, 8, 12, 16, 20, 24, 28, 68
	formatSize, formatFlags, code, bits                    = 76, 80, 84, 88
	red, green, blue, alpha, caps, caps2                   = 92, 96, 100, 104, 108, 112
	dxgi, dimension, misc, arraySize, misc2                = 128, 132, 136, 140, 144
)

type fields map[int]uint32

func cc(text string) uint32 { return binary.LittleEndian.Uint32([]byte(text)) }

// header returns that of a 4x4 picture, with some fields set. If dxgi is among them, it is a DX10 header.
func header(changes ...fields) []byte {
	b := make([]byte, 148)
	set := func(f fields) {
		for at, value := range f {
			binary.LittleEndian.PutUint32(b[at:], value)
		}
	}
	set(fields{0: cc("DDS "), size: 124, flags: 0x21007, width: 4, height: 4, formatSize: 32, caps: 0x1000})
	extended := slices.ContainsFunc(changes, func(f fields) bool { return f[dxgi] != 0 })
	if extended {
		set(fields{formatFlags: 4, code: cc("DX10"), dimension: 3, arraySize: 1})
	}
	for _, f := range changes {
		set(f)
	}
	if extended {
		return b
	}
	return b[:128]
}

// file returns a header and so many bytes.
func file(n int, changes ...fields) []byte { return append(header(changes...), make([]byte, n)...) }

func fourCC(text string) fields { return fields{formatFlags: 4, code: cc(text)} }

func masks(kind, n, r, g, b, a uint32) fields {
	return fields{formatFlags: kind, bits: n, red: r, green: g, blue: b, alpha: a}
}

// gimp returns the header of one texel, as version 3.9.90 of GIMP's plug-in marks it.
func gimp(encoding string, format fields) []byte {
	return header(format, oneTexel, fields{32: cc("GIMP"), 36: cc("-DDS"), 40: 3<<16 | 9<<8 | 90, 44: cc(encoding)})
}

var (
	dxt1, bc1 = fourCC("DXT1"), fields{dxgi: 71}
	bgr8      = masks(0x40, 24, 0xFF0000, 0xFF00, 0xFF, 0)
	bgra8     = masks(0x41, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
	greyPair  = fields{dxgi: 61, width: 2, height: 2, levels: 2, arraySize: 2}
	oneTexel  = fields{width: 1, height: 1}
	early     = fields{flags: 0xA1007, pitch: 16, levels: 3, caps: 0x401008}
	native    = texture.ReadOptions{D3DX: true}
	// bc3 is a block of alpha 0x40 and of green. BC1 would read its fourth colour as black, since c0 <= c1.
	bc3 = build(0x40, 0x40, [6]byte{}, [2]uint16{0x07E0, 0x07E0}, "\xFF\xFF\xFF\xFF")
)

var cases = []codectest.Case{
	{Name: "trailing bytes and a wild pitch", File: file(99, dxt1, fields{pitch: 12345}), Desc: "4x4 BC1"},
	{Name: "zero size fields", File: file(8, dxt1, fields{size: 0, formatSize: 0}), Desc: "4x4 BC1", Quirk: "size fields"},
	{Name: "size fields of 24", File: file(8, bc1, fields{size: 24, formatSize: 24}), Desc: "4x4 BC1", Quirk: "size fields"},
	{Name: "no flags", File: file(24, dxt1, fields{flags: 0, levels: 3}), Desc: "4x4 BC1, 3 levels", Quirk: "flags"},
	{Name: "FourCC not flagged", File: file(8, dxt1, fields{formatFlags: 0}), Desc: "4x4 BC1", Quirk: "not flagged"},
	{Name: "masks not flagged", File: file(48, bgr8, fields{formatFlags: 0}), Desc: "4x4 BGR8", Quirk: "masks decide"},
	{Name: "no bit count", File: file(48, bgr8, fields{bits: 0}), Desc: "4x4 BGR8", Quirk: "bit count"},
	{Name: "too many levels", File: file(24, dxt1, fields{levels: 9}), Desc: "4x4 BC1, 3 levels", Quirk: "claims 9 levels"},
	{Name: "endless levels", File: file(6*24, dxt1, fields{levels: 1<<32 - 1, caps2: 0xFE00}), Desc: "4x4 BC1 cube, 3 levels", Quirk: "claims"},
	{Name: "extra levels that are there", File: file(6*32, dxt1, fields{levels: 4, caps2: 0xFE00}), Desc: "4x4 BC1 cube, 4 levels", Quirk: "claims 4"},
	{Name: "extra levels cut short", File: file(6*32-1, dxt1, fields{levels: 4, caps2: 0xFE00}), Error: "level 3 of item 5 needs 8 bytes but 7 remain"},
	{Name: "a level missing", File: file(16, dxt1, fields{levels: 3}), Desc: "4x4 BC1, 2 levels", Quirk: "claims 3 levels, but the file ends after 2"},
	{Name: "a level missing in D3DX", File: file(16, dxt1, fields{levels: 3}), Options: native, Error: "level 2 needs 8 bytes but 0 remain"},
	{Name: "a level cut", File: file(15, dxt1, fields{levels: 3}), Desc: "4x4 BC1", Quirk: "ends after 1"},
	{Name: "the top level cut", File: file(7, dxt1, fields{levels: 3}), Error: "level 0 needs 8 bytes but 7 remain"},
	{Name: "levels left out of every item", File: build(header(greyPair), "abcdABCD"), Desc: "2x2 R8 array of 2", Data: []byte("abcdABCD"), Quirk: "ends after 1"},
	{Name: "the last item cut", File: build(header(greyPair), "abcd_ABCD"), Desc: "2x2 R8 array of 2", Data: []byte("abcdABCD"), Quirk: "ends after 1"},
	{Name: "the last item cut in its top level", File: build(header(greyPair), "abcd_AB"), Error: "level 0 of item 1"},
	{Name: "a level missing, and rows that may be padded", File: file(8, bgr8, fields{width: 1, height: 2, pitch: 4, levels: 2}), Error: "cut short"},
	{Name: "sizes that wrap", File: file(4, bgr8, fields{width: 0x80000001, height: 0x80000001}), Error: "past the limit"},

	{Name: "zero array size", File: file(8, bc1, fields{arraySize: 0}), Desc: "4x4 BC1", Quirk: "array size is zero"},
	{Name: "zero dimension", File: file(8, bc1, fields{dimension: 0}), Desc: "4x4 BC1", Quirk: "dimension is 0"},
	{Name: "zero dimension of a volume", File: file(16, bc1, fields{dimension: 0, depth: 2, caps2: 0x200000}), Desc: "4x4x2 BC1", Quirk: "dimension is 0"},
	{Name: "cube in the DX10 header", File: file(48, bc1, fields{misc: 4}), Desc: "4x4 BC1 cube", Quirk: "only one"},
	{Name: "cube in the legacy header", File: file(48, bc1, fields{caps2: 0xFE00}), Desc: "4x4 BC1 cube", Quirk: "only one"},
	{Name: "faces as the array size", File: file(48, bc1, fields{misc: 4, caps2: 0xFE00, arraySize: 6}), Desc: "4x4 BC1 cube", Quirk: "counts faces"},
	{Name: "six cubes", File: file(6*48, bc1, fields{misc: 4, caps2: 0xFE00, arraySize: 6}), Desc: "4x4 BC1 cube array of 6"},
	{Name: "cube without face bits", File: file(48, dxt1, fields{caps2: 0x200}), Desc: "4x4 BC1 cube", Quirk: "half flagged"},
	{Name: "partial cube", File: file(48, dxt1, fields{caps2: 0xE00}), Error: "only 2 of its six faces"},
	{Name: "volume in caps only", File: file(16, dxt1, fields{depth: 2, caps2: 0x200000}), Desc: "4x4x2 BC1", Quirk: "depth is not flagged"},
	{Name: "volume in caps only, in D3DX", File: file(16, dxt1, fields{depth: 2, caps2: 0x200000}), Options: native, Desc: "4x4 BC1"},
	{Name: "cube with a depth of 1", File: file(48, dxt1, fields{flags: 0x801007, depth: 1, caps2: 0xFE00}), Desc: "4x4 BC1 cube"},
	{Name: "depth beats cube in D3DX", File: file(48, dxt1, fields{flags: 0x801007, caps2: 0xFE00}), Options: native, Desc: "4x4x1 BC1"},
	{Name: "premultiplied", File: file(8, bc1, fields{misc2: 2}), Desc: "4x4 BC1", Check: func(t *texture.Texture) bool { return t.Premultiplied }},

	{Name: "ETC1, as gli names it", File: file(8, fourCC("ETC ")), Desc: "4x4 ETC1"},
	{Name: "ETC2 with alpha", File: file(16, fourCC("ET2A")), Desc: "4x4 ETC2-RGBA"},
	{Name: "ASTC past nine", File: file(16, fourCC("AS<:")), Desc: "4x4 ASTC-12x10"},
	{Name: "typeless ASTC", File: file(16, fields{dxgi: 133}), Desc: "4x4 ASTC-4x4"},
	{Name: "the last ASTC", File: file(16, fields{dxgi: 187}), Desc: "4x4 ASTC-12x12-sRGB"},
	{Name: "ATI1", File: file(8, fourCC("ATI1")), Desc: "4x4 BC4"},
	{Name: "BC4U", File: file(8, fourCC("BC4U")), Desc: "4x4 BC4"},
	{Name: "ATI2", File: file(16, fourCC("ATI2")), Desc: "4x4 BC5"},
	{Name: "BC5U", File: file(16, fourCC("BC5U")), Desc: "4x4 BC5"},
	{Name: "RXGB", File: build(header(fourCC("RXGB"), oneTexel), bc3), Desc: "1x1 RGBA8", Data: []byte{0x40, 255, 0, 255}, Quirk: "RXGB"},
	{Name: "RBxG", File: build(header(fourCC("RBxG"), oneTexel), bc3), Desc: "1x1 RGBA8", Data: []byte{0, 0x40, 255, 255}, Quirk: "RBxG"},
	{Name: "unknown FourCC", File: file(8, fourCC("ET\x1b1")), Error: `"ET\x1b1", which is not supported`},
	{Name: "NVIDIA's sRGB flag", File: file(8, dxt1, fields{formatFlags: 0x40000004, tool: cc("NVTT")}), Desc: "4x4 BC1-sRGB"},

	{Name: "alpha mask not flagged", File: file(64, masks(0x40, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)), Desc: "4x4 BGRX8"},
	{Name: "luminance as RGB", File: file(16, masks(0x40, 8, 0xFF, 0, 0, 0)), Desc: "4x4 L8"},
	{Name: "luminance and alpha in 8 bits", File: file(32, masks(0x20001, 8, 0xFF, 0, 0, 0xFF00)), Desc: "4x4 LA8", Quirk: "bit count"},
	{Name: "junk in the unused masks of luminance", File: build(header(masks(0x20001, 8, 0xFF, 0xDEADBEEF, 0xBADF00D, 0xFF00), oneTexel), "la"),
		Desc: "1x1 LA8", Data: []byte("la"), Quirk: "bit count"},
	{Name: "the same in D3DX", File: file(32, masks(0x20001, 8, 0xFF, 1<<32-1, 1<<32-1, 0xFF00)), Options: native, Desc: "4x4 LA8", Quirk: "bit count"},
	{Name: "the same with no bit count", File: file(16, masks(0x20000, 0, 0xFF, 1<<31, 1<<31, 1<<31)), Desc: "4x4 L8", Quirk: "bit count"},
	{Name: "an alpha mask outside the texel", File: file(48, masks(0x41, 24, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)), Desc: "4x4 BGR8"},
	{Name: "luminance masks too wide", File: file(32, masks(0x20001, 16, 0xFF, 0xFF, 0xFF, 0xFF000000)), Desc: "4x4 LA8", Quirk: "do not fit"},
	{Name: "unusual masks", File: build(header(masks(0x41, 32, 0xFF000000, 0xFF0000, 0xFF00, 0xFF), oneTexel), "abcd"), Desc: "1x1 RGBA8", Data: []byte("dcba")},
	{Name: "palette", File: build(header(masks(0x20, 8, 1, 2, 3, 4), oneTexel), "abcd", [1020]byte{}, 7), Desc: "1x1 P8", Data: []byte{7},
		Check: func(t *texture.Texture) bool { return t.Palette[0] == [4]byte([]byte("abcd")) }},
	{Name: "padded rows", File: build(header(bgr8, fields{width: 1, height: 2, pitch: 4, levels: 2}), "abc_def_ghi_"), Desc: "1x2 BGR8, 2 levels",
		Data: []byte("abcdefghi"), Quirk: "padded"},
	{Name: "padded rows cut short", File: file(7, bgr8, fields{width: 1, height: 2, pitch: 4}), Error: "needs 8 bytes but 7 remain"},
	{Name: "padded pitch, tight rows", File: file(6, bgr8, fields{width: 1, height: 2, pitch: 4}), Desc: "1x2 BGR8"},
	{Name: "bad tails", File: build(header(fourCC("DXT5"), early), bc3, [5]byte{}), Desc: "4x4 BC3, 3 levels", Data: bytes.Repeat(bc3, 3), Quirk: "under 4x4"},
	{Name: "a signed file cut to the length of bad tails", File: file(21, fourCC("DXT5"), early, fields{32: cc("GIMP")}), Desc: "4x4 BC3", Quirk: "ends after 1"},
	{Name: "a cube cut to the length of bad tails", File: file(6*21, fourCC("DXT5"), early, fields{caps2: 0xFE00}), Error: "cut short"},
	{Name: "grey from Pillow 9", File: file(16, bgr8, fields{formatFlags: 0x20000}), Desc: "4x4 L8", Quirk: "Pillow"},
	{Name: "grey and alpha from Pillow 9", File: file(32, masks(0x20001, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)), Desc: "4x4 LA8", Quirk: "Pillow"},

	// 200, 60, 40 has Y 90, Co 80 and Cg -30.
	{Name: "YCoCg", File: build(gimp("YCG1", bgra8), 77, 128-30, 128+80, 90), Desc: "1x1 RGBA8", Data: []byte{200, 60, 40, 77}, Quirk: "YCoCg"},
	{Name: "YCoCg in D3DX", File: build(gimp("YCG1", bgra8), "abcd"), Options: native, Desc: "1x1 BGRA8", Data: []byte("abcd")},
	// Red is 255 and green 0, so Co is 127/4 and Cg -128/4. Blue, 3 of 31, gives that scale.
	{Name: "scaled YCoCg", File: build(gimp("YCG2", fourCC("DXT5")), 100, 100, [6]byte{}, [4]uint16{0xF803}), Desc: "1x1 RGBA8",
		Data: []byte{164, 68, 100, 255}, Quirk: "scaled YCoCg"},
	{Name: "alpha exponent", File: build(gimp("AEXP", bgra8), 51, 77, 255, 200), Desc: "1x1 RGBA8", Data: []byte{200, 60, 40, 255}, Quirk: "GIMP"},
	{Name: "a mark on a format without alpha", File: build(gimp("YCG1", dxt1), [8]byte{}), Desc: "1x1 BC1"},
	{Name: "a mark that is not GIMP's", File: file(4, bgra8, oneTexel, fields{44: cc("YCG1")}), Desc: "1x1 BGRA8"},
	{Name: "BC5 from GIMP 2.10", File: build(gimp("\x00\x00\x00\x00", fourCC("ATI2")), [16]byte{}), Desc: "1x1 BC5", Quirk: "exchanged"},

	{Name: "typeless", File: file(16, fields{dxgi: 97}), Desc: "4x4 BC7", Quirk: "TYPELESS"},
	{Name: "one bit", File: build(header(fields{dxgi: 66, height: 1}), 0x90), Desc: "4x1 L8", Data: []byte{255, 0, 0, 255}, Quirk: "R1_UNORM"},
	{Name: "NV12", File: build(header(fields{dxgi: 103, width: 2, height: 2}), "abcdUV"), Desc: "2x2 YUY2", Data: []byte("aUbVcUdV"), Quirk: "NV12"},
	{Name: "P010", File: build(header(fields{dxgi: 104, width: 2, height: 1}), "aAbBuUvV"), Desc: "2x1 Y216", Data: []byte("aAuUbBvV"), Quirk: "P010"},
	{Name: "Y210", File: build(header(fields{dxgi: 108, width: 2, height: 1}), "@a@U@b@V"), Desc: "2x1 Y216", Data: []byte("@a@U@b@V"), Quirk: "Y210"},
	{Name: "unknown DXGI format", File: file(64, fields{dxgi: 136}), Error: "DXGI format 136"},
}

func TestCases(t *testing.T) { codectest.Run(t, dds.NewReader, cases) }

func TestEveryTruncation(t *testing.T) {
	shapes := []texture.Desc{
		{Width: 16, Height: 16, Levels: 5}, {Width: 16, Height: 4, Levels: 5}, {Width: 5, Height: 3, Levels: 3},
		{Width: 8, Height: 8, Levels: 4, Shape: texture.Cube, Items: 6}, {Width: 4, Height: 4, Levels: 3, Items: 2},
		{Width: 4, Height: 4, Depth: 4, Levels: 3, Shape: texture.Volume},
	}
	for _, d := range shapes {
		for _, d.Format = range []pixel.Format{pixel.BC1, pixel.BC3, pixel.RGBA8, pixel.R8} {
			for _, opts := range []dds.Options{{}, {Header: dds.DX10}, {Dialect: dds.D3DX}, {Dialect: dds.Texconv}} {
				want := codectest.Random(t, d)
				data := encode(t, want, opts)
				for n := range data {
					if _, err := dds.NewReader(codectest.File(data[:n]), native); !errors.Is(err, texture.ErrInvalid) {
						t.Fatalf("%d of the %d bytes of %v with %+v give %v in D3DX", n, len(data), d, opts, err)
					}
					checkCut(t, want, data[:n], int64(len(want.Data)-len(data)+n))
				}
			}
		}
	}
}

// checkCut expects the levels that are whole in the first bytes of a texture's data.
func checkCut(t *testing.T, want *texture.Texture, file []byte, length int64) {
	t.Helper()
	last, whole := want.Items-1, 0
	for want.Offset(last, whole+1) <= length {
		whole++
	}
	for level := 1; level < want.Levels && last > 0; level++ {
		if want.Offset(0, level)*int64(want.Items) == length {
			return // this is also the length of a file that has fewer levels in every item
		}
	}
	got, quirks, err := codectest.Read(t, dds.NewReader, file, texture.ReadOptions{})
	if whole == 0 && errors.Is(err, texture.ErrInvalid) {
		return
	}
	if err != nil || got.Levels != whole || len(quirks) != 1 {
		t.Fatalf("%d bytes of %v do not give %d levels (error %v, quirks %q)", length, want.Desc, whole, err, quirks)
	}
	for i := range got.Items * whole {
		if !bytes.Equal(got.Surface(i/whole, i%whole).Pix, want.Surface(i/whole, i%whole).Pix) {
			t.Fatalf("%d bytes of %v give the wrong level %d of item %d", length, want.Desc, i%whole, i/whole)
		}
	}
}

// A counter counts the bytes that are read from a file.
type counter struct {
	io.ReaderAt
	n int
}

func (c *counter) ReadAt(dst []byte, offset int64) (int, error) {
	c.n += len(dst)
	return c.ReaderAt.ReadAt(dst, offset)
}

func TestSkippedLevelsAreNotRead(t *testing.T) {
	tex := codectest.Random(t, texture.Desc{Format: pixel.BC7, Width: 64, Height: 64, Levels: 7})
	data := encode(t, tex, dds.Options{})
	c := &counter{ReaderAt: bytes.NewReader(data)}
	r, err := dds.NewReader(io.NewSectionReader(c, 0, int64(len(data))), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	got := make([]byte, 256)
	if err := r.ReadRows(t.Context(), 0, 2, 0, got); err != nil || !bytes.Equal(got, tex.Surface(0, 2).Pix) || c.n != 148+256 {
		t.Errorf("level 2 differs, or took %d bytes to read (error: %v)", c.n, err)
	}
}

func FuzzReader(f *testing.F) {
	codectest.Fuzz(f, dds.NewReader, cases, func(w io.Writer, t *texture.Texture) error { return dds.Encode(w, t, dds.Options{}) })
}
