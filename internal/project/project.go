// Package project reads a project file, and works out from it and from the tree that it
// names what is to be made. docs/build.md describes the file.
package project

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/recipe"
)

// Name is that of the project file, unless the user names another.
const Name = "texkiln.toml"

// version is that of the file's format.
const version = 1

// A Project is a project file. Its paths start from the working folder.
type Project struct {
	Path, Input, Cache string
	// These are the flags of a run, for a file that sets them.
	Quiet, JSON, DryRun bool
	Threads             int

	Targets []*Target
	Rules   []*Rule

	inputLine int
	exclude   patterns
	settings  []Setting
	faults    []error
}

// A Target is one set of outputs. A project that declares none has one with no name.
type Target struct {
	Name     string
	exclude  patterns
	settings []Setting
}

// A Fault is a mistake in a project file.
type Fault struct {
	Path string
	Line int
	Text string
	// Typed, if not empty, is a word that should have been one of Known.
	Typed string
	Known []string
}

func (f *Fault) Error() string { return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Text) }

// mostFaults is how many mistakes of a file are named.
const mostFaults = 100

// Faults are all the reasons for building nothing.
type Faults []error

func (f Faults) Error() string { return errors.Join(f...).Error() }

func (p *Project) fault(line int, format string, args ...any) *Fault {
	return &Fault{Path: p.Path, Line: line, Text: fmt.Sprintf(format, args...)}
}

func (p *Project) fail(line int, format string, args ...any) {
	if len(p.faults) < mostFaults {
		p.faults = append(p.faults, p.fault(line, format, args...))
	}
}

// Load reads a project file. If it has mistakes, the error is [Faults] with a [*Fault] for each.
func Load(path string) (*Project, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, bake.InFile(path, err)
	}
	p := &Project{Path: path, Input: filepath.Dir(path)}
	tables := p.readTables(data)
	if len(p.faults) == 0 && len(tables) == 1 && tables[0].settings == nil {
		// It is more likely half saved than meant, and building it would remove every output.
		p.fail(1, `there are no keys; a project needs at least one, such as input = "art"`)
	}
	if len(p.faults) == 0 && p.checkVersion(tables[0]) {
		p.settings, p.inputLine = p.take(tables[0], topKeys(p)), lineOfKey(tables[0].settings, "input", 1)
		p.Threads, _ = strconv.Atoi(valueOf(p.settings, "threads"))
		for _, t := range tables[1:] {
			if len(p.faults) < mostFaults {
				p.addTable(t)
			}
		}
		p.checkOnly()
	}
	if len(p.faults) > 0 {
		slices.SortStableFunc(p.faults, func(a, b error) int { return cmp.Compare(lineOf(a), lineOf(b)) })
		return nil, Faults(p.faults)
	}
	if len(p.Targets) == 0 {
		p.Targets = []*Target{{}}
	}
	return p, nil
}

func lineOf(err error) int {
	fault, _ := errors.AsType[*Fault](err)
	return fault.Line
}

func readFile(path string) ([]byte, error) {
	const most = 4 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		data.Grow(int(min(info.Size(), most)) + bytes.MinRead)
	}
	if _, err = data.ReadFrom(io.LimitReader(file, most+1)); data.Len() > most {
		return nil, errors.New("this is no project file: it has more than 4 MiB")
	}
	return data.Bytes(), err
}

// checkVersion comes first, since the keys of a later version would be so many faults.
func (p *Project) checkVersion(top *table) bool {
	for _, s := range top.settings {
		if s.Key != "version" {
			continue
		}
		text := strings.Join(s.Values, ", ")
		if n, err := strconv.Atoi(text); err != nil || n < 1 {
			p.fail(s.Line, "version: %q is not a version of this file; the latest is %d", text, version)
		} else if n > version {
			p.fail(s.Line, "version %d needs a later texkiln; this one reads version %d", n, version)
		}
	}
	return len(p.faults) == 0
}

func (p *Project) addTable(t *table) {
	switch name := strings.Join(t.name, "."); {
	case name == "rule" && t.listed:
		p.addRule(t)
	case t.name[0] == "targets" && len(t.name) == 2 && !t.listed:
		p.addTarget(t)
	case name == "targets" && len(t.settings) == 0 && !t.listed: // it only holds the others
	default:
		p.fail(t.line, "there is no such table as %s; a rule starts with [[rule]], and a target with [targets.NAME]", name)
	}
}

func (p *Project) addTarget(t *table) {
	const most = 100
	if len(p.Targets) == most {
		p.fail(t.line, "this is past the limit of %d targets", most)
		return
	}
	target := &Target{Name: t.name[1]}
	if strings.ContainsAny(target.Name, `/\`) || strings.HasPrefix(target.Name+".", ".") {
		p.fail(t.line, "%q cannot be the name of a target, which is also a folder's", target.Name)
	}
	// The table's own keys come later, and so overrule these.
	target.settings = []Setting{{"output", []string{filepath.Join(p.output(), target.Name)}, t.line}}
	if _, err := option.Names(recipe.NoTarget.Names()).Index(target.Name); err == nil {
		target.settings = append(target.settings, Setting{"target", []string{target.Name}, t.line})
	}
	target.settings = append(target.settings, p.take(t, keys{"exclude": target.exclude.set})...)
	p.Targets = append(p.Targets, target)
}

// output returns the folder that the top of the file names.
func (p *Project) output() string { return cmp.Or(valueOf(p.settings, "output"), p.resolve("build")) }

func valueOf(settings []Setting, key string) (value string) {
	for _, s := range settings {
		if s.Key == key {
			value = s.Values[0]
		}
	}
	return value
}

func lineOfKey(settings []Setting, key string, otherwise int) int {
	if at := slices.IndexFunc(settings, func(s Setting) bool { return s.Key == key }); at >= 0 {
		return settings[at].Line
	}
	return otherwise
}

// resolve turns a path of the file into one from the working folder.
func (p *Project) resolve(path string) string {
	path = filepath.Clean(strings.ReplaceAll(path, `\`, "/"))
	switch dir := filepath.Dir(p.Path); {
	case filepath.IsAbs(path):
		return path
	case path == ".":
		return dir
	default:
		return batch.Below(dir, path)
	}
}

// Outputs returns the folders that take the outputs of some targets.
func (p *Project) Outputs(targets []*Target) (folders []string) {
	for _, t := range targets {
		folders = append(folders, cmp.Or(valueOf(t.settings, "output"), p.output()))
		for _, r := range p.Rules {
			if folder := valueOf(r.settings, "output"); folder != "" && r.serves(t) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// Select returns the targets with some names, or all of them if there are no names.
func (p *Project) Select(names []string) (targets []*Target, err error) {
	if len(names) == 0 {
		return p.Targets, nil
	}
	var known []string
	for _, t := range p.Targets {
		if known = append(known, t.Name); slices.Contains(names, t.Name) {
			targets = append(targets, t)
		}
	}
	for _, name := range names {
		if len(known) == 0 || known[0] == "" {
			return nil, fmt.Errorf("there is no [targets.%s]", name)
		} else if !slices.Contains(known, name) {
			return nil, fmt.Errorf("the target %q is not %s", name, option.OneOf(known))
		}
	}
	return targets, nil
}
