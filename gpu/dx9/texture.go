package dx9

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/texture"
)

// A Texture is the [gpu.Texture] that a [Device] makes or adopts.
//
// Direct3D 9 cannot read back a compressed texture or a volume that is in the
// default pool, so such a texture keeps its twin in system memory, as a managed
// one does. [Texture.Detach] lets go of it.
type Texture struct {
	device *Device
	held   com.Held // Aid is the twin
	desc   gpu.TextureDesc
	placed gpu.TextureDesc // with the usage and pool that the native texture has
}

// place chooses a pool if that is left open, and checks what the runtime would refuse without saying why.
func (d *Device) place(desc gpu.TextureDesc, data []byte) (gpu.TextureDesc, error) {
	if desc.Items > desc.Shape.Faces() {
		return desc, gpu.ErrInvalidCall.Errorf("%v: Direct3D 9 has no arrays", desc.Desc)
	}
	if err := d.adapter().caps.CheckTexture(desc, data); err != nil {
		return desc, err
	}
	switch {
	case !desc.AnyPool:
	case desc.Staging:
		desc.Pool = gpu.PoolSystemMem
	case desc.Usage == 0 && d.ex == nil:
		desc.Pool = gpu.PoolManaged
	default:
		desc.Pool = gpu.PoolDefault
	}
	switch {
	case desc.Shaders&gpu.Written != 0:
		return desc, gpu.ErrNotAvailable.Errorf("Direct3D 9 has no unordered access")
	case desc.Pool == gpu.PoolManaged && d.ex != nil:
		return desc, gpu.ErrInvalidCall.Errorf("a Direct3D 9Ex device has no MANAGED pool")
	}
	return desc, desc.CheckPool()
}

func (d *Device) createTexture(desc gpu.TextureDesc, format uint32) (*com.Object, error) {
	w, h, levels, usage, pool := uintptr(desc.Width), uintptr(desc.Height), uintptr(desc.Levels), uintptr(desc.Usage), uintptr(desc.Pool)
	if desc.Usage&gpu.UsageAutoGenMipmap != 0 {
		levels = 0
	}
	var native *com.Object
	var result com.Result
	switch desc.Shape {
	case texture.Cube:
		result = d.native.Call(createCubeTexture, w, levels, usage, uintptr(format), pool, uintptr(unsafe.Pointer(&native)), 0)
	case texture.Volume:
		result = d.native.Call(createVolumeTexture, w, h, uintptr(desc.Depth), levels, usage, uintptr(format), pool, uintptr(unsafe.Pointer(&native)), 0)
	default:
		result = d.native.Call(createTexture, w, h, levels, usage, uintptr(format), pool, uintptr(unsafe.Pointer(&native)), 0)
	}
	if result.Failed() {
		return nil, result.Err("creating " + desc.String())
	}
	return native, nil
}

func (t *Texture) sendTwin() error {
	markDirty(t.held.Aid, t.desc.Shape)
	return t.device.native.CallHeap(updateTexture, t.held.Aid.Addr(), t.held.Object.Addr()).Err("UpdateTexture")
}

// markDirty has the whole texture sent again. A lock does that only for the top level.
func markDirty(native *com.Object, shape texture.Shape) {
	if shape != texture.Cube {
		native.CallHeap(addDirty, 0)
		return
	}
	for face := range uintptr(6) {
		native.CallHeap(addDirty, face, 0)
	}
}

// levelOf returns a level, with a reference that the caller must release.
func (d *Device) levelOf(native *com.Object, desc gpu.TextureDesc, item, level int) (*plane, error) {
	p := &plane{device: d, volume: desc.Shape == texture.Volume, layout: desc.Layout(level), usage: desc.Usage, pool: desc.Pool}
	var result com.Result
	if desc.Shape == texture.Cube {
		result = native.Call(getLevel, uintptr(item), uintptr(level), uintptr(unsafe.Pointer(&p.native)))
	} else {
		result = native.Call(getLevel, uintptr(level), uintptr(unsafe.Pointer(&p.native)))
	}
	return p, result.Err("getting a texture's level")
}

func (d *Device) withLevel(native *com.Object, desc gpu.TextureDesc, item, level int, do func(*plane) error) error {
	p, err := d.levelOf(native, desc, item, level)
	if err != nil {
		return err
	}
	defer p.native.Release()
	return do(p)
}

