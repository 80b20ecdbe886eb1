package dx9

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A plane is an IDirect3DSurface9 or an IDirect3DVolume9. It moves texels in
// and out by whatever means its pool allows.
type plane struct {
	device       *Device
	native       *com.Object
	volume       bool
	layout       texture.Surface // the format and size
	usage        gpu.Usage
	pool         gpu.Pool
	multisampled bool
}

// describe fills in a plane from GetDesc, or from a texture's GetLevelDesc.
func (p *plane) describe(get func(desc unsafe.Pointer) com.Result) error {
	var v volumeDesc
	var result com.Result
	if p.volume {
		result = get(unsafe.Pointer(&v))
	} else {
		var s surfaceDesc
		result = get(unsafe.Pointer(&s))
		v = volumeDesc{Format: s.Format, Usage: s.Usage, Pool: s.Pool, Width: s.Width, Height: s.Height, Depth: 1}
		p.multisampled = s.MultiSampleType != 0
	}
	if err := result.Err("GetDesc"); err != nil {
		return err
	}
	p.layout = texture.Surface{Format: pixel.FromD3D(v.Format), Width: int(v.Width), Height: int(v.Height), Depth: int(v.Depth)}
	p.usage, p.pool = gpu.Usage(v.Usage), gpu.Pool(v.Pool)
	if nativeFormat(p.layout.Format) == 0 {
		return gpu.ErrNotImplemented.Errorf("texels of D3DFORMAT %#x cannot be read or written", v.Format)
	}
	return nil
}

func (d *Device) planeOf(native *com.Object, volume bool) (*plane, error) {
	p := &plane{device: d, native: native, volume: volume}
	return p, p.describe(func(desc unsafe.Pointer) com.Result {
		return native.Call(p.slot(surfaceGetDesc, volumeGetDesc), uintptr(desc))
	})
}

func (p *plane) slot(surface, volume int) int {
	if p.volume {
		return volume
	}
	return surface
}

func boxAt(x, y, z int, s texture.Surface) *box {
	return &box{uint32(x), uint32(y), uint32(x + s.Width), uint32(y + s.Height), uint32(z), uint32(z + s.Depth)}
}

func (p *plane) isWhole(s texture.Surface) bool {
	return s.Width == p.layout.Width && s.Height == p.layout.Height && s.Depth == p.layout.Depth
}

// transfer locks the plane, and copies s to the texels from a corner, or from them.
func (p *plane) transfer(x, y, z int, s texture.Surface, write bool) error {
	view, err := p.lock(x, y, z, s, write)
	if err != nil {
		return err
	}
	defer p.unlock()
	if write {
		view.CopyFrom(s)
	} else {
		s.CopyFrom(view)
	}
	return nil
}

// lock returns the texels of the size of s from a corner, until unlock.
func (p *plane) lock(x, y, z int, s texture.Surface, write bool) (texture.Surface, error) {
	// Runtimes disagree about rectangles that end in a partial block.
	var part *box
	if !p.isWhole(s) && s.Format.Info().BlockWidth == 1 {
		part = boxAt(x, y, z, s)
	}
	flags := uintptr(lockNoSysLock)
	if !write {
		flags |= lockReadOnly
	}
	var locked lockedBox
	var result com.Result
	if p.volume {
		result = p.native.Call(volumeLock, uintptr(unsafe.Pointer(&locked)), uintptr(unsafe.Pointer(part)), flags)
	} else {
		var rect lockedRect
		result = p.native.Call(surfaceLock, uintptr(unsafe.Pointer(&rect)), uintptr(unsafe.Pointer(part)), flags)
		locked = lockedBox{RowPitch: rect.Pitch, pBits: rect.pBits}
	}
	if err := result.Err("locking a surface or volume"); err != nil {
		return s, err
	}
	if locked.pBits == nil {
		p.unlock()
		return s, com.NoAddress("locking a surface or volume")
	}
	if part != nil {
		return com.View(s, locked.pBits, int(locked.RowPitch), int(locked.SlicePitch)), nil
	}
	return com.View(p.layout, locked.pBits, int(locked.RowPitch), int(locked.SlicePitch)).Box(x, y, z, s.Width, s.Height, s.Depth), nil
}

func (p *plane) unlock() { p.native.CallHeap(p.slot(surfaceUnlock, volumeUnlock)) }

// needsStaging reports whether a failed lock is to be expected. Only trying
// tells a lockable render target or an off-screen surface from a texture's level.
func (p *plane) needsStaging() bool {
	return p.pool == gpu.PoolDefault && p.usage&(gpu.UsageDynamic|gpu.UsageDepthStencil) == 0 && !p.volume
}

