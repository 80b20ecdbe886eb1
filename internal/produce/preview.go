package produce

import (
	"context"
	"slices"

	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/ledger"
)

// Preview says what [Run.Do] would do with a job, and why, and writes nothing. It converts only
// if the output is a file that the record does not answer for, whose bytes then decide.
func (r *Run) Preview(ctx context.Context, job batch.Job, convert Converter) (status Status, why string, err error) {
	t := r.newTask(job)
	if _, err := atomicfile.Check(job.Output, r.Update || t.force); err != nil {
		return Failed, "", err
	}
	if !job.OutputStamp.IsFile() {
		return Converted, "there is no output", nil
	}
	if !r.Update {
		return Converted, "the output would be replaced", nil
	}
	if _, _, current := t.vouching(ctx); current {
		return Current, "", nil
	}
	output, err := read(ctx, job.Output)
	if err != nil && !t.force {
		return Failed, "", err
	}
	for i, part := range t.parts {
		state, _ := read(ctx, part.Path)
		t.learn(i, state)
	}
	entries := t.ledger.Entries(ctx, t.name)
	unchanged := slices.DeleteFunc(slices.Clone(entries), func(e ledger.Entry) bool { return e.Output.Hash != output.Hash })
	if at := slices.IndexFunc(unchanged, t.mayReplace); at >= 0 {
		return Converted, t.difference(ctx, unchanged[at]), nil
	}

	fill, err := convert()
	if err != nil {
		return Failed, "", err
	}
	switch hash, err := withHasher(func(h *hasher) error { return fill(h) }); {
	case err != nil:
		return Failed, "", err
	case hash == output.Hash:
		return Current, "", nil
	case t.force:
		return Converted, t.refusal(entries, unchanged).Why, nil
	}
	return Failed, "", t.refusal(entries, unchanged)
}

// difference says how the task differs from the work that an entry records.
func (t *task) difference(ctx context.Context, e ledger.Entry) string {
	if !t.sameNames(e) {
		return "it has other sources"
	}
	switch changed := t.changedInput(ctx, e); {
	case changed >= 0 && len(t.parts) > 1:
		return t.parts[changed].Path + " changed"
	case changed >= 0:
		return "the source changed"
	case e.Program != t.Program:
		return "another version of texkiln made it"
	}
	return "the options changed"
}
