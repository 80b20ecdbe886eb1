package gpu

// Access is a D3D11_USAGE: who writes a resource, and how often.
type Access uint32

// The kinds of access.
const (
	AccessDefault Access = iota
	AccessImmutable
	AccessDynamic
	AccessStaging
)

// Bind is a set of D3D11_BIND_FLAG values.
type Bind uint32

// The bind flags.
const (
	BindVertexBuffer    Bind = 0x1
	BindIndexBuffer     Bind = 0x2
	BindConstantBuffer  Bind = 0x4
	BindShaderResource  Bind = 0x8
	BindStreamOutput    Bind = 0x10
	BindRenderTarget    Bind = 0x20
	BindDepthStencil    Bind = 0x40
	BindUnorderedAccess Bind = 0x80
)

// CPUAccess is a set of D3D11_CPU_ACCESS_FLAG values.
type CPUAccess uint32

// The CPU access flags.
const (
	CPUAccessWrite CPUAccess = 0x10000
	CPUAccessRead  CPUAccess = 0x20000
)

// Misc is a set of D3D11_RESOURCE_MISC_FLAG values.
type Misc uint32

// The miscellaneous flags that a back end acts on. Package d3d11 has them all.
const (
	MiscGenerateMips     Misc = 0x1
	MiscTextureCube      Misc = 0x4
	MiscDrawIndirectArgs Misc = 0x10
	MiscAllowRawViews    Misc = 0x20
	MiscStructured       Misc = 0x40
)

// Flags say how a buffer is used, in Direct3D 11's terms.
type Flags struct {
	Access Access
	Bind   Bind
	CPU    CPUAccess
	Misc   Misc
}

// A BufferDesc describes a buffer. It is laid out as D3D11_BUFFER_DESC.
type BufferDesc struct {
	Size uint32
	Flags
	Stride uint32
}

// A MapMode is a D3D11_MAP.
type MapMode uint32

// The map modes.
const (
	MapRead MapMode = iota + 1
	MapWrite
	MapReadWrite
	MapWriteDiscard
	MapWriteNoOverwrite
)

// A Buffer lives on a device. Its back end gives the native handle. The caller
// makes one call at a time on a buffer, with ranges that fit, and none after Release.
type Buffer interface {
	// Map returns all of the buffer's bytes, until Unmap. If wait is false and the
	// GPU is using them, the error is [ErrWasStillDrawing].
	Map(mode MapMode, wait bool) ([]byte, error)
	Unmap() error
	// Write replaces bytes of a default or staging buffer.
	Write(offset uint32, data []byte) error
	// Read copies bytes out of any buffer, waiting for the GPU if it must.
	Read(offset uint32, dst []byte) error
	// CopyFrom copies bytes from a buffer of the same device, which may be this one.
	CopyFrom(offset uint32, src Buffer, srcOffset, size uint32) error
	Release()
}
