//go:build linux && cgo

package main

import (
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A sizeTarget is a point that a peer reaches, and the strength with which we are to reach it.
type sizeTarget struct {
	strength, decibels, bits float64
}

// The peers are in no package, so their points are recorded here. bc7enc_rdo's are with its protection of smooth blocks off.
var sizeTargets = []struct {
	format        pixel.Format
	set, peerName string
	targets       []sizeTarget
	inY           float64
}{
	{pixel.BC7, "photo", "bc7enc_rdo", []sizeTarget{{2.2, 42.17, 6.02}, {5, 38.98, 5.07}}, 0.21},
	{pixel.BC7, "game", "bc7enc_rdo", []sizeTarget{{2.1, 42.39, 6.03}, {6.5, 37.69, 4.81}}, 0.21},
	{pixel.BC1, "photo", "bc7enc_rdo", []sizeTarget{{3, 34.55, 2.43}, {4.8, 33.63, 2.17}}, 0.36},
	{pixel.BC1, "game", "bc7enc_rdo", []sizeTarget{{3, 35.60, 2.43}, {5, 33.85, 2.03}}, 0.36},
	{pixel.UASTC, "photo", "basisu", []sizeTarget{{3, 40.81, 6.43}}, 0.12},
	{pixel.UASTC, "game", "basisu", []sizeTarget{{3, 40.83, 6.08}}, 0.12},
}

// plottedStrengths are the points of our curves.
var plottedStrengths = []float64{0, 1, 2, 3, 5, 10}

// sizes measures --rdo, and returns the points for its plot.
func sizes(r *report) (points []point) {
	if _, err := exec.LookPath("zstd"); err != nil {
		log.Print("zstd is not installed, so the rows of size against quality are left out")
		return nil
	}
	r.table("Size against quality", append([]string{"Format, set, strength", "dB (target)", "Bits (target)", "Fewer bits"}, speedColumns...)...)
	for _, row := range sizeTargets {
		panel := fmt.Sprintf("%v rdo, %s", row.format, row.set)
		if !selected.MatchString(panel) {
			continue
		}
		pictures := set(row.set)
		options := func(strength float64) texkiln.Options {
			return texkiln.Options{Format: row.format, RDO: strength, MipLevels: 1, Kind: texkiln.Data}
		}
		for _, target := range row.targets {
			opts := options(target.strength)
			decibels, bits := qualityAndSize(pictures, opts)
			o := r.run(contest{texels: texels(pictures), ours: converting(pictures, opts), peerName: row.peerName, inY: row.inY})
			points = append(points, target.report(r, o, panel, row.peerName, decibels, bits))
		}
		if *sizePlot == "" {
			continue
		}
		for _, strength := range plottedStrengths {
			decibels, bits := qualityAndSize(pictures, options(strength))
			points = append(points, point{panel, fmt.Sprint(strength), true, bits, decibels})
		}
	}
	return points
}

// report prints a row, and returns the peer's point.
func (target sizeTarget) report(r *report, o outcome, panel, peerName string, decibels, bits float64) point {
	if decibels < target.decibels || bits > target.bits {
		o.verdict = misses
	}
	r.row(o.verdict, append([]string{
		fmt.Sprintf("%s, %g", panel, target.strength), fmt.Sprintf("%.2f (%.2f)", decibels, target.decibels),
		fmt.Sprintf("%.2f (%.2f)", bits, target.bits), fmt.Sprintf("%.0f%%", 100-100*bits/target.bits),
	}, o.cells...)...)
	return point{panel, peerName, false, target.bits, target.decibels}
}

// qualityAndSize returns a set's mean PSNR, and its mean bits a texel after zstd -19.
func qualityAndSize(pictures []*texture.Texture, opts texkiln.Options) (decibels, bits float64) {
	compressed := mapped(pictures, func(t *texture.Texture) *texture.Texture { return convert(t, opts) })
	for _, t := range compressed {
		path := filepath.Join(scratch, "blocks")
		check(os.WriteFile(path, t.Data, 0o666))
		bits += 8 * float64(len(must(exec.Command("zstd", "-19", "-c", path).Output()))) / float64(t.Width*t.Height*len(pictures))
	}
	return meanPSNR(pictures, compressed, 3), bits
}

// drawSizes puts bits across and quality up. Our points, which are labelled with their strengths, make a curve.
func drawSizes(svg *strings.Builder, points []point) {
	bits, decibels := mapped(points, func(p point) float64 { return p.across }), mapped(points, func(p point) float64 { return p.decibels })
	bitsStep, dBStep := math.Ceil((slices.Max(bits)-slices.Min(bits))/3)/2, math.Ceil((slices.Max(decibels)-slices.Min(decibels))/7)
	c := canvas{svg, around(bits, bitsStep), around(decibels, dBStep)}
	c.frame(points[0].panel+": dB against bits a texel", func(x float64) float64 { return x })
	var curve []string
	for _, p := range points {
		x, y := c.x(p.across), c.y(p.decibels)
		if p.ours {
			curve = append(curve, fmt.Sprintf("%.0f,%.0f", x, y))
			c.dot(x, y, ourColor)
			c.text(x-5, y-5, "end", ourColor, p.label)
		} else {
			c.dot(x, y, peerColor)
			c.text(x, y+15, "middle", peerColor, p.label)
		}
	}
	fmt.Fprintf(svg, `<polyline points="%s" fill="none" stroke="%s"/>`+"\n", strings.Join(curve, " "), ourColor)
	c.text(left+5, top+13, "start", ourColor, "texkiln, by strength")
}

// around returns an axis of whole steps that holds some values.
func around(values []float64, step float64) axis {
	return axis{math.Floor(slices.Min(values)/step) * step, math.Ceil(slices.Max(values)/step) * step, step}
}
