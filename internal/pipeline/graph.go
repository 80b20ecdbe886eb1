package pipeline

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/texkiln/texkiln/internal/alloc"
)

// A step makes the strips of one sheet.
type step struct {
	out   *sheet
	carry *sheet // a second result, with the same strips, or nil
	in    *sheet // nil for the step that reads the source
	// needs calls row for a row of each strip of in that a band needs. If nil,
	// the band needs the same rows.
	needs func(b band, row func(y, z int))
	work  func(w *worker, b band) error
	// ordered makes the strips one at a time, from the first.
	ordered bool
	// effort is the time for a texel, as a multiple of a conversion's.
	effort int
}

// A task makes one strip.
type task struct {
	*step
	index   int
	place   float64 // the item, plus how far into it the strip is
	reads   []*strip
	waiting int     // the tasks that must finish first
	unlocks []*task // the tasks that count this one
}

func (t *task) after(first *task) {
	t.waiting++
	first.unlocks = append(first.unlocks, t)
}

// A graph holds tasks, and runs each when the strips that it reads are made.
type graph struct {
	threads  int
	progress func(done, total int)

	item     int // the item that steps are being added for
	lastRead *task
	axes     map[axisKey]*axes
	effort   int64
	total    int

	mu       sync.Mutex
	wake     sync.Cond
	ready    []*task // a stack, so that a strip is used while it is in the cache
	nextRead *task
	done     int
	err      error
	panicked func() // repeats a worker's panic
}

// add makes a task for each strip of a step's result, and returns that.
func (g *graph) add(s step) *sheet {
	tasks := make([]task, len(s.out.strips))
	for i := range tasks {
		t := &tasks[i]
		*t = task{step: &s, index: i, place: float64(g.item) + float64(i)/float64(len(tasks))}
		for made := range t.results {
			made.maker = t
		}
		switch {
		case s.in == nil:
			if g.lastRead != nil {
				t.after(g.lastRead)
			}
			g.lastRead = t
		case s.in.strips == nil:
		case s.needs == nil:
			t.need(s.out.band(i).y, s.out.band(i).z)
		default:
			s.needs(s.out.band(i), t.need)
		}
		if s.ordered && i > 0 {
			t.after(&tasks[i-1])
		}
		if t.waiting == 0 {
			g.push(t)
		}
	}
	g.total += len(tasks)
	g.effort += int64(s.out.Width) * int64(s.out.Height) * int64(s.out.Depth) * int64(max(s.effort, 1))
	return s.out
}

// results yields the strips that the task makes, with their sheets.
func (t *task) results(yield func(*strip, *sheet) bool) {
	if yield(&t.out.strips[t.index], t.out) && t.carry != nil {
		yield(&t.carry.strips[t.index], t.carry)
	}
}

func (t *task) need(y, z int) {
	if s := t.in.stripAt(y, z); len(t.reads) == 0 || t.reads[len(t.reads)-1] != s {
		t.reads = append(t.reads, s)
		s.readers++
		t.after(s.maker)
	}
}

func (g *graph) push(t *task) {
	if t.in == nil {
		g.nextRead = t
	} else {
		g.ready = append(g.ready, t)
	}
}

// run does every task, on the calling goroutine and as many more as are worth starting.
func (g *graph) run(ctx context.Context) error {
	if g.threads <= 0 {
		g.threads = runtime.GOMAXPROCS(0)
	}
	g.threads = int(min(int64(g.threads), int64(g.total), g.effort/(2*stripTexels)+1))
	g.wake.L = &g.mu
	// Steps that read the same strip of the source then follow each other.
	slices.SortFunc(g.ready, func(a, b *task) int { return cmp.Compare(b.place, a.place) })

	var others sync.WaitGroup
	for range g.threads - 1 {
		others.Go(func() { g.work(ctx) })
	}
	g.work(ctx)
	others.Wait()
	if g.panicked != nil {
		g.panicked()
	}
	return g.err
}

func (g *graph) work(ctx context.Context) {
	w := &worker{ctx: ctx}
	defer w.close()
	defer func() {
		// A panic belongs to the caller, who may be a C program's guard against it.
		if p := recover(); p != nil {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.panicked, g.err = func() { panic(p) }, context.Canceled
			g.wake.Broadcast()
		}
	}()
	for t := g.next(nil, nil); t != nil; {
		t = g.next(t, t.do(w))
	}
}

func (t *task) do(w *worker) error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	b := t.out.band(t.index)
	for made, of := range t.results {
		if of.Pix == nil {
			var err error
			if made.memory, err = alloc.Borrow(of.Pitch * of.Format.Rows(b.height)); err != nil {
				return err
			}
		}
	}
	return t.work(w, b)
}

// next records the end of a task, if there is one, and waits for another. It
// returns nil when there will be no more.
func (g *graph) next(finished *task, err error) *task {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.err = cmp.Or(g.err, err); g.err == nil && finished != nil {
		g.finish(finished)
	}
	for g.err == nil && g.done < g.total {
		var t *task
		switch {
		// Reading stays just far enough ahead to keep every worker busy.
		case g.nextRead != nil && len(g.ready) < g.threads:
			t, g.nextRead = g.nextRead, nil
		case len(g.ready) > 0:
			t, g.ready = g.ready[len(g.ready)-1], g.ready[:len(g.ready)-1]
		default:
			g.wake.Wait()
			continue
		}
		if len(g.ready) > 0 || g.nextRead != nil {
			g.wake.Signal()
		}
		return t
	}
	g.wake.Broadcast()
	return nil
}

func (g *graph) finish(t *task) {
	for _, s := range t.reads {
		s.readers--
		s.retire()
	}
	for made := range t.results {
		made.retire()
	}
	for _, next := range t.unlocks {
		if next.waiting--; next.waiting == 0 {
			g.push(next)
		}
	}
	if g.done++; g.progress != nil {
		g.progress(g.done, g.total)
	}
}

// retire gives back the strip's memory if nothing is left to read it.
func (s *strip) retire() {
	if s.readers == 0 && s.memory != nil {
		alloc.Return(s.memory)
		s.memory = nil
	}
}
