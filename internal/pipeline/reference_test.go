package pipeline

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

func noisy(s texture.Surface, seed byte) texture.Surface {
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(s.Pix)
	return s
}

// plainWeights gives destination texel i's weight for each source texel, from the
// definition of the filter, by brute force.
func plainWeights(filter resample.Filter, edge recipe.Edge, from, to, i int) []float64 {
	scale := float64(from) / float64(to)
	center := (float64(i) + 0.5) * scale
	sinc := func(t float64) float64 { return math.Sin(math.Pi*t+1e-30) / (math.Pi*t + 1e-30) }
	weights, total := make([]float64, from), 0.0
	for j := int(center - 3*scale - 5); j < int(center+3*scale+5); j++ {
		d := float64(j) + 0.5 - center
		t, w := math.Abs(d)/max(scale, 1), 0.0
		switch {
		case filter == resample.Nearest && j == (2*i+1)*from/(2*to):
			w = 1
		case filter == resample.Linear:
			w = max(1-math.Abs(d), 0)
		case filter == resample.Area:
			w = max(min(float64(j+1), center+scale/2)-max(float64(j), center-scale/2), 0)
		case filter == resample.Triangle && math.Abs(d) < scale/2+1:
			// Integrate the tent over the part of it that the destination texel covers.
			from, to := max(d-scale/2, -1), min(d+scale/2, 1)
			for step := range 400 {
				w += (1 - math.Abs(from+(float64(step)+0.5)/400*(to-from))) * (to - from)
			}
		case filter == resample.CatmullRom && t < 1:
			w = 1.5*t*t*t - 2.5*t*t + 1
		case filter == resample.CatmullRom && t < 2:
			w = -0.5*t*t*t + 2.5*t*t - 4*t + 2
		case filter == resample.Mitchell && t < 1:
			w = 7*t*t*t - 12*t*t + 16.0/3
		case filter == resample.Mitchell && t < 2:
			w = -7.0/3*t*t*t + 12*t*t - 20*t + 32.0/3
		case filter == resample.Lagrange && math.Abs(d) < 2:
			w = 1
			for first, k := int(math.Floor(center-0.5))-1, 0; k < 4; k++ {
				if first+k != j {
					w *= (center - 0.5 - float64(first+k)) / float64(j-first-k)
				}
			}
		case filter == resample.Lanczos && t < 3:
			w = sinc(t) * sinc(t/3)
		case filter == resample.Kaiser && t < 3:
			// Bessel's I0(x) is the mean of cosh(x cos a) over a half turn.
			for step := range 32 {
				w += sinc(t) * math.Cosh(4*math.Sqrt(1-t*t/9)*math.Cos((float64(step)+0.5)*math.Pi/32))
			}
		}
		at := j
		for edge != recipe.Clamp && (at < 0 || at >= from) {
			switch {
			case edge == recipe.Wrap:
				at = (at + 8*from) % from
			case at < 0:
				at = -1 - at
			default:
				at = 2*from - 1 - at
			}
		}
		weights[min(max(at, 0), from-1)] += w
		total += w
	}
	for j := range weights {
		weights[j] /= total
	}
	return weights
}

// plainResize filters four-channel texels along one axis after another.
func plainResize(values []float64, from, to [3]int, pass Pass) []float64 {
	stride := 4
	for axis := range from {
		if from[axis] != to[axis] {
			out := make([]float64, len(values)/from[axis]*to[axis])
			for i := range to[axis] {
				for j, w := range plainWeights(pass.Filter, pass.Edges[axis], from[axis], to[axis], i) {
					for line := 0; w != 0 && line < len(values)/from[axis]; line++ {
						outer, inner := line/stride, line%stride
						out[(outer*to[axis]+i)*stride+inner] += w * values[(outer*from[axis]+j)*stride+inner]
					}
				}
			}
			values = out
		}
		stride *= to[axis]
	}
	return values
}

