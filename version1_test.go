package texkiln_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
)

// version1 holds DDS and KTX2 files that commit 6f105d1 wrote, in each of its formats, headers and shapes.
// list.tsv has each one's name, and the description and the SHA-256 of the texels that that commit read back.
// The top left texel of each source was 200, 100, 50, 255.
//
//go:embed testdata/version1.tar.gz
var version1 []byte

func version1Files(t *testing.T) map[string][]byte {
	unzipped, err := gzip.NewReader(bytes.NewReader(version1))
	if err != nil {
		t.Fatal(err)
	}
	files, archive := map[string][]byte{}, tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		if err == nil {
			files[header.Name], err = io.ReadAll(archive)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestFilesOfVersion1OpenWhole(t *testing.T) {
	files := version1Files(t)
	lines := strings.Split(strings.TrimSpace(string(files["list.tsv"])), "\n")
	if len(lines) != len(files)-1 || len(lines) < 400 {
		t.Fatalf("%d of %d files are listed", len(lines), len(files)-1)
	}
	for _, line := range lines {
		name, want, _ := strings.Cut(line, "\t")
		r, err := texkiln.Decode(bytes.NewReader(files[name]))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := fmt.Sprintf("%v %v %dx%dx%d %d %d %v\t%x", r.Format, r.Shape, r.Width, r.Height, r.Depth, r.Items, r.Levels, r.Premultiplied, sha256.Sum256(r.Data))
		if got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

// Version 1 tagged a KTX2 linear whatever it held.
func TestFilesOfVersion1KeepTheirLook(t *testing.T) {
	files := version1Files(t)
	for _, name := range []string{"RGBA8.ktx2", "RGBA8-sRGB.ktx2", "BGRA8-zstd.ktx2", "RGBA16F.ktx2", "RGBA8.dds", "RGBA16F.dds"} {
		src, err := texkiln.Decode(bytes.NewReader(files[name]))
		if err != nil {
			t.Fatal(err)
		}
		// The way through floats would show a curve that is applied on one side only.
		light := convert(t, src, texkiln.Options{Format: pixel.RGBA32F})
		light.Notes.Kind = texkiln.Color
		if got := rgba(convert(t, light, texkiln.Options{Format: pixel.RGBA8SRGB}).Data); !near(got, rgba{200, 100, 50, 255}, 1) {
			t.Errorf("%s shows %v", name, got)
		}
	}
}
