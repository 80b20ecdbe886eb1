package project

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
)

// flatArt lists the usual names of folders whose pictures are drawn texel for texel.
var flatArt = []string{"ui", "gui", "hud", "interface", "menu", "menus", "icons", "fonts", "cursors"}

// A survey is what a tree shows of the project that it needs.
type survey struct {
	pictures      int
	flat, foreign map[string]bool // folders' names, and extensions
	// clash is a picture whose name another has too, but for the extension.
	clash string
	// faces holds the endings that follow each path, for those that end as a cube's faces do.
	faces map[string][]string
}

// First returns a project file for the working folder that builds the pictures below an
// input folder, and their number. With no input it picks the folder that holds them all.
func First(ctx context.Context, input string) (text string, pictures int, err error) {
	p := &Project{Path: Name, Input: filepath.Clean(input), Targets: []*Target{{}}}
	found, err := p.Search(ctx, nil)
	if fault, ok := errors.AsType[*Fault](err); ok {
		err = errors.New(strings.TrimPrefix(fault.Text, "input: "))
	}
	if err != nil {
		return "", 0, err
	}
	var paths []string
	for _, job := range found.Jobs {
		if job.Err == nil && IsArt(job.Input) {
			paths = append(paths, filepath.ToSlash(job.Relative))
		}
	}
	if len(paths) == 0 {
		return "", 0, bake.InFile(p.Input, batch.ErrNoMatch)
	}
	top, _, inFolder := strings.Cut(paths[0], "/")
	if outside := func(path string) bool { return !strings.HasPrefix(path, top+"/") }; input == "" && inFolder && !slices.ContainsFunc(paths, outside) {
		return First(ctx, top)
	}
	s := look(paths)
	return s.text(p.Input), s.pictures, nil
}

func look(paths []string) survey {
	s := survey{flat: map[string]bool{}, foreign: map[string]bool{}, faces: map[string][]string{}}
	stems := map[string]bool{}
	for _, path := range paths {
		lower := strings.ToLower(path)
		extension := filepath.Ext(lower)
		if !bake.IsPicture(extension) {
			s.foreign["*"+extension] = true
			continue
		}
		s.pictures++
		stem := strings.TrimSuffix(lower, extension)
		if stems[stem] && s.clash == "" {
			s.clash = path
		}
		stems[stem] = true
		folders := strings.Split(lower, "/")
		for _, folder := range folders[:len(folders)-1] {
			if slices.Contains(flatArt, folder) {
				s.flat[folder+"/"] = true
			}
		}
		if cut := max(len(stem)-len("_px"), 0); slices.Contains(batch.Faces[:], strings.TrimPrefix(stem[cut:], "_")) && stem[cut] == '_' {
			s.faces[stem[:cut]] = append(s.faces[stem[:cut]], stem[cut:])
		}
	}
	return s
}

// hasCubes reports whether there are faces, and all of them make whole cubes.
func (s survey) hasCubes() bool {
	for _, faces := range s.faces {
		if slices.Sort(faces); len(faces) != len(batch.Faces) || len(slices.Compact(faces)) != len(batch.Faces) {
			return false
		}
	}
	return len(s.faces) > 0
}

func (s survey) text(input string) string {
	var b strings.Builder
	line := func(setting, comment string) {
		b.WriteString(strings.TrimSpace(fmt.Sprintf("%-23s # %s", setting, comment)) + "\n")
	}
	output := "build"
	if top, _, _ := strings.Cut(filepath.ToSlash(input), "/"); strings.EqualFold(top, output) {
		output = "baked"
	}
	fmt.Fprintf(&b, "# 'texkiln build' reads this file. Any long flag of 'texkiln convert' may be a key.\nversion = %d\n", version)
	line("input = "+quote(filepath.ToSlash(input)), "relative to this file")
	line("output = "+quote(output), "gets the same tree")
	line(`target = "desktop"`, "picks each texture's format from its content")
	if s.clash != "" {
		line("keep-extension = true", "since "+quote(s.clash)+" shares its name with another picture")
	}
	if len(s.foreign) > 0 {
		line("exclude = "+list(s.foreign), "texkiln does not read these")
	}
	b.WriteString("\n# Every rule that matches a file applies, in order.\n")
	if len(s.flat) > 0 {
		b.WriteString("[[rule]]\n")
		line("match = "+list(s.flat), "drawn texel for texel, so neither compressed nor given mips")
		b.WriteString("format = \"rgba8\"\nmip-levels = 1\n")
	} else {
		b.WriteString("# [[rule]]\n# match = \"ui/**\"\n# format = \"rgba8\"\n# mip-levels = 1\n")
	}
	if s.hasCubes() {
		b.WriteString("\n[[rule]]\n")
		line(`assemble = "cube"`, "six faces become one texture")
		fmt.Fprintf(&b, "from = \"*_{%s}.*\"\n", strings.Join(batch.Faces[:], ","))
	}
	return b.String()
}

func list(set map[string]bool) string {
	var quoted []string
	for _, text := range slices.Sorted(maps.Keys(set)) {
		quoted = append(quoted, quote(text))
	}
	if len(quoted) == 1 {
		return quoted[0]
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// quote writes a text with only the escapes that [keepBackslashes] leaves alone.
func quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r < ' ' || r == '"' || r == '\\' || r == 0x7F {
			fmt.Fprintf(&b, `\u%04X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
