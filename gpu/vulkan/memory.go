package vulkan

import (
	"cmp"
	"errors"
	"math/bits"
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

// A purpose is a way of using memory.
type purpose int

const (
	forDevice   purpose = iota // only the GPU touches it
	forDynamic                 // the CPU writes it and shaders read it
	forUpload                  // the CPU writes it and the GPU copies it
	forReadBack                // the CPU reads it
	purposes
)

// wishes gives the properties that each purpose needs, the one that it wants most,
// and those that it would rather have or not have. Uploads keep out of device-local
// memory because the part that the CPU can see is often only 256 MiB.
var wishes = [purposes]struct{ needs, wants, likes, dislikes uint32 }{
	forDevice:   {wants: local, dislikes: visible},
	forDynamic:  {needs: visible | coherent, wants: local, dislikes: cached},
	forUpload:   {needs: visible | coherent, dislikes: local | cached},
	forReadBack: {needs: visible, wants: cached, likes: coherent, dislikes: local},
}

// A memoryType keeps buffers and images in separate blocks, which satisfies
// bufferImageGranularity.
type memoryType struct {
	index, flags    uint32
	heapSize        uint64
	buffers, images pool
}

// memoryTypes leaves out lazily allocated, protected and vendors' own types.
func memoryTypes(p *vk.PhysicalDeviceMemoryProperties) (types []*memoryType) {
	for i, t := range p.MemoryTypes[:p.MemoryTypeCount] {
		if t.PropertyFlags&^(local|visible|coherent|cached) == 0 {
			types = append(types, &memoryType{index: uint32(i), flags: t.PropertyFlags, heapSize: p.MemoryHeaps[t.HeapIndex].Size})
		}
	}
	return types
}

// rank returns the types in a mask that can serve a purpose, best first.
func rank(types []*memoryType, mask uint32, p purpose) []*memoryType {
	w := wishes[p]
	score := func(t *memoryType) int {
		return 4*bits.OnesCount32(t.flags&w.wants) + bits.OnesCount32(t.flags&w.likes) - bits.OnesCount32(t.flags&w.dislikes)
	}
	ranked := slices.DeleteFunc(slices.Clone(types), func(t *memoryType) bool { return mask>>t.index&1 == 0 || w.needs&^t.flags != 0 })
	slices.SortStableFunc(ranked, func(a, b *memoryType) int { return cmp.Compare(score(b), score(a)) })
	return ranked
}

// A pool's blocks double in size, so that a small program takes little memory and
// a large one few allocations. A resource above half the largest size gets its own.
const (
	firstBlockSize   = 1 << 20
	largestBlockSize = 128 << 20
)

type pool struct {
	freeList
	blocks    map[*block]struct{}
	blockSize uint64 // of the last shared block
	empty     *span  // a whole block, kept so that one resource coming and going costs nothing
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
}

// bufferRequest asks for a range that can be bound in any way.
func (d *Device) bufferRequest(p purpose, size uint64) (request, error) {
	if d.ranked[p] == nil {
		// Every buffer with the same usage may have the same memory types.
		buffer, needs, err := d.newVkBuffer(1)
		if err != nil {
			return request{}, err
		}
		d.vk.DestroyBuffer(d.handle, buffer)
		d.ranked[p] = rank(d.types, needs.MemoryTypeBits, p)
	}
	l := &d.limits
	alignment := max(16, l.MinUniformBufferOffsetAlignment, l.MinStorageBufferOffsetAlignment, l.MinTexelBufferOffsetAlignment)
	return request{types: d.ranked[p], size: size, alignment: alignment}, nil
}

func (d *Device) allocateBuffer(p purpose, size uint64) (*span, error) {
	r, err := d.bufferRequest(p, size)
	if err != nil {
		return nil, err
	}
	return d.allocate(r)
}

func (d *Device) allocateBufferNow(p purpose, size uint64) (*span, error) {
	r, err := d.bufferRequest(p, size)
	if err != nil {
		return nil, err
	}
	return d.allocateNow(r)
}

// allocateCleared finds memory that the CPU can see without waiting, and zeroes it.
func (d *Device) allocateCleared(p purpose, size uint64) (*span, error) {
	s, err := d.allocateBufferNow(p, size)
	if err == nil {
		clear(s.bytes())
	}
	return s, err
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
	hasGarbage := func(b *batch) bool { return b != nil && len(b.garbage) > 0 }
	if hasGarbage(d.open) || slices.ContainsFunc(d.inFlight, hasGarbage) {
		if err := d.wait(d.serial); err != nil {
			return nil, err
		}
	}
	d.trimSpares(d.frame + 1)
	for _, t := range d.types {
		d.trim(&t.buffers)
		d.trim(&t.images)
	}
	return d.allocateNow(r)
}

func outOfMemory(err error) bool {
	return err != nil && (errors.Is(err, gpu.ErrOutOfVideoMemory) || errors.Is(err, gpu.ErrOutOfMemory))
}

// allocateNow finds memory without waiting.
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
	} else if t.flags&(visible|coherent) == visible {
		// Flushing or invalidating one span must not touch its neighbour.
		r.alignment = max(r.alignment, d.limits.NonCoherentAtomSize)
	}
	size := alignUp(max(r.size, 1), r.alignment)
	if s := p.take(size, r.alignment); s != nil {
		if p.empty != nil && p.empty.block == s.block {
			p.empty = nil
		}
		return s, nil
	}

	largest := min(largestBlockSize, t.heapSize/8)
	if size <= largest/2 {
		blockSize := min(max(firstBlockSize, 2*p.blockSize, 2*size), largest)
		if b, err := d.newBlock(t, p, blockSize); err == nil {
			p.blockSize = blockSize
			s := &span{block: b, size: blockSize}
			p.insert(s.split(size))
			return s, nil
		}
	}
	b, err := d.newBlock(t, p, size)
	if err != nil {
		return nil, err
	}
	b.dedicated = true
	return &span{block: b, size: size}, nil
}