func (d *Device) describeTexture(native *com.Object) (desc gpu.TextureDesc, err error) {
	switch kind := native.CallHeap(getType); kind {
	case typeTexture:
	case typeCubeTexture:
		desc.Shape = texture.Cube
	case typeVolumeTexture:
		desc.Shape = texture.Volume
	default:
		return desc, gpu.ErrInvalidCall.Errorf("a resource of type %d is not a texture", kind)
	}
	top := plane{volume: desc.Shape == texture.Volume}
	err = top.describe(func(out unsafe.Pointer) com.Result { return native.Call(getLevelDesc, 0, uintptr(out)) })
	desc.Format, desc.Width, desc.Height, desc.Depth = top.layout.Format, top.layout.Width, top.layout.Height, top.layout.Depth
	desc.Items, desc.Levels = desc.Shape.Faces(), int(native.CallHeap(getLevelCount))
	desc.Usage, desc.Pool = top.usage, top.pool
	return desc, err
}

// AdoptTexture takes a reference to an IDirect3DBaseTexture9 of this device.
func (d *Device) AdoptTexture(native unsafe.Pointer) (*Texture, error) {
	if err := checkAdoptable(native, "texture"); err != nil {
		return nil, err
	}
	if err := d.owner.Enter(nil); err != nil {
		return nil, err
	}
	defer d.owner.Leave()
	object := (*com.Object)(native)
	desc, err := d.describeTexture(object)
	if err != nil {
		return nil, err
	}
	t := &Texture{device: d, desc: desc, placed: desc, held: com.Held{Object: object.AddRef()}}
	d.owner.Add(&t.held)
	return t, nil
}

// Native returns the IDirect3DTexture9, IDirect3DCubeTexture9 or
// IDirect3DVolumeTexture9, or nil after Release.
func (t *Texture) Native() unsafe.Pointer { return unsafe.Pointer(t.device.owner.Native(&t.held)) }

// Detach releases t and returns the native texture, with a reference that is
// the caller's. It returns nil after Release.
func (t *Texture) Detach() unsafe.Pointer {
	if t.device.owner.Enter(&t.held) != nil {
		return nil
	}
	native := t.held.Object.AddRef()
	t.device.owner.Leave()
	t.Release()
	return unsafe.Pointer(native)
}

// Desc returns the description that the texture was made from, or has.
func (t *Texture) Desc() gpu.TextureDesc { return t.desc }

// Release drops this package's reference to the native texture.
func (t *Texture) Release() { t.device.owner.Release(&t.held) }

// Write replaces one level of one item.
func (t *Texture) Write(item, level int, src texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, src); err != nil {
		return err
	}
	return t.WriteBox(item, level, 0, 0, 0, src)
}

// Read copies one level of one item to dst.
func (t *Texture) Read(item, level int, dst texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, dst); err != nil {
		return err
	}
	return t.ReadBox(item, level, 0, 0, 0, dst)
}

// WriteBox implements [gpu.BoxTexture].
func (t *Texture) WriteBox(item, level, x, y, z int, src texture.Surface) error {
	if err := t.enter(item, level, x, y, z, src); err != nil {
		return err
	}
	d := t.device
	defer d.owner.Leave()
	if t.held.Aid != nil {
		if err := d.withLevel(t.held.Aid, t.placed, item, level, func(p *plane) error { return p.transfer(x, y, z, src, true) }); err != nil {
			return err
		}
		if t.desc.Shape == texture.Volume { // UpdateSurface has no counterpart for volumes
			return d.explain(gpu.PoolDefault, t.sendTwin())
		}
	}
	err := d.withLevel(t.held.Object, t.placed, item, level, func(p *plane) error { return p.write(x, y, z, src) })
	if err == nil && level > 0 && t.placed.Pool != gpu.PoolDefault {
		markDirty(t.held.Object, t.desc.Shape)
	}
	return err
}

// ReadBox implements [gpu.BoxTexture].
func (t *Texture) ReadBox(item, level, x, y, z int, dst texture.Surface) error {
	if err := t.enter(item, level, x, y, z, dst); err != nil {
		return err
	}
	d := t.device
	defer d.owner.Leave()
	if t.held.Aid != nil {
		return d.withLevel(t.held.Aid, t.placed, item, level, func(p *plane) error { return p.transfer(x, y, z, dst, false) })
	}
	return d.withLevel(t.held.Object, t.placed, item, level, func(p *plane) error { return p.read(x, y, z, dst) })
}

func (t *Texture) enter(item, level, x, y, z int, s texture.Surface) error {
	if err := t.desc.CheckBox(item, level, x, y, z, s); err != nil {
		return err
	}
	return t.device.owner.Enter(&t.held)
}
