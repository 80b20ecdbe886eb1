package astc_test

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// open returns a file's first picture, as it is stored or with its values in another format.
func open(t *testing.T, path string, format pixel.Format) texture.Surface {
	t.Helper()
	file, err := texkiln.Open(path)
	if err == nil && format != pixel.Unknown {
		file, err = texkiln.Convert(context.Background(), file, texkiln.Options{Format: format, MipLevels: 1, Kind: texkiln.Data})
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Surface(0, 0)
}

func TestCorpusDecodes(t *testing.T) {
	references, _ := filepath.Glob(filepath.Join(corpus.Dir(t), "more", "*", "*[aA][sS][tT][cC]*.want.*"))
	checked := 0
	for _, reference := range references {
		path, _, _ := strings.Cut(reference, ".want")
		if name := strings.ToLower(filepath.Base(path)); strings.Contains(name, "uastc") || strings.HasPrefix(name, "astcenc_") && filepath.Ext(name) != ".astc" {
			continue
		}
		blocks := open(t, path, pixel.Unknown)
		got, want := decode(t, blocks), open(t, reference, astc.Texels(blocks.Format))
		// The references of linear files were rounded by way of half floats, and a PFM has no alpha.
		tolerance := 1
		if blocks.Format.IsFloat() || blocks.Format.Info().SRGB {
			tolerance = 0
		}
		for at := range want.Pix {
			if d := int(got.Pix[at]) - int(want.Pix[at]); (d > tolerance || d < -tolerance) && (!blocks.Format.IsFloat() || at%8 < 6) {
				t.Errorf("%s: %s: got %#x, want %#x", path, blockAt(blocks, at), got.Pix[at], want.Pix[at])
				break
			}
		}
		checked++
	}
	if checked < 18 {
		t.Errorf("checked only %d files", checked)
	}
}

// The floors are what astcenc 5.6 reaches at -fastest and -medium.
func TestCorpusQuality(t *testing.T) {
	type floor struct {
		format   pixel.Format
		quality  astc.Quality
		decibels float64
	}
	for _, set := range []struct {
		name     string
		channels []int
		floors   []floor
	}{
		{"photo", []int{0, 1, 2}, []floor{
			{pixel.ASTC4x4, astc.Fast, 43.66}, {pixel.ASTC6x6, astc.Fast, 36.69},
			{pixel.ASTC4x4, astc.Normal, 44.73}, {pixel.ASTC8x8, astc.Normal, 33.46},
		}},
		{"alpha", []int{0, 1, 2, 3}, []floor{{pixel.ASTC8x8, astc.Fast, 31.90}, {pixel.ASTC4x4, astc.Normal, 41.20}}},
		{"normal", []int{0, 3}, []floor{{pixel.ASTC4x4, astc.Fast, 40.82}, {pixel.ASTC6x6, astc.Normal, 35.94}}},
	} {
		paths, means := corpus.Files(t, set.name+"/*.png"), make([]float64, len(set.floors))
		for _, path := range paths {
			src := open(t, path, pixel.RGBA8)
			if set.name == "normal" {
				for texel := range slices.Chunk(src.Pix, 4) {
					texel[1], texel[2], texel[3] = texel[0], texel[0], texel[1]
				}
			}
			for i, f := range set.floors {
				means[i] += psnr(src, decode(t, encode(t, f.format, src, f.quality)), set.channels) / float64(len(paths))
			}
		}
		for i, f := range set.floors {
			if t.Logf("%s, %v %v: %.2f dB", set.name, f.format, f.quality, means[i]); means[i] < f.decibels {
				t.Errorf("that is under %.2f", f.decibels)
			}
		}
	}
}

func psnr(a, b texture.Surface, channels []int) float64 {
	squares := int64(0)
	for at := 0; at < len(a.Pix); at += 4 {
		for _, c := range channels {
			d := int64(a.Pix[at+c]) - int64(b.Pix[at+c])
			squares += d * d
		}
	}
	return 10 * math.Log10(255*255*float64(a.Width*a.Height*len(channels))/float64(squares))
}
