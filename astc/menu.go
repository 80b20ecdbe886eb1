package astc

import (
	"slices"

	spec "github.com/texkiln/texkiln/internal/astcspec"
)

// A menu lists the options for blocks of one shape and number of channels. An
// option is one way to share a block's bits between weights and endpoints.
type menu struct {
	options []int32 // for noteCandidates: each one's gridNumber, and above that byte its budget's slot
	table   []int32 // for rankOptions
	fields  []int32 // for takeCandidate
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
					mode := int32(bits)
					if ifMixed == endpointRange {
						mode |= mayMix << 16
					}
					all.add(f, m, mode, budget, endpointRange)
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

func (all *menu) add(f *footprint, m spec.BlockMode, mode int32, budget, endpointRange int) {
	grid := gridNumber(m.Width, m.Height)
	smoothing := f.smoothing[grid]()
	// Rounding to steps of a size s adds noise of the variance s²/12. Searching wins some of
	// that back: the factors are those with which the predictions pick best.
	levels := float32(spec.Ranges[m.Range].Levels())
	weightNoise := .9 * smoothing / (12 * levels * levels)
	if m.Width*m.Height < f.texels {
		weightNoise *= .9
	}
	step := 255 / float32(spec.Ranges[endpointRange].Levels()-1)
	if m.Width*m.Height == f.texels {
		all.full++
	}
	all.options = append(all.options, int32(grid|budget*budgetSize<<8))
	all.fields = append(all.fields, mode, int32(m.Range|m.Weights()<<8|m.WeightBits()<<16|endpointRange<<24))
	all.table = append(all.table, int32(grid), int32(budget)*budgetSize, word(weightNoise*(1-smoothing)), word(weightNoise*smoothing), word(.4*step*step/12))
}
