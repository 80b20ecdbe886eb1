package work

import (
	"context"
	"sync"

	"github.com/texkiln/texkiln/internal/alloc"
)

// budgetShare is the part of the machine's memory that jobs may hold together. The
// heap grows to twice what is held before it collects, and other programs need room.
const budgetShare = 4

// A budget bounds the memory of the jobs that are under way.
type budget struct {
	limit func() int64

	mu      sync.Mutex
	changed sync.Cond
	held    int64
	// Of the jobs that hold memory, these are at work, and those wait for more.
	running, stalled int
}

// A job is what one job holds of a budget.
type job struct {
	budget *budget
	asking sync.Mutex // a job's threads ask one at a time
	held   int64
}

type jobKey struct{}

// Jobs calls do for each number below n, until the context ends. Jobs share the
// threads, and a budget of memory that they draw on through [Hold].
func Jobs(ctx context.Context, threads, n int, do func(ctx context.Context, i int)) {
	jobs(ctx, threads, n, func() int64 { return alloc.Capacity() / budgetShare }, do)
}

// JobsWithin is [Jobs] with a budget of so many bytes.
func JobsWithin(ctx context.Context, threads, n int, bytes int64, do func(ctx context.Context, i int)) {
	jobs(ctx, threads, n, func() int64 { return bytes }, do)
}

func jobs(ctx context.Context, threads, n int, limit func() int64, do func(context.Context, int)) {
	b := &budget{limit: limit}
	b.changed.L = &b.mu
	_ = Each(Share(ctx, threads), threads, n, func(w *Worker, i int) error { // the only error is the context's
		j := &job{budget: b}
		defer j.end()
		do(context.WithValue(w.Context(), jobKey{}, j), i)
		return nil
	})
}

// Hold counts so many bytes to the context's job, if it has one, until that ends.
// If they do not fit the budget it waits, and its thread helps the other jobs.
func Hold(ctx context.Context, bytes int64) error {
	j, _ := ctx.Value(jobKey{}).(*job)
	if j == nil || bytes <= 0 {
		return nil
	}
	j.asking.Lock()
	defer j.asking.Unlock()
	b := j.budget
	b.mu.Lock()
	if j.held > 0 {
		b.running, b.stalled = b.running-1, b.stalled+1
	}
	waits := !j.mayTake(bytes)
	if waits {
		poolOf(ctx).release()
		// An ended context ends the jobs that hold the memory, and so this wait.
		for !j.mayTake(bytes) {
			b.changed.Wait()
		}
	}
	if j.held > 0 {
		if b.stalled--; b.stalled == 0 && waits {
			b.changed.Broadcast() // new jobs may begin again
		}
	}
	j.held, b.held, b.running = j.held+bytes, b.held+bytes, b.running+1
	b.mu.Unlock()
	if waits {
		poolOf(ctx).take()
	}
	return ctx.Err()
}

// mayTake serves the jobs that have begun before it lets another begin. One job at a
// time may go past the budget, so that none waits for ever.
func (j *job) mayTake(bytes int64) bool {
	b := j.budget
	if aloneInHolding := b.held == j.held; aloneInHolding {
		return true
	}
	fits := bytes <= b.limit()-b.held
	if j.held == 0 {
		return fits && b.stalled == 0
	}
	allOthersWait := b.running == 0
	return fits || allOthersWait
}

func (j *job) end() {
	if j.held == 0 {
		return
	}
	b := j.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held, b.running = b.held-j.held, b.running-1
	b.changed.Broadcast()
}

// Allocate returns so many dirty bytes, as [alloc.DirtyIn] does, and counts them as [Hold] does.
func Allocate[N int | int64](ctx context.Context, n N) ([]byte, error) {
	if err := Hold(ctx, int64(n)); err != nil {
		return nil, err
	}
	return alloc.DirtyIn(ctx, int64(n))
}
