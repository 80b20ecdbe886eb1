package png

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var stored = []pixel.Format{pixel.L8, pixel.L16, pixel.P8, pixel.RGBX8, pixel.RGBA8, pixel.RGBA16}

func encode(tb testing.TB, t *texture.Texture, opts Options) []byte {
	tb.Helper()
	var file bytes.Buffer
	if err := Encode(&file, t, opts); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

// noiseTexture has many zero bytes, so that some colours lie under zero alpha.
func noiseTexture(tb testing.TB, format pixel.Format) *texture.Texture {
	tb.Helper()
	t, err := texture.New(texture.Desc{Format: format, Width: 13, Height: 7, Levels: 2})
	if err != nil {
		tb.Fatal(err)
	}
	rng := seeded()
	for i := range t.Data {
		t.Data[i] = byte(rng.IntN(256) * rng.IntN(2))
	}
	if format == pixel.P8 {
		t.Palette = new(pixel.Palette)
		for i := range t.Palette {
			t.Palette[i] = [4]byte{byte(i), 7, byte(255 - i), byte(i % 3 * 100)}
		}
	}
	return t
}

func TestEncodeIsExact(t *testing.T) {
	for _, format := range stored {
		src := noiseTexture(t, format)
		file := encode(t, src, Options{})
		for i := 3; format == pixel.RGBX8 && i < len(src.Data); i += 4 {
			src.Data[i] = 0xFF
		}
		checkAgainstStandard(t, format.String(), file, src)
		if got, _, err := decode(file); err != nil || got.Format != format {
			t.Errorf("%v did not come back as itself (error %v)", format, err)
		}
	}
}

func TestKeepOpaqueAlpha(t *testing.T) {
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA16} {
		src, size := noiseTexture(t, format), format.Pitch(1)
		for i := range src.Data {
			if i%size >= size*3/4 {
				src.Data[i] = 0xFF
			}
		}
		for keep, want := range map[bool]byte{false: rgb, true: rgba} {
			file := encode(t, src, Options{KeepOpaqueAlpha: keep})
			if colour := file[25]; colour != want {
				t.Errorf("%v with KeepOpaqueAlpha %v has colour type %d", format, keep, colour)
			}
			checkAgainstStandard(t, format.String(), file, src)
		}
	}
}

func TestNearest(t *testing.T) {
	for f, want := range map[pixel.Format]pixel.Format{
		pixel.BGR8: pixel.RGBX8, pixel.B5G6R5: pixel.RGBX8, pixel.LA8: pixel.RGBA8, pixel.BC7: pixel.RGBA8,
		pixel.RGB10A2: pixel.RGBA16, pixel.RGBA32F: pixel.RGBA16, pixel.BC6H: pixel.RGBA16, pixel.L16: pixel.L16,
	} {
		if got := Nearest(f); got != want {
			t.Errorf("Nearest(%v) is %v, want %v", f, got, want)
		}
	}
	for _, f := range pixel.Formats() {
		if !slices.Contains(stored, Nearest(f)) || Nearest(Nearest(f)) != Nearest(f) {
			t.Errorf("Nearest(%v) is %v, which cannot be stored", f, Nearest(f))
		}
	}
}

func TestEncodeRefusals(t *testing.T) {
	premultiplied := noiseTexture(t, pixel.RGBA8)
	premultiplied.Premultiplied = true
	for _, src := range []*texture.Texture{noiseTexture(t, pixel.BGRA8), premultiplied} {
		if err := Encode(io.Discard, src, Options{}); !errors.Is(err, texture.ErrUnsupported) {
			t.Errorf("%v: error %v", src.Desc, err)
		}
	}
}

func TestManyPiecesGiveOneFileOnEveryPathAndThreadCount(t *testing.T) {
	src, err := texture.New(texture.Desc{Format: pixel.RGBA8, Width: 701, Height: 600})
	if err != nil {
		t.Fatal(err)
	}
	// Bands of noise, and of slopes each way, so that every filter wins somewhere.
	rng := seeded()
	for i := range src.Data {
		x, y := i/4%src.Width, i/4/src.Width
		src.Data[i] = byte([]int{rng.IntN(256) * rng.IntN(2), 3*x + y*y, x*x + y, 5*(x+y) + rng.IntN(9), x * y / 8}[y/10%5])
	}
	want := encode(t, src, Options{Threads: 1})
	checkAgainstStandard(t, "four pieces", want, src)
	if pieces := bytes.Count(want, []byte("IDAT")); pieces < 4 || len(want) > len(src.Data)/2 {
		t.Errorf("%d pieces take %d bytes", pieces, len(want))
	}
	threads := 1
	cputest.EachPath(t, func(t *testing.T) {
		if threads++; !bytes.Equal(encode(t, src, Options{Threads: threads}), want) {
			t.Errorf("%d threads give another file", threads)
		}
	})
}
