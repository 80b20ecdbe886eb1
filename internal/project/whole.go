package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
)

// A wholeKey says which files make one texture: those of a rule that share a folder and a stem.
type wholeKey struct {
	target       *Target
	rule         *Rule
	folder, stem string
}

// A whole is a texture whose parts are being gathered.
type whole struct {
	wholeKey
	// spelled is the stem in the letter case of the first part.
	spelled string
	first   batch.Job
	// slots holds the files that each pattern of from has matched.
	slots [][]batch.Job
}

// stemOf returns what the * that starts a pattern stands for in a name that it matches: as much as it can.
func (r *Rule) stemOf(pattern, name string) string {
	rest, starred := strings.CutPrefix(pattern, "*")
	if oneForAll := r.name != "" && !strings.Contains(r.name, "*"); !starred || oneForAll {
		return ""
	}
	end := len(name)
	for rest != "" && end > 0 && !batch.Match(rest, name[end:]) {
		end--
	}
	if rest == "" {
		end -= len(filepath.Ext(name))
	}
	return name[:end]
}

// join adds a file to the wholes that a rule makes of it.
func (b *planner) join(target *Target, r *Rule, source batch.Job) {
	folder, name := filepath.Split(source.Relative)
	for slot := range max(len(r.from), 1) {
		stem := ""
		if r.from != nil {
			if !batch.Match(r.from[slot], name) {
				continue
			}
			stem = r.stemOf(r.from[slot], name)
		}
		key := wholeKey{target, r, folder, strings.ToLower(stem)}
		w := b.wholes[key]
		if w == nil {
			w = &whole{key, stem, source, make([][]batch.Job, max(len(r.from), 1))}
			b.wholes[key], b.begun = w, append(b.begun, w)
		}
		w.slots[slot] = append(w.slots[slot], source)
	}
}

// path returns that of the whole below the input folder, as if it were a file like its first part.
func (w *whole) path() string {
	path := w.folder + strings.ReplaceAll(cmp.Or(w.rule.name, "*"), "*", w.spelled)
	if path == w.folder {
		path = cmp.Or(strings.TrimSuffix(w.folder, string(filepath.Separator)), bake.Wholes[w.rule.assembly.What])
	}
	return path + filepath.Ext(w.first.Input)
}

// finish makes the job of a whole. Its rules are the one that assembles it, and the plain ones that match its own path.
func (b *planner) finish(w *whole) {
	job := w.first
	job.Relative = w.path()
	parts, err := w.parts()
	if err == nil {
		job.Input, job.Stamp, job.Parts = parts[0].Path, parts[0].Stamp, parts[1:]
		err = w.rule.assembly.Check(len(parts))
	}
	if job.Err = nil; err != nil {
		job.Err = fmt.Errorf("cannot assemble it by the rule at %s:%d: %w", b.Path, w.rule.Line, err)
	}
	matching := b.Matching(job.Relative)
	var rules []*Rule
	for _, r := range serving(b.Rules, w.target) {
		if r == w.rule || r.assembly.What == bake.Alone && slices.Contains(matching, r) {
			rules, b.used[r.index] = append(rules, r), true
		}
	}
	b.addJob(job, w.target, rules, false, w.rule)
}

// parts returns the files in the order of the patterns, and those of one pattern in the order of their names.
func (w *whole) parts() (parts []batch.Part, err error) {
	for slot, sources := range w.slots {
		names, stamps := []string{}, map[string]batch.Part{}
		for _, source := range sources {
			if source.Err != nil {
				return nil, bake.InFile(source.Input, source.Err)
			}
			names, stamps[source.Input] = append(names, source.Input), batch.Part{Path: source.Input, Stamp: source.Stamp}
		}
		switch {
		case len(names) == 0:
			return nil, fmt.Errorf("no file beside it matches %s", strings.Replace(w.rule.from[slot], "*", cmp.Or(w.spelled, "*"), 1))
		case len(names) > 1 && w.rule.assembly.What == bake.Channels:
			return nil, fmt.Errorf("both %s and %s match %s", names[0], names[1], w.rule.from[slot])
		}
		if err := w.rule.assembly.Order(names, true); err != nil {
			return nil, fmt.Errorf("%w; give from a pattern for each, in the order +X -X +Y -Y +Z -Z", err)
		}
		for _, name := range names {
			parts = append(parts, stamps[name])
		}
	}
	return parts, nil
}
