//go:build !linux

package alloc

func useHugePages([]byte) {}
