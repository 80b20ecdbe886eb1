// Package adler computes the checksum of zlib (RFC 1950). The standard library's takes
// a byte at a time, which costs more than unfiltering does.
package adler

//go:generate go run ./_generate

import "github.com/texkiln/texkiln/internal/cpu"

const (
	modulus = 65521
	// mostVectors is the most that one call of laneSums takes: its largest sum,
	// 4 * 255 * n * (n-1) / 2, must fit in 32 bits.
	mostVectors = 2048
)

// A Sum is an Adler-32 checksum.
type Sum struct{ a, b uint64 }

// New returns the checksum of no bytes.
func New() Sum { return Sum{a: 1} }

// Value returns the checksum of the bytes so far.
func (s *Sum) Value() uint32 { return uint32(s.b<<16 | s.a) }

// Add takes in more bytes.
func (s *Sum) Add(p []byte) {
	lanes := cpu.Lanes()
	width := 4 * lanes
	for len(p) >= width {
		vectors := min(len(p)/width, mostVectors)
		var sums [3 * cpu.MaxLanes]uint32
		laneSums(sums[:], p, vectors)
		// Each byte adds to b once for itself and once for each byte after it: in
		// its own word, in the later lanes, and in the later vectors.
		s.b += s.a * uint64(vectors*width)
		for i := range lanes {
			total, inWord, earlier := uint64(sums[i]), uint64(sums[lanes+i]), uint64(sums[2*lanes+i])
			s.a += total
			s.b += inWord + total*uint64(4*(lanes-1-i)) + earlier*uint64(width)
		}
		s.a, s.b, p = s.a%modulus, s.b%modulus, p[vectors*width:]
	}
	for _, c := range p {
		s.a += uint64(c)
		s.b += s.a
	}
	s.a, s.b = s.a%modulus, s.b%modulus
}

// IsHeader reports whether two bytes, the first one highest, start a zlib stream: deflate,
// a window of at most 32 KiB, no dictionary, and a multiple of 31.
func IsHeader(word uint16) bool { return word&0x8F20 == 0x0800 && word%31 == 0 }
