package builder

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/texkiln/texkiln/internal/batch"
)

// An editor may save in pieces, or take a file away before it puts the new one there, and no system
// says when it has finished. So a save gets a hasty pass at once, which shows only its successes, and
// the whole project gets a patient one when the tree has come to rest.
const (
	hastyAfter   = 15 * time.Millisecond
	hastyAtMost  = 500 * time.Millisecond // after the first save, if others keep coming
	patientAfter = time.Second
)

// A Pass is one round of a watch.
type Pass struct {
	// Build is to be run, unless Err says why there is none.
	*Build
	Err error
	// Hasty says that failures are not worth telling, since a patient pass will follow.
	Hasty bool
}

// A watch is the state of [Builder.Watch].
type watch struct {
	Builder
	watched

	last *Build
	// readers holds the jobs of the last build that read each input, and searched the folders that it entered.
	readers  map[string][]batch.Job
	searched map[string]bool
	saved    map[string]bool
}

// Watch calls do with a first pass, and with another whenever there may be work, until the
// context ends. It fails if the first pass has no build, or if folders cannot be watched.
func (b Builder) Watch(ctx context.Context, do func(Pass)) error {
	events, err := fsnotify.NewBufferedWatcher(4096)
	if err != nil {
		return fmt.Errorf("cannot watch for changes: %w", err)
	}
	defer events.Close()
	w := &watch{Builder: b, watched: watched{Watcher: events, folders: map[string]*folder{}}, saved: map[string]bool{}}
	first := w.replan(ctx)
	if err := cmp.Or(first.Err, w.fault); err != nil {
		return err
	}
	do(first)

	var hasty, patient <-chan time.Time
	var deadline time.Time
	for w.fault == nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case event := <-events.Events:
			for _, path := range w.paths(event) {
				if !w.matters(path) {
					continue
				}
				if len(w.saved) == 0 {
					deadline = time.Now().Add(hastyAtMost)
				}
				w.saved[path] = true
				hasty, patient = time.After(min(hastyAfter, time.Until(deadline))), time.After(patientAfter)
			}
		case <-events.Errors: // events were lost
			patient = time.After(patientAfter)
		case <-hasty:
			if build := w.hasten(ctx); build != nil && len(build.Jobs) > 0 {
				do(Pass{Build: build, Hasty: true})
			}
			clear(w.saved)
			patient = time.After(patientAfter)
		case <-patient:
			do(w.replan(ctx))
		}
	}
	return w.fault
}

// replan watches each folder before it is read, so that no file can come between the two.
func (w *watch) replan(ctx context.Context) Pass {
	folders := map[string]bool{}
	w.forgetMoved()
	w.add(filepath.Dir(w.Path))
	build, err := w.plan(ctx, func(folder string) {
		folders[filepath.Clean(folder)] = true
		w.add(folder)
	})
	if len(folders) > 0 {
		w.searched = folders
	}
	if err != nil {
		return Pass{Err: err}
	}
	// The input folder itself may be taken away and put back.
	w.add(filepath.Dir(build.Project.Input))
	w.last, w.readers = build, make(map[string][]batch.Job, len(build.Jobs))
	for _, job := range build.Jobs {
		for _, path := range job.Paths() {
			path = filepath.Clean(path)
			w.readers[path] = append(w.readers[path], job)
		}
	}
	return Pass{Build: build}
}

// matters leaves out logs, reports and the files that editors keep beside their work.
func (w *watch) matters(path string) bool {
	if w.readers[path] != nil || w.searched[path] || path == filepath.Clean(w.Path) {
		return true
	}
	if !w.searched[filepath.Dir(path)] || strings.HasPrefix(filepath.Base(path), ".") {
		return false
	}
	relative, _ := filepath.Rel(w.last.Project.Input, path)
	info, err := os.Stat(path)
	return w.last.Project.Wants(relative) || err == nil && info.IsDir()
}

// hasten returns the work for the files that were saved. It searches the tree only if one is new.
func (w *watch) hasten(ctx context.Context) *Build {
	for path := range w.saved {
		if _, err := os.Stat(path); err == nil && w.readers[path] == nil {
			known := w.readers
			if w.replan(ctx).Err != nil {
				return nil
			}
			for path := range w.readers {
				w.saved[path] = w.saved[path] || known[path] == nil
			}
			break
		}
	}
	build := &Build{Builder: w.last.Builder, Project: w.last.Project, Plan: w.last.Plan, run: w.newRun(), hasty: true}
	build.Plan.Plan, build.Idle = &batch.Plan{}, nil
	taken := map[string]bool{}
	for path, saved := range w.saved {
		for _, job := range w.readers[path] {
			if !saved || taken[job.Output] {
				continue
			}
			job, taken[job.Output] = job.Restamped(), true
			if isEmpty := func(input batch.Part) bool { return input.Stamp.Size == 0 }; !slices.ContainsFunc(job.Inputs(), isEmpty) {
				build.Jobs = append(build.Jobs, job)
			}
		}
	}
	build.run.Begin(ctx, build.Plan.Plan)
	return build
}
