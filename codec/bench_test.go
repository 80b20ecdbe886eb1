package codec_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// BenchmarkFiles writes a picture in each plain kind of file, and reads it from disk.
func BenchmarkFiles(b *testing.B) {
	for _, kind := range []codec.Type{codec.BMP, codec.TGA, codec.PNM, codec.PFM, codec.HDR, codec.DDS, codec.KTX2} {
		tex := codectest.Random(b, texture.Desc{Format: codec.Nearest(kind, pixel.RGB8), Width: 1024, Height: 1024})
		path := filepath.Join(b.TempDir(), "picture")
		if err := os.WriteFile(path, encode(b, kind, tex, codec.WriteOptions{}), 0o600); err != nil {
			b.Fatal(err)
		}
		measure := func(name string, work func() error) {
			b.Run(name+"/"+kind.String(), func(b *testing.B) {
				for b.Loop() {
					if err := work(); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.N*tex.Width*tex.Height)/1e6/b.Elapsed().Seconds(), "MP/s")
			})
		}
		measure("write", func() error { return codec.Encode(io.Discard, kind, tex, codec.WriteOptions{}) })
		measure("read", func() error {
			_, _, err := load(b, path)
			return err
		})
	}
}
