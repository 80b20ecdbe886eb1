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

// A Sampling says what a shader reads from the channels that a format lacks.
type Sampling uint8

// The kinds of sampling.
const (
	MissingIsOne  Sampling = iota // green and blue read as 1, as in Direct3D 9
	MissingIsZero                 // they read as 0, as in Direct3D 11 and Vulkan
)

// A TextureDesc describes a texture on a device. The
// zero value of all but Desc gives a texture that shaders sample.
type TextureDesc struct {
	// With UsageAutoGenMipmap, Levels is 1 and the device makes the rest of the chain.
	texture.Desc
	// Usage says who writes the texture.
	Usage Usage
	// Pool says where it lives. AnyPool, in its place, leaves that to the back end.
	Pool    Pool
	AnyPool bool
	// Shaders says how shaders see it.
	Shaders  ShaderAccess
	Sampling Sampling
	// Immutable says that it is never written again. Staging says that it is only
	// copied to and from, and mapped as CPU allows. They exclude each other and UsageDynamic.
	Immutable, Staging bool
	CPU                CPUAccess
	// Misc and OtherBinds are Direct3D 11's flags for sharing, video and the like.
	Misc       Misc
	OtherBinds Bind
	// CopyData keeps the back end from holding on to the data that it is made from.
	CopyData bool
}

// A ShaderAccess says whether shaders sample a texture, and whether they write to it.
type ShaderAccess uint8

// The kinds of access. With neither of the first two, a texture is sampled unless it is a depth-stencil target.
const (
	Sampled ShaderAccess = 1 << iota
	NotSampled
	Written // through unordered access; it may go with either of the others
)

// IsSampled reports whether shaders may sample the texture.
func (d TextureDesc) IsSampled() bool {
	return d.Shaders&Sampled != 0 || d.Shaders&NotSampled == 0 && d.Usage&UsageDepthStencil == 0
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
	if err := ReadBackInto(out, t); err != nil {
		return nil, err
	}
	return out, nil
}

// ReadBackInto is [ReadBack] into the caller's memory, which has the texture's format and size.
func ReadBackInto(dst *texture.Texture, t Texture) error {
	for item := range dst.Items {
		for level := range dst.Levels {
			if err := t.Read(item, level, dst.Surface(item, level)); err != nil {
				return err
			}
		}
	}
	return nil
}
