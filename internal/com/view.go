package com

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
)

// View returns a surface of the format and size of s on a driver's or a C
// caller's memory. It ends with the last row, because padding after that may
// not exist.
func View(s texture.Surface, bits unsafe.Pointer, pitch, slicePitch int) texture.Surface {
	s.Pitch, s.SlicePitch = pitch, slicePitch
	s.Pix = unsafe.Slice((*byte)(bits), (s.Depth-1)*slicePitch+(s.Format.Rows(s.Height)-1)*pitch+s.Format.Pitch(s.Width))
	return s
}

// NoAddress returns the error for a lock or a map that succeeded and gave a null
// pointer, which is how some runtimes say that they are out of memory.
func NoAddress(method string) error {
	return gpu.ErrOutOfMemory.Errorf("%s failed: out of memory to map it into", method)
}
