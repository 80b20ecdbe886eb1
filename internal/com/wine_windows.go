package com

import (
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/windows"
)

// With its command thread turned off (csmt=0), Wine gives a device an OpenGL context for each thread
// that uses it. Destroying a context needs a current one, and leaves none. So if the last Release
// has two to destroy, Wine makes another, and then another to destroy that, for ever. It spares
// a context that is current on its own thread, which each is until that thread uses a second device.
// A context that it has spared is stale, and can crash the thread's use of the next device.
//
// Goroutines move between threads. So once such a Wine is asked for a second device, every call is made
// on one thread. Only a Direct3D 11 device loops, so a program that has none is spared that.
var wine struct {
	sync.Mutex
	hadDevice bool // which drew on its callers' threads
	asked11   bool
	only      atomic.Pointer[thread]
}

// OpenDevice has create make a device of Direct3D 9 or 11.
func OpenDevice(version int, create func() error) error {
	if _, err := Proc("ntdll.dll", "wine_get_version"); err != nil {
		return create()
	}
	wine.Lock()
	defer wine.Unlock()
	wine.asked11 = wine.asked11 || version == 11
	if wine.hadDevice && wine.asked11 && wine.only.Load() == nil {
		wine.only.Store(newThread())
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := create()
	wine.hadDevice = wine.hadDevice || err == nil && hasGLContext()
	return err
}

// hasGLContext reports whether the thread that has just made a device does its drawing too.
func hasGLContext() bool {
	current, err := Proc("opengl32.dll", "wglGetCurrentContext")
	return err == nil && current.Call() != 0
}

// A thread makes calls for others.
type thread struct {
	id      uint32
	calls   chan call
	results chan uintptr
}

type call struct {
	fn    uintptr
	args  [16]uintptr
	count int
}

func newThread() *thread {
	t := &thread{calls: make(chan call), results: make(chan uintptr)}
	go func() {
		runtime.LockOSThread()
		t.results <- uintptr(windows.GetCurrentThreadId())
		for c := range t.calls {
			result, _, _ := syscall.SyscallN(c.fn, c.args[:c.count]...)
			t.results <- result
		}
	}()
	t.id = uint32(<-t.results)
	return t
}

// invoke gets its own result, since the thread takes no other call until it has given that.
func (t *thread) invoke(fn uintptr, args []uintptr) uintptr {
	c := call{fn: fn}
	c.count = copy(c.args[:], args)
	t.calls <- c
	return <-t.results
}
