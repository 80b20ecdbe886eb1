package codec_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/texture"
)

// zeros is a stream with no end, which counts what is read of it.
type zeros struct{ n int }

func (z *zeros) Read(b []byte) (int, error) {
	clear(b)
	z.n += len(b)
	return len(b), nil
}

func readStream(t *testing.T, parts ...io.Reader) (content, error) {
	r, err := codec.NewStreamReader(io.MultiReader(parts...), texture.ReadOptions{})
	return contentOf(t.Context(), r, err)
}

func TestReadingEndsWithThePicture(t *testing.T) {
	// These are known only by what follows them, or are read a row's worst case ahead.
	lookAhead := map[string]bool{"TGA": true, "TGA runs": true, "HDR": true, "text PGM": true, "PGM with CR LF": true}
	for name, data := range everyCoding(t) {
		want, _ := readAt(t, bytes.NewReader(data), len(data))
		if got, err := readStream(t, iotest.OneByteReader(bytes.NewReader(data))); err != nil || got != want {
			t.Errorf("%s differs as a stream (error %v)", name, err)
		}
		most, after := 0, new(zeros)
		if lookAhead[name] || len(data) < 32 {
			most = 5 << 20
		}
		got, err := readStream(t, iotest.OneByteReader(bytes.NewReader(data)), after)
		if err != nil || got.data != want.data || after.n > most {
			t.Errorf("%s differs, or %d bytes were read after it (error %v)", name, after.n, err)
		}
	}
}

func TestACutStreamIsACutFile(t *testing.T) {
	cause := errors.New("the pipe broke")
	for name, data := range everyCoding(t) {
		for n := 0; n < len(data); n += 1 + n/8 {
			want, wantErr := readAt(t, bytes.NewReader(data), n)
			if got, err := readStream(t, bytes.NewReader(data[:n])); got != want || fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Fatalf("%d bytes of %s give %v, but as a file %v", n, name, err, wantErr)
			}
			if _, err := readStream(t, bytes.NewReader(data[:n]), iotest.ErrReader(cause)); wantErr != nil && !errors.Is(err, cause) {
				t.Fatalf("a failure after %d bytes of %s gives %v", n, name, err)
			}
		}
	}
}

func TestEndlessStreams(t *testing.T) {
	for name, data := range everyCoding(t) {
		for _, n := range []int{0, 4, 40, len(data) / 2} {
			// A comment in a portable map may be of any length.
			if after := new(zeros); name != "PGM with CR LF" {
				if _, _ = readStream(t, bytes.NewReader(data[:min(n, len(data))]), after); after.n > 5<<20 {
					t.Errorf("%d zeros were read after %d bytes of %s", after.n, n, name)
				}
			}
		}
	}
	opts := texture.ReadOptions{Limits: texture.Limits{MaxBytes: 1}}
	if _, err := codec.NewStreamReader(io.MultiReader(strings.NewReader("P5 #"), new(zeros)), opts); !errors.Is(err, texture.ErrTooLarge) {
		t.Errorf("an endless comment gives %v", err)
	}
}

func TestALongStreamIsNotHeldInMemory(t *testing.T) {
	const width, height = 8191, 5000
	texels := make([]byte, width*height)
	for i := range texels {
		texels[i] = byte(i % 251)
	}
	dir := t.TempDir()
	for folder, most := range map[string]uint64{dir: 20 << 20, filepath.Join(dir, "gone"): 2 * width * height} {
		t.Setenv("TMPDIR", folder)
		t.Setenv("TMP", folder)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, err := codec.NewStreamReader(io.MultiReader(strings.NewReader("P5 8191 5000 255\n"), bytes.NewReader(texels)), texture.ReadOptions{})
		runtime.ReadMemStats(&after)
		got, err := contentOf(t.Context(), r, err)
		if spent := after.TotalAlloc - before.TotalAlloc; err != nil || got.data != string(texels) || spent > most {
			t.Errorf("with %s, the picture differs or took %d bytes (error %v)", folder, spent, err)
		}
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("%v is left (error %v)", left, err)
	}
}
