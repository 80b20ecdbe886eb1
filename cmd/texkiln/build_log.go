package main

import (
	"errors"
	"fmt"

	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/builder"
	"github.com/texkiln/texkiln/internal/filestamp"
)

// A buildLog adds to convert's what only a project has.
type buildLog struct {
	convertLog
	build *builder.Build
	check bool
	// hasty leaves out failures, and onlyNews the files to which nothing happened.
	hasty, onlyNews bool

	copied, removed, cached int
	failures                map[string]error // by output
	sources                 map[string]bool
	sourceBytes, bytes      int64
}

func (b *projectBuilder) newLog(build *builder.Build) *buildLog {
	return &buildLog{
		convertLog: convertLog{con: b.con, quiet: b.quiet || build.Project.Quiet, json: b.json || build.Project.JSON, dryRun: build.DryRun, many: true},
		build:      build, check: b.check, failures: map[string]error{}, sources: make(map[string]bool, len(build.Jobs)),
	}
}

func (l *buildLog) begin() {
	if l.warnOf(l.build.Idle); !l.onlyNews {
		l.passOver(l.build.Skips)
	}
}

func (l *buildLog) warnOf(faults []error) {
	for _, fault := range faults {
		l.warnings++
		l.con.notef("texkiln: warning: %v", fault)
	}
}

func (l *buildLog) changes() int { return l.converted + l.copied + l.removed }

// Tell is a [builder.Listener]'s.
func (l *buildLog) Tell(e builder.Event) {
	if e.Err != nil && l.hasty || e.Status == builder.Current && l.onlyNews && l.json {
		return
	}
	size := e.Job.OutputStamp.Size
	if wrote := e.Status == builder.Converted || e.Status == builder.Copied; wrote && !l.dryRun {
		stamp, _ := filestamp.Of(e.Job.Output)
		size = stamp.Size
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	record := convertRecord{Input: e.Job.Input, Output: e.Job.Output, Reason: e.Why, Cached: e.Cached}
	if e.Treatment != nil && l.json {
		if record.Target, record.Rules = e.Treatment.Target.Name, e.Treatment.Lines(); e.Job.Parts != nil {
			record.Inputs = e.Job.Paths()
		}
	}
	for _, note := range e.Notes {
		record.Warnings = append(record.Warnings, l.warning(e.Job.Output, note.Error()))
	}
	if e.Treatment != nil && e.Err == nil {
		if l.weigh(e.Job, size); e.Status == builder.Current || !l.dryRun {
			record.Bytes = size
		}
	}

	switch e.Status {
	case builder.Kept:
		record.Status = "kept"
		l.print(record, "")
	case builder.Removed:
		l.removed++
		record.Status = l.tense("removed", "would-remove")
		l.print(record, fmt.Sprintf("%s %s: %s", l.tense("removed", "would remove"), e.Job.Output, e.Why))
	case builder.Copied:
		l.copied++
		record.Status = l.tense("copied", "would-copy")
		l.print(record, l.tense(e.Job.Input+" -> "+e.Job.Output+": copied", "would copy "+e.Job.Input+" -> "+e.Job.Output+": "+e.Why))
	default:
		result := outcome{Outcome: e.Outcome, err: output{path: e.Job.Output}.explain(e.Err), current: e.Status == builder.Current, why: e.Why}
		if _, foreign := errors.AsType[*batch.ForeignError](e.Err); foreign {
			result.err = fmt.Errorf("%w; a rule can skip or copy it", e.Err)
		}
		if result.err != nil {
			l.failures[e.Job.Output] = result.err
		} else if e.Cached {
			l.cached++
		}
		l.tell(record, e.Job, result)
	}
}

// weigh adds an output's bytes, and those of each source once.
func (l *buildLog) weigh(job batch.Job, size int64) {
	l.bytes += size
	for _, input := range job.Inputs() {
		if !l.sources[input.Path] {
			l.sources[input.Path] = true
			l.sourceBytes += input.Stamp.Size
		}
	}
}

func (l *buildLog) summarise() error {
	loud := l.failed > 0 || !l.quiet
	skipped := l.summariseWarnings(loud)
	if len(l.build.Jobs)+skipped == 0 && !l.onlyNews {
		l.warning(l.build.Project.Input, batch.ErrNoMatch.Error())
	}
	summary := l.counts([]tally{
		{l.cached, "from the cache"}, {l.copied, l.tense("copied", "to copy")}, {l.current, "up to date"},
		{l.removed, l.tense("removed", "to remove")}, {l.failed, "failed"}, {skipped, "passed over"},
	})
	if !l.dryRun && len(l.sources) > 0 {
		summary += fmt.Sprintf("; %s of sources -> %s", byteSize(l.sourceBytes), byteSize(l.bytes))
	}
	if loud {
		l.con.notef("%s; %s", summary, count(l.warnings, "warning"))
	}
	switch {
	case l.failed > 0:
		return errReported
	case l.check && l.changes() > 0:
		return fmt.Errorf("%s out of date", count(l.changes(), "output"))
	}
	return nil
}
