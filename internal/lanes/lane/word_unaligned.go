//go:build 386 || amd64 || arm64 || wasm

package lane

import "unsafe"

// These processors need no alignment. Package binary would give the same, but
// Go does not inline it into a large function.

// Load32 returns the 4 bytes at i.
func Load32(b []byte, i int) uint32 {
	_ = b[i+3]
	return *(*uint32)(unsafe.Pointer(&b[i]))
}

// Store32 writes x at i.
func Store32(b []byte, i int, x uint32) {
	_ = b[i+3]
	*(*uint32)(unsafe.Pointer(&b[i])) = x
}
