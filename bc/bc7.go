package bc

import "math"

const never = math.MaxFloat32

var bc7Plan = plan{
	{
		{unranked, 0, 0, 0, []trial{{6, 1, 1, 1, 0, 0}}},
		{halves, 16, 150, 150, []trial{{1, 1, 1, 1, 1, 0}}},
		{rotations, 8, 600, 100, []trial{{4, 1, 1, 1, 1, 0}}},
	},
	{
		{halves, 64, 20, 20, []trial{{1, 1, 1, 2, 1, 0}, {3, 1, 1, 2, 1, 0}}},
		{rotations, 8, 20, 0, []trial{{4, 1, 1, 1, 1, 0}, {5, 1, 1, 1, 1, 0}}},
	},
	{
		{halves, 64, 0, 0, []trial{{1, 8, 4, 2, .5, 0}, {3, 8, 4, 2, .5, 0}}},
	},
}

// bc7Choices is how many partitions or rotations each mode has.
var bc7Choices = [8]int{16, 64, 64, 64, 8, 4, 1, 64}

func (e *bptcEncoder) startBC7(v *vector) {
	var leastAlpha uint32
	if e.opaque {
		leastAlpha = 255
	}
	startBC7(e.work[:], v.blocks, v.errors, v.losses, v.texels, v.pitch, leastAlpha, v.n)
}

func (e *bptcEncoder) stageBC7(s *stage, v *vector) {
	switch s.ranking {
	case rotations:
		rankBC7Rotations(e.work[:], v.n)
	case halves:
		rankBC7Halves(e.work[:], s.choices, v.n)
	case thirds:
		rankBC7Thirds(e.work[:], s.choices, v.n)
	case alphaHalves:
		rankBC7AlphaHalves(e.work[:], s.choices, v.n)
	}
	for _, t := range s.trials {
		choices := min(s.choices, bc7Choices[t.mode])
		tryBC7Mode(t.mode, e.work[:], v.blocks, v.errors, choices, t.tries, t.starts, t.refits, t.trust, t.margin, v.n)
	}
}
