package etc

import "slices"

// A plan is the work that a quality adds to the one below it. As a search only ever
// improves a block, no block is worse at a higher quality.
type plan struct {
	color   []stage
	channel channelSearch
}

func plansUpTo(q Quality) []plan { return plans[:[...]int{Fast: 1, Normal: 2, Best: 3}[q]] }

// A stage searches one colour mode.
type stage struct {
	mode mode
	// It is for blocks whose squared error is above this, and whose squared differences
	// in tint are at least so many sixteenths of it.
	above, tintShare int32
	// A plane is tried if its least error is under so many sixteenths of the block's.
	planarShare int32

	shifts    []float32 // halves: the brightnesses of the base colours that are ranked, up to maxShifts
	stride    float32   // halves: the unit of those, as a share of the half's contrast
	bothFlips bool      // halves: move the one that ranked worse too
	cuts      []float32 // pairs: for each way to part the texels, the weight of brightness and where to cut
	trials    []uint32  // pairs: the moves for every start
	moves     []uint32  // for the best start; each is kept if it helps
}

// wants reports whether the stage is for a block whose error is high enough.
func (s *stage) wants(err, tint, planarErr int32) bool {
	if s.mode == planar {
		return int64(planarErr)*16 < int64(err+16)*int64(s.planarShare)
	}
	return int64(max(tint, 0))*16 >= int64(err)*int64(s.tintShare)
}

// A channelSearch is for an EAC block.
type channelSearch struct {
	seeds      []int32 // a part of [seeds]
	alphaSeeds int     // how many of those alpha takes, whose error is small beside that of the colour
	clamped    int     // how many of those are measured exactly, in a block near either end of the scale
	moves      []int32 // for the best seed: what to add to its base and its multiplier
}

// around returns the whole numbers from -n to n.
func around(n int) (shifts []float32) {
	for i := -n; i <= n; i++ {
		shifts = append(shifts, float32(i))
	}
	return shifts
}

// holesStage gives a first encoding to the blocks that have holes, which fitColor cannot.
var holesStage = stage{mode: differential, above: unreached - 1, shifts: around(1), stride: 0.4, moves: stay}

var plans = [...]plan{
	{ // Fast starts from fitColor
		color: []stage{
			{mode: pairs, above: 15000, tintShare: 8, cuts: []float32{0.5, 0.5}, trials: pairStay},
		},
		channel: channelSearch{seeds: seeds[:3*5], alphaSeeds: 2},
	},
	{
		color: []stage{
			{mode: planar, planarShare: 14, moves: slices.Concat(stay, oneCode)},
			{mode: differential, shifts: around(3), stride: 0.25, moves: stay},
			{mode: individual, above: 1000, shifts: around(2), stride: 0.3, moves: stay},
			{mode: pairs, above: 600, cuts: []float32{0.5, 0.5}, trials: pairStay, moves: slices.Concat(pairDistance, eitherColor(allCodes))},
		},
		channel: channelSearch{seeds: seeds[3*5 : 3*124], alphaSeeds: 32, clamped: 32, moves: []int32{0, 0, 1, 0, -1, 0, 1, 0, -1, 0}},
	},
	{
		color: []stage{
			{mode: planar, planarShare: 18, moves: slices.Concat(stay, oneCode, twoCodes, opposed, allCodes, oneCode)},
			{
				mode: differential, shifts: around(10), stride: 0.1, bothFlips: true,
				moves: slices.Concat(stay, oneCode, twoCodes, allCodes, nextTable, withTable),
			},
			{mode: individual, above: 100, shifts: around(5), stride: 0.15, moves: slices.Concat(stay, oneCode, allCodes, nextTable)},
			{
				mode: pairs, above: 150, cuts: []float32{0.1, 0.5, 1, 0.25, 1, 0.5, 1, 0.75}, trials: slices.Concat(pairStay, pairDistance),
				moves: slices.Concat(eitherColor(slices.Concat(allCodes, oneCode, withTable)), pairDistance),
			},
		},
		channel: channelSearch{seeds: seeds, alphaSeeds: len(seeds) / 3, clamped: 128, moves: []int32{0, 0, 1, 0, -1, 0, 1, 0, -1, 0, 0, 1, 0, -1}},
	},
}
