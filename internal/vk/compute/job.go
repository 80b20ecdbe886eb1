package compute

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/texkiln/texkiln/internal/vk"
)

// A Job is some items for a program. If they are more than its arrays hold, they go through in
// chunks, several at once, and Fill and Read are called from other goroutines.
type Job struct {
	Items int
	// Fill writes the input of n items, laid out as the script's array. That memory may be very slow to read.
	Fill func(first, n int, input []byte)
	// Read gets the output of n items. It gets all, unless there is a Keep.
	Read func(first, n int, output []byte) error
	// Keep, if not nil, gets the whole output in a buffer of the device, which is its own until
	// it returns. Read then gets only Sampled items, from Sample on.
	Keep            func(output vk.Buffer, offset int) error
	Sample, Sampled int
}

// A chunk is n items of a job.
type chunk struct {
	Job
	program  *Program
	first, n int
	whole    *buffer // where the output of a job's several chunks is kept, or nil
}

// A slot is the memory of one chunk.
type slot struct {
	taken                  bool
	set                    vk.DescriptorSet
	data, upload, readBack buffer
	work, copies           stream

	// The first of a program's constants are in data.
	program   *Program
	constants int
}

// Run does a job. It has no work left on the device when it returns.
func (m *Machine) Run(ctx context.Context, p *Program, job Job) error {
	if err := m.enter(); err != nil {
		return err
	}
	defer m.busy.Done()
	if job.Items <= p.Items {
		return m.runChunk(ctx, chunk{job, p, 0, job.Items, nil})
	}
	var whole *buffer
	if job.Keep != nil {
		whole = new(buffer)
		defer m.free(whole)
		if _, err := m.grow(whole, 4*job.Items*int(p.Output.Step), vk.ForDevice); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(m.class.slots)
	for first := 0; first < job.Items; first += p.Items {
		group.Go(func() error { return m.runChunk(ctx, chunk{job, p, first, min(p.Items, job.Items-first), whole}) })
	}
	if err := group.Wait(); err != nil || whole == nil {
		return err
	}
	return job.Keep(whole.handle, 0)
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
	m.mu.Lock()
	s.taken = false
	m.mu.Unlock()
	<-m.places
}

func (m *Machine) freeSlot(s *slot) {
	s.work.destroy()
	s.copies.destroy()
	for _, b := range []*buffer{&s.data, &s.upload, &s.readBack} {
		m.free(b)
	}
}

// prepare gives a slot what a program needs.
func (m *Machine) prepare(ctx context.Context, s *slot, p *Program) error {
	if err := m.usable(ctx); err != nil {
		return err
	}
	if err := s.work.open(m, m.Compute); err != nil {
		return err
	}
	if err := s.work.openClock(); err != nil {
		return err
	}
	if err := s.copies.open(m, m.Transfer); err != nil {
		return err
	}
	if made, err := m.grow(&s.data, p.dataBytes, vk.ForDevice); err != nil {
		return err
	} else if made {
		m.bind(s.set, 2, &s.data)
		s.program = nil
	}
	if _, err := m.grow(&s.upload, 4*p.Items*int(p.Input.Step)*p.Input.Rows, vk.ForUpload); err != nil {
		return err
	}
	_, err := m.grow(&s.readBack, 4*max(p.Items*int(p.Output.Step), mostWays), vk.ForReadBack)
	return err
}

// runChunk copies, computes and copies back. Only the computing excludes other chunks.
func (m *Machine) runChunk(ctx context.Context, c chunk) error {
	if err := take(ctx, m.places); err != nil {
		return err
	}
	s, p := m.takeSlot(), c.program
	defer m.giveSlot(s)
	if err := m.prepare(ctx, s, p); err != nil {
		return err
	}
	c.Fill(c.first, c.n, s.upload.mapped)
	var moves []move
	for row, size := 0, 4*int(p.Input.Step); row < p.Input.Rows; row++ {
		at := row * p.Items * size
		moves = append(moves, newMove(&s.data, 4*int(p.Input.Start)+at, &s.upload, at, c.n*size))
	}
	if err := s.copies.copy(moves); err != nil {
		return err
	}
	if err := m.compute(ctx, s, p, c.n); err != nil {
		return err
	}
	return c.deliver(s)
}

// deliver hands on the output that is in a slot.
func (c *chunk) deliver(s *slot) error {
	output, size := 4*int(c.program.Output.Start), 4*int(c.program.Output.Step)
	from, to := c.first, c.first+c.n
	if c.Keep != nil {
		from, to = max(from, c.Sample), min(to, c.Sample+c.Sampled)
	}
	var moves []move
	if c.whole != nil {
		moves = append(moves, newMove(c.whole, c.first*size, &s.data, output, c.n*size))
	}
	if from < to {
		moves = append(moves, newMove(&s.readBack, 0, &s.data, output+(from-c.first)*size, (to-from)*size))
	}
	err := s.copies.copy(moves)
	if err == nil && from < to {
		err = c.Read(from, to-from, s.readBack.mapped[:(to-from)*size])
	}
	if err == nil && c.Keep != nil && c.whole == nil {
		err = c.Keep(s.data.handle, output)
	}
	return err
}
