package vulkan

import (
	"bytes"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/internal/vk/vktest"
	"github.com/texkiln/texkiln/pixel"
)

// A copyEngine imitates a transfer queue of another family, on the one queue that there is. It
// runs nothing until someone waits for that, so work which does not wait finds no bytes. And it
// checks the specification's rules for such a queue, which the validation layer cannot see here.
type copyEngine struct {
	t      testing.TB
	device *Device
	driver vk.Commands
	step   uint32 // the granularity, in blocks

	mu       sync.Mutex
	images   map[vk.Image]vk.ImageCreateInfo
	shared   map[vk.Buffer]bool
	ours     map[vk.CommandBuffer]bool
	pool     vk.CommandPool
	events   map[vk.CommandBuffer][]event
	owners   map[resource]state
	backlog  []submission
	copies   int // that this queue has made
	stalls   int // the graphics queue's waits for it
	acquired int
}

const (
	engineQueue  = 0xC0DE
	engineFamily = 7
)

// A resource is an image, or a range of a buffer that starts at an offset.
type resource struct{ handle, offset uint64 }

type state int

const (
	onGraphics state = iota
	onEngine
	released
)

type event struct {
	resource
	from, to state // which it needs and leaves
	anyFrom  bool  // its contents are discarded
}

type submission struct {
	commands  vk.CommandBuffer // or else
	semaphore vk.Semaphore
	fence     vk.Fence
}

// imitateTransferQueue gives a device that has no transfer queue an imitated one, and otherwise returns nil.
func imitateTransferQueue(t testing.TB, d *Device, granularity uint32) *copyEngine {
	if d.transfers != nil {
		return nil
	}
	e := &copyEngine{
		t: t, device: d, driver: *d.vk, step: granularity, images: map[vk.Image]vk.ImageCreateInfo{}, shared: map[vk.Buffer]bool{},
		ours: map[vk.CommandBuffer]bool{}, events: map[vk.CommandBuffer][]event{}, owners: map[resource]state{},
	}
	e.hookObjects()
	e.hookCommands()
	e.hookQueues()
	families := make([]vk.QueueFamilyProperties, engineFamily+1)
	families[engineFamily] = vk.QueueFamilyProperties{QueueFlags: vk.QueueTransfer, MinImageTransferGranularity: vk.Extent3D{Width: granularity, Height: granularity, Depth: granularity}}
	d.handles.TransferQueue, d.handles.TransferQueueFamily = engineQueue, engineFamily
	var err error
	d.transfers, err = d.newTransferQueue(families)
	must(t, err)
	return e
}

func (e *copyEngine) lock() (unlock func()) {
	e.mu.Lock()
	return e.mu.Unlock
}

func (e *copyEngine) hookObjects() {
	c, driver := e.device.vk, &e.driver
	c.CreateCommandPool = func(device vk.Device, info *vk.CommandPoolCreateInfo, pool *vk.CommandPool) vk.Result {
		if info.QueueFamilyIndex == engineFamily {
			info.QueueFamilyIndex = e.device.family
			defer func() { e.pool = *pool }()
		}
		return driver.CreateCommandPool(device, info, pool)
	}
	c.AllocateCommandBuffers = func(device vk.Device, info *vk.CommandBufferAllocateInfo, buffer *vk.CommandBuffer) vk.Result {
		defer e.lock()()
		r := driver.AllocateCommandBuffers(device, info, buffer)
		e.ours[*buffer] = info.CommandPool == e.pool
		return r
	}
	c.CreateBuffer = func(device vk.Device, info *vk.BufferCreateInfo, buffer *vk.Buffer) vk.Result {
		defer e.lock()()
		shared := info.SharingMode == vk.SharingModeConcurrent &&
			slices.Equal(unsafe.Slice(info.QueueFamilyIndices, info.QueueFamilyIndexCount), []uint32{e.device.family, engineFamily})
		info.SharingMode = 0
		r := driver.CreateBuffer(device, info, buffer)
		e.shared[*buffer] = shared
		return r
	}
	c.CreateImage = func(device vk.Device, info *vk.ImageCreateInfo, image *vk.Image) vk.Result {
		defer e.lock()()
		r := driver.CreateImage(device, info, image)
		e.images[*image] = *info
		return r
	}
}

