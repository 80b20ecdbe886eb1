package tga_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/tga"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

func file(kind, width, height, bits, descriptor int, texels ...any) []byte {
	return build(0, 0, kind, [9]byte{}, uint16(width), uint16(height), bits, descriptor, build(texels...))
}

// withMap returns a picture of 2x1 with a colour map.
func withMap(kind, first, entries, entryBits, bits int, rest ...any) []byte {
	return build(0, 1, kind, uint16(first), uint16(entries), entryBits, [4]uint16{0, 0, 2, 1}, bits, 0x20, build(rest...))
}

// noMap sets a file's map type to zero.
func noMap(file []byte) []byte { return build(file[:1], 0, file[2:]) }

// extended adds an extension area with a kind of alpha, and the footer.
func extended(file []byte, alpha int) []byte {
	return build(file, uint16(495), [492]byte{}, alpha, [2]uint32{uint32(len(file))}, "TRUEVISION-XFILE.\x00")
}

func entries(first int, want ...[4]byte) func(*texture.Texture) bool {
	return func(t *texture.Texture) bool { return slices.Equal(t.Palette[first:][:len(want)], want) }
}

var (
	keep  = texture.ReadOptions{KeepZeroAlpha: true, D3DX: true}
	white = [4]byte{255, 255, 255, 255}
)

var cases = []codectest.Case{
	{Name: "bottom left", File: file(3, 2, 2, 8, 0x00, "abcd"), Desc: "2x2 L8", Data: []byte("cdab")},
	{Name: "bottom right", File: file(3, 2, 2, 8, 0x10, "abcd"), Desc: "2x2 L8", Data: []byte("dcba")},
	{Name: "top left", File: file(3, 2, 2, 8, 0x20, "abcd"), Desc: "2x2 L8", Data: []byte("abcd")},
	{Name: "top right", File: file(2, 2, 1, 24, 0x30, "abcdef"), Desc: "2x1 BGR8", Data: []byte("defabc")},
	{Name: "trailing bytes", File: file(3, 1, 1, 8, 0, "a", "junk"), Desc: "1x1 L8", Data: []byte("a")},
	{Name: "one bit", File: file(3, 2, 2, 1, 0, 0x80, 0x40), Desc: "2x2 L8", Data: []byte{0, 255, 255, 0}},
	{Name: "15 bits", File: file(2, 1, 1, 15, 0, "ab"), Desc: "1x1 BGR5X1", Data: []byte("ab")},
	{Name: "run across rows", File: file(11, 2, 3, 8, 0, 0x82, "a", 2, "bcd"), Desc: "2x3 L8", Data: []byte("cdabaa"), Quirk: "cross the ends"},
	{Name: "run past the end", File: file(11, 2, 1, 8, 0, 0xFF, "a"), Desc: "2x1 L8", Data: []byte("aa"), Quirk: "past the picture"},
	{Name: "undeclared alpha", File: file(2, 2, 1, 32, 0, "abc\x00def\x01"), Desc: "2x1 BGRA8", Data: []byte("abc\x00def\x01"), Quirk: "no alpha bits"},
	{Name: "alpha in the last row", File: file(10, 128, 3, 32, 8, 0xFF, "abc\x00", 0xFF, "abc\x00", 0xFE, "abc\x00", 0, "abc\x01"), Desc: "128x3 BGRA8"},
	{Name: "zero alpha", File: file(2, 1, 1, 32, 8, "abc\x00"), Desc: "1x1 BGRX8", Quirk: "zero everywhere"},
	{Name: "zero alpha kept", File: file(2, 1, 1, 32, 8, "abc\x00"), Options: keep, Desc: "1x1 BGRA8", Data: []byte("abc\x00")},
	{Name: "zero alpha in 16 bits", File: file(2, 1, 1, 16, 1, 0xFF, 0x7F), Desc: "1x1 BGR5X1", Quirk: "zero everywhere"},
	{Name: "zero alpha in grey", File: file(11, 2, 1, 16, 8, 1, "a\x00b\x00"), Desc: "2x1 L8", Data: []byte("ab"), Quirk: "zero everywhere"},
	{Name: "zero alpha in the entries used", File: withMap(1, 0, 2, 32, 8, "abc\x00def\xFF", 0, 0), Desc: "2x1 P8", Quirk: "zero everywhere",
		Check: entries(0, [4]byte{'c', 'b', 'a', 255})},
	{Name: "map from an offset", File: withMap(1, 5, 1, 24, 8, "abc", 5, 6), Desc: "2x1 P8", Data: []byte{5, 6},
		Check: entries(4, white, [4]byte{'c', 'b', 'a', 255}, white)},
	{Name: "map of 16 bits", File: withMap(9, 0, 2, 16, 8, uint16(0x8000|24<<10), uint16(31), 1, 0, 1), Desc: "2x1 P8",
		Check: entries(0, [4]byte{198, 0, 0, 255}, [4]byte{0, 0, 255, 0})},
	{Name: "indices of 16 bits", File: withMap(1, 300, 2, 24, 16, "abcdef", [2]uint16{301, 300}), Desc: "2x1 RGBA8", Data: []byte("fed\xFFcba\xFF")},
	{Name: "unused map", File: withMap(3, 0, 1, 24, 8, "xyz", "ab"), Desc: "2x1 L8", Data: []byte("ab")},
	{Name: "junk for a map", File: noMap(withMap(10, 0x9391, 0x9289, 24, 24, 0x81, "abc")), Desc: "2x1 BGR8", Data: []byte("abcabc"), Quirk: "there is none"},
	{Name: "junk for a short map", File: noMap(withMap(3, 0, 1, 24, 8, "ab", [26]byte{})), Desc: "2x1 L8", Data: []byte("ab"), Quirk: "there is none"},
	{Name: "a map that is there all the same", File: noMap(withMap(3, 0, 1, 24, 8, "xyz", "ab")), Desc: "2x1 L8", Data: []byte("ab"), Quirk: "there is none"},
	{Name: "junk for a map in D3DX", File: noMap(withMap(3, 0, 1, 24, 8, "ab")), Options: keep, Error: "cut short"},
	{Name: "zero alpha that is meant", File: extended(file(2, 1, 1, 32, 8, "abc\x00"), 3), Desc: "1x1 BGRA8", Data: []byte("abc\x00")},
	{Name: "zero alpha that is premultiplied", File: extended(file(2, 1, 1, 32, 8, "abc\x00"), 4), Desc: "1x1 BGRA8", Data: []byte("abc\x00")},
	{Name: "zero alpha that is undefined", File: extended(file(2, 1, 1, 32, 0, "abc\x00"), 2), Desc: "1x1 BGRX8", Quirk: "zero everywhere"},
	{Name: "missing map", File: file(1, 1, 1, 8, 0, 0), Error: "needs a colour map"},
	{Name: "no texels", File: file(3, 0, 1, 8, 0), Error: "no texels"},
	{Name: "too few packets", File: file(11, 2, 2, 8, 0, 0x82, "a"), Error: "ends after 1 of 2 rows"},
}

