package produce

import (
	"context"
	"io"
	"path"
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
	job batch.Job
	// inputPath is the input's as the record spells it, and input what is known of its bytes.
	inputPath string
	input     ledger.File

	draft     *atomicfile.Draft
	draftHash ledger.Hash
	draftSize int64
}

func (r *Run) newTask(job batch.Job) *task {
	t := &task{Run: r, place: r.locate(job.Output), job: job, inputPath: batch.Stream}
	if job.Stamp.IsFile() {
		t.inputPath = t.record(r.plan.Real(job.Input))
	}
	return t
}

// entry says that the task made an output.
func (t *task) entry(output ledger.File) ledger.Entry {
	input := t.input
	input.Path, output.Path = t.inputPath, t.name
	return ledger.Entry{Output: output, Inputs: []ledger.File{input}, Recipe: t.Recipe, Program: t.Program}
}

// sameRecipe reports whether an entry is of this work, but for the input's bytes.
// The input's name counts, since it can say what kind of texture this is.
func (t *task) sameRecipe(e ledger.Entry) bool {
	return e.Recipe == t.Recipe && e.Program == t.Program && len(e.Inputs) == 1 && path.Base(e.Inputs[0].Path) == path.Base(t.inputPath)
}

// isCurrent reports whether the record shows that converting would change nothing.
// It reads a file only if its stamp has changed, and then notes the new one.
func (t *task) isCurrent(ctx context.Context) bool {
	if !t.job.Stamp.IsFile() || !t.job.OutputStamp.IsFile() {
		return false
	}
	var candidates []ledger.Entry
	for _, e := range t.ledger.Entries(ctx, t.name) {
		if t.sameRecipe(e) {
			candidates = append(candidates, e)
		}
	}
	output, unchanged := recognise(ctx, t.job.Output, t.job.OutputStamp, candidates)
	for _, e := range unchanged {
		source := e.Inputs[0]
		if t.input = source; !source.Stamp.Matches(t.job.Stamp) {
			t.input, _ = read(ctx, t.job.Input) // converting will report any failure
		}
		if !source.SameBytes(t.input) {
			continue
		}
		if now := t.entry(output); now.Output != e.Output || now.Inputs[0] != source {
			_ = t.ledger.Hold(ctx, func(turn ledger.Turn) error {
				if stillHas(t.job.Output, t.job.OutputStamp) { // or else another run has the last word
					turn.Add(now)
				}
				return nil
			})
		}
		return true
	}
	return false
}

// prepare converts the input into a draft of the output.
func (t *task) prepare(ctx context.Context, convert Converter) (err error) {
	watching, stop := context.WithCancel(ctx)
	defer stop()
	vouch := t.watchInput(watching)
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
	t.input = vouch()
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

// watchInput starts to hash the input. The function that it returns gives the state
// that a conversion between the two calls has read, or none if that is not certain.
func (t *task) watchInput(ctx context.Context) (vouch func() ledger.File) {
	if !t.job.Stamp.IsFile() {
		return func() ledger.File { return ledger.File{} }
	}
	start, name := time.Now(), t.job.Input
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
	case t.input.Stamp.Matches(stamp):
		state = t.input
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
