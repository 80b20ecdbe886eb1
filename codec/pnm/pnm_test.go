package pnm_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/pnm"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

var cases = []codectest.Case{
	{Name: "PPM", File: build("P6 1 2 255\nabcdef"), Desc: "1x2 RGB8", Data: []byte("abcdef")},
	{Name: "comments", File: build("P5#a\n# 9 9\n2#b\n\t1 255#c\n#\n"), Desc: "2x1 L8", Data: []byte("#\n")},
	{Name: "long comment", File: build("P5\n#", strings.Repeat("x", 9000), "\n1 1 255\na"), Desc: "1x1 L8", Data: []byte("a")},
	{Name: "samples that look like space", File: build("P5 2 1 255\n\n "), Desc: "2x1 L8", Data: []byte("\n ")},
	{Name: "trailing bytes", File: build("P5 1 1 255\najunk"), Desc: "1x1 L8", Data: []byte("a")},
	{Name: "CR LF", File: build("P5\r\n2 1\r\n255\r\na\n"), Desc: "2x1 L8", Data: []byte("a\n"), Quirk: "CR LF"},
	{Name: "CR LF on one line", File: build("P5 2 1 255\r\nab"), Desc: "2x1 L8", Data: []byte("ab"), Quirk: "CR LF"},
	{Name: "CR, then a sample of 10", File: build("P5\r2 1\r255\r\na"), Desc: "2x1 L8", Data: []byte("\na")},
	{Name: "CR LF cut short", File: build("P5\r\n2 1\r\n255\r\na"), Error: "needs 2 bytes but 1 remain"},
	{Name: "text mode", File: build("P5\r\n4 1\r\n255\r\na\r\r\nb"), Desc: "4x1 L8", Data: []byte("a\r\nb"), Quirk: "text mode"},
	{Name: "small maximum", File: build("P5 3 1 100\n", 50, 100, 200), Desc: "3x1 L8", Data: []byte{127, 255, 255}},
	{Name: "16-bit grey", File: build("P5 1 1 65535\nab"), Desc: "1x1 L16", Data: []byte("ba")},
	{Name: "10-bit colour", File: build("P6 1 1 1023\n", 0, 0, 1, 85, 3, 255), Desc: "1x1 RGBA16", Data: build([4]uint16{0, 0x5555, 0xFFFF, 0xFFFF})},
	{Name: "PBM", File: build("P4 9 1\n", 0x41, 0x80), Desc: "9x1 L8", Data: []byte{255, 0, 255, 255, 255, 255, 255, 0, 0}},
	{Name: "text PBM", File: build("P1 2 2\n01\n#c\n1 0"), Desc: "2x2 L8", Data: []byte{255, 0, 0, 255}},
	{Name: "text PGM", File: build("P2 2 1 65535\r\n258 #c\r\n0000000007"), Desc: "2x1 L16", Data: []byte{2, 1, 7, 0}},
	{Name: "text PPM from an editor", File: build("\uFEFFP3\r\n1 1\r\n15\r\n0 1\t15\r\n"), Desc: "1x1 RGB8", Data: []byte{0, 17, 255}},
	{Name: "text cut short", File: build("P2 2 2 255\n100 200 100"), Error: "ends after 1 of 2 rows"},
	{Name: "text with a word", File: build("P2 2 1 255\n1 -2"), Error: `"-2" stands where a number`},
	{Name: "zero maximum", File: build("P5 1 1 0\na"), Error: "outside 1 to 65535"},
	{Name: "endless width", File: build("P5 99999999999999999999 1 255\na"), Error: "past the limit"},
	{Name: "PFM", File: build("PF\n1 2\n-2.5\n", []float32{1, 2, 3, 4, 5, 6}), Desc: "1x2 RGBA32F", Data: build([]float32{4, 5, 6, 1, 1, 2, 3, 1})},
	{Name: "big-endian grey PFM", File: build("Pf\n1 1\n1,0\n", 0x40, 0, 0, 0), Desc: "1x1 RGBA32F", Data: build([]float32{2, 2, 2, 1})},
	{Name: "half floats", File: build("Ph\n1 1\n1\nab"), Desc: "1x1 RGBA16F", Data: build("bababa", uint16(0x3C00))},
}

func TestCases(t *testing.T) { codectest.Run(t, pnm.NewReader, cases) }

func TestLongText(t *testing.T) {
	tex := codectest.Random(t, texture.Desc{Format: pixel.RGB8, Width: 301, Height: 200})
	text := []byte("P3 301 200 255")
	for _, sample := range tex.Data {
		text = fmt.Append(append(text, ' '), sample)
	}
	codectest.Run(t, pnm.NewReader, []codectest.Case{{File: text, Desc: tex.String(), Data: tex.Data}})
}

// TestKernels sends every width through each kernel, on each path.
func TestKernels(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for width := 1; width <= 130; width++ {
			floats := codectest.Random(t, texture.Desc{Format: pixel.RGBA32F, Width: width, Height: 1})
			var little, big, grey, wantColor, wantGrey []byte
			for texel := range slices.Chunk(floats.Data, 16) {
				little, grey = append(little, texel[:12]...), append(grey, texel[:4]...)
				for sample := range slices.Chunk(texel[:12], 4) {
					big = binary.BigEndian.AppendUint32(big, binary.LittleEndian.Uint32(sample))
				}
				wantColor, wantGrey = build(wantColor, texel[:12], float32(1)), build(wantGrey, bytes.Repeat(texel[:4], 3), float32(1))
			}
			swapped := slices.Clone(grey)
			for sample := range slices.Chunk(swapped, 2) {
				slices.Reverse(sample)
			}
			for _, c := range []struct {
				header     string
				data, want []byte
			}{{"PF %d 1 -1\n", little, wantColor}, {"PF %d 1 1\n", big, wantColor}, {"Pf %d 1 -1\n", grey, wantGrey}, {"P5 %d 2 65535\n", grey, swapped}} {
				r, err := pnm.NewReader(codectest.File(build(fmt.Sprintf(c.header, width), c.data)), texture.ReadOptions{})
				if err != nil {
					t.Fatal(err)
				}
				got := cputest.Guarded[byte](t, len(c.want))
				if err := r.ReadRows(t.Context(), 0, 0, 0, got); err != nil || !bytes.Equal(got, c.want) {
					t.Fatalf("%q differs at width %d (error: %v)", c.header, width, err)
				}
			}
			floats.Data = append(cputest.Guarded[byte](t, len(floats.Data))[:0], floats.Data...)
			var out bytes.Buffer
			if err := pnm.EncodeFloat(&out, floats); err != nil || !bytes.Equal(out.Bytes(), build(fmt.Sprintf("PF\n%d 1\n-1.0\n", width), little)) {
				t.Fatalf("the PFM differs at width %d (error: %v)", width, err)
			}
		}
	})
}

func FuzzReader(f *testing.F) { codectest.Fuzz(f, pnm.NewReader, cases, pnm.Encode, pnm.EncodeFloat) }
