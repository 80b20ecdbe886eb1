package pipeline

import (
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/rows"
)

// A ring keeps the source rows that were used last, as floats.
type ring struct {
	rows  rows.Row
	width int
	slots []slot
	clock int
	// tooSmall says that a destination row has more taps than there are slots.
	tooSmall bool
}

type slot struct{ y, z, used int }

// A ring holds the taps of one destination row, within these bounds.
const (
	ringRows  = 128
	ringBytes = 16 << 20
)

func newRing(w *worker, f *filtering) ring {
	width, taps := f.in.Width, f.axes[1].Taps*f.axes[2].Taps
	if f.strategy == keepConvolved {
		width = f.out.Width
	}
	count := min(taps, ringRows, max(ringBytes/16/width, resample.Batch))
	return ring{rows: w.rows(scratchRing, width, count), width: width, slots: make([]slot, count), tooSmall: count < taps}
}

// find returns the place for a row, and whether the row is there already.
func (r *ring) find(y, z int) (row rows.Row, held bool) {
	at := 0
	for i, s := range r.slots {
		if held = s.y == y && s.z == z && s.used > 0; held {
			at = i
			break
		}
		if s.used < r.slots[at].used {
			at = i
		}
	}
	r.clock++
	r.slots[at] = slot{y, z, r.clock}
	return r.rows.From(4 * r.rows.Pitch * at), held
}
