package main

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/internal/ledger"
)

// spares runs a command line that must fail, and leave a file as it is.
func (s *shell) spares(path, line string, texts ...string) {
	s.Helper()
	before := s.read(path)
	if s.run(1, line, texts...); !bytes.Equal(before, s.read(path)) {
		s.Errorf("%s replaced %s", line, path)
	}
}

// forge changes a file's last byte, and keeps its size and its time of writing.
func (s *shell) forge(path string) {
	s.Helper()
	before, err := filestamp.Of(path)
	s.must(err)
	for !before.SettledAt(time.Now()) {
		time.Sleep(time.Millisecond)
	}
	data := s.read(path)
	data[len(data)-1]++
	s.write(path, data)
	s.must(os.Chtimes(path, time.Time{}, time.Unix(0, before.Modified)))
}

// statuses checks the status, and any reason, that --json gave for each input.
func (s *shell) statuses(want map[string]string) {
	s.Helper()
	got := map[string]string{}
	for line := range strings.Lines(s.out) {
		var record struct{ Input, Status, Reason string }
		s.must(json.Unmarshal([]byte(line), &record))
		got[filepath.ToSlash(record.Input)] = strings.TrimSpace(record.Status + " " + record.Reason)
	}
	if !maps.Equal(got, want) {
		s.Errorf("got %q, want %q", got, want)
	}
}

func TestUpdateSparesWhatItDidNotMakeFromThatInput(t *testing.T) {
	s := start(t)
	s.pictures("c/leaf.png", "d/a.png", "e/sky.png", "face.png")
	s.run(0, "convert c -f bc1")
	s.spares("c/leaf.png", "convert c -t png -u", "leaf.png", "nothing was converted")
	s.spares("c/leaf.png", "convert c/leaf.dds -t png -u", "leaf.png: not replaced", "no record", "--force")

	s.run(0, "convert d/a.png -o d/a.jpg")
	s.must(os.Remove("d/" + ledger.Name))
	s.spares("d/a.png", "convert d -t png -u", "a.png: not replaced")

	s.run(0, "convert d/a.png")
	s.spares("d/a.dds", "convert d/a.jpg -u", "made from "+filepath.FromSlash("d/a.png"))

	s.run(0, "assemble array face.png face.png -o e/sky.dds")
	s.spares("e/sky.dds", "convert e -u", "sky.dds: not replaced")
	s.run(0, "convert e -u --force", "1 file converted")
	s.open("e/sky.dds", "16x8 RGBA8, 5 levels")
	s.run(0, "extract face.png -o e/sky.dds --force")
	s.spares("e/sky.dds", "convert e -u", "has been changed")

	s.run(0, "texconv -o t face.png")
	if entries, _ := os.ReadDir("t"); len(entries) != 1 {
		t.Errorf("texconv wrote %v", entries)
	}
}

func TestUpdateGoesByContentAndFlags(t *testing.T) {
	s := start(t)
	s.flat("a.ppm.png", 4, 4, grey(10))
	s.run(0, "convert a.ppm.png -o a.ppm")
	s.run(0, "convert a.ppm -u", "a.ppm -> a.dds")
	s.run(0, "convert a.ppm -u --threads 1 --limit-edge 99", "up to date")
	s.run(0, "convert a.ppm -u --force", "up to date")
	s.run(1, "convert a.ppm", "the file exists")
	s.run(0, "convert a.ppm -u -f bc1", "BC1")
	s.run(0, "convert a.ppm -u --force -f bc3", "BC3")
	s.run(0, "convert a.ppm -u -f rgba8", "RGBA8")

	s.must(os.Chtimes("a.ppm", time.Time{}, time.Now().Add(time.Hour)))
	s.must(os.Chtimes("a.dds", time.Time{}, time.Unix(1e9, 0)))
	s.run(0, "convert a.ppm -u -f rgba8", "up to date")

	s.write("a.ppm", []byte("P6 1 1 255\n\x14\x14\x13"))
	s.must(os.Chtimes("a.ppm", time.Time{}, time.Unix(9e8, 5)))
	s.run(0, "convert a.ppm -u -f rgba8", "1x1")
	time.Sleep(50 * time.Millisecond) // for the next run to note the source's stamp
	s.run(0, "convert a.ppm -u -f rgba8", "up to date")
	s.forge("a.ppm")
	s.run(0, "convert a.ppm -u -f rgba8", "1x1")
	s.texel("a.dds", 0, 0, 0, grey(20))
}

