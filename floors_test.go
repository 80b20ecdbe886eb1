package texkiln_test

import (
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/inspect"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Package bc holds the encoders to their peers' quality, which takes the corpus.
// These floors need only the repository's art. They are what the encoders have
// reached, less 0.01 to 0.02 dB, so a change that moves the pinned bytes cannot lose quality unseen.
func TestEncodersKeepTheirQuality(t *testing.T) {
	for _, c := range []struct {
		format             pixel.Format
		path               string
		fast, normal, best float64
	}{
		{pixel.BC1, bricks, 36.89, 37.27, 37.34},
		{pixel.BC2, leaf, 40.81, 41.25, 41.35},
		{pixel.BC3, leaf, 40.53, 41.16, 41.28},
		{pixel.BC4, heights, 39.07, 41.19, 41.58},
		{pixel.BC4S, heights, 39.11, 41.13, 41.51},
		{pixel.BC5, bricks, 45.63, 47.44, 47.76},
		{pixel.BC5S, bricks, 45.54, 47.14, 47.45},
		{pixel.BC6H, bricks, 39.43, 45.63, 46.23},
		{pixel.BC6HS, bricks, 39.41, 44.80, 45.46},
		{pixel.BC7, bricks, 47.66, 48.33, 49.23},
		{pixel.BC7, leaf, 42.99, 44.02, 45.12},
	} {
		src, err := texkiln.Load(t.Context(), c.path, texkiln.Options{Width: 200, MipLevels: 1, Kind: texkiln.Color})
		if err != nil {
			t.Fatal(err)
		}
		kind := texkiln.Auto
		if c.format == pixel.BC7 {
			kind = texkiln.Data // colour gives some of its accuracy for exact alpha
		}
		src.Notes = texture.Notes{}
		for _, q := range []struct {
			quality texkiln.Quality
			floor   float64
		}{{texkiln.Fast, c.fast}, {texkiln.Normal, c.normal}, {texkiln.Best, c.best}} {
			blocks := convert(t, src, texkiln.Options{Format: c.format, Quality: q.quality, MipLevels: 1, Kind: kind})
			got, err := inspect.Compare(t.Context(), src, blocks, inspect.CompareOptions{})
			if err != nil || !(got.All.PSNR >= q.floor) {
				t.Errorf("%s in %v at quality %v: %.3f dB is under %.2f (error: %v)", c.path, c.format, q.quality, got.All.PSNR, q.floor, err)
			}
		}
	}
}
