package alloc

import (
	"errors"
	"math"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// ErrOutOfMemory says that the system has no room for an allocation.
var ErrOutOfMemory = errors.New("out of memory")

// largest is more than any heap can give, and keeps the sums from overflowing.
const largest = min(math.MaxInt-headroom, 1<<47)

var (
	// promised counts the bytes that are being allocated now, which the system cannot see yet.
	promised atomic.Int64
	// unasked counts the bytes handed out since the system last had room.
	unasked atomic.Int64
	// asking keeps two requests from being given the same room.
	asking sync.Mutex
)

// Check returns an [ErrOutOfMemory] unless the heap can take n more bytes. It is
// for memory that something else is about to allocate.
func Check[N int | int64](n N) error {
	_, err := checked(int64(n), func(int) []byte { return nil })
	return err
}

// promise reports whether the heap can take n bytes, and if so counts them in promised.
// It asks the system only once in askEvery bytes, so small allocations cost two additions.
// A request that is refused is never counted there, so it cannot fail another.
func promise(n int64) bool {
	if n >= askEvery || unasked.Add(n) >= askEvery {
		asking.Lock()
		defer asking.Unlock()
		// Garbage may be in the way. It takes two collections to empty the pools.
		for collections := 0; !hasRoom(promised.Load() + n); collections++ {
			if collections == 2 {
				return false
			}
			runtime.GC()
		}
		unasked.Store(0)
	}
	promised.Add(n)
	return true
}

// hasRoom reports whether n more bytes would neither exhaust the address space
// or the commit limit, nor get the process killed once they are written.
func hasRoom(n int64) bool {
	if n > largest {
		return false
	}
	used, idle := heapSize()
	// Every machine and container that can run Go has this much, and finding the limit reads files.
	const certain = 64 << 20
	if used+n > certain && used+n > backing() {
		return false
	}
	// The heap never returns addresses to the system. It does not say how its idle
	// ones are broken up, so they are trusted only when they are ample.
	return canMap(int(n)+headroom) || idle >= 2*n+used+askEvery && canReuse(int(n))
}

// heapSize returns the bytes of the heap that hold objects, and those that do not.
func heapSize() (used, idle int64) {
	samples := [...]metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples[:])
	return int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64() + samples[2].Value.Uint64())
}
