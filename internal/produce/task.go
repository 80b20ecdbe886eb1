package produce

import (
	"context"
	"io"
	"path"
	"slices"
	"time"

	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/internal/ledger"
)

// A task is one job on its way through a run.
type task struct {
	*Run
	place
	job   batch.Job
	force bool
	// inputs holds what is known of each input's bytes, under its path as the record spells it.
	inputs []ledger.File
	parts  []batch.Part

	draft     *atomicfile.Draft
	draftHash ledger.Hash
	draftSize int64
}

func (r *Run) newTask(job batch.Job) *task {
	t := &task{Run: r, place: r.locate(job.Output), job: job, force: r.Force || job.Force, parts: job.Inputs()}
	t.inputs = make([]ledger.File, len(t.parts))
	for i, part := range t.parts {
		if t.inputs[i].Path = batch.Stream; part.Stamp.IsFile() {
			t.inputs[i].Path = t.record(r.plan.Real(part.Path))
		}
	}
	return t
}

// learn notes the state of an input.
func (t *task) learn(input int, state ledger.File) {
	state.Path = t.inputs[input].Path
	t.inputs[input] = state
}

// entry says that the task made an output.
func (t *task) entry(output ledger.File) ledger.Entry {
	output.Path = t.name
	return ledger.Entry{Output: output, Inputs: t.inputs, Recipe: t.job.Recipe, Program: t.Program, Owner: t.owner}
}

// sameRecipe reports whether an entry is of this work, but for the inputs' bytes.
func (t *task) sameRecipe(e ledger.Entry) bool {
	return e.Recipe == t.job.Recipe && e.Program == t.Program && t.sameNames(e)
}

// sameNames compares the inputs' names, which can say what kind of texture this is.
func (t *task) sameNames(e ledger.Entry) bool {
	return slices.EqualFunc(e.Inputs, t.inputs, func(a, b ledger.File) bool { return path.Base(a.Path) == path.Base(b.Path) })
}

// changedInput returns the first input whose bytes are not an entry's, or -1. It reads a file
// only if its stamp has changed.
func (t *task) changedInput(ctx context.Context, e ledger.Entry) int {
	for i, source := range e.Inputs {
		state := source
		if !source.Stamp.Matches(t.parts[i].Stamp) {
			state, _ = read(ctx, t.parts[i].Path) // converting will report any failure
		}
		if t.learn(i, state); !source.SameBytes(state) {
			return i
		}
	}
	return -1
}

// vouching returns the entry which shows that converting would change nothing, and the output's state.
func (t *task) vouching(ctx context.Context) (e ledger.Entry, output ledger.File, found bool) {
	if !t.job.Stamp.IsFile() || !t.job.OutputStamp.IsFile() {
		return e, output, false
	}
	candidates := slices.DeleteFunc(t.ledger.Entries(ctx, t.name), func(e ledger.Entry) bool { return !t.sameRecipe(e) })
	output, unchanged := recognise(ctx, t.job.Output, t.job.OutputStamp, candidates)
	for _, e := range unchanged {
		if t.changedInput(ctx, e) < 0 {
			return e, output, true
		}
	}
	return e, output, false
}

// isCurrent reports whether an entry vouches for the output, and notes any stamps that have changed.
func (t *task) isCurrent(ctx context.Context) bool {
	e, output, found := t.vouching(ctx)
	if now := t.entry(output); found && (now.Output != e.Output || !slices.Equal(now.Inputs, e.Inputs) || now.Owner != e.Owner) {
		_ = t.ledger.Hold(ctx, func(turn ledger.Turn) error {
			if stillHas(t.job.Output, t.job.OutputStamp) { // or else another run has the last word
				turn.Add(now)
			}
			return nil
		})
	}
	return found
}

// prepare converts the inputs into a draft of the output.
func (t *task) prepare(ctx context.Context, convert Converter) (err error) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	vouchers := make([]func() ledger.File, len(t.parts))
	for i := range vouchers {
		vouchers[i] = t.watchInput(watching, i)
	}
	fill, err := convert()
	if err == nil {
		err = atomicfile.MakeFolders(t.job.Output)
	}
	if err == nil {
		t.draftHash, err = withHasher(func(h *hasher) (err error) {
			t.draft, err = atomicfile.Prepare(ctx, t.job.Output, func(file io.Writer) error {
				w := &hashingWriter{ctx: ctx, to: file, hash: h}
				defer func() { t.draftSize = w.size }()
				return fill(w)
			})
			return err
		})
	}
	if err != nil {
		stop()
	}
	for i, vouch := range vouchers {
		t.learn(i, vouch())
	}
	return err
}

// Hashing a large uncompressed picture adds a fifth to the quickest conversions. So a
// run that is no update hashes one only after working on it some 50 times as long as
// that takes. The stamp alone then vouches for it, and if that changes, an update pays
// with one quick conversion to find that the bytes are the same.
const (
	alwaysHashed    = 1 << 20
	patiencePerByte = 30 * time.Nanosecond
)

// unlessSooner calls do after a delay, unless wait is called first.
func unlessSooner(delay time.Duration, do func()) (wait func()) {
	done := make(chan struct{})
	timer := time.AfterFunc(delay, func() {
		defer close(done)
		do()
	})
	return func() {
		if !timer.Stop() {
			<-done
		}
	}
}

// watchInput starts to hash an input. The function that it returns gives the state
// that a conversion between the two calls has read, or none if that is not certain.
func (t *task) watchInput(ctx context.Context, input int) (vouch func() ledger.File) {
	if !t.parts[input].Stamp.IsFile() {
		return func() ledger.File { return ledger.File{} }
	}
	start, name := time.Now(), t.parts[input].Path
	stamp, _ := filestamp.Of(name)
	if !stamp.SettledAt(start) {
		// A write might not show in the stamp, so the bytes are compared.
		before, _ := read(ctx, name)
		return func() ledger.File {
			if after, _ := read(ctx, name); after.Hash == before.Hash {
				return after
			}
			return ledger.File{}
		}
	}
	state, wait := ledger.File{Stamp: stamp}, func() {}
	hash := func() { state, _ = read(ctx, name) }
	switch {
	case t.inputs[input].Stamp.Matches(stamp):
		state = t.inputs[input]
	case t.Update || stamp.Size <= alwaysHashed:
		wait = beside(ctx, stamp.Size, hash)
	default:
		wait = unlessSooner(time.Duration(stamp.Size)*patiencePerByte, hash)
	}
	return func() ledger.File {
		if wait(); stillHas(name, stamp) {
			return state
		}
		return ledger.File{}
	}
}
