//go:build linux && cgo

package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

// A point is one encoder's result in one panel of the plot.
type point struct {
	panel, label    string
	ours            bool
	speed, decibels float64
}

const panelWidth, panelHeight, panelsAcross = 320, 240, 3

func writePlot(path string, points []point) {
	panels := slices.Compact(mapped(points, func(p point) string { return p.panel }))
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11">`+"\n",
		panelsAcross*panelWidth, (len(panels)+panelsAcross-1)/panelsAcross*panelHeight)
	svg.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	for i, panel := range panels {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)">`+"\n", i%panelsAcross*panelWidth, i/panelsAcross*panelHeight)
		drawPanel(&svg, slices.DeleteFunc(slices.Clone(points), func(p point) bool { return p.panel != panel }))
		svg.WriteString("</g>\n")
	}
	check(os.WriteFile(path, []byte(svg.String()+"</svg>\n"), 0o666))
}

// drawPanel puts speed across, on a logarithmic scale, and quality up.
func drawPanel(svg *strings.Builder, points []point) {
	const left, right, top, bottom = 45, panelWidth - 25, 30, panelHeight - 35
	speeds := mapped(points, func(p point) float64 { return math.Log10(p.speed) })
	decibels := mapped(points, func(p point) float64 { return p.decibels })
	slowest, fastest := math.Floor(slices.Min(speeds)), math.Floor(slices.Max(speeds))+1
	worst, best := math.Floor(2*slices.Min(decibels)-0.2)/2, math.Ceil(2*slices.Max(decibels)+0.3)/2
	x := func(decade float64) float64 { return left + (right-left)*(decade-slowest)/(fastest-slowest) }
	y := func(dB float64) float64 { return bottom - (bottom-top)*(dB-worst)/(best-worst) }
	text := func(x, y float64, anchor, color, s string) {
		fmt.Fprintf(svg, `<text x="%.0f" y="%.0f" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, color, s)
	}

	text(left, top-12, "start", "black", points[0].panel+": dB against megapixels a second")
	for decade := slowest; decade <= fastest; decade++ {
		fmt.Fprintf(svg, `<path d="M%.0f %dV%d" stroke="#ddd"/>`+"\n", x(decade), top, bottom)
		text(x(decade), bottom+14, "middle", "#555", fmt.Sprint(math.Pow(10, decade)))
	}
	for dB := worst; dB <= best; dB += 0.5 {
		fmt.Fprintf(svg, `<path d="M%d %.0fH%d" stroke="#ddd"/>`+"\n", left, y(dB), right)
		text(left-5, y(dB)+4, "end", "#555", fmt.Sprintf("%.1f", dB))
	}
	for i, p := range points {
		color, label, drop := "#456", p.label, 15.0
		if p.ours {
			color, label, drop = "#c41", "texkiln "+p.label, -7
		}
		fmt.Fprintf(svg, `<circle cx="%.0f" cy="%.0f" r="4" fill="%s"/>`+"\n", x(speeds[i]), y(p.decibels), color)
		text(min(max(x(speeds[i]), left+3*float64(len(label))), right-20), y(p.decibels)+drop, "middle", color, label)
	}
}
