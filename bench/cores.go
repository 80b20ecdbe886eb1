//go:build linux && cgo

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// manyCores times the command on 2 threads against 16. A smaller machine compares 1 with all of its own, which has no target.
func manyCores(r *report) {
	few, many := 2, 16
	if runtime.NumCPU() < many {
		few, many = 1, runtime.NumCPU()
	}
	r.table("Many cores", "To BC7 fast", fmt.Sprintf("%d threads, ms", few), fmt.Sprintf("%d threads, ms", many), "Times (target)")
	for _, c := range []struct {
		name, extension string
		files, edge     int
		times           float64
	}{{"32 PNGs of 4096x4096", ".png", 32, 4096, 7}, {"4000 PNGs of 128x128", ".png", 4000, 128, 6.5}, {"One TGA of 4096x4096", ".tga", 1, 4096, 5}} {
		if !selected.MatchString(c.name) {
			continue
		}
		file, dir := must(os.ReadFile(saved("one"+c.extension, mosaic(set("game"), c.edge, c.edge)))), must(os.MkdirTemp(scratch, ""))
		for i := range c.files {
			check(os.WriteFile(filepath.Join(dir, fmt.Sprint(i, c.extension)), file, 0o666))
		}
		on := func(threads int) func() {
			return fresh(command("convert", dir, "-o", filepath.Join(scratch, "out.dds")+"/", "-f", "bc7", "--quality", "fast", "--threads", strconv.Itoa(threads)).run)
		}
		seconds := race(on(few), on(many))
		check(os.RemoveAll(dir))
		v, times := unjudged, figure(seconds[0]/seconds[1])
		if many == 16 {
			v, times = judge(seconds[0] >= c.times*seconds[1]), fmt.Sprintf("%s (%g)", times, c.times)
		}
		r.row(v, c.name, figure(1e3*seconds[0]), figure(1e3*seconds[1]), times)
	}
}
