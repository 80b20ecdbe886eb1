package work

import (
	"context"
	"sync"
)

// InOrder makes n pieces side by side, and hands each to use, in order and one at a
// time. It holds two pieces for each thread, which start as zero values and are reused.
func InOrder[T any](ctx context.Context, threads, n int, build, use func(i int, piece *T) error) error {
	type slot struct {
		piece T
		built bool
	}
	var (
		slots       = make([]slot, min(n, 2*Threads(ctx, threads)))
		mu          sync.Mutex
		begun, used int
	)
	// Each task builds the next piece. There is one task for each free slot.
	return Each(ctx, threads, len(slots), func(w *Worker, _ int) error {
		mu.Lock()
		i := begun
		begun++
		mu.Unlock()
		if err := build(i, &slots[i%len(slots)].piece); err != nil {
			return err
		}
		mu.Lock()
		slots[i%len(slots)].built = true
		ours := i == used
		mu.Unlock()

		// Whoever builds the piece that is due also uses those that wait behind it.
		for ; ours; i++ {
			s := &slots[i%len(slots)]
			if err := use(i, &s.piece); err != nil {
				return err
			}
			mu.Lock()
			s.built, used = false, i+1
			ours = slots[used%len(slots)].built
			mu.Unlock()
			if i+len(slots) < n {
				w.Push(0)
			}
		}
		return nil
	})
}
