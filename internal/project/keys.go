package project

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/offload"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// choices are what the top of the file, a target and a rule may each set: the flags of convert.
type choices struct {
	Recipe  recipe.Recipe
	File    codec.WriteOptions
	Limits  texture.Limits
	Placing placing
}

// placing holds the choices that say where and how an output is made, and not what is in it.
type placing struct {
	Output        string `option:"output" help:"the folder of the outputs"`
	Type          string `option:"type" help:"their extension"`
	KeepExtension bool   `option:"keep-extension" help:"name outputs as rock.png.dds"`
	Force         bool   `option:"force" help:"replace any file"`
	Threads       int    `option:"threads" range:"0 4096" help:"the most cores to use"`
	Update        bool   `option:"update" help:"always true"`
	InPlace       bool   `option:"in-place" help:"always false"`
	Processor     offload.Choice
}

// SetSpecial checks the values that a type cannot.
func (p *placing) SetSpecial(key, text string) (special bool, err error) {
	switch key {
	case "type":
		if kind, known := codec.TypeOf(text); !known || !kind.Writable() {
			return true, fmt.Errorf("%q is not a type of file that texkiln writes, such as dds, ktx2 or png", text)
		}
		p.Type = "." + strings.ToLower(strings.TrimPrefix(text, "."))
		return true, nil
	case "update":
		if text != "true" {
			return true, errors.New("a build always converts just what has changed")
		}
	case "in-place":
		if text != "false" {
			return true, errors.New("a build never changes its sources; 'texkiln convert --in-place' does")
		}
	}
	return false, nil
}

// keys are those that only one kind of table has, each with the function that takes its values.
type keys map[string]func(values []string) error

// single is for a key that takes no list.
func single(set func(text string) error) func([]string) error {
	return func(values []string) error {
		if len(values) != 1 {
			return errors.New("it takes one value, not a list")
		}
		return set(values[0])
	}
}

func flag(into *bool) func([]string) error {
	return single(func(text string) (err error) {
		*into, err = option.ParseSwitch(text)
		return err
	})
}

func (p *Project) folder(into *string) func([]string) error {
	return single(func(text string) error {
		if text == "" {
			return errors.New(`it is empty; "." is the folder of this file`)
		}
		*into = p.resolve(text)
		return nil
	})
}

func topKeys(p *Project) keys {
	return keys{
		"version": func([]string) error { return nil }, // it has been checked
		"input":   p.folder(&p.Input), "cache": p.folder(&p.Cache),
		"quiet": flag(&p.Quiet), "json": flag(&p.JSON), "dry-run": flag(&p.DryRun),
		"exclude": p.exclude.set,
	}
}

// take hands a table's own keys to their functions, and checks and returns the choices.
func (p *Project) take(t *table, own keys) (settings []Setting) {
	options := option.Of[choices]()
	for _, s := range t.settings {
		set := own[s.Key]
		if at := slices.IndexFunc(options, func(o option.Option[choices]) bool { return o.Key == s.Key && o.Help != "" }); at >= 0 {
			set = single(func(text string) (err error) {
				if s.Values[0], err = p.checked(&options[at], text); err == nil {
					settings = append(settings, s)
				}
				return err
			})
		}
		if set == nil {
			p.unknownKey(s, own)
		} else if err := set(s.Values); err != nil {
			p.fail(s.Line, "%s: %v", s.Key, err)
		}
	}
	return settings
}

// checked returns a choice's value as its flag takes it.
func (p *Project) checked(o *option.Option[choices], text string) (string, error) {
	switch {
	case o.Key == "output":
		err := p.folder(&text)([]string{text})
		return text, err
	case o.Bare != "" && text == "true":
		text = o.Bare
	}
	var alone choices
	if err := o.Set(&alone, text); err != nil {
		return "", err
	}
	if err := option.Of[choices]().Check(&alone); err != nil {
		return "", fmt.Errorf("it%s", strings.TrimPrefix(err.Error(), o.Key))
	}
	return text, withoutPreamble(alone.Recipe.Validate())
}

func withoutPreamble(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(strings.TrimPrefix(err.Error(), recipe.ErrInvalid.Error()+": "))
}

func (p *Project) unknownKey(s Setting, own keys) {
	switch {
	case topKeys(p)[s.Key] != nil:
		p.fail(s.Line, "%s belongs at the top of the file, above the first table", s.Key)
	case new(Rule).keys()[s.Key] != nil:
		p.fail(s.Line, "%s belongs in a rule, below a line [[rule]]", s.Key)
	default:
		fault := p.fault(s.Line, "there is no key %q", s.Key)
		p.faults = append(p.faults, fault)
		fault.Typed, fault.Known = s.Key, slices.Sorted(maps.Keys(own))
		for _, o := range option.Of[choices]() {
			if o.Help != "" {
				fault.Known = append(fault.Known, o.Key)
			}
		}
	}
}
