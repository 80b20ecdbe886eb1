// Package rows moves rows of texels in and out of every uncompressed format,
// and changes them in between, where they are planes of floats.
package rows

//go:generate go run ./_generate

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/pixel"
)

// A Row is four planes of floats: red, green, blue and alpha. Each has room for
// its texels rounded up to [cpu.MaxLanes].
type Row struct {
	Data  []float32
	Pitch int
}

// Pitch returns the pitch for rows of up to width texels. It is an odd number of
// cache lines, so that the planes do not compete for the same sets.
func Pitch(width int) int { return ((width+cpu.MaxLanes-1)/cpu.MaxLanes | 1) * cpu.MaxLanes }

// From returns the row without its first x texels.
func (r Row) From(x int) Row { return Row{r.Data[x:], r.Pitch} }

// Plane returns one channel.
func (r Row) Plane(c int) []float32 { return r.Data[c*r.Pitch:] }

// A Storage is a format that is neither compressed nor indexed, and the rules by
// which it is read and written.
type Storage struct {
	Format pixel.Format
	Rules  Rules
}

// Rules say what a format leaves open.
type Rules uint8

const (
	// Usual reads a lone red channel as grey, a missing blue as 0 and a missing alpha
	// as 1. Integers read as their values.
	Usual Rules = iota
	// Legacy is D3DX's: every missing channel reads as 1 (but A8 is black), signed
	// channels round toward zero, and half floats have neither infinity nor NaN.
	Legacy
)

func (s Storage) paired() bool {
	class := s.Format.Class()
	return class == pixel.PairRGB || class == pixel.PairYUV
}

// Unpack reads n texels.
func (s Storage) Unpack(dst Row, src []byte, n int) {
	if s.paired() {
		n = (n + 1) / 2
	}
	unpack(uint8(s.Format), dst.Data, dst.Pitch, src, int(s.Rules), n)
}

// Pack writes n texels, the first of which is at a multiple of 4 in its row.
func (s Storage) Pack(dst []byte, src Row, rounding *Rounding, n int) {
	if s.paired() {
		for c := range 4 * (n % 2) {
			src.Plane(c)[n] = src.Plane(c)[n-1]
		}
		n = (n + 1) / 2
	}
	pack(uint8(s.Format), dst, src.Data, src.Pitch, rounding[:], int(s.Rules), n)
}
