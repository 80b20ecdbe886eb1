package inspect_test

import (
	"context"
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/inspect"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func ExampleCompare() {
	a, _ := texture.New(texture.Desc{Format: pixel.R8, Width: 2, Height: 2})
	b := &texture.Texture{Desc: a.Desc, Data: []byte{51, 51, 51, 51}}
	result, _ := inspect.Compare(context.Background(), a, b, inspect.CompareOptions{})
	fmt.Printf("%s %.2f dB\n", result.All.Channels, result.All.PSNR)
	// Output: R 13.98 dB
}

func ExamplePreview() {
	t, _ := texture.New(texture.Desc{Format: pixel.BC7, Width: 64, Height: 64, Levels: 7})
	sheet, err := inspect.Preview(context.Background(), t, inspect.PreviewOptions{Title: "rock.dds"})
	fmt.Println(sheet.Bounds().Dx(), err)
	// Output: 1080 <nil>
}

// pair returns noise, and the same with less noise added.
func pair(width, height int) (a, b *texture.Texture) {
	desc := texture.Desc{Format: pixel.RGBA8, Width: width, Height: height}
	a, _ = texture.New(desc)
	b, _ = texture.New(desc)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range a.Data {
		a.Data[i] = byte(i/40%100 + random.IntN(60))
		b.Data[i] = a.Data[i] + byte(random.IntN(10+10*(i%4)))
	}
	return a, b
}

// plainSSIM is the formula of Wang and others, on one window of a channel.
func plainSSIM(a, b *texture.Texture, c, left, top, width, height int) float64 {
	var x, y, xx, yy, xy float64
	for i := range width * height {
		at, n := 4*((top+i/width)*a.Width+left+i%width)+c, float64(width*height)
		p, q := float64(a.Data[at])/255, float64(b.Data[at])/255
		x, y, xx, yy, xy = x+p/n, y+q/n, xx+p*p/n, yy+q*q/n, xy+p*q/n
	}
	return (2*x*y + 1e-4) * (2*(xy-x*y) + 9e-4) / ((x*x + y*y + 1e-4) * (xx - x*x + yy - y*y + 9e-4))
}

func TestCompareAgreesWithPlainArithmetic(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for _, size := range [][2]int{{1, 1}, {5, 30}, {8, 8}, {77, 130}, {22, 263}} {
			width, height := size[0], size[1]
			a, b := pair(width, height)
			result, err := inspect.Compare(t.Context(), a, b, inspect.CompareOptions{})
			if err != nil || len(result.Channels) != 4 {
				t.Fatal(result, err)
			}
			for c, got := range result.Channels {
				var squares, worst, ssim, windows float64
				for i := c; i < len(a.Data); i += 4 {
					gap := float64(b.Data[i]-a.Data[i]) / 255
					squares, worst = squares+gap*gap, max(worst, gap)
				}
				for top := 0; top+8 <= height; top += 4 {
					for left := 0; left+8 <= width; left += 4 {
						ssim, windows = ssim+plainSSIM(a, b, c, left, top, 8, 8), windows+1
					}
				}
				if windows == 0 {
					ssim, windows = plainSSIM(a, b, c, 0, 0, width, height), 1
				}
				psnr := 10 * math.Log10(float64(width*height)/squares)
				if math.Abs(got.PSNR-psnr) > 1e-3 || !(math.Abs(got.SSIM-ssim/windows) < 1e-4) || math.Abs(got.MaxError-worst) > 1e-6 {
					t.Errorf("%v: got %+v, want %v dB, %v, %v", size, got, psnr, ssim/windows, worst)
				}
			}
		}
	})
}

func TestAConversionThatLooksTheSameScoresWell(t *testing.T) {
	a, _ := pair(16, 16)
	for format, channels := range map[pixel.Format]string{pixel.RGBA32F: "RGB", pixel.RGBA16S: "RGB", pixel.RG8: "RG"} {
		b, err := texkiln.Convert(t.Context(), a, texkiln.Options{Format: format})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := inspect.Compare(t.Context(), a, b, inspect.CompareOptions{}); err != nil || got.Color.PSNR < 60 || got.Color.Channels != channels {
			t.Errorf("%v: %+v, %v", format, got.Color, err)
		}
	}
}

