package bc

import "github.com/texkiln/texkiln/pixel"

// A trial's kernel picks the mode itself, as the most precise that reaches the
// endpoints. A block's squared error is 1e7 if every channel of every texel is off
// by about a sixth of its value. Rounding alone leaves an exact block one of up to 12.
var bc6hPlan = plan{
	fast: []stage{
		{ranking: unranked, trials: []trial{
			{tries: 1, starts: 1},
		}},
		{ranking: halves, choices: 16, opaqueAbove: 1e7, trials: []trial{
			{tries: 1, starts: 1, trust: 1},
		}},
	},
	normal: []stage{
		{ranking: halves, choices: 32, opaqueAbove: 12, trials: []trial{
			{tries: 2, starts: 2, trust: .5},
		}},
	},
	best: []stage{
		{ranking: unranked, opaqueAbove: 12, trials: []trial{
			{tries: 1, starts: 12},
		}},
		{ranking: halves, choices: 32, opaqueAbove: 12, trials: []trial{
			{tries: 8, starts: 2, trust: .1},
			{tries: again, starts: 24, trust: .7},
		}},
	},
}

func (t task) signedBC6H() uint32 {
	if t.format == pixel.BC6HS {
		return 1
	}
	return 0
}

func (e *bptcEncoder) rankBC6H(s *stage, v *vector) {
	if s.ranking == halves {
		rankBC6HHalves(e.record, e.work(), s.choices, v.n)
	}
}

func (e *bptcEncoder) tryBC6H(s *stage, t *trial, v *vector) {
	choices, tries := t.among(s.choices)
	if s.ranking == halves {
		tryBC6HHalves(e.record, e.work(), v.blocks, v.errors, stretches[:2*t.starts], choices, tries, t.starts, t.polishes, t.trust, t.margin, e.signedBC6H(), v.n)
	} else {
		tryBC6HWhole(e.record, e.work(), v.blocks, v.errors, stretches[:2*t.starts], choices, tries, t.starts, t.polishes, t.trust, t.margin, e.signedBC6H(), v.n)
	}
}
