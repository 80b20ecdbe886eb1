package alloc

import (
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// useHugePages asks for the whole huge pages inside b to be faulted in as such.
func useHugePages(b []byte) {
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(b))) % hugePage)
	if n := (len(b) - skip) / hugePage * hugePage; n > 0 {
		_ = syscall.Madvise(b[skip:][:n], syscall.MADV_HUGEPAGE) // only advice
	}
}
