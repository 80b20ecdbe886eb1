package com

import (
	"sync"

	"github.com/texkiln/texkiln/gpu"
)

// An Owner lets one goroutine at a time use a device, and keeps a list of the
// device's resources so that closing it frees them.
type Owner struct {
	// Shared, if not nil, is the lock under which the program uses the device.
	Shared sync.Locker

	using    sync.Mutex
	creating sync.RWMutex // read-locked while a resource is made without using
	closed   bool         // written under both

	listing sync.Mutex
	first   *Held
}

// Held is what one resource has to give back.
type Held struct {
	Object *Object
	Aid    *Object // a view or a copy that serves Object, or nil
	Memory []byte  // from Alloc

	live       bool
	prev, next *Held
}

// Free gives everything back. It is for what no [Owner] has listed.
func (h *Held) Free() {
	h.Aid.Release()
	h.Object.Release()
	Free(h.Memory)
	h.Object, h.Aid, h.Memory = nil, nil, nil
}

func errClosed() error { return gpu.ErrInvalidCall.Errorf("the device has been closed") }

// Enter waits for sole use of the device, until [Owner.Leave]. It fails if the
// device is closed, or if h is not nil and has been released.
func (o *Owner) Enter(h *Held) error {
	if o.Shared != nil {
		o.Shared.Lock()
	}
	o.using.Lock()
	switch {
	case o.closed:
		o.Leave()
		return errClosed()
	case h != nil && !h.live:
		o.Leave()
		return gpu.ErrInvalidCall.Errorf("the resource has been released")
	}
	return nil
}

// Leave ends [Owner.Enter].
func (o *Owner) Leave() {
	o.using.Unlock()
	if o.Shared != nil {
		o.Shared.Unlock()
	}
}

// Visit keeps the device open until [Owner.EndVisit], without sole use of it.
// The visitor must not call [Owner.Enter].
func (o *Owner) Visit() error {
	o.creating.RLock()
	if o.closed {
		o.creating.RUnlock()
		return errClosed()
	}
	return nil
}

// EndVisit ends [Owner.Visit].
func (o *Owner) EndVisit() { o.creating.RUnlock() }

// Add lists a resource, during a visit or sole use.
func (o *Owner) Add(h *Held) {
	o.listing.Lock()
	h.live, h.next, o.first = true, o.first, h
	if h.next != nil {
		h.next.prev = h
	}
	o.listing.Unlock()
}

// Native returns a resource's object, or nil once it has been released. It does
// not take the shared lock, which a program that is about to draw holds.
func (o *Owner) Native(h *Held) *Object {
	o.using.Lock()
	defer o.using.Unlock()
	return h.Object
}

// Release frees a resource, unless it has been freed.
func (o *Owner) Release(h *Held) {
	if o.Enter(h) == nil {
		defer o.Leave()
		o.Remove(h)
	}
}

// Remove is [Owner.Release] for a caller that has entered with h.
func (o *Owner) Remove(h *Held) {
	h.Free()
	o.listing.Lock()
	defer o.listing.Unlock()
	if h.next != nil {
		h.next.prev = h.prev
	}
	if h.prev != nil {
		h.prev.next = h.next
	} else {
		o.first = h.next
	}
	h.live, h.prev, h.next = false, nil, nil
}

// Close frees every resource and then calls last, unless it has done so before.
func (o *Owner) Close(last func()) {
	if o.Enter(nil) != nil {
		return
	}
	defer o.Leave()
	o.creating.Lock()
	defer o.creating.Unlock()
	o.closed = true
	for o.first != nil {
		o.Remove(o.first)
	}
	last()
}
