package work

import (
	"context"
	"sync"
	"sync/atomic"
)

// A Task does the piece of work that has a number.
type Task func(w *Worker, i int) error

// Each does the tasks from 0 to n-1, which it starts in order, and any that those
// add. It uses at most so many threads; zero means all of the context's.
// It returns the first error.
func Each(ctx context.Context, threads, n int, do Task) error {
	g := &group{do: do, roots: int64(n)}
	if threads != 1 {
		ctx = Share(ctx, threads)
		g.pool, threads = poolOf(ctx), Threads(ctx, threads)
		g.finished = make(chan struct{})
	}
	if g.ctx, g.workers = ctx, g.alone[:]; threads > 1 {
		g.workers = make([]Worker, threads)
	}
	g.active.Store(1)
	if !g.claim().work() {
		<-g.finished
	}
	if raise := g.raise.Load(); raise != nil {
		(*raise)()
	}
	if err := g.err.Load(); err != nil {
		return *err
	}
	return nil
}

// A group is one call of Each. No lock is common to its workers: each keeps the
// tasks that it adds, and takes from another only when it has nothing else.
type group struct {
	ctx     context.Context
	do      Task
	pool    pool // nil if the caller works alone
	workers []Worker
	alone   [1]Worker // saves small work an allocation
	roots   int64     // the tasks that were there from the start

	started atomic.Int64 // of the roots
	queued  atomic.Int64 // the tasks in all stacks
	feed    atomic.Int64 // one more than the task of Worker.Feed, or zero
	active  atomic.Int64 // the workers that have a thread

	err      atomic.Pointer[error]
	raise    atomic.Pointer[func()]
	finished chan struct{}
}

// A Worker does tasks, one after another.
type Worker struct {
	// Index is below the number of threads, and no two tasks that run at once have
	// the same. It is for what one task leaves to the next, such as scratch memory.
	Index int

	group   *group
	claimed atomic.Bool
	mu      sync.Mutex
	stack   []int
	_       [64]byte // keeps neighbours off this cache line
}

// Context returns that of [Each], with the pool that nested work is to share.
func (w *Worker) Context() context.Context { return w.group.ctx }

// Push adds a task. Unless a feed is waiting, a worker does its newest first, while what
// that reads is in the cache.
func (w *Worker) Push(i int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stack = append(w.stack, i)
	w.group.queued.Add(1)
}

// Feed adds a task that makes work for others, such as the next read of a file. It
// is done just early enough to keep every thread busy. Only one may be waiting.
func (w *Worker) Feed(i int) { w.group.feed.Store(int64(i) + 1) }

// claim returns a worker that no goroutine is using. The caller has counted it in active.
func (g *group) claim() *Worker {
	for i := 0; ; i = (i + 1) % len(g.workers) {
		if w := &g.workers[i]; w.claimed.CompareAndSwap(false, true) {
			w.Index, w.group = i, g
			return w
		}
	}
}

// work does tasks until none is ready, and then gives up its thread: a task that
// adds more will recruit again. The last worker keeps its thread for the caller of Each.
func (w *Worker) work() (last bool) {
	g := w.group
	if raise := catch(w.loop); raise != nil {
		g.raise.CompareAndSwap(nil, new(raise))
		g.fail(context.Canceled)
	}
	w.claimed.Store(false)
	if g.active.Add(-1) == 0 {
		return true
	}
	g.pool.release()
	return false
}

func (w *Worker) loop() {
	g := w.group
	for g.err.Load() == nil {
		i, found := w.next()
		if !found {
			return
		}
		err := g.ctx.Err()
		if err == nil {
			g.recruit()
			err = g.do(w, i)
		}
		if err != nil {
			g.fail(err)
		}
	}
}

func (g *group) fail(err error) { g.err.CompareAndSwap(nil, &err) }

// next takes the feed if it is needed, or else one of the worker's own tasks, a root, or another's oldest.
func (w *Worker) next() (task int, found bool) {
	g := w.group
	if g.feed.Load() != 0 && g.runsShort() {
		if i := g.feed.Swap(0); i != 0 {
			return int(i - 1), true
		}
	}
	// What a feed adds would otherwise bury the older tasks, and all that waits for those.
	if i, found := w.pop(g, g.feed.Load() == 0); found {
		return i, true
	}
	if g.started.Load() < g.roots {
		if i := g.started.Add(1) - 1; i < g.roots {
			return int(i), true
		}
	}
	for other := 1; other < len(g.workers) && g.queued.Load() > 0; other++ {
		if i, found := g.workers[(w.Index+other)%len(g.workers)].pop(g, false); found {
			return i, true
		}
	}
	i := g.feed.Swap(0)
	return int(i - 1), i != 0
}

// runsShort reports whether there are fewer tasks than threads that could take one.
func (g *group) runsShort() bool {
	return g.queued.Load() < min(g.active.Load()+int64(g.pool.spare()), int64(len(g.workers)))
}

func (w *Worker) pop(g *group, newest bool) (task int, found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := len(w.stack) - 1
	switch {
	case last < 0:
		return 0, false
	case newest:
		task, w.stack = w.stack[last], w.stack[:last]
	default:
		task, w.stack = w.stack[0], w.stack[1:]
	}
	g.queued.Add(-1)
	return task, true
}

// recruit starts a worker for each task that is ready, as far as threads are spare.
func (g *group) recruit() {
	if g.pool.spare() == 0 {
		return
	}
	for range max(g.roots-g.started.Load(), 0) + g.queued.Load() + min(g.feed.Load(), 1) {
		if g.active.Add(1) > int64(len(g.workers)) || !g.pool.tryTake() {
			g.active.Add(-1) // never to zero, since the recruiter is counted
			return
		}
		go func() {
			if g.claim().work() {
				close(g.finished)
			}
		}()
	}
}
