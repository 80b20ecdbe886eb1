package png

import "github.com/texkiln/texkiln/internal/cpu"

const (
	adlerModulus = 65521
	// adlerVectors is the most that one call of adlerSums takes: its largest sum,
	// 4 * 255 * n * (n-1) / 2, must fit in 32 bits.
	adlerVectors = 2048
)

// An adler is an Adler-32 checksum (RFC 1950). The standard library's takes a
// byte at a time, which costs more than unfiltering does.
type adler struct{ a, b uint64 }

func newAdler() adler { return adler{a: 1} }

func (s *adler) sum() uint32 { return uint32(s.b<<16 | s.a) }

func (s *adler) write(p []byte) {
	lanes := cpu.Lanes()
	width := 4 * lanes
	for len(p) >= width {
		vectors := min(len(p)/width, adlerVectors)
		var sums [3 * cpu.MaxLanes]uint32
		adlerSums(sums[:], p, vectors)
		// Each byte adds to b once for itself and once for each byte after it: in
		// its own word, in the later lanes, and in the later vectors.
		s.b += s.a * uint64(vectors*width)
		for i := range lanes {
			total, inWord, earlier := uint64(sums[i]), uint64(sums[lanes+i]), uint64(sums[2*lanes+i])
			s.a += total
			s.b += inWord + total*uint64(4*(lanes-1-i)) + earlier*uint64(width)
		}
		s.a, s.b, p = s.a%adlerModulus, s.b%adlerModulus, p[vectors*width:]
	}
	for _, c := range p {
		s.a += uint64(c)
		s.b += s.a
	}
	s.a, s.b = s.a%adlerModulus, s.b%adlerModulus
}
