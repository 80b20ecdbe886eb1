package jpeg

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func encode(tb testing.TB, t *texture.Texture, opts Options) []byte {
	tb.Helper()
	var file bytes.Buffer
	if err := Encode(&file, t, opts); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

func gradient(tb testing.TB, format pixel.Format, width, height int) *texture.Texture {
	tb.Helper()
	t, err := texture.New(texture.Desc{Format: format, Width: width, Height: height, Levels: 2})
	if err != nil {
		tb.Fatal(err)
	}
	size := format.Pitch(1)
	for i := range width * height {
		x, y := byte(i%width), byte(i/width)
		copy(t.Data[i*size:][:size], []byte{2 * x, 3 * y, 200 - x, 0})
	}
	return t
}

func TestEncode(t *testing.T) {
	for _, format := range []pixel.Format{pixel.L8, pixel.RGBX8} {
		src := gradient(t, format, 61, 45)
		file := encode(t, src, Options{})
		got := mustDecode(t, file)
		if got.Format != format {
			t.Fatalf("%v came back as %v", format, got.Format)
		}
		for i, v := range got.Data {
			if d := int(v) - int(src.Data[i]); max(d, -d) > 4 && (format == pixel.L8 || i%4 != 3) {
				t.Fatalf("byte %d of %v is %d, want %d", i, format, v, src.Data[i])
			}
		}
		if !bytes.Equal(file, encode(t, src, Options{Quality: 95})) || len(encode(t, src, Options{Quality: 20})) >= len(file) {
			t.Errorf("%v: the quality is ignored, or its default is not 95", format)
		}
	}
}

func TestEncodeRefusals(t *testing.T) {
	if err := Encode(io.Discard, gradient(t, pixel.RGBA8, 4, 4), Options{}); !errors.Is(err, texture.ErrUnsupported) {
		t.Errorf("RGBA8: error %v", err)
	}
	if err := Encode(io.Discard, gradient(t, pixel.L8, 4, 4), Options{Quality: 101}); !errors.Is(err, texture.ErrInvalid) {
		t.Errorf("quality 101: error %v", err)
	}
}
