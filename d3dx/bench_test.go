package d3dx_test

import (
	"fmt"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/texture"
)

// Benchmark reports megapixels of level 0 a second, on one thread.
func Benchmark(b *testing.B) {
	for _, size := range [][2]uint32{{64, 64}, {1000, 700}, {4096, 4096}} {
		w, h := size[0], size[1]
		one, dev := d3dx.Options{Threads: 1}, anyDevice()
		pixels := texture.NewSurface(d3dx.FormatA8R8G8B8.Pixel(), int(w), int(h), 1)
		pixels.Pix = noise(len(pixels.Pix))
		plain := ddsHeader{format: d3dx.FormatA8R8G8B8, width: w, height: h}.file(pixels.Pix)
		blocks := ddsHeader{format: d3dx.FormatDXT5, width: w, height: h, levels: uint32(texture.FullChain(int(w), int(h), 1))}.marked()
		tex, other := managed(texture.Flat, d3dx.FormatA8R8G8B8, w, h, 1, 0), managed(texture.Flat, d3dx.FormatA8R8G8B8, w, h, 1, 1)
		check(b, tex.Write(0, 0, pixels))
		create := func(file []byte, p params) func() error {
			p.Options = one
			return func() error {
				_, _, err := d3dx.CreateTextureFromFileInMemoryEx(dev, file, p)
				return err
			}
		}
		for _, c := range []struct {
			name string
			run  func() error
		}{
			{"Create", create(plain, params{})},
			{"CreateKeyed", create(plain, params{ColorKey: 0xFFFF00FF})},
			{"CreateR5G6B5", create(plain, params{Format: d3dx.FormatR5G6B5})},
			{"CreateDXT1", create(plain, params{Format: d3dx.FormatDXT1})},
			{"CreateUnchanged", create(blocks, params{Width: d3dx.FromFile, Height: d3dx.FromFile})},
			{"LoadSurface", func() error {
				return d3dx.LoadSurfaceFromMemory(d3dx.Level(other, 0, 0), pixels, d3dx.SurfaceParams{Options: one})
			}},
			{"LoadGlyph", func() error {
				glyph := rect(8, 8, 24, 24)
				return d3dx.LoadSurfaceFromMemory(d3dx.Level(other, 0, 0), pixels, d3dx.SurfaceParams{DestRect: glyph, SrcRect: glyph, Options: one})
			}},
			{"FilterTexture", func() error { return d3dx.FilterTexture(tex, nil, 0, 0, one) }},
			{"Fill", func() error {
				return d3dx.FillTexture(other, func(c, _ d3dx.Vector2) d3dx.Vector4 { return d3dx.Vector4{X: c.X, Y: c.Y, W: 1} }, one)
			}},
			{"NormalMap", func() error { return d3dx.ComputeNormalMap(other, tex, nil, 0, d3dx.ChannelLuminance, 4, one) }},
			{"SaveDDS", func() error {
				_, err := d3dx.SaveTextureToFileInMemory(d3dx.FileDDS, tex, nil, one)
				return err
			}},
		} {
			b.Run(fmt.Sprintf("%s/%dx%d", c.name, w, h), func(b *testing.B) {
				for b.Loop() {
					check(b, c.run())
				}
				b.ReportMetric(float64(w*h)*float64(b.N)/b.Elapsed().Seconds()/1e6, "MP/s")
			})
		}
	}
}
