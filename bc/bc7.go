package bc

import "github.com/texkiln/texkiln/internal/cpu"

var bc7Plan = plan{
	{
		{unranked, 0, 0, []trial{{6, 1, 1, 1, 0, 0}}},
		{halves, 16, 16, []trial{{1, 1, 1, 1, 1, 0}}},
		{rotations, 8, 16, []trial{{4, 1, 1, 1, 1, 0}}},
	},
	{
		{halves, 64, 0, []trial{{1, 1, 1, 2, 1, 0}, {3, 1, 1, 2, 1, 0}}},
	},
	{
		{halves, 64, 0, []trial{{1, 8, 4, 2, .5, 0}, {3, 8, 4, 2, .5, 0}}},
	},
}

// bc7Choices is how many partitions or rotations each mode has.
var bc7Choices = [8]int{16, 64, 64, 64, 8, 4, 1, 64}

func (t task) bc7(r run) {
	if !t.encode {
		decodeBC7(r.texels, r.pitch, r.blocks, r.n)
		return
	}
	var fill uint32
	if t.opaque {
		fill = 0xFF000000
	}
	var w work
	for first := 0; first < r.n; first += cpu.MaxLanes {
		v := r.vector(first, 4)
		startBC7(w[:], v.blocks, v.texels, v.pitch, fill, v.n)
		for _, stages := range bc7Plan.upTo(t.quality) {
			for i := range stages {
				stages[i].bc7(&w, v)
			}
		}
	}
}

func (s *stage) bc7(w *work, v run) {
	switch s.ranking {
	case rotations:
		rankBC7Rotations(w[:], s.margin, v.n)
	case halves:
		rankBC7Halves(w[:], s.choices, s.margin, v.n)
	case thirds:
		rankBC7Thirds(w[:], s.choices, s.margin, v.n)
	case alphaHalves:
		rankBC7AlphaHalves(w[:], s.choices, s.margin, v.n)
	}
	for _, t := range s.trials {
		tryBC7Mode(t.mode, w[:], v.blocks, min(s.choices, bc7Choices[t.mode]), t.tries, t.starts, t.refits, t.trust, t.margin, v.n)
	}
}
