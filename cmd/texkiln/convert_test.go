package main

import (
	"bytes"
	"context"
	"fmt"
	"image/color"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/batch"
)

func TestConvert(t *testing.T) {
	s := start(t)
	s.flat("a.png", 100, 60, color.NRGBA{255, 0, 0, 255})
	s.run(0, "convert a.png -f bc1", "100x60 BC1, 7 levels", "kind color")
	s.texel("a.dds", 0, 3, 0, color.NRGBA{255, 0, 0, 255})
	before := s.read("a.dds")
	s.run(1, "convert a.png", "a.dds", "--force")
	if !bytes.Equal(before, s.read("a.dds")) {
		t.Error("an output was replaced without --force")
	}
	for flags, want := range map[string]string{
		"--width 50 -m 2":                  "50x30 RGBA8, 2 levels",
		"--pow2 -m 1":                      "128x64 RGBA8",
		"--pow2=down -m 1":                 "64x32 RGBA8",
		"--scale 0.1 -f bc7-srgb -m 1":     "12x8 BC7-sRGB",
		"--max-size 10 -f dxt5nm -m 1":     "8x8 BC3",
		"--height 9 -f bc4 --whole-blocks": "16x12 BC4, 5 levels",
	} {
		s.run(0, "convert a.png --force "+flags)
		s.open("a.dds", want)
	}
	s.run(0, "convert a.png --force -f auto --json")
	s.object(`{"format": "BC1", "format_reason": "opaque colour", "kind": "color", "mips": 7}`)
	s.run(0, "convert a.png --force -f bc1 --width 30", "warning", "--whole-blocks")
	s.run(0, "convert a.png -o a.jpg -f bc7", "cannot hold BC7")
	s.run(0, "convert a.png --force --color-key FFFF0000")
	s.texel("a.dds", 0, 0, 0, color.NRGBA{})
	s.run(0, "convert a.png --force -f bc1 --header dx10")
	if fourCC := string(s.read("a.dds")[84:88]); fourCC != "DX10" {
		t.Errorf("the FourCC is %q", fourCC)
	}
	s.run(0, "convert a.dds -o new/a.ktx2 --zstd 3 -q")
	if scheme := s.read("new/a.ktx2")[44]; scheme != 2 || s.out != "" || !bytes.Equal(s.open("new/a.ktx2", "").Data, s.open("a.dds", "").Data) {
		t.Errorf("scheme %d, output %q, or the blocks changed", scheme, s.out)
	}
	s.run(1, "convert a.png --force --limit-edge 64", "limit of 64", "--limit-edge")
	s.run(1, "convert a.png --force --limit-bytes 1K", "limit of 1024")
	s.flat("n.png", 16, 16, color.NRGBA{128, 128, 255, 255})
	s.run(0, "convert n.png -f auto", "kind normal (", "BC5")
}

func TestEveryOptionHasAFlag(t *testing.T) {
	var all struct {
		Options texkiln.Options
		Write   codec.WriteOptions
	}
	cmd := &cobra.Command{}
	optionFlags(cmd, &all.Options)
	writeFlags(cmd, &all.Write)
	set := map[string]bool{ // the commands' own
		"For": true, "Compressor": true, "Supports": true, "Progress": true, "Report": true, "Unmarked": true, "TGABareZeroAlpha": true, "SRGB": true, "ExifSRGB": true, "Y210": true,
	}
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		for field, value := range v.Fields() {
			set[field.Name] = set[field.Name] || !value.IsZero()
			if value = reflect.Indirect(value); value.Kind() == reflect.Struct {
				visit(value)
			}
		}
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		for text := range strings.FieldsSeq("true 0 1 auto bc1 best data up box wrap srgb filmic premultiply ordered dx10 d3dx g FF00FF mobile perceptual") {
			if f.Value.Set(text) == nil {
				visit(reflect.ValueOf(all))
			}
		}
	})
	for name, reached := range set {
		if !reached {
			t.Errorf("no flag sets %s", name)
		}
	}
}

func TestBadFiles(t *testing.T) {
	s := start(t)
	s.pictures("good.png")
	s.run(0, "convert good.png")
	s.write("bad/empty.png", nil)
	s.write("bad/cut.png", s.read("good.png")[:90])
	s.write("bad/short.dds", s.read("good.dds")[:300])
	for _, name := range []string{"bad/missing.png", "bad/empty.png", "bad/cut.png", "bad/short.dds"} {
		for _, command := range []string{
			"convert %s -o out/x.dds", "info %s", "d3dx %s -o out/x.dds", "preview %s -o out/x.png",
			"compare good.png %s -o out/x.png", "extract %s -o out/x.png", "assemble array good.png %s -o out/x.dds",
		} {
			s.run(1, fmt.Sprintf(command, name))
			if strings.Count(s.err, "\n") != 1 || strings.Count(s.err, name) != 1 || s.out != "" {
				t.Errorf("%s on %s printed %q and %q", command, name, s.out, s.err)
			}
		}
	}
	s.holds("out")
}

