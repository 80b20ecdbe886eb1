package vulkan

import (
	"bytes"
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
	u, err := d.beginTexture(desc, data)
	if err != nil {
		return nil, err
	}
	switch {
	case data != nil:
		err = u.Fill(0, int64(len(data)), bytes.NewReader(data))
	case desc.Format.Compressed():
		err = u.Fill(0, desc.Bytes(), gpu.Zeros{})
	default:
		err = u.clear()
	}
	if err != nil {
		u.Cancel()
		return nil, err
	}
	return u.Finish()
}

// clear fills all of a texture that is not compressed with zeros.
func (u *upload) clear() error {
	d, m := u.texture.device, u.texture.image
	d.mu.Lock()
	defer d.unlock()
	if err := u.count(u.texture.desc.Bytes()); err != nil {
		return err
	}
	u.queueFor(true).record(func(c vk.CommandBuffer) {
		if m.whole.AspectMask == vk.ImageAspectColor {
			d.vk.CmdClearColorImage(c, m.handle, vk.ImageLayoutTransferDstOptimal, new([4]float32), 1, &m.whole)
		} else {
			d.vk.CmdClearDepthStencilImage(c, m.handle, vk.ImageLayoutTransferDstOptimal, new(vk.ClearDepthStencilValue), 1, &m.whole)
		}
	})
	return nil
}

// generateMips fills the levels that the caller cannot see, each from the one above.
func (t *deviceTexture) generateMips(firstItem, items int) {
	d, m := t.device, t.image
	corners := func(level int) [2]vk.Offset3D {
		w, h, depth := t.desc.Size(level)
		return [2]vk.Offset3D{1: {X: int32(w), Y: int32(h), Z: int32(depth)}}
	}
	for level := t.desc.Levels; level < int(m.whole.LevelCount); level++ {
		d.move(m, vk.ImageLayoutGeneral)
		d.transfer(&m.use, &m.use)
		blit := &vk.ImageBlit{
			SrcSubresource: layers(vk.ImageAspectColor, level-1, firstItem, items), SrcOffsets: corners(level - 1),
			DstSubresource: layers(vk.ImageAspectColor, level, firstItem, items), DstOffsets: corners(level),
		}
		d.record(func(c vk.CommandBuffer) {
			d.vk.CmdBlitImage(c, m.handle, vk.ImageLayoutGeneral, m.handle, vk.ImageLayoutGeneral, 1, blit, vk.FilterLinear)
		})
	}
}

func (t *deviceTexture) Desc() gpu.TextureDesc { return t.desc }

// locked runs work on a texture that is alive, with both locks held.
func (t *deviceTexture) locked(work func(d *Device, m *image) error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	d := t.device
	d.mu.Lock()
	defer d.unlock()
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
	return t.WriteBox(item, level, 0, 0, 0, src)
}

func (t *deviceTexture) WriteBox(item, level, x, y, z int, src texture.Surface) error {
	if err := t.desc.CheckBox(item, level, x, y, z, src); err != nil {
		return err
	}
	return t.locked(func(d *Device, m *image) error {
		prepare := d.transfer // Only the first piece may need a barrier.
		for p, part := range pieces(item, level, x, y, z, src, pieceSize) {
			if _, err := d.begin(); err != nil {
				return err
			}
			s, err := d.stage(&d.writing, p.size(), alignmentOf(src.Format), false, func(staged []byte) error {
				p.store(m.storage, staged, part)
				return nil
			})
			if err != nil {
				return err
			}
			d.move(m, vk.ImageLayoutTransferDstOptimal)
			prepare(nil, &m.use)
			prepare = d.note
			d.copyToImage(s.buffer, s.offset, m, p.appendRegions(nil, m.storage, 0))
			s.readBy(&d.queue)
		}
		t.generateMips(item, 1)
		return nil
	})
}

func (t *deviceTexture) Read(item, level int, dst texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, dst); err != nil {
		return err
	}
	return t.ReadBox(item, level, 0, 0, 0, dst)
}

func (t *deviceTexture) ReadBox(item, level, x, y, z int, dst texture.Surface) error {
	if err := t.desc.CheckBox(item, level, x, y, z, dst); err != nil {
		return err
	}
	return t.locked(func(d *Device, m *image) error {
		for p, part := range pieces(item, level, x, y, z, dst, downloadSize) {
			err := d.download(p.size(), alignmentOf(dst.Format), func(buffer vk.Buffer, offset uint64) {
				d.move(m, vk.ImageLayoutTransferSrcOptimal)
				d.note(&m.use, nil)
				regions := p.appendRegions(nil, m.storage, offset)
				d.record(func(c vk.CommandBuffer) {
					d.vk.CmdCopyImageToBuffer(c, m.handle, vk.ImageLayoutTransferSrcOptimal, buffer, uint32(len(regions)), &regions[0])
				})
			}, func(data []byte) { p.load(m.storage, part, data) })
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
