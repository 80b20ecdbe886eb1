package astcspec

// A Range is the values that an integer of a sequence can take: some plain
// bits, below a digit in base 1 (none), 3 (a trit) or 5 (a quint).
type Range struct{ Radix, Bits int }

// Ranges lists every range, in ascending order.
var Ranges = [...]Range{
	{1, 1}, {3, 0}, {1, 2}, {5, 0}, {3, 1}, {1, 3}, {5, 1}, {3, 2}, {1, 4}, {5, 2}, {3, 3},
	{1, 5}, {5, 3}, {3, 4}, {1, 6}, {5, 4}, {3, 5}, {1, 7}, {5, 5}, {3, 6}, {1, 8},
}

// Weights use the first WeightRanges ranges, and endpoints those from LeastEndpointRange on.
const (
	WeightRanges       = 12
	LeastEndpointRange = 4
)

// Levels returns the number of values.
func (r Range) Levels() int { return r.Radix << r.Bits }

// Group returns how many digits share one code, and its width.
func (r Range) Group() (size, bits int) {
	switch r.Radix {
	case 3:
		return 5, 8
	case 5:
		return 3, 7
	}
	return 1, 0
}

// SequenceBits returns the length of a sequence of n integers.
func (r Range) SequenceBits(n int) int {
	size, bits := r.Group()
	return n*r.Bits + (n*bits+size-1)/size
}

// A scrambling has the parameters of "Weight Unquantization" or "Endpoint Unquantization". B repeats
// the plain bits above the lowest, so it is a multiple of them; b is the multiple, in sixteenths.
type scrambling struct{ b, c int16 }

// These go by the number of levels.
var (
	weightScramblings = [...]scrambling{
		3: {0, 128}, 5: {0, 64}, 6: {0, 50}, 10: {0, 28}, 12: {0x450, 23}, 20: {0x420, 13}, 24: {0x210, 11},
	}
	endpointScramblings = [...]scrambling{
		6: {0, 204}, 10: {0, 113}, 12: {0x1160, 93}, 20: {0x10C0, 54}, 24: {0x850, 44}, 40: {0x828, 26},
		48: {0x410, 22}, 80: {0x408, 13}, 96: {0x204, 11}, 160: {0x202, 6}, 192: {0x101, 5},
	}
)

// WeightScales returns what a weight's plain bits and its digit are worth, in 64ths of an unquantized value.
func (r Range) WeightScales() (plain, digit int) { return r.scales(6, weightScramblings[:]) }

// EndpointScales is WeightScales for an endpoint's value.
func (r Range) EndpointScales() (plain, digit int) { return r.scales(8, endpointScramblings[:]) }

func (r Range) scales(valueBits int, scramblings []scrambling) (plain, digit int) {
	if r.Radix > 1 {
		s := scramblings[r.Levels()]
		return int(s.b), 16 * int(s.c)
	}
	// Plain bits alone are repeated until they fill the value.
	for shift := valueBits - r.Bits; shift > -r.Bits; shift -= r.Bits {
		plain += 1 << (6 + shift)
	}
	return plain, 0
}

// Value returns the eight bits that an endpoint stands for. Beside a digit, the lowest plain bit mirrors it.
func (r Range) Value(digit, plain int) int {
	plainScale, digitScale := r.EndpointScales()
	if r.Radix == 1 {
		return plain * plainScale >> 6
	}
	return (digit*digitScale+plain>>1*plainScale)>>6 ^ plain&1*255
}
