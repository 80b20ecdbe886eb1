package builder

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/project"
)

// An Explanation says what a project makes of one source.
type Explanation struct {
	Source string
	Rules  []*project.Rule
	// Outputs have the outcomes that are predicted, and no status.
	Outputs []Event
}

// Narrow leaves a build only the work on some sources, and explains each. A path may start from
// the working folder or from the input folder.
func (b *Build) Narrow(ctx context.Context, paths []string) (explanations []Explanation, err error) {
	var jobs []batch.Job
	var skips []batch.Skip
	for _, path := range paths {
		source, relative, err := b.findSource(path)
		if err != nil {
			return nil, err
		}
		e := Explanation{Source: source, Rules: b.Project.Matching(relative)}
		for _, job := range b.Jobs {
			if job.Output != "" && slices.Contains(job.Paths(), source) {
				jobs, e.Outputs = append(jobs, job), append(e.Outputs, b.predict(ctx, job))
			}
		}
		for _, skip := range b.Skips {
			if skip.Input == source || strings.HasPrefix(source, skip.Input+string(filepath.Separator)) {
				skips = append(skips, skip)
			}
		}
		explanations = append(explanations, e)
	}
	b.Jobs, b.Skips, b.narrow = jobs, skips, true
	return explanations, nil
}

// findSource returns a path as the jobs spell it, and the part of it below the input folder.
func (b *Build) findSource(path string) (source, relative string, err error) {
	input := b.Project.Input
	if _, err := os.Stat(path); err != nil {
		if _, absent := os.Stat(batch.Below(input, path)); absent != nil {
			return "", "", bake.InFile(path, err)
		}
		path = batch.Below(input, path)
	}
	// The first keeps any link inside the tree, and the second sees through one above it.
	for _, spelled := range [...]string{path, b.Respell(b.Real(path), input)} {
		if relative, err = filepath.Rel(input, spelled); err == nil && filepath.IsLocal(relative) {
			return batch.Below(input, relative), relative, nil
		}
	}
	return "", "", fmt.Errorf("%s is not below the input folder, %s", path, input)
}

func (b *Build) predict(ctx context.Context, job batch.Job) Event {
	event := Event{Job: job, Treatment: b.Treatments[job.Output], Err: job.Err}
	if job.Err == nil && !event.Treatment.Copy {
		conversion := b.conversionOf(job, bake.Files{}.Open)
		defer conversion.Close()
		event.Err = conversion.Predict(ctx)
		event.Outcome = conversion.Outcome
	}
	return event
}
