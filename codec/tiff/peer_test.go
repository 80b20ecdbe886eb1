package tiff_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/tiff"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/texture"
)

// checkColours compares the colours of a file with those that libtiff gives.
func checkColours(t *testing.T, path string, tolerance int) {
	t.Helper()
	dir := t.TempDir()
	codectest.Peer(t, dir, "tiff2rgba", "-c", "none", "-n", path, "want.tif")
	var pictures [2]*texture.Texture
	for i, path := range []string{path, filepath.Join(dir, "want.tif")} {
		var err error
		if pictures[i], _, err = codectest.Read(t, tiff.NewReader, codectest.Contents(t, path), texture.ReadOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	got, want := pictures[0], pictures[1]
	size, channels := got.Format.Pitch(1), got.Format.ColorChannels()
	if got.Width != want.Width || got.Height != want.Height {
		t.Fatalf("got %v, want %v", got.Desc, want.Desc)
	}
	for i, w := range want.Data {
		if g := int(got.Data[i/3*size+i%3%channels]); max(g-int(w), int(w)-g) > tolerance {
			t.Fatalf("channel %d of texel %d is %d, not %d", i%3, i/3, g, w)
		}
	}
}

func TestCorpusAgainstLibtiff(t *testing.T) {
	for _, path := range corpus.Files(t, "more/tiff/*") {
		t.Run(filepath.Base(path), func(t *testing.T) { checkColours(t, path, 0) })
	}
}

func TestAgainstLibtiff(t *testing.T) {
	dir := t.TempDir()
	run := func(line string) {
		words := strings.Fields(line)
		codectest.Peer(t, dir, words[0], words[1:]...)
	}
	run("convert rose: -resize 75x53! -depth 8 -write rgb.tif ( +clone -colorspace Gray -write grey.tif +delete ) -colorspace CMYK cmyk.tif")
	// libtiff cuts off where we round, in CMYK and YCbCr.
	for line, tolerance := range map[string]int{
		"tiffcp -8 -c lzw:2 rgb.tif": 0, "tiffcp -8 -B -t -w 32 -l 16 -c zip rgb.tif": 0,
		"tiffcp -c jpeg -r 16 rgb.tif": 0, "tiffcp -c jpeg:r -r 16 rgb.tif": 0, "tiffcp -c jpeg -t -w 32 -l 32 rgb.tif": 0,
		"tiffcp -c jpeg:r -p separate -r 16 rgb.tif": 0, "tiffcp -c jpeg -r 8 grey.tif": 0, "tiffcp -c jpeg:r -r 16 cmyk.tif": 1,
		"tiffcp -c lzw cmyk.tif": 1, "tiffcp -p separate cmyk.tif": 1, "tiffcp -t -w 16 -l 16 cmyk.tif": 1,
		"convert rgb.tif -colorspace YCbCr -compress LZW": 1,
	} {
		t.Run(line, func(t *testing.T) {
			run(line + " out.tif")
			checkColours(t, filepath.Join(dir, "out.tif"), tolerance)
		})
	}
	// No tool writes subsampled chroma outside JPEG, but libtiff reads it.
	for _, steps := range [][]uint32{{2, 2}, {2, 1}, {4, 2}} {
		noise := codectest.Contents(t, filepath.Join(dir, "rgb.tif"))[:1000]
		size := 12 / steps[0] * 6 / steps[1] * (steps[0]*steps[1] + 2)
		path := filepath.Join(dir, "subsampled.tif")
		data := file(fields{photometric: {6}, samples: {3}, width: {11}, height: {11}, rows: {6}, 530: steps}, noise[:size], noise[size:][:size])
		if err := os.WriteFile(path, build(data, uint32(0)), 0o600); err != nil {
			t.Fatal(err)
		}
		checkColours(t, path, 1)
	}
}
