//go:build !(386 || amd64 || arm64 || wasm)

package lane

import "encoding/binary"

// Load32 returns the 4 bytes at i.
func Load32(b []byte, i int) uint32 { return binary.LittleEndian.Uint32(b[i:]) }

// Store32 writes x at i.
func Store32(b []byte, i int, x uint32) { binary.LittleEndian.PutUint32(b[i:], x) }
