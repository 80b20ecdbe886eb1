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
	panel, label     string
	ours             bool
	across, decibels float64 // across is its speed, or its size
}

const panelWidth, panelHeight, panelsAcross = 320, 240, 3

func writePlot(path string, points []point, drawPanel func(*strings.Builder, []point)) {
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

const (
	left, right, top, bottom = 45, panelWidth - 25, 30, panelHeight - 35
	ourColor, peerColor      = "#c41", "#456"
)

// An axis has a line at every step.
type axis struct{ from, to, step float64 }

// A canvas is one panel.
type canvas struct {
	svg        *strings.Builder
	across, up axis
}

func (c canvas) x(value float64) float64 {
	return left + (right-left)*(value-c.across.from)/(c.across.to-c.across.from)
}

func (c canvas) y(dB float64) float64 {
	return bottom - (bottom-top)*(dB-c.up.from)/(c.up.to-c.up.from)
}

func (c canvas) text(x, y float64, anchor, color, s string) {
	fmt.Fprintf(c.svg, `<text x="%.0f" y="%.0f" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, color, s)
}

func (c canvas) dot(x, y float64, color string) {
	fmt.Fprintf(c.svg, `<circle cx="%.0f" cy="%.0f" r="4" fill="%s"/>`+"\n", x, y, color)
}

// frame draws the title and the lines. shown gives the number to write for a place across.
func (c canvas) frame(title string, shown func(float64) float64) {
	c.text(left, top-12, "start", "black", title)
	for value := c.across.from; value <= c.across.to; value += c.across.step {
		fmt.Fprintf(c.svg, `<path d="M%.0f %dV%d" stroke="#ddd"/>`+"\n", c.x(value), top, bottom)
		c.text(c.x(value), bottom+14, "middle", "#555", fmt.Sprint(shown(value)))
	}
	for dB := c.up.from; dB <= c.up.to; dB += c.up.step {
		fmt.Fprintf(c.svg, `<path d="M%d %.0fH%d" stroke="#ddd"/>`+"\n", left, c.y(dB), right)
		c.text(left-5, c.y(dB)+4, "end", "#555", fmt.Sprintf("%.1f", dB))
	}
}

// drawSpeeds puts speed across, on a logarithmic scale, and quality up.
func drawSpeeds(svg *strings.Builder, points []point) {
	speeds := mapped(points, func(p point) float64 { return math.Log10(p.across) })
	decibels := mapped(points, func(p point) float64 { return p.decibels })
	c := canvas{
		svg, axis{math.Floor(slices.Min(speeds)), math.Floor(slices.Max(speeds)) + 1, 1},
		axis{math.Floor(2*slices.Min(decibels)-0.2) / 2, math.Ceil(2*slices.Max(decibels)+0.3) / 2, 0.5},
	}
	c.frame(points[0].panel+": dB against megapixels a second", func(decade float64) float64 { return math.Pow(10, decade) })
	for i, p := range points {
		color, label, drop := peerColor, p.label, 15.0
		if p.ours {
			color, label, drop = ourColor, "texkiln "+p.label, -7
		}
		x, y := c.x(speeds[i]), c.y(p.decibels)
		c.dot(x, y, color)
		c.text(min(max(x, left+3*float64(len(label))), right-20), y+drop, "middle", color, label)
	}
}
