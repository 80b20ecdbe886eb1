package dx9

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
)

// SupportsRaw is [Device.Supports] for any D3DFORMAT, also for one whose texels
// this package cannot move, such as the vendors' INTZ and NULL.
func (d *Device) SupportsRaw(format uint32, shape texture.Shape, usage gpu.Usage) bool {
	if shape > texture.Line || d.owner.Enter(nil) != nil {
		return false
	}
	defer d.owner.Leave()
	return d.supports(format, resourceTypes[shape], usage)
}

// NewRawTexture makes a native texture with undefined contents, in any
// D3DFORMAT, which takes the place of desc's. The reference is the caller's.
func (d *Device) NewRawTexture(desc gpu.TextureDesc, format uint32) (unsafe.Pointer, error) {
	desc, err := d.place(desc, nil)
	if err != nil {
		return nil, err
	}
	if err := d.owner.Enter(nil); err != nil {
		return nil, err
	}
	defer d.owner.Leave()
	native, err := d.createTexture(desc, format)
	if err != nil {
		return nil, d.explain(desc.Pool, err)
	}
	return unsafe.Pointer(native), nil
}
