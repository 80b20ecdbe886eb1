//go:build purego || !(amd64 || 386 || arm64)

package cpu

// Available returns the paths that this machine and build can run, the best last.
func Available() []Path { return []Path{Portable} }
