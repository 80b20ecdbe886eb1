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
	if err := d.caps.CheckTexture(desc, data); err != nil {
		return nil, err
	}
	t := &Texture{device: d, desc: desc, storage: storageOf(desc.Format, desc.Sampling), stored: desc.Desc, flags: flagsOf(desc)}
	t.stored.Format = t.storage.format
	autoMips := desc.Usage&gpu.UsageAutoGenMipmap != 0
	if err := d.enter(autoMips); err != nil {
		return nil, err
	}
	defer d.leave(autoMips)
	if !d.supports(t.stored.Format, desc.Shape, desc.Usage) || t.stored.Format.Info().DXGI == 0 {
		return nil, gpu.ErrNotAvailable.Errorf("%s has no %v %v textures with usage %#x", d.caps.Name, desc.Format, desc.Shape, uint32(desc.Usage))
	}

	first := &texture.Texture{Desc: t.stored, Data: data}
	if data == nil || t.storage.move != nil {
		var err error
		if first.Data, err = com.Alloc(t.stored.Bytes()); err != nil {
			return nil, err
		}
		defer com.Free(first.Data)
		if t.storage.move != nil {
			t.widen(first, data)
		}
	}
	var err error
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
		t.update(item*t.stored.Levels, first.Surface(item, 0))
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

// Write replaces one level of one item.
func (t *Texture) Write(item, level int, src texture.Surface) error {
	if err := t.enter(item, level, src); err != nil {
		return err
	}
	defer t.device.owner.Leave()
	index := item*t.stored.Levels + level
	store := func(s texture.Surface) { t.storage.store(s, src) }
	switch {
	case t.flags.Access == gpu.AccessImmutable:
		return gpu.ErrInvalidCall.Errorf("an IMMUTABLE texture cannot be written")
	case t.flags.Bind&gpu.BindDepthStencil != 0 && t.device.caps.FeatureLevel < level101: // The copy would be dropped in silence.
		return gpu.ErrUnsupported.Errorf("below feature level 10_1, a depth buffer cannot be written")
	case t.flags.Access == gpu.AccessDynamic:
		return t.withMap(t.held.Object, index, level, gpu.MapWriteDiscard, store)
	case t.flags.Access == gpu.AccessStaging && t.flags.CPU&gpu.CPUAccessWrite != 0:
		return t.withMap(t.held.Object, index, level, gpu.MapWrite, store)
	case t.storage.move == nil && t.flags.CPU == 0 && t.flags.Bind&gpu.BindDepthStencil == 0 && src.Pitch >= src.Format.Pitch(src.Width):
		t.update(index, src)
		return t.written()
	}
	staging, at, err := t.newStaging(level, gpu.CPUAccessWrite)
	if err != nil {
		return err
	}
	defer t.dropStaging(staging, level)
	if err := t.withMap(staging, at, level, gpu.MapWrite, store); err != nil {
		return err
	}
	t.device.context.CallHeap(copySubresourceRegion, t.held.Object.Addr(), uintptr(index), 0, 0, 0, staging.Addr(), uintptr(at), 0)
	return t.written()
}

// Read copies one level of one item to dst, and waits for the GPU to do so.
func (t *Texture) Read(item, level int, dst texture.Surface) error {
	if err := t.enter(item, level, dst); err != nil {
		return err
	}
	defer t.device.owner.Leave()
	index := item*t.stored.Levels + level
	load := func(s texture.Surface) { t.storage.load(s, dst) }
	if t.flags.Access == gpu.AccessStaging && t.flags.CPU&gpu.CPUAccessRead != 0 {
		return t.withMap(t.held.Object, index, level, gpu.MapRead, load)
	}
	// There the copy would be dropped in silence.
	if t.device.caps.FeatureLevel < level100 && (t.flags.Bind&(gpu.BindShaderResource|gpu.BindDepthStencil) != 0 || t.stored.Shape == texture.Volume) {
		return gpu.ErrUnsupported.Errorf("below feature level 10_0, a shader resource, a depth buffer or a volume cannot be read back")
	}
	staging, at, err := t.newStaging(level, gpu.CPUAccessRead)
	if err != nil {
		return err
	}
	defer t.dropStaging(staging, level)
	t.device.context.CallHeap(copySubresourceRegion, staging.Addr(), uintptr(at), 0, 0, 0, t.held.Object.Addr(), uintptr(index), 0)
	return t.withMap(staging, at, level, gpu.MapRead, load)
}

func (t *Texture) enter(item, level int, s texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, s); err != nil {
		return err
	}
	return t.device.owner.Enter(&t.held)
}

func (t *Texture) update(index int, s texture.Surface) {
	t.device.context.Call(updateSubresource, t.held.Object.Addr(), uintptr(index), 0,
		uintptr(unsafe.Pointer(&s.Pix[0])), uintptr(s.Pitch), uintptr(s.SlicePitch))
}

func (t *Texture) written() error {
	if t.held.Aid != nil {
		t.device.context.CallHeap(generateMips, t.held.Aid.Addr())
	}
	return t.device.removed("writing a texture")
}

// newStaging makes a texture whose last subresource, at, is like a level. A top
// level must be whole blocks, so it may start from a larger one.
func (t *Texture) newStaging(level int, cpu gpu.CPUAccess) (staging *com.Object, at int, err error) {
	desc, info := t.stored, t.stored.Format.Info()
	for ; ; at++ {
		desc.Width, desc.Height, desc.Depth = t.stored.Size(level - at)
		if at == level || desc.Width%info.BlockWidth == 0 && desc.Height%info.BlockHeight == 0 {
			break
		}
	}
	desc.Items, desc.Levels = 1, at+1
	staging, err = t.device.createTexture(desc, gpu.Flags{Access: gpu.AccessStaging, CPU: cpu}, nil)
	return staging, at, err
}

func (t *Texture) dropStaging(staging *com.Object, level int) {
	staging.Release()
	s := t.stored.Layout(level)
	t.device.released(int64(s.SlicePitch) * int64(s.Depth))
}

// withMap calls do while a subresource of the size of a level is mapped.
func (t *Texture) withMap(resource *com.Object, index, level int, mode gpu.MapMode, do func(texture.Surface)) error {
	mapped, err := t.device.mapSubresource(resource, index, mode, 0)
	if err != nil {
		return err
	}
	defer t.device.unmap(resource, index)
	do(com.View(t.stored.Layout(level), mapped.pData, int(mapped.RowPitch), int(mapped.DepthPitch)))
	return nil
}
