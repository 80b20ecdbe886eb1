// Package ahead runs the serial stage of a decoder, such as inflating, ahead of
// the stages that follow it.
package ahead

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
)

// A Queue hands batches from a producer to one consumer, in order, and hands
// them back to be filled again.
type Queue[B any] struct {
	fill  func(context.Context, *B) (last bool, err error)
	depth int

	made []*B // the producer's own, until it has stopped
	held *B   // the consumer's
	full chan filled[B]
	free chan *B
	stop context.CancelFunc
	done chan struct{}
}

type filled[B any] struct {
	batch *B
	err   error
	panic string
}

// Parallel reports whether a bound on threads, where zero means one a core,
// leaves room for a producer beside the consumer.
func Parallel(threads int) bool { return threads != 1 && runtime.GOMAXPROCS(0) > 1 }

// New returns a queue of at most depth batches, which start as zero values.
// With a depth of 1, [Queue.Next] calls fill itself; with more, its first call
// starts a goroutine. Fill must return soon after its context ends.
func New[B any](depth int, fill func(ctx context.Context, batch *B) (last bool, err error)) *Queue[B] {
	return &Queue[B]{fill: fill, depth: depth}
}

// Next takes back the batch that it returned before, and returns the next. It
// must not be called after an error, the last batch or Close. A panic in fill
// comes out of Next, where the caller can recover from it.
func (q *Queue[B]) Next(ctx context.Context) (*B, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if q.depth <= 1 {
		if q.held == nil {
			q.held = q.grow()
		}
		_, err := q.fill(ctx, q.held)
		return q.held, err
	}
	if q.Start(); q.held != nil {
		q.free <- q.held
	}
	select {
	case f := <-q.full:
		if f.panic != "" {
			panic(f.panic)
		}
		q.held = f.batch
		return f.batch, f.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (q *Queue[B]) grow() *B {
	q.made = append(q.made, new(B))
	return q.made[len(q.made)-1]
}

// Start starts the producer, if it is to have a goroutine and has none yet.
func (q *Queue[B]) Start() {
	if q.depth <= 1 || q.stop != nil {
		return
	}
	// Each call of Next has a context of its own, and the producer outlives them.
	ctx, stop := context.WithCancel(context.Background())
	q.full, q.free = make(chan filled[B], q.depth), make(chan *B, q.depth)
	q.stop, q.done = stop, make(chan struct{})
	go q.produce(ctx)
}

func (q *Queue[B]) produce(ctx context.Context) {
	defer close(q.done)
	defer func() {
		if p := recover(); p != nil {
			q.full <- filled[B]{panic: fmt.Sprintf("%v\n\n%s", p, debug.Stack())}
		}
	}()
	for ctx.Err() == nil {
		var batch *B
		// A used batch is warm in the cache and its pages are mapped.
		if len(q.free) == 0 && len(q.made) < q.depth {
			batch = q.grow()
		} else {
			select {
			case batch = <-q.free:
			case <-ctx.Done():
				return
			}
		}
		last, err := q.fill(ctx, batch)
		q.full <- filled[B]{batch: batch, err: err}
		if last || err != nil {
			return
		}
	}
}

// Close stops the producer and waits for it. It returns every batch, so that
// their memory can be used again.
func (q *Queue[B]) Close() []*B {
	if q.stop != nil {
		q.stop()
		<-q.done
	}
	made := q.made
	q.made = nil
	return made
}
