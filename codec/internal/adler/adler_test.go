package adler

import (
	"hash/adler32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
)

func TestAdler(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		sizes := []int{1000, 3*mostVectors*4*cpu.MaxLanes + 5}
		for n := range 131 {
			sizes = append(sizes, n)
		}
		for _, n := range sizes {
			data := cputest.Guarded[byte](t, n)
			for _, least := range []uint32{0, 0xFF} {
				for i := range data {
					data[i] = byte(rng.Uint32() | least)
				}
				sum := New()
				for part := range slices.Chunk(data, n*2/3+1) {
					sum.Add(part)
				}
				if want := adler32.Checksum(data); sum.Value() != want {
					t.Errorf("%d bytes: got %08x, want %08x", n, sum.Value(), want)
				}
			}
		}
	})
}
