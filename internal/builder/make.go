package builder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/cache"
	"github.com/texkiln/texkiln/internal/offload"
	"github.com/texkiln/texkiln/internal/produce"
	"github.com/texkiln/texkiln/internal/project"
)

// sources are the inputs of the jobs that share a first one.
type sources struct {
	// shared says that there are several jobs, so each input is decoded once and kept.
	shared bool
	open   bake.Opener
	// seen holds what each input was before it was first decoded.
	seen map[string]produce.Witness
}

// opener returns what opens the inputs, and forgets those that have changed since they were decoded.
func (s *sources) opener(ctx context.Context) bake.Opener {
	if s.open == nil || !s.unchanged(ctx) {
		s.open, s.seen = bake.Files{}.Open, map[string]produce.Witness{}
		if s.shared {
			s.open = s.open.Remembering()
		}
	}
	return s.open
}

func (s *sources) observe(ctx context.Context, paths []string) {
	for _, path := range paths {
		if _, seen := s.seen[path]; !seen {
			s.seen[path] = produce.Observe(ctx, path)
		}
	}
}

func (s *sources) unchanged(ctx context.Context) bool {
	for _, witness := range s.seen {
		if _, known := witness.Hash(); known && !witness.Holds(ctx) {
			return false
		}
	}
	return true
}

// A making is one job on its way to an event.
type making struct {
	*Build
	event      Event
	sources    *sources
	conversion *bake.Conversion
	closer     io.Closer
}

// make brings one output up to date. It may tell the listener after it has returned.
func (b *Build) make(ctx context.Context, job batch.Job, s *sources, listener Listener) {
	progress := job.Progress(listener.Advance)
	defer progress(1)
	m := &making{Build: b, sources: s, event: Event{Job: job, Treatment: b.Treatments[job.Output]}}
	defer m.close()
	done := func(status produce.Status, err error) {
		switch m.event.Err = err; {
		case err != nil && ctx.Err() != nil:
			return
		case status == produce.Current:
			m.event.Status = Current
		case status == produce.Converted && m.event.Treatment.Copy:
			m.event.Status = Copied
		case status == produce.Converted:
			m.event.Status = Converted
		}
		listener.Tell(m.event)
	}
	begin := func() (func(io.Writer) error, error) { return m.begin(ctx, progress) }
	switch {
	case job.Err != nil:
		done(produce.Failed, bake.InFile(job.Input, job.Err))
	case b.DryRun:
		status, why, err := b.run.Preview(ctx, job, begin)
		m.event.Why = why
		done(status, err)
	default:
		b.run.Do(ctx, job, begin, done)
	}
}

func (m *making) close() {
	if m.conversion != nil {
		m.conversion.Close()
	}
	if m.closer != nil {
		m.closer.Close()
	}
}

// conversionOf returns the conversion of a job that is no copy.
func (b *Build) conversionOf(job batch.Job, open bake.Opener) *bake.Conversion {
	t := b.Treatments[job.Output]
	c := &bake.Conversion{Settings: t.Settings, Open: open, Inputs: job.Paths(), Output: job.Output}
	c.Options.Compressor = b.GPUs.Compressor(b.processorFor(t))
	return c
}

func (b *Build) processorFor(t *project.Treatment) offload.Choice {
	return offload.Choice{Device: cmp.Or(b.Processor.Device, t.Processor.Device), Adapter: cmp.Or(b.Processor.Adapter, t.Processor.Adapter)}
}

// UsesGPU reports whether any output is to be compressed on one.
func (b *Build) UsesGPU() bool {
	for _, t := range b.Treatments {
		if b.processorFor(t).Device == offload.Vulkan {
			return true
		}
	}
	return false
}

// begin is the job's [produce.Converter].
func (m *making) begin(ctx context.Context, progress func(float64)) (func(io.Writer) error, error) {
	job := m.event.Job
	if m.event.Treatment.Copy {
		return m.copy()
	}
	m.conversion = m.conversionOf(job, m.sources.opener(ctx))
	if m.conversion.Options.Progress = progress; m.sources.shared || m.cache != nil {
		m.sources.observe(ctx, m.conversion.Inputs)
	}
	key, keyed := m.key()
	if keyed {
		if fill := m.fetch(key); fill != nil {
			return fill, nil
		}
	}
	fill, err := m.conversion.Begin(ctx)
	if err != nil {
		return nil, err
	}
	checked := func(w io.Writer) error {
		if err := fill(w); err != nil {
			return err
		}
		m.event.Outcome = m.conversion.Outcome
		return m.judge(ctx)
	}
	if !keyed {
		return checked, nil
	}
	return func(w io.Writer) error {
		return m.cache.Put(ctx, key, w, func(w io.Writer) ([]byte, error) {
			if err := checked(w); err != nil {
				return nil, err
			}
			return json.Marshal(onAnyMachine(m.event.Outcome))
		})
	}, nil
}

// onAnyMachine returns an outcome without what it says of this machine's GPU.
func onAnyMachine(o bake.Outcome) bake.Outcome {
	o.Report.Compressor = ""
	o.Report.Warnings = slices.DeleteFunc(slices.Clone(o.Report.Warnings), func(w texkiln.Warning) bool { return w.Cause == texkiln.CompressorFailed })
	return o
}

var errHalfSaved = errors.New("the file may be half saved")

// judge refuses a result whose sources are not those that were observed, or may not be whole.
func (m *making) judge(ctx context.Context) error {
	doubtful := func(w texkiln.Warning) bool { return w.Cause == texkiln.DoubtfulSource }
	switch {
	case !m.sources.unchanged(ctx):
		return bake.InFile(m.event.Job.Input, bake.ErrChanged)
	case m.hasty && slices.ContainsFunc(m.event.Report.Warnings, doubtful):
		return errHalfSaved
	}
	return nil
}

// key returns the job's in the cache. It has each input's name, which can say what kind of texture
// this is, but not its folder, which differs between checkouts.
func (m *making) key() (key cache.Key, ok bool) {
	if m.cache == nil {
		return key, false
	}
	texts := []string{m.Program, m.event.Job.Recipe}
	for _, path := range m.conversion.Inputs {
		hash, known := m.sources.seen[path].Hash()
		if !known {
			return key, false
		}
		texts = append(texts, filepath.Base(path), string(hash[:]))
	}
	return cache.NewKey(texts...), true
}

// fetch returns the function that writes the cache's output, or nil if it has none.
func (m *making) fetch(key cache.Key) func(io.Writer) error {
	entry, err := m.cache.Get(key)
	if err != nil {
		m.event.Notes = append(m.event.Notes, err)
	}
	if entry == nil {
		return nil
	}
	if m.closer = entry; json.Unmarshal(entry.Note, &m.event.Outcome) != nil {
		return nil
	}
	m.event.Cached = true
	return func(w io.Writer) error {
		_, err := io.Copy(w, entry.Reader)
		return err
	}
}

func (m *making) copy() (func(io.Writer) error, error) {
	job := m.event.Job.Restamped()
	file, err := os.Open(job.Input)
	if err != nil {
		return nil, bake.InFile(job.Input, err)
	}
	m.closer = file
	return func(w io.Writer) error {
		_, err := io.Copy(w, file)
		if job.Changed() {
			return bake.InFile(job.Input, bake.ErrChanged)
		}
		return err
	}, nil
}