func (d *Device) newVkBuffer(size uint64) (buffer vk.Buffer, needs vk.MemoryRequirements, err error) {
	info := vk.BufferCreateInfo{Size: size, Usage: bufferUsage}
	if err = d.check(d.vk.CreateBuffer(d.handle, info.Typed(), &buffer), "vkCreateBuffer"); err != nil {
		return 0, needs, err
	}
	d.vk.GetBufferMemoryRequirements(d.handle, buffer, &needs)
	return buffer, needs, nil
}

func (d *Device) newBlock(t *memoryType, p *pool, size uint64) (_ *block, err error) {
	switch {
	case size > t.heapSize:
		return nil, gpu.ErrOutOfVideoMemory.Errorf("the heap has only %d bytes", t.heapSize)
	case d.allocations >= d.limits.MaxMemoryAllocationCount:
		return nil, gpu.ErrOutOfVideoMemory.Errorf("the driver allows only %d allocations", d.allocations)
	}
	b := &block{pool: p, flags: t.flags, size: size}
	d.allocations++
	defer func() {
		if err != nil {
			d.freeBlock(b)
		}
	}()
	needs := vk.MemoryRequirements{Size: size}
	if p == &t.buffers {
		if b.buffer, needs, err = d.newVkBuffer(size); err != nil {
			return nil, err
		}
	}
	var memory vk.DeviceMemory // A failed call may leave anything in it.
	info := vk.MemoryAllocateInfo{AllocationSize: needs.Size, MemoryTypeIndex: t.index}
	if err = d.check(d.vk.AllocateMemory(d.handle, info.Typed(), &memory), "vkAllocateMemory"); err != nil {
		return nil, err
	}
	if b.memory = memory; b.buffer != 0 {
		if err = d.check(d.vk.BindBufferMemory(d.handle, b.buffer, b.memory, 0), "vkBindBufferMemory"); err != nil {
			return nil, err
		}
		if t.flags&visible != 0 {
			if b.mapped, err = d.vk.MapBytes(d.handle, b.memory, size); err != nil {
				return nil, err
			}
		}
	}
	if p.blocks == nil {
		p.blocks = map[*block]struct{}{}
	}
	p.blocks[b] = struct{}{}
	return b, nil
}

func (d *Device) freeBlock(b *block) {
	d.vk.DestroyBuffer(d.handle, b.buffer)
	d.vk.FreeMemory(d.handle, b.memory)
	delete(b.pool.blocks, b)
	d.allocations--
}

// free takes back a span that the GPU has finished with.
func (d *Device) free(s *span) {
	b := s.block
	if b.dedicated {
		d.freeBlock(b)
	} else if merged := b.pool.give(s); merged.size == b.size {
		d.trim(b.pool)
		b.pool.empty = merged
	}
}

// trim frees a pool's empty block.
func (d *Device) trim(p *pool) {
	if p.empty != nil {
		p.remove(p.empty)
		d.freeBlock(p.empty.block)
		p.empty = nil
	}
}

func (s *span) bytes() []byte { return s.block.mapped[s.offset:][:s.size:s.size] }

// flush makes the CPU's writes to a span visible to the GPU.
func (d *Device) flush(s *span) error {
	if s.block.flags&coherent != 0 {
		return nil
	}
	return d.check(d.vk.FlushMappedMemoryRanges(d.handle, 1, s.mappedRange()), "vkFlushMappedMemoryRanges")
}

// invalidate makes the GPU's writes to a span visible to the CPU.
func (d *Device) invalidate(s *span) error {
	if s.block.flags&coherent != 0 {
		return nil
	}
	return d.check(d.vk.InvalidateMappedMemoryRanges(d.handle, 1, s.mappedRange()), "vkInvalidateMappedMemoryRanges")
}

func (s *span) mappedRange() *vk.MappedMemoryRange {
	return vk.MappedMemoryRange{Memory: s.block.memory, Offset: s.offset, Size: s.size}.Typed()
}
