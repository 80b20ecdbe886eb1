// Package produce brings outputs up to date without harm to anyone's files. It
// decides from the record whether an output is current, has it converted if not,
// decides whether the result may take its name, and records that it did.
package produce

import (
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/ledger"
)

// syncsAtOnce bounds the files that wait for the disk together. The file system
// commits them as one, while the workers go on to other files.
const syncsAtOnce = 32

// A Run is the making of a plan's outputs: call Begin, Do for each job, and Finish.
// With neither Update nor Force, an output that exists is an error.
type Run struct {
	// Update leaves what is current, and replaces what texkiln made from the same
	// input and nobody has changed. Force replaces anything.
	Update, Force bool
	// Recipe and Program are as in [ledger.Entry].
	Recipe, Program string

	plan    *batch.Plan
	oneFile bool
	syncing errgroup.Group

	mu      sync.Mutex
	ledgers map[string]*ledger.Ledger // by real folder
}

// A Status is what became of an output.
type Status uint8

// The statuses.
const (
	Failed Status = iota
	Converted
	Current
)

// A Converter does a job's work, and returns the function that writes the result.
type Converter func() (fill func(io.Writer) error, err error)

// Begin takes out of a plan the files that earlier runs made from its inputs.
func (r *Run) Begin(ctx context.Context, plan *batch.Plan) {
	r.plan, r.ledgers = plan, map[string]*ledger.Ledger{}
	r.oneFile = len(plan.Jobs) == 1 && !plan.Jobs[0].Found
	r.syncing.SetLimit(syncsAtOnce)
	r.passOverOutputs(ctx)
}

// Do makes a job's output, if need be. It calls done once, which may be after it
// has returned. Any number of goroutines may call it.
func (r *Run) Do(ctx context.Context, job batch.Job, convert Converter, done func(Status, error)) {
	t := r.newTask(job)
	if r.Update && t.isCurrent(ctx) {
		done(Current, nil)
		return
	}
	stream, err := atomicfile.Check(job.Output, r.Update || r.Force)
	if err == nil && stream {
		done(writeStream(ctx, job.Output, convert))
		return
	}
	if err == nil {
		err = t.prepare(ctx, convert)
	}
	if err != nil {
		done(Failed, err)
		return
	}
	finish := func() error {
		done(t.publish(ctx))
		return nil
	}
	if job.OutputStamp.IsFile() && !r.oneFile {
		r.syncing.Go(finish)
	} else {
		_ = finish()
	}
}

// writeStream fills a device or a pipe, of which there is nothing to record.
func writeStream(ctx context.Context, path string, convert Converter) (Status, error) {
	fill, err := convert()
	if err == nil {
		err = atomicfile.Write(ctx, path, false, fill)
	}
	return outcome(Converted, err)
}

func outcome(status Status, err error) (Status, error) {
	if err != nil {
		return Failed, err
	}
	return status, nil
}

// Finish waits for the last outputs, and returns why any record could not be used.
// That has cost no output, but a later update may have to convert again, or refuse.
func (r *Run) Finish(ctx context.Context) (faults []error) {
	_ = r.syncing.Wait()
	for _, dir := range slices.Sorted(maps.Keys(r.ledgers)) {
		if err := r.ledgers[dir].Close(ctx); err != nil {
			faults = append(faults, err)
		}
	}
	return faults
}

// A place is where a file is, and the record that would know of it.
type place struct {
	dir, name string
	ledger    *ledger.Ledger
}

func (r *Run) locate(path string) place {
	dir, name := r.plan.Split(path)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ledgers[dir] == nil {
		only := ""
		if r.oneFile {
			only = name
		}
		r.ledgers[dir] = ledger.Open(dir, only)
	}
	return place{dir, name, r.ledgers[dir]}
}

// record spells a real path as the record does.
func (p place) record(path string) string {
	if relative, err := filepath.Rel(p.dir, path); err == nil {
		path = relative // there is none from one drive to another
	}
	return filepath.ToSlash(path)
}

// resolve is the inverse of record.
func (p place) resolve(recorded string) string {
	path := filepath.FromSlash(recorded)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.dir, path)
}
