package dx11

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Texture is the [gpu.Texture] that a [Device] makes.
type Texture struct {
	device  *Device
	held    com.Held // Aid is the view through which automatic mips are made
	desc    gpu.TextureDesc
	storage storage
	stored  texture.Desc // as the native texture has it
	flags   gpu.Flags
}

// NewTexture makes a [*Texture], whatever the pool. The exception is
// [gpu.PoolScratch], which is free of the device's limits and so stays in memory.
func (d *Device) NewTexture(desc gpu.TextureDesc, data []byte) (gpu.Texture, error) {
	if desc.Pool == gpu.PoolScratch {
		return d.scratch.NewTexture(desc, data)
	}
	t, err := d.describe(desc, data)
	if err != nil {
		return nil, err
	}
	autoMips := desc.Usage&gpu.UsageAutoGenMipmap != 0
	if err := d.enter(autoMips); err != nil {
		return nil, err
	}
	defer d.leave(autoMips)
	if err := t.checkSupport(); err != nil {
		return nil, err
	}

	first := &texture.Texture{Desc: t.stored, Data: data}
	if data == nil || t.storage.move != nil {
		if first.Data, err = com.Alloc(t.stored.Bytes()); err != nil {
			return nil, err
		}
		defer com.Free(first.Data)
		if t.storage.move != nil {
			t.widen(first, data)
		}
	}
	if autoMips {
		err = t.createWithAutoMips(first)
	} else {
		t.held.Object, err = d.createTexture(t.stored, t.flags, first)
	}
	if err != nil {
		t.held.Free()
		return nil, err
	}
	d.owner.Add(&t.held)
	return t, nil
}

// describe returns a texture that has no native object yet.
func (d *Device) describe(desc gpu.TextureDesc, data []byte) (*Texture, error) {
	if err := d.caps.CheckTexture(desc, data); err != nil {
		return nil, err
	}
	t := &Texture{device: d, desc: desc, storage: storageOf(desc.Format, desc.Sampling), stored: desc.Desc, flags: flagsOf(desc)}
	t.stored.Format = t.storage.format
	return t, nil
}

func (t *Texture) checkSupport() error {
	d, desc := t.device, &t.desc
	if !d.supports(t.stored.Format, desc.Shape, desc.Usage) || t.stored.Format.Info().DXGI == 0 {
		return gpu.ErrNotAvailable.Errorf("%s has no %v %v textures with usage %#x", d.caps.Name, desc.Format, desc.Shape, uint32(desc.Usage))
	}
	return nil
}

// flagsOf spells a description as Direct3D 11 does.
func flagsOf(desc gpu.TextureDesc) gpu.Flags {
	flags := gpu.Flags{Bind: desc.OtherBinds, CPU: desc.CPU, Misc: desc.Misc}
	autoMips := desc.Usage&gpu.UsageAutoGenMipmap != 0
	bindIf := func(wanted bool, bind gpu.Bind) {
		if wanted {
			flags.Bind |= bind
		}
	}
	bindIf(desc.IsSampled(), gpu.BindShaderResource)
	bindIf(desc.Shaders&gpu.Written != 0, gpu.BindUnorderedAccess)
	bindIf(desc.Usage&gpu.UsageRenderTarget != 0 || autoMips, gpu.BindRenderTarget)
	bindIf(desc.Usage&gpu.UsageDepthStencil != 0, gpu.BindDepthStencil)
	mayBeDynamic := flags.Bind&(gpu.BindRenderTarget|gpu.BindDepthStencil) == 0 && desc.Items == 1 && desc.Levels == 1
	switch {
	case autoMips:
		flags.Misc |= gpu.MiscGenerateMips
	case desc.Immutable:
		flags.Access = gpu.AccessImmutable
	case desc.Staging:
		flags.Access = gpu.AccessStaging
	case desc.Usage&gpu.UsageDynamic != 0 && mayBeDynamic:
		flags.Access, flags.CPU = gpu.AccessDynamic, flags.CPU|gpu.CPUAccessWrite
	}
	if desc.Shape == texture.Cube {
		flags.Misc |= gpu.MiscTextureCube
	}
	return flags
}

