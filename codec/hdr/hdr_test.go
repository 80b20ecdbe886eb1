package hdr_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/codec/hdr"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

const start = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

var (
	a, b           = build(128, 2, 3, 136), build(4, 5, 200, 137)
	floatA, floatB = build([]float32{128.5, 2.5, 3.5, 1}), build([]float32{9, 11, 401, 1})
	xyz            = build("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n", 128, 128, 128, 136)
)

var cases = []codectest.Case{
	{Name: "flat", File: build(start, "-Y 2 +X 1\n", a, b, "junk"), Desc: "1x2 RGBA32F", Data: build(floatA, floatB)},
	{Name: "wide and flat", File: build(start, "-Y 1 +X 9\n", bytes.Repeat(a, 9)), Desc: "9x1 RGBA32F", Data: bytes.Repeat(floatA, 9)},
	{Name: "bottom up", File: build(start, "+Y 2 +X 1\n", a, b), Desc: "1x2 RGBA32F", Data: build(floatB, floatA)},
	{Name: "mirrored", File: build(start, "-Y 1 -X 2\n", a, b), Desc: "2x1 RGBA32F", Data: build(floatB, floatA)},
	{Name: "black", File: build(start, "-Y 1 +X 1\n", 0, 0, 0, 0), Desc: "1x1 RGBA32F", Data: build([]float32{0, 0, 0, 1})},
	{Name: "RGBE signature, CR LF", File: build("#?RGBE\r\n\r\n-Y 1 +X 1\r\n", a), Desc: "1x1 RGBA32F", Data: floatA, Quirk: "#?RGBE"},
	{Name: "exposures", File: build("#?RADIANCE\nEXPOSURE= 8\nEXPOSURE=.25\n\n-Y 1 +X 1\n", b), Desc: "1x1 RGBA32F", Data: build([]float32{4.5, 5.5, 200.5, 1})},
	{Name: "zero exposure", File: build("#?RADIANCE\nEXPOSURE=0\n\n-Y 1 +X 1\n", a), Desc: "1x1 RGBA32F", Data: floatA, Quirk: "EXPOSURE"},
	{Name: "old runs", File: build(start, "-Y 1 +X 260\n", a, 1, 1, 1, 2, 1, 1, 1, 1, b), Desc: "260x1 RGBA32F",
		Data: build(bytes.Repeat(floatA, 259), floatB), Quirk: "before 1991"},
	{Name: "old run too long", File: build(start, "-Y 1 +X 2\n", a, 1, 1, 1, 2), Error: "does not fit"},
	{Name: "planes", File: build(start, "-Y 1 +X 8\n", 2, 2, 0, 8, 135, 128, 1, 4, 135, 2, 129, 5, 134, 3, 2, 3, 200, 135, 136, 1, 137), Desc: "8x1 RGBA32F",
		Data: build(bytes.Repeat(floatA, 7), floatB)},
	{Name: "packet too long", File: build(start, "-Y 1 +X 8\n", 2, 2, 0, 8, 137, 1), Error: "does not fit"},
	{Name: "wrong row width", File: build(start, "-Y 1 +X 8\n", 2, 2, 0, 9), Error: "a row has 9 texels"},
	{Name: "columns", File: build(start, "+X 1 -Y 1\n", a), Error: "in columns"},
	{Name: "XYZ white is white", File: xyz, Desc: "1x1 RGBA32F", Quirk: "XYZ", Check: func(t *texture.Texture) bool {
		return !slices.ContainsFunc(floats(t.Data)[:3], func(v float32) bool { return math.Abs(float64(v)-128.5) > 0.01 })
	}},
	{Name: "XYZ in D3DX", File: xyz, Options: texture.ReadOptions{D3DX: true}, Desc: "1x1 RGBA32F", Data: build([]float32{128.5, 128.5, 128.5, 1})},
}

func TestCases(t *testing.T) { codectest.Run(t, hdr.NewReader, cases) }

func floats(data []byte) []float32 {
	values := make([]float32, len(data)/4)
	_, _ = binary.Decode(data, binary.LittleEndian, values)
	return values
}

// stored returns what a texel is once written and read, by the format's definition.
func stored(texel []float32) []float32 {
	var rgb [3]float64
	for c := range rgb {
		if texel[c] > 0 {
			rgb[c] = min(float64(texel[c]), 0x1.FFp126)
		}
	}
	largest := max(rgb[0], rgb[1], rgb[2])
	_, exponent := math.Frexp(largest)
	out := []float32{0, 0, 0, 1}
	for c := 0; c < 3 && largest >= 0x1p-110; c++ {
		out[c] = float32(math.Ldexp(math.Floor(math.Ldexp(rgb[c], 8-exponent))+0.5, exponent-8))
	}
	return out
}

// TestRoundTrip writes and reads floats of every kind, at every width, on each path.
func TestRoundTrip(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for width := 1; width <= 132; width++ {
			width := max(width, (width-130)*16384) // the last is too wide for runs
			tex := codectest.Random(t, texture.Desc{Format: pixel.RGBA32F, Width: width, Height: 2})
			tex.Data = append(cputest.Guarded[byte](t, len(tex.Data))[:0], tex.Data...)
			var file bytes.Buffer
			if err := hdr.Encode(&file, tex); err != nil {
				t.Fatal(err)
			}
			r, err := hdr.NewReader(codectest.File(file.Bytes()), texture.ReadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			data := cputest.Guarded[byte](t, len(tex.Data))
			if err := r.ReadRows(t.Context(), 0, 0, 0, data); err != nil {
				t.Fatal(err)
			}
			got, source := floats(data), floats(tex.Data)
			for i := 0; i < len(got); i += 4 {
				if want := stored(source[i:]); !slices.Equal(got[i:i+4], want) {
					t.Fatalf("at width %d, %v became %v, not %v", width, source[i:i+4], got[i:i+4], want)
				}
			}
		}
	})
}

func TestLongRuns(t *testing.T) {
	tex, _ := texture.New(texture.Desc{Format: pixel.RGBA32F, Width: 254, Height: 1})
	var file bytes.Buffer
	want := build(fmt.Sprintf("%s-Y 1 +X 254\n", start), 2, 2, 0, 254, bytes.Repeat([]byte{255, 0}, 8))
	if err := hdr.Encode(&file, tex); err != nil || !bytes.Equal(file.Bytes(), want) {
		t.Errorf("got %q, want %q (error: %v)", file.Bytes(), want, err)
	}
}

func FuzzReader(f *testing.F) { codectest.Fuzz(f, hdr.NewReader, cases, hdr.Encode) }
