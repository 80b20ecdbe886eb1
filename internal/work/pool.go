// Package work is the one executor. Whatever texkiln spreads over several threads,
// it spreads through this package, under three rules.
//
// Threads: the calls under one context share one pool. A caller works on the thread
// that it has, and takes others only while they are spare and it has work for them.
// So a folder keeps a file on each thread, and its last file gets them all.
//
// Cancelling: no task starts after the context has ended or another task has
// failed, and a call returns only when all of its tasks have.
//
// Panics: one in a task is raised again in the caller, who may be a C program's
// guard against it.
package work

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
)

// A pool has an element for each thread that is at work. As it is a channel, a
// thread that comes free goes first to whoever is blocked for one.
type pool chan struct{}

type poolKey struct{}

// Share returns a context whose work shares so many threads, of which the caller's
// is one. Zero means one a core. A context that has a pool keeps it.
func Share(ctx context.Context, threads int) context.Context {
	if poolOf(ctx) != nil {
		return ctx
	}
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	p := make(pool, threads)
	p.take()
	return context.WithValue(ctx, poolKey{}, p)
}

// Threads returns the most threads that work under a context may have, given a
// bound of its own, which may be zero for none.
func Threads(ctx context.Context, most int) int {
	switch p := poolOf(ctx); {
	case p != nil && (most <= 0 || most > cap(p)):
		return cap(p)
	case most <= 0:
		return runtime.GOMAXPROCS(0)
	}
	return most
}

func poolOf(ctx context.Context) pool {
	p, _ := ctx.Value(poolKey{}).(pool)
	return p
}

func (p pool) spare() int { return cap(p) - len(p) }
func (p pool) take()      { p <- struct{}{} }
func (p pool) release()   { <-p }

func (p pool) tryTake() bool {
	select {
	case p <- struct{}{}:
		return true
	default:
		return false
	}
}

// A Side is a function that runs beside its caller.
type Side struct {
	done  chan struct{}
	raise func()
}

// Start runs a function on a spare thread. If there is none it returns nil, and
// the caller does the work itself or tries again later.
func Start(ctx context.Context, do func()) *Side {
	p := poolOf(Share(ctx, 0))
	if !p.tryTake() {
		return nil
	}
	s := &Side{done: make(chan struct{})}
	go func() {
		defer close(s.done)
		defer p.release()
		s.raise = catch(do)
	}()
	return s
}

// Done is closed when the function has returned. That of a nil Side never is.
func (s *Side) Done() <-chan struct{} {
	if s == nil {
		return nil
	}
	return s.done
}

// Wait returns when the function has, or at once for a nil Side.
func (s *Side) Wait() {
	if s == nil {
		return
	}
	if <-s.done; s.raise != nil {
		s.raise()
	}
}

// catch calls a function. If that panics, it returns one that does the same.
func catch(do func()) (raise func()) {
	defer func() {
		p := recover()
		if fault, ok := p.(runtime.Error); ok {
			p = fmt.Errorf("%w\n\n%s", fault, debug.Stack()) // or the place of the fault would be lost
		}
		if p != nil {
			raise = func() { panic(p) }
		}
	}()
	do()
	return nil
}
