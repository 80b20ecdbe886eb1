package main

import (
	"errors"
	"fmt"
	"sync"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/gltf"
	"github.com/texkiln/texkiln/internal/offload"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// repeatLimit is how often a run gives the warning about blocks before it only counts them.
const repeatLimit = 5

// A convertLog tells the user what became of each file, and of them all.
type convertLog struct {
	con                                *console
	quiet, json, dryRun, inPlace, many bool
	advance                            func(int64)

	mu                          sync.Mutex
	converted, current, failed  int
	warnings, uneven, leftToCPU int
	// before and after are the memory that the files take which are changed in place.
	before, after int64
	skipped       [len(skipWords)][]string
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
	Input  string   `json:"input"`
	Inputs []string `json:"inputs,omitempty"`
	Output string   `json:"output,omitempty"`
	Status string   `json:"status"`
	Reason string   `json:"reason,omitempty"`
	Target string   `json:"target,omitempty"`
	Rules  []int    `json:"rules,omitempty"`
	Cached bool     `json:"cached,omitempty"`
	Bytes  int64    `json:"bytes,omitempty"`
	*shape
	Before       *shape        `json:"before,omitempty"`
	MemorySaved  int64         `json:"memory_saved,omitempty"`
	Kind         string        `json:"kind,omitempty"`
	KindReason   string        `json:"kind_reason,omitempty"`
	FormatReason string        `json:"format_reason,omitempty"`
	Device       string        `json:"device,omitempty"`
	Adapter      string        `json:"adapter,omitempty"`
	Images       []imageRecord `json:"images,omitempty"`
	Quirks       []string      `json:"quirks,omitempty"`
	Warnings     []string      `json:"warnings,omitempty"`
	Error        string        `json:"error,omitempty"`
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
	batch.Ruled:          {reason: "skipped by the project"},
	batch.LeftAlone:      {reason: "left alone for the target"},
	batch.Unfit:          {reason: "its type of file cannot take the change"},
}

func (l *convertLog) passOver(skips []batch.Skip) {
	for _, skip := range skips {
		if l.skipped[skip.Why] = append(l.skipped[skip.Why], skip.Input); l.json {
			printJSON(l.con, convertRecord{Input: skip.Input, Status: "skipped", Reason: skipWords[skip.Why].reason})
		}
	}
}

// showProgress starts a bar, and returns the function that ends it.
func (l *convertLog) showProgress(total int64) (end func()) {
	if l.advance, end = func(int64) {}, func() {}; !l.quiet {
		l.advance, end = l.con.progress(total)
	}
	return end
}

// Advance moves the bar on.
func (l *convertLog) Advance(bytes int64) { l.advance(bytes) }

// tense picks the words for a run, or those for a dry run.
func (l *convertLog) tense(done, wouldBe string) string {
	if l.dryRun {
		return wouldBe
	}
	return done
}

func (l *convertLog) add(job batch.Job, result outcome) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tell(convertRecord{Input: job.Input, Output: job.Output, Reason: result.why}, job, result)
}

// tell completes a file's record, and prints it. The caller holds the lock.
func (l *convertLog) tell(record convertRecord, job batch.Job, result outcome) {
	line := ""
	switch report := result.Report; {
	case result.err != nil:
		l.failed++
		record.Status, record.Output, record.Error = "failed", "", result.err.Error()
		l.con.fail(result.err)
	case result.current:
		l.current++
		for _, warning := range report.Warnings {
			if l.inPlace && warning.Cause == texkiln.IgnoredRDO { // it is why nothing changed
				record.Warnings = append(record.Warnings, l.warning(job.Input, warning.Text))
			}
		}
		if record.Status = "current"; result.why != "" {
			line = job.Output + " is left: " + result.why
		} else if !l.many {
			line = job.Output + " is up to date"
		}
	default:
		l.converted++
		record.Status, line = l.tense("converted", "would-convert"), abridge(job.Paths())+" -> "+job.Output
		if result.Stored.Format.Valid() {
			record.shape, record.Kind = shapeOf(result.Stored), report.Kind.String()
			record.KindReason, record.FormatReason, record.Quirks = report.KindReason, report.FormatReason, report.Quirks
			record.Warnings = append(record.Warnings, l.warn(job, result)...)
			if !l.dryRun && !record.Cached && result.Stored.Format.Compressed() {
				record.Device, record.Adapter = deviceOf(report).String(), report.Compressor
			}
			line = describe(abridge(job.Paths()), job.Output, result)
		}
		if gltf.IsModel(job.Input) {
			line = l.tellOfModel(&record, job, result.Images)
		}
		if l.inPlace {
			before, after := result.before.Bytes(), result.Stored.Bytes()
			l.before, l.after, record.Before, record.MemorySaved = l.before+before, l.after+after, shapeOf(result.before), before-after
			line = fmt.Sprintf("%s: %v -> %v; %s", job.Input, result.before, result.Stored, saving(before, after))
		}
		if line = l.tense(line, "would convert "+line); result.why != "" {
			line += ", since " + result.why
		}
	}
	l.print(record, line)
}

