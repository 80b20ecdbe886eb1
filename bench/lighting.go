//go:build linux && cgo

package main

import (
	"fmt"
	"math"
	"path/filepath"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/cube"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// lighting races cmgen, command against command. Each is judged at the roughness that it gives its own levels.
func lighting(r *report) {
	const name, levels = "GGX cube of 256 from 2048x1024", 5
	if !selected.MatchString(name) {
		return
	}
	r.table("Lighting", "All cores", "ms", "cmgen, ms", "Times cmgen (target)", "RMS error", "cmgen's")
	panorama := as(pixel.RGBA32F, sky(2048, 1024))
	for i := range 9 { // a sun of half a degree
		copy(alloc.Floats(panorama.Surface(0, 0).Row(300+i/3, 0))[4*(700+i%3):], []float32{60000, 50000, 40000})
	}
	in, out, theirs := saved("panorama.exr", as(pixel.RGBA16F, panorama)), filepath.Join(scratch, "lit.ktx2"), filepath.Join(scratch, "cmgen")
	seconds := race(
		command("ibl", in, "--left-handed", "-o", out, "--force").run,
		process{"cmgen", "--quiet", "--ibl-ld=" + theirs, "--size=256", "--format=exr", "--no-mirror", in}.ifInstalled())

	lit := as32(must(texkiln.Open(out)))
	ourError := lightingError(panorama, levels, func(level int) float64 { return float64(level) / (levels - 1) }, lit.Surface)
	if seconds[1] == 0 {
		r.row(unjudged, name, figure(1e3*seconds[0]), "not installed", "", figure(100*ourError)+"%", "")
		return
	}
	theirError := lightingError(panorama, levels, func(level int) float64 { return 1 - math.Sqrt(1-float64(level)/(levels-1)) }, func(face, level int) texture.Surface {
		file := fmt.Sprintf("m%d_%c%c.exr", level, "pn"[face%2], "xyz"[face/2])
		return as32(must(texkiln.Open(filepath.Join(theirs, "panorama", file)))).Surface(0, 0)
	})
	times := seconds[1] / seconds[0]
	r.row(judge(times >= 4 && ourError <= theirError), name, figure(1e3*seconds[0]), figure(1e3*seconds[1]), figure(times)+" (4)",
		figure(100*ourError)+"%", figure(100*theirError)+"%")
}

func as32(t *texture.Texture) *texture.Texture {
	return convert(t, texkiln.Options{Format: pixel.RGBA32F, MipLevels: t.Levels})
}

// lightingError returns the root mean square of the relative error of green, at some texels of each rough level.
func lightingError(panorama *texture.Texture, levels int, roughness func(level int) float64, surface func(face, level int) texture.Surface) float64 {
	const perLevel = 60
	var sum float64
	for level := 1; level < levels; level++ {
		for i := range perLevel {
			s := surface(i%6, level)
			at := cube.Texel{Face: i % 6, X: i * 7919 % s.Width, Y: i * 7919 / s.Width % s.Width}
			miss := float64(alloc.Floats(s.Row(at.Y, 0))[4*at.X+1])/bruteForce(panorama, at.Direction(s.Width), roughness(level)) - 1
			sum += miss * miss
		}
	}
	return math.Sqrt(sum / float64(perLevel*(levels-1)))
}

// bruteForce weighs the green of every texel of a left-handed panorama by GGX and the cosine.
func bruteForce(panorama *texture.Texture, towards [3]int, roughness float64) float64 {
	x, y, z := float64(towards[0]), float64(towards[1]), float64(towards[2])
	length, alphaSquared := math.Sqrt(x*x+y*y+z*z), math.Pow(roughness, 4)
	across := make([]float64, panorama.Width)
	for i := range across {
		sin, cos := math.Sincos(2 * math.Pi * ((float64(i)+0.5)/float64(panorama.Width) - 0.5))
		across[i] = (x*sin + z*cos) / length
	}
	var light, total float64
	for row := range panorama.Height {
		sin, cos := math.Sincos(math.Pi * (float64(row) + 0.5) / float64(panorama.Height))
		texels := alloc.Floats(panorama.Surface(0, 0).Row(row, 0))
		for i, part := range across {
			if c := part*sin + y/length*cos; c > 0 {
				root := (1+c)/2*(alphaSquared-1) + 1
				weight := c * sin / (root * root)
				light, total = light+weight*float64(texels[4*i+1]), total+weight
			}
		}
	}
	return light / total
}