func TestUpdateRefusesAnEditedOutput(t *testing.T) {
	s := start(t)
	s.pictures("a.png")
	s.run(0, "convert a.png")
	made := s.read("a.dds")
	for _, edit := range []func(){
		func() { s.forge("a.dds") }, func() { s.write("a.dds", made[:200]) }, func() { s.write("a.dds", nil) },
	} {
		edit()
		s.spares("a.dds", "convert a.png -u", "a.dds: not replaced", "has been changed", "--force")
		s.spares("a.dds", "convert a.png -u -f bc1", "has been changed")
		if s.run(0, "convert a.png -u --force"); !bytes.Equal(s.read("a.dds"), made) {
			t.Error("--force did not restore the output")
		}
	}
}

func TestALostRecordCostsARebuildOrARefusal(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png")
	s.run(0, "convert art -o out/")
	const record = "out/" + ledger.Name
	for _, lose := range []func(){
		func() { s.must(os.Remove(record)) },
		func() { s.write(record, s.read(record)[:60]) },
		func() { s.write(record, bytes.Repeat([]byte{0, 0xFF, '\n', '\t'}, 99)) },
	} {
		lose()
		s.spares("out/a.dds", "convert art -o out/ -u -f bc1", "no record")
		s.run(0, "convert art -o out/ -u", "0 files converted, 1 up to date")
		s.run(0, "convert art -o out/ -u -f bc1", "1 file converted")
		s.run(0, "convert art -o out/ -u", "1 file converted")
	}

	const later = "texkiln record 2, of a form unknown today"
	s.write(record, []byte(later))
	s.pictures("art/b.png")
	s.run(0, "convert art -o out/ -u", "1 file converted, 1 up to date", "a later version")
	s.spares(record, "convert art -o out/ -u -f bc1", "2 failed")
	if string(s.read(record)) != later {
		t.Error("a later version's record was changed")
	}
}

func TestTheRecordMovesWithItsFolder(t *testing.T) {
	s := start(t)
	s.pictures("p/art/a.png")
	s.run(0, "convert p/art -o p/out/ -u")
	s.must(os.CopyFS("q", os.DirFS("p")))
	s.flat("q/art/a.png", 4, 4, grey(1))
	s.run(0, "convert q/art -o q/out/ -u", "1 file converted")
	s.must(os.Rename("p/out", "elsewhere"))
	s.run(0, "convert p/art -o elsewhere/ -u -f bc1", "1 file converted")
	s.spares("elsewhere/a.dds", "convert q/art -o elsewhere/ -u", "made from")
}

func TestOurOutputsAreNotInputs(t *testing.T) {
	s := start(t)
	s.pictures("u/a.png", "u/b.png")
	for range 2 {
		s.run(0, "convert u -o u/pc/ -u")
		s.run(0, "convert u -o u/lo/ -u --max-size 4", "2 passed over")
	}
	s.must(os.Remove("u/b.png"))
	s.run(0, "convert u -o u/lo/ -u --max-size 4", "1 up to date, 2 passed over")
	s.run(0, "convert u/a.png u/pc/a* -o u/lo/ -u --max-size 4", "1 up to date, 1 passed over")
	s.holds("u", "a.png", "pc/a.dds", "pc/b.dds", "lo/a.dds", "lo/b.dds")

	// These ask for the outputs themselves.
	s.run(0, "convert u/pc -t png -o look/", "2 files converted")
	s.run(0, "convert u/**/*.dds -t png -o all/", "4 files converted")
	s.run(0, "convert u/a.png u/pc/a.dds -o named/ --keep-extension", "2 files converted")

	// An output that was edited, or has taken its source's place, is art.
	s.pictures("m/edited.dds", "m/left.dds", "m/kept.dds")
	s.run(0, "convert m -t png")
	s.flat("m/edited.png", 4, 4, grey(1))
	s.must(os.Remove("m/left.dds"))
	s.run(0, "convert m -o mod/ --json")
	s.statuses(map[string]string{
		"m/edited.png": "converted", "m/edited.dds": "skipped a texture beside a picture of its name", "m/left.png": "converted",
		"m/kept.dds": "converted", "m/kept.png": "skipped made by texkiln from another input",
	})
}

