//go:build !purego

package cpu

// Available returns the paths that this machine and build can run, the best last.
func Available() []Path { return []Path{Portable, NEON} }
