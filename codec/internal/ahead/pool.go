package ahead

import (
	"math/bits"
	"sync"
)

// A Pool keeps buffers from one file for the next, because for a small picture
// making them costs more than decoding does. The zero value is ready.
type Pool[E any] struct {
	classes [maxPooledBits + 1]sync.Pool // by the base-two logarithm of the capacity
}

// Larger buffers are neither rounded up nor kept.
const maxPooledBits = 22

// Get returns n elements that hold anything.
func (p *Pool[E]) Get(n int) []E {
	class := bits.Len(uint(max(n, 1) - 1))
	if class > maxPooledBits {
		return make([]E, n)
	}
	if s, ok := p.classes[class].Get().(*[]E); ok {
		return (*s)[:n]
	}
	return make([]E, n, 1<<class)
}

// Put takes back a slice from Get, or nil.
func (p *Pool[E]) Put(s []E) {
	if cap(s) > 0 && cap(s) <= 1<<maxPooledBits {
		p.classes[bits.Len(uint(cap(s)))-1].Put(&s)
	}
}
