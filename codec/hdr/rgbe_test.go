package hdr

import (
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
)

// The reader's own buffers have room to spare, which would hide a kernel's overrun.
func TestKernelsStayWithinTheirRows(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for width := 1; width <= 130; width++ {
			stored, floats := cputest.Guarded[byte](t, 4*width), cputest.Guarded[byte](t, 16*width)
			copy(stored[4*width-4:], []byte{200, 200, 200, 130})
			decodeTexels(floats, stored, 1, width)
			encodePlanes(stored, width, floats, width)
			decodePlanes(floats, stored, width, 1, width)
			if encodePlanes(stored, width, floats, width); stored[width-1] != 200 || stored[4*width-1] != 130 {
				t.Fatalf("the last texel of %d changed: %v", width, stored)
			}
		}
	})
}
