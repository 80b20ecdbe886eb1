package com

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/texkiln/texkiln/gpu"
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
	result, _, _ := syscall.SyscallN(fn, args...)
	return result
}

// heapLimit is the size above which [Alloc] goes to the system.
const heapLimit = 1 << 20

// Alloc returns n zero bytes, for [Free] to give back. Large blocks come from
// the system, because Go ends the program when its own heap cannot grow.
func Alloc(n int64) ([]byte, error) {
	if n <= heapLimit {
		return make([]byte, n, (n+15)&^15), nil // the heap aligns such sizes to 16
	}
	if int64(int(n)) == n {
		if address, err := windows.VirtualAlloc(0, uintptr(n), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE); err == nil {
			return unsafe.Slice((*byte)(pointer(address)), n), nil
		}
	}
	return nil, gpu.ErrOutOfMemory.Errorf("the system has no room for %d bytes", n)
}

// Free gives back what [Alloc] returned.
func Free(b []byte) {
	if len(b) > heapLimit {
		_ = windows.VirtualFree(uintptr(unsafe.Pointer(&b[0])), 0, windows.MEM_RELEASE) // fails only for a bad address
	}
}