func (l *convertLog) print(record convertRecord, line string) {
	if l.json {
		printJSON(l.con, record)
	} else if line != "" && !l.quiet {
		l.con.resultf("%s", line)
	}
}

func saving(before, after int64) string {
	if after > before {
		return "takes " + byteSize(after-before) + " more"
	}
	return "saves " + byteSize(before-after)
}

// warning prints and counts one, and returns its text.
func (l *convertLog) warning(path, text string) string {
	l.warnings++
	l.con.warn(path, text)
	return text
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
	if report.Compressor != "" {
		line += "; compressed on " + report.Compressor
	}
	return line
}

// deviceOf returns where a conversion's blocks were compressed.
func deviceOf(report texkiln.Report) offload.Device {
	if report.Compressor != "" {
		return offload.Vulkan
	}
	return offload.CPU
}

// warn prints and returns the warnings about a file, with the flags that answer them.
func (l *convertLog) warn(job batch.Job, result outcome) (warnings []string) {
	for _, warning := range result.Report.Warnings {
		text := advise(warning)
		warnings = append(warnings, text)
		if l.isRepeat(warning.Cause) {
			l.warnings++
			continue
		}
		l.warning(subject(warning, job.Input, job.Output), text)
	}
	// A tag that the rules gave or withheld is no loss, but one that the file cannot hold is.
	asked, stored := result.Asked, result.Stored.Format
	if asked.WithSRGB(false) == pixel.ETC1 && stored.WithSRGB(false) == pixel.ETC2RGB { // the blocks are the same
		asked = pixel.ETC2RGB.WithSRGB(asked.Info().SRGB)
	}
	lostTag := asked.Info().SRGB && !stored.Info().SRGB && result.Report.Kind == texkiln.Color
	if asked.Valid() && asked.WithSRGB(false) != stored.WithSRGB(false) || lostTag {
		text := fmt.Sprintf("this kind of file cannot hold %v, so it holds %v", asked, stored)
		warnings = append(warnings, l.warning(job.Output, text))
	}
	return warnings
}

// isRepeat counts a warning, and reports whether enough of its kind have been printed.
func (l *convertLog) isRepeat(cause texkiln.Cause) bool {
	switch cause {
	case texkiln.PartBlocks:
		l.uneven++
		return l.uneven > repeatLimit
	case texkiln.CompressorFailed:
		l.leftToCPU++
		return l.leftToCPU > 1
	}
	return false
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

// summariseWarnings tells of what was only counted, and returns how many pictures were passed over.
func (l *convertLog) summariseWarnings(loud bool) (skipped int) {
	if l.uneven > repeatLimit {
		l.con.notef("texkiln: warning: in all, %d textures are not whole blocks; --whole-blocks fixes them, and --json lists them", l.uneven)
	}
	if l.leftToCPU > 1 {
		l.con.notef("texkiln: warning: in all, the CPU compressed %d textures in place of the GPU", l.leftToCPU)
	}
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
			l.warning("passed over "+which, words.reason+"; "+words.advice)
		} else if loud {
			l.con.notef("passed over %s: %s", which, words.reason)
		}
	}
	return skipped
}

// A tally is a number of files, and what became of them.
type tally struct {
	n    int
	text string
}

// counts says how many files were converted, and then the tallies that are not zero.
func (l *convertLog) counts(tallies []tally) string {
	summary := count(l.converted, "file") + l.tense(" converted", " to convert")
	for _, part := range tallies {
		if part.n > 0 {
			summary += fmt.Sprintf(", %d %s", part.n, part.text)
		}
	}
	return summary
}

func (l *convertLog) summarise() error {
	// To leave files alone is part of what --in-place is asked for.
	failed := l.failed > 0 || l.converted+l.current == 0 && !l.inPlace
	loud := failed || !l.quiet
	skipped := l.summariseWarnings(loud)
	summary := l.counts([]tally{{l.current, "up to date"}, {l.failed, "failed"}, {skipped, "passed over"}})
	if l.before > 0 {
		summary += fmt.Sprintf("; in memory %s -> %s, which %s", byteSize(l.before), byteSize(l.after), saving(l.before, l.after))
	}
	if l.many && loud {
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
