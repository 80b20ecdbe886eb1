//go:build unix

package cputest

import (
	"runtime/debug"
	"testing"
	"unsafe"
)

func TestGuardedFaultsPastTheEnd(t *testing.T) {
	s := Guarded[uint16](t, 5)
	s[4] = 1
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() == nil {
			t.Error("the element after the last can be written")
		}
	}()
	unsafe.Slice(&s[0], 6)[5] = 1
}
