package compute

import (
	"math"
	"math/rand/v2"

	"github.com/texkiln/texkiln/internal/cpu"
)

// probeOperands returns triples of operands. Unless extreme is set, no finite operand, product or
// quotient is so large or so small that the device or a quick form may get it wrong.
func probeOperands(extreme bool) (all []float32) {
	add := func(x, y, z float32) { all = append(all, x, y, z) }
	special := []float32{0, .25, .5, 1, 1.5, 2.5, 3, 1<<23 - .5, 1 << 24, 1 << 31, float32(math.Inf(1)), float32(math.NaN())}
	if extreme {
		special = append(special, math.SmallestNonzeroFloat32, 0x1.fffffcp-127, 0x1p-126, 0x1.8p-75, math.MaxFloat32)
	}
	for _, x := range special {
		special = append(special, -x)
	}
	for i, x := range special {
		for j, y := range special {
			add(x, y, special[(i+j)%len(special)])
			add(x, y, -x)
		}
	}

	random := rand.New(rand.NewPCG(1, 2))
	scaled := func(digits uint32) float32 {
		return math.Float32frombits(math.Float32bits(float32(digits))&0x7FFFFF | (112+random.Uint32N(32))<<23 | random.Uint32()<<31)
	}
	for i := range uint32(1024) {
		x, y := scaled(random.Uint32()), scaled(random.Uint32())
		add(x, y, scaled(random.Uint32()))
		add(x, y, -x*y)
		// Products of short numbers are ties, which only a fused addition of something small breaks.
		add(scaled(1<<12|random.Uint32N(1<<12)|1), scaled(1<<11|random.Uint32N(1<<11)|1), scaled(1)*0x1p-36)
		// These roots lie just under halfway between two floats.
		add(math.Float32frombits(0x3F800001+2*i), math.Float32frombits(0x407FFFFF-2*i), 1)
		add(math.Float32frombits(0x407FFFFF-2*i), scaled(1<<24-1), 1)
		// So do these quotients, or just over: q*divisor is 1 away from a multiple of 2^25, and q is odd.
		divisor := 1<<23 | random.Uint32N(1<<23) | 1
		q := divisor
		for range 4 {
			q *= 2 - divisor*q
		}
		if q &= 1<<25 - 1; q < 1<<24 {
			q = 1<<25 - q
		}
		add(scaled(uint32((uint64(q)*uint64(divisor)+1)>>25)), scaled(divisor), 1)
		if extreme {
			add(math.Float32frombits(random.Uint32()), math.Float32frombits(random.Uint32()), math.Float32frombits(random.Uint32()))
		}
	}
	for len(all)%(3*cpu.MaxLanes) != 0 {
		add(1, 1, 1)
	}
	return all
}