func (e *copyEngine) hookCommands() {
	c, driver := e.device.vk, &e.driver
	c.CmdPipelineBarrier = func(commands vk.CommandBuffer, src, dst, flags, memories uint32, memory *vk.MemoryBarrier,
		bufferCount uint32, firstBuffer *vk.BufferMemoryBarrier, imageCount uint32, firstImage *vk.ImageMemoryBarrier) {
		defer e.lock()()
		buffers, images := slices.Clone(unsafe.Slice(firstBuffer, bufferCount)), slices.Clone(unsafe.Slice(firstImage, imageCount))
		for i := range buffers {
			b := &buffers[i]
			e.barrier(commands, resource{uint64(b.Buffer), b.Offset}, &b.SrcQueueFamilyIndex, &b.DstQueueFamilyIndex, true)
		}
		for i := range images {
			b := &images[i]
			if b.SrcQueueFamilyIndex != b.DstQueueFamilyIndex && b.OldLayout != b.NewLayout {
				e.t.Error("a change of layout would be made twice here, so it is not imitated")
			}
			e.barrier(commands, resource{handle: uint64(b.Image)}, &b.SrcQueueFamilyIndex, &b.DstQueueFamilyIndex, b.OldLayout == vk.ImageLayoutUndefined)
		}
		driver.CmdPipelineBarrier(commands, src, dst, flags, memories, memory, bufferCount, unsafe.SliceData(buffers), imageCount, unsafe.SliceData(images))
	}
	c.CmdCopyBufferToImage = func(commands vk.CommandBuffer, src vk.Buffer, dst vk.Image, layout, n uint32, regions *vk.BufferImageCopy) {
		defer e.lock()()
		here := e.copyOn(commands, src)
		e.events[commands] = append(e.events[commands], event{resource: resource{handle: uint64(dst)}, from: here, to: here})
		for _, r := range unsafe.Slice(regions, n) {
			if here == onEngine && !e.allows(e.images[dst], r) {
				e.t.Errorf("the transfer queue cannot copy %+v", r)
			}
		}
		driver.CmdCopyBufferToImage(commands, src, dst, layout, n, regions)
	}
	c.CmdCopyBuffer = func(commands vk.CommandBuffer, src, dst vk.Buffer, n uint32, regions *vk.BufferCopy) {
		defer e.lock()()
		e.copyOn(commands, src)
		driver.CmdCopyBuffer(commands, src, dst, n, regions)
	}
}

func (e *copyEngine) copyOn(commands vk.CommandBuffer, src vk.Buffer) state {
	if !e.ours[commands] {
		return onGraphics
	}
	if e.copies++; !e.shared[src] {
		e.t.Error("the transfer queue reads a buffer that belongs to the other family")
	}
	return onEngine
}

// barrier notes what a barrier does, and makes it one that the only real family can take.
func (e *copyEngine) barrier(commands vk.CommandBuffer, r resource, src, dst *uint32, discards bool) {
	ev := event{resource: r, anyFrom: discards}
	switch ours := e.ours[commands]; {
	case *src == *dst && ours:
		ev.from, ev.to = onEngine, onEngine
	case *src == *dst:
	case *src != engineFamily || *dst != e.device.family:
		e.t.Errorf("a barrier from family %d to %d", *src, *dst)
	case ours:
		ev.from, ev.to = onEngine, released
	default:
		ev.from, ev.anyFrom = released, false
	}
	e.events[commands] = append(e.events[commands], ev)
	*src, *dst = vk.QueueFamilyIgnored, vk.QueueFamilyIgnored
}

