package vulkan

import "slices"

// spares are the spans that DISCARD has replaced, in a ring that is oldest at next.
// A buffer reuses its own, which need no clearing.
type spares struct {
	ring []spare
	next int
}

type spare struct {
	span  *span // nil in a place that is still empty
	until moment
	frame uint64 // in which it was replaced
}

const (
	// maxUnlentSpares bounds the ring of a buffer that only our own copies read.
	maxUnlentSpares = 4
	// A spare is freed once it has gone unused for this many frames, or up to twice that.
	spareFrames = 16
)

// rename gives the buffer a span that the GPU is not using, without waiting.
func (b *buffer) rename() error {
	d, s := b.device, &b.spares
	if b.idle() {
		return nil
	}
	if b.use.lent {
		if err := d.ledger.check(); err != nil {
			return err
		}
	}
	if len(s.ring) > 0 && !b.hasSpare() {
		if err := d.poll(); err != nil {
			return err
		}
	}
	switch has := b.hasSpare(); {
	case !has && !b.use.lent && len(s.ring) >= maxUnlentSpares:
		return b.replace()
	case !has || s.ring[s.next].span == nil:
		if err := b.addSpare(); err != nil {
			return err
		}
	}
	old := spare{b.span, moment{batch: b.use.batch}, d.frame}
	if b.use.lent {
		old.until.frame = d.frame
		d.ledger.waiting += old.span.cost()
	}
	b.span, s.ring[s.next] = s.ring[s.next].span, old
	b.use, s.next = use{}, (s.next+1)%len(s.ring)
	return nil
}

// addSpare puts a new span at the front of the ring. The ring may be trimmed while that is allocated.
func (b *buffer) addSpare() error {
	d, s := b.device, &b.spares
	fresh, err := d.allocateCleared(b.memory, uint64(b.size))
	if err != nil {
		return err
	}
	if len(s.ring) == 0 || s.ring[s.next].span != nil {
		// Empty places are added several at once, so that growth takes linear time.
		s.ring = slices.Insert(s.ring, s.next, make([]spare, len(s.ring)/4+1)...)
		d.renamed[b] = struct{}{}
	}
	s.ring[s.next].span = fresh
	return nil
}

func (b *buffer) hasSpare() bool {
	s := &b.spares
	return len(s.ring) > 0 && b.device.passed(s.ring[s.next].until)
}

// replace is rename that does not keep the old span.
func (b *buffer) replace() error {
	s, err := b.device.allocateCleared(b.memory, uint64(b.size))
	if err != nil {
		return err
	}
	b.device.discard(garbage{span: b.span}, b.use)
	b.span, b.use = s, use{}
	return nil
}

// trimSpares frees the spares from before a frame that the GPU has finished with.
func (d *Device) trimSpares(frame uint64) {
	for b := range d.renamed {
		s := &b.spares
		stale := func(r spare) bool { return r.span != nil && r.frame < frame && d.passed(r.until) }
		if !slices.ContainsFunc(s.ring, stale) {
			continue
		}
		var kept []spare
		for _, r := range slices.Concat(s.ring[s.next:], s.ring[:s.next]) {
			if stale(r) {
				d.free(r.span)
			} else if r.span != nil {
				kept = append(kept, r)
			}
		}
		if *s = (spares{ring: kept}); kept == nil {
			delete(d.renamed, b)
		}
	}
}

// releaseSpares frees all of a buffer's spares, as soon as nothing can be using them.
func (b *buffer) releaseSpares() {
	d := b.device
	if b.spares.ring == nil {
		return
	}
	for _, r := range b.spares.ring {
		switch {
		case r.span == nil:
		case r.until.frame == d.frame:
			d.lent = append(d.lent, garbage{span: r.span}) // rename has counted it.
		case d.passed(r.until):
			d.discard(garbage{span: r.span}, use{})
		default:
			// Its frame is over, so it ended in a batch that has been submitted.
			d.discard(garbage{span: r.span}, use{batch: max(r.until.batch, d.serial-1)})
		}
	}
	b.spares = spares{}
	delete(d.renamed, b)
}