func TestPreviewShowsEveryLevelAndFace(t *testing.T) {
	for _, desc := range []texture.Desc{
		{Shape: texture.Cube, Width: 600, Height: 600, Levels: 10}, {Shape: texture.Volume, Width: 5, Height: 3, Depth: 9, Levels: 4},
		{Width: 4000, Height: 1, Levels: 12, Items: 3},
	} {
		desc.Format = pixel.RGBA8
		tex, _ := texture.New(desc)
		missing := map[color.RGBA]bool{}
		for i := range tex.Items * tex.Depth {
			for level := range tex.Levels {
				if i > 0 && level > 0 {
					break
				}
				c, s := color.RGBA{200, uint8(20 * i), uint8(20 * level), 255}, tex.Surface(i/tex.Depth, level).Slice(i%tex.Depth)
				for at := 0; at < s.SlicePitch; at += 4 {
					copy(s.Pix[at:], []byte{c.R, c.G, c.B, c.A})
				}
				missing[c] = true
			}
		}
		sheet, err := inspect.Preview(t.Context(), tex, inspect.PreviewOptions{})
		if err != nil {
			t.Fatal(err)
		}
		for p := sheet.Pix; len(p) > 0; p = p[4:] {
			if p[0] == 200 {
				delete(missing, color.RGBA{p[0], p[1], p[2], p[3]})
			}
		}
		if len(missing) > 0 {
			t.Errorf("%v: the sheet lacks %v", tex.Desc, missing)
		}
	}
}

func TestEveryFormat(t *testing.T) {
	for _, format := range pixel.Formats() {
		tex, _ := texture.New(texture.Desc{Format: format, Width: 601, Height: 5})
		_, _ = rand.NewChaCha8([32]byte{}).Read(tex.Data)
		got, err := inspect.Compare(t.Context(), tex, tex, inspect.CompareOptions{DifferenceGain: 1})
		if err != nil || !math.IsInf(got.All.PSNR, 1) || got.All.SSIM != 1 {
			t.Errorf("%v against itself: %+v, %v", format, got.All, err)
		}
		if _, err := inspect.Preview(t.Context(), tex, inspect.PreviewOptions{}); err != nil {
			t.Errorf("%v: %v", format, err)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	x, y := pair(2048, 2048)
	for b.Loop() {
		_, _ = inspect.Compare(b.Context(), x, y, inspect.CompareOptions{Threads: 1})
	}
	b.ReportMetric(2048*2048e-6*float64(b.N)/b.Elapsed().Seconds(), "MP/s")
}

func TestCompareGivesNoScoreToAStencil(t *testing.T) {
	desc := texture.Desc{Format: pixel.D24S8, Width: 1, Height: 1, Depth: 1, Items: 1, Levels: 1}
	a, b := &texture.Texture{Desc: desc, Data: []byte{1, 2, 3, 4}}, &texture.Texture{Desc: desc, Data: []byte{1, 2, 3, 5}}
	if got, err := inspect.Compare(t.Context(), a, b, inspect.CompareOptions{}); err != nil || got.All.Channels != "R" {
		t.Errorf("got a score for %s, %v", got.All.Channels, err)
	}
}

func TestCompareCountsEveryElementOfALongArray(t *testing.T) {
	desc := texture.Desc{Format: pixel.R8, Width: 1, Height: 1, Items: 2500}
	a, _ := texture.New(desc)
	b, _ := texture.New(desc)
	b.Data[1024], b.Data[2499] = 255, 255
	got, err := inspect.Compare(t.Context(), a, b, inspect.CompareOptions{})
	if want := 10 * math.Log10(2500.0/2); err != nil || math.Abs(got.All.PSNR-want) > 1e-4 {
		t.Errorf("got %v dB, %v; want %v", got.All.PSNR, err, want)
	}
}
