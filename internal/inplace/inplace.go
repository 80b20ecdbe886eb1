// Package inplace changes files where they are, as a modder shrinks a folder of textures. It leaves
// those that need no change, and keeps all about the others that it was not asked to change.
package inplace

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/blake3"

	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/ledger"
	"github.com/texkiln/texkiln/internal/produce"
	"github.com/texkiln/texkiln/internal/target"
	"github.com/texkiln/texkiln/texture"
)

// A Run changes the inputs of a plan: call Begin, Do for each job, and Finish.
type Run struct {
	bake.Settings
	// Force also changes a file whose reader has doubts. DryRun writes nothing.
	Force, DryRun bool

	recipe string
	// journals holds that of each real folder, if doing the work twice would be another result.
	// They let a run that was killed, or that failed, be repeated.
	journals map[string]*ledger.Ledger
}

// A Result is what became of a file, or in a dry run what would.
type Result struct {
	Changed bool
	// Resumed says that an unfinished run has changed the file already.
	Resumed bool
	Before  texture.Desc
	bake.Outcome
}

// Begin makes each input its own output. It passes over those that are not to be changed, and
// drops a second name of one file.
func (r *Run) Begin(ctx context.Context, plan *batch.Plan) {
	r.recipe, r.journals = r.Fingerprint(), map[string]*ledger.Ledger{}
	seen := map[string]bool{}
	plan.Jobs = slices.DeleteFunc(plan.Jobs, func(job batch.Job) bool {
		path := batch.RealPath(job.Input)
		leaves := func(pattern string) bool { return batch.Match(pattern, path) || batch.Match(pattern, job.Input) }
		_, foreign := errors.AsType[*batch.ForeignError](job.Err)
		switch {
		case seen[path]:
		case job.Err == nil && slices.ContainsFunc(target.Of(r.Options.Target).Leaves, leaves):
			plan.Skips = append(plan.Skips, batch.Skip{Input: job.Input, Why: batch.LeftAlone})
		case foreign || job.Found && job.Err == nil && !r.suits(job.Input):
			plan.Skips = append(plan.Skips, batch.Skip{Input: job.Input, Why: batch.Unfit})
		default:
			seen[path] = true
			return false
		}
		return true
	})
	folders := map[string]bool{}
	for i := range plan.Jobs {
		job := &plan.Jobs[i]
		job.Output = job.Input
		if dir := filepath.Dir(batch.RealPath(job.Input)); job.Stamp.IsFile() && !folders[dir] {
			folders[dir] = true
			r.enter(ctx, dir)
		}
	}
}

// enter clears away what kills have left in a folder, and reads its journal before another run can end it.
func (r *Run) enter(ctx context.Context, dir string) {
	if r.Options.Scale != 0 || r.Options.RDO != 0 || changesTexels(r.Options.Recipe()) {
		r.journals[dir] = ledger.OpenJournal(dir)
		r.journals[dir].Entries(ctx, "")
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() && atomicfile.IsDraft(entry.Name()) && !r.DryRun {
			atomicfile.RemoveAbandoned(filepath.Join(dir, entry.Name()))
		}
	}
}

// Finish ends the journals, if all the work is done.
func (r *Run) Finish(complete bool) {
	for dir := range r.journals {
		if complete && !r.DryRun {
			os.Remove(filepath.Join(dir, ledger.JournalName))
		}
	}
}

// Do changes a file, if it needs that. Any number of goroutines may call it.
func (r *Run) Do(ctx context.Context, job batch.Job, progress func(float64)) (result Result, err error) {
	if !job.Stamp.IsFile() {
		return result, bake.InInput(job.Input, errors.New("only a file can be changed in place"))
	}
	dir, name := filepath.Split(batch.RealPath(job.Input))
	a := attempt{Run: r, job: job, name: name, journal: r.journals[filepath.Clean(dir)], progress: progress}
	if a.journal != nil {
		return a.do(ctx)
	}
	// Another run may have done the same work meanwhile.
	for range 3 {
		a.job = job.Restamped()
		if result, err = a.do(ctx); !errors.Is(err, bake.ErrChanged) {
			break
		}
	}
	return result, err
}

// An attempt is one reading of a file, and its replacing.
type attempt struct {
	*Run
	job      batch.Job
	name     string
	journal  *ledger.Ledger
	progress func(float64)
}

// isDone reports whether the file is what some entries of the journal say that this work made.
func (a *attempt) isDone(ctx context.Context, entries []ledger.Entry) bool {
	if len(entries) == 0 {
		return false
	}
	hash, _ := produce.Observe(ctx, a.job.Input).Hash()
	return slices.ContainsFunc(entries, func(e ledger.Entry) bool { return e.Recipe == a.recipe && e.Output.Hash == hash })
}

func (a *attempt) do(ctx context.Context) (Result, error) {
	if a.journal != nil && a.isDone(ctx, a.journal.Entries(ctx, a.name)) {
		return Result{Resumed: true}, nil
	}
	c, err := a.consider(ctx, a.job.Input)
	if err != nil {
		return a.unlessOvertaken(ctx, err)
	}
	defer c.close()
	if !c.Changed || a.DryRun {
		return c.Result, nil
	}
	c.conversion.Options.Progress = a.progress
	before, hasher := produce.Observe(ctx, a.job.Input), blake3.New()
	draft, err := atomicfile.Prepare(ctx, a.job.Input, func(w io.Writer) error { return c.write(ctx, a.Run, io.MultiWriter(w, hasher)) })
	if err != nil {
		return a.unlessOvertaken(ctx, err)
	}
	defer draft.Discard()
	c.close() // Windows does not replace a file that is open
	hash := ledger.Hash(hasher.Sum(nil))
	if old, _ := before.Hash(); old == hash {
		c.Changed = false
		return c.Result, nil
	}
	if err = draft.Sync(); err == nil {
		err = atomicfile.Retry(ctx, func() error { return a.replace(ctx, draft, before, hash) })
	}
	if err != nil {
		return a.unlessOvertaken(ctx, err)
	}
	return c.Result, nil
}

// unlessOvertaken returns an error, unless its cause is that another run has done the same work.
func (a *attempt) unlessOvertaken(ctx context.Context, err error) (result Result, _ error) {
	if a.journal != nil && a.job.Changed() {
		_ = a.journal.Hold(ctx, func(turn ledger.Turn) error {
			result.Resumed = a.isDone(ctx, turn.Entries(a.name))
			return nil
		})
	}
	if result.Resumed {
		return result, nil
	}
	return result, err
}

// replace gives the draft the file's name, unless somebody has saved the file since it was found.
func (a *attempt) replace(ctx context.Context, draft *atomicfile.Draft, before produce.Witness, hash ledger.Hash) error {
	check := func() error {
		if a.job.Changed() || !before.Holds(ctx) {
			return bake.InFile(a.job.Input, bake.ErrChanged)
		}
		return nil
	}
	if a.journal == nil {
		if err := check(); err != nil {
			return err
		}
		return draft.Replace()
	}
	return a.journal.Hold(ctx, func(turn ledger.Turn) error {
		if err := check(); err != nil {
			return err
		}
		turn.Add(ledger.Entry{Output: ledger.File{Path: a.name, Hash: hash}, Recipe: a.recipe, Intent: true})
		if !slices.ContainsFunc(turn.Entries(a.name), func(e ledger.Entry) bool { return e.Output.Hash == hash }) {
			return errors.New("not changed, since " + ledger.JournalName + " cannot be written beside it")
		}
		return draft.Replace()
	})
}
