package gpu

import (
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// Usage is a set of D3DUSAGE flags.
type Usage uint32

// The usages that a texture can have.
const (
	UsageRenderTarget  Usage = 0x1
	UsageDepthStencil  Usage = 0x2
	UsageDynamic       Usage = 0x200
	UsageAutoGenMipmap Usage = 0x400
)

// A Pool is a D3DPOOL. Only Direct3D 9 keeps the first three apart.
type Pool uint32

// The pools.
const (
	PoolDefault Pool = iota
	PoolManaged
	PoolSystemMem
	PoolScratch
)

// A TextureDesc describes a texture on a device.
type TextureDesc struct {
	// With UsageAutoGenMipmap, Levels is 1 and the device makes the rest of the chain.
	texture.Desc
	Usage Usage
	Pool  Pool
	// Flags, if not nil, say how Direct3D 11 is to make the texture, in place of
	// what Usage implies.
	Flags *Flags
}

// A Texture lives on a device. Its back end gives the native handle.
type Texture interface {
	Desc() TextureDesc
	// Write replaces one whole level of one item. src has its format and size.
	Write(item, level int, src texture.Surface) error
	// Read copies one whole level of one item to dst, which has its format and size.
	Read(item, level int, dst texture.Surface) error
	// Release frees the texture. Any later use is an error.
	Release()
}

// ReadBack copies every level of a texture from its device.
func ReadBack(t Texture) (*texture.Texture, error) {
	desc := t.Desc().Desc
	data, err := alloc.Zeroed(desc.Bytes())
	if err != nil {
		return nil, ErrOutOfMemory.Errorf("%w", err)
	}
	out := &texture.Texture{Desc: desc, Data: data}
	for item := range desc.Items {
		for level := range desc.Levels {
			if err := t.Read(item, level, out.Surface(item, level)); err != nil {
				return nil, err
			}
		}
	}
	return out, nil
}
