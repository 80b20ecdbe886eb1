// Package batch finds the files that a command's arguments name, checks that
// their outputs harm nothing, and works through them on all cores.
package batch

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/filestamp"
)

// ErrNoMatch is the Err of a folder or pattern that gave nothing.
var ErrNoMatch = errors.New("no pictures found")

// A ForeignError is the Err of a file in a folder whose name says that it is a
// picture of a kind that cannot be read.
type ForeignError struct{ Kind string }

func (e *ForeignError) Error() string { return "this is " + e.Kind + ", which texkiln does not read" }

// A Finder turns files, folders and patterns into jobs.
type Finder struct {
	// Known reports whether files with an extension are taken from folders.
	Known func(extension string) bool
	// Foreign, if not nil, names the kind of picture that another extension stands for, as "an OpenEXR file".
	Foreign func(extension string) (kind string, ok bool)
	// Exclude holds patterns of files and folders to pass over. One with no slash
	// is matched against names, and any other against relative paths.
	Exclude []string
	// Avoid is a folder that is not entered from above: the one that takes the outputs.
	Avoid string
	// FilesOnly keeps a pattern from taking the folders that it matches.
	FilesOnly bool
}

// Find returns the jobs of [Finder.Search].
func (f Finder) Find(ctx context.Context, args []string) []Job { return f.Search(ctx, args).Jobs }

// Search returns the jobs of all arguments, in the order of the arguments and then
// of names. Patterns ignore letter case, and "**" stands for any number of folders.
func (f Finder) Search(ctx context.Context, args []string) *Plan {
	plan := &Plan{searched: map[string][]position{}}
	for _, arg := range args {
		if arg == Stream {
			plan.Jobs = append(plan.Jobs, Job{Input: arg, Relative: arg})
			continue
		}
		info, err := os.Stat(arg)
		switch {
		case err == nil && info.IsDir() && !f.FilesOnly:
			f.search(ctx, plan, arg, arg, []string{"**"})
		case err != nil && isPattern(arg):
			root, pattern := splitPattern(arg)
			f.search(ctx, plan, arg, root, pattern)
		case f.excludes(arg):
			plan.Skips = append(plan.Skips, Skip{arg, Excluded})
		default:
			stamp, err := filestamp.Of(arg)
			plan.Jobs = append(plan.Jobs, Job{Input: arg, Relative: filepath.Base(arg), Stamp: stamp, Err: err})
		}
	}
	return plan
}

func isPattern(text string) bool { return strings.ContainsAny(text, "*?[") }

// splitPattern returns the longest folder that needs no matching, and the elements below it.
func splitPattern(arg string) (root string, pattern []string) {
	for root = filepath.Clean(arg); isPattern(root) && root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(root); err == nil {
			break
		}
		pattern = slices.Insert(pattern, 0, filepath.Base(root))
	}
	return root, pattern
}

// Match reports whether a path fits a pattern, in any letter case.
func Match(pattern, name string) bool {
	at := start(strings.Split(filepath.ToSlash(filepath.Clean(pattern)), "/"))
	for element := range strings.SplitSeq(filepath.ToSlash(filepath.Clean(name)), "/") {
		at = at.step(element)
	}
	return at.complete()
}

func (f Finder) excludes(relative string) bool {
	return slices.ContainsFunc(f.Exclude, func(pattern string) bool {
		return Match(pattern, relative) || Match(pattern, filepath.Base(relative))
	})
}

// A position is how far a path has come through a pattern. After "**" it is in several places.
type position struct {
	pattern []string
	reached []bool // by element, and one more for the end
}

func start(pattern []string) position {
	at := position{pattern, make([]bool, len(pattern)+1)}
	at.reach(0)
	return at
}

func (p position) reach(i int) {
	for p.reached[i] = true; i < len(p.pattern) && p.pattern[i] == "**"; i++ {
		p.reached[i+1] = true
	}
}

func (p position) step(name string) position {
	next := position{p.pattern, make([]bool, len(p.reached))}
	name = strings.ToLower(name)
	for i, element := range p.pattern {
		if !p.reached[i] {
			continue
		}
		element = strings.ToLower(element)
		// A malformed pattern matches only itself.
		if matches, _ := path.Match(element, name); element == "**" {
			next.reach(i)
		} else if matches || element == name {
			next.reach(i + 1)
		}
	}
	return next
}

func (p position) complete() bool { return p.reached[len(p.pattern)] }
func (p position) open() bool     { return slices.Contains(p.reached[:len(p.pattern)], true) }
