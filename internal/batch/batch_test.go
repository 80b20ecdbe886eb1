package batch

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/filestamp"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"*.png", "a.png", true}, {"*.png", "x/a.png", false}, {"**/*.png", "a.png", true}, {"a/**/b/*", "a/b/x/b/c", true},
		{"a/**/b", "a/x/c", false}, {"[", "[", true}, {"*.png", "a.PNG", true}, {"[A-C]_N.*", "b_n.png", true},
		{"*.{png,tga}", "a.TGA", true}, {"{a/b,c}/*", "a/b/d", true}, {"{id}.png", "{id}.png", true},
	} {
		if got := Match(c.pattern, c.name); got != c.want {
			t.Errorf("%s on %s: got %v", c.pattern, c.name, got)
		}
	}
}

func TestOrder(t *testing.T) {
	for given, want := range map[string]string{
		"s1.png s10.png s2.png": "s1.png s2.png s10.png",
		"s10.png s1.png s2.png": "s1.png s2.png s10.png", // as a shell sorts in English
		"s2.png s10.png s1.png": "s2.png s10.png s1.png",
		"nx ny nz px py pz":     "px nx py ny pz nz",
		"nx px py ny pz nz":     "nx px py ny pz nz",
	} {
		names := strings.Fields(given)
		if Order(names); !slices.Equal(names, strings.Fields(want)) {
			t.Errorf("%s: got %s, want %s", given, names, want)
		}
	}
}

func TestFilesOfOneSizeAndTimeAreToldApartByLookUp(t *testing.T) {
	const files = 20000
	stamp := func(inode int) filestamp.Stamp { return filestamp.Stamp{Size: 1, Modified: 1, Inode: uint64(inode)} }
	var plan Plan
	for i := range files {
		name := strconv.Itoa(i)
		plan.Jobs = append(plan.Jobs, Job{Input: name, Found: true, Stamp: stamp(i), Output: name + ".dds", OutputStamp: stamp(files + i)})
	}
	plan.Jobs[7].OutputStamp, plan.Jobs[9].OutputStamp = stamp(7), stamp(12)
	want := []Skip{{"7", OwnOutput}, {"12", OthersOutput}}
	if faults := plan.Check(); len(faults) > 0 || len(plan.Jobs) != files-2 || !slices.Equal(plan.Skips, want) {
		t.Errorf("%v, %d jobs, %v", faults, len(plan.Jobs), plan.Skips)
	}
}

func TestASearchEntersOnlyFoldersThatCouldMatch(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dir := range []string{"a/b/c", "a/x", "d"} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string]string{"*.png": ".", "*/b/*.png": ". a a/b d", "[a]/**/*.png": ". a a/b a/b/c a/x"} {
		var entered []string
		Finder{Entering: func(dir string) { entered = append(entered, filepath.ToSlash(dir)) }}.Search(t.Context(), []string{pattern})
		if got := strings.Join(entered, " "); got != want {
			t.Errorf("%s enters %s, want %s", pattern, got, want)
		}
	}
}
