//go:build linux && cgo

// Command bench measures texkiln beside its peers in one run, and says for each
// target whether it holds. With -sweep it times every format, filter and option
// instead, slowest first. docs/performance.md has the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
	"time"
)

var (
	corpus   = flag.String("corpus", os.Getenv("TEXKILN_CORPUS"), "the `folder` that holds the sets photo, game, alpha, normal and hdr")
	only     = flag.String("only", "", "measure only the rows whose names match this `pattern`")
	adapters = flag.String("peers", "", "shared `libraries`, separated by commas, that hold more peers (see peers.go)")
	patience = flag.Duration("time", 600*time.Millisecond, "the `time` to spend on each contender in a row")
	plot     = flag.String("plot", "", "write a plot of speed against quality to this SVG `file`")
	sizePlot = flag.String("size-plot", "", "write a plot of size against quality to this SVG `file`")
	sweep    = flag.Bool("sweep", false, "time everything at four sizes instead")

	selected *regexp.Regexp
	scratch  string // a folder for the files that are read and written
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *corpus == "" {
		log.Fatal("name the corpus with -corpus or TEXKILN_CORPUS")
	}
	selected = must(regexp.Compile(*only))
	scratch = must(os.MkdirTemp("", "texkiln-bench-"))
	defer os.RemoveAll(scratch)
	loadPeers(strings.FieldsFunc(*adapters, func(r rune) bool { return r == ',' }))

	fmt.Println(machine())
	if *sweep {
		runSweep()
		return
	}
	r := newReport()
	compression(r)
	astcCompression(r)
	etcCompression(r)
	uastcCompression(r)
	if *plot != "" {
		writePlot(*plot, r.points, drawSpeeds)
	}
	if points := append(sizes(r), etc1sRows(r)...); *sizePlot != "" {
		writePlot(*sizePlot, points, drawSizes)
	}
	stages(r)
	files(r)
	openEXR(r)
	meaning(r)
	wholeJobs(r)
	projects(r)
	lighting(r)
	growth(r)
	manyCores(r)
	r.summary()
}

// must stops the run on an error: no figure is worth anything after one.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
