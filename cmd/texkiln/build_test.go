package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/color"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"

	"github.com/texkiln/texkiln/internal/ledger"
)

// project writes texkiln.toml, with art as its input on line 1.
func (s *shell) project(lines ...string) {
	s.Helper()
	s.write("texkiln.toml", []byte("input = \"art\"\n"+strings.Join(lines, "\n")+"\n"))
}

// records returns the JSON objects that were printed.
func (s *shell) records() (records []map[string]json.RawMessage) {
	s.Helper()
	for line := range strings.Lines(s.out) {
		var record map[string]json.RawMessage
		s.must(json.Unmarshal([]byte(line), &record))
		records = append(records, record)
	}
	return records
}

// builds runs a build, which must do just some things, each given as "STATUS OUTPUT", besides finding files current.
func (s *shell) builds(code int, flags string, want ...string) {
	s.Helper()
	s.run(code, "build --json "+flags)
	var got []string
	for _, record := range s.records() {
		file := record["output"]
		if file == nil {
			file = record["input"]
		}
		text := strings.NewReplacer(`"`, "", `\\`, "/").Replace(fmt.Sprintf("%s %s", record["status"], file))
		if !strings.HasPrefix(text, "current") {
			got = append(got, text)
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		s.Errorf("build %s did %q, want %q\n%s", flags, got, want, s.err)
	}
}

// tree returns the bytes of each file below a folder, with or without the records.
func (s *shell) tree(dir string, records bool) map[string]string {
	s.Helper()
	files := map[string]string{}
	s.must(fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && (records || entry.Name() != ledger.Name) {
			files[path] = string(s.read(filepath.Join(dir, path)))
		}
		return err
	}))
	return files
}

