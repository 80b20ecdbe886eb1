// Package cputest helps tests run kernels on every path and catch stray memory accesses.
package cputest

import (
	"testing"
	"unsafe"

	"github.com/texkiln/texkiln/internal/cpu"
)

// EachPath runs f as a subtest or sub-benchmark on each path that the machine
// has, portable first. The path is global, so the caller must not be parallel.
func EachPath[T interface{ Run(string, func(T)) bool }](t T, f func(T)) {
	for _, p := range cpu.Available() {
		t.Run(p.String(), func(t T) {
			defer cpu.Use(p)()
			f(t)
		})
	}
}

// Guarded returns n zero elements that last until the test ends. On Unix,
// touching the byte after them faults.
func Guarded[E byte | int16 | uint16 | int32 | uint32 | float32](t testing.TB, n int) []E {
	t.Helper()
	var e E
	memory := guarded(t, n*int(unsafe.Sizeof(e)))
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(memory))), n)
}
