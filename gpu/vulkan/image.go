package vulkan

import (
	"cmp"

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

// newImage makes an image and counts it in the ledger. It is called without the device's lock.
func (d *Device) newImage(desc *gpu.TextureDesc) (_ *image, err error) {
	kind, err := d.imageKind(desc)
	if err != nil {
		return nil, err
	}
	if !kind.exists {
		return nil, gpu.ErrNotAvailable.Errorf("%s has no %v textures of format %v for this usage", d.name, desc.Shape, desc.Format)
	}
	s, info, limits := kind.storage, kind.info.Typed(), &kind.limits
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

	d.mu.Lock()
	defer d.unlock()
	if err := cmp.Or(d.err, d.ledger.check()); err != nil {
		return nil, err
	}
	d.images[m] = struct{}{} // first, so that Close finds whatever has been made of it
	if err := d.buildImage(m, info, desc); err != nil {
		d.discard(garbage{m.span, m}, m.use)
		return nil, err
	}
	d.ledger.add(m.span.size)
	return m, nil
}

// buildImage gives an image its handle, its memory and its view. It drops the lock for each.
func (d *Device) buildImage(m *image, info *vk.ImageCreateInfo, desc *gpu.TextureDesc) error {
	out := new(struct { // A failed call may leave anything in these.
		image vk.Image
		needs vk.MemoryRequirements
		view  vk.ImageView
	})
	err := d.call(func() error {
		err := d.vk.CreateImage(d.handle, info, &out.image).Err("vkCreateImage")
		if err == nil {
			m.handle = out.image
			d.vk.GetImageMemoryRequirements(d.handle, m.handle, &out.needs)
		}
		return err
	})
	if err != nil {
		return err
	}
	if m.span, err = d.allocate(d.imageRequest(out.needs)); err != nil {
		return err
	}
	return d.call(func() error {
		if err := d.vk.BindImageMemory(d.handle, m.handle, m.span.block.memory, m.span.offset).Err("vkBindImageMemory"); err != nil {
			return err
		}
		s := m.storage
		view := vk.ImageViewCreateInfo{Image: m.handle, ViewType: viewType(desc.Desc), Format: s.format, Components: s.components(), SubresourceRange: m.whole}
		view.SubresourceRange.AspectMask &^= vk.ImageAspectStencil // A view that is sampled has one aspect.
		err := d.vk.CreateImageView(d.handle, view.Typed(), &out.view).Err("vkCreateImageView")
		if err == nil {
			m.view = out.view
		}
		return err
	})
}

func (d *Device) destroyImage(m *image) {
	d.vk.DestroyImageView(d.handle, m.view)
	d.vk.DestroyImage(d.handle, m.handle)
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

// move puts a finished image in a layout for transfers, until the open batch ends.
func (d *Device) move(m *image, layout uint32) {
	d.batch()
	m.use.batch = d.serial
	if m.layout == layout {
		return
	}
	if m.layout == m.resting {
		d.moved = append(d.moved, m)
	}
	barrier := m.transition(layout, transferAccess)
	d.record(func(c vk.CommandBuffer) {
		d.vk.CmdPipelineBarrier(c, vk.PipelineStageTransfer, vk.PipelineStageTransfer, 0, 0, nil, 0, nil, 1, new(barrier))
	})
}

// restoreLayouts has a batch end by returning every moved image to its resting layout.
func (d *Device) restoreLayouts(b *batch) {
	for _, m := range d.moved {
		if m.layout != m.resting {
			b.last.images = append(b.last.images, m.transition(m.resting, vk.AccessMemoryRead|vk.AccessMemoryWrite))
		}
	}
	clear(d.moved)
	d.moved = d.moved[:0]
}

func (m *image) transition(layout, access uint32) vk.ImageMemoryBarrier {
	b := m.barrier(layout, access)
	m.layout = layout
	return b
}

func (m *image) barrier(layout, access uint32) vk.ImageMemoryBarrier {
	return *vk.ImageMemoryBarrier{
		SrcAccessMask: vk.AccessTransferWrite, DstAccessMask: access, OldLayout: m.layout, NewLayout: layout,
		SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
		Image: m.handle, SubresourceRange: m.whole,
	}.Typed()
}
