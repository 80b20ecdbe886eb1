package vulkan

import (
	"slices"

	"github.com/texkiln/texkiln/gpu"
)

// Memory outlives its resource while a batch of ours, or a frame of the caller's,
// may use it. These bound it, whether or not the caller flushes and ends frames.
const (
	// maxBatchBytes is what a batch may hold before it is submitted unasked.
	maxBatchBytes = 32 << 20
	// maxHeldBytes is what all batches may hold before new work waits for the oldest.
	maxHeldBytes = 128 << 20
	// maxFrameBytes is what may wait for EndFrame, beyond the most that was ever alive.
	// So a frame may release everything at once, and go on to make as much again.
	maxFrameBytes = 512 << 20
	// overhead stands for the records of one command or one span, ours and the driver's.
	overhead = 512
)

// garbage is what a released resource held.
type garbage struct {
	span  *span  // nil for an image that never got memory
	image *image // nil for a buffer
}

func (s *span) cost() uint64 { return s.size + overhead }

// A ledger counts the memory of the caller's resources.
type ledger struct {
	live, peak uint64
	waiting    uint64 // released or discarded in this frame, after its handle was taken
}

func (l *ledger) add(size uint64) {
	l.live += size + overhead
	l.peak = max(l.peak, l.live)
}

func (l *ledger) remove(size uint64) { l.live -= size + overhead }

// check refuses more memory to a caller who has forgotten EndFrame. None can be
// freed instead, because only the caller knows what its commands still use.
func (l *ledger) check() error {
	if l.waiting > l.peak+maxFrameBytes {
		return gpu.ErrOutOfMemory.Errorf(
			"%d MiB of released and discarded memory wait for EndFrame: call it after submitting the commands that use the handles", l.waiting>>20)
	}
	return nil
}

// discard frees what a resource held, as soon as nothing can be using it.
func (d *Device) discard(g garbage, u use) {
	if u.lent && !d.closed {
		d.lent = append(d.lent, g)
		d.ledger.waiting += g.span.cost()
		return
	}
	d.discardAfter(g, u.batch)
}

// discardAfter frees what a resource held, once a batch has finished.
func (q *queue) discardAfter(g garbage, serial uint64) {
	switch b := q.pending(serial); {
	case q.device.closed:
	case b != nil:
		b.garbage = append(b.garbage, g)
		q.hold(b, g.span.cost())
	default:
		q.device.destroy(g)
	}
}

// trash is what the driver is to destroy, when the device's lock is next dropped.
type trash struct {
	images []*image
	blocks []*block
}

func (t *trash) isEmpty() bool { return len(t.images)+len(t.blocks) == 0 }

func (d *Device) takeOut(t trash) {
	for _, m := range t.images {
		d.destroyImage(m)
	}
	for _, b := range t.blocks {
		d.destroyBlock(b)
	}
}

// destroy frees what nothing is using. An image that is never used again may outlive its memory.
func (d *Device) destroy(g garbage) {
	if g.image != nil {
		delete(d.images, g.image)
		d.trash.images = append(d.trash.images, g.image)
	}
	if g.span != nil {
		d.free(g.span)
	}
}

// hold counts bytes that stay in use until a batch has finished.
func (q *queue) hold(b *batch, n uint64) {
	b.held += n
	q.held += n
}

// throttle keeps the caller from running ahead of the GPU. It may drop the lock.
func (d *Device) throttle() error {
	for q := range d.queues {
		if err := q.submitIfFull(); err != nil {
			return err
		}
		for q.held > maxHeldBytes {
			if err := q.wait(q.done.batch + 1); err != nil {
				return err
			}
		}
	}
	return d.err
}

func (q *queue) hasGarbage() bool {
	has := func(b *batch) bool { return b != nil && len(b.garbage) > 0 }
	return has(q.open) || slices.ContainsFunc(q.inFlight, has)
}
