package astcfile_test

import (
	"bytes"
	"errors"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln/codec/astcfile"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

func file(block [3]byte, width, height, depth int, blocks ...any) []byte {
	data := build("\x13\xAB\xA1\x5C", block)
	for _, edge := range []int{width, height, depth} {
		data = append(data, build(uint32(edge))[:3]...)
	}
	return append(data, build(blocks...)...)
}

// constant returns a void-extent block of 16-bit values, which are half floats if hdr is 1.
func constant(hdr uint64, rgba ...uint16) []byte { return build(0xFFFFFFFFFFFFFDFC|hdr<<9, rgba) }

func cases() []codectest.Case {
	low, high := constant(0, 1, 2, 3, 4), constant(1, 0x4000, 0, 0, 0x3C00)
	return []codectest.Case{
		{Name: "partial blocks", File: file([3]byte{10, 5, 1}, 11, 5, 1, low, low), Desc: "11x5 ASTC-10x5", Data: build(low, low)},
		{Name: "three bytes of width", File: file([3]byte{12, 12, 1}, 0x10001, 1, 1), Error: "65537"},
		{Name: "HDR in the last block", File: file([3]byte{4, 4, 1}, 4, 5, 1, low, high), Desc: "4x5 ASTC-4x4-HDR"},
		{Name: "slices", File: file([3]byte{6, 6, 1}, 2, 2, 2, low, low), Desc: "2x2x2 ASTC-6x6", Data: build(low, low)},
		{Name: "3D blocks", File: file([3]byte{4, 4, 3}, 4, 4, 3, low), Error: "ASTC with 3D blocks of 4x4x3"},
		{Name: "no such footprint", File: file([3]byte{7, 4, 1}, 4, 4, 1, low), Error: "no blocks of 7x4x1"},
		{Name: "no height", File: file([3]byte{4, 4, 1}, 4, 0, 1, low), Error: "no texels"},
		{Name: "cut", File: file([3]byte{4, 4, 1}, 30000, 30000, 1, low), Error: "cut short"},
	}
}

func TestCases(t *testing.T) { codectest.Run(t, astcfile.NewReader, cases()) }

func FuzzReader(f *testing.F) { codectest.Fuzz(f, astcfile.NewReader, cases(), astcfile.Encode) }

func TestAstcencReadsWhatIsWritten(t *testing.T) {
	tex := codectest.Random(t, texture.Desc{Format: pixel.ASTC8x5SRGB, Width: 9, Height: 6, Levels: 2})
	for i := range uint16(4) {
		copy(tex.Data[16*i:], constant(0, 0x4040*i, 0, 0xFFFF, 0xFFFF))
	}
	var out bytes.Buffer
	dir := t.TempDir()
	if err := errors.Join(astcfile.Encode(&out, tex), os.WriteFile(filepath.Join(dir, "a.astc"), out.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	codectest.Peer(t, dir, "astcenc", "-dl", "a.astc", "a.png")
	img, err := png.Decode(bytes.NewReader(codectest.Contents(t, filepath.Join(dir, "a.png"))))
	if err != nil || img.Bounds().Dx() != 9 || img.Bounds().Dy() != 6 || out.Len() != 16+4*16 {
		t.Fatalf("%d bytes give %v", out.Len(), err)
	}
	for i := range 9 * 6 {
		x, y := i%9, i/9
		if got, want := color.NRGBAModel.Convert(img.At(x, y)), (color.NRGBA{uint8(0x40 * (y/5*2 + x/8)), 0, 255, 255}); got != want {
			t.Fatalf("texel %d,%d is %v, want %v", x, y, got, want)
		}
	}
}

func TestOnlyASTCIsWritten(t *testing.T) {
	err := astcfile.Encode(io.Discard, codectest.Random(t, texture.Desc{Format: pixel.BC7, Width: 4, Height: 4}))
	if !errors.Is(err, texture.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
