package project

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/gltf"
)

// Search finds every file below the input folder, and tells entering, if not nil, of each folder.
func (p *Project) Search(ctx context.Context, entering func(folder string)) (*batch.Plan, error) {
	if info, err := os.Stat(p.Input); err != nil {
		return nil, p.fault(p.inputLine, "input: %v", bake.InFile(p.Input, err))
	} else if !info.IsDir() {
		return nil, p.fault(p.inputLine, "input: %s is not a folder", p.Input)
	}
	finder := batch.Finder{Known: func(string) bool { return true }, Unwanted: p.exclude.take, Avoid: p.Outputs(p.Targets), Entering: entering}
	if p.Cache != "" {
		finder.Avoid = append(finder.Avoid, p.Cache)
	}
	found := finder.Search(ctx, []string{p.Input})
	found.Jobs = slices.DeleteFunc(found.Jobs, func(job batch.Job) bool { return errors.Is(job.Err, batch.ErrNoMatch) })
	return found, ctx.Err()
}

// A Plan is what a project comes to, for all of its targets.
type Plan struct {
	// Plan has a job for each output. One with no Output is a folder that could not be read.
	*batch.Plan
	// Treatments holds that of each output.
	Treatments map[string]*Treatment
	// Idle has a fault for each rule that matches nothing.
	Idle []error
}

// A planner gives each file to the rules.
type planner struct {
	*Project
	Plan
	treatments map[string]*Treatment
	faults     Faults
	used       []bool // by rule
	wholes     map[wholeKey]*whole
	begun      []*whole
}

// Plan turns the files that [Project.Search] found into jobs. Its error is [Faults].
func (p *Project) Plan(found *batch.Plan) (Plan, error) {
	sources := found.Jobs
	found.Jobs = make([]batch.Job, 0, len(sources)*len(p.Targets))
	found.Skips = slices.DeleteFunc(found.Skips, func(s batch.Skip) bool {
		return s.Why == batch.Made || s.Why != batch.ExcludedFolder && !IsArt(s.Input)
	})
	b := planner{
		Project: p, Plan: Plan{Plan: found, Treatments: make(map[string]*Treatment, cap(found.Jobs))},
		treatments: map[string]*Treatment{}, used: make([]bool, len(p.Rules)), wholes: map[wholeKey]*whole{},
	}
	for _, source := range sources {
		b.add(source)
	}
	for _, w := range b.begun {
		b.finish(w)
	}
	b.passOverTwins()
	if b.faults = append(b.faults, found.Check()...); len(b.faults) > 0 {
		return Plan{}, b.faults
	}
	for _, r := range p.Rules {
		if !b.used[r.index] {
			b.Idle = append(b.Idle, p.fault(r.lineOf("match"), "this rule matches no picture below %s: %v", p.Input, r))
		}
	}
	return b.Plan, nil
}

// IsArt reports whether a file is named as a picture, even one that cannot be read.
func IsArt(path string) bool {
	if bake.IsPicture(filepath.Ext(path)) {
		return true
	}
	_, foreign := codec.ForeignKind(filepath.Ext(path))
	return foreign
}

// Matching returns the rules that match a path below the input folder, for any target.
func (p *Project) Matching(relative string) (rules []*Rule) {
	relative = strings.ToLower(relative) // once, and not for each pattern
	for _, r := range p.Rules {
		if r.matches(relative) {
			rules = append(rules, r)
		}
	}
	return rules
}

// Wants reports whether a path below the input folder would be a source.
func (p *Project) Wants(relative string) bool {
	return IsArt(relative) || gltf.IsModel(relative) || slices.ContainsFunc(p.Matching(relative), func(r *Rule) bool { return isOn(r.copy) })
}

func serving(rules []*Rule, target *Target) []*Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r *Rule) bool { return !r.serves(target) })
}

// A fate is what the last of some rules to speak of it does with a file.
type fate struct {
	skip, copy bool
	assemblers []*Rule
}

func fateOf(rules []*Rule) (f fate) {
	for _, r := range rules {
		switch {
		case r.assembly.What != bake.Alone:
			f = fate{assemblers: append(f.assemblers, r)}
		case isOn(r.copy):
			f = fate{copy: true}
		case r.copy != nil:
			f.copy = false
		}
		if r.skip != nil {
			f.skip = *r.skip
		}
	}
	return f
}

func (b *planner) add(source batch.Job) {
	if !source.Found {
		b.Jobs = append(b.Jobs, source)
		return
	}
	matching, art := b.Matching(source.Relative), IsArt(source.Relative)
	for _, r := range matching {
		b.used[r.index] = b.used[r.index] || art || r.skip != nil || r.copy != nil
	}
	taken := false
	for _, target := range b.Targets {
		rules := serving(matching, target)
		f := fateOf(rules)
		model := !f.copy && f.assemblers == nil && gltf.IsModel(source.Input) && b.takesModels(target, rules)
		if f.skip || !art && !f.copy && !model || target.exclude.take(source.Relative) {
			continue
		}
		job := source
		if taken = true; model {
			job = bake.WithModelFiles(job)
			for _, r := range rules {
				b.used[r.index] = true
			}
		} else if !f.copy && !bake.IsPicture(filepath.Ext(job.Input)) {
			kind, _ := codec.ForeignKind(filepath.Ext(job.Input))
			job.Err = &batch.ForeignError{Kind: kind}
		}
		for _, r := range f.assemblers {
			b.join(target, r, job)
		}
		if f.assemblers == nil {
			b.addJob(job, target, rules, f.copy, nil)
		}
	}
	if art && !taken {
		b.Skips = append(b.Skips, batch.Skip{Input: source.Input, Why: batch.Ruled})
	}
}

// takesModels reports whether a target and some rules come to options that are for glTF models too.
func (b *planner) takesModels(target *Target, rules []*Rule) bool {
	t, err := b.treat(target, rules, false, bake.Assembly{})
	return err == nil && bake.TakesModels(t.Options)
}

func (b *planner) addJob(source batch.Job, target *Target, rules []*Rule, copies bool, assembler *Rule) {
	key := treatmentKey(target, rules, assembler)
	t, known := b.treatments[key]
	if !known {
		var assembly bake.Assembly
		if assembler != nil {
			assembly = assembler.assembly
		}
		var err error
		t, err = b.treat(target, rules, copies, assembly)
		if b.treatments[key] = t; err != nil && !slices.ContainsFunc(b.faults, func(f error) bool { return f.Error() == err.Error() }) {
			b.faults = append(b.faults, err)
		}
	}
	if t == nil {
		return
	}
	job := t.job(source)
	// Of two jobs for one output, only a picture's can stay: see passOverTwins.
	if b.Jobs = append(b.Jobs, job); b.Treatments[job.Output] == nil || job.Err == nil && !bake.IsTexture(filepath.Ext(job.Input)) {
		b.Treatments[job.Output] = t
	}
}

// passOverTwins drops each texture that would give the output of a picture beside it, as convert does.
func (b *planner) passOverTwins() {
	if len(b.Treatments) == len(b.Jobs) {
		return
	}
	fromPictures := map[string]string{}
	for _, job := range b.Jobs {
		if job.Err == nil && job.Parts == nil && !bake.IsTexture(filepath.Ext(job.Input)) {
			fromPictures[job.Output] = filepath.Dir(job.Input)
		}
	}
	b.PassOver(batch.Twin, func(job batch.Job) bool {
		return bake.IsTexture(filepath.Ext(job.Input)) && job.Parts == nil && fromPictures[job.Output] == filepath.Dir(job.Input)
	})
}
