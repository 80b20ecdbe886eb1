package astc

import (
	"slices"

	"github.com/texkiln/texkiln/astc/internal/spec"
)

// An option is one way to share a block's bits between weights and endpoints.
type option struct {
	blockMode                        uint16
	grid                             uint8 // its gridNumber
	weightRange, weights, weightBits uint8
	endpointRange                    uint8
	budget                           uint8  // its place in spec.Budgets
	mixing                           uint16 // mayMix, if the partitions' endpoint modes may differ
}

// A menu lists the options for blocks of one shape and number of channels.
type menu struct {
	options []option
	table   []int32 // for rankOptions
	full    int     // how many options, at the start, have a weight for each texel
}

const optionWords = 5

func (f *footprint) newMenu(channels int, s shape) *menu {
	partitions := s.partitions()
	var blockModes [gridStride * gridStride][spec.WeightRanges]uint16
	for bits := range spec.BlockModes {
		if m, ok := spec.ParseBlockMode(bits); ok && m.Planes == s.planes() && m.Width <= f.width && m.Height <= f.height {
			blockModes[gridNumber(m.Width, m.Height)][m.Range] = uint16(bits)
		}
	}
	all := new(menu)
	for number := range slices.Backward(blockModes[:]) {
		for budget, b := range spec.Budgets(channels, partitions) {
			values, finest := b.Values(partitions), 0
			// Fewer levels of weight are of use only if they leave more for the endpoints.
			for r := spec.WeightRanges - 1; r >= 0; r-- {
				bits := blockModes[number][r]
				m, legal := spec.ParseBlockMode(int(bits))
				if !legal {
					continue
				}
				if endpointRange, ok := spec.EndpointRange(values, m.EndpointBits(partitions, b.Mixed)); ok && endpointRange > finest {
					ifMixed, _ := spec.EndpointRange(values, m.EndpointBits(partitions, partitions > 1))
					finest = endpointRange
					var mixing uint16
					if ifMixed == endpointRange {
						mixing = mayMix
					}
					all.add(f, m, option{
						bits, uint8(number), uint8(r), uint8(m.Weights()), uint8(m.WeightBits()),
						uint8(endpointRange), uint8(budget), mixing,
					})
				}
			}
		}
	}
	return all
}

// smoothingOf returns the share of the weights' noise that is left after interpolation.
func (f *footprint) smoothingOf(width, height int) float32 {
	squares := 0
	for texel := range f.texels {
		for _, t := range f.taps(texel, width, height) {
			squares += t.share * t.share
		}
	}
	return float32(squares) / float32(256*f.texels)
}

func (all *menu) add(f *footprint, m spec.BlockMode, o option) {
	smoothing := f.smoothing[o.grid]()
	// Rounding to steps of a size s adds noise of the variance s²/12. Searching wins some of
	// that back: the factors are those with which the predictions pick best.
	levels := float32(spec.Ranges[o.weightRange].Levels())
	weightNoise := .9 * smoothing / (12 * levels * levels)
	if m.Width*m.Height < f.texels {
		weightNoise *= .9
	}
	step := 255 / float32(spec.Ranges[o.endpointRange].Levels()-1)
	if m.Width*m.Height == f.texels {
		all.full++
	}
	all.options = append(all.options, o)
	all.table = append(all.table, int32(o.grid), int32(o.budget)*budgetSize, word(weightNoise*(1-smoothing)), word(weightNoise*smoothing), word(.4*step*step/12))
}
