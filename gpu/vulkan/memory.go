package vulkan

import (
	"cmp"
	"errors"
	"slices"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
)

const (
	local    = vk.MemoryPropertyDeviceLocal
	visible  = vk.MemoryPropertyHostVisible
	coherent = vk.MemoryPropertyHostCoherent
	cached   = vk.MemoryPropertyHostCached
)

// A memoryType keeps buffers and images in separate blocks, which satisfies
// bufferImageGranularity.
type memoryType struct {
	index, flags    uint32
	heapSize        uint64
	buffers, images pool
}

func memoryTypes(p *vk.PhysicalDeviceMemoryProperties) (types []*memoryType) {
	for i, t := range p.MemoryTypes[:p.MemoryTypeCount] {
		if vk.Ordinary(t.PropertyFlags) {
			types = append(types, &memoryType{index: uint32(i), flags: t.PropertyFlags, heapSize: p.MemoryHeaps[t.HeapIndex].Size})
		}
	}
	return types
}

// rank returns the types in a mask that can serve a purpose, best first.
func rank(types []*memoryType, mask uint32, p vk.Purpose) []*memoryType {
	ranked := slices.DeleteFunc(slices.Clone(types), func(t *memoryType) bool { return mask>>t.index&1 == 0 || !p.Fits(t.flags) })
	slices.SortStableFunc(ranked, func(a, b *memoryType) int { return cmp.Compare(p.Score(b.flags), p.Score(a.flags)) })
	return ranked
}

// A pool's blocks double in size, so that a small program takes little memory and
// a large one few allocations. A resource above half the largest size gets its own.
const (
	firstBlockSize   = 1 << 20
	largestBlockSize = 128 << 20
	// mostEmptyBytes is enough for textures that are streamed in and out on many threads.
	mostEmptyBytes = 512 << 20
)

type pool struct {
	freeList
	blocks    map[*block]struct{}
	blockSize uint64 // of the last shared block
	growing   bool   // a goroutine is getting another shared block
	// empty blocks are kept, oldest first, so that resources that come and go cost no allocation:
	// the last one always, and others for a while if they add up to no more than keep.
	empty []emptyBlock
	keep  uint64
}

type emptyBlock struct {
	span  *span
	since uint64 // a count of flushes
}

// A block is one allocation. A block for buffers is one VkBuffer too.
type block struct {
	pool      *pool
	flags     uint32
	size      uint64
	dedicated bool
	memory    vk.DeviceMemory
	buffer    vk.Buffer
	mapped    []byte // nil unless it is for buffers and the CPU can see it
}

const bufferUsage = vk.BufferUsageTransferSrc | vk.BufferUsageTransferDst | vk.BufferUsageUniformTexelBuffer |
	vk.BufferUsageStorageTexelBuffer | vk.BufferUsageUniformBuffer | vk.BufferUsageStorageBuffer |
	vk.BufferUsageIndexBuffer | vk.BufferUsageVertexBuffer | vk.BufferUsageIndirectBuffer

// A request describes the memory for a resource.
type request struct {
	types           []*memoryType
	size, alignment uint64
	image           bool
	// staging asks for a VkBuffer of its own, which both queues may read.
	staging bool
}

// bufferRequest asks for a range that can be bound in any way.
func (d *Device) bufferRequest(p vk.Purpose, size uint64) request {
	if d.ranked[p] == nil {
		d.ranked[p] = rank(d.types, d.bufferTypes, p)
	}
	l := &d.limits
	alignment := max(16, l.MinUniformBufferOffsetAlignment, l.MinStorageBufferOffsetAlignment, l.MinTexelBufferOffsetAlignment)
	return request{types: d.ranked[p], size: size, alignment: alignment}
}

func (d *Device) imageRequest(needs vk.MemoryRequirements) request {
	mask := needs.MemoryTypeBits
	if d.imageTypes[mask] == nil {
		d.imageTypes[mask] = rank(d.types, mask, vk.ForDevice)
	}
	return request{types: d.imageTypes[mask], size: needs.Size, alignment: needs.Alignment, image: true}
}

func (d *Device) allocateBuffer(p vk.Purpose, size uint64) (*span, error) {
	return d.allocate(d.bufferRequest(p, size))
}

// allocateCleared finds memory that the CPU can see without waiting for the GPU, and zeroes it.
func (d *Device) allocateCleared(p vk.Purpose, size uint64) (*span, error) {
	s, err := d.allocateNow(d.bufferRequest(p, size))
	if err != nil {
		return nil, err
	}
	return s, d.copyBytes(s.bytes(), nil)
}

