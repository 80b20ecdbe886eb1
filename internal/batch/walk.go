package batch

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A walk searches one tree. It enters each folder once, so link loops end.
type walk struct {
	Finder
	root string
	// extension is the one that the pattern spells out, which need not be known.
	extension string
	entered   map[string]bool // by real path
	// links wait until the end, so that a folder is found under its own name if it can be.
	links []folder
	jobs  []Job
}

type folder struct {
	relative, real string
	at             position
}

func (f Finder) search(ctx context.Context, arg, root string, pattern []string) []Job {
	w := walk{Finder: f, root: root, entered: map[string]bool{}}
	if len(pattern) > 0 {
		w.extension = filepath.Ext(pattern[len(pattern)-1])
	}
	top := realPath(root)
	if f.Avoid != "" {
		w.entered[realPath(f.Avoid)] = true
	}
	for below, above := top, filepath.Dir(top); above != below; below, above = above, filepath.Dir(above) {
		w.entered[above] = true
	}
	delete(w.entered, top)

	for w.links = []folder{{"", top, f.start(pattern)}}; len(w.links) > 0; w.links = w.links[1:] {
		w.enter(ctx, w.links[0])
	}
	if len(w.jobs) == 0 {
		return []Job{{Input: arg, Err: ErrNoMatch}}
	}
	return w.jobs
}

func (w *walk) enter(ctx context.Context, dir folder) {
	if w.entered[dir.real] || ctx.Err() != nil {
		return
	}
	w.entered[dir.real] = true
	entries, err := os.ReadDir(Below(w.root, dir.relative))
	if err != nil {
		w.jobs = append(w.jobs, Job{Input: Below(w.root, dir.relative), Err: cause(err)})
	}
	for _, entry := range entries {
		name := entry.Name()
		relative, at := filepath.Join(dir.relative, name), dir.at.step(name)
		// Hidden names are version control's, or the "._" twins that macOS leaves.
		if strings.HasPrefix(name, ".") || !at.open() && !at.complete() || w.excludes(relative) {
			continue
		}
		extension := filepath.Ext(name)
		wanted := at.complete() && (w.Known(extension) || extension != "" && extension == w.extension)
		link := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
		if !wanted && !link && !entry.IsDir() {
			continue
		}
		input := Below(w.root, relative)
		info, err := os.Stat(input)
		if err != nil || !info.IsDir() {
			if wanted && (err != nil || info.Mode().IsRegular()) {
				w.jobs = append(w.jobs, Job{Input: input, Relative: relative, Found: true, Info: info, Err: cause(err)})
			}
			continue
		}
		if at.complete() && !w.FilesOnly {
			at = w.start([]string{"**"})
		}
		switch {
		case !at.open():
		case link:
			w.links = append(w.links, folder{relative, realPath(input), at})
		default:
			w.enter(ctx, folder{relative, filepath.Join(dir.real, name), at})
		}
	}
}

// Below joins two paths without cleaning them, which would cancel ".." against a link.
func Below(dir, relative string) string {
	switch {
	case relative == "":
		return dir
	case dir == "." || dir == "":
		return relative
	case os.IsPathSeparator(dir[len(dir)-1]):
		return dir + relative
	}
	return dir + string(filepath.Separator) + relative
}

// realPath returns an absolute path with no links in the part of it that exists.
func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if dir := filepath.Dir(path); err != nil && dir != path {
		return filepath.Join(realPath(dir), filepath.Base(path))
	}
	if err != nil || filepath.IsAbs(resolved) {
		return filepath.Clean(resolved)
	}
	if here, err := filepath.Abs("."); err == nil {
		return filepath.Join(realPath(here), resolved)
	}
	return resolved
}