func TestFolders(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png", "art/x/y/b.PNG", "art/x/c.png", "art/.git/d.png", "art/._a.png")
	s.write("art/notes.txt", []byte("no picture"))
	s.write("art/bad.png", []byte("no picture"))
	s.run(1, "convert art -o art/out", "3 files converted, 1 failed", "bad.png")
	s.holds("art/out", "a.dds", "x/y/b.dds", "x/c.dds")
	s.must(os.Remove("art/bad.png"))
	s.run(0, "convert art -o art/out --force", "3 files converted")
	s.holds("art/out", "a.dds", "x/y/b.dds", "x/c.dds")
	s.must(os.RemoveAll("art/out"))

	s.run(0, "convert art/**/*.png -o deep/ -t ktx2")
	s.holds("deep", "a.ktx2", "x/c.ktx2", "x/y/b.ktx2")
	s.run(0, "convert art/* --exclude y -o some/")
	s.holds("some", "a.dds", "x/c.dds")
	s.run(1, "convert art/*.jpg", "no pictures")
	s.run(2, "convert art -o one.dds", "one file")

	s.run(0, "convert art", "3 files converted")
	s.run(0, "convert art --update", "0 files converted, 3 up to date")
	s.flat("art/a.png", 4, 4, grey(9))
	s.must(os.Remove("art/x/c.dds"))
	s.run(0, "convert art --update", "2 files converted, 1 up to date")
	s.run(0, "convert art -o later/", "3 files converted, 3 passed over")
	if strings.ContainsRune(s.err, '\r') {
		t.Errorf("a progress bar in a pipe: %q", s.err)
	}
}

func TestHarmIsRefusedBeforeAnyWork(t *testing.T) {
	s := start(t)
	s.pictures("in/0.png", "in/a.png", "in/a.tga", "one/Rock.png", "two/rock.png", "b.dds")
	s.run(1, "convert in -o out/ --force", "a.png and", "a.tga", "--keep-extension")
	s.run(1, "convert one two -o out/", "letter case")
	s.holds("out")
	s.run(0, "convert in in/a.png -o out/ --keep-extension")
	s.holds("out", "0.png.dds", "a.png.dds", "a.tga.dds")

	before := s.read("b.dds")
	s.must(os.Link("b.dds", "link.dds"))
	for _, line := range []string{
		"convert b.dds", "convert b.dds -o ./in/../b.dds", "convert b.dds -o link.dds", "d3dx b.dds -o b.dds", "preview b.dds -o b.dds",
		"extract b.dds -o b.dds", "assemble array in/0.png b.dds -o b.dds", "compare in/0.png b.dds -o b.dds", "buffer --data b.dds -o b.dds",
	} {
		s.run(1, line+" --force", "its own input")
	}
	if !bytes.Equal(before, s.read("b.dds")) {
		t.Error("an input was replaced")
	}
}

func TestStreamsAndThreadsGiveTheSameBytes(t *testing.T) {
	s := start(t)
	s.pictures("a.png")
	s.in = s.read("a.png")
	s.run(0, "convert a.png -f bc7 --threads 1")
	for _, line := range []string{"convert - -f bc7", "convert a.png -o - -f bc7 --threads 3 --json"} {
		if s.run(0, line); s.out != string(s.read("a.dds")) {
			t.Errorf("%s gave other bytes", line)
		}
	}
	s.run(0, "info - --json")
	s.object(`{"width": 16, "type": "PNG"}`)
	s.run(2, "convert - a.png -o out/")
	s.in = nil
	s.run(1, "convert - -o x.dds", "standard input: the file is empty")
}

// meddler changes the files under a run when it prints its first result.
type meddler func()

func (m meddler) Write(p []byte) (int, error) { m(); return len(p), nil }

func TestInputsThatVanishOrChange(t *testing.T) {
	s := start(t)
	s.pictures("in/a.png", "in/b.png", "in/c.png")
	var messages bytes.Buffer
	con := &console{out: meddler(func() { os.Remove("in/b.png") }), err: &messages}
	if code := run(t.Context(), strings.Fields("convert in -o out/ --threads 1"), con); code != 1 || !strings.Contains(messages.String(), "b.png") {
		t.Errorf("exit code %d, %s", code, &messages)
	}
	s.holds("out", "a.dds", "c.dds")

	job := batch.Finder{}.Find(t.Context(), []string{"in/a.png"})[0]
	opts := texkiln.Options{Progress: func(float64) { _ = os.Chtimes(job.Input, time.Time{}, time.Unix(1e9, 0)) }}
	err := con.load(t.Context(), job, opts, func(r *codec.Reader) error {
		_, err := texkiln.Convert(t.Context(), r, opts)
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("got %v", err)
	}
	s.holds(".", "in/a.png", "in/c.png", "out/a.dds", "out/c.dds")
}

func TestCancellingStopsABatchAndAnIdleStream(t *testing.T) {
	s := start(t)
	s.pictures("in/a.png", "in/b.png")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	idle, feed := io.Pipe()
	defer feed.Close()
	for _, line := range []string{"convert in -o out/ --threads 1", "convert - -o out/x.dds"} {
		var messages bytes.Buffer
		if code := run(ctx, strings.Fields(line), &console{in: idle, out: meddler(cancel), err: &messages}); code != 1 || messages.String() != "texkiln: interrupted\n" {
			t.Errorf("%s: exit code %d, %q", line, code, &messages)
		}
	}
	s.holds("out", "a.dds")
}
