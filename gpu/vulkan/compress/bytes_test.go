package compress_test

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/gpu/vulkan/compress"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var (
	all   = flag.Int("all", 0, "compare every format and encoding, on this many `rows` of the corpus's pictures too")
	exact = flag.Bool("exact", false, "use Options.Exact")
)

var bcFormats = []pixel.Format{pixel.BC1, pixel.BC2, pixel.BC3, pixel.BC4, pixel.BC4S, pixel.BC5, pixel.BC5S, pixel.BC6H, pixel.BC6HS, pixel.BC7}

// checkEncodings tries every quality, with each setting that a format heeds.
func checkEncodings(t *testing.T, c *compress.Compressor, format pixel.Format, src texture.Surface) {
	t.Helper()
	for _, quality := range qualities {
		checkBytes(t, c, format, src, texture.Encoding{Quality: quality})
		if src.Format == pixel.RGBA8 {
			checkBytes(t, c, format, src, texture.Encoding{Quality: quality, ExactAlpha: true, Weights: recipe.Weights{3, 6, 1}, AlphaWeight: 3})
		}
	}
	if src.Format == pixel.RGBA8 {
		src.Format = pixel.RGBX8
		checkBytes(t, c, format, src, texture.Encoding{ExactAlpha: true})
	}
}

func TestBCHasTheCPUsBytes(t *testing.T) {
	c := open(t)
	t.Logf("%s needs %q", c.Name(), c.Corrected())
	for _, format := range bcFormats {
		if testing.Short() && format != pixel.BC4 {
			continue
		}
		t.Run(format.String(), func(t *testing.T) { checkEncodings(t, c, format, picture(blocks.Texels(format), 83, 46, patchKinds)) })
	}
}

// Compiling is what takes time, and each kind of block has kernels of its own.
func TestASTCHasTheCPUsBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles for seconds")
	}
	c := open(t)
	checkBytes(t, c, pixel.ASTC4x4, picture(pixel.RGBA8, 83, 46, patchKinds), texture.Encoding{Quality: recipe.Best, ExactAlpha: true})
	checkBytes(t, c, pixel.ASTC(6, 5, false).WithSRGB(true), picture(pixel.RGBX8, 83, 46, patchKinds), texture.Encoding{})
}

// load returns the middle rows of a picture of the corpus.
func load(t testing.TB, path string, format pixel.Format, rows int) texture.Surface {
	t.Helper()
	loaded, err := texkiln.Load(t.Context(), path, texkiln.Options{Format: format, MipLevels: 1})
	must(t, err)
	s := loaded.Surface(0, 0)
	rows = min(rows, s.Height)
	return s.Box(0, (s.Height-rows)/2, 0, s.Width, rows, 1)
}

func TestEverythingHasTheCPUsBytes(t *testing.T) {
	if *all == 0 {
		t.Skip("takes minutes; -all turns it on")
	}
	c, formats := open(t), bcFormats
	for format := pixel.ASTC4x4; format.IsASTC(); format++ {
		if compress.Takes(format) {
			formats = append(formats, format)
		}
	}
	for _, format := range formats {
		t.Run(format.String(), func(t *testing.T) {
			texels := blocks.Texels(format)
			checkEncodings(t, c, format, picture(texels, 203, 70, patchKinds))
			names := []string{
				"alpha/stklib_conifer_a_low.png", "alpha/page-29-features-arizona.png", "photo/kodim23.png", "normal/stktex_generic_cobbleStoneA_Normal.png",
			}
			if texels == pixel.RGBA16F {
				names = []string{"hdr/directxtex/memorial.hdr", "hdr/directxtex/BigTree.hdr", "more/exr/exrimg_AllHalfValues.exr"}
			}
			for _, name := range names {
				checkEncodings(t, c, format, load(t, filepath.Join(corpus.Dir(t), name), texels, *all))
			}
		})
	}
}
