package astc

import "github.com/texkiln/texkiln/astc/internal/spec"

// An option is one way to share a block's bits between weights and endpoints.
type option struct {
	blockMode                        uint16
	grid                             uint8 // its gridNumber
	weightRange, weights, weightBits uint8
	endpointRange                    uint8
	budget                           uint8 // how many pairs of endpoint values it has above the least
	mayMix                           bool  // whether the partitions' endpoint modes may differ
}

// A menu lists the options for blocks of one shape and number of channels.
type menu struct {
	options []option
	table   []int32 // for rankOptions
}

func (f *footprint) newMenu(channels int, s shape) *menu {
	// Each partition has a pair of values for grey and one for alpha, and up to two more for colour.
	partitions, leastPairs, budgets := s.partitions(), (2-channels%2)*s.partitions(), 1
	if channels > 2 {
		budgets += 2 * partitions
	}
	var blockModes [gridStride * gridStride][spec.WeightRanges]uint16
	for bits := range spec.BlockModes {
		if m, ok := spec.ParseBlockMode(bits); ok && m.Planes == s.planes() && m.Width <= f.width && m.Height <= f.height {
			blockModes[gridNumber(m.Width, m.Height)][m.Range] = uint16(bits)
		}
	}
	all := new(menu)
	for number := range blockModes {
		for budget := range budgets {
			values, mixed, finest := 2*(leastPairs+budget), budget%partitions != 0, 0
			// Fewer levels of weight are of use only if they leave more for the endpoints.
			for r := spec.WeightRanges - 1; r >= 0; r-- {
				bits := blockModes[number][r]
				m, legal := spec.ParseBlockMode(int(bits))
				if !legal {
					continue
				}
				if endpointRange, ok := spec.EndpointRange(values, m.EndpointBits(partitions, mixed)); ok && endpointRange > finest {
					ifMixed, _ := spec.EndpointRange(values, m.EndpointBits(partitions, partitions > 1))
					finest = endpointRange
					all.add(f, m, option{
						bits, uint8(number), uint8(r), uint8(m.Weights()), uint8(m.WeightBits()),
						uint8(endpointRange), uint8(budget), ifMixed == endpointRange,
					})
				}
			}
		}
	}
	return all
}

func (all *menu) add(f *footprint, m spec.BlockMode, o option) {
	// Interpolation averages the noise of neighbouring weights.
	squares := 0
	for texel := range f.texels {
		for _, t := range f.taps(texel, m.Width, m.Height) {
			squares += t.share * t.share
		}
	}
	smoothing := float32(squares) / float32(256*f.texels)
	// Rounding to steps of a size s adds noise of the variance s²/12.
	steps := float32(spec.Ranges[o.weightRange].Levels()) - T[0]
	weightNoise := T[1] * smoothing / (12 * steps * steps)
	if m.Width*m.Height < f.texels {
		weightNoise *= T[2]
	}
	step := 255 / float32(spec.Ranges[o.endpointRange].Levels()-1)
	all.options = append(all.options, o)
	all.table = append(all.table, int32(o.grid), int32(o.budget)*budgetSize, word(weightNoise), word(T[3]*step*step/12))
}
