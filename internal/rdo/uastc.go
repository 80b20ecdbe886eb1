package rdo

import (
	"sync"

	"github.com/texkiln/texkiln/internal/uastcspec"
)

// A uastcPacker writes one mode of UASTC that has one subset and one plane. It leaves the hints zero.
type uastcPacker struct {
	uastcspec.Mode
	digitsAt, endpointsAt, weightsAt int
	// digits and plain are the two parts of the code of each value that an endpoint can have.
	digits, plain [256]uint8
}

// packUASTC returns a mode's pack. Its tables are made at the first call, and not as the program starts.
func packUASTC(number int) func(dst []byte, r *ramp) {
	packer := sync.OnceValue(func() *uastcPacker { return newUASTCPacker(number) })
	return func(dst []byte, r *ramp) { packer().pack(dst, r) }
}

func newUASTCPacker(number int) *uastcPacker {
	m := uastcspec.Modes[number]
	p := &uastcPacker{Mode: m, digitsAt: m.DigitsAt(), endpointsAt: m.EndpointsAt(), weightsAt: m.WeightsAt()}
	for digit := range m.Radix {
		for plain := range 1 << m.Bits {
			value := m.Value(digit, plain)
			p.digits[value], p.plain[value] = uint8(digit), uint8(plain)
		}
	}
	return p
}

func (p *uastcPacker) pack(dst []byte, r *ramp) {
	block := [2]uint64{uint64(p.Code)}
	put := func(at int, x uint64) {
		if block[at/64] |= x << (at % 64); at < 64 {
			block[1] |= x >> (64 - at)
		}
	}
	size, bits := p.Group()
	for first, values := 0, 2*p.Channels; first < values; first += size {
		var digits uint64
		for i := min(first+size, values) - 1; i >= first; i-- {
			value := r.code(i%2, i/2)
			digits = digits*uint64(p.Radix) + uint64(p.digits[value])
			put(p.endpointsAt+i*p.Bits, uint64(p.plain[value]))
		}
		put(p.digitsAt+first/size*bits, digits)
	}
	// Texel 0's weight lacks its top bit, which is zero.
	weights := r.indices(uint(p.WeightBits), inOrder)
	put(p.weightsAt, weights>>p.WeightBits<<(p.WeightBits-1)|weights&(1<<p.WeightBits-1))
	le.PutUint64(dst, block[0])
	le.PutUint64(dst[8:], block[1])
}