// allows applies the rules of minImageTransferGranularity, and that against depths.
func (e *copyEngine) allows(info vk.ImageCreateInfo, r vk.BufferImageCopy) bool {
	block := pixel.FromVulkan(info.Format).Info()
	fits := func(from int32, size, top uint32, texels int) bool {
		edge, step := max(top>>r.ImageSubresource.MipLevel, 1), e.step*uint32(texels)
		return from == 0 && size == edge || step != 0 && uint32(from)%step == 0 && (size%step == 0 || uint32(from)+size == edge)
	}
	return r.ImageSubresource.AspectMask == vk.ImageAspectColor && r.BufferOffset%4 == 0 && fits(r.ImageOffset.X, r.ImageExtent.Width, info.Extent.Width, block.BlockWidth) &&
		fits(r.ImageOffset.Y, r.ImageExtent.Height, info.Extent.Height, block.BlockHeight) && fits(r.ImageOffset.Z, r.ImageExtent.Depth, info.Extent.Depth, 1)
}

func (e *copyEngine) hookQueues() {
	c, driver, graphics := e.device.vk, &e.driver, e.device.native
	c.QueueSubmit = func(queue vk.Queue, n uint32, info *vk.SubmitInfo, fence vk.Fence) vk.Result {
		defer e.lock()()
		if info.CommandBufferCount > 0 && e.ours[*info.CommandBuffers] != (queue == engineQueue) {
			e.t.Error("commands are submitted to another family than their pool's")
		}
		switch {
		case queue == engineQueue && info.CommandBufferCount > 0:
			e.backlog = append(e.backlog, submission{commands: *info.CommandBuffers, fence: fence})
			return vk.Success
		case queue == engineQueue:
			e.backlog = append(e.backlog, submission{semaphore: *info.SignalSemaphores})
			return vk.Success
		case info.WaitSemaphoreCount > 0:
			e.stalls++
			e.runThrough(slices.IndexFunc(e.backlog, func(s submission) bool { return s.semaphore == *info.WaitSemaphores }))
		}
		e.check(*info.CommandBuffers)
		return driver.QueueSubmit(queue, n, info, fence)
	}
	c.WaitForFences = func(device vk.Device, n uint32, fence *vk.Fence, all uint32, timeout uint64) vk.Result {
		unlock := e.lock()
		e.runThrough(slices.IndexFunc(e.backlog, func(s submission) bool { return s.fence == *fence }))
		unlock()
		return driver.WaitForFences(device, n, fence, all, timeout)
	}
	c.GetFenceStatus = func(device vk.Device, fence vk.Fence) vk.Result {
		defer e.lock()()
		return driver.GetFenceStatus(device, fence)
	}
	c.QueueWaitIdle = func(vk.Queue) vk.Result {
		defer e.lock()()
		e.runThrough(len(e.backlog) - 1)
		return driver.QueueWaitIdle(graphics)
	}
}

// runThrough runs the backlog up to an index, which may be -1.
func (e *copyEngine) runThrough(last int) {
	for _, s := range e.backlog[:last+1] {
		info := vk.SubmitInfo{SignalSemaphoreCount: 1, SignalSemaphores: &s.semaphore}
		if s.commands != 0 {
			e.check(s.commands)
			info = vk.SubmitInfo{CommandBufferCount: 1, CommandBuffers: &s.commands}
		}
		if err := e.driver.QueueSubmit(e.device.native, 1, info.Typed(), s.fence).Err("the imitation"); err != nil {
			e.t.Error(err)
		}
	}
	e.backlog = e.backlog[last+1:]
}

// check follows ownership through commands that are about to run.
func (e *copyEngine) check(commands vk.CommandBuffer) {
	for _, ev := range e.events[commands] {
		if is := e.owners[ev.resource]; is != ev.from && !ev.anyFrom {
			e.t.Errorf("%+v is in state %d, but a command needs %d", ev.resource, is, ev.from)
		}
		if e.owners[ev.resource] = ev.to; ev.from == released {
			e.acquired++
		}
	}
	delete(e.events, commands)
}

// openWithEngine returns a device that has an imitated transfer queue, even if the adapter has a real one.
func openWithEngine(t *testing.T, granularity uint32) (*Device, *copyEngine) {
	d := openWith(t, Options{Validation: vktest.Validation(t), NoTransferQueue: true})
	imitateDiscrete(t, d)
	return d, imitateTransferQueue(t, d, granularity)
}

func begin(t *testing.T, d *Device, desc gpu.TextureDesc) gpu.Upload {
	t.Helper()
	up, err := d.BeginTexture(desc)
	must(t, err)
	return up
}

