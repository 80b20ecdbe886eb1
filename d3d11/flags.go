package d3d11

// A Usage is a D3D11_USAGE: who writes a resource, and how often.
type Usage uint32

// The usages.
const (
	UsageDefault   Usage = iota // the GPU reads and writes it
	UsageImmutable              // it never changes after creation
	UsageDynamic                // the CPU maps and writes it; the GPU reads it
	UsageStaging                // it only carries bytes to and from the GPU
)

// BindFlags is a set of D3D11_BIND_FLAG values.
type BindFlags uint32

// The bind flags.
const (
	BindVertexBuffer    BindFlags = 0x1
	BindIndexBuffer     BindFlags = 0x2
	BindConstantBuffer  BindFlags = 0x4
	BindShaderResource  BindFlags = 0x8
	BindStreamOutput    BindFlags = 0x10
	BindRenderTarget    BindFlags = 0x20
	BindDepthStencil    BindFlags = 0x40
	BindUnorderedAccess BindFlags = 0x80
	BindDecoder         BindFlags = 0x200 // from runtime 11.1
	BindVideoEncoder    BindFlags = 0x400 // from runtime 11.1
)

// CPUAccessFlags is a set of D3D11_CPU_ACCESS_FLAG values.
type CPUAccessFlags uint32

// The CPU access flags.
const (
	CPUAccessWrite CPUAccessFlags = 0x10000
	CPUAccessRead  CPUAccessFlags = 0x20000
)

// MiscFlags is a set of D3D11_RESOURCE_MISC_FLAG values.
type MiscFlags uint32

// The miscellaneous flags.
const (
	MiscGenerateMips                 MiscFlags = 0x1
	MiscShared                       MiscFlags = 0x2
	MiscTextureCube                  MiscFlags = 0x4
	MiscDrawIndirectArgs             MiscFlags = 0x10
	MiscBufferAllowRawViews          MiscFlags = 0x20
	MiscBufferStructured             MiscFlags = 0x40
	MiscResourceClamp                MiscFlags = 0x80
	MiscSharedKeyedMutex             MiscFlags = 0x100
	MiscGDICompatible                MiscFlags = 0x200
	MiscSharedNTHandle               MiscFlags = 0x800 // this and the next four: from runtime 11.1
	MiscRestrictedContent            MiscFlags = 0x1000
	MiscRestrictSharedResource       MiscFlags = 0x2000
	MiscRestrictSharedResourceDriver MiscFlags = 0x4000
	MiscGuarded                      MiscFlags = 0x8000
	MiscTilePool                     MiscFlags = 0x20000 // from runtime 11.2
	MiscTiled                        MiscFlags = 0x40000 // from runtime 11.2
	MiscHWProtected                  MiscFlags = 0x80000 // from runtime 11.3
)

// A MapType is a D3D11_MAP.
type MapType uint32

// The map types.
const (
	MapRead MapType = iota + 1
	MapWrite
	MapReadWrite
	MapWriteDiscard     // the old bytes are lost, so there is no need to wait for the GPU
	MapWriteNoOverwrite // the caller promises to leave alone the bytes that the GPU is using
)

// MapFlags is a set of D3D11_MAP_FLAG values.
type MapFlags uint32

// MapDoNotWait asks for [gpu.ErrWasStillDrawing] in place of a wait for the GPU.
const MapDoNotWait MapFlags = 0x100000

// CopyFlags is a D3D11_COPY_FLAGS value.
type CopyFlags uint32

// The copy flags.
const (
	CopyNoOverwrite CopyFlags = 0x1
	CopyDiscard     CopyFlags = 0x2
)

// A FeatureLevel is a D3D_FEATURE_LEVEL: a generation of hardware.
type FeatureLevel uint32

// The feature levels.
const (
	FeatureLevel9_1  FeatureLevel = 0x9100
	FeatureLevel9_2  FeatureLevel = 0x9200
	FeatureLevel9_3  FeatureLevel = 0x9300
	FeatureLevel10_0 FeatureLevel = 0xa000
	FeatureLevel10_1 FeatureLevel = 0xa100
	FeatureLevel11_0 FeatureLevel = 0xb000
	FeatureLevel11_1 FeatureLevel = 0xb100
	FeatureLevel12_0 FeatureLevel = 0xc000
	FeatureLevel12_1 FeatureLevel = 0xc100
)

// A Runtime is a version of Direct3D 11 itself, which is independent of the feature level.
type Runtime uint32

// The runtimes.
const (
	Runtime11_0 Runtime = iota + 1 // Windows 7
	Runtime11_1                    // Windows 8
	Runtime11_2                    // Windows 8.1
	Runtime11_3                    // Windows 10
	Runtime11_4
)
