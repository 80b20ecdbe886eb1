package main

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/ledger"
	"github.com/texkiln/texkiln/texture"
)

// TestMain lets a test start this binary as the command itself.
func TestMain(m *testing.M) {
	if os.Getenv("TEXKILN_TEST_AS_COMMAND") != "" {
		main()
	}
	os.Exit(m.Run())
}

// A shell is a run of the command in a folder of its own.
type shell struct {
	*testing.T
	in       []byte
	out, err string
}

func start(t *testing.T) *shell {
	t.Chdir(t.TempDir())
	return &shell{T: t}
}

// run runs a command line, which must give an exit code and print each of some texts.
func (s *shell) run(code int, line string, texts ...string) {
	s.Helper()
	var out, err bytes.Buffer
	got := run(s.Context(), strings.FieldsFunc(line, func(r rune) bool { return r == ' ' }), &console{in: bytes.NewReader(s.in), out: &out, err: &err})
	s.out, s.err = out.String(), err.String()
	if got != code {
		s.Fatalf("%s: exit code %d, want %d\n%s%s", line, got, code, s.out, s.err)
	}
	for _, text := range texts {
		if !strings.Contains(s.out+s.err, text) {
			s.Errorf("%s: no %q in\n%s%s", line, text, s.out, s.err)
		}
	}
}

// object checks the values in the first line of JSON that was printed.
func (s *shell) object(values string) {
	s.Helper()
	var got, want map[string]json.RawMessage
	s.must(json.NewDecoder(strings.NewReader(s.out)).Decode(&got))
	s.must(json.Unmarshal([]byte(values), &want))
	for key, value := range want {
		if string(got[key]) != string(value) {
			s.Errorf("%s is %s, want %s, in %s", key, got[key], value, s.out)
		}
	}
}

func (s *shell) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shell) write(path string, data []byte) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(path), 0o777))
	s.must(os.WriteFile(path, data, 0o666))
}

func (s *shell) read(path string) []byte {
	s.Helper()
	data, err := os.ReadFile(path)
	s.must(err)
	return data
}

func (s *shell) paint(path string, width, height int, at func(x, y int) color.NRGBA) {
	s.Helper()
	m := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		m.SetNRGBA(i%width, i/width, at(i%width, i/width))
	}
	var file bytes.Buffer
	s.must(png.Encode(&file, m))
	s.write(path, file.Bytes())
}

func (s *shell) flat(path string, width, height int, c color.NRGBA) {
	s.Helper()
	s.paint(path, width, height, func(int, int) color.NRGBA { return c })
}

// pictures writes a 16x8 PNG with detail in every channel under each name.
func (s *shell) pictures(paths ...string) {
	s.Helper()
	for _, path := range paths {
		s.paint(path, 16, 8, func(x, y int) color.NRGBA {
			return color.NRGBA{uint8(16 * x), uint8(x * y * 37), uint8(30 * y), uint8(255 - x*x*y)}
		})
	}
}

func (s *shell) open(path, want string) *texture.Texture {
	s.Helper()
	t, err := texkiln.Open(path)
	s.must(err)
	if want != "" && t.String() != want {
		s.Errorf("%s is %v, want %s", path, t.Desc, want)
	}
	return t
}

// texel checks the top left texel of a picture of a file.
func (s *shell) texel(path string, item, level, slice int, want color.NRGBA) {
	s.Helper()
	m, err := texkiln.Image(s.open(path, ""), item, level, slice)
	s.must(err)
	if got := color.NRGBAModel.Convert(m.At(0, 0)); got != want {
		s.Errorf("%s, item %d, level %d, slice %d: got %v, want %v", path, item, level, slice, got, want)
	}
}

// holds checks that a folder has exactly some files, besides its records.
func (s *shell) holds(dir string, want ...string) {
	s.Helper()
	var got []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != ledger.Name {
			got = append(got, path)
		}
		return nil
	})
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		s.Errorf("%s holds %q, want %q", dir, got, want)
	}
}

func grey(v uint8) color.NRGBA { return color.NRGBA{v, v, v, 255} }
