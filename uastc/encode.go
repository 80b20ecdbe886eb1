package uastc

import (
	"slices"
	"sync"

	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/internal/uastcspec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Effort returns about how long encoding a texel takes, as a multiple of the time
// for converting one between uncompressed formats.
func Effort(pixel.Format, recipe.Quality) int { return 32 }

// Encode compresses src, which is [pixel.RGBA8] or [pixel.RGBX8], into dst, which has the same size.
// The sRGB tags of both are ignored: values are compressed as they are stored.
func Encode(dst, src texture.Surface, quality recipe.Quality) error {
	return encode(dst, src, quality, 0, true)
}

// EncodeColor is [Encode] for texels whose alpha is coverage. Alphas of 0 and 255
// then stay exact in every block, at some cost to the colour beside soft edges.
func EncodeColor(dst, src texture.Surface, quality recipe.Quality) error {
	return encode(dst, src, quality, 1, true)
}

// Draft is [Encode], or with color [EncodeColor], but leaves out the hints, which take a quarter
// of the time. It is for blocks that will be changed and then given to [Hint].
func Draft(dst, src texture.Surface, quality recipe.Quality, color bool) error {
	if color {
		return encode(dst, src, quality, 1, false)
	}
	return encode(dst, src, quality, 0, false)
}

// encode keeps alphas of 0 and 255 exact if pin is 1.
func encode(dst, src texture.Surface, quality recipe.Quality, pin int, hints bool) error {
	if quality > recipe.Best {
		return texture.Invalidf("quality %d is not Fast, Normal or Best", quality)
	}
	var leastTexel uint32
	if src.Format == pixel.RGBX8 {
		src.Format, leastTexel = pixel.RGBA8, 0xFF000000
	}
	if err := blockwalk.Check(&dst, &src, Texels(dst.Format)); err != nil {
		return err
	}
	p := &plans[quality]
	var w blockwalk.Walker
	for w.Start(&dst, &src, true); w.Next(); {
		r := w.Run()
		encodeBlocks(r.Blocks, r.Texels, r.Pitch, leastTexel, pin, traits, brackets(), p.trials, len(p.trials)/trialWords, p.pages, p.trust, r.N)
		if hints {
			hintBlocks(r.Blocks, p.biases, r.N)
		}
	}
	return nil
}

// Hint rewrites the hints of some blocks, which tell a transcoder how to make BC1 and
// ETC of them. It is for blocks whose other bits have been changed, and changes no texel.
func Hint(blocks []byte, quality recipe.Quality) {
	hintBlocks(blocks, plans[min(quality, recipe.Best)].biases, len(blocks)/blockBytes)
}

// A plan is the work that a quality does.
type plan struct {
	trials []int32
	// pages is how many of the pages of patterns are looked at.
	pages int
	// A candidate is passed over if its predicted error, times trust, is no less than the best so far.
	trust float32
	// biases is how many of the 31 ways to shift ETC1's colours are tried.
	biases int
}

const trialWords = 3

// next fits the next likeliest candidates, from up to 12 starts, going from weights to endpoints for some rounds.
func next(candidates int, starts, rounds int32) []int32 {
	return slices.Repeat([]int32{starts, rounds, 0}, candidates)
}

// again fits the best one once more.
func again(starts, rounds int32) []int32 { return []int32{starts, rounds, 1} }

var plans = [...]plan{
	recipe.Fast:   {trials: slices.Concat(next(1, 1, 2), next(1, 1, 1)), pages: 2, trust: 1},
	recipe.Normal: {trials: slices.Concat(next(2, 1, 2), next(3, 1, 1), again(4, 1)), pages: 4, trust: .9, biases: 18},
	recipe.Best:   {trials: slices.Concat(next(6, 6, 2), next(14, 1, 2), again(12, 3)), pages: 4, trust: .4, biases: 31},
}

// traits has, for each mode, the three numbers that the kernel ranks and judges it by.
var traits = func() (all []float32) {
	for _, t := range [len(uastcspec.Modes)]struct {
		// missed is the share of the spread along a line that the weights miss, where that is not measured.
		missed float32
		// rounding is the squared error that the rounding of the endpoints adds to a block.
		rounding float32
		// handicap counts against the mode what it loses in BC7, which is what most computers will see.
		handicap float32
	}{
		0:  {rounding: 4},
		1:  {rounding: 2},
		2:  {missed: 0.009, rounding: 520},
		3:  {missed: 0.06, rounding: 650, handicap: 70},
		4:  {missed: 0.04, rounding: 75},
		5:  {rounding: 2, handicap: 2},
		6:  {missed: 0.04, rounding: 6},
		7:  {missed: 0.04, rounding: 90, handicap: 70},
		9:  {missed: 0.04, rounding: 650, handicap: 20},
		10: {rounding: 55},
		11: {missed: 0.05, rounding: 80},
		12: {rounding: 3, handicap: 2},
		13: {missed: 0.25, rounding: 3},
		14: {rounding: 3},
		15: {rounding: 1},
		16: {missed: 0.04, rounding: 1, handicap: 20},
		17: {missed: 0.05, rounding: 1},
		18: {rounding: 200, handicap: 20},
	} {
		all = append(all, t.missed, t.rounding, t.handicap)
	}
	return all
}()

// brackets has four bytes for each level of each range: the greatest endpoint that
// is not above it, the next one, and the former's plain bits and digit.
var brackets = sync.OnceValue(func() []uint32 {
	table := make([]uint32, 0, 256*len(uastcspec.Ranges))
	for _, r := range uastcspec.Ranges {
		var words []uint32
		for code := range r.Radix << r.Bits {
			digit, plain := code>>r.Bits, code&(1<<r.Bits-1)
			words = append(words, uint32(r.Value(digit, plain)|plain<<16|digit<<24))
		}
		slices.SortFunc(words, func(a, b uint32) int { return int(uint8(a)) - int(uint8(b)) })
		for i, word := range words[:len(words)-1] {
			above := uint8(words[i+1])
			table = append(table, slices.Repeat([]uint32{word | uint32(above)<<8}, int(above-uint8(word)))...)
		}
		table = append(table, words[len(words)-1]|255<<8)
	}
	return table
})
