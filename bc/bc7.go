package bc

import "math"

// never is above any error.
const never = math.MaxFloat32

// A squared error of 48 is one level in each colour channel of each texel.
var bc7Plan = plan{
	{ // Fast
		// ranking, choices, opaque, translucent, and trials of {mode, tries, starts, polishes, trust, margin}
		{unranked, 0, 0, 0, []trial{{6, 1, 1, 0, 0, 0}}},
		{halves, 16, 160, 160, []trial{{1, 1, 1, 0, 1, 0}}},
		{rotations, 8, 600, 100, []trial{{4, 1, 1, 0, 1, 0}}},
	},
	{ // Normal
		{rotations, 8, 100, 8, []trial{{4, 1, 2, 0, .8, 0}, {5, 1, 2, 0, 0, 0}}},
		{halves, 32, 6, 24, []trial{{1, 1, 2, 0, .5, 8}, {3, 1, 1, 0, 0, 0}}},
		{thirds, 16, 200, 200, []trial{{0, 1, 2, 0, 1, 50}, {2, 1, 1, 0, 1, 50}}},
		{alphaHalves, 64, never, 200, []trial{{7, 1, 1, 0, 1, 0}}},
	},
	{ // Best
		{unranked, 0, 0, 0, []trial{{6, 1, 24, 2, 0, 0}}},
		{halves, 64, 0, 0, []trial{{1, 8, 2, 0, .3, 0}, {1, again, 24, 2, .6, 0}, {3, 6, 2, 0, 0, 0}, {3, again, 24, 2, .6, 0}}},
		{rotations, 8, 0, 0, []trial{{4, 4, 2, 0, 0, 0}, {4, again, 16, 2, .6, 0}, {5, 3, 2, 0, 0, 0}, {5, again, 16, 2, .6, 0}}},
		{thirds, 64, 24, 24, []trial{{0, 3, 2, 0, .5, 0}, {0, again, 16, 2, .6, 0}, {2, 4, 2, 0, .2, 0}, {2, again, 16, 2, .6, 0}}},
		{alphaHalves, 64, never, 0, []trial{{7, 6, 2, 0, .2, 0}, {7, again, 16, 2, .6, 0}}},
	},
}

// bc7Choices is how many partitions or rotations each mode has.
var bc7Choices = [8]int{16, 64, 64, 64, 8, 4, 1, 64}

func (e *bptcEncoder) startBC7(v *vector) {
	var leastAlpha uint32
	if e.opaque {
		leastAlpha = 255
	}
	startBC7(e.work(), v.blocks, v.errors, v.losses, v.texels, v.pitch, leastAlpha, v.n)
}

func (e *bptcEncoder) stageBC7(s *stage, v *vector) {
	switch s.ranking {
	case rotations:
		rankBC7Rotations(e.work(), v.n)
	case halves:
		rankBC7Halves(e.work(), s.choices, v.n)
	case thirds:
		rankBC7Thirds(e.work(), s.choices, v.n)
	case alphaHalves:
		rankBC7AlphaHalves(e.work(), s.choices, v.n)
	}
	for _, t := range s.trials {
		choices, tries := t.among(min(s.choices, bc7Choices[t.mode]))
		tryBC7Mode(t.mode, e.work(), v.blocks, v.errors, stretches[:2*t.starts], choices, tries, t.starts, t.polishes, t.trust, t.margin, v.n)
	}
}
