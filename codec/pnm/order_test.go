package pnm

import (
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
)

// The reader's own buffers have room to spare, which would hide a kernel's overrun.
func TestKernelsStayWithinTheirRows(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for width := 1; width <= 130; width++ {
			grey, colour, texels := cputest.Guarded[byte](t, 4*width), cputest.Guarded[byte](t, 12*width), cputest.Guarded[byte](t, 16*width)
			grey[4*width-1] = 7
			swap32(grey, width)
			swap16(grey, grey)
			spreadGrey(texels, grey, width)
			dropAlpha(colour, texels, width)
			clear(texels)
			if addAlpha(texels, colour, width); texels[16*width-7] != 7 {
				t.Fatalf("the last texel of %d is %x", width, texels[16*width-16:])
			}
		}
	})
}
