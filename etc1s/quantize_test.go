package etc1s_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/codec/ktx2"
	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

func fileSize(t *testing.T, blocks *texture.Texture) int {
	var file bytes.Buffer
	if err := ktx2.Encode(&file, blocks, ktx2.Options{}); err != nil {
		t.Fatal(err)
	}
	return file.Len()
}

func TestSizeAndQualityFallWithStrength(t *testing.T) {
	src := leaves(256, 192, false)
	alone := through(t, src, pixel.ETC1S, encode)
	lastSize, lastDecibels := fileSize(t, alone), psnr(src, decode(t, alone), 0, 2)+0.05
	for _, strength := range []float64{0, 1, 2, 4, 7, 10} {
		blocks := must(etc1s.Quantize(t.Context(), src, etc1s.Options{RDO: strength}))
		size, decibels := fileSize(t, blocks), psnr(src, decode(t, blocks), 0, 2)
		if size >= lastSize || decibels >= lastDecibels || decibels < lastDecibels-3 {
			t.Errorf("%v gives %.2f dB in %d bytes, after %.2f in %d", strength, decibels, size, lastDecibels, lastSize)
		}
		lastSize, lastDecibels = size, decibels
	}
}

func TestBytesDependOnNeitherPathNorThreads(t *testing.T) {
	src := leaves(130, 67, true)
	for _, quality := range []recipe.Quality{recipe.Fast, recipe.Normal, recipe.Best} {
		want := must(etc1s.Quantize(t.Context(), src, etc1s.Options{RDO: 1, Quality: quality, Threads: 1}))
		cputest.EachPath(t, func(t *testing.T) {
			if got := must(etc1s.Quantize(t.Context(), src, etc1s.Options{RDO: 1, Quality: quality, Threads: 3})); !bytes.Equal(got.Data, want.Data) {
				t.Errorf("%v differs", quality)
			}
		})
	}
}

func TestClearAndOpaqueStayExact(t *testing.T) {
	src := leaves(203, 150, true)
	for name, blocks := range map[string]*texture.Texture{
		"alone":    through(t, src, pixel.ETC1S, encode),
		"mildly":   must(etc1s.Quantize(t.Context(), src, etc1s.Options{})),
		"strongly": must(etc1s.Quantize(t.Context(), src, etc1s.Options{RDO: 10, Quality: recipe.Fast})),
	} {
		if n := changedExtremes(src, decode(t, blocks)); n > 0 {
			t.Errorf("%s, %d alphas change", name, n)
		}
	}
}

// This has more blocks than the sample, and wants more endpoints and selectors than a codebook holds.
func TestALargeNoisyPictureFitsTheCodebooks(t *testing.T) {
	src, rng := blank(pixel.RGBA8, 1024, 832), rand.New(rand.NewPCG(5, 6))
	for i := range src.Width * src.Height {
		x, y := i%src.Width, i/src.Width
		hue, grain := uint32(y/4*256+x/4)*0x9E3779B1, byte(rng.IntN(32))
		alpha := [...]byte{0, 255, byte(rng.IntN(2) * 255), byte(rng.IntN(2) * 255)}[y/4%4]
		copy(src.Data[4*i:], []byte{byte(hue>>8)%224 + grain, byte(hue>>16)%224 + grain, byte(hue>>24)%224 + grain, alpha})
	}
	blocks := must(etc1s.Quantize(t.Context(), src, etc1s.Options{Quality: recipe.Fast}))
	endpoints, selectors := map[[4]byte]bool{}, map[[4]byte]bool{}
	for at := 0; at < len(blocks.Data); at += 8 {
		endpoints[[4]byte(blocks.Data[at:])], selectors[[4]byte(blocks.Data[at+4:])] = true, true
	}
	if len(endpoints) > 16128 || len(selectors) > 16128 {
		t.Errorf("there are %d endpoints and %d selectors", len(endpoints), len(selectors))
	}
	got := decode(t, blocks)
	// To lose all of the grain would be 28.8 dB.
	if decibels := psnr(src, got, 0, 2); decibels < 10*math.Log10(255*255/85.0) {
		t.Errorf("colour has %.1f dB", decibels)
	}
	for i := 3; i < len(src.Data); i += 4 {
		if isPlain := i/4/src.Width/4%4 < 2; isPlain && got.Data[i] != src.Data[i] {
			t.Fatalf("a block whose alpha is %d has %d", src.Data[i], got.Data[i])
		}
	}
}

func TestQuantizeStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := etc1s.Quantize(ctx, leaves(64, 64, false), etc1s.Options{Progress: func(float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestQuantizeRefusesWhatItCannotDo(t *testing.T) {
	if _, err := etc1s.Quantize(t.Context(), blank(pixel.R8, 4, 4), etc1s.Options{}); !errors.Is(err, texture.ErrUnsupported) {
		t.Errorf("R8 gives %v", err)
	}
	if _, err := etc1s.Quantize(t.Context(), blank(pixel.RGBA8, 4, 4), etc1s.Options{RDO: math.NaN()}); !errors.Is(err, texture.ErrInvalid) {
		t.Errorf("NaN gives %v", err)
	}
}

func ExampleQuantize() {
	picture, _ := texture.New(texture.Desc{Format: pixel.RGBA8SRGB, Width: 64, Height: 64, Levels: 7})
	blocks, err := etc1s.Quantize(context.Background(), picture, etc1s.Options{RDO: 1})
	fmt.Println(blocks, err)
	// Output: 64x64 ETC1S-sRGB, 7 levels <nil>
}

func TestRequantizeRefusesMissingBlocks(t *testing.T) {
	src := &texture.Texture{Desc: texture.Desc{Format: pixel.ETC1S, Width: 8, Height: 8, Depth: 1, Items: 1, Levels: 1}, Data: make([]byte, 63)}
	if _, err := etc1s.Requantize(t.Context(), src, etc1s.Options{}); !errors.Is(err, texture.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
