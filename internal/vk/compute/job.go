package compute

import (
	"context"

	"github.com/texkiln/texkiln/internal/vk"
)

// A Job is some items for a program. If they are more than its arrays hold, they go through in several chunks.
type Job struct {
	Items int
	// Fill writes the input of n items, laid out as the script's array. That memory may be very slow to read.
	Fill func(first, n int, input []byte)
	// Read gets the output of n items. It gets all, unless there is a Keep.
	Read func(first, n int, output []byte) error
	// Keep, if not nil, gets the whole output in a buffer of the device, which is its own until
	// it returns. Read then gets only Sampled items, from Sample on.
	Keep            func(output vk.Buffer) error
	Sample, Sampled int
}

// A slot is the memory of one job.
type slot struct {
	taken            bool
	set              vk.DescriptorSet
	data, kept       buffer
	upload, readBack buffer
	work, copies     stream

	// The first of a program's constants are in data.
	program   *Program
	constants int
}

// mostKept is the size up to which a slot holds on to the buffer for [Job.Keep].
const mostKept = 16 << 20

// Run does a job. It has no work left on the device when it returns.
func (m *Machine) Run(ctx context.Context, p *Program, job Job) error {
	if err := m.enter(); err != nil {
		return err
	}
	defer m.busy.Done()
	if err := take(ctx, m.places); err != nil {
		return err
	}
	s := m.takeSlot()
	defer m.giveSlot(s)
	if err := m.prepare(ctx, s, p, job); err != nil {
		return err
	}
	for first := 0; first < job.Items; first += p.Items {
		if err := m.runChunk(ctx, s, p, job, first, min(p.Items, job.Items-first)); err != nil {
			return err
		}
	}
	if job.Keep != nil {
		return job.Keep(s.kept.handle)
	}
	return nil
}

// takeSlot returns the first that is free, so that a program with one goroutine fills only one.
func (m *Machine) takeSlot() *slot {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := 0
	for m.slots[i].taken {
		i++
	}
	m.slots[i].taken = true
	return m.slots[i]
}

func (m *Machine) giveSlot(s *slot) {
	if s.kept.size > mostKept {
		m.free(&s.kept)
	}
	m.mu.Lock()
	s.taken = false
	m.mu.Unlock()
	<-m.places
}

func (m *Machine) freeSlot(s *slot) {
	s.work.destroy()
	s.copies.destroy()
	for _, b := range []*buffer{&s.data, &s.kept, &s.upload, &s.readBack} {
		m.free(b)
	}
}

// prepare gives a slot what a job needs.
func (m *Machine) prepare(ctx context.Context, s *slot, p *Program, job Job) error {
	if err := m.usable(ctx); err != nil {
		return err
	}
	if err := s.work.open(m, m.Compute); err != nil {
		return err
	}
	if err := s.copies.open(m, m.Transfer); err != nil {
		return err
	}
	if made, err := m.grow(&s.data, p.dataBytes, forDevice); err != nil {
		return err
	} else if made {
		m.bind(s.set, 2, &s.data)
		s.program = nil
	}
	if _, err := m.grow(&s.upload, 4*p.Items*int(p.Input.Step)*p.Input.Rows, forUpload); err != nil {
		return err
	}
	_, err := m.grow(&s.readBack, 4*max(p.Items*int(p.Output.Step), mostWays), forReadBack)
	if err == nil && job.Keep != nil {
		_, err = m.grow(&s.kept, 4*job.Items*int(p.Output.Step), forDevice)
	}
	return err
}

// runChunk copies, computes and copies back. Only the computing excludes other jobs.
func (m *Machine) runChunk(ctx context.Context, s *slot, p *Program, job Job, first, n int) error {
	job.Fill(first, n, s.upload.mapped)
	var moves []move
	inBytes, outBytes := 4*int(p.Input.Step), 4*int(p.Output.Step)
	for row := range p.Input.Rows {
		at := row * p.Items * inBytes
		moves = append(moves, newMove(&s.data, 4*int(p.Input.Start)+at, &s.upload, at, n*inBytes))
	}
	if err := s.copies.copy(moves); err != nil {
		return err
	}
	if err := m.compute(ctx, s, p, n); err != nil {
		return err
	}
	output, from, to := 4*int(p.Output.Start), first, first+n
	if moves = nil; job.Keep != nil {
		moves = append(moves, newMove(&s.kept, first*outBytes, &s.data, output, n*outBytes))
		from, to = max(from, job.Sample), min(to, job.Sample+job.Sampled)
	}
	if from < to {
		moves = append(moves, newMove(&s.readBack, 0, &s.data, output+(from-first)*outBytes, (to-from)*outBytes))
	}
	if err := s.copies.copy(moves); err != nil || from >= to {
		return err
	}
	return job.Read(from, to-from, s.readBack.mapped[:(to-from)*outBytes])
}