func TestATextureIsDrawnAfterItsTransfer(t *testing.T) {
	d, engine := openWithEngine(t, 1)
	s, desc := newSampler(t, d), flat(pixel.RGBA8, 64, 64)
	for seed, waits := range []bool{false, true} {
		want := desc.Layout(0)
		want.Pix = noise(byte(seed), int(desc.Bytes()))
		up := begin(t, d, desc)
		if must(t, up.Fill(0, desc.Bytes(), bytes.NewReader(want.Pix))); waits {
			must(t, up.Wait())
		}
		tex, err := up.Finish()
		must(t, err)
		wantSamples(t, s.sample(t, tex, 0), want, 0, within(1e-6))
		// Only the texture that was not waited for holds the graphics queue up.
		if engine.copies != seed+1 || engine.acquired != seed+1 || engine.stalls != 1 {
			t.Errorf("%d copies, %d acquisitions and %d stalls", engine.copies, engine.acquired, engine.stalls)
		}
	}
}

func TestAFrameDoesNotWaitForUnfinishedUploads(t *testing.T) {
	d, engine := openWithEngine(t, 1)
	desc := flat(pixel.RGBA8, 2048, 1024)
	unfinished, cancelled := begin(t, d, desc), begin(t, d, desc)
	must(t, unfinished.Fill(0, desc.Bytes(), gpu.Zeros{}))
	must(t, cancelled.Fill(0, desc.Bytes(), gpu.Zeros{}))
	cancelled.Cancel()
	must(t, d.EndFrame())
	if finish(t, d); engine.stalls != 0 || len(engine.backlog) == 0 {
		t.Errorf("%d stalls, with %d transfers left", engine.stalls, len(engine.backlog))
	}
}

func TestWhatTheTransferQueueCannotCopyGoesToGraphics(t *testing.T) {
	for _, granularity := range []uint32{0, 1, 16} {
		d, engine := openWithEngine(t, granularity)
		desc := flat(pixel.BC1, 64, 160)
		desc.Levels = 2
		want, row := noise(1, int(desc.Bytes())), int64(desc.Layout(0).Pitch)
		up := begin(t, d, desc)
		for rows := range slices.Chunk([]int64{40, 10, 0, 16, 32, 8, 16, 3, 19, 13}, 2) { // the second level, and then parts of the first
			must(t, up.Fill(rows[0]*row, rows[1]*row, bytes.NewReader(want)))
		}
		tex, err := up.Finish()
		must(t, err)
		wantTexels(t, "a texture from both queues", tex, want)
		if copies := map[uint32]int{0: 1, 1: 5, 16: 3}[granularity]; engine.copies != copies {
			t.Errorf("with granularity %d the transfer queue made %d copies, want %d", granularity, engine.copies, copies)
		}
	}
}

func TestALargeBufferIsFilledByTheTransferQueue(t *testing.T) {
	d, engine := openWithEngine(t, 1)
	d.loading.most = 2
	want := noise(1, 10*mib+4)
	b := newBuffer(t, d, d3d11.BufferDesc{ByteWidth: uint32(len(want)), BindFlags: d3d11.BindVertexBuffer}, want)
	copy(want[100:], "later")
	must(t, b.Resource().Write(100, []byte("later")))
	if got, err := b.ReadBack(); err != nil || !bytes.Equal(got, want) || engine.copies == 0 || engine.acquired != 1 {
		t.Errorf("it reads back wrong (%v), or there were %d copies and %d acquisitions", err, engine.copies, engine.acquired)
	}
}

func TestOneQueueGivenTwiceHasOneLock(t *testing.T) {
	h := openWith(t, Options{}).Handles()
	h.TransferQueue, h.TransferQueueFamily, h.TransferQueueLock = h.Queue, 0, nil
	d, err := Adopt(h)
	must(t, err)
	defer d.Close()
	if got := d.Handles(); d.transfers != nil || got.TransferQueueLock != h.QueueLock || got.TransferQueueFamily != h.QueueFamily {
		t.Errorf("got %+v", got)
	}
}
