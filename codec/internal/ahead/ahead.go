// Package ahead runs the serial stage of a decoder, such as inflating, ahead of
// the stages that follow it.
package ahead

import (
	"context"
	"runtime"

	"github.com/texkiln/texkiln/internal/work"
)

// A Queue hands batches from a producer to one consumer, in order, and hands
// them back to be filled again. The producer has a thread only while one is spare
// and there is a batch to fill. At other times the consumer fills its own.
type Queue[B any] struct {
	fill  func(context.Context, *B) (last bool, err error)
	depth int

	held *B // the consumer's
	full chan filled[B]
	free chan *B

	producer *work.Side // nil unless it may be running
	stop     context.CancelFunc
	// These are the producer's while it runs.
	made  []*B
	ended bool
}

type filled[B any] struct {
	batch *B
	err   error
}

// Parallel reports whether a bound on threads, where zero means one a core,
// leaves room for a producer beside the consumer.
func Parallel(threads int) bool { return threads != 1 && runtime.GOMAXPROCS(0) > 1 }

// New returns a queue of at most depth batches, which start as zero values. With a
// depth of 1, nothing runs ahead. Fill must return soon after its context ends.
func New[B any](depth int, fill func(ctx context.Context, batch *B) (last bool, err error)) *Queue[B] {
	return &Queue[B]{fill: fill, depth: depth, full: make(chan filled[B], depth), free: make(chan *B, depth)}
}

// Next takes back the batch that it returned before, and returns the next. It
// must not be called after an error, the last batch or Close. A panic in fill
// comes out of Next, where the caller can recover from it.
func (q *Queue[B]) Next(ctx context.Context) (*B, error) {
	if q.held != nil {
		q.free <- q.held
		q.held = nil
	}
	for ctx.Err() == nil {
		select {
		case <-q.producer.Done():
			q.join()
		default:
		}
		if runsLow := q.depth > 1 && len(q.full) <= q.depth/2; q.producer == nil && !q.ended && runsLow {
			q.start(ctx)
		}
		if q.producer == nil && len(q.full) == 0 {
			q.fillOne(ctx)
		}
		select {
		case f := <-q.full:
			q.held = f.batch
			return f.batch, f.err
		case <-q.producer.Done():
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

func (q *Queue[B]) start(ctx context.Context) {
	// Each call of Next has a context of its own, and the producer outlives them.
	life, stop := context.WithCancel(context.Background())
	q.stop, q.producer = stop, work.Start(ctx, func() {
		for life.Err() == nil && !q.ended && (len(q.free) > 0 || len(q.made) < q.depth) {
			q.fillOne(life)
		}
	})
}

func (q *Queue[B]) fillOne(ctx context.Context) {
	var batch *B
	select {
	case batch = <-q.free: // a used batch is warm in the cache and its pages are mapped
	default:
		batch = new(B)
		q.made = append(q.made, batch)
	}
	last, err := q.fill(ctx, batch)
	q.ended = last || err != nil
	q.full <- filled[B]{batch, err}
}

// join ends the producer, if there is one.
func (q *Queue[B]) join() {
	if producer := q.producer; producer != nil {
		q.producer = nil
		q.stop()
		producer.Wait()
	}
}

// Close stops the producer and waits for it. It returns every batch, so that
// their memory can be used again.
func (q *Queue[B]) Close() []*B {
	q.join()
	made := q.made
	q.made = nil
	return made
}
