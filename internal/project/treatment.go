package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/gltf"
	"github.com/texkiln/texkiln/internal/option"
)

// A Treatment is what a target and some rules come to. All the files that they match share it.
type Treatment struct {
	Target *Target
	Rules  []*Rule
	// Copy says that the file is copied, and then Settings and Flags are empty.
	Copy bool
	bake.Settings
	// Flags give the same settings to convert or assemble.
	Flags []string

	placing
	recipe string
}

// treat applies the top of the file, the target and the rules, in that order.
func (p *Project) treat(target *Target, rules []*Rule, copies bool, assembly bake.Assembly) (*Treatment, error) {
	all := slices.Concat(p.settings, target.settings)
	for _, r := range rules {
		all = append(all, r.settings...)
	}
	t := &Treatment{Target: target, Rules: rules, Copy: copies, recipe: "copy"}
	var c choices
	var flags, lines []string
	for i, s := range all {
		if slices.ContainsFunc(all[i+1:], func(later Setting) bool { return later.Key == s.Key }) {
			continue
		}
		_ = option.Of[choices]().Set(&c, s.Key, s.Values[0]) // it was checked when it was read
		if !slices.ContainsFunc(option.Of[placing](), func(o option.Option[placing]) bool { return o.Key == s.Key }) {
			flags, lines = append(flags, "--"+s.Key+"="+s.Values[0]), append(lines, fmt.Sprintf("%s (line %d)", s.Key, s.Line))
		}
	}
	t.placing, t.Output = c.Placing, cmp.Or(c.Placing.Output, p.output())
	if copies {
		return t, nil
	}
	t.Options.SetRecipe(c.Recipe)
	t.Options.For, t.Options.Limits, t.Options.Threads = cmp.Or(t.Type, bake.Extension(t.Options)), c.Limits, t.Threads
	t.File, t.Assembly, t.Flags = c.File, assembly, flags
	if err := cmp.Or(bake.Reconcile(&t.File, &t.Options), withoutPreamble(t.Options.Validate())); err != nil {
		return nil, p.fault(all[len(all)-1].Line, "%v; in force here are %s", err, strings.Join(lines, ", "))
	}
	t.recipe = t.Fingerprint()
	return t, nil
}

// job names the output of a source, or of the whole that has a path below the input folder.
func (t *Treatment) job(source batch.Job) batch.Job {
	name := source.Relative
	if whole := t.Assembly.What != bake.Alone; !t.Copy && (whole || !t.KeepExtension) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	extension := t.Options.For
	if !t.Copy && gltf.IsModel(source.Input) {
		extension = gltf.Binary
	}
	source.Output, source.Recipe, source.Force = batch.Below(t.Output, name+extension), t.recipe, t.Force
	return source
}

// Lines returns those of the rules.
func (t *Treatment) Lines() (lines []int) {
	for _, r := range t.Rules {
		lines = append(lines, r.Line)
	}
	return lines
}

// String returns the rule's keys in a line.
func (r *Rule) String() string {
	var pairs []string
	for _, s := range r.Written {
		pairs = append(pairs, s.Key+" = "+strings.Join(s.Values, " "))
	}
	return strings.Join(pairs, ", ")
}

// treatmentKey tells treatments apart.
func treatmentKey(target *Target, rules []*Rule, assembler *Rule) string {
	key := []byte(target.Name)
	for _, r := range rules {
		if key = strconv.AppendInt(append(key, '/'), int64(r.index), 10); r == assembler {
			key = append(key, '+')
		}
	}
	return string(key)
}
