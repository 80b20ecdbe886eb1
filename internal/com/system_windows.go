package com

import (
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
)

// Available reports why this system has no such API.
func Available(string) error { return nil }

// Proc finds a function of a system DLL, which it never looks for beside the
// program or in the working folder. The DLL stays loaded.
func Proc(dll, name string) (Func, error) {
	proc := windows.NewLazySystemDLL(dll).NewProc(name)
	if err := proc.Find(); err != nil {
		return 0, missing(dll, err)
	}
	return Func(proc.Addr()), nil
}

// DesktopWindow returns the HWND of the desktop.
func DesktopWindow() uintptr { return uintptr(windows.GetDesktopWindow()) }

func invokeWide(fn uintptr, args []uintptr) uintptr {
	if only := wine.only.Load(); only != nil && only.id != windows.GetCurrentThreadId() {
		return only.invoke(fn, args)
	}
	result, _, _ := syscall.SyscallN(fn, args...)
	return result
}

// heapLimit is the size above which [Alloc] goes to the system.
const heapLimit = 1 << 20

// Alloc returns n zero bytes, for [Free] to give back. Large blocks come from
// the system, because Go's heap never gives addresses back to the host program.
func Alloc(n int64) ([]byte, error) {
	if n <= heapLimit {
		b, err := alloc.Zeroed((n + 15) &^ 15) // the heap aligns such sizes to 16
		if err != nil {
			return nil, gpu.ErrOutOfMemory.Errorf("%w", err)
		}
		return b[:n], nil
	}
	b, err := alloc.Map(n)
	if err != nil {
		return nil, gpu.ErrOutOfMemory.Errorf("%w", err)
	}
	return b, nil
}

// Free gives back what [Alloc] returned.
func Free(b []byte) {
	if len(b) > heapLimit {
		alloc.Unmap(b)
	}
}