func TestNoPictureIsPassedOverInSilence(t *testing.T) {
	s := start(t)
	s.pictures("f/bricks.png", "f/r.dds", "f/.old.png", "f/x_n.png", "f/wip/y.png", "f/notes.txt", "f/bricks.XCF", "f/sky.jxl", "f/z.vtf")
	s.run(1, "convert f --exclude *_n.* --exclude wip --json", "1 file converted, 3 failed, 4 passed over",
		"bricks.XCF: this is a GIMP file", "sky.jxl: this is a JPEG XL file", "Valve", "--exclude '*.jxl'")
	s.statuses(map[string]string{
		"f/bricks.png": "converted", "f/r.dds": "skipped would be its own output", "f/.old.png": "skipped hidden",
		"f/x_n.png": "skipped excluded", "f/wip": "skipped an excluded folder", "f/bricks.XCF": "failed", "f/sky.jxl": "failed", "f/z.vtf": "failed",
	})
	s.run(1, "info f", "JPEG XL")
	s.run(0, "convert f -u -q --exclude *.xcf --exclude *.jxl --exclude *.vtf", "r.dds: would be its own output")

	s.pictures("g/a.dds", "g/b.dds")
	s.spares("g/a.dds", "convert g --max-size 4 --force -q", "2 passed over", "-o", "nothing was converted")
	s.run(1, "convert g -o out/ --exclude *.dds", "a.dds and 1 more: excluded", "nothing was converted")
	s.run(1, "convert g/a.dds -o x.dds --exclude a.*", "nothing was converted")
}

func TestLetterCase(t *testing.T) {
	s := start(t)
	s.pictures("in/ROCK.PNG", "in/Rock_N.PNG", "old/Banner.DDS", "mod/Sign.png", "mod/Sign.DDS")
	s.run(0, "convert in/*.png --exclude *_n.* -o out/")
	s.holds("out", "ROCK.dds")

	s.run(1, "convert old --force", "its own output")
	s.run(1, "convert old/Banner.DDS --force", "its own input")
	s.spares("mod/Sign.DDS", "convert mod", "the file exists")
	s.run(0, "texconv -y -o old old/Banner.DDS")
	s.run(0, "convert mod --force")
	for dir, want := range map[string]int{"old": 1, "mod": 3} {
		if entries, _ := os.ReadDir(dir); len(entries) != want {
			t.Errorf("%s holds %v", dir, entries)
		}
	}
}

func TestEveryFlagThatChangesBytesChangesTheFingerprint(t *testing.T) {
	// with returns a fingerprint after one flag has taken the first value that it accepts.
	with := func(name string) (sum string, names []string) {
		var opts texkiln.Options
		var write codec.WriteOptions
		cmd := &cobra.Command{}
		optionFlags(cmd, &opts)
		writeFlags(cmd, &write)
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			names = append(names, f.Name)
			for text := range strings.FieldsSeq("true 2 bc1 best data up box wrap srgb filmic premultiply ordered dx10 d3dx g FF00FF mobile") {
				if f.Name == name && f.Value.Set(text) == nil {
					break
				}
			}
		})
		return (&bake.Settings{Options: opts, File: write}).Fingerprint(), names
	}
	plain, names := with("")
	seen := map[string]string{plain: "no flag"}
	for _, name := range names {
		got, _ := with(name)
		if again, _ := with(name); again != got {
			t.Errorf("--%s has two fingerprints", name)
		}
		if slices.Contains([]string{"threads", "limit-edge", "limit-bytes"}, name) {
			if got != plain {
				t.Errorf("--%s changes the fingerprint", name)
			}
		} else if other, taken := seen[got]; taken {
			t.Errorf("--%s has the fingerprint of %s", name, other)
		}
		seen[got] = name
	}
}

func TestBuildsAreToldApart(t *testing.T) {
	s := start(t)
	padding := strings.Repeat(" ", 100<<10)
	seen := map[string]bool{}
	for _, executable := range []string{
		"\xFF Go build ID: \"one\"" + padding, "\xFF Go build ID: \"two\"" + padding, padding + "one", padding + "two",
	} {
		s.write("program", []byte(executable))
		sum, err := hashExecutable("program")
		s.must(err)
		seen[string(sum)] = true
	}
	if len(seen) != 4 {
		t.Errorf("four builds have %d names", len(seen))
	}

	defer func(was string) { version = was }(version)
	for name, trusted := range map[string]bool{"v1.2.3": true, "v1.2.3-dirty": false, "": false} {
		if version = name; (programName() == versionName()) != trusted {
			t.Errorf("version %q is known as %q", name, programName())
		}
	}
}
