package produce

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/internal/ledger"
)

// A Refusal says why an update may not replace a file.
type Refusal struct{ Why string }

func (r *Refusal) Error() string { return "not replaced: " + r.Why }

const edited = "the file has been changed since texkiln made it"

// publish gives the draft its name if it may have it, and records that.
func (t *task) publish(ctx context.Context) (status Status, err error) {
	defer t.draft.Discard()
	err = atomicfile.Retry(ctx, func() error {
		// Reading and syncing take long, so they come before the turn that others wait for.
		old, err := t.existing(ctx, occupant{})
		if err == nil && old.exists && old.Hash != t.draftHash {
			err = t.draft.Sync()
		}
		if err != nil {
			return err
		}
		return t.ledger.Hold(ctx, func(turn ledger.Turn) error {
			if old, err = t.existing(ctx, old); err == nil {
				status, err = t.settle(turn, old)
			}
			return err
		})
	})
	return outcome(status, err)
}

// An occupant is what has the output's name.
type occupant struct {
	exists bool
	ledger.File
}

// existing returns what has the output's name now. What is about to be replaced
// is judged by its bytes, never by a stamp from an earlier run.
func (t *task) existing(ctx context.Context, last occupant) (occupant, error) {
	stamp, err := filestamp.Of(t.job.Output)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return occupant{}, nil
	case err != nil:
		return occupant{}, err
	case !t.Update && !t.force:
		return occupant{}, fs.ErrExist
	case last.Stamp.Matches(stamp):
		return last, nil
	case t.force && stamp.Size != t.draftSize:
		return occupant{exists: true}, nil // its bytes decide nothing
	}
	state, err := read(ctx, t.job.Output)
	if t.force {
		err = nil
	}
	return occupant{true, state}, err
}

// settle decides between the draft and what has its name.
func (t *task) settle(turn ledger.Turn, old occupant) (Status, error) {
	if !old.exists {
		return Converted, t.rename(turn, t.draft.Create)
	}
	var entries, unchanged []ledger.Entry
	if t.Update {
		entries = turn.Entries(t.name)
		unchanged = slices.DeleteFunc(slices.Clone(entries), func(e ledger.Entry) bool { return e.Output.Hash != old.Hash })
	}
	if old.Hash == t.draftHash {
		if t.Update && !slices.ContainsFunc(unchanged, t.outdates) {
			turn.Add(t.entry(old.File))
			return Current, nil
		}
		// A new time is all that a build system wants, and needs no sync.
		if now := time.Now(); os.Chtimes(t.job.Output, now, now) == nil {
			turn.Add(t.entry(ledger.File{Hash: old.Hash}))
			return Converted, nil
		}
	} else if !t.force && !slices.ContainsFunc(unchanged, t.mayReplace) {
		return Failed, t.refusal(entries, unchanged)
	}
	return Converted, t.rename(turn, t.draft.Replace)
}

// outdates reports whether the task is known to be other work than an entry's.
func (t *task) outdates(e ledger.Entry) bool {
	return !t.sameRecipe(e) || !slices.EqualFunc(e.Inputs, t.inputs, func(then, now ledger.File) bool {
		return then.Hash == ledger.Hash{} || then.SameBytes(now)
	})
}

// mayReplace reports whether an entry's output is the project's, or was made from the task's input:
// from its path, from that file by another path, or from its name and bytes somewhere else.
func (t *task) mayReplace(e ledger.Entry) bool {
	if t.owns(e) {
		return true
	}
	if len(e.Inputs) != len(t.inputs) {
		return false
	}
	for i, source := range e.Inputs {
		input := t.inputs[i]
		moved := path.Base(source.Path) == path.Base(input.Path) && source.SameBytes(input)
		if source.Path != input.Path && !moved && !(batch.Job{Input: t.parts[i].Path, Output: t.resolve(source.Path)}).InPlace() {
			return false
		}
	}
	return true
}

func (t *task) refusal(entries, unchanged []ledger.Entry) *Refusal {
	switch {
	case len(entries) == 0:
		return &Refusal{"there is no record that texkiln made this file"}
	case len(unchanged) == 0:
		return &Refusal{edited}
	}
	source := "other inputs"
	if inputs := unchanged[0].Inputs; len(inputs) == 1 && inputs[0].Path == batch.Stream {
		source = "a stream"
	} else if len(inputs) == 1 {
		source = filepath.Join(filepath.Dir(t.job.Output), filepath.FromSlash(inputs[0].Path))
	}
	return &Refusal{"the file was made from " + source + ", not from " + t.job.Input}
}

// rename names the draft between two entries. If the run is killed after the
// first, the next one knows the file whether it is the old one or the new.
func (t *task) rename(turn ledger.Turn, name func() error) error {
	temp, err := t.draft.Close()
	if err != nil {
		return err
	}
	mark := markTime(temp)
	entry := t.entry(ledger.File{Hash: t.draftHash})
	entry.Intent = true
	turn.Add(entry)
	if err := name(); err != nil {
		return err
	}
	if stamp, _ := filestamp.Of(t.job.Output); stamp.Modified == mark && stamp.Size == t.draftSize {
		entry.Output.Stamp = stamp
	}
	entry.Intent = false
	turn.Add(entry)
	return nil
}

// markTime moves a file's time of writing a microsecond off its clock's tick, and
// returns that time. Any later write then changes it, even one in the same tick, so
// the stamp can be trusted at once. A file system with coarser times drops the mark.
func markTime(path string) int64 {
	stamp, _ := filestamp.Of(path)
	mark := time.Unix(0, stamp.Modified).Add(time.Microsecond)
	if stamp.IsFile() {
		_ = os.Chtimes(path, time.Time{}, mark)
	}
	return mark.UnixNano()
}
