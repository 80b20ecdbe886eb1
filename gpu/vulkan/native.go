package vulkan

import (
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
)

// A Range is a part of a VkBuffer, laid out as VkDescriptorBufferInfo. Offset suits
// any way of binding it.
type Range struct {
	Buffer       uint64
	Offset, Size uint64
}

// BufferRange returns where a buffer is. Many buffers share one VkBuffer, so always
// bind with the offset. A map with DISCARD moves the buffer: ask again after each.
func BufferRange(b gpu.Buffer) (Range, error) {
	return withBuffer(b, func(b *buffer) (Range, error) { return b.lend(0, b.size), nil })
}

// ConstantRange returns a window of a constant buffer, given in bytes as
// d3d11.Window.Bytes gives it. It is cut to the most that the device can bind.
// Vulkan has no empty range, so an empty window gives a range of zeros.
func ConstantRange(b gpu.Buffer, offset, size uint32) (Range, error) {
	const windowStep, largestWindow = 256, 65536
	return withBuffer(b, func(b *buffer) (Range, error) {
		d := b.device
		if offset%windowStep != 0 || uint64(offset)+uint64(size) > uint64(b.size) {
			return Range{}, gpu.ErrInvalidCall.Errorf("%d bytes at %d are not a window of a buffer of %d bytes", size, offset, b.size)
		}
		if size > 0 {
			return b.lend(offset, min(size, d.limits.MaxUniformBufferRange)), nil
		}
		if d.zeros == nil {
			s, err := d.allocateCleared(vk.ForDynamic, largestWindow)
			if err != nil {
				return Range{}, err
			}
			if d.zeros == nil {
				d.zeros = s
			} else { // Another goroutine was quicker.
				d.free(s)
			}
		}
		return Range{uint64(d.zeros.block.buffer), d.zeros.offset, uint64(min(largestWindow, d.limits.MaxUniformBufferRange))}, nil
	})
}

func withBuffer(resource gpu.Buffer, get func(*buffer) (Range, error)) (Range, error) {
	b, ok := resource.(*buffer)
	if !ok {
		return Range{}, gpu.ErrInvalidCall.Errorf("the buffer is released, or not on a Vulkan device")
	}
	b.device.mu.Lock()
	defer b.device.unlock()
	switch {
	case b.device.err != nil:
		return Range{}, b.device.err
	case b.span == nil:
		return Range{}, gpu.ErrInvalidCall.Errorf("the buffer is released")
	}
	return get(b)
}

func (b *buffer) lend(offset, size uint32) Range {
	b.use.lent, b.probe = true, 0
	return Range{uint64(b.span.block.buffer), b.span.offset + uint64(offset), uint64(size)}
}

// An Image is a texture's native handles, which the texture still owns.
type Image struct {
	Image uint64
	// View covers every level and item, with the swizzle that the format needs. An
	// attachment needs a view of your own, with none.
	View uint64
	// Format is the VkFormat. For a depth format that the device lacks, it is a wider one.
	Format uint32
	// Layout is the VkImageLayout of the whole image after a flush. If your commands
	// change it, they must change it back.
	Layout uint32
	Levels uint32 // with those that the device generates
}

// TextureImage returns the handles of a texture.
func TextureImage(resource gpu.Texture) (Image, error) {
	t, ok := resource.(*deviceTexture)
	if !ok {
		return Image{}, gpu.ErrInvalidCall.Errorf("the texture is in the scratch pool, or not on a Vulkan device")
	}
	var handles Image
	err := t.locked(func(_ *Device, m *image) error {
		m.use.lent = true
		handles = Image{uint64(m.handle), uint64(m.view), m.storage.format, m.resting, m.whole.LevelCount}
		return nil
	})
	return handles, err
}
