package vulkan

import (
	"sync"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
)

// A transferQueue fills new resources while the graphics queue draws. Each is then handed
// over, as "Queue Family Ownership Transfer" in the specification has it: one barrier releases
// it here, and its twin acquires it there, after this queue's fence or a semaphore has signalled.
type transferQueue struct {
	queue
	granularity vk.Extent3D // minImageTransferGranularity
}

// newTransferQueue returns nil if the handles have no queue but the graphics one.
func (d *Device) newTransferQueue(families []vk.QueueFamilyProperties) (*transferQueue, error) {
	h := &d.handles
	switch h.TransferQueue {
	case 0:
		return nil, nil
	case h.Queue: // Whoever else uses the handles must find one lock for one queue.
		h.TransferQueueFamily, h.TransferQueueLock = h.QueueFamily, h.QueueLock
		return nil, nil
	}
	const copies = vk.QueueGraphics | vk.QueueCompute | vk.QueueTransfer // The first two imply the third.
	if h.TransferQueueFamily >= uint32(len(families)) || families[h.TransferQueueFamily].QueueFlags&copies == 0 {
		return nil, gpu.ErrInvalidCall.Errorf("queue family %d cannot do transfers", h.TransferQueueFamily)
	}
	if h.TransferQueueLock == nil {
		h.TransferQueueLock = new(sync.Mutex)
	}
	t := &transferQueue{granularity: families[h.TransferQueueFamily].MinImageTransferGranularity}
	return t, t.start(d, h.TransferQueue, h.TransferQueueFamily, h.TransferQueueLock)
}

// takes reports whether the queue may copy a piece that spans its level's width.
func (t *transferQueue) takes(desc *gpu.TextureDesc, p *piece) bool {
	_, height, depth := desc.Size(p.level)
	// A granularity is in blocks, and zero allows only the whole level.
	fits := func(from, size, edge, step int) bool {
		if step == 0 {
			return size == edge
		}
		return from%step == 0 && (size%step == 0 || from+size == edge)
	}
	return fits(p.y, p.packed.Height, height, int(t.granularity.Height)*desc.Format.Info().BlockHeight) &&
		fits(p.z, p.packed.Depth, depth, int(t.granularity.Depth))
}

// ownership returns the barrier that releases an image, or that acquires it. Its layout stays.
func (t *transferQueue) ownership(m *image, srcAccess, dstAccess uint32) vk.ImageMemoryBarrier {
	b := m.barrier(m.layout, dstAccess)
	b.SrcAccessMask, b.SrcQueueFamilyIndex, b.DstQueueFamilyIndex = srcAccess, t.family, t.device.family
	return b
}

// release ends this queue's work on an image, and returns the batch that does so.
func (t *transferQueue) release(m *image) uint64 {
	b := t.batch()
	b.last.images = append(b.last.images, t.ownership(m, vk.AccessTransferWrite, 0))
	return t.serial
}

// acquire lets the graphics queue use an image that a batch has released.
func (t *transferQueue) acquire(m *image, released uint64) {
	b := t.device.batch()
	b.first.images, b.needs = append(b.first.images, t.ownership(m, 0, transferAccess)), max(b.needs, released)
	t.device.note(nil, &m.use)
}

// handOver is release and acquire for a range of a VkBuffer.
func (t *transferQueue) handOver(s *span, u *use) {
	barrier := *vk.BufferMemoryBarrier{
		SrcAccessMask: vk.AccessTransferWrite, SrcQueueFamilyIndex: t.family, DstQueueFamilyIndex: t.device.family,
		Buffer: s.block.buffer, Offset: s.offset, Size: s.size,
	}.Typed()
	from, to := t.batch(), t.device.batch()
	from.last.buffers = append(from.last.buffers, barrier)
	barrier.SrcAccessMask, barrier.DstAccessMask = 0, transferAccess
	to.first.buffers, to.needs = append(to.first.buffers, barrier), t.serial
	t.device.note(nil, u)
}

// outrunsTransfers submits what a batch of the graphics queue needs of the transfer
// queue, and reports whether that is still unfinished. It may drop the lock.
func (d *Device) outrunsTransfers(b *batch) (bool, error) {
	t := d.transfers
	if b.needs == 0 || b.needs <= t.done.batch {
		return false, nil
	}
	err := t.submitThrough(b.needs)
	if err == nil {
		err = t.poll()
	}
	return b.needs > t.done.batch, err
}

// signalTransfers has a semaphore signalled after all that is on the transfer queue. It makes
// the semaphore if there is none. The device's lock is not held.
func (d *Device) signalTransfers(semaphore *vk.Semaphore) error {
	if *semaphore == 0 {
		var made vk.Semaphore
		if err := d.vk.CreateSemaphore(d.handle, vk.SemaphoreCreateInfo{}.Typed(), &made).Err("vkCreateSemaphore"); err != nil {
			return err
		}
		*semaphore = made
	}
	return d.transfers.submitTo(vk.SubmitInfo{SignalSemaphoreCount: 1, SignalSemaphores: semaphore}.Typed(), 0)
}

// queues yields the transfer queue, if there is one, and then the graphics queue.
func (d *Device) queues(yield func(*queue) bool) {
	if d.transfers == nil || yield(&d.transfers.queue) {
		yield(&d.queue)
	}
}
