//go:build linux && cgo

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A process is a program and its arguments.
type process []string

func (p process) output() []byte {
	out, err := exec.Command(p[0], p[1:]...).CombinedOutput()
	if err != nil {
		log.Panicf("%v: %v\n%s", p, err, out)
	}
	return out
}

func (p process) run() { check(exec.Command(p[0], p[1:]...).Run()) }

// ifInstalled returns p.run, or nil if there is no such program.
func (p process) ifInstalled() func() {
	if _, err := exec.LookPath(p[0]); err != nil {
		return nil
	}
	return p.run
}

var built = sync.OnceValue(func() string {
	path := filepath.Join(scratch, "texkiln")
	process{"go", "build", "-C", "..", "-o", path, "./cmd/texkiln"}.output()
	return path
})

// command returns a run of the texkiln command, from a plain build.
func command(args ...string) process { return append(process{built()}, args...) }

func converter(in, format string, more ...string) process {
	return append(command("convert", in, "-o", filepath.Join(scratch, "out.dds"), "--force", "-f", format), more...)
}

// fresh removes the last output first: replacing a file makes some file systems write it to disk at once.
func fresh(run func()) func() {
	if run == nil {
		return nil
	}
	return func() {
		_ = os.RemoveAll(filepath.Join(scratch, "out.dds"))
		run()
	}
}

func wholeJobs(r *report) {
	r.table("The whole job", "2048x2048 to 12 levels", "ms", "nvcompress, ms", "Times nvcompress (target)")
	picture := as(pixel.RGBX8, mosaic(set("game"), 2048, 2048))
	for _, job := range []struct {
		name, file, format string
		times              float64
	}{
		{"PNG to BC1", "job.png", "bc1", 8}, {"JPEG to BC1", "job.jpg", "bc1", 10}, {"TGA to BC1", "job.tga", "bc1", 12}, {"PNG to BC7", "job.png", "bc7", 5.5},
	} {
		if !selected.MatchString(job.name) {
			continue
		}
		in := saved(job.file, picture)
		standIn := process{"nvcompress", "-nocuda", "-fast", "-bc1", in, filepath.Join(scratch, "out.dds")}
		seconds := race(fresh(converter(in, job.format, "--quality", "fast").run), fresh(standIn.ifInstalled()))
		if seconds[1] == 0 {
			r.row(unjudged, job.name, figure(1e3*seconds[0]), "not installed", "")
			continue
		}
		times := seconds[1] / seconds[0]
		r.row(judge(times >= job.times), job.name, figure(1e3*seconds[0]), figure(1e3*seconds[1]), fmt.Sprintf("%s (%g)", figure(times), job.times))
	}
}

func growth(r *report) {
	r.table("Memory and growth", "What", "Measured", "Target")
	atMost := func(name, unit string, measure func() (got, limit float64)) {
		if selected.MatchString(name) {
			got, limit := measure()
			r.row(judge(got <= limit), name, figure(got)+unit, "at most "+figure(limit)+unit)
		}
	}
	tiles := set("game")

	if name := "Two threads against one, BC7"; selected.MatchString(name) {
		picture := mosaic(tiles, 2048, 2048)
		on := func(threads int) func() {
			return func() { convert(picture, texkiln.Options{Format: pixel.BC7, Threads: threads}) }
		}
		seconds := race(on(1), on(2))
		r.row(judge(seconds[0] >= 1.9*seconds[1]), name, figure(seconds[0]/seconds[1])+" times", "at least 1.9 times")
	}
	atMost("Ten times the texels, in time", " times", func() (float64, float64) {
		opts := texkiln.Options{Format: pixel.BC1}
		seconds := race(converting([]*texture.Texture{mosaic(tiles, 2048, 1024)}, opts), converting([]*texture.Texture{mosaic(tiles, 5120, 4096)}, opts))
		return seconds[1] / seconds[0], 11
	})
	atMost("Ten times the files, in time", " times", func() (float64, float64) {
		file := must(os.ReadFile(saved("small.png", mosaic(tiles, 128, 128))))
		folder := func(files int) func() {
			dir := filepath.Join(scratch, strconv.Itoa(files))
			check(os.Mkdir(dir, 0o777))
			for i := range files {
				check(os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".png")), file, 0o666))
			}
			return fresh(command("convert", dir, "-o", filepath.Join(scratch, "out.dds")+"/", "-f", "bc1").run)
		}
		seconds := race(folder(200), folder(2000))
		return seconds[1] / seconds[0], 11
	})
	atMost("A 64x64 PNG through the command", " ms", func() (float64, float64) {
		source, empty := filepath.Join(scratch, "empty.go"), filepath.Join(scratch, "empty")
		check(os.WriteFile(source, []byte("package main\nfunc main() {}\n"), 0o666))
		process{"go", "build", "-o", empty, source}.output()
		seconds := race(fresh(converter(saved("tiny.png", mosaic(tiles, 64, 64)), "bc1").run), process{empty}.run)
		return 1e3 * seconds[0], 2e3*seconds[1] + 2
	})
	for _, c := range []struct {
		file string
		args []string
	}{{"huge.tga", []string{"bc1"}}, {"huge.tga", []string{"rgba8", "--width", "12000"}}, {"huge.jpg", []string{"bc7"}}} {
		atMost(fmt.Sprintf("Peak memory, 16384x16384 %s to %s", filepath.Ext(c.file), strings.Join(c.args, " ")), " MiB", func() (float64, float64) {
			in := filepath.Join(scratch, c.file)
			if _, err := os.Stat(in); err != nil {
				saved(c.file, mosaic(tiles, 16384, 16384))
			}
			// A child of this process would start with its peak, so GNU time measures.
			out := append(process{"time", "-f", "peak %M"}, converter(in, c.args[0], append(c.args[1:], "--quality", "fast")...)...).output()
			kib := must(strconv.ParseFloat(string(regexp.MustCompile(`peak (\d+)`).FindSubmatch(out)[1]), 64))
			files := must(os.Stat(in)).Size() + must(os.Stat(filepath.Join(scratch, "out.dds"))).Size()
			return kib / 1024, float64(files)/(1<<20) + 1.4*1024 + 64
		})
	}
}
