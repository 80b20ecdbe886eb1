//go:build linux && cgo

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// projects measures "texkiln build".
func projects(r *report) {
	r.table("Projects", "What", "ms", "Beside it, ms", "Target")
	if name := "Build with nothing to do, 20,000 files"; selected.MatchString(name) {
		ours, ninja := idleBuild(20000)
		beside := "Ninja is not installed"
		if ninja > 0 {
			beside = "Ninja " + figure(1e3*ninja)
		}
		r.row(judge(ours < 0.3 || ours <= ninja), name, figure(1e3*ours), beside, "under 300, or level with Ninja")
	}
	if name := "Build --watch, from saving a 2048x2048 PNG among 20,000 files"; selected.MatchString(name) {
		watched, alone := watchedSave(20000)
		r.row(judge(watched <= alone+0.1), name, figure(1e3*watched), "convert "+figure(1e3*alone), "at most 100 more")
	}
}

// builtProject returns the folder of a project of small pictures, a hundred to a folder, that is up to date.
func builtProject(files int) string {
	dir := filepath.Join(scratch, fmt.Sprint("project-", files))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	picture := must(os.ReadFile(saved("icon.png", mosaic(set("game"), 16, 16))))
	for i := range files {
		folder := filepath.Join(dir, "art", fmt.Sprint("level", i/100))
		check(os.MkdirAll(folder, 0o777))
		check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("texture_%d.png", i)), picture, 0o666))
	}
	const project = "input = 'art'\nformat = 'bc1'\n[[rule]]\nmatch = 'level1/**'\nformat = 'rgba8'\n[[rule]]\nmatch = '*_1?.png'\nmip-levels = 1\n"
	check(os.WriteFile(filepath.Join(dir, "texkiln.toml"), []byte(project), 0o666))
	command("build", dir, "-q").run()
	return dir
}

// idleBuild returns the seconds that we and Ninja take to find a tree up to date. Ninja's are zero if it is missing.
func idleBuild(files int) (ours, ninja float64) {
	dir := builtProject(files)
	var peer func()
	if _, err := exec.LookPath("ninja"); err == nil {
		emit := exec.Command(built(), "build", "--emit", "ninja")
		emit.Dir = dir
		// Ninja must run each command once to have it in its log. These are as long as ours, but keep the outputs.
		text := strings.Replace(string(must(emit.Output())), "command = $run", "command = : $run", 1)
		check(os.WriteFile(filepath.Join(dir, "build.ninja"), []byte(text), 0o666))
		peer = process{"ninja", "-C", dir}.run
		if peer(); !strings.Contains(string(process{"ninja", "-C", dir}.output()), "no work to do") {
			panic("Ninja still has work")
		}
	}
	seconds := race(command("build", dir).run, peer)
	return seconds[0], seconds[1]
}

// watchedSave returns the median seconds from the end of a save to its output, and those of convert alone.
func watchedSave(files int) (watched, alone float64) {
	dir := builtProject(files)
	tiles, source := set("game"), filepath.Join(dir, "art", "level0", "large.png")
	versions := [][]byte{
		must(os.ReadFile(saved("large.png", mosaic(tiles, 2048, 2048)))),
		must(os.ReadFile(saved("large.png", mosaic(tiles[1:], 2048, 2048)))),
	}
	check(os.WriteFile(source, versions[1], 0o666))

	watch := exec.Command(built(), "build", dir, "--watch")
	out := must(watch.StdoutPipe())
	watch.Stderr = watch.Stdout
	check(watch.Start())
	defer func() {
		check(watch.Process.Signal(syscall.SIGTERM))
		_ = watch.Wait() // it ends of the signal
	}()
	lines := bufio.NewScanner(out)
	await := func(text string) {
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
		}
		panic("the watch has ended")
	}
	await("watching")
	var times [2][]float64
	for round := range 7 {
		check(os.WriteFile(source, versions[round%2], 0o666))
		start := time.Now()
		await("large.dds")
		times[0] = append(times[0], time.Since(start).Seconds())
		time.Sleep(2 * time.Second) // for the pass over the whole tree that follows
		start = time.Now()
		fresh(converter(source, "bc1").run)()
		times[1] = append(times[1], time.Since(start).Seconds())
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	return times[0][3], times[1][3]
}
