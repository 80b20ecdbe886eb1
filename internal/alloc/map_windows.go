package alloc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// Map returns n zero bytes from outside the heap, for [Unmap] to give back, or an [ErrOutOfMemory].
func Map(n int64) ([]byte, error) {
	if n <= 0 || int64(int(n)) != n {
		return nil, errNoRoom(n)
	}
	at, err := windows.VirtualAlloc(0, uintptr(n), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, errNoRoom(n)
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&at)), n), nil
}

// Unmap gives back what [Map] returned.
func Unmap(b []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(unsafe.SliceData(b))), 0, windows.MEM_RELEASE) // fails only for a bad address
}