// widen fills stored from data in the given format, or from zeros.
func (t *Texture) widen(stored *texture.Texture, data []byte) {
	given := texture.Texture{Desc: t.desc.Desc, Data: data}
	for item := range given.Items {
		for level := range given.Levels {
			var s texture.Surface
			if data != nil {
				s = given.Surface(item, level)
			} else {
				s = given.Layout(level)
				s.Pix, s.Pitch, s.SlicePitch = make([]byte, s.Pitch), 0, 0
			}
			t.storage.store(stored.Surface(item, level), s)
		}
	}
}

func (t *Texture) createWithAutoMips(first *texture.Texture) (err error) {
	d := t.device
	t.stored.Levels = texture.FullChain(t.stored.Width, t.stored.Height, t.stored.Depth)
	if t.held.Object, err = d.createTexture(t.stored, t.flags, nil); err != nil {
		return err
	}
	err = d.native.Call(createShaderResourceView, t.held.Object.Addr(), 0, uintptr(unsafe.Pointer(&t.held.Aid))).Err("CreateShaderResourceView")
	if err != nil {
		return err
	}
	for item := range first.Items {
		t.update(t.index(item, 0), nil, first.Surface(item, 0))
	}
	return t.written()
}

// createTexture makes a native texture. Its contents are undefined if first is nil.
func (d *Device) createTexture(desc texture.Desc, f gpu.Flags, first *texture.Texture) (*com.Object, error) {
	var initial []initialData
	if first != nil && f.Misc&miscTiled == 0 {
		for item := range desc.Items {
			for level := range desc.Levels {
				s := first.Surface(item, level)
				initial = append(initial, initialData{&s.Pix[0], uint32(s.Pitch), uint32(s.SlicePitch)})
			}
		}
	}
	w, h, levels, items, format := uint32(desc.Width), uint32(desc.Height), uint32(desc.Levels), uint32(desc.Items), resourceFormat(desc.Format, f.Bind)
	usage, bind, cpu, misc := uint32(f.Access), uint32(f.Bind), uint32(f.CPU), uint32(f.Misc)
	slot, method := createTexture2D, "CreateTexture2D"
	nativeDesc := unsafe.Pointer(&texture2DDesc{w, h, levels, items, format, [2]uint32{1, 0}, usage, bind, cpu, misc})
	switch desc.Shape {
	case texture.Line:
		slot, method = createTexture1D, "CreateTexture1D"
		nativeDesc = unsafe.Pointer(&texture1DDesc{w, levels, items, format, usage, bind, cpu, misc})
	case texture.Volume:
		slot, method = createTexture3D, "CreateTexture3D"
		nativeDesc = unsafe.Pointer(&texture3DDesc{w, h, uint32(desc.Depth), levels, format, usage, bind, cpu, misc})
	}
	var native *com.Object
	result := d.native.Call(slot, uintptr(nativeDesc), uintptr(unsafe.Pointer(unsafe.SliceData(initial))), uintptr(unsafe.Pointer(&native)))
	if result.Failed() {
		return nil, result.Err(method + " of " + desc.String())
	}
	return native, nil
}

// Native returns the ID3D11Texture1D, 2D or 3D, or nil after Release.
func (t *Texture) Native() unsafe.Pointer { return unsafe.Pointer(t.device.owner.Native(&t.held)) }

// NativeFormat returns the native texture's format. It differs from Desc's for
// a Direct3D 9 format that is stored wider so that it samples the same.
func (t *Texture) NativeFormat() pixel.Format { return t.stored.Format }

// Desc returns the description that the texture was made from.
func (t *Texture) Desc() gpu.TextureDesc { return t.desc }

// Release drops this package's reference to the native texture.
func (t *Texture) Release() { t.device.release(&t.held, t.stored.Bytes()) }
