package bc

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/pixel"
)

// In BC6H a trial's kernel picks the mode, as the most precise that reaches the endpoints.
var bc6hPlan = plan{
	{
		{unranked, 0, 0, []trial{{0, 1, 1, 1, 0, 0}}},
	},
	{
		{halves, 32, 0, []trial{{0, 2, 1, 2, 1, 0}}},
	},
	{
		{unranked, 0, 0, []trial{{0, 1, 4, 2, 0, 0}}},
		{halves, 32, 0, []trial{{0, 8, 4, 2, .5, 0}}},
	},
}

func (t task) bc6h(r run) {
	var signed uint32
	if t.format == pixel.BC6HS {
		signed = 1
	}
	if !t.encode {
		decodeBC6H(r.texels, r.pitch, r.blocks, signed, r.n)
		return
	}
	var w work
	for first := 0; first < r.n; first += cpu.MaxLanes {
		v := r.vector(first, 8)
		startBC6H(w[:], v.texels, v.pitch, signed, v.n)
		for _, stages := range bc6hPlan.upTo(t.quality) {
			for i := range stages {
				stages[i].bc6h(&w, v, signed)
			}
		}
	}
}

func (s *stage) bc6h(w *work, v run, signed uint32) {
	if s.ranking == halves {
		rankBC6HHalves(w[:], s.choices, s.margin, v.n)
	}
	for _, t := range s.trials {
		if s.ranking == halves {
			tryBC6HHalves(w[:], v.blocks, s.choices, t.tries, t.starts, t.refits, t.trust, t.margin, signed, v.n)
		} else {
			tryBC6HWhole(w[:], v.blocks, s.choices, t.tries, t.starts, t.refits, t.trust, t.margin, signed, v.n)
		}
	}
}
