package ktx2_test

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/ktx2"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

// A file has one level, and at most one key.
type file struct {
	format, width, height, depth, layers, scheme uint32
	plain                                        uint64
	model, flags                                 int
	key, value                                   string
}

func (f file) with(level ...any) []byte {
	data := build(level...)
	var keys []byte
	if f.key != "" {
		keys = build(uint32(len(f.key+f.value)+2), f.key, 0, f.value, 0)
	}
	return build("\xABKTX 20\xBB\r\n\x1A\n", []uint32{f.format, 1, f.width, f.height, f.depth, f.layers, 1, 1, f.scheme, 104, 16, 120, uint32(len(keys))},
		[]uint64{0, 0, uint64(120 + len(keys)), uint64(len(data)), f.plain}, [12]byte{}, f.model, 0, 0, f.flags, keys, data)
}

func (f file) oriented(value string) file { f.key, f.value = "KTXorientation", value; return f }
func (f file) swizzled(value string) file { f.key, f.value = "KTXswizzle", value; return f }

func deflate(text string) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.Bytes()
}

func compress(data []byte) []byte {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return w.EncodeAll(data, nil)
}

var (
	r8, rgba8 = file{format: 9, width: 2, height: 2}, file{format: 37, width: 1, height: 1}
	packed    = file{format: 9, width: 2, height: 1, layers: 2, scheme: 2, plain: 4}
	// bc4 is a block whose first row is 10, and whose others are 20.
	bc4 = build(10, 20, "\x00\x90\x24\x49\x92\x24")
)

var cases = []codectest.Case{
	{Name: "plain", File: r8.oriented("rd").with("abcd"), Desc: "2x2 R8", Data: []byte("abcd")},
	{Name: "upward", File: r8.oriented("ru").with("abcd"), Desc: "2x2 R8", Data: []byte("cdab")},
	{Name: "leftward", File: r8.oriented("ld").with("abcd"), Desc: "2x2 R8", Data: []byte("badc")},
	{Name: "outward", File: file{format: 9, width: 1, height: 2, depth: 2}.oriented("rdo").with("abcd"), Desc: "1x2x2 R8", Data: []byte("cdab")},
	{Name: "upward blocks", File: file{format: 139, width: 1, height: 3}.oriented("ru").with(bc4), Desc: "1x3 R8", Data: []byte{20, 20, 10}, Quirk: "decoded"},
	{Name: "luminance", File: r8.swizzled("rrr1").with("abcd"), Desc: "2x2 L8", Data: []byte("abcd")},
	{Name: "idle swizzle", File: file{format: 139, width: 4, height: 4}.swizzled("r001").with(bc4), Desc: "4x4 BC4", Data: bc4},
	{Name: "swizzle", File: rgba8.swizzled("ba01").with("abcd"), Desc: "1x1 RGBA8", Data: []byte("cd\x00\xFF")},
	{Name: "swizzled floats", File: file{format: 76, width: 1, height: 1}.swizzled("rrra").with("ab"), Desc: "1x1 RGBA16F", Data: []byte("ababab\x00\x3C")},
	{Name: "bad swizzle", File: rgba8.swizzled("rxga").with("abcd"), Error: "swizzle"},
	{Name: "premultiplied", File: file{format: 37, width: 1, flags: 1}.with("abcd"), Desc: "1x1 RGBA8",
		Check: func(t *texture.Texture) bool { return t.Premultiplied && t.Shape == texture.Line }},
	{Name: "three halves", File: file{format: 90, width: 1, height: 1}.with("abcdef"), Desc: "1x1 RGBA16F", Data: []byte("abcdef\x00\x3C")},
	{Name: "R5G5B5A1", File: file{format: 6, width: 1, height: 1}.with(uint16(0xF801)), Desc: "1x1 RGBA8", Data: []byte{255, 0, 0, 255}},
	{Name: "BC1 without alpha", File: file{format: 131, width: 4, height: 4}.with(bc4), Desc: "4x4 BC1", Data: bc4},
	{Name: "BC1 with opaque black", File: file{format: 131, width: 1, height: 1, layers: 2, scheme: 2, plain: 16}.with(compress(build([12]byte{}, uint32(3)))),
		Desc: "1x1 RGBA8 array of 2", Data: []byte{0, 0, 0, 255, 0, 0, 0, 255}, Quirk: "lack of alpha"},
	{Name: "zstd", File: packed.with(compress([]byte("abcd"))), Desc: "2x1 R8 array of 2", Data: []byte("abcd")},
	{Name: "zlib", File: file{format: 9, width: 2, height: 2, scheme: 3, plain: 4}.with(deflate("abcd")), Desc: "2x2 R8", Data: []byte("abcd")},
	{Name: "zstd too short", File: packed.with(compress([]byte("abc"))), Error: "fewer bytes than it needs"},
	{Name: "zstd bomb", File: packed.with(compress(make([]byte, 1<<20))), Error: "more than its size"},
	{Name: "zstd with a huge window", File: packed.with("\x28\xB5\x2F\xFD\x00\xA0\x21\x00\x00abcd"), Error: "window"},
	{Name: "zstd with a bad checksum", File: packed.with("\x28\xB5\x2F\xFD\x24\x04\x21\x00\x00abcd????"), Error: "damaged"},
	{Name: "wrong level size", File: r8.with("abc"), Error: "needs 4 bytes but the index gives it 3"},
	{Name: "no format", File: file{width: 4, height: 4}.with(), Error: "no VkFormat"},
	{Name: "UASTC", File: file{width: 5, height: 1, model: 166}.with(bc4, bc4, bc4, bc4), Desc: "5x1 UASTC", Data: build(bc4, bc4, bc4, bc4)},
	{Name: "UASTC in zstd", File: file{width: 4, height: 4, model: 166, scheme: 2, plain: 16}.with(compress(build(bc4, bc4))), Desc: "4x4 UASTC"},
	{Name: "UASTC in BasisLZ", File: file{width: 4, height: 4, model: 166, scheme: 1}.with(), Error: "scheme 1"},
	{Name: "short UASTC", File: file{width: 16000, height: 16000, model: 166}.with(bc4), Error: "gives it 8"},
	{Name: "UASTC HDR", File: file{format: 1000066000, width: 4, height: 4, model: 167}.with(), Error: "UASTC HDR 4x4"},
	{Name: "XUASTC", File: file{width: 4, height: 4, model: 169, scheme: 5}.with(), Error: "XUASTC"},
	{Name: "3D ASTC", File: file{format: 1000288000, width: 4, height: 4}.with(), Error: "ASTC with 3D blocks"},
}

