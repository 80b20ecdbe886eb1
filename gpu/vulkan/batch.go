package vulkan

import (
	"unsafe"

	"github.com/texkiln/texkiln/internal/vk"
)

// A batch is one command buffer of uploads and copies. Until it is submitted it is only a
// list, so adding to it needs no call of the driver. On the graphics queue it begins and ends
// with a full barrier, so it runs after the caller's earlier work and before the later.
type batch struct {
	first, last barriers
	commands    []command
	copies      bufferCopies // those at the end, held back to go in one command

	needs   uint64    // the batch of the transfer queue that it must follow, or zero
	after   moment    // what is over once its fence signals
	garbage []garbage // to free then
	held    uint64    // the bytes in its commands, and in the garbage that only it uses
	waiters int

	buffer      vk.CommandBuffer
	fence       vk.Fence
	transferred vk.Semaphore
}

// A command is recorded without the device's lock, so it must use only what never changes.
type command func(vk.CommandBuffer)

type barriers struct {
	buffers []vk.BufferMemoryBarrier
	images  []vk.ImageMemoryBarrier
}

type bufferCopies struct {
	device   *Device
	src, dst vk.Buffer
	regions  []vk.BufferCopy
}

// A use is what the graphics queue has been asked to do with a resource.
type use struct {
	batch            uint64 // the last to touch it
	touched, written uint64 // epochs
	lent             bool   // the caller has its handle, so may be using it at any time
}

// These never change. They are here so that recording does not allocate.
var (
	beginOnce      = vk.CommandBufferBeginInfo{Flags: vk.CommandBufferUsageOneTimeSubmit}.Typed()
	beforeTransfer = vk.MemoryBarrier{SrcAccessMask: vk.AccessMemoryWrite, DstAccessMask: transferAccess}.Typed()
	afterTransfer  = vk.MemoryBarrier{
		SrcAccessMask: vk.AccessMemoryWrite, DstAccessMask: vk.AccessMemoryRead | vk.AccessMemoryWrite | vk.AccessHostRead | vk.AccessHostWrite,
	}.Typed()
	allCommands = uint32(vk.PipelineStageAllCommands)
)

const transferAccess = vk.AccessTransferRead | vk.AccessTransferWrite

// record adds a command to the open batch.
func (q *queue) record(c command) {
	b := q.batch()
	b.endCopies()
	b.commands = append(b.commands, c)
	q.hold(b, overhead)
}

// recordCopy adds a copy between two VkBuffers, as part of the one before if it can.
func (q *queue) recordCopy(src, dst vk.Buffer, region vk.BufferCopy) {
	b := q.batch()
	held := &b.copies
	if held.src != src || held.dst != dst {
		b.endCopies()
		held.device, held.src, held.dst = q.device, src, dst
	}
	if n := len(held.regions); n > 0 && follows(held.regions[n-1], region) {
		held.regions[n-1].Size += region.Size
	} else {
		held.regions = append(held.regions, region)
	}
	q.hold(b, overhead)
}

func follows(a, b vk.BufferCopy) bool {
	return a.SrcOffset+a.Size == b.SrcOffset && a.DstOffset+a.Size == b.DstOffset
}

func (b *batch) endCopies() {
	if c := b.copies; len(c.regions) > 0 {
		b.copies.regions = nil
		b.commands = append(b.commands, func(buffer vk.CommandBuffer) {
			c.device.vk.CmdCopyBuffer(buffer, c.src, c.dst, uint32(len(c.regions)), &c.regions[0])
		})
	}
}

// transfer prepares the graphics queue's open batch for a command that reads src and
// writes dst, either of which may be nil. Only a hazard costs a barrier.
func (d *Device) transfer(src, dst *use) {
	if d.batch(); src != nil && src.written == d.epoch || dst != nil && dst.touched == d.epoch {
		d.barrier(vk.PipelineStageTransfer)
	}
	d.note(src, dst)
}

