package pipeline

import (
	"cmp"
	"context"
	"slices"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/work"
)

// run does every task, on as many threads as are worth starting, up to a bound.
// Zero means all that the context has.
func (g *Graph) run(ctx context.Context, threads int) error {
	worth := int(min(int64(len(g.tasks)), g.effort/(2*stripTexels)) + 1)
	if worth > 1 && threads != 1 {
		ctx = work.Share(ctx, threads)
		worth = min(worth, work.Threads(ctx, threads))
	} else {
		worth = 1
	}
	if err := g.holdStrips(ctx, worth); err != nil {
		return err
	}
	// Steps that read the same strip of a surface in memory then follow each other.
	slices.SortStableFunc(g.roots, func(a, b *task) int { return cmp.Compare(a.place, b.place) })

	workers := make([]worker, worth)
	defer func() {
		for i := range workers {
			workers[i].close()
		}
	}()
	// The executor's first numbers are the roots, and the others follow them.
	err := work.Each(ctx, worth, len(g.roots), func(w *work.Worker, i int) error {
		tasks := g.roots
		if i >= len(tasks) {
			tasks, i = g.tasks, i-len(tasks)
		}
		err := tasks[i].do(w.Context(), &workers[w.Index])
		if err == nil {
			g.finish(w, tasks[i])
		}
		return err
	})
	if err == nil {
		g.report()
	}
	return err
}

// holdStrips counts to the job's budget about as much as strips will take at once, if
// that is much: a steep reduction reads all of its input for each strip that it makes.
func (g *Graph) holdStrips(ctx context.Context, workers int) error {
	const negligible = 16 << 20
	if 16*g.effort < negligible {
		return nil
	}
	if more := g.peak(workers) - g.held; more >= negligible {
		g.held += more
		return work.Hold(ctx, more)
	}
	return nil
}

// peak estimates the bytes of the strips that exist at once, in the item that has most.
func (g *Graph) peak(workers int) (most int64) {
	var item, sum int64
	for tasks := g.tasks; len(tasks) > 0; tasks = tasks[len(tasks[0].out.strips):] {
		first, widest := tasks[0], 0
		for _, t := range tasks[:len(first.out.strips)] {
			widest = max(widest, len(t.reads))
		}
		if int64(first.place) != item {
			item, sum = int64(first.place), 0
		}
		for _, in := range first.in {
			strips := min(widest*workers, len(in.strips))
			if first.order == topDown && workers > 1 {
				strips = len(in.strips) // the other workers run ahead of it
			}
			if in.Pix == nil {
				sum += int64(strips) * int64(in.Pitch) * int64(in.Format.Rows(min(in.rows, in.Height)))
			}
		}
		most = max(most, sum)
	}
	return most
}

func (t *task) do(ctx context.Context, w *worker) error {
	b := t.out.band(t.index)
	for made, of := range t.results {
		if of.Pix == nil && of.Pitch > 0 {
			var err error
			if made.memory, err = alloc.Borrow(of.Pitch * of.Format.Rows(b.Height)); err != nil {
				return err
			}
		}
	}
	w.ctx = ctx
	return t.work(w, b)
}

// finish frees what is no longer needed, and hands the worker the tasks that are now ready.
func (g *Graph) finish(w *work.Worker, t *task) {
	for _, s := range t.reads {
		if s.readers.Add(-1) == 0 {
			s.retire()
		}
	}
	for made := range t.results {
		if made.readers.Load() == 0 {
			made.retire()
		}
	}
	for _, next := range t.unlocks {
		switch {
		case next.waiting.Add(-1) > 0:
		case next.order == readInTurn:
			w.Feed(len(g.roots) + next.id)
		default:
			w.Push(len(g.roots) + next.id)
		}
	}
	if g.progress != nil {
		g.done.Add(1)
		g.report()
	}
}

// report calls progress, unless another worker is in it: nobody waits for a slow callback.
func (g *Graph) report() {
	if g.progress == nil || !g.reporting.TryLock() {
		return
	}
	defer g.reporting.Unlock()
	if done := int(g.done.Load()); done > g.reported {
		g.reported = done
		g.progress(done, len(g.tasks))
	}
}

// retire gives back the memory of a strip that nothing is left to read.
func (s *strip) retire() {
	if s.memory != nil {
		alloc.Return(s.memory)
		s.memory = nil
	}
}
