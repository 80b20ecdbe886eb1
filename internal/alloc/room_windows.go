package alloc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// headroom is left free beyond an allocation. The heap grows in aligned steps of 4 MiB.
const headroom = 32 << 20

// askEvery is well below the reserve that a DLL keeps for what has not been asked for.
const askEvery = 4 << 20

// canMap reserves and commits memory as the heap would, which the address space,
// the commit limit and a job's limit all see, and gives it back untouched.
func canMap(n int) bool {
	b, err := Map(int64(n))
	if err == nil {
		Unmap(b)
	}
	return err == nil
}

// canReuse reports whether the heap can use n of its idle bytes again, for which
// it may have to commit them anew.
func canReuse(n int) bool {
	return memoryStatus().availablePageFile >= uint64(n)+headroom
}

// A memoryStatusEx is a MEMORYSTATUSEX.
type memoryStatusEx struct {
	length, _         uint32
	_, _, _           uint64
	availablePageFile uint64 // what the process may still commit
	_, _, _           uint64
}

var globalMemoryStatusEx = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")

// memoryStatus returns zeros if the system does not answer.
func memoryStatus() *memoryStatusEx {
	status := &memoryStatusEx{length: uint32(unsafe.Sizeof(memoryStatusEx{}))}
	_, _, _ = globalMemoryStatusEx.Call(uintptr(unsafe.Pointer(status)))
	return status
}
