package vulkan

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/texkiln/texkiln/internal/vk"
)

// A queue is a VkQueue and our batches on it. The device's lock guards it, and each
// of its methods but batch may drop that lock.
type queue struct {
	device *Device
	native vk.Queue
	family uint32
	lock   sync.Locker

	open        *batch   // the batch that is being added to, or nil
	inFlight    []*batch // oldest first; the last may be on its way to the driver
	idleBatches []*batch
	serial      uint64 // of the open batch, or of the next
	submitted   uint64 // the last batch that the driver has
	done        moment // what the GPU is known to have finished
	held        uint64 // by the open batch and those in flight

	commandPool vk.CommandPool // for whoever is submitting
}

// start makes the queue ready for use.
func (q *queue) start(d *Device, native uintptr, family uint32, lock sync.Locker) error {
	*q = queue{device: d, native: vk.Queue(native), family: family, lock: lock, serial: 1}
	info := vk.CommandPoolCreateInfo{Flags: vk.CommandPoolCreateTransient | vk.CommandPoolCreateResetCommandBuffer, QueueFamilyIndex: family}
	return d.vk.CreateCommandPool(d.handle, info.Typed(), &q.commandPool).Err("vkCreateCommandPool")
}

// A moment is the end of one of our batches and of one of the caller's frames.
type moment struct{ batch, frame uint64 }

func (q *queue) passed(m moment) bool { return m.batch <= q.done.batch && m.frame <= q.done.frame }

func (q *queue) isGraphics() bool { return q == &q.device.queue }

// batch returns the open batch, starting one if there is none.
func (q *queue) batch() *batch {
	if q.open != nil {
		return q.open
	}
	// A fence cannot be reset while another goroutine is still asking about it.
	if i := slices.IndexFunc(q.idleBatches, func(b *batch) bool { return b.waiters == 0 }); i >= 0 {
		q.open = q.idleBatches[i]
		q.idleBatches = slices.Delete(q.idleBatches, i, i+1)
	} else {
		q.open = new(batch)
	}
	if q.isGraphics() {
		q.device.epoch++ // for the barrier that it begins with
	}
	return q.open
}

// begin is batch, after submitting one that is full. It fails if the device no longer works.
func (q *queue) begin() (*batch, error) {
	if err := q.submitIfFull(); err != nil {
		return nil, err
	}
	return q.batch(), nil
}

func (q *queue) submitIfFull() error {
	if q.open == nil || q.open.held < maxBatchBytes {
		return q.device.err
	}
	return cmp.Or(q.submit(), q.poll())
}

func (q *queue) isSubmitting() bool { return q.submitted+1 < q.serial }

// submit returns once the driver has everything that has been added so far.
func (q *queue) submit() error { return q.submitThrough(q.serial) }

// kick is submit for a load, which leaves the work to a later call if another goroutine is submitting.
func (q *queue) kick() error {
	if q.isSubmitting() {
		return q.device.err
	}
	return q.submit()
}

// submitThrough returns once the driver has every batch up to a serial.
func (q *queue) submitThrough(serial uint64) error {
	d := q.device
	if q.open == nil {
		serial = min(serial, q.serial-1)
	}
	for d.err == nil && q.submitted < serial {
		if q.isSubmitting() {
			d.changed.Wait()
		} else if err := q.submitOpen(); err != nil && d.err == nil {
			d.err = err // Resources count on this batch, so all later calls must fail too.
			d.changed.Broadcast()
		}
	}
	return d.err
}

// submitOpen records and submits the open batch. Other goroutines fill the next one meanwhile.
func (q *queue) submitOpen() error {
	d, b := q.device, q.open
	b.endCopies()
	if q.isGraphics() {
		d.restoreLayouts(b)
	}
	// A fence signals only after everything that was submitted before it, by anyone.
	b.after = moment{q.serial, d.frame - 1}
	q.open, q.inFlight = nil, append(q.inFlight, b)
	q.serial++

	early, err := d.outrunsTransfers(b)
	if err != nil {
		return err
	}
	if err = d.call(func() error { return b.send(q, early) }); err == nil {
		q.submitted++
	}
	return err
}

// poll notes the batches that have finished, and frees their garbage.
func (q *queue) poll() error {
	d := q.device
	for d.err == nil && q.done.batch < q.submitted {
		finished, err := q.ask(q.inFlight[0], "vkGetFenceStatus", func(b *batch) vk.Result { return d.vk.GetFenceStatus(d.handle, b.fence) })
		if !finished {
			return err
		}
	}
	return d.err
}

// wait returns once every batch up to a serial has finished.
func (q *queue) wait(serial uint64) error {
	d := q.device
	if err := q.submitThrough(serial); err != nil {
		return err
	}
	if serial = min(serial, q.submitted); serial <= q.done.batch {
		return nil
	}
	_, err := q.ask(q.pending(serial), "vkWaitForFences", func(b *batch) vk.Result {
		return d.vk.WaitForFences(d.handle, 1, &b.fence, 1, math.MaxUint64)
	})
	return err
}

// ask puts a question about a batch's fence. If that has signalled, it and the batches before it are retired.
func (q *queue) ask(b *batch, command string, question func(*batch) vk.Result) (finished bool, err error) {
	d, serial := q.device, b.after.batch
	b.waiters++
	err = d.call(func() error {
		r := question(b)
		finished = r == vk.Success
		return r.Err(command)
	})
	b.waiters--
	if err != nil || !finished {
		return false, err
	}
	for q.done.batch < serial {
		first := q.inFlight[0]
		for _, g := range first.garbage {
			d.destroy(g)
		}
		q.done, q.held = first.after, q.held-first.held
		first.reset()
		q.inFlight, q.idleBatches = slices.Delete(q.inFlight, 0, 1), append(q.idleBatches, first)
	}
	return true, nil
}

// pending returns the first batch from a serial on that has not finished, or nil.
func (q *queue) pending(serial uint64) *batch {
	if serial <= q.done.batch {
		return nil
	}
	if i := serial - q.done.batch - 1; i < uint64(len(q.inFlight)) {
		return q.inFlight[i]
	}
	return q.open
}

// submitTo calls vkQueueSubmit. The device's lock is not held.
func (q *queue) submitTo(info *vk.SubmitInfo, fence vk.Fence) error {
	q.lock.Lock()
	defer q.lock.Unlock()
	return q.device.vk.QueueSubmit(q.native, 1, info, fence).Err("vkQueueSubmit")
}

func (q *queue) waitIdle() error {
	q.lock.Lock()
	defer q.lock.Unlock()
	return q.device.vk.QueueWaitIdle(q.native).Err("vkQueueWaitIdle")
}

// destroyBatches is for Close.
func (q *queue) destroyBatches() {
	d := q.device
	for _, b := range append(append(q.idleBatches, q.inFlight...), q.open) {
		if b != nil {
			d.vk.DestroyFence(d.handle, b.fence)
			d.vk.DestroySemaphore(d.handle, b.transferred)
		}
	}
	d.vk.DestroyCommandPool(d.handle, q.commandPool)
}
