//go:build linux && cgo

package main

import (
	"fmt"
	"strings"

	"github.com/texkiln/texkiln/internal/cpu"
)

// A report prints rows as Markdown tables, as they are measured.
type report struct {
	yardstick func() // nil if stb_dxt is not installed
	texels    int    // in one call of the yardstick

	heading      string // printed before the next row
	rows, missed []string
	unjudged     int
	points       []point // for the plot
}

func newReport() *report {
	r := &report{}
	if photos := set("photo"); stbDXT.installed() {
		r.yardstick, r.texels = stbDXT.over(photos, 0, 0), texels(photos)
	}
	return r
}

func (r *report) table(title string, columns ...string) {
	r.heading = fmt.Sprintf("\n### %s\n\n| %s | Holds |\n%s|\n", title, strings.Join(columns, " | "), strings.Repeat("|---", len(columns)+1))
}

// A verdict is whether a row holds.
type verdict string

const (
	holds    verdict = "yes"
	misses   verdict = "**no**"
	unjudged verdict = "no peer"
)

func judge(ok bool) verdict {
	if ok {
		return holds
	}
	return misses
}

func (r *report) row(v verdict, cells ...string) {
	fmt.Printf("%s| %s | %s |\n", r.heading, strings.Join(cells, " | "), v)
	r.heading, r.rows = "", append(r.rows, cells[0])
	switch v {
	case misses:
		r.missed = append(r.missed, cells[0])
	case unjudged:
		r.unjudged++
	}
}

func (r *report) summary() {
	fmt.Printf("\n%d of %d rows hold, and %d had no peer to be judged by.\n", len(r.rows)-len(r.missed)-r.unjudged, len(r.rows), r.unjudged)
	if len(r.missed) > 0 {
		fmt.Printf("Missed: %s.\n", strings.Join(r.missed, "; "))
	}
}

// A contest is one job done by us and by a peer.
type contest struct {
	texels     int
	ours, peer func() // peer is nil if it is not installed
	peerName   string
	times, inY float64 // the targets; zero is none
}

// An outcome is the speeds of a contest, in megapixels a second.
type outcome struct {
	ours, peer float64
	cells      []string
	verdict    verdict
}

var speedColumns = []string{"MP/s", "Peer, MP/s", "Times the peer (target)", "In Y (target)"}

// run judges a contest by its peer, or by the yardstick if the peer is missing.
func (r *report) run(c contest) outcome {
	yardstick := r.yardstick
	if c.inY == 0 {
		yardstick = nil
	}
	seconds := race(c.ours, c.peer, yardstick)
	o := outcome{ours: float64(c.texels) / 1e6 / seconds[0], verdict: unjudged}
	o.cells = []string{figure(o.ours), c.peerName + " (not installed)", "", ""}
	if yardstick != nil {
		if cpu.Active() != cpu.AVX512 {
			c.inY *= 0.7
		}
		inY := o.ours / (float64(r.texels) / 1e6 / seconds[2])
		o.cells[3], o.verdict = fmt.Sprintf("%s (%.3g)", figure(inY), c.inY), judge(inY >= c.inY)
	}
	if c.peer != nil {
		o.peer = float64(c.texels) / 1e6 / seconds[1]
		o.cells[1], o.cells[2] = c.peerName+" "+figure(o.peer), fmt.Sprintf("%s (%g)", figure(o.ours/o.peer), c.times)
		o.verdict = judge(o.ours >= c.times*o.peer)
	}
	return o
}

// speed measures and prints a row that has no quality to it.
func (r *report) speed(name string, c contest) {
	if selected.MatchString(name) {
		o := r.run(c)
		r.row(o.verdict, append([]string{name}, o.cells...)...)
	}
}

// figure returns three significant digits, or all the whole ones.
func figure(x float64) string {
	if x >= 99.5 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%#.3g", x)
}
