package builder

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/texture"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func paint(t *testing.T, path string, width int) {
	var file bytes.Buffer
	must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 1))))
	must(t, os.WriteFile(path, file.Bytes(), 0o666))
}

func TestASharedSourceIsDecodedOnceUnlessItChanges(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.png")
	s := sources{shared: true}
	decoded := func() texture.Source {
		open := s.opener(t.Context())
		s.observe(t.Context(), []string{path})
		in, err := open(t.Context(), path, texture.ReadOptions{})
		must(t, err)
		return in.Source
	}
	paint(t, path, 1)
	if first, second := decoded(), decoded(); first != second {
		t.Error("it was decoded twice")
	}
	paint(t, path, 2)
	if s.unchanged(t.Context()) || decoded().Describe().Width != 2 {
		t.Error("the old texels are still given out")
	}
}

func TestNinjaOnWindows(t *testing.T) {
	t.Chdir(t.TempDir())
	paint(t, "a & $b.png", 1)
	must(t, os.WriteFile("texkiln.toml", []byte("version = 1"), 0o666))
	build, err := Builder{Path: "texkiln.toml"}.Plan(t.Context())
	must(t, err)
	text, err := build.ninja(`C:\Program Files\texkiln.exe`, true)
	must(t, err)
	for _, want := range []string{`texkiln a$ &$ $$b.png | C$:\Program$ Files\texkiln.exe`, `run = "C:\Program Files\texkiln.exe" convert "a & $$b.png" `} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
}
