package vulkan

import (
	"cmp"
	"sync"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/texture"
)

type deviceTexture struct {
	device *Device
	desc   gpu.TextureDesc

	// mu is taken before the device's lock, and keeps a call whole when that is dropped.
	mu    sync.Mutex
	image *image // nil once released
}

// NewTexture implements [gpu.Device]. As in Direct3D 9, a texture in the scratch
// pool is free of the device's limits, because it stays in ordinary memory.
func (d *Device) NewTexture(desc gpu.TextureDesc, data []byte) (gpu.Texture, error) {
	if desc.Pool == gpu.PoolScratch {
		return memory.New(memory.Options{}).NewTexture(desc, data)
	}
	if err := cmp.Or(d.Caps().CheckTexture(desc, data), checkMisc(desc.Misc)); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err != nil {
		return nil, d.err
	}
	if err := d.ledger.check(); err != nil {
		return nil, err
	}
	m, err := d.newImage(desc)
	if err != nil {
		return nil, err
	}
	t := &deviceTexture{device: d, desc: desc, image: m}
	if err := t.initialize(data); err != nil {
		d.discard(garbage{m.span, m}, m.use)
		return nil, err
	}
	d.ledger.add(m.span.size)
	return t, nil
}

func (t *deviceTexture) initialize(data []byte) error {
	if data == nil && !t.desc.Format.Compressed() {
		return t.clear()
	}
	pixels := texture.Texture{Desc: t.desc.Desc, Data: data}
	for item := range t.desc.Items {
		for level := range t.desc.Levels {
			src := t.desc.Layout(level)
			if data != nil {
				src = pixels.Surface(item, level)
			}
			if err := t.upload(item, level, src); err != nil {
				return err
			}
		}
	}
	return t.generateMips(0, t.desc.Items)
}

func (t *deviceTexture) clear() error {
	d, m := t.device, t.image
	if _, err := d.begin(); err != nil {
		return err
	}
	d.move(m, vk.ImageLayoutTransferDstOptimal)
	d.transfer(nil, &m.use)
	if m.whole.AspectMask == vk.ImageAspectColor {
		d.vk.CmdClearColorImage(d.commands(), m.handle, m.layout, new([4]float32), 1, &m.whole)
	} else {
		d.vk.CmdClearDepthStencilImage(d.commands(), m.handle, m.layout, new(vk.ClearDepthStencilValue), 1, &m.whole)
	}
	return nil
}

// upload writes a surface, or zeros if it has no bytes. The caller sees to hazards,
// so the levels of a new texture need no barriers between them.
func (t *deviceTexture) upload(item, level int, src texture.Surface) error {
	d, m := t.device, t.image
	for p := range t.pieces(level) {
		staged, buffer, offset, err := d.stage(p.size(), p.alignment())
		if err != nil {
			return err
		}
		p.store(staged, src)
		d.move(m, vk.ImageLayoutTransferDstOptimal)
		d.note(nil, &m.use)
		n, regions := p.regions(item, level, offset)
		d.vk.CmdCopyBufferToImage(d.commands(), buffer, m.handle, m.layout, n, regions)
	}
	return nil
}

// generateMips fills the levels that the caller cannot see, each from the one above.
func (t *deviceTexture) generateMips(firstItem, items int) error {
	d, m := t.device, t.image
	corners := func(level int) [2]vk.Offset3D {
		w, h, depth := t.desc.Size(level)
		return [2]vk.Offset3D{1: {X: int32(w), Y: int32(h), Z: int32(depth)}}
	}
	for level := t.desc.Levels; level < int(m.whole.LevelCount); level++ {
		if _, err := d.begin(); err != nil {
			return err
		}
		d.move(m, vk.ImageLayoutGeneral)
		d.transfer(&m.use, &m.use)
		d.vk.CmdBlitImage(d.commands(), m.handle, m.layout, m.handle, m.layout, 1, &vk.ImageBlit{
			SrcSubresource: layers(vk.ImageAspectColor, level-1, firstItem, items), SrcOffsets: corners(level - 1),
			DstSubresource: layers(vk.ImageAspectColor, level, firstItem, items), DstOffsets: corners(level),
		}, vk.FilterLinear)
	}
	return nil
}

func (t *deviceTexture) Desc() gpu.TextureDesc { return t.desc }

// locked runs work on a texture that is alive, with both locks held.
func (t *deviceTexture) locked(work func(d *Device, m *image) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	d := t.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if t.image == nil {
		return gpu.ErrInvalidCall.Errorf("the texture is released")
	}
	if d.err != nil {
		return d.err
	}
	return work(d, t.image)
}

func (t *deviceTexture) Write(item, level int, src texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, src); err != nil {
		return err
	}
	return t.locked(func(d *Device, m *image) error {
		if _, err := d.begin(); err != nil {
			return err
		}
		d.transfer(nil, &m.use)
		if err := t.upload(item, level, src); err != nil {
			return err
		}
		return t.generateMips(item, 1)
	})
}

func (t *deviceTexture) Read(item, level int, dst texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, dst); err != nil {
		return err
	}
	return t.locked(func(d *Device, m *image) error {
		for p := range t.pieces(level) {
			err := d.download(p.size(), p.alignment(), func(buffer vk.Buffer, offset uint64) {
				d.move(m, vk.ImageLayoutTransferSrcOptimal)
				d.note(&m.use, nil)
				n, regions := p.regions(item, level, offset)
				d.vk.CmdCopyImageToBuffer(d.commands(), m.handle, m.layout, buffer, n, regions)
			}, func(data []byte) { p.load(dst, data) })
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (t *deviceTexture) Release() {
	// It fails only if the texture is gone already, or the device, when Close frees it.
	_ = t.locked(func(d *Device, m *image) error {
		d.ledger.remove(m.span.size)
		d.discard(garbage{m.span, m}, m.use)
		t.image = nil
		return nil
	})
}
