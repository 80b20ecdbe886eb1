package memory

import (
	"cmp"
	"sync"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
)

// A Texture is a [gpu.Texture] in memory.
type Texture struct {
	device *Device
	desc   gpu.TextureDesc

	mu     sync.RWMutex
	pixels *texture.Texture // nil once released
}

// NewTexture implements [gpu.Device]. It refuses what Direct3D 9 would refuse on
// a device with the same limits, which do not apply in the scratch pool.
func (d *Device) NewTexture(desc gpu.TextureDesc, data []byte) (gpu.Texture, error) {
	if err := d.caps.CheckTexture(desc, data); err != nil {
		return nil, err
	}
	if desc.Pool != gpu.PoolScratch && !d.Supports(desc.Format, desc.Shape, desc.Usage) {
		return nil, gpu.ErrInvalidCall.Errorf("%s has no %v textures of format %v with usage %#x", d.caps.Name, desc.Shape, desc.Format, uint32(desc.Usage))
	}
	size := desc.Bytes()
	if err := d.reserve(size); err != nil {
		return nil, err
	}
	if data == nil || desc.CopyData {
		var err error
		if data, err = d.fill(size, int(size), data); err != nil {
			return nil, err
		}
	}
	return &Texture{device: d, desc: desc, pixels: &texture.Texture{Desc: desc.Desc, Data: data}}, nil
}

// Desc implements [gpu.Texture].
func (t *Texture) Desc() gpu.TextureDesc { return t.desc }

// Pixels returns the texture's own bytes, not a copy, or nil once it is released.
func (t *Texture) Pixels() *texture.Texture {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.pixels
}

// Write implements [gpu.Texture].
func (t *Texture) Write(item, level int, src texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, src); err != nil {
		return err
	}
	return t.WriteBox(item, level, 0, 0, 0, src)
}

// Read implements [gpu.Texture].
func (t *Texture) Read(item, level int, dst texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, dst); err != nil {
		return err
	}
	return t.ReadBox(item, level, 0, 0, 0, dst)
}

// WriteBox implements [gpu.BoxTexture].
func (t *Texture) WriteBox(item, level, x, y, z int, src texture.Surface) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	box, err := t.box(item, level, x, y, z, src)
	if err == nil {
		box.CopyFrom(src)
	}
	return err
}

// ReadBox implements [gpu.BoxTexture].
func (t *Texture) ReadBox(item, level, x, y, z int, dst texture.Surface) error {
	t.mu.RLock()
	defer t.mu.RUnlock()
	box, err := t.box(item, level, x, y, z, dst)
	if err == nil {
		dst.CopyFrom(box)
	}
	return err
}

// box returns the texture's own texels for a box of the size of s.
func (t *Texture) box(item, level, x, y, z int, s texture.Surface) (texture.Surface, error) {
	if t.pixels == nil {
		return s, gpu.ErrInvalidCall.Errorf("the texture is released")
	}
	if err := cmp.Or(t.device.usable(), t.desc.CheckBox(item, level, x, y, z, s)); err != nil {
		return s, err
	}
	return t.pixels.Surface(item, level).Box(x, y, z, s.Width, s.Height, s.Depth), nil
}

// Release implements [gpu.Texture].
func (t *Texture) Release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pixels != nil {
		t.device.used.Add(-t.desc.Bytes())
		t.pixels = nil
	}
}
