package batch

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

const (
	// memoryBudget bounds what the jobs under way may claim together. A larger job runs alone.
	memoryBudget = 1 << 30
	// bytesPerThread is the least work for which a job gets another thread while others wait.
	bytesPerThread = 2 << 20
)

// A Share is a job's part of the machine.
type Share struct {
	memory  *semaphore.Weighted
	claimed int64
	threads int
	crowded bool
}

// Threads returns how many threads are worth giving to work on so many bytes.
func (s *Share) Threads(bytes int64) int {
	if !s.crowded {
		return s.threads
	}
	return int(min(int64(s.threads), 1+bytes/bytesPerThread))
}

// Claim waits until there is room for so many bytes, which are the job's until
// it ends. A job may claim once.
func (s *Share) Claim(ctx context.Context, bytes int64) error {
	bytes = min(max(bytes, 0), memoryBudget)
	err := s.memory.Acquire(ctx, bytes)
	if err == nil {
		s.claimed = bytes
	}
	return err
}

// Run calls do for each number below count, several at a time, until the context
// ends. Zero threads means one a core.
func Run(ctx context.Context, count, threads int, do func(i int, share *Share)) {
	threads = cmp.Or(threads, runtime.GOMAXPROCS(0))
	memory := semaphore.NewWeighted(memoryBudget)
	var next atomic.Int64
	work := func() {
		for ctx.Err() == nil {
			i := int(next.Add(1)) - 1
			if i >= count {
				return
			}
			share := Share{memory: memory, threads: threads, crowded: count-i > threads}
			do(i, &share)
			memory.Release(share.claimed)
		}
	}
	var workers sync.WaitGroup
	for range min(threads, count) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
}
