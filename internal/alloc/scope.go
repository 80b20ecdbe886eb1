package alloc

import (
	"context"
	"sync"
)

// LeastMapped is the size from which a [Scope] goes to the system. Below it, new
// pages would cost much time and save little room.
const LeastMapped = 8 << 20

// A Scope is the context of one call of a DLL. Go's heap never gives addresses back,
// and a 32-bit program has few. So the large slices of a call come from the system
// instead, and go back when it ends.
type Scope struct {
	context.Context
	mu     sync.Mutex
	mapped [][]byte
}

type scopeKey struct{}

// Value implements [context.Context].
func (s *Scope) Value(key any) any {
	if key == (scopeKey{}) {
		return s
	}
	return s.Context.Value(key)
}

// Close frees what [DirtyIn] gave. Nothing may use any of it afterwards.
func (s *Scope) Close() {
	for _, b := range s.mapped {
		Unmap(b)
	}
	s.mapped = nil
}

// DirtyIn is [Dirty] for bytes that are used no longer than a context's [Scope]
// lasts, if it has one. They must not go into a pool or a cache.
func DirtyIn(ctx context.Context, n int64) ([]byte, error) {
	s, scoped := ctx.Value(scopeKey{}).(*Scope)
	if !scoped || n < LeastMapped {
		return Dirty(n)
	}
	b, err := Map(n)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.mapped = append(s.mapped, b)
	}
	return b, err
}
