package dx11

import (
	"cmp"
	"sync"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// AdoptContext is [Adopt] for the device of an immediate ID3D11DeviceContext.
func AdoptContext(context unsafe.Pointer, lock sync.Locker) (*Device, error) {
	if err := com.Available("Direct3D 11"); err != nil {
		return nil, err
	}
	if context == nil {
		return nil, gpu.ErrInvalidArg.Errorf("the ID3D11DeviceContext is nil")
	}
	native := (*com.Object)(context).Query(iidContext)
	if native == nil {
		return nil, gpu.ErrInvalidArg.Errorf("the object is not an ID3D11DeviceContext")
	}
	defer native.Release()
	if native.Call(getContextType) != contextImmediate {
		return nil, gpu.ErrInvalidArg.Errorf("the context is deferred, and only the immediate one can read a texture back")
	}
	device := deviceOf(native)
	defer device.Release()
	return Adopt(unsafe.Pointer(device), lock)
}

func deviceOf(child *com.Object) (device *com.Object) {
	child.Call(getDevice, uintptr(unsafe.Pointer(&device)))
	return device
}

// AdoptTexture takes a reference to the caller's ID3D11Resource, which must be a texture of
// this device with one sample a texel. A typeless format is taken for its likeliest member.
func (d *Device) AdoptTexture(resource unsafe.Pointer) (*Texture, error) {
	if resource == nil {
		return nil, gpu.ErrInvalidArg.Errorf("the ID3D11Resource is nil")
	}
	if err := d.enter(false); err != nil {
		return nil, err
	}
	defer d.leave(false)
	t := &Texture{device: d}
	if err := t.adopt((*com.Object)(resource)); err != nil {
		t.held.Free()
		return nil, err
	}
	d.owner.Add(&t.held)
	return t, nil
}

func (t *Texture) adopt(resource *com.Object) error {
	n, err := t.query(resource)
	if err != nil {
		return err
	}
	owner := deviceOf(t.held.Object)
	defer owner.Release()
	t.flags = gpu.Flags{Access: gpu.Access(n.Usage), Bind: gpu.Bind(n.BindFlags), CPU: gpu.CPUAccess(n.CPUAccessFlags), Misc: gpu.Misc(n.MiscFlags)}
	t.stored.Format = adoptedFormat(n.Format, t.flags.Bind)
	switch {
	case !sameObject(owner, t.device.native):
		return gpu.ErrInvalidArg.Errorf("the texture belongs to another device")
	case n.SampleDesc[0] > 1:
		return gpu.ErrFail.Errorf("the texture has %d samples a texel; call ResolveSubresource first", n.SampleDesc[0])
	case !t.stored.Format.Valid():
		return gpu.ErrFail.Errorf("DXGI format %d is not supported", n.Format)
	case t.flags.Misc&gpu.MiscTextureCube != 0 && n.ArraySize%6 == 0:
		t.stored.Shape = texture.Cube
	}
	t.stored.Width, t.stored.Height, t.stored.Items, t.stored.Levels = int(n.Width), int(n.Height), int(n.ArraySize), int(n.MipLevels)
	t.storage = storage{format: t.stored.Format}
	t.desc = describe(t.stored, t.flags)
	return nil
}

// sameObject compares identities, which in COM are the pointers to IUnknown.
func sameObject(a, b *com.Object) bool {
	a, b = a.Query(iidUnknown), b.Query(iidUnknown)
	defer a.Release()
	defer b.Release()
	return a == b
}

// query takes the reference, and notes the shape and the depth. It returns the rest as that of a 2D texture.
func (t *Texture) query(resource *com.Object) (n texture2DDesc, err error) {
	t.stored.Depth = 1
	if t.held.Object = resource.Query(iidTexture2D); t.held.Object != nil {
		t.held.Object.Call(getTextureDesc, uintptr(unsafe.Pointer(&n)))
		return n, nil
	}
	if t.held.Object = resource.Query(iidTexture3D); t.held.Object != nil {
		var v texture3DDesc
		t.held.Object.Call(getTextureDesc, uintptr(unsafe.Pointer(&v)))
		t.stored.Shape, t.stored.Depth = texture.Volume, int(v.Depth)
		return texture2DDesc{v.Width, v.Height, v.MipLevels, 1, v.Format, [2]uint32{}, v.Usage, v.BindFlags, v.CPUAccessFlags, v.MiscFlags}, nil
	}
	if t.held.Object = resource.Query(iidTexture1D); t.held.Object != nil {
		var l texture1DDesc
		t.held.Object.Call(getTextureDesc, uintptr(unsafe.Pointer(&l)))
		t.stored.Shape = texture.Line
		return texture2DDesc{l.Width, 1, l.MipLevels, l.ArraySize, l.Format, [2]uint32{}, l.Usage, l.BindFlags, l.CPUAccessFlags, l.MiscFlags}, nil
	}
	return n, gpu.ErrInvalidArg.Errorf("the resource is not a texture")
}

func adoptedFormat(dxgi uint32, bind gpu.Bind) pixel.Format {
	for format, family := range depthFamilies {
		if family.typeless == dxgi && bind&gpu.BindDepthStencil != 0 {
			return format
		}
	}
	return cmp.Or(pixel.FromDXGI(dxgi), pixel.FromTypeless(dxgi))
}

// describe is the reverse of [flagsOf].
func describe(stored texture.Desc, f gpu.Flags) gpu.TextureDesc {
	const named = gpu.BindShaderResource | gpu.BindUnorderedAccess | gpu.BindRenderTarget | gpu.BindDepthStencil
	desc := gpu.TextureDesc{
		Desc: stored, AnyPool: true, Shaders: gpu.NotSampled, Sampling: gpu.MissingIsZero, CPU: f.CPU, Misc: f.Misc, OtherBinds: f.Bind &^ named,
		Immutable: f.Access == gpu.AccessImmutable, Staging: f.Access == gpu.AccessStaging,
	}
	if f.Bind&gpu.BindShaderResource != 0 {
		desc.Shaders = gpu.Sampled
	}
	if f.Bind&gpu.BindUnorderedAccess != 0 {
		desc.Shaders |= gpu.Written
	}
	if f.Bind&gpu.BindRenderTarget != 0 {
		desc.Usage |= gpu.UsageRenderTarget
	}
	if f.Bind&gpu.BindDepthStencil != 0 {
		desc.Usage |= gpu.UsageDepthStencil
	}
	if f.Access == gpu.AccessDynamic {
		desc.Usage |= gpu.UsageDynamic
	}
	return desc
}
