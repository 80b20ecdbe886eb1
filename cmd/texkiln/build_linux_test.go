package main

import (
	"bufio"
	"bytes"
	"fmt"
	"image/color"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/texkiln/texkiln/internal/devicetest"
)

// noise writes some pictures below art that differ from each other, and for each seed.
func (s *shell) noise(pictures int, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range pictures {
		s.paint(fmt.Sprintf("art/%d/%d.png", i%3, i), 16, 16, func(int, int) color.NRGBA { return grey(uint8(random.Uint32())) })
	}
}

// killAfter kills a process once it has printed so many lines.
func (s *shell) killAfter(lines int, line string) {
	cmd := s.process(line)
	out, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	for scanner := bufio.NewScanner(out); lines > 0 && scanner.Scan(); {
		lines--
	}
	_ = cmd.Process.Kill() // it may have ended
	_ = cmd.Wait()
}

func (s *shell) atOnce(lines ...string) {
	var runs sync.WaitGroup
	for _, line := range lines {
		cmd := s.process(line)
		runs.Go(func() {
			if out, err := cmd.CombinedOutput(); err != nil || bytes.Contains(out, []byte("warning:")) {
				s.Errorf("%s: %v\n%s", line, err, out)
			}
		})
	}
	runs.Wait()
}

// limited runs a command that can write no file past 4 KiB, which fails a write half way as a full disk does.
func (s *shell) limited(line string) (string, error) {
	cmd := s.process(line)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 8 && exec "$@"`, "sh"}, cmd.Args...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestKillsAndBuildsAtOnceLoseNothing(t *testing.T) {
	s := start(t)
	s.project(`cache = "cache"`, `width = 64`, `[targets.a]`, `[targets.b]`, `type = "ktx2"`)
	var old map[string]string
	for round := range 4 {
		s.must(os.RemoveAll("art"))
		s.noise(24-4*round, uint64(round))
		s.must(os.RemoveAll("want"))
		s.run(0, "convert art --width 64 -o want/a/")
		s.run(0, "convert art --width 64 -o want/b/ -t ktx2")
		want := s.tree("want", false)
		for _, lines := range []int{1, 3, 9} {
			s.killAfter(lines, "build")
			for path, data := range s.tree("build", false) {
				if !strings.HasSuffix(path, ".tmp") && data != want[path] && data != old[path] {
					t.Errorf("%s is neither the old file nor the new", path)
				}
			}
		}
		s.atOnce("build", "build", "build")
		s.sameTree("build", want)
		s.builds(0, "--check")
		old = want
	}
	s.must(os.RemoveAll("art/1"))
	s.atOnce("build", "build", "build")
	s.builds(0, "--check")
	s.holds("build/a/1")
}

func TestKillsAndRunsAtOnceHalveEachFileOnce(t *testing.T) {
	s := start(t)
	s.noise(60, 1)
	s.run(0, "convert art --width 128 -o mod/")
	s.must(os.CopyFS("want", os.DirFS("mod")))
	s.run(0, "convert want --in-place --scale 0.5")
	// A bad file keeps any of these runs from ending the journals by being too quick for its kill.
	s.write("mod/bad.dds", nil)
	s.killAfter(2, "convert mod --in-place --scale 0.5")
	s.killAfter(20, "convert mod --in-place --scale 0.5")
	second := s.process("convert mod --in-place --scale 0.5")
	s.must(second.Start())
	s.run(1, "convert mod --in-place --scale 0.5", "1 failed")
	_ = second.Wait()
	s.must(os.Remove("mod/bad.dds"))
	s.run(0, "convert mod --in-place --scale 0.5", "0 files converted")
	s.sameTree("mod", s.tree("want", false))

	s.run(0, "convert want --in-place --max-size 32")
	s.atOnce("convert mod --in-place --max-size 32", "convert mod --in-place --max-size 32")
	s.sameTree("mod", s.tree("want", false))
}

func TestAFullDiskLosesNothing(t *testing.T) {
	s := start(t)
	s.noise(3, 1)
	s.project(`cache = "cache"`, `width = 128`)
	s.run(0, "build")
	old, cached := s.tree("build", false), s.tree("cache", false)
	s.noise(3, 2)
	for _, line := range []string{"build", "convert build --in-place --max-size 64"} {
		if out, err := s.limited(line); err == nil || !strings.Contains(out, "0.dds: file too large") {
			t.Errorf("%s: %v: %s", line, err, out)
		}
		s.sameTree("build", old)
	}
	s.sameTree("cache", cached)
	s.run(0, "build", "3 files converted;")
}

func TestNothingIsReadWhenNothingHasChanged(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png")
	s.project()
	watcher, err := unix.InotifyInit1(unix.IN_NONBLOCK)
	s.must(err)
	defer unix.Close(watcher)
	_, err = unix.InotifyAddWatch(watcher, "art/a.png", unix.IN_OPEN)
	s.must(err)
	// The source is read until its stamp is old enough to be trusted.
	s.eventually("a build that does not open the source", func() bool {
		s.run(0, "build")
		n, _ := unix.Read(watcher, make([]byte, 4096))
		return n <= 0
	})
}

func TestNinjaMakesTheSameBytes(t *testing.T) {
	ninja, err := exec.LookPath("ninja")
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	s := start(t)
	s.assemblies()
	s.pictures("art/it's $HOME; `id` a:b|c#[1].png", "art/leaf.png")
	s.write("art/a $b.txt", []byte("text"))
	s.write("texkiln.toml", append(s.read("texkiln.toml"), `
[[rule]]
match = "*.txt"
copy = true
[[rule]]
match = "leaf.png"
pow2 = true
color-key = "#000000"
flip-x = true
[targets.desktop]
output = "-out/pc"
quality = "fast"
[targets.small]
output = "-out/small"
type = "ktx2"
zstd = 3
`...))
	s.run(0, "build")
	want := s.tree("-out", false)
	s.must(os.RemoveAll("-out"))
	s.run(0, "build --emit ninja")
	s.write("build.ninja", []byte(s.out))
	s.must(os.Remove("texkiln.toml"))
	for _, last := range []string{"[18/18]", "no work to do"} {
		cmd := exec.CommandContext(t.Context(), ninja)
		cmd.Env = s.process("").Env
		if out, err := cmd.CombinedOutput(); err != nil || !bytes.Contains(out, []byte(last)) {
			t.Fatalf("%v: %s", err, out)
		}
	}
	s.sameTree("-out", want)
}

func (s *shell) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("there was never %s", what)
		}
	}
}

func TestWatch(t *testing.T) {
	s := start(t)
	s.flat("art/a.png", 4, 4, grey(1))
	s.project(`mip-levels = 1`)
	log, err := os.Create("art/log.txt")
	s.must(err)
	defer log.Close()
	cmd := s.process("build --watch --report art/report.html")
	cmd.Stdout, cmd.Stderr = log, log
	s.must(cmd.Start())
	says := func(text string) {
		s.eventually(text, func() bool { return bytes.Contains(s.read("art/log.txt"), []byte(text)) })
	}
	shows := func(path string, value byte) {
		s.eventually(fmt.Sprint(path, " with ", value), func() bool {
			data, _ := os.ReadFile(path)
			return bytes.HasSuffix(data, []byte{value, value, value, 255})
		})
	}
	says("watching art")
	s.flat("art/a.png", 4, 4, grey(2))
	shows("build/a.dds", 2)

	// By renaming, with a backup in between.
	s.flat("art/a.png.tmp", 4, 4, grey(3))
	s.must(os.Rename("art/a.png", "art/a.png~"))
	s.must(os.Rename("art/a.png.tmp", "art/a.png"))
	shows("build/a.dds", 3)

	// In pieces. The other file's output shows that the first piece has been seen.
	s.flat("next.png", 4, 4, grey(4))
	next := s.read("next.png")
	s.write("art/a.png", next[:50])
	s.flat("art/new/deep/b.png", 4, 4, grey(5))
	shows("build/new/deep/b.dds", 5)
	shows("build/a.dds", 3)
	s.write("art/a.png", next)
	shows("build/a.dds", 4)

	s.must(os.Rename("art/new", "art/moved"))
	shows("build/moved/deep/b.dds", 5)
	s.flat("art/moved/deep/b.png", 4, 4, grey(6))
	shows("build/moved/deep/b.dds", 6)
	says("removed build/new/deep/b.dds")

	s.project(`widht = 2`)
	says("did you mean width")
	s.project(`mip-levels = 1`, `swizzle = "000"`)
	shows("build/a.dds", 0)
	s.flat("art/moved/deep/b.png", 8, 8, grey(7))
	s.eventually("a new report", func() bool { return bytes.Contains(s.read("art/report.html"), []byte("8x8 RGBA8")) })
	s.must(cmd.Process.Signal(unix.SIGTERM))
	_ = cmd.Wait()
	s.holds("build", "a.dds", "moved/deep/b.dds")
}
