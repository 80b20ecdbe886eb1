package bc

import (
	"github.com/texkiln/texkiln/internal/lanes/script"
	"github.com/texkiln/texkiln/pixel"
)

// A task says what to do with each block of a surface.
type task struct {
	format      pixel.Format // of the blocks, without an sRGB tag
	encode      bool
	quality     Quality
	opaque      bool // the texels' fourth byte is arbitrary, and stands for 255
	pinAlpha    bool // alphas of 0 and 255 must stay exact
	weights     Weights
	alphaWeight float32        // in BC7; zero is 1
	record      *script.Script // if not nil, kernels add to it in place of running
}

const maxTexelBytes = 8

// A run is a [blockwalk.Run], or a part of one.
type run struct {
	blocks, texels []byte
	pitch          int // the bytes from one row of texels to the next
	n              int
}

// hasStages reports whether the task is to encode BC6H or BC7.
func (t task) hasStages() bool { return t.encode && isBPTC(t.format) }

// isBPTC reports whether a format without an sRGB tag is BC6H or BC7.
func isBPTC(f pixel.Format) bool { return f == pixel.BC7 || f == pixel.BC6H || f == pixel.BC6HS }

// do converts a run, for a task that has no stages. A table of functions in place
// of the switch would move the walker's staging buffers to the heap.
func (t task) do(r run) {
	switch t.format {
	case pixel.BC1:
		t.bc1(r)
	case pixel.BC2, pixel.DXT2, pixel.BC3, pixel.DXT4:
		t.bc3(r)
	case pixel.BC4, pixel.BC4S:
		t.bc4(r)
	case pixel.BC5, pixel.BC5S:
		t.bc5(r)
	case pixel.BC6H, pixel.BC6HS:
		decodeBC6H(r.texels, r.pitch, r.blocks, t.signedBC6H(), r.n)
	case pixel.BC7:
		decodeBC7(r.texels, r.pitch, r.blocks, r.n)
	}
}
