package ahead

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/texkiln/texkiln/internal/work"
)

func TestOrderAndBound(t *testing.T) {
	for _, depth := range []int{1, 4} {
		synctest.Test(t, func(t *testing.T) {
			filled := 0
			q := New(depth, func(_ context.Context, b *int) (bool, error) {
				*b = filled
				filled++
				return filled == 20, nil
			})
			for want := range 20 {
				b, err := q.Next(work.Share(t.Context(), 2))
				synctest.Wait()
				if err != nil || *b != want || filled > min(want+depth, 20) || filled < min(want+(depth+1)/2, 20) {
					t.Fatalf("depth %d: batch %d is %d with %d filled (error %v)", depth, want, *b, filled, err)
				}
			}
			if made := q.Close(); len(made) != depth {
				t.Errorf("depth %d made %d batches", depth, len(made))
			}
		})
	}
}

// synctest fails the test if the producer is left behind.
func TestCancelAndCloseInterruptAFill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(3, func(ctx context.Context, _ *int) (bool, error) {
			<-ctx.Done()
			return false, ctx.Err()
		})
		ctx, cancel := context.WithTimeout(t.Context(), 1)
		defer cancel()
		if _, err := q.Next(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got error %v", err)
		}
		q.Close()
	})
}

func TestPanicReachesTheCaller(t *testing.T) {
	q := New(3, func(context.Context, *int) (bool, error) { panic("the reader broke") })
	defer q.Close()
	defer func() {
		if p, _ := recover().(string); !strings.HasPrefix(p, "the reader broke") {
			t.Errorf("recovered %q", p)
		}
	}()
	_, _ = q.Next(t.Context())
}

func TestPoolLengths(t *testing.T) {
	var p Pool[byte]
	for _, n := range []int{0, 1, 64, 33, 65, 1 << maxPooledBits, 1<<maxPooledBits + 1} {
		s := p.Get(n)
		if len(s) != n {
			t.Errorf("asked for %d, got %d", n, len(s))
		}
		p.Put(s)
	}
}
