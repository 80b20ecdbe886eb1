package compress_test

import (
	"flag"
	"fmt"
	"runtime"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/gpu/vulkan/compress"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var (
	side    = flag.Int("side", 4096, "the benchmark's picture is this many `texels` wide and high")
	adapter = flag.String("adapter", "", "the benchmark uses the adapter with this `index or name`")
)

// mosaic tiles a square with the corpus's photographs.
func mosaic(b *testing.B, format pixel.Format) texture.Surface {
	const tile = 256
	paths := corpus.Files(b, "photo/*.png")
	if format == pixel.RGBA16F {
		paths = corpus.Files(b, "hdr/directxtex/[mB]*.hdr")
	}
	var photos []texture.Surface
	for _, path := range paths {
		photos = append(photos, load(b, path, format, tile))
	}
	s, i := texture.NewSurface(format, *side, *side, 1), 0
	for y := 0; y < s.Height; y += tile {
		for x := 0; x < s.Width; x += tile {
			photo, width, height := photos[i%len(photos)], min(tile, s.Width-x), min(tile, s.Height-y)
			s.Box(x, y, 0, width, height, 1).CopyFrom(photo.Box(i*37%(photo.Width-tile+1), 0, 0, width, height, 1))
			i++
		}
	}
	return s
}

// inBands shares a surface among as many goroutines as there are cores.
func inBands(dst, src texture.Surface, texels int, do func(dst, src texture.Surface) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	block := dst.Format.Info().BlockHeight
	for y, rows := 0, max(texels/src.Width/block, 1)*block; y < src.Height; y += rows {
		band := func(s texture.Surface) texture.Surface { return s.Box(0, y, 0, s.Width, min(rows, s.Height-y), 1) }
		dst, src := band(dst), band(src)
		group.Go(func() error { return do(dst, src) })
	}
	return group.Wait()
}

// BenchmarkCompress gives megatexels a second from memory to memory: on the device with both copies,
// in the pipeline's bands, and on all cores. It fails if any block differs.
func BenchmarkCompress(b *testing.B) {
	c := openWith(b, vulkan.Options{Adapter: *adapter}, compress.Options{Exact: *exact})
	b.Logf("%s, with the forms %q", c.Name(), c.Corrected())
	names := map[recipe.Quality]string{recipe.Fast: "fast", recipe.Normal: "normal", recipe.Best: "best"}
	for _, format := range []pixel.Format{pixel.BC7, pixel.BC1, pixel.BC6H, pixel.ASTC4x4, pixel.ASTC(6, 6, false)} {
		src := mosaic(b, blocks.Texels(format))
		for _, quality := range qualities {
			b.Run(fmt.Sprint(format, "/", names[quality]), func(b *testing.B) {
				how := texture.Encoding{Quality: quality}
				var made []texture.Surface
				measure := func(name string, band int, do func(dst, src texture.Surface) error) {
					b.Run(name, func(b *testing.B) {
						dst := texture.NewSurface(format, src.Width, src.Height, 1)
						must(b, inBands(dst, src, band, do)) // compiles, and finds the pace
						for b.Loop() {
							must(b, inBands(dst, src, band, do))
						}
						b.ReportMetric(float64(b.N)*float64(src.Width*src.Height)/1e6/b.Elapsed().Seconds(), "MP/s")
						made = append(made, dst)
					})
				}
				measure("device", 2<<20, func(dst, src texture.Surface) error { return c.Compress(b.Context(), dst, src, how) })
				measure("cpu", 64<<10, func(dst, src texture.Surface) error { return blocks.CodecOf(format).Compress(dst, src, how) })
				if len(made) > 1 {
					if text := differences(made[0], made[len(made)-1]); text != "" {
						b.Error(text)
					}
				}
			})
		}
	}
}
