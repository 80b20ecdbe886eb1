package vulkan

import (
	"cmp"
	"iter"
	"sync"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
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
	if err := d.checkTexture(desc, data); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.err != nil {
		return nil, d.err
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
	return t, nil
}

// checkTexture refuses what a driver would answer with a crash.
func (d *Device) checkTexture(desc gpu.TextureDesc, data []byte) error {
	if err := desc.CheckPool(); err != nil {
		return err
	}
	if err := d.Caps().Check(desc.Desc); err != nil {
		return err
	}
	if data != nil && int64(len(data)) != desc.Bytes() {
		return gpu.ErrInvalidCall.Errorf("%v needs %d bytes but has %d", desc.Desc, desc.Bytes(), len(data))
	}
	if desc.Flags != nil {
		return checkMisc(desc.Flags.Misc)
	}
	return nil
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

// A piece is a box of a level that fits a staging chunk: whole slices, or whole rows.
type piece struct {
	y, z   int
	packed texture.Surface // its size and unpadded pitches
}

func (t *deviceTexture) pieces(level int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		whole := t.desc.Layout(level)
		height, depth := whole.Height, pieceSize/whole.SlicePitch
		if depth == 0 {
			height, depth = pieceSize/whole.Pitch*whole.Format.Info().BlockHeight, 1
		}
		for z := 0; z < whole.Depth; z += depth {
			for y := 0; y < whole.Height; y += height {
				box := texture.Desc{Format: whole.Format, Width: whole.Width, Height: min(height, whole.Height-y), Depth: min(depth, whole.Depth-z)}
				if !yield(piece{y, z, box.Layout(0)}) {
					return
				}
			}
		}
	}
}

func (p piece) size() uint64 { return uint64(p.packed.SlicePitch * p.packed.Depth) }

// alignment is a multiple of the block's size, which may be 3 or 12, and of 4.
func (p piece) alignment() uint64 {
	if p.packed.Format.Info().BlockBytes%3 == 0 {
		return 48
	}
	return 16
}

func (p piece) in(s texture.Surface) texture.Surface {
	return s.Box(0, p.y, p.z, p.packed.Width, p.packed.Height, p.packed.Depth)
}

func (p piece) region(item, level int, offset uint64) *vk.BufferImageCopy {
	return &vk.BufferImageCopy{
		BufferOffset:     offset,
		ImageSubresource: layers(p.packed.Format, level, item, 1),
		ImageOffset:      vk.Offset3D{Y: int32(p.y), Z: int32(p.z)},
		ImageExtent:      extent(p.packed.Width, p.packed.Height, p.packed.Depth),
	}
}

func layers(format pixel.Format, level, first, count int) vk.ImageSubresourceLayers {
	return vk.ImageSubresourceLayers{AspectMask: aspects(format), MipLevel: uint32(level), BaseArrayLayer: uint32(first), LayerCount: uint32(count)}
}

func (t *deviceTexture) checkCopy() error {
	if t.desc.Format == pixel.D24S8 {
		return gpu.ErrNotImplemented.Errorf("the Vulkan back end cannot copy D24S8 texels, whose depth and stencil Vulkan keeps apart")
	}
	return nil
}

// upload writes a surface, or zeros if it has no bytes. The caller sees to hazards,
// so the levels of a new texture need no barriers between them.
func (t *deviceTexture) upload(item, level int, src texture.Surface) error {
	d, m := t.device, t.image
	if err := t.checkCopy(); err != nil {
		return err
	}
	for p := range t.pieces(level) {
		staged, buffer, offset, err := d.stage(p.size(), p.alignment())
		if err != nil {
			return err
		}
		if p.packed.Pix = staged; src.Pix == nil {
			clear(staged)
		} else {
			p.packed.CopyFrom(p.in(src))
		}
		d.move(m, vk.ImageLayoutTransferDstOptimal)
		d.note(nil, &m.use)
		d.vk.CmdCopyBufferToImage(d.commands(), buffer, m.handle, m.layout, 1, p.region(item, level, offset))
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
			SrcSubresource: layers(t.desc.Format, level-1, firstItem, items), SrcOffsets: corners(level - 1),
			DstSubresource: layers(t.desc.Format, level, firstItem, items), DstOffsets: corners(level),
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
	if err := cmp.Or(t.desc.CheckSurface(item, level, dst), t.checkCopy()); err != nil {
		return err
	}
	return t.locked(func(d *Device, m *image) error {
		for p := range t.pieces(level) {
			err := d.download(p.size(), p.alignment(), func(buffer vk.Buffer, offset uint64) {
				d.move(m, vk.ImageLayoutTransferSrcOptimal)
				d.note(&m.use, nil)
				d.vk.CmdCopyImageToBuffer(d.commands(), m.handle, m.layout, buffer, 1, p.region(item, level, offset))
			}, func(data []byte) {
				p.packed.Pix = data
				p.in(dst).CopyFrom(p.packed)
			})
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
		d.discard(garbage{m.span, m}, m.use)
		t.image = nil
		return nil
	})
}
