package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/option"
)

// A Rule says what becomes of the files that it matches.
type Rule struct {
	Line int
	// Written holds all of its keys, as the file has them.
	Written []Setting

	index          int
	match, exclude patterns
	only           []string
	skip, copy     *bool // nil leaves what earlier rules said
	settings       []Setting

	assembly bake.Assembly
	// from holds the patterns of the parts' names, and name is that of the whole.
	from []string
	name string
}

func (r *Rule) keys() keys {
	optional := func(into **bool) func([]string) error {
		return func(values []string) error {
			*into = new(bool)
			return flag(*into)(values)
		}
	}
	list := func(into *[]string) func([]string) error {
		return func(values []string) error {
			if *into = values; len(values) == 0 {
				return errors.New("the list is empty")
			}
			return nil
		}
	}
	return keys{
		"match": r.match.set, "exclude": r.exclude.set, "only": list(&r.only), "skip": optional(&r.skip), "copy": optional(&r.copy),
		"assemble": choice(&r.assembly.What, bake.Wholes), "layout": choice(&r.assembly.Layout, bake.Layouts), "from": list(&r.from),
		"name": single(func(text string) error {
			if r.name = text; strings.ContainsAny(text, `/\`) || strings.HasPrefix(text+".", ".") {
				return fmt.Errorf("%q is not a file's name, such as \"*_packed\"", text)
			}
			return nil
		}),
	}
}

func choice[T ~uint8](into *T, names option.Names) func([]string) error {
	return single(func(text string) error {
		at, err := names.Index(text)
		*into = T(at)
		return err
	})
}

func isOn(b *bool) bool { return b != nil && *b }

func (p *Project) addRule(t *table) {
	r, before := &Rule{Line: t.line, Written: t.settings, index: len(p.Rules)}, len(p.faults)
	r.settings, p.Rules = p.take(t, r.keys()), append(p.Rules, r)
	if len(p.faults) > before {
		return // a misspelt key would be named again, as one that is missing
	}
	assembles := r.assembly.What != bake.Alone
	switch {
	case r.match == nil && r.from == nil:
		p.fail(r.Line, `this rule has no match; match = "**" takes every file`)
	case isOn(r.skip) && isOn(r.copy), assembles && (isOn(r.skip) || isOn(r.copy)):
		p.fail(r.Line, "a rule can have only one of skip, copy and assemble")
	case !assembles && (r.from != nil || r.name != "" || r.assembly.Layout != assemble.ByAspect):
		p.fail(r.Line, "from, name and layout are for a rule with assemble")
	case r.assembly.What == bake.Channels && r.from == nil:
		p.fail(r.Line, `channels needs their sources, such as from = ["*_ao.png", "*_rough.png", "*_metal.png"]`)
	case assembles:
		if err := r.settleParts(); err != nil {
			p.fail(r.lineOf("from"), "from: %v", err)
		}
	}
}

func (r *Rule) settleParts() (err error) {
	if r.assembly.What == bake.Channels {
		if r.assembly.Picks, r.from, err = bake.ParsePicks(r.from); err != nil {
			return err
		}
	}
	for _, text := range r.from {
		if strings.ContainsAny(text, `/\`) {
			return fmt.Errorf("%q is not a pattern of names; match says in which folders they are", text)
		}
	}
	if r.from == nil {
		return nil
	}
	return new(patterns).set(r.from)
}

func (r *Rule) lineOf(key string) int { return lineOfKey(r.Written, key, r.Line) }

func (p *Project) checkOnly() {
	for _, r := range p.Rules {
		if _, err := p.Select(r.only); err != nil {
			p.fail(r.lineOf("only"), "only: %v", err)
		}
	}
}

func (r *Rule) serves(t *Target) bool { return r.only == nil || slices.Contains(r.only, t.Name) }

// matches reports whether the rule takes a path below the input folder.
func (r *Rule) matches(relative string) bool {
	if r.match != nil && !r.match.take(relative) || r.exclude.take(relative) {
		return false
	}
	return r.from == nil || slices.ContainsFunc(r.from, func(text string) bool { return batch.Match(text, filepath.Base(relative)) })
}

// patterns take the paths that any of them matches.
type patterns []batch.Pattern

func forward(text string) string { return strings.ReplaceAll(text, `\`, "/") }

// set reads patterns. One with no slash inside it is for names, in any folder. One that ends in a
// slash, or in a plain name, also takes all that is in a folder of that name.
func (p *patterns) set(values []string) error {
	if len(values) == 0 {
		return errors.New("the list is empty")
	}
	for _, text := range values {
		path := forward(text)
		bare := strings.TrimRight(path, "/")
		if last := bare[strings.LastIndexByte(bare, '/')+1:]; bare != path || !strings.ContainsAny(last, "*?[") {
			path = bare + "/**"
		}
		if !strings.Contains(bare, "/") {
			path = "**/" + path
		}
		pattern := batch.NewPattern(strings.TrimLeft(path, "/"))
		if text == "" || !pattern.Valid() {
			return fmt.Errorf("%q is not a pattern: it is empty, or a bracket or a brace is not closed", text)
		}
		*p = append(*p, pattern)
	}
	return nil
}

func (p patterns) take(relative string) bool {
	return slices.ContainsFunc(p, func(pattern batch.Pattern) bool { return pattern.Matches(relative) })
}
