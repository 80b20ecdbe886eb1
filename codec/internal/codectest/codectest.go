// Package codectest holds the checks that every codec's tests share.
package codectest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Reader is that of any codec.
type Reader interface {
	texture.Source
	Quirks() []string
	Close() error
}

// An Open is a codec's NewReader.
type Open[R Reader] func(*io.SectionReader, texture.ReadOptions) (R, error)

// File returns bytes as a file.
func File(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// Build joins strings, byte slices and little-endian values of fixed size. An int is one byte.
func Build(parts ...any) []byte {
	var b []byte
	for _, part := range parts {
		switch p := part.(type) {
		case string:
			b = append(b, p...)
		case int:
			b = append(b, byte(p))
		default:
			var err error
			if b, err = binary.Append(b, binary.LittleEndian, p); err != nil {
				panic(err)
			}
		}
	}
	return b
}

// Random returns a texture of seeded noise with runs in it.
func Random(tb testing.TB, d texture.Desc) *texture.Texture {
	tb.Helper()
	t, err := texture.New(d)
	if err != nil {
		tb.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(uint64(d.Format), uint64(d.Width)))
	texel, repeat := d.Format.Pitch(1), false
	for i := range t.Data {
		if i%texel == 0 && i > 0 && rng.IntN(5) == 0 {
			repeat = !repeat
		}
		if t.Data[i] = byte(rng.Uint32()); repeat {
			t.Data[i] = t.Data[i-texel]
		}
	}
	if d.Format.Class() == pixel.Indexed {
		t.Palette = new(pixel.Palette)
		for i := range t.Palette {
			t.Palette[i] = [4]byte{byte(i), byte(3 * i), byte(rng.Uint32()), 255}
		}
	}
	return t
}

// Read reads a file whole, and again in strips, which must give the same. Any
// refusal must be of one of the three kinds.
func Read[R Reader](t *testing.T, open Open[R], data []byte, opts texture.ReadOptions) (*texture.Texture, []string, error) {
	t.Helper()
	r, err := open(File(data), opts)
	var whole *texture.Texture
	if err == nil {
		defer r.Close()
		whole, err = texture.ReadAll(t.Context(), r)
	}
	if err != nil {
		if !errors.Is(err, texture.ErrInvalid) && !errors.Is(err, texture.ErrUnsupported) && !errors.Is(err, texture.ErrTooLarge) {
			t.Fatalf("the refusal %q is of no kind", err)
		}
		return nil, nil, err
	}
	again, err := open(File(data), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer again.Close()
	for i := range whole.Items * whole.Levels {
		item, level := i/whole.Levels, i%whole.Levels
		s := whole.Surface(item, level)
		for row, n := 0, 1; row*s.Pitch < len(s.Pix); row, n = row+n, n%16+1 {
			want := s.Pix[row*s.Pitch : min((row+n)*s.Pitch, len(s.Pix))]
			got := bytes.Repeat([]byte{0xA5}, len(want))
			if err := again.ReadRows(t.Context(), item, level, row, got); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("the strip at row %d of level %d of item %d differs from the whole (error: %v)", row, level, item, err)
			}
		}
	}
	return whole, r.Quirks(), nil
}

// A Case is a file made by hand, and what it must give.
type Case struct {
	Name    string
	File    []byte
	Options texture.ReadOptions
	Desc    string // as [texture.Desc.String] gives it
	Data    []byte // unless nil
	Quirk   string // words from one of the quirks; if empty, there must be none
	Error   string // words from the refusal
	Check   func(*texture.Texture) bool
}

// Run checks each case in a subtest.
func Run[R Reader](t *testing.T, open Open[R], cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			tex, quirks, err := Read(t, open, c.File, c.Options)
			if err != nil || c.Error != "" {
				if err == nil || c.Error == "" || !strings.Contains(err.Error(), c.Error) {
					t.Fatalf("got the error %v, want %q", err, c.Error)
				}
				return
			}
			if got := tex.String(); got != c.Desc {
				t.Errorf("got %s, want %s", got, c.Desc)
			}
			if c.Data != nil && !bytes.Equal(tex.Data, c.Data) {
				t.Errorf("got the bytes\n%.100x, want\n%.100x", tex.Data, c.Data)
			}
			if all := strings.Join(quirks, "; "); !strings.Contains(all, c.Quirk) || c.Quirk == "" && all != "" {
				t.Errorf("got the quirks %q, want %q", all, c.Quirk)
			}
			if c.Check != nil && !c.Check(tex) {
				t.Errorf("%+.40v fails its check", tex)
			}
		})
	}
}

// Fuzz fuzzes a reader, from the files of some cases and what an encoder makes of
// every format that it takes.
func Fuzz[R Reader](f *testing.F, open Open[R], cases []Case, encoders ...func(io.Writer, *texture.Texture) error) {
	for _, c := range cases {
		f.Add(c.File, c.Options.D3DX)
	}
	for _, format := range pixel.Formats() {
		for _, encode := range encoders {
			var file bytes.Buffer
			if encode(&file, Random(f, texture.Desc{Format: format, Width: 9, Height: 3, Levels: 2})) == nil {
				f.Add(file.Bytes(), false)
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, d3dx bool) {
		opts := texture.ReadOptions{Limits: texture.Limits{MaxEdge: 1024, MaxBytes: 1 << 18}, KeepZeroAlpha: d3dx, D3DX: d3dx}
		if tex, _, err := Read(t, open, data, opts); err == nil {
			if err := opts.Limits.Check(tex.Desc); err != nil {
				t.Fatal(err)
			}
		}
	})
}
