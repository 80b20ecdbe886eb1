package dx9

import "unsafe"

// The test of package com checks this file against the C names in its comments.

const (
	iidDeviceEx    = "b18b10ce-2649-405a-870f-95f777d4313a" // IID_IDirect3DDevice9Ex
	iidBaseTexture = "580ca87e-1d3c-4d54-991d-b7d3e3c298ce" // IID_IDirect3DBaseTexture9
)

// Vtable slots.
const (
	getAdapterIdentifier  = 5  // IDirect3D9::GetAdapterIdentifier
	getAdapterDisplayMode = 8  // IDirect3D9::GetAdapterDisplayMode
	checkDeviceFormat     = 10 // IDirect3D9::CheckDeviceFormat
	createDevice          = 16 // IDirect3D9::CreateDevice
	createDeviceEx        = 20 // IDirect3D9Ex::CreateDeviceEx

	testCooperativeLevel        = 3   // IDirect3DDevice9::TestCooperativeLevel
	getDirect3D                 = 6   // IDirect3DDevice9::GetDirect3D
	getDeviceCaps               = 7   // IDirect3DDevice9::GetDeviceCaps
	getCreationParameters       = 9   // IDirect3DDevice9::GetCreationParameters
	createTexture               = 23  // IDirect3DDevice9::CreateTexture
	createVolumeTexture         = 24  // IDirect3DDevice9::CreateVolumeTexture
	createCubeTexture           = 25  // IDirect3DDevice9::CreateCubeTexture
	createVertexBuffer          = 26  // IDirect3DDevice9::CreateVertexBuffer
	createIndexBuffer           = 27  // IDirect3DDevice9::CreateIndexBuffer
	createRenderTarget          = 28  // IDirect3DDevice9::CreateRenderTarget
	updateSurface               = 30  // IDirect3DDevice9::UpdateSurface
	updateTexture               = 31  // IDirect3DDevice9::UpdateTexture
	getRenderTargetData         = 32  // IDirect3DDevice9::GetRenderTargetData
	stretchRect                 = 34  // IDirect3DDevice9::StretchRect
	createOffscreenPlainSurface = 36  // IDirect3DDevice9::CreateOffscreenPlainSurface
	checkDeviceState            = 128 // IDirect3DDevice9Ex::CheckDeviceState

	getDevice     = 3  // IDirect3DResource9::GetDevice IDirect3DVolume9::GetDevice
	getType       = 10 // IDirect3DResource9::GetType
	getLevelCount = 13 // IDirect3DBaseTexture9::GetLevelCount
	getLevelDesc  = 17 // IDirect3DTexture9::GetLevelDesc IDirect3DCubeTexture9::GetLevelDesc IDirect3DVolumeTexture9::GetLevelDesc
	getLevel      = 18 // IDirect3DTexture9::GetSurfaceLevel IDirect3DCubeTexture9::GetCubeMapSurface IDirect3DVolumeTexture9::GetVolumeLevel
	addDirty      = 21 // IDirect3DTexture9::AddDirtyRect IDirect3DCubeTexture9::AddDirtyRect IDirect3DVolumeTexture9::AddDirtyBox

	surfaceGetContainer = 11 // IDirect3DSurface9::GetContainer
	surfaceGetDesc      = 12 // IDirect3DSurface9::GetDesc
	surfaceLock         = 13 // IDirect3DSurface9::LockRect
	surfaceUnlock       = 14 // IDirect3DSurface9::UnlockRect
	volumeGetContainer  = 7  // IDirect3DVolume9::GetContainer
	volumeGetDesc       = 8  // IDirect3DVolume9::GetDesc
	volumeLock          = 9  // IDirect3DVolume9::LockBox
	volumeUnlock        = 10 // IDirect3DVolume9::UnlockBox
	bufferLock          = 11 // IDirect3DVertexBuffer9::Lock IDirect3DIndexBuffer9::Lock
	bufferUnlock        = 12 // IDirect3DVertexBuffer9::Unlock IDirect3DIndexBuffer9::Unlock
)