func TestCases(t *testing.T) { codectest.Run(t, ktx2.NewReader, cases) }

// TestLayout checks a whole file against one laid out by hand from the specification.
func TestLayout(t *testing.T) {
	tex := codectest.Random(t, texture.Desc{Format: pixel.DXT4, Width: 2, Height: 2, Items: 2, Levels: 3})
	level := func(l int) []byte { return build(tex.Surface(0, l).Pix, tex.Surface(1, l).Pix) }
	want := build("\xABKTX 20\xBB\r\n\x1A\n", []uint32{137, 1, 2, 2, 0, 2, 1, 2, 0, 128, 60, 188, 52},
		[]uint64{0, 0, 272, 32, 32, 240, 32, 32},
		[]uint32{60, 0, 56<<16 | 2}, 130, 1, 1, 1, []uint32{0x303, 16, 0},
		[]uint32{0x0F3F0000, 0, 0, 0xFFFFFFFF, 0x003F0040, 0, 0, 0xFFFFFFFF},
		uint32(18), "KTXorientation\x00rd\x00", 0, 0, uint32(21), "KTXwriter\x00texkiln v2\x00", 0, 0, 0,
		level(1), level(0))
	var got bytes.Buffer
	if err := ktx2.Encode(&got, tex, ktx2.Options{}); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("got\n%x, want\n%x (error: %v)", got.Bytes(), want, err)
	}
}

func FuzzReader(f *testing.F) {
	codectest.Fuzz(f, ktx2.NewReader, cases, func(w io.Writer, t *texture.Texture) error {
		return ktx2.Encode(w, t, ktx2.Options{Zstd: int(t.Format % 2)})
	})
}

func TestAVolumeOfDepthsIsRefused(t *testing.T) {
	desc := texture.Desc{Format: pixel.D32F, Shape: texture.Volume, Width: 2, Height: 2, Depth: 2, Items: 1, Levels: 1}
	err := ktx2.Encode(io.Discard, &texture.Texture{Desc: desc, Data: make([]byte, desc.Bytes())}, ktx2.Options{})
	if !errors.Is(err, texture.ErrUnsupported) {
		t.Errorf("got %v, but the specification demands a pixelDepth of 0", err)
	}
}
