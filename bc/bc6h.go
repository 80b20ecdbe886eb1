package bc

import "github.com/texkiln/texkiln/pixel"

// In BC6H a trial's kernel picks the mode, as the most precise that reaches the endpoints.
var bc6hPlan = plan{
	{
		{unranked, 0, 0, 0, []trial{{0, 1, 1, 1, 0, 0}}},
	},
	{
		{halves, 32, 48, 0, []trial{{0, 2, 1, 2, 1, 0}}},
	},
	{
		{unranked, 0, 48, 0, []trial{{0, 1, 4, 2, 0, 0}}},
		{halves, 32, 48, 0, []trial{{0, 8, 4, 2, .5, 0}}},
	},
}

func (t task) signedBC6H() uint32 {
	if t.format == pixel.BC6HS {
		return 1
	}
	return 0
}

func (e *bptcEncoder) stageBC6H(s *stage, v *vector) {
	if s.ranking == halves {
		rankBC6HHalves(e.work[:], s.choices, v.n)
	}
	for _, t := range s.trials {
		if s.ranking == halves {
			tryBC6HHalves(e.work[:], v.blocks, v.errors, s.choices, t.tries, t.starts, t.refits, t.trust, t.margin, e.signedBC6H(), v.n)
		} else {
			tryBC6HWhole(e.work[:], v.blocks, v.errors, s.choices, t.tries, t.starts, t.refits, t.trust, t.margin, e.signedBC6H(), v.n)
		}
	}
}
