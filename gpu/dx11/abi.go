package dx11

import "unsafe"

// The test of package com checks this file against the C names in its comments.

const (
	iidDevice     = "db6f6ddb-ac77-4e88-8253-819df9bbf140" // IID_ID3D11Device
	iidDevice1    = "a04bfb29-08ef-43d6-a49c-a9bdbdcbe686" // IID_ID3D11Device1
	iidDevice2    = "9d06dffa-d1e5-4d07-83a8-1bb123f2f841" // IID_ID3D11Device2
	iidDevice3    = "a05c8c37-d2c6-4732-b3a0-9ce0b0dc9ae6" // IID_ID3D11Device3
	iidDevice4    = "8992ab71-02e6-4b8d-ba48-b056dcda42c4" // IID_ID3D11Device4
	iidDXGIDevice = "54ec77fa-1377-44e6-8c32-88fd5f44c84c" // IID_IDXGIDevice
)

// Vtable slots.
const (
	createBuffer             = 3  // ID3D11Device::CreateBuffer
	createTexture1D          = 4  // ID3D11Device::CreateTexture1D
	createTexture2D          = 5  // ID3D11Device::CreateTexture2D
	createTexture3D          = 6  // ID3D11Device::CreateTexture3D
	createShaderResourceView = 7  // ID3D11Device::CreateShaderResourceView
	checkFormatSupport       = 29 // ID3D11Device::CheckFormatSupport
	checkFeatureSupport      = 33 // ID3D11Device::CheckFeatureSupport
	getFeatureLevel          = 37 // ID3D11Device::GetFeatureLevel
	getCreationFlags         = 38 // ID3D11Device::GetCreationFlags
	getDeviceRemovedReason   = 39 // ID3D11Device::GetDeviceRemovedReason
	getImmediateContext      = 40 // ID3D11Device::GetImmediateContext

	mapResource           = 14  // ID3D11DeviceContext::Map
	unmapResource         = 15  // ID3D11DeviceContext::Unmap
	copySubresourceRegion = 46  // ID3D11DeviceContext::CopySubresourceRegion
	updateSubresource     = 48  // ID3D11DeviceContext::UpdateSubresource
	generateMips          = 54  // ID3D11DeviceContext::GenerateMips
	flush                 = 111 // ID3D11DeviceContext::Flush

	getAdapter     = 7 // IDXGIDevice::GetAdapter
	getAdapterDesc = 8 // IDXGIAdapter::GetDesc
)

const (
	sdkVersion           = 7        // D3D11_SDK_VERSION
	driverHardware       = 1        // D3D_DRIVER_TYPE_HARDWARE
	driverWARP           = 5        // D3D_DRIVER_TYPE_WARP
	createSingleThreaded = 0x1      // D3D11_CREATE_DEVICE_SINGLETHREADED
	createDebug          = 0x2      // D3D11_CREATE_DEVICE_DEBUG
	mapDoNotWait         = 0x100000 // D3D11_MAP_FLAG_DO_NOT_WAIT
	miscTilePool         = 0x20000  // D3D11_RESOURCE_MISC_TILE_POOL
	miscTiled            = 0x40000  // D3D11_RESOURCE_MISC_TILED

	level91  = 0x9100 // D3D_FEATURE_LEVEL_9_1
	level92  = 0x9200 // D3D_FEATURE_LEVEL_9_2
	level93  = 0x9300 // D3D_FEATURE_LEVEL_9_3
	level100 = 0xa000 // D3D_FEATURE_LEVEL_10_0
	level101 = 0xa100 // D3D_FEATURE_LEVEL_10_1
	level110 = 0xb000 // D3D_FEATURE_LEVEL_11_0
	level111 = 0xb100 // D3D_FEATURE_LEVEL_11_1
	level120 = 0xc000 // D3D_FEATURE_LEVEL_12_0
	level121 = 0xc100 // D3D_FEATURE_LEVEL_12_1

	featureHardware10 = 4  // D3D11_FEATURE_D3D10_X_HARDWARE_OPTIONS
	featureOptions    = 5  // D3D11_FEATURE_D3D11_OPTIONS
	featureOptions1   = 10 // D3D11_FEATURE_D3D11_OPTIONS1

	formatR32Typeless   = 39 // DXGI_FORMAT_R32_TYPELESS
	formatR32Float      = 41 // DXGI_FORMAT_R32_FLOAT
	formatR24G8Typeless = 44 // DXGI_FORMAT_R24G8_TYPELESS
	formatR24UnormX8    = 46 // DXGI_FORMAT_R24_UNORM_X8_TYPELESS
	formatX24G8Uint     = 47 // DXGI_FORMAT_X24_TYPELESS_G8_UINT
	formatR16Typeless   = 53 // DXGI_FORMAT_R16_TYPELESS
	formatR16Unorm      = 56 // DXGI_FORMAT_R16_UNORM

	supportTexture1D    = 0x10    // D3D11_FORMAT_SUPPORT_TEXTURE1D
	supportTexture2D    = 0x20    // D3D11_FORMAT_SUPPORT_TEXTURE2D
	supportTexture3D    = 0x40    // D3D11_FORMAT_SUPPORT_TEXTURE3D
	supportTextureCube  = 0x80    // D3D11_FORMAT_SUPPORT_TEXTURECUBE
	supportShaderLoad   = 0x100   // D3D11_FORMAT_SUPPORT_SHADER_LOAD
	supportShaderSample = 0x200   // D3D11_FORMAT_SUPPORT_SHADER_SAMPLE
	supportMipAutoGen   = 0x2000  // D3D11_FORMAT_SUPPORT_MIP_AUTOGEN
	supportRenderTarget = 0x4000  // D3D11_FORMAT_SUPPORT_RENDER_TARGET
	supportDepthStencil = 0x10000 // D3D11_FORMAT_SUPPORT_DEPTH_STENCIL
)

