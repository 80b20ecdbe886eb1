// Package cpu chooses which form of the generated kernels runs.
package cpu

import (
	"os"
	"strings"
)

// Path is an instruction set that kernels are generated for.
type Path uint8

// The paths. All of them give the same bytes.
const (
	Portable Path = iota
	NEON
	AVX2
	AVX512
)

// MaxLanes is the lane count of the widest path. Every other count divides it.
const MaxLanes = 16

var paths = [...]struct {
	name  string
	lanes int
}{Portable: {"portable", 1}, NEON: {"neon", 4}, AVX2: {"avx2", 8}, AVX512: {"avx512", MaxLanes}}

// String returns the name that TEXKILN_CPU takes.
func (p Path) String() string { return paths[p].name }

// Lanes returns the number of 32-bit lanes in a vector of p.
func (p Path) Lanes() int { return paths[p].lanes }

var active = choose(os.Getenv("TEXKILN_CPU"), Available())

// choose returns the named path, or the best one if no available path has that name.
func choose(name string, available []Path) Path {
	for _, p := range available {
		if strings.EqualFold(name, p.String()) {
			return p
		}
	}
	return available[len(available)-1]
}

// Active returns the path that kernels take.
func Active() Path { return active }

// Lanes returns the lane count of the active path.
func Lanes() int { return active.Lanes() }

// Use makes p, one of Available, the active path. It is for tests and
// benchmarks: no kernel may be running.
func Use(p Path) (restore func()) {
	previous := active
	active = p
	return func() { active = previous }
}
