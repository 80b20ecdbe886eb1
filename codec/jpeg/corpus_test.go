package jpeg

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	_ "image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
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

func mustDecode(tb testing.TB, file []byte) *texture.Texture {
	tb.Helper()
	t, quirks, err := decode(file)
	if err != nil || len(quirks) > 0 {
		tb.Fatalf("error %v, quirks %q", err, quirks)
	}
	return t
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	b, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

// difference returns the mean and the largest difference of a picture's
// channels from those of a file that the standard library decodes. X counts as alpha.
func difference(tb testing.TB, got *texture.Texture, file []byte) (mean float64, worst int) {
	tb.Helper()
	want, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		tb.Fatal(err)
	}
	if size := want.Bounds().Size(); size.X != got.Width || size.Y != got.Height {
		tb.Fatalf("got %v, want %v", got.Desc, size)
	}
	for i := range got.Width * got.Height {
		g := got.Data[got.Format.Pitch(i):]
		if got.Format == pixel.L8 {
			g = []byte{g[0], g[0], g[0], 0xFF}
		}
		w := color.RGBAModel.Convert(want.At(i%got.Width, i/got.Width)).(color.RGBA)
		for c, v := range [4]byte{w.R, w.G, w.B, w.A} {
			d := int(max(v, g[c]) - min(v, g[c]))
			mean, worst = mean+float64(d), max(worst, d)
		}
	}
	return mean / float64(3*got.Width*got.Height), worst
}

// The references come from libjpeg-turbo.
func TestCorpus(t *testing.T) {
	paths := corpus.Files(t, "jpeg/*/*")
	cputest.EachPath(t, func(t *testing.T) {
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				file := readFile(t, path)
				if strings.HasSuffix(path, "testimgari.jpg") {
					if _, err := open(file, texture.ReadOptions{}); !errors.Is(err, texture.ErrUnsupported) || !strings.Contains(err.Error(), "arithmetic") {
						t.Fatalf("got error %v", err)
					}
					return
				}
				got := mustDecode(t, file)
				want, err := os.ReadFile(path + ".want.png")
				if err != nil {
					t.Skip("it loads, and has no reference")
				}
				if mean, worst := difference(t, got, want); worst > 0 {
					t.Errorf("differs by %.3f on average and %d at most", mean, worst)
				}
			})
		}
	})
}
