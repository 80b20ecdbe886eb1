//go:build !windows

package dx9

import (
	"errors"
	"strings"
	"testing"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
)

func TestNeedsWindows(t *testing.T) {
	_, opening := Open(Options{})
	_, adopting := Adopt(unsafe.Pointer(new(int)), nil)
	for _, err := range []error{opening, adopting} {
		if !errors.Is(err, gpu.ErrUnsupported) || !strings.Contains(err.Error(), "needs Windows") {
			t.Errorf("got %v", err)
		}
	}
}
