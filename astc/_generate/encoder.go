package main

import (
	"fmt"

	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/lanes"
)

// The encoder's kernels are small steps, which package astc strings together. This is their work buffer.
var (
	encoding layout

	// These have a slot for each texel.
	texelSlots      = encoding.take(4 * spec.MaxTexels) // a run for each channel
	memberSlots     = encoding.take(2 * spec.MaxTexels) // a run of masks for each partition after the first
	idealSlots      = encoding.take(2 * spec.MaxTexels) // for each plane, the weight that the texel would like
	weightSlots     = encoding.take(2 * spec.MaxTexels) // for each plane, the weight that it gets
	importanceSlots = encoding.take(spec.MaxTexels)     // what an error in its weight costs, if there are partitions

	gridSlots    = encoding.take(2 * spec.MaxWeights)
	scratchSlots = encoding.take(2 * mostColumns * spec.MaxSide) // of use within one step

	wholeSlots  = encoding.take(momentsSize)
	subsetSlots = encoding.take(3 * subsetSize)

	choiceSlot  = encoding.take(1)           // a partition pattern's seed, or the channel that has the second plane
	rankedSlots = encoding.take(mostChoices) // keys of the best choices so far
	bucketSlots = encoding.take(mostBuckets) // seeds that may be good

	// What the prediction of errors takes and gives.
	keptSlots      = encoding.take((spec.MaxSide + 1) * (spec.MaxSide + 1))
	offLineSlot    = encoding.take(1)
	spanSlots      = encoding.take(2) // what the noise of weights is multiplied by: in a coarse grid, and in a full one
	budgetSlots    = encoding.take(spec.MostBudgets * budgetSize)
	candidateSlots = encoding.take(mostCandidates)

	// What a trial takes and gives.
	optionSlots            = encoding.take(2) // its block mode under its number plus 1, and the second word of its record
	weightRangeSlot        = encoding.take(1)
	endpointRangeSlot      = encoding.take(1)
	modesSlot              = encoding.take(1) // a nibble for each partition, and mayMix
	weightQuantizerSlots   = encoding.take(quantizerSize)
	endpointQuantizerSlots = encoding.take(quantizerSize)
	errorSlots             = encoding.take(2) // of the channels as fitted, and of red, green, blue and alpha
	missedSlot             = encoding.take(1)
	finalModesSlot         = encoding.take(1)
	valueSlots             = encoding.take(3 * 2)
	weightByteSlots        = encoding.take(spec.MaxWeights / 4)
)

const (
	mostChoices    = 8
	mostBuckets    = 64
	mostCandidates = 8
	// A key is the bits of an error, with a number in place of the lowest.
	keyBits = 12
	// mayMix is set among a trial's modes if they may differ.
	mayMix = 1 << 12
)

// Moments are a number of texels, and then the sums of kit.Moments.
const momentsSize = 1 + 14

// The slots of one subset: the texels of a partition, or of a block that has only one.
var (
	subsetLayout layout

	momentsAt = subsetLayout.take(momentsSize)
	meanAt    = subsetLayout.take(4)
	// The spread is along the line, and as long as the root of the texels' squared distance from the mean.
	spreadAt = subsetLayout.take(4)
	extentAt = subsetLayout.take(4) // from one end of the line to the other
	// A texel with the weight w is taken to become origin + w*step.
	originAt = subsetLayout.take(4)
	stepAt   = subsetLayout.take(4)
	endsAt   = subsetLayout.take(2 * 4) // as they will be decoded
	// For each channel, the sums over texels of (1-w)², w(1-w) and w², with w from 0 to 1.
	costsAt = subsetLayout.take(4 * 3)
	// The best encoding without offsets, and the best with them.
	storedAt = subsetLayout.take(2 * storedSize)

	subsetSize = subsetLayout.size
)

func (s slots) subset(p int) slots { return s.from(subsetSlots + p*subsetSize) }

// A variant is what the kernels that visit texels are specialised for.
type variant struct {
	channels           int // grey, grey and alpha, RGB, or RGBA
	planes, partitions int
}

