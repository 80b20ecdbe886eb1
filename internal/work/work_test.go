package work

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A gauge remembers the most that it has held.
type gauge struct {
	mu        sync.Mutex
	now, most int64
}

func (g *gauge) add(n int64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now += n
	g.most = max(g.most, g.now)
}

// busy stands for a second of work, on the clock of package synctest.
func (g *gauge) busy() {
	g.add(1)
	time.Sleep(time.Second)
	g.add(-1)
}

func TestEveryTaskRunsOnceOnAWorkerOfItsOwn(t *testing.T) {
	const nodes = 5000 // of a binary tree, whose left edge is fed
	for _, threads := range []int{1, 2, 7, 64} {
		ran, using := make([]atomic.Int32, nodes), make([]atomic.Int32, threads)
		ctx := Share(t.Context(), threads)
		err := Each(ctx, threads, 1, func(w *Worker, i int) error {
			if ran[i].Add(1); using[w.Index].Add(1) != 1 {
				t.Errorf("worker %d does two tasks at once", w.Index)
			}
			defer using[w.Index].Add(-1)
			for child := 2*i + 1; child <= 2*i+2 && child < nodes; child++ {
				if child&(child+1) == 0 {
					w.Feed(child)
				} else {
					w.Push(child)
				}
			}
			runtime.Gosched()
			return nil
		})
		for i := range ran {
			if n := ran[i].Load(); n != 1 || err != nil {
				t.Fatalf("%d threads: task %d ran %d times (error %v)", threads, i, n, err)
			}
		}
	}
}

func TestJobsShareTheirThreadsAndTheLastGetsAll(t *testing.T) {
	for _, c := range []struct{ jobs, tasks, seconds int }{{32, 64, 128}, {1, 64, 4}, {17, 64, 68}, {4000, 1, 250}} {
		synctest.Test(t, func(t *testing.T) {
			var threads gauge
			start, ctx := time.Now(), Share(t.Context(), 16)
			Jobs(ctx, 0, c.jobs, func(ctx context.Context, _ int) {
				_ = Each(ctx, 0, c.tasks, func(*Worker, int) error { threads.busy(); return nil })
			})
			// A thread that comes free is taken up when a task next starts.
			took := int(time.Since(start).Seconds())
			if synctest.Wait(); threads.most != 16 || took > c.seconds+1 || poolOf(ctx).spare() != 15 {
				t.Errorf("%+v: %d threads at once, %d seconds, %d threads spare", c, threads.most, took, poolOf(ctx).spare())
			}
		})
	}
}

func TestJobsKeepToTheBudgetAndLendTheirThreads(t *testing.T) {
	for _, c := range []struct {
		asks []int64
		most int64
	}{{[]int64{30}, 90}, {[]int64{500}, 500}, {[]int64{25, 25, 25}, 150}} {
		synctest.Test(t, func(t *testing.T) {
			var memory, threads gauge
			var ended atomic.Int64
			jobs(t.Context(), 8, 24, func() int64 { return 100 }, func(ctx context.Context, _ int) {
				for _, bytes := range c.asks {
					if err := Hold(ctx, bytes); err != nil {
						t.Error(err)
					}
					memory.add(bytes)
					defer memory.add(-bytes)
					_ = Each(ctx, 0, 16, func(*Worker, int) error { threads.busy(); return nil })
				}
				ended.Add(1)
			})
			if memory.most != c.most || threads.most != 8 || ended.Load() != 24 {
				t.Errorf("%+v: %d bytes and %d threads at once, %d jobs", c, memory.most, threads.most, ended.Load())
			}
		})
	}
}

func TestJobsThatHaveBegunAreServedFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		jobs(t.Context(), 16, 64, func() int64 { return 100 }, func(ctx context.Context, _ int) {
			for range 2 {
				if err := Hold(ctx, 10); err != nil {
					t.Error(err)
				}
				time.Sleep(time.Second)
			}
		})
		// One job at a time would take over 64 seconds, and five at a time 26.
		if took := time.Since(start); took > 40*time.Second {
			t.Errorf("took %v", took)
		}
	})
}

// synctest fails the test if a worker is left behind.
func TestAFailureStopsTheRest(t *testing.T) {
	for want, fault := range map[string]func(cancel func()) error{
		"broken":             func(func()) error { return errors.New("broken") },
		"context canceled":   func(cancel func()) error { cancel(); return context.Cause(t.Context()) },
		"raised":             func(func()) error { panic("raised") },
		"TestAFailureStopsT": func(func()) error { return []error{}[len(t.Name())] }, // the stack names the place
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var threads gauge
			var started atomic.Int64
			var got string
			func() {
				defer func() { got += fmt.Sprint(recover()) }()
				got = fmt.Sprint(Each(ctx, 4, 1000, func(_ *Worker, i int) error {
					started.Add(1)
					if threads.busy(); i == 6 {
						return fault(cancel)
					}
					return nil
				}))
			}()
			if !strings.Contains(got, want) || started.Load() > 11 || threads.now != 0 {
				t.Errorf("%s: got %q after %d tasks, with %d still running", want, got, started.Load(), threads.now)
			}
		})
	}
}

func TestPiecesAreUsedInOrderAndFewAreHeld(t *testing.T) {
	for _, threads := range []int{1, 5} {
		synctest.Test(t, func(t *testing.T) {
			var held gauge
			due := 0
			err := InOrder(t.Context(), threads, 200, func(i int, piece *int) error {
				held.add(1)
				time.Sleep(time.Duration(i * 7 % 13))
				*piece = i
				return nil
			}, func(i int, piece *int) error {
				if held.add(-1); i != due || *piece != i {
					t.Errorf("piece %d, holding %d, came in place %d", i, *piece, due)
				}
				due++
				return nil
			})
			if err != nil || due != 200 || held.most > int64(2*threads) || held.most < int64(threads) {
				t.Errorf("%d threads: %d used, %d held at once (error %v)", threads, due, held.most, err)
			}
		})
	}
}

func TestASideNeedsASpareThread(t *testing.T) {
	ctx, proceed := Share(t.Context(), 2), make(chan struct{})
	side := Start(ctx, func() { <-proceed; panic("raised") })
	if side == nil || Start(ctx, func() {}) != nil {
		t.Error("two threads leave room for exactly one side")
	}
	close(proceed)
	defer func() {
		if p := recover(); p != "raised" || poolOf(ctx).spare() != 1 {
			t.Errorf("recovered %v, with %d threads spare", p, poolOf(ctx).spare())
		}
	}()
	side.Wait()
}