func (p *plane) write(x, y, z int, src texture.Surface) error {
	if p.multisampled {
		return nil // as D3DX does: nothing can upload to one
	}
	err := p.transfer(x, y, z, src, true)
	if err != nil && p.needsStaging() {
		err = p.upload(x, y, src)
	}
	return p.device.explain(p.pool, err)
}

func (p *plane) upload(x, y int, src texture.Surface) error {
	// A block format is staged whole, so that the rectangle has the same edges on both sides.
	size, from := src, boxAt(0, 0, 0, src)
	if src.Format.Info().BlockWidth > 1 {
		size, from = p.layout, boxAt(x, y, 0, src)
	}
	staging, err := p.device.newStaging(size)
	if err != nil {
		return err
	}
	defer staging.native.Release()
	if err := staging.transfer(int(from.Left), int(from.Top), 0, src, true); err != nil {
		return err
	}
	to := boxAt(x, y, 0, src)
	if p.isWhole(src) {
		from, to = nil, nil
	}
	return p.device.native.Call(updateSurface, staging.native.Addr(), uintptr(unsafe.Pointer(from)),
		p.native.Addr(), uintptr(unsafe.Pointer(to))).Err("UpdateSurface")
}

func (p *plane) read(x, y, z int, dst texture.Surface) error {
	err := p.transfer(x, y, z, dst, false)
	if err != nil && p.needsStaging() {
		err = p.download(x, y, dst)
	}
	return p.device.explain(p.pool, err)
}

func (p *plane) download(x, y int, dst texture.Surface) error {
	d, target := p.device, p.native
	if p.usage&gpu.UsageRenderTarget == 0 || p.multisampled {
		if !p.multisampled && !d.canDownload(p.layout.Format) {
			return gpu.ErrInvalidCall.Errorf("a %v surface in the default pool cannot be read: it can be neither locked nor copied to a render target", p.layout.Format)
		}
		var copied *com.Object
		err := d.native.Call(createRenderTarget, uintptr(p.layout.Width), uintptr(p.layout.Height), uintptr(nativeFormat(p.layout.Format)),
			0, 0, 0, uintptr(unsafe.Pointer(&copied)), 0).Err("CreateRenderTarget")
		if err != nil {
			return err
		}
		defer copied.Release()
		if err := d.native.CallHeap(stretchRect, p.native.Addr(), 0, copied.Addr(), 0, 0).Err("StretchRect"); err != nil {
			return err
		}
		target = copied
	}
	staging, err := d.newStaging(p.layout)
	if err != nil {
		return err
	}
	defer staging.native.Release()
	if err := d.native.CallHeap(getRenderTargetData, target.Addr(), staging.native.Addr()).Err("GetRenderTargetData"); err != nil {
		return err
	}
	return staging.transfer(x, y, 0, dst, false)
}

// canDownload reports whether a level in the default pool can be copied to a render target.
func (d *Device) canDownload(format pixel.Format) bool {
	return d.adapter().nativeCaps.DevCaps2&capStretchTextures != 0 && d.supports(nativeFormat(format), typeSurface, gpu.UsageRenderTarget)
}

// newStaging makes a surface in system memory with the format and size of s.
func (d *Device) newStaging(s texture.Surface) (*plane, error) {
	var native *com.Object
	info := s.Format.Info()
	if info.BlockWidth == 1 && !d.native.Call(createOffscreenPlainSurface, uintptr(s.Width), uintptr(s.Height), uintptr(info.D3D),
		uintptr(gpu.PoolSystemMem), uintptr(unsafe.Pointer(&native)), 0).Failed() {
		return &plane{device: d, native: native, layout: s, pool: gpu.PoolSystemMem}, nil
	}
	// A top level must be whole blocks, so the surface may be a lower level of a larger texture.
	desc := gpu.TextureDesc{Pool: gpu.PoolSystemMem, Desc: texture.Desc{Format: s.Format, Width: s.Width, Height: s.Height, Depth: 1, Levels: 1}}
	for desc.Width%info.BlockWidth != 0 || desc.Height%info.BlockHeight != 0 {
		desc.Width, desc.Height, desc.Levels = 2*desc.Width, 2*desc.Height, desc.Levels+1
	}
	container, err := d.createTexture(desc, info.D3D)
	if err != nil {
		return nil, err
	}
	defer container.Release() // a level keeps its texture alive
	return d.levelOf(container, desc, 0, desc.Levels-1)
}
