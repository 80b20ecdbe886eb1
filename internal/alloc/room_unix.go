//go:build unix

package alloc

import (
	"math/bits"
	"syscall"
)

// headroom is left free beyond an allocation. A 64-bit heap grows in aligned steps
// of 64 MiB, and so may ask for twice that; a 32-bit one in steps of 4 MiB.
const headroom = 32<<20 + bits.UintSize/64*128<<20

const askEvery = 16 << 20

// canMap asks for memory as the heap would, which the limits on address space
// and on data and the system's overcommit rule all see, and gives it back untouched.
func canMap(n int) bool {
	b, err := syscall.Mmap(-1, 0, n, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	return err == nil && syscall.Munmap(b) == nil
}

// canReuse reports whether the heap can use n of its idle bytes again. They stay mapped here.
func canReuse(int) bool { return true }
