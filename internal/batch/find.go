// Package batch finds the files that a command's arguments name, checks that
// their outputs harm nothing, and works through them on all cores.
package batch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Stream is the name of standard input and of standard output.
const Stream = "-"

// A Job is one input and what becomes of it.
type Job struct {
	Input string
	// Relative is Input's path below the folder or pattern that gave it, or else its last element.
	Relative string
	// Found says that a folder or a pattern gave the input, not its own name.
	Found bool
	// Info describes Input. It is nil for a stream, and if Err is set.
	Info fs.FileInfo
	// Err says why the input cannot be read.
	Err error

	Output string
}

// ErrNoMatch is the Err of a folder or pattern that gave nothing.
var ErrNoMatch = errors.New("no pictures found")

// A Finder turns files, folders and patterns into jobs.
type Finder struct {
	// Known reports whether files with an extension are taken from folders.
	Known func(extension string) bool
	// Exclude holds patterns of files and folders to pass over. One with no slash
	// is matched against names, and any other against relative paths.
	Exclude []string
	// Avoid is a folder that is not entered from above: the one that takes the outputs.
	Avoid string
	// FilesOnly keeps a pattern from taking the folders that it matches, and FoldCase
	// makes it ignore letter case.
	FilesOnly, FoldCase bool
}

// Find returns the jobs of all arguments, in the order of the arguments and then
// of names. In a pattern, "**" stands for any number of folders.
func (f Finder) Find(ctx context.Context, args []string) []Job {
	var jobs []Job
	for _, arg := range args {
		if arg == Stream {
			jobs = append(jobs, Job{Input: arg, Relative: arg})
			continue
		}
		info, err := os.Stat(arg)
		switch {
		case err == nil && info.IsDir() && !f.FilesOnly:
			jobs = append(jobs, f.search(ctx, arg, arg, []string{"**"})...)
		case err != nil && isPattern(arg):
			root, pattern := splitPattern(arg)
			jobs = append(jobs, f.search(ctx, arg, root, pattern)...)
		case !f.excludes(arg):
			jobs = append(jobs, Job{Input: arg, Relative: filepath.Base(arg), Info: info, Err: cause(err)})
		}
	}
	return jobs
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

// Match reports whether a path fits a pattern.
func (f Finder) Match(pattern, name string) bool {
	at := f.start(strings.Split(filepath.ToSlash(filepath.Clean(pattern)), "/"))
	for element := range strings.SplitSeq(filepath.ToSlash(filepath.Clean(name)), "/") {
		at = at.step(element)
	}
	return at.complete()
}

func (f Finder) excludes(relative string) bool {
	return slices.ContainsFunc(f.Exclude, func(pattern string) bool {
		return f.Match(pattern, relative) || f.Match(pattern, filepath.Base(relative))
	})
}

// A position is how far a path has come through a pattern. After "**" it is in several places.
type position struct {
	pattern  []string
	reached  []bool // by element, and one more for the end
	foldCase bool
}

func (f Finder) start(pattern []string) position {
	at := position{pattern, make([]bool, len(pattern)+1), f.FoldCase}
	at.reach(0)
	return at
}

func (p position) reach(i int) {
	for p.reached[i] = true; i < len(p.pattern) && p.pattern[i] == "**"; i++ {
		p.reached[i+1] = true
	}
}

func (p position) step(name string) position {
	next := position{p.pattern, make([]bool, len(p.reached)), p.foldCase}
	for i, element := range p.pattern {
		if p.foldCase {
			element, name = strings.ToLower(element), strings.ToLower(name)
		}
		if !p.reached[i] {
			continue
		}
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

// cause drops the operation and the path from an error, since the job has the path.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
