package pipeline

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/rows"
)

// A filtering makes one sheet from another of a different size, row by row.
type filtering struct {
	*packer
	axes           *axes
	in, out, carry *Sheet

	strategy strategy
	toRGBA   rows.Shuffle // for blendBytes
}

// A strategy is the way from source rows to a destination row. Unless it says
// otherwise, the rows are blended into one, and that is convolved along x.
type strategy uint8

const (
	unpackPieces  strategy = iota // each source row is unpacked, a piece at a time, whenever it is needed
	keepUnpacked                  // a ring keeps them unpacked, since several destination rows read each
	keepConvolved                 // they are convolved first, and a ring keeps them so
	blendBytes                    // they are blended as the bytes that they are
	blendFloats                   // they are floats already
	halveLight                    // one kernel reads 2x2 texels and gives their mean light
)

func (s strategy) hasRing() bool { return s == keepUnpacked || s == keepConvolved }

// A tap is a source row, as bytes or as floats, and its weight in a destination row.
type tap struct {
	bytes  []byte
	floats rows.Row
	weight float32
}

func (f *filtering) needs(b Band, row func(y, z int)) {
	for z := range f.axes[2].Span(b.Z, 1) {
		for y := range f.axes[1].Span(b.Y, b.Height) {
			row(y, z)
		}
	}
}

// These keep a filter's scratch rows in the first-level cache.
const (
	window     = 768 // the source texels that are blended and convolved together
	pieceWidth = 448 // the texels of each source row that are unpacked together
)

// A filterRun is one strip's filtering.
type filterRun struct {
	*filtering
	*worker
	// step is the destination texels that go from the source to their format together.
	step         int
	wide, pieces rows.Row
	ring         ring
}

func (f *filtering) work(w *worker, b Band) error {
	x := f.axes[0]
	r := filterRun{filtering: f, worker: w, step: x.To}
	switch {
	case f.diffuser != nil:
	case f.strategy == keepConvolved, f.strategy == halveLight:
		r.step = min(chunk, x.To)
	case x.From > window:
		r.step = min(max(int(window*int64(x.To)/int64(x.From))&^(cpu.MaxLanes-1), cpu.MaxLanes), window, x.To)
	}
	convolved := r.step
	if f.strategy == keepConvolved {
		convolved = x.To
	}
	r.wide = w.rows(scratchWide, x.Room(convolved), 1)
	r.pieces = w.rows(scratchPieces, min(x.From, pieceWidth), resample.Batch)
	if f.strategy.hasRing() {
		r.ring = newRing(w, f)
	}

	finishing := w.rows(scratchChunk, r.step, 1)
	for y := b.Y; y < b.Y+b.Height; y++ {
		r.findTaps(y, b.Z)
		dst := f.out.from(y, b.Z)
		for at := 0; at < x.To; at += r.step {
			n, result := min(r.step, x.To-at), finishing
			if f.carry != nil {
				result = f.carry.floatRow(y, b.Z).From(at)
			}
			switch {
			case f.strategy == halveLight:
				f.fromLight.Halve(result, r.taps[0].bytes[8*at:], r.taps[len(r.taps)-1].bytes[8*at:], n)
			case f.strategy == keepConvolved || x.Identity():
				r.blend(result, at, n)
			default:
				x.Window(at, n).Convolve(result, r.wide, r.blend)
			}
			if f.carry == f.out {
				continue // the texels stay floats
			}
			if f.carry != nil && f.overwrites() {
				for c := range 4 {
					copy(finishing.Plane(c)[:n], result.Plane(c))
				}
				result = finishing
			}
			f.pack(dst, result, at, n, y, b.Z)
		}
		if err := w.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// findTaps lists the source rows of a destination row.
func (r *filterRun) findTaps(y, z int) {
	r.taps = r.taps[:0]
	for tz := range r.axes[2].Taps {
		fromZ, weightZ := r.axes[2].Tap(z, tz)
		for ty := range r.axes[1].Taps {
			fromY, weightY := r.axes[1].Tap(y, ty)
			// The first tap stays whatever its weight, to give the sum a start.
			if weightY*weightZ == 0 && len(r.taps) > 0 {
				continue
			}
			t := tap{bytes: r.in.from(fromY, fromZ), weight: weightY * weightZ}
			switch {
			case r.strategy == blendFloats:
				t.floats = r.in.floatRow(fromY, fromZ)
			case r.strategy.hasRing():
				t.floats = r.ringRow(t.bytes, fromY, fromZ)
			}
			r.taps = append(r.taps, t)
			if r.ring.tooSmall && len(r.taps) == len(r.ring.slots) {
				r.sumTaps()
			}
		}
	}
}

// sumTaps replaces the taps so far by their sum, so that the ring may drop them.
func (r *filterRun) sumTaps() {
	sum := r.rows(scratchSum, r.ring.width, 1)
	r.blend(sum, 0, r.ring.width)
	r.taps = append(r.taps[:0], tap{floats: sum, weight: 1})
}

// ringRow returns a source row as floats, convolved if that comes first.
func (r *filterRun) ringRow(src []byte, y, z int) rows.Row {
	row, held := r.ring.find(y, z)
	unpack := func(dst rows.Row, x, n int) {
		for at := 0; at < n; at += chunk {
			r.unpack(dst.From(at), src, x+at, min(chunk, n-at))
		}
	}
	switch x := r.axes[0]; {
	case held || r.ctx.Err() != nil:
	case r.strategy == keepConvolved:
		x.Window(0, x.To).Convolve(row, r.wide, unpack)
	default:
		unpack(row, 0, x.From)
	}
	return row
}

// blend sums n texels from x of each tap.
func (r *filterRun) blend(dst rows.Row, x, n int) {
	var (
		weights [resample.Batch]float32
		floats  [resample.Batch]rows.Row
		bytes   [resample.Batch][]byte
	)
	unpacks := r.strategy == unpackPieces
	if unpacks && n > pieceWidth {
		for at := 0; at < n; at += pieceWidth {
			r.blend(dst.From(at), x+at, min(pieceWidth, n-at))
		}
		return
	}
	for first := 0; first < len(r.taps); first += resample.Batch {
		// One row of a steep reduction may read the whole picture.
		if first%256 == 128 && r.ctx.Err() != nil {
			return
		}
		taps := r.taps[first:min(first+resample.Batch, len(r.taps))]
		for i := range taps {
			switch t := &taps[i]; {
			case r.strategy == blendBytes:
				bytes[i] = t.bytes[4*x:]
			case unpacks:
				floats[i] = r.pieces.From(4 * r.pieces.Pitch * i)
				r.unpack(floats[i], t.bytes, x, n)
			default:
				floats[i] = t.floats.From(x)
			}
			weights[i] = taps[i].weight
		}
		if r.strategy == blendBytes {
			resample.BlendBytes(dst, &bytes, r.toRGBA, weights[:len(taps)], first > 0, n)
		} else {
			resample.Blend(dst, &floats, weights[:len(taps)], first > 0, n)
		}
	}
}
