package bc

import (
	"cmp"
	"math"
)

// never is above any error.
const never = math.MaxFloat32

// A squared error of 48 is one level in each colour channel of each texel.
var bc7Plan = plan{
	fast: []stage{
		{ranking: unranked, trials: []trial{
			{mode: 6, tries: 1, starts: 1},
		}},
		{ranking: halves, choices: 16, opaqueAbove: 160, translucentAbove: 160, trials: []trial{
			{mode: 1, tries: 1, starts: 1, trust: 1},
		}},
		{ranking: rotations, choices: 8, opaqueAbove: 600, translucentAbove: 100, trials: []trial{
			{mode: 4, tries: 1, starts: 1, trust: 1},
		}},
	},
	normal: []stage{
		{ranking: rotations, choices: 8, opaqueAbove: 100, translucentAbove: 8, trials: []trial{
			{mode: 4, tries: 1, starts: 2, trust: .8},
			{mode: 5, tries: 1, starts: 2},
		}},
		{ranking: halves, choices: 32, opaqueAbove: 6, translucentAbove: 24, trials: []trial{
			{mode: 1, tries: 1, starts: 2, trust: .5, margin: 8},
			{mode: 3, tries: 1, starts: 1},
		}},
		{ranking: thirds, choices: 16, opaqueAbove: 200, translucentAbove: 200, trials: []trial{
			{mode: 0, tries: 1, starts: 2, trust: 1, margin: 50},
			{mode: 2, tries: 1, starts: 1, trust: 1, margin: 50},
		}},
		{ranking: alphaHalves, choices: 64, opaqueAbove: never, translucentAbove: 200, trials: []trial{
			{mode: 7, tries: 1, starts: 1, trust: 1},
		}},
		// In smooth art most of the error is the rounding of endpoints, which the modes with the finest ones can avoid.
		{ranking: unranked, opaqueBelow: 18, trials: []trial{
			{mode: 6, tries: 1, starts: 4, polishes: 1},
		}},
		{ranking: rotations, choices: 8, opaqueBelow: 14, trials: []trial{
			{mode: 5, tries: 3, starts: 1},
		}},
	},
	best: []stage{
		{ranking: unranked, trials: []trial{
			{mode: 6, tries: 1, starts: 24, polishes: 2},
		}},
		{ranking: halves, choices: 64, trials: []trial{
			{mode: 1, tries: 8, starts: 2, trust: .3},
			{mode: 1, tries: again, starts: 24, polishes: 2, trust: .6},
			{mode: 3, tries: 6, starts: 2},
			{mode: 3, tries: again, starts: 24, polishes: 2, trust: .6},
		}},
		{ranking: rotations, choices: 8, trials: []trial{
			{mode: 4, tries: 4, starts: 2},
			{mode: 4, tries: again, starts: 16, polishes: 2, trust: .6},
			{mode: 5, tries: 3, starts: 2},
			{mode: 5, tries: again, starts: 16, polishes: 2, trust: .6},
		}},
		{ranking: thirds, choices: 64, opaqueAbove: 24, translucentAbove: 24, trials: []trial{
			{mode: 0, tries: 3, starts: 2, trust: .5},
			{mode: 0, tries: again, starts: 16, polishes: 2, trust: .6},
			{mode: 2, tries: 4, starts: 2, trust: .2},
			{mode: 2, tries: again, starts: 16, polishes: 2, trust: .6},
		}},
		{ranking: alphaHalves, choices: 64, opaqueAbove: never, trials: []trial{
			{mode: 7, tries: 6, starts: 2, trust: .2},
			{mode: 7, tries: again, starts: 16, polishes: 2, trust: .6},
		}},
	},
}

// bc7Choices is how many partitions or rotations each mode has.
var bc7Choices = [8]int{16, 64, 64, 64, 8, 4, 1, 64}

func (e *bptcEncoder) startBC7(v *vector) {
	var leastAlpha uint32
	if e.opaque {
		leastAlpha = 255
	}
	startBC7(e.record, e.work(), v.blocks, v.errors, v.losses, v.texels, v.pitch, leastAlpha, flag(e.pinAlpha), cmp.Or(e.alphaWeight, 1), v.n)
}

func (e *bptcEncoder) rankBC7(s *stage, v *vector) {
	switch s.ranking {
	case rotations:
		rankBC7Rotations(e.record, e.work(), v.n)
	case halves:
		rankBC7Halves(e.record, e.work(), s.choices, v.n)
	case thirds:
		rankBC7Thirds(e.record, e.work(), s.choices, v.n)
	case alphaHalves:
		rankBC7AlphaHalves(e.record, e.work(), s.choices, v.n)
	}
}

func (e *bptcEncoder) tryBC7(s *stage, t *trial, v *vector) {
	choices, tries := t.among(min(s.choices, bc7Choices[t.mode]))
	tryBC7Mode(e.record, t.mode, e.work(), v.blocks, v.errors, stretches[:2*t.starts], choices, tries, t.starts, t.polishes, t.trust, t.margin, v.n)
}
