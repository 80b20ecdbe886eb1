// Package batch finds the files that a command's arguments name, checks that
// their outputs harm nothing, and works through them on all cores.
package batch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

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
	// Foreign, if not nil, names the kind of picture that another extension stands for, as "a GIMP file".
	Foreign func(extension string) (kind string, ok bool)
	// Exclude holds patterns of files and folders to pass over. One with no slash
	// is matched against names, and any other against relative paths.
	Exclude []string
	// Unwanted, if not nil, picks more relative paths to pass over.
	Unwanted func(relative string) bool
	// Avoid holds folders that are not entered from above: those that take the outputs.
	Avoid []string
	// Entering, if not nil, is told of each folder just before it is read.
	Entering func(folder string)
	// FilesOnly keeps a pattern from taking the folders that it matches.
	FilesOnly bool
}

// Find returns the jobs of [Finder.Search].
func (f Finder) Find(ctx context.Context, args []string) []Job { return f.Search(ctx, args).Jobs }

// Search returns the jobs of all arguments, in the order of the arguments and then
// of names. Patterns ignore letter case, and "**" stands for any number of folders.
func (f Finder) Search(ctx context.Context, args []string) *Plan {
	plan := &Plan{searched: map[string][]Pattern{}}
	for _, arg := range args {
		if arg == Stream {
			plan.Jobs = append(plan.Jobs, Job{Input: arg, Relative: arg})
			continue
		}
		info, err := os.Stat(arg)
		switch {
		case err == nil && info.IsDir() && !f.FilesOnly:
			f.search(ctx, plan, arg, arg, everything)
		case err != nil && isPattern(arg):
			root, below := splitPattern(arg)
			f.search(ctx, plan, arg, root, below)
		case f.excludes(arg):
			plan.Skips = append(plan.Skips, Skip{arg, Excluded})
		default:
			stamp, err := filestamp.Of(arg)
			plan.Jobs = append(plan.Jobs, Job{Input: arg, Relative: filepath.Base(arg), Stamp: stamp, Err: err})
		}
	}
	return plan
}

func (f Finder) excludes(relative string) bool {
	return f.Unwanted != nil && f.Unwanted(relative) || slices.ContainsFunc(f.Exclude, func(pattern string) bool {
		return Match(pattern, relative) || Match(pattern, filepath.Base(relative))
	})
}