// allocate finds memory, waiting for the GPU to finish with garbage if it must.
// It falls back on a worse type only after that.
func (d *Device) allocate(r request) (*span, error) {
	if err := d.throttle(); err != nil {
		return nil, err
	}
	best := r
	best.types = r.types[:min(len(r.types), 1)]
	s, err := d.allocateNow(best)
	if !outOfMemory(err) {
		return s, err
	}
	for q := range d.queues {
		if !q.hasGarbage() {
			continue
		}
		if err := q.wait(q.serial); err != nil {
			return nil, err
		}
	}
	d.trimSpares(d.frame + 1)
	for _, t := range d.types {
		d.trim(&t.buffers, len(t.buffers.empty))
		d.trim(&t.images, len(t.images.empty))
	}
	return d.allocateNow(r)
}

func outOfMemory(err error) bool {
	return err != nil && (errors.Is(err, gpu.ErrOutOfVideoMemory) || errors.Is(err, gpu.ErrOutOfMemory))
}

// allocateNow finds memory without waiting for the GPU. It drops the lock if it must ask the driver.
func (d *Device) allocateNow(r request) (s *span, err error) {
	for _, t := range r.types {
		if s, err = d.allocateFrom(t, r); !outOfMemory(err) {
			return s, err
		}
	}
	if err == nil {
		return nil, gpu.ErrNotAvailable.Errorf("%s has no type of memory for this resource", d.name)
	}
	reason, _ := errors.AsType[*gpu.Error](err)
	if lent := d.ledger.waiting; lent > 0 {
		return nil, reason.Result.Errorf("no room for %d bytes, while %d KiB of released memory wait for EndFrame: %w", r.size, lent>>10, reason.Reason)
	}
	return nil, reason.Result.Errorf("no room for %d bytes: %w", r.size, reason.Reason)
}

func (d *Device) allocateFrom(t *memoryType, r request) (*span, error) {
	p := &t.buffers
	if r.image {
		p = &t.images
		p.keep = min(mostEmptyBytes, t.heapSize/4)
	} else if t.flags&(visible|coherent) == visible {
		// Flushing or invalidating one span must not touch its neighbour.
		r.alignment = max(r.alignment, d.limits.NonCoherentAtomSize)
	}
	size := alignUp(max(r.size, 1), r.alignment)
	largest := min(largestBlockSize, t.heapSize/8)
	for !r.staging && d.err == nil {
		if s := p.take(size, r.alignment); s != nil {
			p.empty = slices.DeleteFunc(p.empty, func(e emptyBlock) bool { return e.span.block == s.block })
			return s, nil
		}
		if size > largest/2 {
			break
		}
		if p.growing { // The block that is on its way will do.
			d.changed.Wait()
			continue
		}
		blockSize := min(max(firstBlockSize, 2*p.blockSize, 2*size), largest)
		p.growing = true
		b, err := d.newBlock(t, p, blockSize, false)
		p.growing = false
		if err != nil {
			break
		}
		p.blockSize = blockSize
		s := &span{block: b, size: blockSize}
		p.insert(s.split(size))
		return s, nil
	}
	b, err := d.newBlock(t, p, size, r.staging)
	if err != nil {
		return nil, err
	}
	b.dedicated = true
	return &span{block: b, size: size}, nil
}

// newVkBuffer is called without the device's lock.
func (d *Device) newVkBuffer(size uint64, forBothQueues bool) (buffer vk.Buffer, needs vk.MemoryRequirements, err error) {
	info := vk.BufferCreateInfo{Size: size, Usage: bufferUsage}
	if t := d.transfers; forBothQueues && t != nil && t.family != d.family {
		info.SharingMode, info.QueueFamilyIndexCount, info.QueueFamilyIndices = vk.SharingModeConcurrent, 2, &[]uint32{d.family, t.family}[0]
	}
	if err = d.vk.CreateBuffer(d.handle, info.Typed(), &buffer).Err("vkCreateBuffer"); err != nil {
		return 0, needs, err
	}
	d.vk.GetBufferMemoryRequirements(d.handle, buffer, &needs)
	return buffer, needs, nil
}