func (s *shell) sameTree(dir string, want map[string]string) {
	s.Helper()
	if got := s.tree(dir, false); len(want) == 0 || !maps.Equal(got, want) {
		s.Errorf("%s holds %q, want %q with the same bytes", dir, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

func TestRulesApplyInOrder(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png", "art/UI/b.png", "art/ui2/c.png", "art/x/UI/d_n.png", "art/wip/e.png", "art/wip/done.png", "art/raw/f.png")
	s.write("art/raw/notes.txt", []byte("notes"))
	s.write("art/readme.txt", nil)
	s.project(`format = "dxt5nm"`, `max-size = 8`,
		`[[rule]]`, `match = "*"`, `format = "bc1"`,
		`[[rule]]`, `match = "ui/**"`, `format = "rgba8"`, `mip-levels = 1`,
		`[[rule]]`, `match = ["*_n.*", "*_normal.*"]`, `format = "bc5"`, `max-size = 0`, `keep-extension = true`,
		`[[rule]]`, `match = "wip"`, `skip = true`,
		`[[rule]]`, `match = "done.png"`, `skip = false`, `output = "other"`,
		`[[rule]]`, `match = "raw/"`, `exclude = "*.png"`, `copy = true`)
	s.run(0, "build", "6 files converted, 1 copied, 1 passed over", "of sources ->", "art/wip/e.png: skipped by the project")
	s.holds("build", "a.dds", "UI/b.dds", "ui2/c.dds", "x/UI/d_n.png.dds", "raw/f.dds", "raw/notes.txt")
	s.open("build/a.dds", "8x4 BC1, 4 levels")
	s.open("build/UI/b.dds", "8x4 RGBA8")
	s.open("build/ui2/c.dds", "8x4 BC1, 4 levels")
	s.open("build/x/UI/d_n.png.dds", "16x8 BC5, 5 levels")
	s.open("other/wip/done.dds", "8x4 BC1, 4 levels")
	s.run(0, "convert art/a.png -f bc1 --max-size 8 -o a.dds")
	if !bytes.Equal(s.read("a.dds"), s.read("build/a.dds")) || string(s.read("build/raw/notes.txt")) != "notes" {
		t.Error("the build's bytes are not convert's, or the copy's not the file's")
	}
	s.run(0, "build --dry-run art/UI/b.png", "matches 2 rules", "texkiln.toml:4: match = *", "texkiln.toml:7: match = ui/**", "8x4 RGBA8", "1 up to date")
	s.run(0, "build --explain wip/e.png", "texkiln.toml:16: match = wip, skip = true", "1 passed over")
	s.run(0, "build --explain art/UI/b.png --json")
	s.object(`{"rules":[4,7],"status":"current"}`)
	s.run(1, "build --explain a.dds", "not below the input folder")
}

func TestPatternsOfAProject(t *testing.T) {
	s := start(t)
	all := []string{"a.png", "ui/b.png", "ui/x/c.png", "x/ui/d.png"}
	for _, path := range all {
		s.pictures("art/" + path)
	}
	for pattern, want := range map[string]string{"?.png": "abcd", "/*.png": "a", "UI": "bcd", "ui/": "bcd", "/ui": "bc", "ui/**": "bc", "ui/*.png": "b", "{a,d}.*": "ad"} {
		for _, lines := range []string{"exclude = %q", "[[rule]]\nskip = true\nmatch = %q"} {
			s.project(fmt.Sprintf(lines, pattern))
			s.run(0, "build --dry-run")
			for _, letter := range "abcd" {
				if strings.Contains(s.out, string(letter)+".dds") == strings.ContainsRune(want, letter) {
					t.Errorf("%q with %s gives\n%s", lines, pattern, s.out)
				}
			}
		}
	}
}

func TestEveryFlagOfConvertIsAKey(t *testing.T) {
	s := start(t)
	convertCommand(&console{}).Flags().VisitAll(func(f *pflag.Flag) {
		s.project(f.Name + ` = "?"`)
		if s.run(1, "build"); strings.Contains(s.err, "no key") {
			t.Errorf("--%s: %s", f.Name, s.err)
		}
	})
}

func TestJustWhatChangedIsRebuilt(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png", "art/b.png", "art/old/deep/c.png")
	s.project()
	s.builds(1, "--check", "would-convert build/a.dds", "would-convert build/b.dds", "would-convert build/old/deep/c.dds")
	s.holds(".", "texkiln.toml", "art/a.png", "art/b.png", "art/old/deep/c.png")
	s.builds(0, "", "converted build/a.dds", "converted build/b.dds", "converted build/old/deep/c.dds")

	s.pictures("art/a.png") // the same bytes, at another time
	before := s.tree(".", true)
	s.builds(0, "--check")
	if !maps.Equal(before, s.tree(".", true)) {
		t.Error("--check wrote something")
	}
	s.builds(0, "")

	s.flat("art/a.png", 4, 4, grey(1))
	s.project(`[[rule]]`, `match = "b.png"`, `flip-y = true`)
	s.must(os.RemoveAll("art/old"))
	s.run(0, "build --dry-run", "a.dds, since the source changed", "b.dds, since the options changed", "c.dds: its source is gone")
	s.run(1, "build --check", "3 outputs out of date")
	s.builds(0, "", "converted build/a.dds", "converted build/b.dds", "removed build/old/deep/c.dds")
	if _, err := os.Stat("build/old"); err == nil {
		t.Error("an emptied folder is left")
	}

	// A source in another type of file takes the output over.
	s.run(0, "convert art/a.png -o art/a.tga")
	s.must(os.Remove("art/a.png"))
	s.project(`[[rule]]`, `match = "b.png"`, `type = "ktx2"`, `[[rule]]`, `match = "a.tga"`, `width = 2`)
	s.builds(0, "", "converted build/a.dds", "converted build/b.ktx2", "removed build/b.dds")

	defer func(old string) { version = old }(version)
	version = "v9.9.9"
	s.run(1, "build --check", "another version of texkiln")
}

func TestABuildHarmsNobodysFiles(t *testing.T) {
	s := start(t)
	s.pictures("art/edited.png", "art/gone.png", "art/taken.png", "art/broken.png", "else/x.png", "else/y.png")
	s.project()
	s.write("build/taken.dds", []byte("mine"))
	s.write("build/stray.dds", []byte("mine"))
	s.run(0, "convert else/x.png -o build/")
	s.write("other.toml", []byte("input = 'else'\nexclude = 'x.png'"))
	s.run(0, "build other.toml")
	s.builds(1, "", "converted build/edited.dds", "converted build/gone.dds", "converted build/broken.dds", "failed art/taken.png")

	s.write("build/edited.dds", []byte("mine"))
	s.write("build/gone.dds", []byte("mine"))
	s.write("art/broken.png", []byte("no picture"))
	for _, path := range []string{"art/gone.png", "else/x.png", "else/y.png"} {
		s.must(os.Remove(path))
	}
	before := s.tree("build", false)
	for flags, broken := range map[string]string{"--dry-run": "would-convert build/broken.dds", "": "failed art/broken.png"} {
		s.builds(1, flags, "failed art/edited.png", "kept build/gone.dds", "failed art/taken.png", broken)
		s.sameTree("build", before)
	}
	s.builds(1, "--force", "converted build/edited.dds", "kept build/gone.dds", "converted build/taken.dds", "failed art/broken.png")

	// A drive that is not there has not lost its sources.
	before = s.tree("build", false)
	s.must(os.Rename("art", "away"))
	s.run(1, "build", "texkiln.toml:1: input: art: ")
	s.sameTree("build", before)
}

func TestCheckNeedsNoRecord(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png")
	s.project()
	s.run(0, "build")
	s.must(os.Remove("build/" + ledger.Name))
	s.builds(0, "--check")
	s.flat("art/a.png", 4, 4, grey(1))
	s.builds(1, "--check", "failed art/a.png")
}

func TestOutputsBesideTheirSources(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png", "art/b.png")
	s.write("art/texkiln.toml", []byte("[targets.pc]\noutput = '.'\n[targets.small]\ntype = 'ktx2'"))
	s.run(0, "build art")
	s.builds(0, "art")
	s.must(os.Remove("art/b.png"))
	s.builds(0, "art", "removed art/b.dds", "removed art/build/small/b.ktx2")
	s.holds("art", "texkiln.toml", "a.png", "a.dds", "build/small/a.ktx2")
}

func TestSeveralTargets(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png", "art/hd/b.png")
	s.project(`quality = "fast"`, `[targets.d3d9]`,
		`[targets.small]`, `output = "build"`, `type = "ktx2"`, `format = "bc7"`, `exclude = "hd/"`,
		`[[rule]]`, `match = "a.png"`, `only = "small"`, `scale = 0.5`)
	s.builds(0, "--only small", "converted build/a.ktx2")
	s.builds(0, "", "converted build/d3d9/a.dds", "converted build/d3d9/hd/b.dds")
	s.builds(0, "--only small")
	s.must(os.RemoveAll("build"))
	s.run(0, "build")
	s.run(0, "convert art --target d3d9 --quality fast -o want/d3d9/")
	s.run(0, "convert art/a.png -f bc7 --scale 0.5 --quality fast -o want/a.ktx2")
	s.sameTree("build", s.tree("want", false))
	s.run(1, "build --only big", `"big" is not d3d9 or small`)

	s.project(`[targets.a]`, `output = "build"`, `[targets.b]`, `output = "build"`, `width = 2`)
	s.run(1, "build", "in two ways", "nothing was built")
}

func (s *shell) assemblies() {
	s.Helper()
	for face, name := range strings.Fields("px nx py ny pz nz") {
		s.flat("art/sky/day_"+name+".png", 4, 4, grey(uint8(face)))
		s.flat("art/sky/dark_night_"+name+".png", 4, 4, grey(uint8(10+face)))
	}
	for _, frame := range []uint8{1, 2, 10} {
		s.flat(fmt.Sprintf("art/fx/smoke/%d.png", frame), 4, 4, grey(frame))
	}
	s.flat("art/Rock_AO.png", 4, 4, grey(50))
	s.flat("art/rock_rough.png", 4, 4, color.NRGBA{1, 60, 3, 255})
	s.flat("art/cross.png", 16, 12, grey(7))
	s.project(`[[rule]]`, `match = "sky/*"`, `assemble = "cube"`, `from = "*_*.png"`,
		`[[rule]]`, `match = "smoke/"`, `assemble = "array"`,
		`[[rule]]`, `assemble = "channels"`, `from = ["*_ao.png", "*_rough.png:g", "0", "1"]`, `name = "*_orm"`,
		`[[rule]]`, `match = "*_orm.*"`, `mip-levels = 1`,
		`[[rule]]`, `assemble = "array"`, `from = ["10.png", "2.png"]`, `name = "pair"`,
		`[[rule]]`, `assemble = "cube"`, `from = "*oss.png"`, `name = "*own"`, `layout = "cross"`)
}

func TestRulesAssemble(t *testing.T) {
	s := start(t)
	s.assemblies()
	s.run(0, "build", "0 warnings")
	s.holds("build", "sky/day.dds", "sky/dark_night.dds", "fx/smoke.dds", "fx/smoke/pair.dds", "Rock_orm.dds", "crown.dds")
	for face := range 6 {
		s.texel("build/sky/dark_night.dds", face, 0, 0, grey(uint8(10+face)))
	}
	for item, frame := range []uint8{1, 2, 10} {
		s.texel("build/fx/smoke.dds", item, 0, 0, grey(frame))
	}
	s.texel("build/fx/smoke/pair.dds", 0, 0, 0, grey(10))
	s.open("build/Rock_orm.dds", "4x4 RGBA8")
	s.texel("build/Rock_orm.dds", 0, 0, 0, color.NRGBA{50, 60, 0, 255})
	s.open("build/crown.dds", "4x4 RGBA8 cube, 3 levels")

	s.builds(0, "")
	s.flat("art/sky/day_nz.png", 4, 4, grey(99))
	s.run(0, "build -n", "day_nz.png changed")
	s.flat("art/fx/smoke/3.png", 4, 4, grey(3))
	s.builds(0, "", "converted build/sky/day.dds", "converted build/fx/smoke.dds")
	s.texel("build/sky/day.dds", 5, 0, 0, grey(99))

	s.must(os.Remove("art/rock_rough.png"))
	s.must(os.Remove("art/sky/day_py.png"))
	s.run(1, "build", "texkiln.toml:9: no file beside it matches Rock_rough.png", "6 faces, not 5", "2 failed")
	s.open("build/Rock_orm.dds", "4x4 RGBA8")
}

func TestMistakesInAProjectAreNamedWithTheirLines(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png")
	for text, want := range map[string]string{
		"\nfromat = 'bc1'":                         `:3: there is no key "fromat"; did you mean format?`,
		"max_size = 4":                             "did you mean max-size?",
		"[[rule]]\nmatch = '*'\nformat = 'bc9'":    `:4: format: `,
		"width = -1":                               `:2: width: "-1" is not a whole number`,
		"width = [1, 2]":                           ":2: width: it takes one value",
		"alpha-coverage = 2.0":                     ":2: alpha-coverage: it is 2, which is outside 0 to 1",
		"swizzle = 'q'":                            ":2: swizzle: ",
		"type = 'gif'":                             ":2: type: ",
		"format = bc7":                             `:2: this is not TOML`,
		"\nformat = ":                              `:3: this is not TOML`,
		"format = “bc7”":                           "straight quotes",
		"width =\u00a01":                           "no-break space",
		"width = 1\nwidth = 2":                     ":3: width is set already, on line 2",
		"version = 2\nnew = 1":                     ":2: version 2 needs a later texkiln",
		"[rule]\nmatch = '*'":                      ":2: there is no such table as rule",
		"[[rules]]":                                ":2: there is no such table as rules",
		"match = '*'":                              ":2: match belongs in a rule",
		"[[rule]]\nmatch = '*'\ncache = 'x'":       ":4: cache belongs at the top",
		"[[rule]]\nwidth = 2":                      ":2: this rule has no match",
		"[[rule]]\nmatch = '[a'":                   `:3: match: "[a" is not a pattern`,
		"[[rule]]\nmatch = '*'\nonly = 'pc'":       ":4: only: there is no [targets.pc]",
		"[[rule]]\nfrom = '*'":                     ":2: from, name and layout are for",
		"[[rule]]\nassemble='cube'\nfrom='a/*'":    ":4: from: ",
		"[[rule]]\nassemble='cube'\nname='../a'":   ":4: name: ",
		"[targets.'../a']":                         ":2: ",
		"in-place = true":                          ":2: in-place: a build never",
		"scale = 2\n[[rule]]\nmatch='*'\nwidth= 2": ":5: a scale is given, and also a width or a height; in force here are scale (line 2), width (line 5)",
	} {
		s.project(text)
		s.run(1, "build", want)
		s.holds("build")
	}
	s.project("fromat = 1", "widht = 1")
	s.run(1, "build", ":2: ", ":3: ")
	s.project("[[rule]]", "", "match = 'art/*.png'")
	s.run(0, "build", "texkiln.toml:4: this rule matches no picture", "1 warning")
	s.run(0, "convert art/a.png -o art/a.tga")
	s.run(1, "build", "would both become", "keep-extension = true")
	s.write("texkiln.toml", nil)
	s.run(1, "build", "there are no keys")
	s.must(os.Remove("texkiln.toml"))
	s.run(1, "build", "texkiln init")
}

func TestAProjectLoadsAsPeopleSaveIt(t *testing.T) {
	s := start(t)
	s.pictures("art/textures/ui/né.png")
	plain := "input = 'art/textures' # it's \"here\\\"\noutput = 'build'\n[[rule]]\nmatch = 'ui/né.*'\nwidth = 1_0\nmip-levels = 1\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	s.must(err)
	quoted := regexp.MustCompile(`= '(.*?)'`).ReplaceAllString(plain, `= "$1"`)
	for _, text := range []string{
		plain, "\ufeff" + plain, strings.ReplaceAll(plain, "\n", "\r\n"), wide, plain + "# caf\xe9",
		strings.ReplaceAll(plain, "/", `\`), strings.ReplaceAll(quoted, "/", `\`), strings.ReplaceAll(quoted, "/", `\\`),
		strings.ReplaceAll(quoted, `"build"`, `".\build\"`), strings.ReplaceAll(quoted, "é", `\u00e9`),
		`input = "art/textures"` + "\n" + `rule = [{match = "./UI/", width = "10", mip-levels = 1}]`,
	} {
		s.must(os.RemoveAll("build"))
		s.write("texkiln.toml", []byte(text))
		s.run(0, "build", "0 warnings")
		s.open("build/ui/né.dds", "10x5 RGBA8")
	}
}

func TestACacheIsSharedAndMended(t *testing.T) {
	s := start(t)
	for _, checkout := range []string{"one", "two"} {
		s.pictures(checkout+"/a.png", checkout+"/b.png", checkout+"/c.png")
		s.write(checkout+"/texkiln.toml", []byte("cache = '../cache'\nformat = 'bc7'\nwidth = 6"))
	}
	s.run(0, "build one --json")
	first, want := s.records(), s.tree("one/build", false)
	s.run(0, "build two --json")
	s.sameTree("two/build", want)
	for _, record := range s.records() {
		if string(record["cached"]) != "true" || first[0]["cached"] != nil || !bytes.Equal(record["warnings"], first[0]["warnings"]) || string(record["format"]) != `"BC7"` {
			t.Errorf("the first build gave %s, and the second %s", first[0], record)
		}
	}

	entries, _ := filepath.Glob("cache/v1/*/*")
	if len(entries) != 3 {
		t.Fatalf("the entries are %q", entries)
	}
	flipped := s.read(entries[0])
	s.write(entries[1], flipped) // whole, but another's
	flipped[150] ^= 1
	s.write(entries[0], flipped)
	s.write(entries[2], nil)
	s.must(os.RemoveAll("two/build"))
	if s.run(0, "build two"); strings.Count(s.err, "cache was damaged") != 3 {
		t.Error(s.err)
	}
	s.sameTree("two/build", want)
	s.must(os.RemoveAll("two/build"))
	s.flat("two/a.png", 4, 4, grey(1))
	s.run(0, "build two", "3 files converted, 2 from the cache")

	s.must(os.RemoveAll("one/build"))
	s.run(0, "build one --cache one/a.png/cache", "cannot use the cache")
	s.sameTree("one/build", want)
}

func TestInitWritesAProjectThatBuilds(t *testing.T) {
	s := start(t)
	s.run(1, "init", "no pictures found")
	s.pictures("my art/rock.png", "my art/a/GUI/button.png")
	s.run(0, "convert . -t tga --exclude a")
	s.write("my art/scene.xcf", nil)
	for _, face := range strings.Fields("px nx py ny pz nz") {
		s.flat("my art/sky_"+face+".png", 4, 4, grey(1))
	}
	s.run(0, "init", "9 pictures")
	if text := string(s.read("texkiln.toml")); strings.Count(text, "\n") >= 20 || !strings.Contains(text, `input = "my art"`) {
		t.Error(text)
	}
	s.run(0, "build", "0 warnings")
	s.holds("build", "rock.png.dds", "rock.tga.dds", "a/GUI/button.png.dds", "sky.dds")
	if button := s.open("build/a/GUI/button.png.dds", ""); button.Format.Compressed() || button.Levels != 1 {
		t.Errorf("the button is %v", button.Desc)
	}
	s.run(1, "init", "the file exists")
	s.run(0, "init --force", "9 pictures")
}

func TestConvertDryRun(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png", "art/b.png")
	s.run(0, "convert art -o out/ -f bc3 --dry-run", "would convert", "16x8 BC3, 5 levels", "2 files to convert")
	s.holds(".", "art/a.png", "art/b.png")
	s.run(0, "convert art -o out/ -f bc3")
	s.flat("art/a.png", 4, 4, grey(1))
	before := s.tree(".", true)
	s.run(1, "convert art -o out/ -f bc3 --dry-run", "the file exists")
	s.run(0, "convert art -o out/ -f bc3 --dry-run --update", "4x4 BC3", "since the source changed", "1 file to convert, 1 up to date")
	if !maps.Equal(before, s.tree(".", true)) {
		t.Error("a dry run wrote something")
	}
}

func TestATargetGivesTheTypeOfFile(t *testing.T) {
	s := start(t)
	s.pictures("art/a.png")
	s.project(`target = "mobile"`, `format = "rgba8"`)
	s.run(0, "build")
	s.holds("build", "a.ktx2")
	s.run(0, "convert art --target mobile -f rgba8 -o out/")
	s.sameTree("out", s.tree("build", false))
}

func TestASourcesWarningHasItsName(t *testing.T) {
	s := start(t)
	s.pictures("a.png")
	s.run(0, "convert a.png -o whole.dds")
	s.write("cut.dds", s.read("whole.dds")[:128+16*8*4])
	s.run(0, "convert cut.dds -o out.dds", "warning: cut.dds: ")
}
