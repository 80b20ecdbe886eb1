package main

import (
	"fmt"
	"sync"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/texture"
)

// repeatLimit is how often a run gives the warning about blocks before it only counts them.
const repeatLimit = 5

// A convertLog tells the user what became of each file, and of them all.
type convertLog struct {
	*converter
	many bool

	mu                                 sync.Mutex
	converted, current, failed, uneven int
}

// A shape is the JSON form of a texture's description.
type shape struct {
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Depth  int    `json:"depth"`
	Items  int    `json:"items"`
	Mips   int    `json:"mips"`
	Format string `json:"format"`
	Shape  string `json:"shape"`
}

func shapeOf(d texture.Desc) *shape {
	return &shape{d.Width, d.Height, d.Depth, d.Items, d.Levels, d.Format.String(), d.Shape.String()}
}

type convertRecord struct {
	Input  string `json:"input"`
	Output string `json:"output,omitempty"`
	Status string `json:"status"`
	*shape
	Kind         string   `json:"kind,omitempty"`
	KindReason   string   `json:"kind_reason,omitempty"`
	FormatReason string   `json:"format_reason,omitempty"`
	Quirks       []string `json:"quirks,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
	Error        string   `json:"error,omitempty"`
}

func (l *convertLog) add(job batch.Job, result outcome) {
	l.mu.Lock()
	defer l.mu.Unlock()
	record, report := convertRecord{Input: job.Input, Output: job.Output}, result.report
	line := ""
	switch {
	case result.err != nil:
		l.failed++
		record.Status, record.Output, record.Error = "failed", "", result.err.Error()
		l.con.fail(result.err)
	case result.current:
		l.current++
		record.Status = "current"
		if !l.many {
			line = job.Output + " is up to date"
		}
	default:
		l.converted++
		record.Status, record.shape, record.Kind = "converted", shapeOf(result.stored), report.Kind.String()
		record.KindReason, record.FormatReason, record.Quirks = report.KindReason, report.FormatReason, report.Quirks
		record.Warnings = l.warn(job, result)
		line = describe(job.Input, job.Output, result)
	}
	if l.json {
		printJSON(l.con, record)
	} else if line != "" && !l.quiet {
		l.con.resultf("%s", line)
	}
}

// describe says in a line what was made, and why.
func describe(input, output string, result outcome) string {
	report := result.report
	line := fmt.Sprintf("%s -> %s: %v; kind %v", input, output, result.stored, report.Kind)
	if report.KindReason != "" && report.KindReason != "the default" {
		line += " (" + report.KindReason + ")"
	}
	if report.FormatReason != "" {
		line += fmt.Sprintf("; %v chosen for: %s", result.stored.Format, report.FormatReason)
	}
	return line
}

// warn prints and returns the warnings about a file, with the flags that answer them.
func (l *convertLog) warn(job batch.Job, result outcome) (warnings []string) {
	for _, warning := range result.report.Warnings {
		text := advise(warning)
		if warnings = append(warnings, text); warning.Cause == texkiln.PartBlocks {
			if l.uneven++; l.uneven > repeatLimit {
				continue
			}
		}
		l.con.warn(job.Output, text)
	}
	if asked := l.options.Format; asked.Valid() && asked != result.stored.Format {
		text := fmt.Sprintf("this kind of file cannot hold %v, so it holds %v", asked, result.stored.Format)
		warnings = append(warnings, text)
		l.con.warn(job.Output, text)
	}
	return warnings
}

// advise adds the remedy to a warning of the library.
func advise(warning texkiln.Warning) string {
	return warning.Text + map[texkiln.Cause]string{
		texkiln.PartBlocks:      "; --whole-blocks fixes it",
		texkiln.PicturesLeftOut: "; 'texkiln extract' gets the others",
	}[warning.Cause]
}

func (l *convertLog) summarise() error {
	if l.uneven > repeatLimit {
		l.con.notef("texkiln: warning: in all, %d textures are not whole blocks; --whole-blocks fixes them, and --json lists them", l.uneven)
	}
	if l.many && (!l.quiet || l.failed > 0) {
		summary := count(l.converted, "file") + " converted"
		if l.current > 0 {
			summary += fmt.Sprintf(", %d up to date", l.current)
		}
		if l.failed > 0 {
			summary += fmt.Sprintf(", %d failed", l.failed)
		}
		if l.converted+l.current+l.failed == 0 {
			summary += ": every input is excluded, or would be its own output"
		}
		l.con.notef("%s", summary)
	}
	if l.failed > 0 {
		return errReported
	}
	return nil
}