func TestCases(t *testing.T) { codectest.Run(t, tga.NewReader, cases) }

// TestPackets codes random packets of every length, and expects their texels back.
func TestPackets(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 64 {
		size, width, height := i%4+1, 1+rng.IntN(700), 1+rng.IntN(200)
		data := file([]int{11, 10, 10, 10}[size-1], width, height, 8*size, 0x08|i/4%2*0x20)
		var texels []byte
		for len(texels) < size*width*height {
			n := min(1+rng.IntN(1<<rng.IntN(8)), width*height-len(texels)/size)
			stored := make([]byte, size*n)
			for j := range stored {
				stored[j] = byte(rng.Uint32())
			}
			if rng.IntN(2) == 0 {
				data, texels = append(append(data, byte(127+n)), stored[:size]...), append(texels, bytes.Repeat(stored[:size], n)...)
			} else {
				data, texels = append(append(data, byte(n-1)), stored...), append(texels, stored...)
			}
		}
		rows := slices.Collect(slices.Chunk(texels, size*width))
		if i/4%2 == 0 {
			slices.Reverse(rows)
		}
		tex, _, err := codectest.Read(t, tga.NewReader, data, keep)
		if err != nil || !bytes.Equal(tex.Data, slices.Concat(rows...)) {
			t.Fatalf("%dx%d texels of %d bytes differ (error: %v)", width, height, size, err)
		}
		if _, _, err := codectest.Read(t, tga.NewReader, data[:len(data)-1], keep); err == nil {
			t.Fatal("a file without its last byte was read")
		}
	}
}

func TestExtension(t *testing.T) {
	tex := codectest.Random(t, texture.Desc{Format: pixel.BGRA8SRGB, Width: 2, Height: 2, Premultiplied: true})
	var out bytes.Buffer
	if err := tga.Encode(&out, tex, tga.Options{}); err != nil {
		t.Fatal(err)
	}
	b := out.Bytes()
	if area := b[18+16:]; !bytes.Equal(area[478:], build([2]uint16{22, 10}, [12]byte{}, 4, [2]uint32{18 + 16}, "TRUEVISION-XFILE.\x00")) {
		t.Errorf("the extension area ends with %q", area[478:])
	}
	for _, d3dx := range []bool{false, true} {
		r, err := tga.NewReader(codectest.File(b), texture.ReadOptions{D3DX: d3dx})
		if err != nil || r.SRGB() == d3dx || r.Describe().Premultiplied == d3dx {
			t.Errorf("with D3DX %t the extension area is read wrongly (error: %v)", d3dx, err)
		}
	}
}

func FuzzReader(f *testing.F) {
	long := codectest.Case{File: file(10, 100, 2, 24, 0, bytes.Repeat(build(0x88, "abc", 10, [33]byte{1}), 10))}
	codectest.Fuzz(f, tga.NewReader, append(cases, long), func(w io.Writer, t *texture.Texture) error {
		return tga.Encode(w, t, tga.Options{Extension: true})
	})
}
