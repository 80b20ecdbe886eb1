package ibl_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/ibl"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

type vector [3]float64

func dot(a, b vector) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func unit(v vector) vector {
	n := math.Sqrt(dot(v, v))
	return vector{v[0] / n, v[1] / n, v[2] / n}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// onCube is table 8.19 of OpenGL 4.6, turned round.
func onCube(face, x, y, edge int) vector {
	s, t := (2*float64(x)+1)/float64(edge)-1, (2*float64(y)+1)/float64(edge)-1
	return [6]vector{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}[face]
}

// A light is one texel of a source.
type light struct {
	direction, colour vector
	area              float64
}

// paint returns a panorama as the glTF sample viewer reads one, or a cube, and its texels.
func paint(shape texture.Shape, width int, sky func(vector) vector) (*texture.Texture, []light) {
	d := texture.Desc{Format: pixel.RGBA32F, Shape: shape, Width: width, Height: width}
	if shape == texture.Flat {
		d.Height /= 2
	}
	t := must(texture.New(d))
	var lights []light
	for i := range len(t.Data) / 16 {
		x, y := i%width, i/width
		var l light
		if shape == texture.Flat {
			turn, fall := (float64(x)+0.5)/float64(width)*2*math.Pi-math.Pi, (float64(y)+0.5)/float64(d.Height)*math.Pi
			l.direction = vector{math.Cos(turn) * math.Sin(fall), math.Cos(fall), math.Sin(turn) * math.Sin(fall)}
			l.area = math.Sin(fall)
		} else {
			v := onCube(y/width, x, y%width, width)
			l.direction, l.area = unit(v), math.Pow(dot(v, v), -1.5)
		}
		l.colour = sky(l.direction)
		copy(alloc.Floats(t.Data)[4*i:], []float32{float32(l.colour[0]), float32(l.colour[1]), float32(l.colour[2]), 1})
		lights = append(lights, l)
	}
	return t, lights
}

// outdoors has stripes, a sharp horizon, and a sun of a few texels that gives most of the light.
func outdoors(d vector) vector {
	switch {
	case dot(d, unit(vector{1, 0.9, -0.4})) > 0.9998:
		return vector{50000, 40000, 20000}
	case d[1] > 0:
		return vector{0.2, 0.4 + 0.3*math.Sin(9*d[0]), 1}
	}
	return vector{0.1 + 0.1*d[2], 0.05, 0.02}
}

// bruteForce is the integral that the viewer samples.
func bruteForce(lights []light, normal vector, roughness float64) (mean vector) {
	alpha, total := roughness*roughness, 0.0
	for _, l := range lights {
		if cos := dot(normal, l.direction); cos > 0 {
			half := vector{normal[0] + l.direction[0], normal[1] + l.direction[1], normal[2] + l.direction[2]}
			root := dot(normal, half)*dot(normal, half)/dot(half, half)*(alpha*alpha-1) + 1
			weight := alpha * alpha / (math.Pi * root * root) * cos * l.area
			mean, total = vector{mean[0] + weight*l.colour[0], mean[1] + weight*l.colour[1], mean[2] + weight*l.colour[2]}, total+weight
		}
	}
	return vector{mean[0] / total, mean[1] / total, mean[2] / total}
}

// worst returns the largest relative error among so many texels of a level.
func worst(t *texture.Texture, level, count int, want func(normal vector) vector) (most float64) {
	edge, _, _ := t.Size(level)
	for i := range count {
		at := i * 7919 % (edge * edge)
		got := alloc.Floats(t.Surface(i%6, level).Pix)[4*at:]
		for c, w := range want(unit(onCube(i%6, at%edge, at/edge, edge))) {
			most = max(most, math.Abs(float64(got[c])/w-1))
		}
	}
	return most
}

func TestAgainstBruteForce(t *testing.T) {
	for shape, width := range map[texture.Shape]int{texture.Flat: 400, texture.Cube: 112} {
		source, lights := paint(shape, width, outdoors)
		e := must(ibl.New(t.Context(), source, ibl.Options{Size: 72, Levels: 5}))
		specular := must(e.Specular(t.Context()))
		for level := 1; level < 5; level++ {
			got := worst(specular, level, 48, func(n vector) vector { return bruteForce(lights, n, float64(level)/4) })
			if t.Logf("level %d from a %v: %.2f%%", level, shape, 100*got); !(got < 0.01) {
				t.Errorf("level %d from a %v is off by up to %.1f%%", level, shape, 100*got)
			}
		}
	}
}

// A sky that is linear in the direction keeps two thirds of its slope under the cosine.
func TestSlopes(t *testing.T) {
	sloped := func(share float64) func(vector) vector {
		return func(d vector) vector { return vector{2 + share*d[0], 2 + share*d[1], 2 + share*d[2]} }
	}
	panorama, _ := paint(texture.Flat, 202, sloped(1))
	small, _ := paint(texture.Cube, 12, sloped(1))
	for name, source := range map[string]*texture.Texture{
		"panorama": panorama, "cube": small, "cross": must(assemble.Unfold(t.Context(), small, 0, 0, assemble.HorizontalCross, assemble.Options{})),
	} {
		e := must(ibl.New(t.Context(), source, ibl.Options{Size: 32}))
		if got := worst(must(e.Specular(t.Context())), 0, 6000, sloped(1)); !(got < 0.01) {
			t.Errorf("the mirror image of the %s is off by %.3f", name, got)
		}
		diffuse := must(e.Irradiance(t.Context(), 5))
		if got := worst(diffuse, 0, 150, sloped(2./3)); !(got < 0.002) {
			t.Errorf("the irradiance of the %s is off by %.3f", name, got)
		}
	}
	e := must(ibl.New(t.Context(), panorama, ibl.Options{Size: 16, LeftHanded: true}))
	if got := worst(must(e.Specular(t.Context())), 0, 600, func(d vector) vector { return sloped(1)(vector{d[2], d[1], d[0]}) }); !(got < 0.01) {
		t.Errorf("the left-handed cube is off by %.3f", got)
	}
}

// Nine harmonics hold a quadratic sky exactly.
func TestHarmonics(t *testing.T) {
	source, lights := paint(texture.Flat, 128, func(d vector) vector {
		return vector{3 + d[0] + d[1]*d[2], 3 - d[1] + d[0]*d[0] - d[0]*d[2], 3 + d[2] + 2*d[2]*d[2] + d[0]*d[1]}
	})
	h := must(ibl.New(t.Context(), source, ibl.Options{})).Harmonics()
	for i := range 24 {
		n := unit(onCube(i%6, i/6, i%3, 4))
		for c, want := range bruteForce(lights, n, 1) {
			var got float64
			for j, y := range ibl.Basis(n[0], n[1], n[2]) {
				got += h[j][c] * y
			}
			if !(math.Abs(got-want) < 0.005) {
				t.Errorf("channel %d towards %v is %v, not %v", c, n, got, want)
			}
		}
	}
}

// TestBRDF integrates over the directions of the light, where the table goes by half vectors.
func TestBRDF(t *testing.T) {
	const size, steps = 8, 300
	table := alloc.Floats(must(ibl.BRDF(t.Context(), size, ibl.Options{})).Data)
	for _, at := range [][2]int{{7, 7}, {0, 7}, {3, 4}, {0, 4}, {6, 3}, {1, 3}} {
		cos, alphaSquared := (float64(at[0])+0.5)/size, math.Pow((float64(at[1])+0.5)/size, 4)
		view := vector{math.Sqrt(1 - cos*cos), 0, cos}
		var want [2]float64
		for i := range steps * steps {
			z, turn := (float64(i/steps)+0.5)/steps, (float64(i%steps)+0.5)/steps*math.Pi
			l := vector{math.Sqrt(1-z*z) * math.Cos(turn), math.Sqrt(1-z*z) * math.Sin(turn), z}
			half := unit(vector{view[0] + l[0], l[1], view[2] + l[2]})
			root := half[2]*half[2]*(alphaSquared-1) + 1
			distribution := alphaSquared / (math.Pi * root * root)
			visibility := 0.5 / (z*math.Sqrt(cos*cos*(1-alphaSquared)+alphaSquared) + cos*math.Sqrt(z*z*(1-alphaSquared)+alphaSquared))
			share, fresnel := distribution*visibility*z*2*math.Pi/(steps*steps), math.Pow(1-dot(view, half), 5)
			want[0], want[1] = want[0]+share*(1-fresnel), want[1]+share*fresnel
		}
		if got := table[2*(at[1]*size+at[0]):][:2]; !(math.Abs(float64(got[0])-want[0])+math.Abs(float64(got[1])-want[1]) < 0.002) {
			t.Errorf("texel %v is %v, not %v", at, got, want)
		}
	}
}

func TestSameBytesEverywhere(t *testing.T) {
	source, _ := paint(texture.Flat, 64, outdoors)
	run := func(threads int) []byte {
		opts := ibl.Options{Size: 36, Threads: threads}
		return append(must(must(ibl.New(t.Context(), source, opts)).Specular(t.Context())).Data, must(ibl.BRDF(t.Context(), 9, opts)).Data...)
	}
	want := run(1)
	cputest.EachPath(t, func(t *testing.T) {
		if !bytes.Equal(run(3), want) {
			t.Error("the bytes differ")
		}
	})
}

func TestBadLightSpoilsNothing(t *testing.T) {
	source, _ := paint(texture.Flat, 16, func(vector) vector { return vector{} })
	copy(alloc.Floats(source.Data)[200:], []float32{float32(math.NaN()), float32(math.Inf(1)), -5})
	specular := must(must(ibl.New(t.Context(), source, ibl.Options{Size: 4, Levels: 3})).Specular(t.Context()))
	if slices.ContainsFunc(alloc.Floats(specular.Data), func(v float32) bool { return !(v >= 0 && v <= 65504) }) {
		t.Errorf("got %v", alloc.Floats(specular.Data))
	}
}

func TestRefusals(t *testing.T) {
	for words, c := range map[string]struct {
		desc texture.Desc
		opts ibl.Options
	}{
		"not a cross":     {desc: texture.Desc{Width: 8, Height: 8}},
		"not one picture": {desc: texture.Desc{Width: 8, Height: 4, Items: 2}},
		"only 3 levels":   {texture.Desc{Width: 8, Height: 4}, ibl.Options{Size: 4, Levels: 4}},
		"limit":           {texture.Desc{Width: 8, Height: 4}, ibl.Options{Size: 30000}},
	} {
		c.desc.Format = pixel.RGBA8
		if _, err := ibl.New(t.Context(), must(texture.New(c.desc)), c.opts); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