// barrier makes later transfers wait for the earlier work of some stages.
func (d *Device) barrier(stages uint32) {
	d.record(func(c vk.CommandBuffer) {
		d.vk.CmdPipelineBarrier(c, stages, vk.PipelineStageTransfer, 0, 1, beforeTransfer, 0, nil, 0, nil)
	})
	d.epoch++
}

// note is transfer for a command that is known to have no hazard.
func (d *Device) note(src, dst *use) {
	d.batch()
	if src != nil {
		src.batch, src.touched = d.serial, d.epoch
	}
	if dst != nil {
		dst.batch, dst.touched, dst.written = d.serial, d.epoch, d.epoch
	}
}

// send records the batch and submits it, if it is early behind a semaphore that the transfer queue
// signals. The device's lock is not held, but no other goroutine is submitting to this queue.
func (b *batch) send(q *queue, early bool) error {
	d := q.device
	if err := b.prepare(q); err != nil {
		return err
	}
	before, after, lastStages := beforeTransfer, afterTransfer, uint32(vk.PipelineStageAllCommands|vk.PipelineStageHost)
	if !q.isGraphics() { // where nothing is written twice, or read
		before, after, lastStages = nil, nil, vk.PipelineStageAllCommands
	}
	b.first.record(d, b.buffer, vk.PipelineStageTransfer, before)
	for _, c := range b.commands {
		c(b.buffer)
	}
	b.last.record(d, b.buffer, lastStages, after)
	if err := d.vk.EndCommandBuffer(b.buffer).Err("vkEndCommandBuffer"); err != nil {
		return err
	}
	info := vk.SubmitInfo{CommandBufferCount: 1, CommandBuffers: &b.buffer}.Typed()
	if early {
		if err := d.signalTransfers(&b.transferred); err != nil {
			return err
		}
		info.WaitSemaphoreCount, info.WaitSemaphores, info.WaitDstStageMask = 1, &b.transferred, &allCommands
	}
	return q.submitTo(info, b.fence)
}

// prepare begins the batch's command buffer, with a fence that has not signalled.
func (b *batch) prepare(q *queue) error {
	d := q.device
	if b.buffer == 0 {
		info := vk.CommandBufferAllocateInfo{CommandPool: q.commandPool, CommandBufferCount: 1}
		if err := d.vk.AllocateCommandBuffers(d.handle, info.Typed(), &b.buffer).Err("vkAllocateCommandBuffers"); err != nil {
			return err
		}
		var fence vk.Fence // A failed call may leave anything in it.
		if err := d.vk.CreateFence(d.handle, vk.FenceCreateInfo{}.Typed(), &fence).Err("vkCreateFence"); err != nil {
			return err
		}
		b.fence = fence
	} else if err := d.vk.ResetFences(d.handle, 1, &b.fence).Err("vkResetFences"); err != nil {
		return err
	}
	return d.vk.BeginCommandBuffer(b.buffer, beginOnce).Err("vkBeginCommandBuffer")
}

// record makes some stages wait for all earlier commands, if there is any barrier. memory may be nil.
func (s *barriers) record(d *Device, c vk.CommandBuffer, stages uint32, memory *vk.MemoryBarrier) {
	var memories uint32
	if memory != nil {
		memories = 1
	} else if len(s.buffers)+len(s.images) == 0 {
		return
	}
	d.vk.CmdPipelineBarrier(c, vk.PipelineStageAllCommands, stages, 0, memories, memory,
		uint32(len(s.buffers)), unsafe.SliceData(s.buffers), uint32(len(s.images)), unsafe.SliceData(s.images))
}

// reset empties a batch that has finished.
func (b *batch) reset() {
	clear(b.commands)
	clear(b.garbage)
	b.commands, b.garbage, b.needs, b.held = b.commands[:0], b.garbage[:0], 0, 0
	b.first = barriers{b.first.buffers[:0], b.first.images[:0]}
	b.last = barriers{b.last.buffers[:0], b.last.images[:0]}
}
