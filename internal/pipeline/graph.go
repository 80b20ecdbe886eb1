package pipeline

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/texkiln/texkiln/pixel"
)

// A step makes the strips of one sheet.
type step struct {
	out   *Sheet
	carry *Sheet // a second result, with the same strips, or nil
	in    []*Sheet
	// needs calls row for a row of each strip of an input that a band needs. If nil,
	// the band needs the same rows.
	needs func(b Band, row func(y, z int))
	work  func(w *worker, b Band) error
	order order
	// effort is the time for a texel, as a multiple of a conversion's.
	effort int
}

// An order says when a step's strips may be made, beyond waiting for what they read.
type order uint8

const (
	anyOrder order = iota
	topDown        // one at a time, from the first
	// A source is read in the order of its bytes: by several workers at once if it
	// allows that, and otherwise one strip after another, across all of its steps.
	readAtOnce
	readInTurn
)

// A task makes one strip.
type task struct {
	*step
	id, index int     // in the graph, and in the step
	place     float64 // the item, plus how far into it the strip is
	reads     []*strip
	waiting   atomic.Int32 // the tasks that must finish first
	unlocks   []*task      // the tasks that count this one
}

func (t *task) after(first *task) {
	t.waiting.Add(1)
	first.unlocks = append(first.unlocks, t)
}

// A Graph holds steps. It makes each of their strips when those that it reads are made.
type Graph struct {
	// unit is the rows of the lowest strip. Every strip has a power of two times as
	// many, so strips hold whole blocks, and a lower one lies within a higher one.
	unit int

	item     int // the item that steps are being added for
	lastRead *task
	axes     map[axisKey]*axes
	effort   int64
	held     int64 // of the job's budget

	tasks, roots []*task  // roots wait for no other
	totals       []func() // add up the parts of each Reduce

	progress  func(done, total int)
	done      atomic.Int64
	reporting sync.Mutex
	reported  int
}

// NewGraph returns a graph whose sheets may be in these formats, and in any whose blocks are one row high.
func NewGraph(formats ...pixel.Format) *Graph {
	g := &Graph{unit: 4} // the filters and the reductions take rows in fours
	for _, f := range formats {
		g.fitBlocks(f.Info().BlockHeight)
	}
	return g
}

// fitBlocks makes the unit the least multiple of itself that is whole blocks of a height.
func (g *Graph) fitBlocks(height int) {
	for step := g.unit; g.unit%height != 0; {
		g.unit += step
	}
}

// add makes a task for each strip of a step's result, and returns that.
func (g *Graph) add(s step) *Sheet {
	if g.unit%s.out.Format.Info().BlockHeight != 0 {
		panic("pipeline: NewGraph was not told of " + s.out.Format.String())
	}
	tasks := make([]task, len(s.out.strips))
	g.tasks = slices.Grow(g.tasks, max(len(tasks), 8))
	for i := range tasks {
		t := &tasks[i]
		t.step, t.id, t.index, t.place = &s, len(g.tasks), i, float64(g.item)
		for made := range t.results {
			made.maker = t
		}
		for _, in := range s.in {
			t.need(in, s.out.band(i))
		}
		switch {
		case s.order == topDown && i > 0:
			t.after(&tasks[i-1])
		case s.order == readInTurn:
			if g.lastRead != nil {
				t.after(g.lastRead)
			}
			g.lastRead = t
		case s.order != readAtOnce:
			t.place += float64(i) / float64(len(tasks))
		}
		if g.tasks = append(g.tasks, t); t.waiting.Load() == 0 {
			g.roots = append(g.roots, t)
		}
	}
	g.effort += int64(s.out.Width) * int64(s.out.Height) * int64(s.out.Depth) * int64(max(s.effort, 1))
	return s.out
}

// results yields the strips that the task makes, with their sheets.
func (t *task) results(yield func(*strip, *Sheet) bool) {
	if yield(&t.out.strips[t.index], t.out) && t.carry != nil {
		yield(&t.carry.strips[t.index], t.carry)
	}
}

// need makes the task wait for the strips of a sheet that its band reads.
func (t *task) need(in *Sheet, b Band) {
	switch {
	case in.strips == nil:
	case t.needs == nil:
		t.read(in.stripAt(b.Y, b.Z))
	default:
		t.needs(b, func(y, z int) { t.read(in.stripAt(y, z)) })
	}
}

func (t *task) read(s *strip) {
	if len(t.reads) == 0 || t.reads[len(t.reads)-1] != s {
		t.reads = append(t.reads, s)
		s.readers.Add(1)
		t.after(s.maker)
	}
}
