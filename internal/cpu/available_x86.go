//go:build (amd64 || 386) && !purego

package cpu

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// Available returns the paths that this machine and build can run, the best last.
func Available() []Path {
	x := &cpu.X86
	// x/sys does not report F16C, which every processor with AVX2 and FMA has.
	if !x.HasAVX2 || !x.HasFMA {
		return []Path{Portable}
	}
	if runtime.GOARCH == "386" || !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512CD || !x.HasAVX512DQ || !x.HasAVX512VL {
		return []Path{Portable, AVX2}
	}
	return []Path{Portable, AVX2, AVX512}
}
