// Package uastcspec holds the layout of UASTC's blocks, from the chapter "Universal
// ASTC Compressed Texture Images" of the Khronos Data Format Specification.
//
// From its lowest bit, a block has the mode's code, hints for transcoders, the choice of a
// pattern or a channel, the endpoints' packed digits, their plain bits, and the weights.
package uastcspec

// A Mode is one layout of a block.
type Mode struct {
	Code, CodeBits int
	Channels       int // 2 for grey and alpha, 3 or 4
	Page           int // of [Patterns]
	Planes         int // with 2, one channel has weights of its own
	WeightBits     int
	Range
	// FewHints says that it lacks BC1H1 and ETCBI.
	FewHints bool
	// ASTC is the block mode that it becomes there, and BC7 the mode.
	ASTC, BC7 int
}

// The modes that hold one colour. That of the reserved one is magenta.
const (
	Solid    = 8
	Reserved = 19
)

// Modes lists them by number. Of [Solid] and [Reserved], only the codes and BC7 mean anything.
var Modes = [...]Mode{
	0:  {Code: 0x01, CodeBits: 4, Channels: 3, Planes: 1, WeightBits: 4, Range: Range{Radix: 3, Bits: 6}, ASTC: 578, BC7: 6},
	1:  {Code: 0x35, CodeBits: 6, Channels: 3, Planes: 1, WeightBits: 2, Range: Range{Radix: 1, Bits: 8}, ASTC: 66, BC7: 3},
	2:  {Code: 0x1D, CodeBits: 5, Channels: 3, Planes: 1, WeightBits: 3, Range: Range{Radix: 1, Bits: 4}, ASTC: 83, BC7: 1, Page: Halves},
	3:  {Code: 0x03, CodeBits: 5, Channels: 3, Planes: 1, WeightBits: 2, Range: Range{Radix: 3, Bits: 2}, ASTC: 66, BC7: 2, Page: Thirds},
	4:  {Code: 0x13, CodeBits: 5, Channels: 3, Planes: 1, WeightBits: 2, Range: Range{Radix: 5, Bits: 3}, ASTC: 66, BC7: 3, Page: Halves},
	5:  {Code: 0x0B, CodeBits: 5, Channels: 3, Planes: 1, WeightBits: 3, Range: Range{Radix: 1, Bits: 8}, ASTC: 83, BC7: 6},
	6:  {Code: 0x1B, CodeBits: 5, Channels: 3, Planes: 2, WeightBits: 2, Range: Range{Radix: 5, Bits: 5}, ASTC: 1090, BC7: 5},
	7:  {Code: 0x07, CodeBits: 5, Channels: 3, Planes: 1, WeightBits: 2, Range: Range{Radix: 5, Bits: 3}, ASTC: 66, BC7: 2, Page: JoinedThirds},
	8:  {Code: 0x17, CodeBits: 5, Channels: 3, Planes: 1, WeightBits: 2, Range: Range{Radix: 1, Bits: 8}, BC7: 5},
	9:  {Code: 0x0F, CodeBits: 5, Channels: 4, Planes: 1, WeightBits: 2, Range: Range{Radix: 1, Bits: 4}, ASTC: 66, BC7: 7, Page: Halves},
	10: {Code: 0x02, CodeBits: 3, Channels: 4, Planes: 1, WeightBits: 4, Range: Range{Radix: 3, Bits: 4}, ASTC: 578, BC7: 6, FewHints: true},
	11: {Code: 0x00, CodeBits: 2, Channels: 4, Planes: 2, WeightBits: 2, Range: Range{Radix: 3, Bits: 4}, ASTC: 1090, BC7: 5, FewHints: true},
	12: {Code: 0x06, CodeBits: 3, Channels: 4, Planes: 1, WeightBits: 3, Range: Range{Radix: 3, Bits: 6}, ASTC: 83, BC7: 6, FewHints: true},
	13: {Code: 0x1F, CodeBits: 5, Channels: 4, Planes: 2, WeightBits: 1, Range: Range{Radix: 1, Bits: 8}, ASTC: 1089, BC7: 5},
	14: {Code: 0x0D, CodeBits: 5, Channels: 4, Planes: 1, WeightBits: 2, Range: Range{Radix: 1, Bits: 8}, ASTC: 66, BC7: 6},
	15: {Code: 0x05, CodeBits: 7, Channels: 2, Planes: 1, WeightBits: 4, Range: Range{Radix: 1, Bits: 8}, ASTC: 578, BC7: 6},
	16: {Code: 0x15, CodeBits: 6, Channels: 2, Planes: 1, WeightBits: 2, Range: Range{Radix: 1, Bits: 8}, ASTC: 66, BC7: 7, Page: Halves},
	17: {Code: 0x25, CodeBits: 6, Channels: 2, Planes: 2, WeightBits: 2, Range: Range{Radix: 1, Bits: 8}, ASTC: 1090, BC7: 5},
	18: {Code: 0x09, CodeBits: 4, Channels: 3, Planes: 1, WeightBits: 5, Range: Range{Radix: 1, Bits: 5}, ASTC: 595, BC7: 6},
	19: {Code: 0x45, CodeBits: 7, Channels: 3, Planes: 1, WeightBits: 2, Range: Range{Radix: 1, Bits: 8}, BC7: 5},
}

