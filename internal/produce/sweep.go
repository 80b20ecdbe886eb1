package produce

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/internal/ledger"
)

// Survey notes the files below a project's output folders, for [Run.Sweep]. It comes before
// the search for sources, so that what another run makes from a newer source is not among them.
func (r *Run) Survey(roots []string) {
	entered := map[string]bool{}
	for _, root := range roots {
		r.survey(batch.RealPath(root), entered)
	}
}

func (r *Run) survey(dir string, entered map[string]bool) {
	if entered[dir] {
		return
	}
	entered[dir] = true
	entries, _ := os.ReadDir(dir) // nothing is removed from a folder that cannot be read
	recorded := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ledger.Name })
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.Type().IsRegular() && atomicfile.IsDraft(name):
			r.drafts = append(r.drafts, batch.Below(dir, name))
		case strings.HasPrefix(name, "."):
		case entry.IsDir():
			r.survey(batch.Below(dir, name), entered)
		case recorded && entry.Type().IsRegular():
			r.standing = append(r.standing, r.place(dir, name))
		}
	}
}

// ErrEdited is why a leftover is kept.
var ErrEdited = errors.New(edited)

// A Leftover is an output of the project that no job makes any more.
type Leftover struct {
	// Output and Input are real paths.
	Output, Input string
	SourceIsGone  bool
	// Err says why it is not removed.
	Err error
}

// Sweep removes the leftovers that nobody has changed, and what kills have left, and then the folders
// below the roots that this has emptied. With dry it only lists the leftovers.
func (r *Run) Sweep(ctx context.Context, jobs []batch.Job, roots []string, dry bool) (leftovers []Leftover) {
	if !dry {
		for _, draft := range r.drafts {
			atomicfile.RemoveAbandoned(draft)
		}
	}
	wanted := make(map[string]string, len(jobs))
	for _, job := range jobs {
		if job.Output != "" {
			output := r.plan.Real(job.Output)
			wanted[strings.ToLower(output)] = output
		}
	}
	emptied := map[string]bool{}
	for _, at := range r.standing {
		path := at.path()
		// Where letter case is ignored, a folder keeps its old spelling. A file is made anew to get the new one.
		if output, ok := wanted[strings.ToLower(path)]; ok && (output == path || filepath.Base(output) == at.name && batch.Job{Input: path, Output: output}.InPlace()) {
			continue
		}
		entries := at.ledger.Entries(ctx, at.name)
		if own := slices.IndexFunc(entries, at.owns); own >= 0 && len(entries[own].Inputs) > 0 && ctx.Err() == nil {
			err := at.remove(ctx, entries, dry)
			if !errors.Is(err, fs.ErrNotExist) { // or else another run was quicker
				source := at.resolve(entries[own].Inputs[0].Path)
				_, gone := os.Lstat(source)
				leftovers = append(leftovers, Leftover{path, source, gone != nil, err})
			}
			emptied[at.dir] = !dry
		}
	}
	if len(emptied) == 0 {
		return leftovers
	}
	// Another run may be about to write to a folder that is still wanted.
	stays := map[string]bool{}
	for _, root := range roots {
		stays[batch.RealPath(root)] = true
	}
	for _, output := range wanted {
		for dir := filepath.Dir(output); !stays[dir]; dir = filepath.Dir(dir) {
			stays[dir] = true
		}
	}
	for dir, touched := range emptied {
		for touched && !stays[dir] && removeIfEmpty(dir) {
			dir = filepath.Dir(dir)
		}
	}
	return leftovers
}

// remove deletes an output if its bytes are those that the project left.
func (p place) remove(ctx context.Context, entries []ledger.Entry, dry bool) error {
	stamp, err := filestamp.Of(p.path())
	if err != nil {
		return err
	}
	state, err := read(ctx, p.path())
	ours := func(e ledger.Entry) bool { return p.owns(e) && e.Output.Hash == state.Hash }
	switch {
	case err != nil:
		return err
	case !slices.ContainsFunc(entries, ours):
		if _, err := os.Lstat(p.path()); err != nil {
			return err // another run removed it while it was being read
		}
		return ErrEdited
	case dry:
		return nil
	}
	return atomicfile.Retry(ctx, func() error {
		return p.ledger.Hold(ctx, func(turn ledger.Turn) error {
			now, err := filestamp.Of(p.path())
			if err != nil {
				return err
			}
			if !stamp.Matches(now) || !slices.ContainsFunc(turn.Entries(p.name), ours) {
				return ErrEdited
			}
			return os.Remove(p.path())
		})
	})
}

// removeIfEmpty removes a folder that holds at most its record.
func removeIfEmpty(dir string) bool {
	if entries, _ := os.ReadDir(dir); len(entries) == 1 && entries[0].Name() == ledger.Name {
		os.Remove(filepath.Join(dir, ledger.Name))
	}
	return os.Remove(dir) == nil
}
