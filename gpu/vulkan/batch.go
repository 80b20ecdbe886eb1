package vulkan

import (
	"math"
	"slices"

	"github.com/texkiln/texkiln/internal/vk"
)

// A batch is one command buffer of uploads and copies. It begins and ends with a
// barrier, so on the queue it runs after the caller's earlier work and before the later.
type batch struct {
	commands vk.CommandBuffer
	fence    vk.Fence
	submit   *vk.SubmitInfo
	after    moment    // what is over once its fence signals
	garbage  []garbage // to free then
	held     uint64    // the bytes in its commands, and in the garbage that only it uses
	waiters  int
}

// A moment is the end of one of our batches and of one of the caller's frames.
type moment struct{ batch, frame uint64 }

func (d *Device) passed(m moment) bool { return m.batch <= d.done.batch && m.frame <= d.done.frame }

// A use is what the GPU has been asked to do with a resource.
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
)

const transferAccess = vk.AccessTransferRead | vk.AccessTransferWrite

// begin returns the open batch, starting one if there is none.
func (d *Device) begin() (*batch, error) {
	if err := d.submitIfFull(); err != nil {
		return nil, err
	}
	if d.open != nil || d.err != nil {
		return d.open, d.err
	}
	if err := d.poll(); err != nil {
		return nil, err
	}
	// A fence cannot be reset while another goroutine is still waiting on it.
	i := slices.IndexFunc(d.idleBatches, func(b *batch) bool { return b.waiters == 0 })
	if i < 0 {
		b, err := d.newBatch()
		if err != nil {
			return nil, err
		}
		i, d.idleBatches = len(d.idleBatches), append(d.idleBatches, b)
	}
	b := d.idleBatches[i]
	if err := d.check(d.vk.ResetFences(d.handle, 1, &b.fence), "vkResetFences"); err != nil {
		return nil, err
	}
	if err := d.check(d.vk.BeginCommandBuffer(b.commands, beginOnce), "vkBeginCommandBuffer"); err != nil {
		return nil, err
	}
	d.idleBatches, d.open, b.held = slices.Delete(d.idleBatches, i, i+1), b, 0
	d.barrier(vk.PipelineStageAllCommands)
	return b, nil
}

func (d *Device) newBatch() (*batch, error) {
	b := new(batch)
	info := vk.CommandBufferAllocateInfo{CommandPool: d.commandPool, CommandBufferCount: 1}
	if err := d.check(d.vk.AllocateCommandBuffers(d.handle, info.Typed(), &b.commands), "vkAllocateCommandBuffers"); err != nil {
		return nil, err
	}
	b.submit = vk.SubmitInfo{CommandBufferCount: 1, CommandBuffers: &b.commands}.Typed()
	return b, d.check(d.vk.CreateFence(d.handle, vk.FenceCreateInfo{}.Typed(), &b.fence), "vkCreateFence")
}

// commands returns the open command buffer, with everything before now in it.
func (d *Device) commands() vk.CommandBuffer {
	d.recordUploads()
	return d.open.commands
}

// barrier makes later transfers wait for the earlier work of some stages.
func (d *Device) barrier(stages uint32) {
	d.vk.CmdPipelineBarrier(d.commands(), stages, vk.PipelineStageTransfer, 0, 1, beforeTransfer, 0, nil, 0, nil)
	d.epoch++
}

// transfer prepares the open batch for a command that reads src and writes dst,
// either of which may be nil. Only a hazard costs a barrier.
func (d *Device) transfer(src, dst *use) {
	if src != nil && src.written == d.epoch || dst != nil && dst.touched == d.epoch {
		d.barrier(vk.PipelineStageTransfer)
	}
	d.note(src, dst)
}

// note is transfer for a command that is known to have no hazard.
func (d *Device) note(src, dst *use) {
	if src != nil {
		src.batch, src.touched = d.serial, d.epoch
	}
	if dst != nil {
		dst.batch, dst.touched, dst.written = d.serial, d.epoch, d.epoch
	}
	d.hold(d.open, overhead)
}

func (d *Device) submitIfFull() error {
	if d.open == nil || d.open.held < maxBatchBytes {
		return nil
	}
	return d.submit()
}

// submit hands the open batch, if there is one, to the GPU.
func (d *Device) submit() error {
	b := d.open
	if b == nil || d.err != nil {
		return d.err
	}
	commands := d.commands()
	d.restoreLayouts()
	d.vk.CmdPipelineBarrier(commands, vk.PipelineStageAllCommands, vk.PipelineStageAllCommands|vk.PipelineStageHost, 0, 1, afterTransfer, 0, nil, 0, nil)
	// Resources count on this batch, so if it fails, all later calls must too.
	if d.err = d.vk.EndCommandBuffer(commands).Err("vkEndCommandBuffer"); d.err != nil {
		return d.err
	}
	d.handles.QueueLock.Lock()
	d.err = d.vk.QueueSubmit(vk.Queue(d.handles.Queue), 1, b.submit, b.fence).Err("vkQueueSubmit")
	d.handles.QueueLock.Unlock()
	if d.err != nil {
		return d.err
	}
	// A fence signals only after everything that was submitted before it, by anyone.
	b.after = moment{d.serial, d.frame - 1}
	d.open, d.inFlight = nil, append(d.inFlight, b)
	d.serial++
	return nil
}

// poll notes the batches that have finished, and frees their garbage.
func (d *Device) poll() error {
	for len(d.inFlight) > 0 {
		b := d.inFlight[0]
		if r := d.vk.GetFenceStatus(d.handle, b.fence); r != vk.Success {
			return d.check(r, "vkGetFenceStatus")
		}
		for _, g := range b.garbage {
			d.destroy(g)
		}
		clear(b.garbage)
		d.done, d.held, b.garbage = b.after, d.held-b.held, b.garbage[:0]
		d.inFlight, d.idleBatches = slices.Delete(d.inFlight, 0, 1), append(d.idleBatches, b)
	}
	return nil
}

// pending returns the first batch from a serial on that has not finished, or nil.
func (d *Device) pending(serial uint64) *batch {
	if serial <= d.done.batch {
		return nil
	}
	if i := serial - d.done.batch - 1; i < uint64(len(d.inFlight)) {
		return d.inFlight[i]
	}
	return d.open
}

// wait returns once every batch up to a serial has finished. It drops the lock meanwhile.
func (d *Device) wait(serial uint64) error {
	if serial == d.serial {
		if err := d.submit(); err != nil {
			return err
		}
	}
	b := d.pending(min(serial, d.serial-1))
	if b == nil || d.err != nil {
		return d.err
	}
	var r vk.Result
	b.waiters++
	err := d.unlocked(func() { r = d.vk.WaitForFences(d.handle, 1, &b.fence, 1, math.MaxUint64) })
	b.waiters--
	if err != nil {
		return err
	}
	if err := d.check(r, "vkWaitForFences"); err != nil {
		return err
	}
	return d.poll()
}
