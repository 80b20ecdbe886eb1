package produce

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/ledger"
)

// passOverOutputs drops each found file that texkiln made from one of the run's
// own inputs. So a tree that holds its outputs does not grow with every run, but a
// folder of outputs can still be converted. One that was edited is the user's work.
func (r *Run) passOverOutputs(ctx context.Context) {
	if !slices.ContainsFunc(r.plan.Jobs, func(job batch.Job) bool { return job.Found }) {
		return
	}
	names := make([]string, len(r.plan.Jobs))
	for i := range names {
		names[i] = r.plan.Jobs[i].Input
	}
	// Most trees hold no outputs, and never need this.
	inputs := sync.OnceValue(func() map[string]bool {
		inputs := make(map[string]bool, len(names))
		for _, name := range names {
			inputs[r.plan.Real(name)] = true
		}
		return inputs
	})
	r.plan.PassOver(batch.Made, func(job batch.Job) bool {
		at := r.locate(job.Input)
		isInput := func(input ledger.File) bool {
			path := at.resolve(input.Path)
			return inputs()[path] || input.Path != batch.Stream && r.plan.Searched(path) && !at.succeeds(path)
		}
		entries := slices.DeleteFunc(at.ledger.Entries(ctx, at.name), func(e ledger.Entry) bool {
			byHand := r.Owner != "" && e.Owner == "" // what convert put among a project's sources is one of them
			return !at.owns(e) && (byHand || !slices.ContainsFunc(e.Inputs, isInput))
		})
		_, unchanged := recognise(ctx, job.Input, job.Stamp, entries)
		return len(unchanged) > 0
	})
}

// succeeds reports whether a file's source was in the same folder and is gone, as
// when JPEGs have been turned into PNGs. The file is then the original.
func (p place) succeeds(source string) bool {
	if filepath.Dir(source) != p.dir {
		return false
	}
	_, err := os.Lstat(source)
	return err != nil
}