// ModeOf returns the number of the mode of a block that starts with a byte.
func ModeOf(first byte) int {
	for number := range Modes {
		if m := &Modes[number]; int(first)&(1<<m.CodeBits-1) == m.Code {
			return number
		}
	}
	return Reserved
}

// Subsets returns how many pairs of endpoints the mode has.
func (m Mode) Subsets() int { return [...]int{Whole: 1, Halves: 2, JoinedThirds: 2, Thirds: 3}[m.Page] }

// HasAlpha reports whether its endpoints have alpha.
func (m Mode) HasAlpha() bool { return m.Channels != 3 }

// Values returns how many numbers its endpoints have: for each subset and channel, a low one and a high one.
func (m Mode) Values() int { return 2 * m.Channels * m.Subsets() }

// ChoiceAt returns where the hints end, and the number of the pattern, or of the second plane's channel, starts.
func (m Mode) ChoiceAt() int {
	at := m.CodeBits + 9
	if !m.FewHints {
		at += 6
	}
	if m.HasAlpha() {
		at += 8
	}
	return at
}

// ChoiceBits returns the width of that number. With grey and alpha, the second plane is always alpha's.
func (m Mode) ChoiceBits() int {
	if m.Planes == 2 && m.Channels > 2 {
		return 2
	}
	return [...]int{Halves: 5, JoinedThirds: 5, Thirds: 4}[m.Page]
}

// DigitsAt returns where the endpoints' packed digits start.
func (m Mode) DigitsAt() int { return m.ChoiceAt() + m.ChoiceBits() }

// DigitBits returns their length.
func (m Mode) DigitBits() int { return m.SequenceBits(m.Values()) - m.Values()*m.Bits }

// EndpointsAt returns where the endpoints' plain bits start.
func (m Mode) EndpointsAt() int { return m.DigitsAt() + m.DigitBits() }

// WeightsAt returns where the weights start. They go texel by texel, with the planes in turn.
func (m Mode) WeightsAt() int { return m.EndpointsAt() + m.Values()*m.Bits }

// Weight returns the share of the high endpoint, in 64ths, that a stored weight of so many bits stands for.
func Weight(stored, bits int) int {
	w := stored * WeightScale(bits) >> 4
	if w > 32 {
		w++
	}
	return w
}

// WeightScale is sixteen times the factor that repeats so many bits to six.
func WeightScale(bits int) int { return [...]int{1: 1008, 2: 336, 3: 144, 4: 68, 5: 33}[bits] }
