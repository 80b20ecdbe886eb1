package pipeline

import (
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/rows"
)

// A filtering makes one sheet from another of a different size, row by row.
type filtering struct {
	*packer
	axes           *axes
	in, out, carry *sheet

	acrossFirst bool          // source rows are convolved and then blended
	toRGBA      *rows.Shuffle // not nil if source rows are blended as bytes
}

// A tap is a source row and its weight in a destination row.
type tap struct {
	y, z   int
	weight float32
}

// A slot of the ring holds a source row as floats.
type slot struct{ y, z, used int }

// The ring holds the taps of a row, within these bounds.
const (
	ringRows  = 128
	ringBytes = 16 << 20
)

func (f *filtering) needs(b band, row func(y, z int)) {
	for z := range f.axes[2].Span(b.z, 1) {
		for y := range f.axes[1].Span(b.y, b.height) {
			row(y, z)
		}
	}
}

// A strip's worth of filtering, on one worker.
type filterRun struct {
	*filtering
	*worker
	wide   rows.Row // has margins for Convolve
	left   int
	stored rows.Row // the ring's rows
	clock  int
}

func (f *filtering) work(w *worker, b band) error {
	x := f.axes[0]
	left, right := x.Margins()
	r := filterRun{filtering: f, worker: w, left: left, wide: w.rows(scratchWide, left+x.From+right, 1)}
	if f.toRGBA == nil && !f.in.floats {
		width := x.From
		if f.acrossFirst {
			width = x.To
		}
		slots := min(f.axes[1].Taps*f.axes[2].Taps, ringRows, max(ringBytes/16/width, resample.Batch))
		r.stored, w.ring = w.rows(scratchRing, width, slots), w.ring[:0]
		for range slots {
			w.ring = append(w.ring, slot{y: -1})
		}
	}

	result, finishing := w.rows(scratchResult, x.To, 1), w.rows(scratchChunk, min(f.run, x.To), 1)
	for y := b.y; y < b.y+b.height; y++ {
		if f.carry != nil {
			result = f.carry.floatRow(y, b.z)
		}
		if err := r.filterRow(result, y, b.z); err != nil {
			return err
		}
		dst := f.out.from(y, b.z)
		for at := 0; at < x.To; at += f.run {
			n, part := min(f.run, x.To-at), result.From(at)
			if f.carry != nil && (len(f.after) > 0 || f.diffuser != nil) {
				for c := range 4 {
					copy(finishing.Plane(c)[:n], part.Plane(c))
				}
				part = finishing
			}
			f.pack(dst, part, at, n, y, b.z)
		}
	}
	return nil
}

func (r *filterRun) filterRow(dst rows.Row, y, z int) error {
	r.taps = r.taps[:0]
	for tz := range r.axes[2].Taps {
		fromZ, weightZ := r.axes[2].Tap(z, tz)
		for ty := range r.axes[1].Taps {
			// The first tap stays whatever its weight, to give the sum a start.
			if fromY, weightY := r.axes[1].Tap(y, ty); weightY*weightZ != 0 || len(r.taps) == 0 {
				r.taps = append(r.taps, tap{fromY, fromZ, weightY * weightZ})
			}
		}
	}
	x := r.axes[0]
	if r.acrossFirst || x.Identity() {
		return r.blend(dst, x.To)
	}
	err := r.blend(r.wide.From(r.left), x.From)
	x.Convolve(dst, r.wide)
	return err
}

func (r *filterRun) blend(dst rows.Row, width int) error {
	var (
		weights [resample.Batch]float32
		floats  [resample.Batch]rows.Row
		bytes   [resample.Batch][]byte
	)
	for first := 0; first < len(r.taps); first += resample.Batch {
		// One row of a steep reduction may read the whole picture.
		if first%64 == 60 && r.ctx.Err() != nil {
			return r.ctx.Err()
		}
		taps := r.taps[first:min(first+resample.Batch, len(r.taps))]
		for i, t := range taps {
			switch weights[i] = t.weight; {
			case r.toRGBA != nil:
				bytes[i] = r.in.from(t.y, t.z)
			case r.in.floats:
				floats[i] = r.in.floatRow(t.y, t.z)
			default:
				floats[i] = r.sourceRow(t.y, t.z)
			}
		}
		if r.toRGBA != nil {
			resample.BlendBytes(dst, &bytes, *r.toRGBA, weights[:len(taps)], first > 0, width)
		} else {
			resample.Blend(dst, &floats, weights[:len(taps)], first > 0, width)
		}
	}
	return nil
}

// sourceRow returns a row from the ring, making it in the least recently used
// slot if it is not there.
func (r *filterRun) sourceRow(y, z int) rows.Row {
	r.clock++
	oldest := 0
	for i := range r.ring {
		s := &r.ring[i]
		if s.y == y && s.z == z {
			s.used = r.clock
			return r.stored.From(4 * r.stored.Pitch * i)
		}
		if s.used < r.ring[oldest].used {
			oldest = i
		}
	}
	r.ring[oldest] = slot{y, z, r.clock}
	row := r.stored.From(4 * r.stored.Pitch * oldest)

	unpacked, src := row, r.in.from(y, z)
	if r.acrossFirst {
		unpacked = r.wide.From(r.left)
	}
	for x := 0; x < r.in.Width; x += chunk {
		r.unpack(unpacked.From(x), src, x, min(chunk, r.in.Width-x))
	}
	if r.acrossFirst {
		r.axes[0].Convolve(row, r.wide)
	}
	return row
}
