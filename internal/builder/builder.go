// Package builder makes a project's outputs: once, whenever a source is saved, or by way of
// a file for Ninja.
package builder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/cache"
	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/internal/offload"
	"github.com/texkiln/texkiln/internal/produce"
	"github.com/texkiln/texkiln/internal/project"
	"github.com/texkiln/texkiln/internal/work"
)

// A Builder holds what the user asks of a build, beyond its project.
type Builder struct {
	// Path is the project file's, and Program is as in a record.
	Path, Program string
	// Only names the targets to build. Empty is all.
	Only []string
	// Cache and Threads overrule the project's.
	Cache   string
	Threads int
	// Processor overrules the project's too, as far as it is set.
	Processor offload.Choice
	GPUs      *offload.Pool
	// Force replaces files that the project did not make, and DryRun writes nothing.
	Force, DryRun bool
}

// A Status is what became of a file, or in a dry run what would.
type Status uint8

// The statuses.
const (
	Failed Status = iota
	Current
	Converted
	Copied
	Removed
	Kept // it is no longer made, but was changed by somebody
)

// An Event is the end of the work on one output.
type Event struct {
	Job batch.Job
	// Treatment is nil for an output that is no longer made.
	Treatment *project.Treatment
	Status    Status
	// Why is the reason for the work, in a dry run.
	Why string
	bake.Outcome
	// Cached says that the bytes came from the cache.
	Cached bool
	// Notes are warnings that are not the conversion's.
	Notes []error
	Err   error
}

// A Listener is told how a build goes, from any goroutine.
type Listener interface {
	Tell(Event)
	// Advance adds some bytes of [Build.Weight] to the work that is done.
	Advance(bytes int64)
}

// A Build is the work for some targets of a project. It can be run once.
type Build struct {
	Builder
	Project *project.Project
	project.Plan
	targets []*project.Target
	// all holds the jobs of every target, whose outputs must stay.
	all []batch.Job

	run   *produce.Run
	cache *cache.Cache
	// hasty is for sources that may be half saved: it removes nothing, and takes a doubt for a failure.
	hasty bool
	// narrow says that only some sources are of interest, so nothing is removed.
	narrow bool
}

// Plan loads the project, and finds its work.
func (b Builder) Plan(ctx context.Context) (*Build, error) { return b.plan(ctx, nil) }

func (b Builder) plan(ctx context.Context, entering func(folder string)) (*Build, error) {
	p, err := project.Load(b.Path)
	if err != nil {
		return nil, err
	}
	p.Cache, p.Threads, b.DryRun = cmp.Or(b.Cache, p.Cache), cmp.Or(b.Threads, p.Threads), b.DryRun || p.DryRun
	build := &Build{Builder: b, Project: p, run: b.newRun()}
	if build.targets, err = p.Select(b.Only); err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	build.run.Survey(p.Outputs(build.targets))
	found, err := p.Search(ctx, entering)
	if err != nil {
		return nil, err
	}
	build.run.Begin(ctx, found)
	if build.Plan, err = p.Plan(found); err != nil {
		return nil, err
	}
	if build.all = build.Jobs; len(b.Only) > 0 {
		build.Jobs = slices.DeleteFunc(slices.Clone(build.all), func(job batch.Job) bool {
			return job.Output != "" && !slices.Contains(build.targets, build.Treatments[job.Output].Target)
		})
	}
	return build, nil
}

func (b Builder) newRun() *produce.Run {
	owner := batch.Below(batch.RealPath(filepath.Dir(b.Path)), filepath.Base(b.Path))
	return &produce.Run{Update: true, Force: b.Force, Program: b.Program, Owner: owner}
}

// Weight measures all the work, in bytes.
func (b *Build) Weight() (total int64) {
	for _, job := range b.Jobs {
		total += job.Weight()
	}
	return total
}

// Run removes what is no longer made, and then brings the outputs up to date. It returns
// warnings about the records and the cache.
func (b *Build) Run(ctx context.Context, listener Listener) (warnings []error) {
	if b.Project.Cache != "" && !b.DryRun {
		b.cache = &cache.Cache{Dir: b.Project.Cache}
	}
	// The sources in a folder that could not be read are not gone.
	if unread := slices.ContainsFunc(b.Jobs, func(job batch.Job) bool { return job.Output == "" }); !unread && !b.hasty && !b.narrow {
		b.sweep(ctx, listener)
	}
	b.eachSource(ctx, func(ctx context.Context, jobs []batch.Job) {
		s := sources{shared: len(jobs) > 1}
		for _, job := range jobs {
			b.make(ctx, job, &s, listener)
		}
	})
	for _, fault := range b.run.Finish(ctx) {
		warnings = append(warnings, fmt.Errorf("cannot keep the record of what is up to date: %w", fault))
	}
	if b.cache != nil && b.cache.Fault() != nil {
		warnings = append(warnings, fmt.Errorf("cannot use the cache: %w", b.cache.Fault()))
	}
	return warnings
}

// eachSource calls do, on all cores, with the jobs that share a first input.
func (b *Build) eachSource(ctx context.Context, do func(context.Context, []batch.Job)) {
	groups, places := make([][]batch.Job, 0, len(b.Jobs)), make(map[string]int, len(b.Jobs))
	for i, job := range b.Jobs {
		if at, known := places[job.Input]; known {
			groups[at] = append(groups[at], job)
		} else {
			places[job.Input], groups = len(groups), append(groups, b.Jobs[i:i+1:i+1])
		}
	}
	work.Jobs(ctx, b.Project.Threads, len(groups), func(ctx context.Context, i int) { do(ctx, groups[i]) })
}

func (b *Build) sweep(ctx context.Context, listener Listener) {
	roots := b.Project.Outputs(b.targets)
	for _, left := range b.run.Sweep(ctx, b.all, roots, b.DryRun) {
		event := Event{Status: Removed, Why: "the project no longer makes it", Job: batch.Job{
			Input: b.Respell(left.Input, b.Project.Input), Output: b.Respell(left.Output, roots...),
		}}
		if left.SourceIsGone {
			event.Why = "its source is gone"
		}
		if errors.Is(left.Err, produce.ErrEdited) {
			event.Status, event.Notes = Kept, []error{fmt.Errorf("%s, but it is kept: %w", event.Why, left.Err)}
		} else if left.Err != nil {
			event.Status, event.Err = Failed, bake.InFile(event.Job.Output, fmt.Errorf("cannot remove it: %w", fault.WithoutPath(left.Err)))
		}
		listener.Tell(event)
	}
}
