package compute

import (
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
)

// A buffer has an allocation of its own. There are only a few, and they last.
type buffer struct {
	handle vk.Buffer
	memory vk.DeviceMemory
	size   int
	mapped []byte // if the host uses it
}

// memoryType returns the best for a purpose of the types in a mask, or -1.
func (m *Machine) memoryType(mask uint32, p vk.Purpose) int {
	best, types := -1, m.memory.MemoryTypes[:m.memory.MemoryTypeCount]
	for i, t := range types {
		// Nothing here flushes or invalidates mapped memory.
		coherent := p == vk.ForDevice || t.PropertyFlags&vk.MemoryPropertyHostCoherent != 0
		fits := mask>>i&1 != 0 && p.Fits(t.PropertyFlags) && coherent
		if fits && (best < 0 || p.Score(t.PropertyFlags) > p.Score(types[best].PropertyFlags)) {
			best = i
		}
	}
	return best
}

// grow makes a buffer anew if it is smaller than a size, and reports whether it did. No GPU work may be using it.
func (m *Machine) grow(b *buffer, size int, p vk.Purpose) (made bool, err error) {
	if size <= b.size {
		return false, nil
	}
	m.free(b)
	if err := m.allocate(b, size, p); err != nil {
		m.free(b)
		return false, err
	}
	return true, nil
}

func (m *Machine) allocate(b *buffer, size int, p vk.Purpose) error {
	info := vk.BufferCreateInfo{Size: uint64(size), Usage: vk.BufferUsageTransferSrc | vk.BufferUsageTransferDst}
	if p == vk.ForDevice {
		info.Usage |= vk.BufferUsageStorageBuffer | vk.BufferUsageIndirectBuffer
	}
	if m.Transfer.Family != m.Compute.Family && b != &m.work {
		info.SharingMode, info.QueueFamilyIndexCount, info.QueueFamilyIndices = vk.SharingModeConcurrent, 2, &[]uint32{m.Compute.Family, m.Transfer.Family}[0]
	}
	if err := create(m, m.CreateBuffer, "vkCreateBuffer", info.Typed(), &b.handle); err != nil {
		return err
	}
	var needs vk.MemoryRequirements
	m.GetBufferMemoryRequirements(m.Handle, b.handle, &needs)
	index := m.memoryType(needs.MemoryTypeBits, p)
	if index < 0 {
		return gpu.ErrNotAvailable.Errorf("the device has no memory for a buffer that the CPU can use")
	}
	allocation := vk.MemoryAllocateInfo{AllocationSize: needs.Size, MemoryTypeIndex: uint32(index)}
	if err := create(m, m.AllocateMemory, "vkAllocateMemory", allocation.Typed(), &b.memory); err != nil {
		return err
	}
	b.size = size
	err := m.check(m.BindBufferMemory(m.Handle, b.handle, b.memory, 0), "vkBindBufferMemory")
	if err == nil && p != vk.ForDevice {
		b.mapped, err = m.MapBytes(m.Handle, b.memory, uint64(size))
	}
	return err
}

func (m *Machine) free(b *buffer) {
	m.DestroyBuffer(m.Handle, b.handle)
	m.FreeMemory(m.Handle, b.memory)
	*b = buffer{}
}

// bind puts a buffer into the first bindings of a set.
func (m *Machine) bind(set vk.DescriptorSet, bindings int, b *buffer) {
	for i := range uint32(bindings) {
		write := vk.WriteDescriptorSet{
			DstSet: set, DstBinding: i, DescriptorCount: 1, DescriptorType: vk.DescriptorTypeStorageBuffer,
			BufferInfo: &vk.DescriptorBufferInfo{Buffer: b.handle, Range: vk.WholeSize},
		}
		m.UpdateDescriptorSets(m.Handle, 1, write.Typed(), 0, nil)
	}
}