const (
	sdkVersion          = 32    // D3D_SDK_VERSION
	deviceHAL           = 1     // D3DDEVTYPE_HAL
	swapDiscard         = 1     // D3DSWAPEFFECT_DISCARD
	createFPUPreserve   = 0x2   // D3DCREATE_FPU_PRESERVE
	createMultithreaded = 0x4   // D3DCREATE_MULTITHREADED
	createSoftware      = 0x20  // D3DCREATE_SOFTWARE_VERTEXPROCESSING
	createHardware      = 0x40  // D3DCREATE_HARDWARE_VERTEXPROCESSING
	createLeaveWindow   = 0x800 // D3DCREATE_NOWINDOWCHANGES

	typeSurface       = 1 // D3DRTYPE_SURFACE
	typeTexture       = 3 // D3DRTYPE_TEXTURE
	typeVolumeTexture = 4 // D3DRTYPE_VOLUMETEXTURE
	typeCubeTexture   = 5 // D3DRTYPE_CUBETEXTURE

	formatX8R8G8B8 = 22  // D3DFMT_X8R8G8B8
	formatIndex16  = 101 // D3DFMT_INDEX16
	formatIndex32  = 102 // D3DFMT_INDEX32
	usageWriteOnly = 0x8 // D3DUSAGE_WRITEONLY

	lockReadOnly    = 0x10   // D3DLOCK_READONLY
	lockNoSysLock   = 0x800  // D3DLOCK_NOSYSLOCK
	lockNoOverwrite = 0x1000 // D3DLOCK_NOOVERWRITE
	lockDiscard     = 0x2000 // D3DLOCK_DISCARD

	capPow2               = 0x2     // D3DPTEXTURECAPS_POW2
	capSquareOnly         = 0x20    // D3DPTEXTURECAPS_SQUAREONLY
	capNonPow2Conditional = 0x100   // D3DPTEXTURECAPS_NONPOW2CONDITIONAL
	capCube               = 0x800   // D3DPTEXTURECAPS_CUBEMAP
	capVolume             = 0x2000  // D3DPTEXTURECAPS_VOLUMEMAP
	capMips               = 0x4000  // D3DPTEXTURECAPS_MIPMAP
	capVolumeMips         = 0x8000  // D3DPTEXTURECAPS_MIPVOLUMEMAP
	capCubeMips           = 0x10000 // D3DPTEXTURECAPS_MIPCUBEMAP
	capCubePow2           = 0x20000 // D3DPTEXTURECAPS_CUBEMAP_POW2
	capVolumePow2         = 0x40000 // D3DPTEXTURECAPS_VOLUMEMAP_POW2
	capStretchTextures    = 0x10    // D3DDEVCAPS2_CAN_STRETCHRECT_FROM_TEXTURES
)

type deviceCaps struct { // D3DCAPS9
	_                                                  [15]uint32
	TextureCaps                                        uint32
	_                                                  [6]uint32
	MaxTextureWidth, MaxTextureHeight, MaxVolumeExtent uint32
	_                                                  uint32
	MaxTextureAspectRatio                              uint32
	_                                                  [19]uint32
	MaxVertexIndex                                     uint32
	_                                                  [6]uint32
	DevCaps2                                           uint32
	_                                                  [22]uint32
}

type presentParameters struct { // D3DPRESENT_PARAMETERS
	BackBufferWidth, BackBufferHeight uint32
	_                                 [4]uint32
	SwapEffect                        uint32
	hDeviceWindow                     uintptr
	Windowed                          uint32
	_                                 [5]uint32
}

type creationParameters struct { // D3DDEVICE_CREATION_PARAMETERS
	AdapterOrdinal, DeviceType uint32
	_                          uintptr
	_                          uint32
}

type displayMode struct { // D3DDISPLAYMODE
	_      [3]uint32
	Format uint32
}

type adapterIdentifier struct { // D3DADAPTER_IDENTIFIER9
	_           [512]byte
	Description [512]byte
	_           [32]byte
	_           uint64
	_           [9]uint32
}

type surfaceDesc struct { // D3DSURFACE_DESC
	Format, _, Usage, Pool, MultiSampleType, _, Width, Height uint32
}

type volumeDesc struct { // D3DVOLUME_DESC
	Format, _, Usage, Pool, Width, Height, Depth uint32
}

type lockedRect struct { // D3DLOCKED_RECT
	Pitch int32
	pBits unsafe.Pointer
}

type lockedBox struct { // D3DLOCKED_BOX
	RowPitch, SlicePitch int32
	pBits                unsafe.Pointer
}

// A box starts as a RECT does, and a RECT as a POINT does, so it serves for all three.
type box struct { // D3DBOX
	Left, Top, Right, Bottom, Front, Back uint32
}
