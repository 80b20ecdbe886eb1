package jpeg

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(81, 1992)) }

var (
	full   = [2]int{1, 1}
	yuv420 = [][2]int{{2, 2}, full, full}
)

// naturalOrder is the place, row by row, of each coefficient in the file (T.81, figure A.6).
var naturalOrder = [blockSize]int{
	0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
	35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
}

func clampLevel(v float64) float64 { return min(max(v, 0), 255) }

// samples returns a component at the picture's size, by the definition of the
// transform (T.81, A.3.3) and with no rounding.
func (p *picture) samples(c int) func(x, y int) float64 {
	var basis [8][8]float64
	for u := range 8 {
		for x := range 8 {
			basis[u][x] = math.Cos(float64((2*x+1)*u)*math.Pi/16) / math.Sqrt(float64(8-4*min(u, 1)))
		}
	}
	width, height := p.size(c)
	plane := make([]float64, width*height)
	for i := range plane {
		x, y, sum := i%width, i/width, 128.0
		for k, v := range p.block(c, x/8, y/8) {
			sum += float64(v*p.quant[k]) * basis[naturalOrder[k]%8][x%8] * basis[naturalOrder[k]/8][y%8]
		}
		plane[i] = clampLevel(sum)
	}
	h, v := p.sampling[c][0], p.sampling[c][1]
	maxH, maxV := p.maxSampling()
	smooth := (h == maxH || 2*h == maxH && width > 2) && (v == maxV || 2*v == maxV)
	neighbours := func(i, factor, most, size int) (near, far int) {
		if near = i * factor / most; smooth && factor != most {
			return near, min(max(near-1+2*(i%2), 0), size-1)
		}
		return near, near
	}
	return func(x, y int) float64 {
		x0, x1 := neighbours(x, h, maxH, width)
		y0, y1 := neighbours(y, v, maxV, height)
		return (9*plane[y0*width+x0] + 3*plane[y0*width+x1] + 3*plane[y1*width+x0] + plane[y1*width+x1]) / 16
	}
}

// checkAgainstDefinition allows for one rounding in each stage.
func (p *picture) checkAgainstDefinition(t *testing.T, got *texture.Texture, model colourModel) {
	t.Helper()
	var components []func(x, y int) float64
	for c := range p.sampling {
		components = append(components, p.samples(c))
	}
	for i := range p.width * p.height {
		var s [4]float64
		for c, at := range components {
			s[c] = at(i%p.width, i/p.width)
		}
		want, tolerance := []float64{s[0], s[1], s[2], 255}, 1.3
		if model == yCbCr || model == ycck {
			cb, cr := s[1]-128, s[2]-128
			want, tolerance = []float64{s[0] + 1.402*cr, s[0] - 0.34414*cb - 0.71414*cr, s[0] + 1.772*cb, 255}, 3.5
		}
		for c := range 3 {
			if want[c] = clampLevel(want[c]); model == ycck {
				want[c] = 255 - want[c]
			}
			if model == cmyk || model == ycck {
				want[c], tolerance = want[c]*s[3]/255, 4
			}
		}
		for c, g := range got.Data[got.Format.Pitch(i):got.Format.Pitch(i+1)] {
			if math.Abs(float64(g)-want[c]) > tolerance || c == 3 && g != 255 {
				t.Fatalf("%v: channel %d of (%d, %d) is %d, want %.2f", got.Desc, c, i%p.width, i/p.width, g, want[c])
			}
		}
	}
}

func TestSamplingFactors(t *testing.T) {
	rng := seeded()
	factor := func() [2]int { return [2]int{1 + rng.IntN(4), 1 + rng.IntN(4)} }
	samplings := [][][2]int{{full}, {full, full, full}, yuv420, {{2, 1}, full, full}, {{1, 2}, full, full}, {{4, 1}, full, full}, {full, {2, 2}, {2, 2}}}
	for range 25 {
		samplings = append(samplings, [][2]int{factor(), factor(), factor()})
	}
	for _, sampling := range samplings {
		t.Run(fmt.Sprint(sampling), func(t *testing.T) {
			p := randomPicture(rng, 1+rng.IntN(150), 1+rng.IntN(110), sampling...)
			want, model := mustDecode(t, p.encode(p.baseline())), yCbCr
			if want.Format == pixel.L8 {
				model = grey
			}
			p.checkAgainstDefinition(t, want, model)
			for _, e := range []encoding{p.baseline(), p.planar(), p.progressive(1 + rng.IntN(62))} {
				for _, e.restart = range []int{0, 1 + rng.IntN(9)} {
					if got := mustDecode(t, p.encode(e)); !bytes.Equal(got.Data, want.Data) {
						t.Fatalf("frame type %x with restart interval %d differs from baseline", e.frame, e.restart)
					}
				}
			}
		})
	}
}