func TestFiltersMatchTheirDefinitions(t *testing.T) {
	filters := []resample.Filter{
		resample.Nearest, resample.Linear, resample.Triangle, resample.Area,
		resample.Mitchell, resample.CatmullRom, resample.Lanczos, resample.Kaiser, resample.Lagrange,
	}
	for seed := range 240 {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		size := func() [3]int { return [3]int{1 + r.IntN(140)>>r.IntN(4), 1 + r.IntN(40)>>r.IntN(4), 1 + r.IntN(3)} }
		from, to := size(), size()
		switch seed % 15 {
		case 0, 1: // rows that are filtered a window at a time
			from, to = [3]int{800 + r.IntN(900), 2, 1}, [3]int{5 + r.IntN(1200)>>r.IntN(6), 1 + r.IntN(3), 1}
		case 2: // more taps than the ring holds
			from, to = [3]int{3, 400, 1}, [3]int{1 + r.IntN(4), 1 + r.IntN(3), 1}
		case 3: // one axis shrinks and another grows, each by much
			from, to = [3]int{1 + r.IntN(2), 1 + r.IntN(2), 1}, [3]int{1 + r.IntN(2), 1 + r.IntN(2), 1}
			shrinks := r.IntN(3)
			from[shrinks], to[(shrinks+1+r.IntN(2))%3] = 70+r.IntN(100), 70+r.IntN(100)
		}
		pass := Pass{Filter: filters[seed%len(filters)]}
		for i := range pass.Edges {
			pass.Edges[i] = recipe.Edge(r.IntN(3))
		}
		// Four bytes are blended as they are, and sixteen bits are unpacked first.
		format := []pixel.Format{pixel.RGBA8, pixel.RGBA16}[r.IntN(2)]
		src := noisy(texture.NewSurface(format, from[0], from[1], from[2]), byte(seed))
		values := make([]float64, 4*from[0]*from[1]*from[2])
		for i := range values {
			if values[i] = float64(src.Pix[i]) / 255; format == pixel.RGBA16 {
				values[i] = float64(binary.LittleEndian.Uint16(src.Pix[2*i:])) / 65535
			}
		}
		want := plainResize(values, from, to, pass)

		var first []byte
		cputest.EachPath(t, func(t *testing.T) {
			dst := texture.NewSurface(pixel.RGBA32F, to[0], to[1], to[2])
			if err := Blit(t.Context(), dst, src, pass, 1); err != nil {
				t.Fatal(err)
			}
			for i, want := range want {
				if got := math.Float32frombits(binary.LittleEndian.Uint32(dst.Pix[4*i:])); !(math.Abs(float64(got)-want) < 1e-4) {
					t.Fatalf("%v %v to %v, filter %d, edges %v: value %d is %v, want %v", format, from, to, pass.Filter, pass.Edges, i, got, want)
				}
			}
			if first == nil {
				first = dst.Pix
			}
			if !bytes.Equal(first, dst.Pix) {
				t.Errorf("%v to %v, filter %d: the bytes differ from the first path's", from, to, pass.Filter)
			}
		})
	}
}

func TestHalvingRoundsTiesEvenlyUnlessD3DX(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		const most = 130
		in, out := cputest.Guarded[byte](t, 2*(8*most+3)), cputest.Guarded[byte](t, 4*most)
		noisy(texture.Surface{Pix: in}, 0)
		for width := 1; width <= most; width++ {
			pitch := 8*width + 3
			src := texture.Surface{Format: pixel.BGRA8, Width: 2 * width, Height: 2, Depth: 1, Pitch: pitch, Pix: in[len(in)-pitch-8*width:]}
			dst := texture.Surface{Format: pixel.BGRA8, Width: width, Height: 1, Depth: 1, Pitch: 4 * width, Pix: out[len(out)-4*width:]}
			for habits, round := range map[Habits]func(float64) float64{0: math.RoundToEven, RoundTiesUp: math.Round} {
				if err := Blit(t.Context(), dst, src, Pass{Habits: habits, Filter: resample.Box}, 1); err != nil {
					t.Fatal(err)
				}
				for i, got := range dst.Pix {
					p := src.Pix[i/4*8+i%4:]
					if want := round(float64(int(p[0])+int(p[4])+int(p[pitch])+int(p[pitch+4])) / 4); float64(got) != want {
						t.Fatalf("width %d, habits %b: byte %d is %d, want %v", width, habits, i, got, want)
					}
				}
			}
			// The general filter reads and writes within the slices too.
			if err := Blit(t.Context(), dst, src, Pass{Filter: resample.Lanczos}, 1); err != nil {
				t.Fatal(err)
			}
		}
	})
}
