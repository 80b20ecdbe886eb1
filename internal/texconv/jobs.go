package texconv

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/filestamp"
)

// Jobs finds the inputs and names their outputs. It fails if a wildcard matches
// nothing, or if an output would replace another, or another's input.
func (c *Command) Jobs(ctx context.Context) ([]batch.Job, error) {
	finder := batch.Finder{Known: func(string) bool { return true }, FilesOnly: true}
	jobs := finder.Find(ctx, c.patterns(literal(c.inputs)))
	for _, path := range c.lists {
		wanted, unwanted, err := readList(path)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, slices.DeleteFunc(finder.Find(ctx, literal(wanted)), func(job batch.Job) bool {
			return slices.ContainsFunc(unwanted, func(pattern string) bool { return batch.Match(escape.Replace(pattern), job.Input) })
		})...)
	}

	for i := range jobs {
		job := &jobs[i]
		if errors.Is(job.Err, batch.ErrNoMatch) {
			return nil, fmt.Errorf("no files match %s", unescape.Replace(job.Input))
		}
		job.Found = false
		job.NameOutput(c.nameFor(job.Relative))
		// Scripts convert in place, and -y is their consent.
		if c.Overwrite && job.InPlace() {
			job.Stamp = filestamp.Stamp{}
		}
	}
	plan := batch.Plan{Jobs: jobs}
	if faults := plan.Check(); len(faults) > 0 {
		return nil, faults[0]
	}
	return plan.Jobs, nil
}

// To texconv only * and ? are wild. A backslash would be a separator on Windows, so a class of one escapes.
var (
	escape   = strings.NewReplacer("[", "[[]", "{", "[{]", "}", "[}]")
	unescape = strings.NewReplacer("[[]", "[", "[{]", "{", "[}]", "}")
)

// literal keeps brackets and braces in the names of inputs from being taken for patterns.
func literal(inputs []string) []string {
	inputs = slices.Clone(inputs)
	for i, input := range inputs {
		if _, err := os.Stat(input); err != nil {
			dir, name := filepath.Split(input)
			inputs[i] = dir + escape.Replace(name)
		}
	}
	return inputs
}

// patterns makes wildcards reach into every folder below, if -r asks for that.
func (c *Command) patterns(inputs []string) []string {
	inputs = slices.Clone(inputs)
	for i, input := range inputs {
		if dir, name := filepath.Split(input); c.recurse && strings.ContainsAny(name, "*?") {
			inputs[i] = dir + "**" + string(filepath.Separator) + name
		}
	}
	return inputs
}

func (c *Command) nameFor(relative string) string {
	dir, name := filepath.Split(relative)
	if !c.keepTree {
		dir = ""
	}
	path := filepath.Join(c.folder, dir, c.prefix+strings.TrimSuffix(name, filepath.Ext(name))+c.suffix+c.Extension)
	if c.lowerCase {
		return strings.ToLower(path)
	}
	return path
}

// readList reads a list of inputs. PowerShell writes such lists in UTF-16.
func readList(path string) (wanted, unwanted []string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	for lines.Scan() {
		switch line := strings.TrimSpace(lines.Text()); {
		case line == "" || line[0] == '#':
		case line[0] == '-':
			unwanted = append(unwanted, line[1:])
		default:
			wanted = append(wanted, line)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return wanted, unwanted, nil
}
