package uastcspec

// A Range is the values that an endpoint can take: some plain bits, and a digit in base 1 (none), 3 or 5.
type Range struct{ Radix, Bits int }

// Ranges lists those that the modes use.
var Ranges = [...]Range{{1, 4}, {1, 5}, {1, 8}, {3, 2}, {3, 4}, {3, 6}, {5, 3}, {5, 5}}

// Group returns how many digits are packed into one number, and its width.
func (r Range) Group() (size, bits int) {
	switch r.Radix {
	case 3:
		return 5, 8
	case 5:
		return 3, 7
	}
	return 1, 0
}

// Scales returns what a digit and the plain bits are worth, in 64ths of a level. Multiplying by
// them lays the bits out as the tables of ASTC's "Endpoint Unquantization" do.
func (r Range) Scales() (digit, plain int) {
	s := map[Range][2]int{
		{1, 4}: {0, 1088}, {1, 5}: {0, 528}, {1, 8}: {0, 64},
		{3, 2}: {93, 4448}, {3, 4}: {22, 1040}, {3, 6}: {5, 257}, {5, 3}: {26, 2088}, {5, 5}: {6, 514},
	}[r]
	return 16 * s[0], s[1]
}

// Value returns the eight bits that an endpoint stands for. Beside a digit, the lowest plain bit mirrors it.
func (r Range) Value(digit, plain int) int {
	digitScale, plainScale := r.Scales()
	if r.Radix == 1 {
		return plain * plainScale >> 6
	}
	return (digit*digitScale+plain>>1*plainScale)>>6 ^ plain&1*255
}
