package normalmap

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

func noise(format pixel.Format, width, height, depth int) texture.Surface {
	s := texture.NewSurface(format, width, height, depth)
	_, _ = rand.NewChaCha8([32]byte{}).Read(s.Pix)
	return s
}

func compute(t *testing.T, format pixel.Format, src texture.Surface, opts Options) texture.Surface {
	t.Helper()
	dst := texture.NewSurface(format, src.Width, src.Height, src.Depth)
	if err := Compute(t.Context(), dst, src, opts); err != nil {
		t.Fatal(err)
	}
	return dst
}

// plainNormal is the definition, for RGBA8 heights.
func plainNormal(src texture.Surface, x, y, z int, o Options) [4]float64 {
	weights := [...][4]float64{{1}, {1: 1}, {2: 1}, {3: 1}, {0.2125, 0.7154, 0.0721}}[o.Channel]
	height := func(dx, dy int) (h float64) {
		at, size := [2]int{x + dx, y + dy}, [2]int{src.Width, src.Height}
		for axis, n := range size {
			if o.Edges[axis] == recipe.Wrap {
				at[axis] = (at[axis] + n) % n
			}
			at[axis] = min(max(at[axis], 0), n-1)
		}
		for c, w := range weights {
			h += w * float64(src.Row(at[1], z)[4*at[0]+c]) / 255
		}
		return h * float64(o.Amplitude)
	}
	var dx, dy, rise float64
	for i := -1; i <= 1; i++ {
		dx += (height(-1, i) - height(1, i)) / 6
		dy += (height(i, -1) - height(i, 1)) / 6
		for j := -1; j <= 1 && o.Occlusion; j++ {
			rise += max(height(i, j)-height(0, 0), 0) / 8
		}
	}
	length := math.Sqrt(dx*dx + dy*dy + 1)
	if o.InvertSign {
		length = -length
	}
	return [4]float64{dx / length, dy / length, 1 / length, 1 - rise/math.Sqrt(1+rise*rise)}
}

func TestAgainstTheDefinition(t *testing.T) {
	for i, size := range [][3]int{{1, 1, 1}, {2, 3, 2}, {37, 130, 1}, {300, 65, 1}, {17, 64, 1}, {1, 70, 1}} {
		src := noise(pixel.RGBA8, size[0], size[1], size[2])
		opts := Options{
			Channel: Channel(i % 5), Amplitude: 3, Edges: [2]recipe.Edge{recipe.Edge(i % 3), recipe.Edge(i % 2)},
			InvertSign: i == 1, Occlusion: i%2 == 0, Threads: i % 3,
		}
		got := compute(t, pixel.RGBA32F, src, opts)
		for j := range size[0] * size[1] * size[2] {
			x, y, z := j%size[0], j/size[0]%size[1], j/size[0]/size[1]
			for c, want := range plainNormal(src, x, y, z, opts) {
				if v := math.Float32frombits(binary.LittleEndian.Uint32(got.Pix[16*j+4*c:])); math.Abs(float64(v)-want) > 1e-5 {
					t.Fatalf("%v, %+v: channel %d of (%d,%d,%d) is %v, want %v", size, opts, c, x, y, z, v, want)
				}
			}
		}
		cputest.EachPath(t, func(t *testing.T) {
			if !bytes.Equal(compute(t, pixel.RGBA32F, src, opts).Pix, got.Pix) {
				t.Errorf("%v differs from the best path", size)
			}
		})
	}
}

func TestBlocksGiveTheSameAsTheirTexels(t *testing.T) {
	blocks, texels := noise(pixel.BC3, 22, 135, 1), texture.NewSurface(pixel.RGBA8, 22, 135, 1)
	if err := pipeline.Blit(t.Context(), texels, blocks, pipeline.Pass{}, 1); err != nil {
		t.Fatal(err)
	}
	opts := Options{Channel: Green, Amplitude: 2, Edges: [2]recipe.Edge{recipe.Wrap, recipe.Wrap}}
	if !bytes.Equal(compute(t, pixel.RGBA8, blocks, opts).Pix, compute(t, pixel.RGBA8, texels, opts).Pix) {
		t.Error("they differ")
	}
}

func TestFlatGround(t *testing.T) {
	notNumbers := texture.NewSurface(pixel.R32F, 1, 1, 1)
	copy(notNumbers.Pix, []byte{0xFF, 0xFF, 0xFF, 0xFF})
	for format, want := range map[pixel.Format][]byte{pixel.RGBA8: {128, 128, 255, 255}, pixel.RGBA8S: {0, 0, 127, 127}, pixel.RG16F: {0, 0, 0, 0}} {
		for _, src := range []texture.Surface{noise(pixel.L8, 1, 1, 1), notNumbers} {
			for _, habits := range []pipeline.Habits{0, pipeline.AllHabits} {
				if got := compute(t, format, src, Options{Amplitude: 1, Pass: pipeline.Pass{Habits: habits}}).Pix; !bytes.Equal(got, want) {
					t.Errorf("%v to %v with habits %b is %v, want %v", src.Format, format, habits, got, want)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	dst := noise(pixel.RGBA8, 2, 2, 1)
	if err := Compute(t.Context(), dst, noise(pixel.L8, 2, 3, 1), Options{}); !errors.Is(err, texture.ErrInvalid) {
		t.Errorf("other sizes gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Compute(ctx, dst, noise(pixel.L8, 2, 2, 1), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled context gave %v", err)
	}
}

func TestKernelsStayInBounds(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for width := 1; width <= 130; width++ {
			pitch := 4 * (width + 2)
			texels, row, h := cputest.Guarded[byte](t, 16*width), cputest.Guarded[byte](t, 4*width), cputest.Guarded[byte](t, 3*pitch)
			normals(texels, h, pitch, h[4:], pitch, h[8:], pitch, 1, 1, 0, width)
			occludedNormals(texels, h, pitch, h[4:], pitch, h[8:], pitch, 1, 1, 0, width)
			luminance(row, texels, width)
			pickChannel(row, texels, uint32(Blue), width)
			if z := math.Float32frombits(binary.LittleEndian.Uint32(row[4*width-4:])); z != 1 {
				t.Fatalf("the last normal of %d on flat ground has z = %v", width, z)
			}
		}
	})
}

func BenchmarkCompute(b *testing.B) {
	for _, size := range [][2]int{{64, 64}, {1000, 700}, {4096, 4096}} {
		for _, format := range []pixel.Format{pixel.L8, pixel.RGBA8} {
			b.Run(fmt.Sprintf("%dx%d/%v", size[0], size[1], format), func(b *testing.B) {
				src, dst := noise(format, size[0], size[1], 1), noise(pixel.RGBA8, size[0], size[1], 1)
				for b.Loop() {
					if err := Compute(b.Context(), dst, src, Options{Channel: Luminance, Amplitude: 4, Threads: 1}); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(size[0]*size[1]*b.N)/b.Elapsed().Seconds()/1e6, "MP/s")
			})
		}
	}
}
