package vulkan

import (
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/texture"
)

// An image is a VkImage with its memory and view. Between batches all of it is in
// its resting layout.
type image struct {
	handle          vk.Image
	view            vk.ImageView
	span            *span
	storage         storage
	whole           vk.ImageSubresourceRange
	layout, resting uint32
	use             use
}

func (d *Device) newImage(desc gpu.TextureDesc) (_ *image, err error) {
	s, ok := d.chooseStorage(desc)
	if !ok {
		return nil, gpu.ErrNotAvailable.Errorf("%s has no %v textures of format %v for this usage", d.name, desc.Shape, desc.Format)
	}
	info, limits, _ := d.imageInfo(desc, s)
	info.Extent, info.ArrayLayers, info.MipLevels = extent(desc.Width, desc.Height, desc.Depth), uint32(desc.Items), uint32(desc.Levels)
	if desc.Usage&gpu.UsageAutoGenMipmap != 0 {
		info.MipLevels = uint32(texture.FullChain(desc.Width, desc.Height, desc.Depth))
	}
	switch most := limits.MaxExtent; {
	case info.Extent.Width > most.Width || info.Extent.Height > most.Height || info.Extent.Depth > most.Depth ||
		info.MipLevels > limits.MaxMipLevels || info.ArrayLayers > limits.MaxArrayLayers:
		return nil, gpu.ErrInvalidCall.Errorf("%v: the device's limits for this format are %dx%dx%d, %d levels and %d items",
			desc.Desc, most.Width, most.Height, most.Depth, limits.MaxMipLevels, limits.MaxArrayLayers)
	case uint64(desc.Bytes()) > limits.MaxResourceSize:
		return nil, gpu.ErrOutOfVideoMemory.Errorf("%v: the device's limit for one texture is %d bytes", desc.Desc, limits.MaxResourceSize)
	case desc.Shape == texture.Cube && desc.Items > 6 && !d.handles.ImageCubeArray:
		return nil, gpu.ErrNotAvailable.Errorf("%v: the device's feature imageCubeArray is not enabled", desc.Desc)
	}

	m := &image{
		storage: s,
		whole:   vk.ImageSubresourceRange{AspectMask: s.aspects(), LevelCount: info.MipLevels, LayerCount: info.ArrayLayers},
		resting: vk.ImageLayoutShaderReadOnlyOptimal,
	}
	if info.Usage&vk.ImageUsageStorage != 0 {
		m.resting = vk.ImageLayoutGeneral
	}
	if err := d.check(d.vk.CreateImage(d.handle, info, &m.handle), "vkCreateImage"); err != nil {
		return nil, err
	}
	d.images[m] = struct{}{}
	if err := d.bindImage(m, desc); err != nil {
		if m.span != nil {
			d.discard(garbage{m.span, m}, m.use)
		} else if !d.closed {
			d.destroyImage(m)
		}
		return nil, err
	}
	return m, nil
}

// bindImage gives an image its memory and its view.
func (d *Device) bindImage(m *image, desc gpu.TextureDesc) (err error) {
	var needs vk.MemoryRequirements
	d.vk.GetImageMemoryRequirements(d.handle, m.handle, &needs)
	if m.span, err = d.allocate(request{rank(d.types, needs.MemoryTypeBits, forDevice), needs.Size, needs.Alignment, true}); err != nil {
		return err
	}
	if err := d.check(d.vk.BindImageMemory(d.handle, m.handle, m.span.block.memory, m.span.offset), "vkBindImageMemory"); err != nil {
		return err
	}
	s := m.storage
	info := vk.ImageViewCreateInfo{Image: m.handle, ViewType: viewType(desc.Desc), Format: s.format, Components: s.components(), SubresourceRange: m.whole}
	info.SubresourceRange.AspectMask &^= vk.ImageAspectStencil // A view that is sampled has one aspect.
	var view vk.ImageView
	if err := d.check(d.vk.CreateImageView(d.handle, info.Typed(), &view), "vkCreateImageView"); err != nil {
		return err
	}
	m.view = view
	return nil
}

func (d *Device) destroyImage(m *image) {
	d.vk.DestroyImageView(d.handle, m.view)
	d.vk.DestroyImage(d.handle, m.handle)
	delete(d.images, m)
}

func extent(width, height, depth int) vk.Extent3D {
	return vk.Extent3D{Width: uint32(width), Height: uint32(height), Depth: uint32(depth)}
}

func viewType(desc texture.Desc) uint32 {
	types := [...]struct{ one, array uint32 }{
		texture.Flat:   {vk.ImageViewType2D, vk.ImageViewType2DArray},
		texture.Cube:   {vk.ImageViewTypeCube, vk.ImageViewTypeCubeArray},
		texture.Volume: {one: vk.ImageViewType3D},
		texture.Line:   {vk.ImageViewType1D, vk.ImageViewType1DArray},
	}
	if desc.Items > desc.Shape.Faces() {
		return types[desc.Shape].array
	}
	return types[desc.Shape].one
}

// move puts an image in a layout for transfers, until the open batch ends.
func (d *Device) move(m *image, layout uint32) {
	m.use.batch = d.serial
	if m.layout == layout {
		return
	}
	if m.layout == m.resting || m.layout == vk.ImageLayoutUndefined {
		d.moved = append(d.moved, m)
	}
	barrier := m.transition(layout, transferAccess)
	d.vk.CmdPipelineBarrier(d.commands(), vk.PipelineStageTransfer, vk.PipelineStageTransfer, 0, 0, nil, 0, nil, 1, barrier)
}

// restoreLayouts returns every moved image to its resting layout, with one barrier.
func (d *Device) restoreLayouts() {
	var barriers []vk.ImageMemoryBarrier
	for _, m := range d.moved {
		if m.layout != m.resting {
			barriers = append(barriers, *m.transition(m.resting, vk.AccessMemoryRead|vk.AccessMemoryWrite))
		}
	}
	if barriers != nil {
		d.vk.CmdPipelineBarrier(d.commands(), vk.PipelineStageTransfer, vk.PipelineStageAllCommands, 0, 0, nil, 0, nil, uint32(len(barriers)), &barriers[0])
	}
	clear(d.moved)
	d.moved = d.moved[:0]
}

func (m *image) transition(layout, access uint32) *vk.ImageMemoryBarrier {
	old := m.layout
	m.layout = layout
	return vk.ImageMemoryBarrier{
		SrcAccessMask: vk.AccessTransferWrite, DstAccessMask: access, OldLayout: old, NewLayout: layout,
		SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
		Image: m.handle, SubresourceRange: m.whole,
	}.Typed()
}
