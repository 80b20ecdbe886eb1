package batch

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/internal/filestamp"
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
	plan  *Plan
}

type folder struct {
	relative, real string
	wanted         Pattern
}

func (f Finder) search(ctx context.Context, plan *Plan, arg, root string, wanted Pattern) {
	w := walk{Finder: f, root: root, extension: path.Ext(string(wanted)), entered: map[string]bool{}, plan: plan}
	top := RealPath(root)
	for _, dir := range f.Avoid {
		w.entered[RealPath(dir)] = true
	}
	for below, above := top, filepath.Dir(top); above != below; below, above = above, filepath.Dir(above) {
		w.entered[above] = true
	}
	delete(w.entered, top)

	plan.searched[top] = append(plan.searched[top], wanted)
	first, before := len(plan.Jobs), len(plan.Jobs)+len(plan.Skips)
	for w.links = []folder{{"", top, wanted}}; len(w.links) > 0; w.links = w.links[1:] {
		w.enter(ctx, w.links[0])
	}
	stampEach(plan.Jobs[first:], func(job *Job) {
		if job.Err == nil {
			job.Stamp, job.Err = filestamp.Of(job.Input)
		}
	})
	files := slices.DeleteFunc(plan.Jobs[first:], func(job Job) bool { return job.Err == nil && !job.Stamp.IsFile() })
	if plan.Jobs = plan.Jobs[:first+len(files)]; len(plan.Jobs)+len(plan.Skips) == before {
		plan.Jobs = append(plan.Jobs, Job{Input: arg, Err: ErrNoMatch})
	}
}

func (w *walk) enter(ctx context.Context, dir folder) {
	if w.entered[dir.real] || ctx.Err() != nil {
		return
	}
	w.entered[dir.real] = true
	if w.Entering != nil {
		w.Entering(Below(w.root, dir.relative))
	}
	entries, err := os.ReadDir(Below(w.root, dir.relative))
	if err != nil {
		w.plan.Jobs = append(w.plan.Jobs, Job{Input: Below(w.root, dir.relative), Err: fault.WithoutPath(err)})
	}
	for _, entry := range entries {
		name := entry.Name()
		relative, wanted := Below(dir.relative, name), dir.wanted
		input, matches := Below(w.root, relative), wanted.Matches(relative)
		link := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
		if !entry.IsDir() && (!link || !isFolder(input)) {
			if matches {
				w.take(input, relative, name)
			}
			continue
		}
		if matches && !w.FilesOnly {
			wanted = everything
		}
		switch {
		case !wanted.reaches(relative) || isHidden(name): // such as version control's
		case w.excludes(relative):
			w.plan.Skips = append(w.plan.Skips, Skip{input, ExcludedFolder})
		case link:
			w.links = append(w.links, folder{relative, RealPath(input), wanted})
		default:
			w.enter(ctx, folder{relative, filepath.Join(dir.real, name), wanted})
		}
	}
}

// take makes a job of a file that is a picture, or says why not.
func (w *walk) take(input, relative, name string) {
	job, extension := Job{Input: input, Relative: relative, Found: true}, filepath.Ext(name)
	if spelled := extension != "" && strings.EqualFold(extension, w.extension); !spelled && !w.Known(extension) {
		if job.Err = w.foreign(extension); job.Err == nil {
			return
		}
	}
	switch {
	case strings.HasPrefix(name, "._"): // no picture, but the metadata that macOS leaves beside one
	case isHidden(name):
		w.plan.Skips = append(w.plan.Skips, Skip{input, Hidden})
	case w.excludes(relative):
		w.plan.Skips = append(w.plan.Skips, Skip{input, Excluded})
	default:
		w.plan.Jobs = append(w.plan.Jobs, job)
	}
}

func (f Finder) foreign(extension string) error {
	if f.Foreign != nil {
		if kind, ok := f.Foreign(extension); ok {
			return &ForeignError{kind}
		}
	}
	return nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
