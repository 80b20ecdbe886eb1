package vulkan

import (
	"cmp"
	"math"
	"syscall"
	"testing"

	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/texture"
)

// A bareLoader is one thread of the least that a program can do to load files whose size and layout
// it knows: one read into mapped memory, an image and a view in memory that it has already,
// and one copy. It fills one slot while the GPU has the other, and submits when a slot is full.
type bareLoader struct {
	device  *Device
	desc    texture.Desc
	stride  uint64 // between files in staging memory
	needs   vk.MemoryRequirements
	perSlot int
	slots   [2]bareSlot
	turn    int
}

type bareSlot struct {
	staging, memory *block
	commands        vk.CommandBuffer
	fence           vk.Fence
	images          []*image
	inFlight        bool
}

const ddsHeader = 128

func newBareLoader(b *testing.B, d *Device, desc texture.Desc, perSlot int) *bareLoader {
	l := &bareLoader{device: d, desc: desc, stride: alignUp(uint64(ddsHeader+desc.Bytes()), 256), perSlot: perSlot}
	probe := object(b, d, d.vk.CreateImage, d.vk.DestroyImage, l.imageInfo())
	d.vk.GetImageMemoryRequirements(d.handle, probe, &l.needs)
	l.needs.Size = alignUp(l.needs.Size, l.needs.Alignment)
	info := vk.CommandPoolCreateInfo{Flags: vk.CommandPoolCreateResetCommandBuffer, QueueFamilyIndex: d.family}
	pool := object(b, d, d.vk.CreateCommandPool, d.vk.DestroyCommandPool, info.Typed())
	for i := range l.slots {
		s := &l.slots[i]
		host, local := rank(d.types, d.bufferTypes, vk.ForUpload)[0], rank(d.types, l.needs.MemoryTypeBits, vk.ForDevice)[0]
		s.staging = &block{pool: &host.buffers, size: l.stride * uint64(perSlot)}
		s.memory = &block{pool: &local.images, size: l.needs.Size * uint64(perSlot)}
		must(b, cmp.Or(d.buildBlock(s.staging, host, false), d.buildBlock(s.memory, local, false)))
		b.Cleanup(func() { d.destroyBlock(s.staging); d.destroyBlock(s.memory) })
		s.commands = object(b, d, d.vk.AllocateCommandBuffers, nil, vk.CommandBufferAllocateInfo{CommandPool: pool, CommandBufferCount: 1}.Typed())
		s.fence = object(b, d, d.vk.CreateFence, d.vk.DestroyFence, vk.FenceCreateInfo{}.Typed())
	}
	return l
}

func (l *bareLoader) imageInfo() *vk.ImageCreateInfo {
	return vk.ImageCreateInfo{
		ImageType: vk.ImageType2D, Format: l.desc.Format.Info().Vulkan, Extent: extent(l.desc.Width, l.desc.Height, 1),
		MipLevels: uint32(l.desc.Levels), ArrayLayers: 1, Samples: 1,
		Usage: vk.ImageUsageSampled | vk.ImageUsageTransferSrc | vk.ImageUsageTransferDst,
	}.Typed()
}

func (l *bareLoader) load(path string) error {
	d, s := l.device, &l.slots[l.turn]
	if err := l.reclaim(s); err != nil {
		return err
	}
	n := uint64(len(s.images))
	file, err := syscall.Open(path, syscall.O_RDONLY, 0)
	if err != nil {
		return err
	}
	_, err = syscall.Read(file, s.staging.mapped[n*l.stride:][:ddsHeader+l.desc.Bytes()])
	if err = cmp.Or(err, syscall.Close(file)); err != nil {
		return err
	}

	info := l.imageInfo()
	m := &image{whole: vk.ImageSubresourceRange{AspectMask: vk.ImageAspectColor, LevelCount: info.MipLevels, LayerCount: 1}}
	result := d.vk.CreateImage(d.handle, info, &m.handle)
	d.vk.GetImageMemoryRequirements(d.handle, m.handle, new(vk.MemoryRequirements))
	view := vk.ImageViewCreateInfo{Image: m.handle, ViewType: vk.ImageViewType2D, Format: info.Format, SubresourceRange: m.whole}
	result = min(result, d.vk.BindImageMemory(d.handle, m.handle, s.memory.memory, n*l.needs.Size), d.vk.CreateImageView(d.handle, view.Typed(), &m.view))
	if s.images = append(s.images, m); n == 0 {
		result = min(result, d.vk.BeginCommandBuffer(s.commands, beginOnce))
	}

	regions, offset := make([]vk.BufferImageCopy, l.desc.Levels), n*l.stride+ddsHeader
	for level := range regions {
		layout := l.desc.Layout(level)
		regions[level] = vk.BufferImageCopy{BufferOffset: offset, ImageSubresource: layers(vk.ImageAspectColor, level, 0, 1), ImageExtent: extent(layout.Width, layout.Height, 1)}
		offset += uint64(layout.SlicePitch)
	}
	d.vk.CmdPipelineBarrier(s.commands, vk.PipelineStageTransfer, vk.PipelineStageTransfer, 0, 0, nil, 0, nil, 1, new(m.transition(vk.ImageLayoutTransferDstOptimal, transferAccess)))
	d.vk.CmdCopyBufferToImage(s.commands, s.staging.buffer, m.handle, m.layout, uint32(len(regions)), &regions[0])
	d.vk.CmdPipelineBarrier(s.commands, vk.PipelineStageTransfer, vk.PipelineStageAllCommands, 0, 0, nil, 0, nil, 1, new(m.transition(vk.ImageLayoutShaderReadOnlyOptimal, vk.AccessMemoryRead)))
	if err := result.Err("the baseline"); err != nil || len(s.images) < l.perSlot {
		return err
	}
	return l.submit()
}

func (l *bareLoader) submit() error {
	d, s := l.device, &l.slots[l.turn]
	if s.inFlight || len(s.images) == 0 {
		return nil
	}
	s.inFlight, l.turn = true, 1-l.turn
	return cmp.Or(d.vk.EndCommandBuffer(s.commands).Err("the baseline"), d.submitTo(vk.SubmitInfo{CommandBufferCount: 1, CommandBuffers: &s.commands}.Typed(), s.fence))
}

// reclaim waits for the GPU to finish with a slot, and destroys its images.
func (l *bareLoader) reclaim(s *bareSlot) error {
	if !s.inFlight {
		return nil
	}
	d := l.device
	result := min(d.vk.WaitForFences(d.handle, 1, &s.fence, 1, math.MaxUint64), d.vk.ResetFences(d.handle, 1, &s.fence))
	for _, m := range s.images {
		d.destroyImage(m)
	}
	s.images, s.inFlight = s.images[:0], false
	return result.Err("the baseline")
}

func (l *bareLoader) finish() error {
	return cmp.Or(l.submit(), l.reclaim(&l.slots[0]), l.reclaim(&l.slots[1]))
}
