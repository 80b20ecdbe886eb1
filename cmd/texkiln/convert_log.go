package main

import (
	"errors"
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
	skipped                            [len(skipWords)][]string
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
	Reason string `json:"reason,omitempty"`
	*shape
	Kind         string   `json:"kind,omitempty"`
	KindReason   string   `json:"kind_reason,omitempty"`
	FormatReason string   `json:"format_reason,omitempty"`
	Quirks       []string `json:"quirks,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
	Error        string   `json:"error,omitempty"`
}

// skipWords says why a picture is passed over. Those with advice are the ones
// that the user may have meant to convert, so they are told of even under --quiet.
var skipWords = [...]struct{ reason, advice string }{
	batch.Excluded:       {reason: "excluded"},
	batch.ExcludedFolder: {reason: "an excluded folder"},
	batch.Hidden:         {reason: "hidden"},
	batch.Made:           {reason: "made by texkiln from another input"},
	batch.OthersOutput:   {reason: "the output of another input"},
	batch.OwnOutput:      {"would be its own output", "name a folder for the outputs with -o"},
	batch.Twin:           {"a texture beside a picture of its name", "--keep-extension converts both"},
}

func (l *convertLog) passOver(skips []batch.Skip) {
	for _, skip := range skips {
		if l.skipped[skip.Why] = append(l.skipped[skip.Why], skip.Input); l.json {
			printJSON(l.con, convertRecord{Input: skip.Input, Status: "skipped", Reason: skipWords[skip.Why].reason})
		}
	}
}

func (l *convertLog) add(job batch.Job, result outcome) {
	l.mu.Lock()
	defer l.mu.Unlock()
	record, report := convertRecord{Input: job.Input, Output: job.Output}, result.Report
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
		record.Status, record.shape, record.Kind = "converted", shapeOf(result.Stored), report.Kind.String()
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
	report := result.Report
	line := fmt.Sprintf("%s -> %s: %v; kind %v", input, output, result.Stored, report.Kind)
	if report.KindReason != "" && report.KindReason != "the default" {
		line += " (" + report.KindReason + ")"
	}
	if report.FormatReason != "" {
		line += fmt.Sprintf("; %v chosen for: %s", result.Stored.Format, report.FormatReason)
	}
	return line
}

// warn prints and returns the warnings about a file, with the flags that answer them.
func (l *convertLog) warn(job batch.Job, result outcome) (warnings []string) {
	for _, warning := range result.Report.Warnings {
		text := advise(warning)
		if warnings = append(warnings, text); warning.Cause == texkiln.PartBlocks {
			if l.uneven++; l.uneven > repeatLimit {
				continue
			}
		}
		l.con.warn(subject(warning, job.Input, job.Output), text)
	}
	// A tag that the rules gave or withheld is no loss, but one that the file cannot hold is.
	asked, stored := l.options.Format, result.Stored.Format
	lostTag := asked.Info().SRGB && !stored.Info().SRGB && result.Report.Kind == texkiln.Color && l.options.Tag != texkiln.TagLinear
	if asked.Valid() && asked.WithSRGB(false) != stored.WithSRGB(false) || lostTag {
		text := fmt.Sprintf("this kind of file cannot hold %v, so it holds %v", asked, stored)
		warnings = append(warnings, text)
		l.con.warn(job.Output, text)
	}
	return warnings
}

// subject returns the file that a warning is about.
func subject(warning texkiln.Warning, input, output string) string {
	switch {
	case warning.Cause != texkiln.DoubtfulSource && warning.Cause != texkiln.IgnoredProfile:
		return output
	case input == batch.Stream:
		return "standard input"
	}
	return input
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
	failed := l.failed > 0 || l.converted+l.current == 0
	loud, skipped := failed || !l.quiet, 0
	for why, inputs := range l.skipped {
		if len(inputs) == 0 {
			continue
		}
		skipped += len(inputs)
		which := inputs[0]
		if len(inputs) > 1 {
			which += fmt.Sprintf(" and %d more", len(inputs)-1)
		}
		if words := skipWords[why]; words.advice != "" {
			l.con.notef("texkiln: warning: passed over %s: %s; %s", which, words.reason, words.advice)
		} else if loud {
			l.con.notef("passed over %s: %s", which, words.reason)
		}
	}
	if l.many && loud {
		summary := count(l.converted, "file") + " converted"
		for _, part := range [...]struct {
			n    int
			text string
		}{{l.current, "up to date"}, {l.failed, "failed"}, {skipped, "passed over"}} {
			if part.n > 0 {
				summary += fmt.Sprintf(", %d %s", part.n, part.text)
			}
		}
		l.con.notef("%s", summary)
	}
	switch {
	case l.failed > 0:
		return errReported
	case failed:
		return errors.New("nothing was converted: every picture was passed over")
	}
	return nil
}