func TestEveryWidthOnEveryPath(t *testing.T) {
	rng := seeded()
	for width := 1; width <= 130; width++ {
		p := randomPicture(rng, width, 3, [][][2]int{yuv420, {{2, 2}, {2, 1}, {1, 2}}, {{3, 1}, full, full}}[width%3]...)
		file := p.encode(p.baseline())
		want := mustDecode(t, file)
		p.checkAgainstDefinition(t, want, yCbCr)
		cputest.EachPath(t, func(t *testing.T) {
			r, err := open(file, texture.ReadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			defer r.Close()
			got := cputest.Guarded[byte](t, len(want.Data))
			if err := r.ReadRows(t.Context(), 0, 0, 0, got); err != nil || !bytes.Equal(got, want.Data) {
				t.Fatalf("width %d differs (error %v)", width, err)
			}
		})
	}
}

// smoothAcross is the only kernel whose reads no wrapper checks.
func TestSmoothingStaysWithinAPlane(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for width := 1; width <= 130; width++ {
			src, dst := cputest.Guarded[byte](t, padded(width)/2+2), cputest.Guarded[byte](t, padded(width))
			copy(src, bytes.Repeat([]byte{200}, len(src)))
			smoothAcross(dst, src, src, 8, 7, ceilDiv(width, 8))
			if bytes.Count(dst[:width], []byte{200}) != width {
				t.Fatalf("a flat row of %d became %v", width, dst[:width])
			}
		}
	})
}

func TestKernelsStayWithinTheirRows(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		const maxWidth = 130
		in, out := cputest.Guarded[byte](t, 4*padded(maxWidth)), cputest.Guarded[byte](t, blockSize*padded(maxWidth))
		coefficients, quant := cputest.Guarded[int16](t, blockSize*padded(maxWidth)), cputest.Guarded[int16](t, blockSize)
		copy(in, bytes.Repeat([]byte{128}, len(in)))
		for n := 1; n <= maxWidth; n++ {
			for model := yCbCr; model <= ycck; model++ {
				src, dst := in[len(in)-n:], out[len(out)-4*n:]
				clear(dst)
				if model.convert(dst, &[maxComponents][]byte{src, src, src, src}, n); dst[4*n-1] != 255 {
					t.Fatalf("a row of %d in model %d ends with %d", n, model, dst[4*n-1])
				}
			}
			// The other kernels work on whole vectors, for which planes have room.
			lanes := ceilDiv(n, cpu.MaxLanes) * cpu.MaxLanes
			check := func(name string, size int, kernel func(dst []byte)) {
				dst := out[len(out)-size*lanes:]
				clear(dst)
				if kernel(dst); dst[min(size, blockEdge)*n-1] != 128 {
					t.Fatalf("%s of %d ends with %d", name, n, dst[min(size, blockEdge)*n-1])
				}
			}
			for times := 2; times <= 4; times++ {
				check("a repeated row", times, func(dst []byte) { repeat(times, dst, in[len(in)-lanes:], n) })
			}
			check("a smoothed row", 4, func(dst []byte) { smoothDown(dst, in[len(in)-4*lanes:], in[len(in)-4*lanes:], 1, n) })
			check("a row of blocks", blockSize, func(dst []byte) {
				inverseDCT(dst, blockEdge*lanes, coefficients[len(coefficients)-blockSize*lanes:], quant, n)
			})
		}
	})
}

func TestColourModels(t *testing.T) {
	adobe := func(transform byte) []byte {
		return segment(app14, 'A', 'd', 'o', 'b', 'e', 0, 100, 0, 0, 0, 0, transform)
	}
	jfif := segment(app0, []byte("JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00")...)
	for _, c := range []struct {
		name       string
		components int
		prefix     []byte
		want       colourModel
	}{
		{"Adobe RGB", 3, adobe(0), rgb},
		{"Adobe YCbCr", 3, adobe(1), yCbCr},
		{"JFIF beats Adobe", 3, append(adobe(0), jfif...), yCbCr},
		{"bare CMYK", 4, nil, cmyk},
		{"Adobe CMYK", 4, adobe(0), cmyk},
		{"Adobe YCCK", 4, adobe(2), ycck},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := randomPicture(seeded(), 37, 21, [][2]int{{2, 2}, full, full, {2, 2}}[:c.components]...)
			e := p.baseline()
			e.prefix = c.prefix
			cputest.EachPath(t, func(t *testing.T) { p.checkAgainstDefinition(t, mustDecode(t, p.encode(e)), c.want) })
		})
	}
}

// This also shows that the tests' own encoder follows the standard.
func TestAgainstTheStandardDecoder(t *testing.T) {
	p := randomPicture(seeded(), 301, 203, full, full, full)
	for _, e := range []encoding{p.baseline(), p.planar(), p.progressive(5)} {
		for _, e.restart = range []int{0, 7} {
			file := p.encode(e)
			if mean, worst := difference(t, mustDecode(t, file), file); mean > 0.3 || worst > 4 {
				t.Errorf("frame type %x differs by %.2f on average and %d at most", e.frame, mean, worst)
			}
		}
	}
}

// A flat picture has runs of thousands of empty blocks, and a block with every
// coefficient large has more correction bits than a cursor holds.
func TestLongRuns(t *testing.T) {
	p := randomPicture(seeded(), 2000, 1100, full)
	clear(p.blocks[0][9 : len(p.blocks[0])-9])
	for i := range 3 {
		for k := 1; k < blockSize; k++ {
			p.blocks[0][i][k] = int16(5 + k%3)
		}
		p.blocks[0][i][63-20*i] = 1
	}
	p.blocks[0][3] = p.blocks[0][0]
	p.blocks[0][3][63] = -7
	if !bytes.Equal(mustDecode(t, p.encode(p.progressive(9))).Data, mustDecode(t, p.encode(p.baseline())).Data) {
		t.Error("progressive differs from baseline")
	}
}