func (d *Device) newBlock(t *memoryType, p *pool, size uint64, forBothQueues bool) (*block, error) {
	switch {
	case d.err != nil:
		return nil, d.err
	case size > t.heapSize:
		return nil, gpu.ErrOutOfVideoMemory.Errorf("the heap has only %d bytes", t.heapSize)
	case d.allocations >= d.limits.MaxMemoryAllocationCount:
		return nil, gpu.ErrOutOfVideoMemory.Errorf("the driver allows only %d allocations", d.allocations)
	}
	b := &block{pool: p, flags: t.flags, size: size}
	if p.blocks == nil {
		p.blocks = map[*block]struct{}{}
	}
	p.blocks[b] = struct{}{}
	d.allocations++
	if err := d.call(func() error { return d.buildBlock(b, t, forBothQueues) }); err != nil {
		d.freeBlock(b)
		return nil, err
	}
	return b, nil
}

// buildBlock is called without the device's lock.
func (d *Device) buildBlock(b *block, t *memoryType, forBothQueues bool) (err error) {
	needs := vk.MemoryRequirements{Size: b.size}
	if b.pool == &t.buffers {
		if b.buffer, needs, err = d.newVkBuffer(b.size, forBothQueues); err != nil {
			return err
		}
	}
	var memory vk.DeviceMemory // A failed call may leave anything in it.
	info := vk.MemoryAllocateInfo{AllocationSize: needs.Size, MemoryTypeIndex: t.index}
	if err := d.vk.AllocateMemory(d.handle, info.Typed(), &memory).Err("vkAllocateMemory"); err != nil {
		return err
	}
	if b.memory = memory; b.buffer == 0 {
		return nil
	}
	if err = d.vk.BindBufferMemory(d.handle, b.buffer, b.memory, 0).Err("vkBindBufferMemory"); err == nil && t.flags&visible != 0 {
		b.mapped, err = d.vk.MapBytes(d.handle, b.memory, b.size)
	}
	return err
}

func (d *Device) freeBlock(b *block) {
	delete(b.pool.blocks, b)
	d.allocations--
	d.trash.blocks = append(d.trash.blocks, b)
}

func (d *Device) destroyBlock(b *block) {
	d.vk.DestroyBuffer(d.handle, b.buffer)
	d.vk.FreeMemory(d.handle, b.memory)
}

// free takes back a span that the GPU has finished with.
func (d *Device) free(s *span) {
	b := s.block
	if b.dedicated {
		d.freeBlock(b)
		return
	}
	p := b.pool
	merged := p.give(s)
	if merged.size < b.size {
		return
	}
	p.empty = append(p.empty, emptyBlock{merged, d.flushes})
	first := len(p.empty) - 1
	for kept := b.size; first > 0 && kept+p.empty[first-1].span.size <= p.keep; first-- {
		kept += p.empty[first-1].span.size
	}
	d.trim(p, first)
}

// trim frees so many of a pool's empty blocks.
func (d *Device) trim(p *pool, n int) {
	for _, e := range p.empty[:n] {
		p.remove(e.span)
		d.freeBlock(e.span.block)
	}
	p.empty = slices.Delete(p.empty, 0, n)
}

// trimStale frees the blocks that have been empty for a while, except the last of each pool.
func (d *Device) trimStale() {
	for _, t := range d.types {
		p, stale := &t.images, 0
		for stale < len(p.empty)-1 && p.empty[stale].since+spareFrames <= d.flushes {
			stale++
		}
		d.trim(p, stale)
	}
}

func (s *span) bytes() []byte { return s.block.mapped[s.offset:][:s.size:s.size] }

// flush makes the CPU's writes to a span visible to the GPU.
func (d *Device) flush(s *span) error {
	if s.block.flags&coherent != 0 {
		return nil
	}
	return d.call(func() error {
		return d.vk.FlushMappedMemoryRanges(d.handle, 1, s.mappedRange()).Err("vkFlushMappedMemoryRanges")
	})
}

// invalidate makes the GPU's writes to a span visible to the CPU.
func (d *Device) invalidate(s *span) error {
	if s.block.flags&coherent != 0 {
		return nil
	}
	return d.call(func() error {
		return d.vk.InvalidateMappedMemoryRanges(d.handle, 1, s.mappedRange()).Err("vkInvalidateMappedMemoryRanges")
	})
}

func (s *span) mappedRange() *vk.MappedMemoryRange {
	return vk.MappedMemoryRange{Memory: s.block.memory, Offset: s.offset, Size: s.size}.Typed()
}
