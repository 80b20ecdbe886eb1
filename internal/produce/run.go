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
	"strings"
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
	// Program is as in [ledger.Entry].
	Program string
	// Owner is the real path of the project whose outputs these are, if any. It may replace
	// and remove those of them that nobody has changed, whatever they were made from.
	Owner string

	plan    *batch.Plan
	oneFile bool
	syncing errgroup.Group

	mu      sync.Mutex
	folders map[string]*folder // by real path
	// standing holds the files that [Run.Survey] saw beside a record.
	standing []place
	drafts   []string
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
	r.plan = plan
	r.oneFile = len(plan.Jobs) == 1 && !plan.Jobs[0].Found && r.Owner == ""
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
	stream, err := atomicfile.Check(job.Output, r.Update || t.force)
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
	for _, dir := range slices.Sorted(maps.Keys(r.folders)) {
		if err := r.folders[dir].ledger.Close(ctx); err != nil {
			faults = append(faults, err)
		}
	}
	return faults
}

// A folder is a real one, and the record that would know of its files.
type folder struct {
	dir    string
	ledger *ledger.Ledger
	owner  string // the run's, as the record spells it
	// others holds how the record spells other real folders, with a slash at the end.
	others sync.Map
}

// A place is where a file is.
type place struct {
	*folder
	name string
}

func (p place) path() string { return batch.Below(p.dir, p.name) }

func (r *Run) locate(path string) place { return r.place(r.plan.Split(path)) }

func (r *Run) place(dir, name string) place {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.folders[dir]
	if f == nil {
		only := ""
		if r.oneFile {
			only = name
		}
		if f = (&folder{dir: dir, ledger: ledger.Open(dir, only)}); r.Owner != "" {
			f.owner = f.record(r.Owner)
		}
		if r.folders == nil {
			r.folders = map[string]*folder{}
		}
		r.folders[dir] = f
	}
	return place{f, name}
}

// owns reports whether an entry is of the run's project.
func (f *folder) owns(e ledger.Entry) bool { return f.owner != "" && e.Owner == f.owner }

// record spells a real path as the record does.
func (f *folder) record(path string) string {
	dir, name := filepath.Split(path)
	known, ok := f.others.Load(dir)
	if !ok {
		spelled := dir
		if relative, err := filepath.Rel(f.dir, dir); err == nil { // there is none from one drive to another
			spelled = strings.TrimPrefix(relative+string(filepath.Separator), "."+string(filepath.Separator))
		}
		known = filepath.ToSlash(spelled)
		f.others.Store(dir, known)
	}
	return known.(string) + name
}

// resolve is the inverse of record.
func (f *folder) resolve(recorded string) string {
	path := filepath.FromSlash(recorded)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.dir, path)
}