type bufferDesc struct { // D3D11_BUFFER_DESC
	ByteWidth, Usage, BindFlags, CPUAccessFlags, MiscFlags, StructureByteStride uint32
}

type texture1DDesc struct { // D3D11_TEXTURE1D_DESC
	Width, MipLevels, ArraySize, Format         uint32
	Usage, BindFlags, CPUAccessFlags, MiscFlags uint32
}

type texture2DDesc struct { // D3D11_TEXTURE2D_DESC
	Width, Height, MipLevels, ArraySize, Format uint32
	SampleDesc                                  [2]uint32
	Usage, BindFlags, CPUAccessFlags, MiscFlags uint32
}

type texture3DDesc struct { // D3D11_TEXTURE3D_DESC
	Width, Height, Depth, MipLevels, Format     uint32
	Usage, BindFlags, CPUAccessFlags, MiscFlags uint32
}

type subresource struct { // D3D11_MAPPED_SUBRESOURCE
	pData                unsafe.Pointer
	RowPitch, DepthPitch uint32
}

type initialData struct { // D3D11_SUBRESOURCE_DATA
	pSysMem                       *byte
	SysMemPitch, SysMemSlicePitch uint32
}

type box struct { // D3D11_BOX
	left, top, front, right, bottom, back uint32
}

type options struct { // D3D11_FEATURE_DATA_D3D11_OPTIONS
	_                                     [6]uint32
	ConstantBufferPartialUpdate           uint32
	ConstantBufferOffsetting              uint32
	MapNoOverwriteOnDynamicConstantBuffer uint32
	MapNoOverwriteOnDynamicBufferSRV      uint32
	_                                     [4]uint32
}

type options1 struct { // D3D11_FEATURE_DATA_D3D11_OPTIONS1
	TiledResourcesTier  uint32
	_                   [2]uint32
	MapOnDefaultBuffers uint32
}

type adapterDesc struct { // DXGI_ADAPTER_DESC
	Description [128]uint16
	_           [4]uint32
	_           [3]uintptr
	_           [2]uint32
}

// These serve textures that the caller made, and views.
const (
	iidUnknown   = "00000000-0000-0000-c000-000000000046" // IID_IUnknown
	iidContext   = "c0bfa96c-e089-44fb-8eaf-26f8796190da" // IID_ID3D11DeviceContext
	iidTexture1D = "f8fb5c27-c6b3-4f75-a4c8-439af2ef564c" // IID_ID3D11Texture1D
	iidTexture2D = "6f15aaf2-d208-4e89-9ab4-489535d34f9c" // IID_ID3D11Texture2D
	iidTexture3D = "037e866e-f56d-4357-a8af-9dabbe6e250e" // IID_ID3D11Texture3D

	getDevice      = 3   // ID3D11DeviceChild::GetDevice
	getTextureDesc = 10  // ID3D11Texture1D::GetDesc ID3D11Texture2D::GetDesc ID3D11Texture3D::GetDesc
	getContextType = 112 // ID3D11DeviceContext::GetType

	contextImmediate = 0 // D3D11_DEVICE_CONTEXT_IMMEDIATE

	view1D        = 2  // D3D11_SRV_DIMENSION_TEXTURE1D
	view1DArray   = 3  // D3D11_SRV_DIMENSION_TEXTURE1DARRAY
	view2D        = 4  // D3D11_SRV_DIMENSION_TEXTURE2D
	view2DArray   = 5  // D3D11_SRV_DIMENSION_TEXTURE2DARRAY
	view3D        = 8  // D3D11_SRV_DIMENSION_TEXTURE3D
	viewCube      = 9  // D3D11_SRV_DIMENSION_TEXTURECUBE
	viewCubeArray = 10 // D3D11_SRV_DIMENSION_TEXTURECUBEARRAY
)

type shaderViewDesc struct { // D3D11_SHADER_RESOURCE_VIEW_DESC
	Format, ViewDimension uint32
	Texture2DArray        [4]uint32
}