// shapes are the numbers of planes and partitions, in the order of package astc's constants.
var shapes = []variant{{0, 1, 1}, {0, 2, 1}, {0, 1, 2}, {0, 1, 3}}

func always(variant) bool { return true }

func partitioned(v variant) bool { return v.partitions > 1 }

// declareVariants adds a kernel for each variant that needs one, and a function that picks one by 4*channels + shape.
func declareVariants(f *lanes.File, name, doc string, needs func(variant) bool, body func(v variant, k *lanes.Kernel)) {
	of := func(key int) variant { return variant{key / 4, shapes[key%4].planes, shapes[key%4].partitions} }
	var keys []int
	for key := 4; key < 20; key++ {
		if v := of(key); v.planes <= v.channels && needs(v) {
			keys = append(keys, key)
		}
	}
	declareEach(f, name, doc, keys, func(key int, k *lanes.Kernel) { body(of(key), k) })
}

// declareEach adds a kernel for each key, and a function that picks one.
func declareEach(f *lanes.File, name, doc string, keys []int, body func(key int, k *lanes.Kernel)) {
	var cases []lanes.Case
	for _, key := range keys {
		c := lanes.Case{Key: fmt.Sprint(key), Kernel: fmt.Sprint(name, key)}
		f.Func(c.Kernel, "is a case of "+name+".", func(k *lanes.Kernel) { body(key, k) })
		cases = append(cases, c)
	}
	f.Switch(name, doc, "int", cases)
}

func declareEncoder(f *lanes.File) {
	for _, c := range []struct {
		name  string
		value int
	}{
		{"idealSlots", idealSlots}, {"weightSlots", weightSlots}, {"gridSlots", gridSlots}, {"scratchSlots", scratchSlots},
		{"choiceSlot", choiceSlot}, {"rankedSlots", rankedSlots}, {"bucketSlots", bucketSlots}, {"memberSlots", memberSlots},
		{"keptSlots", keptSlots},
	} {
		f.Constant(c.name, "is a place in the encoder's work buffer.", c.value)
	}
	f.Constant("encodeSlots", "is the size of the encoder's work buffer, in vectors.", encoding.size)
	f.Constant("budgetSize", "is the slots of a budget, of which the first holds its endpoint modes.", budgetSize)
	f.Constant("mostChoices", "is the length of a ranking of choices.", mostChoices)
	f.Constant("mostBuckets", "is how many buckets siftPatterns can fill.", mostBuckets)
	f.Constant("mostCandidates", "is the length of a ranking of options.", mostCandidates)
	f.Constant("candidateSize", "is the slots of a candidate.", candidateSize)
	f.Constant("gridAt", "is the slot of a candidate that has its grid's number, or 0.", gridAt)
	f.Constant("scoreWords", "is the size of a block's score.", scoreWords)
	f.Constant("keyBits", "is how many low bits of a key hold a number. The rest are an error's.", keyBits)
	f.Constant("mayMix", "is set among a trial's endpoint modes if they may differ.", mayMix)
	f.Constant("recordBytes", "is the size of what packBlocks takes for a block.", 4*recordWords)
	declareTexelKernels(f)
	declareRankKernels(f)
	declarePredictKernels(f)
	declareWeightKernels(f)
	declareEndpointKernels(f)
	declarePinKernels(f)
	declareSearchKernels(f)
	f.PaddedKernel("packBlocks", "turns the records at some offsets into blocks.", packBlocks)
}

func newKey(err floats, number ints) ints {
	k := err.Kernel()
	return err.Max(k.Float(0)).AsInt32s().And(k.Int(-1 << keyBits)).Or(number)
}

// worstKey is above any other.
const worstKey = 0x7F000000

// insert puts a key into a list that is in ascending order, and drops the last.
func insert(list []ints, key ints) []ints {
	sorted := make([]ints, len(list))
	for i := range list {
		sorted[i], key = list[i].Min(key), list[i].Max(key)
	}
	return sorted
}

// colorChannels returns how many of some channels are not alpha.
func colorChannels(channels int) int { return channels - 1 + channels%2 }
