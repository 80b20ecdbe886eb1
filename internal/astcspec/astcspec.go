// Package astcspec holds the arithmetic of ASTC's block layout, from the Khronos Data
// Format Specification. ASTC's kernels and tables use it, and so do UASTC and ETC1S, which become ASTC.
package astcspec

// The limits of a block.
const (
	MaxSide           = 12
	MaxTexels         = MaxSide * MaxSide
	MaxWeights        = 64
	MaxEndpointValues = 18
	Seeds             = 1024 // partition patterns, for each number of partitions
)

// EndpointRange returns the index of the largest range in which some endpoint
// values fit in so many bits. It reports false if such a block is illegal.
func EndpointRange(values, bits int) (int, bool) {
	for i := len(Ranges) - 1; i >= LeastEndpointRange && values <= MaxEndpointValues; i-- {
		if Ranges[i].SequenceBits(values) <= bits {
			return i, true
		}
	}
	return 0, false
}

// BlockModes is the number of values of a block's first eleven bits.
const BlockModes = 1 << 11

// A BlockMode says how a block stores its weights.
type BlockMode struct {
	Width, Height int // of the grid
	Planes        int
	Range         int // an index of Ranges
}

// Weights returns the number of weights in all planes.
func (m BlockMode) Weights() int { return m.Width * m.Height * m.Planes }

// WeightBits returns the length of the weights' sequence.
func (m BlockMode) WeightBits() int { return Ranges[m.Range].SequenceBits(m.Weights()) }

// EndpointBits returns the room that is left for endpoints ("Data Size
// Determination"). Partitions are mixed if their endpoint modes differ.
func (m BlockMode) EndpointBits(partitions int, mixed bool) int {
	header := 17
	switch {
	case mixed:
		header = 25 + 3*partitions
	case partitions > 1:
		header = 29
	}
	return 128 - header - 2*(m.Planes-1) - m.WeightBits()
}

// ParseBlockMode reads the table "2D block mode layout". It reports false for a
// void extent, and for a mode that is reserved or illegal in any footprint.
func ParseBlockMode(bits int) (BlockMode, bool) {
	a, b, row := bits>>5&3, bits>>7&3, bits>>2&3
	precise, planes, rho := bits>>9&1, 1+bits>>10&1, bits&3<<1|bits>>4&1
	var size [2]int
	switch {
	case bits&3 == 0:
		rho |= row << 1
		size = [...][2]int{{12, a + 2}, {a + 2, 12}, {a + 6, bits>>9&3 + 6}, [4][2]int{{6, 10}, {10, 6}}[a]}[b]
		if b == 2 {
			precise, planes = 0, 1
		}
	case row < 3:
		size = [...][2]int{{b + 4, a + 2}, {b + 8, a + 2}, {a + 2, b + 8}}[row]
	default:
		size = [...][2]int{{a + 2, b&1 + 6}, {b&1 + 2, a + 2}}[b>>1]
	}
	if rho < 2 {
		return BlockMode{}, false
	}
	m := BlockMode{size[0], size[1], planes, rho - 2 + 6*precise}
	return m, m.Weights() <= MaxWeights && m.WeightBits() >= 24 && m.WeightBits() <= 96
}

// TexelStep returns the distance between texels along a side of a block, in
// 1024ths of the side ("Weight Infill").
func TexelStep(side int) int { return (1024 + side/2) / (side - 1) }

// GridPosition returns where a texel lies along a side of the grid, in sixteenths of its spacing.
func GridPosition(texel, side, gridSide int) int {
	return (TexelStep(side)*texel*(gridSide-1) + 32) >> 6
}

// Sides lists the widths and heights that footprints have.
var Sides = [...]int{4, 5, 6, 8, 10, 12}
