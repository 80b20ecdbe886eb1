package png

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"image/color"
	"image/png"
	"io"
	"os"
	"testing"

	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func open(file []byte, opts texture.ReadOptions) (*Reader, error) {
	return NewReader(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), opts)
}

func decode(file []byte) (*texture.Texture, []string, error) {
	r, err := open(file, texture.ReadOptions{})
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	t, err := texture.ReadAll(context.Background(), r)
	return t, r.Quirks(), err
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	b, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

// texelAt returns texel i with 16 bits a channel. The X of RGBX8 counts as alpha.
func texelAt(t *texture.Texture, i int) color.NRGBA64 {
	p := t.Data[t.Format.Pitch(i):]
	word := func(n int) uint16 { return binary.LittleEndian.Uint16(p[2*n:]) }
	switch t.Format {
	case pixel.L16:
		return color.NRGBA64{word(0), word(0), word(0), 0xFFFF}
	case pixel.RGBA16:
		return color.NRGBA64{word(0), word(1), word(2), word(3)}
	case pixel.L8:
		p = []byte{p[0], p[0], p[0], 0xFF}
	case pixel.LA8:
		p = []byte{p[0], p[0], p[0], p[1]}
	case pixel.P8:
		p = t.Palette[p[0]][:]
	}
	return widen(color.NRGBA{p[0], p[1], p[2], p[3]})
}

// widen keeps the colour under zero alpha, which the standard models do not.
func widen(c color.Color) color.NRGBA64 {
	if n, ok := c.(color.NRGBA); ok {
		return color.NRGBA64{257 * uint16(n.R), 257 * uint16(n.G), 257 * uint16(n.B), 257 * uint16(n.A)}
	}
	return color.NRGBA64Model.Convert(c).(color.NRGBA64)
}

// checkAgainstStandard compares a picture with what image/png makes of a file.
func checkAgainstStandard(t *testing.T, name string, file []byte, got *texture.Texture) {
	t.Helper()
	want, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatalf("%s: image/png: %v", name, err)
	}
	if size := want.Bounds().Size(); size.X != got.Width || size.Y != got.Height {
		t.Fatalf("%s: got %v, want %v", name, got.Desc, size)
	}
	for i := range got.Width * got.Height {
		x, y := i%got.Width, i/got.Width
		if g, w := texelAt(got, i), widen(want.At(x, y)); g != w {
			t.Fatalf("%s: texel (%d, %d) is %v, want %v", name, x, y, g, w)
		}
	}
}

func TestPngSuite(t *testing.T) {
	paths := corpus.Files(t, "png/pngsuite/*.png")
	cputest.EachPath(t, func(t *testing.T) {
		for _, path := range paths {
			file := readFile(t, path)
			got, quirks, err := decode(file)
			if err != nil || len(quirks) > 0 {
				t.Fatalf("%s: error %v, quirks %q", path, err, quirks)
			}
			var want []uint16
			if err := json.Unmarshal(readFile(t, path+".want.json"), &want); err != nil {
				t.Fatal(err)
			}
			scale := uint16(257)
			if depth := file[24]; depth == 16 {
				scale = 1
			}
			for i := range len(want) / 4 {
				w := color.NRGBA64{want[4*i] * scale, want[4*i+1] * scale, want[4*i+2] * scale, want[4*i+3] * scale}
				if g := texelAt(got, i); g != w {
					t.Fatalf("%s: texel %d is %v, want %v", path, i, g, w)
				}
			}
		}
	})
}

func TestRealPictures(t *testing.T) {
	for _, pattern := range []string{"photo/*.png", "game/*.png", "alpha/*.png"} {
		path := corpus.Files(t, pattern)[0]
		file := readFile(t, path)
		got, _, err := decode(file)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		checkAgainstStandard(t, path, file, got)
	}
}
