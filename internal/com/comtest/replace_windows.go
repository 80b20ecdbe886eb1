package comtest

import (
	"runtime"
	"slices"
	"syscall"
	"unsafe"
)

// Replace gives an object a vtable of some slots in which one is a function of
// uintptr arguments, until restore.
func Replace[F any](object unsafe.Pointer, slots, slot int, method F) (restore func()) {
	vtable := (*uintptr)(object)
	original := *vtable
	table := slices.Clone(unsafe.Slice(*(**uintptr)(object), slots))
	table[slot] = syscall.NewCallback(method)
	var pinner runtime.Pinner
	pinner.Pin(&table[0])
	*vtable = uintptr(unsafe.Pointer(&table[0]))
	return func() {
		*vtable = original
		pinner.Unpin()
	}
}
