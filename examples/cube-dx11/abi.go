package main

import "unsafe"

// The test of package com checks this file against the C names in its comments.

const iidContext1 = "bb2c6faa-b5fb-4082-8e6b-388b8cfa90e1" // IID_ID3D11DeviceContext1

// Vtable slots.
const (
	createTexture2D          = 5  // ID3D11Device::CreateTexture2D
	createShaderResourceView = 7  // ID3D11Device::CreateShaderResourceView
	createRenderTargetView   = 9  // ID3D11Device::CreateRenderTargetView
	createInputLayout        = 11 // ID3D11Device::CreateInputLayout
	createVertexShader       = 12 // ID3D11Device::CreateVertexShader
	createPixelShader        = 15 // ID3D11Device::CreatePixelShader

	psSetShaderResources   = 8   // ID3D11DeviceContext1::PSSetShaderResources
	psSetShader            = 9   // ID3D11DeviceContext1::PSSetShader
	vsSetShader            = 11  // ID3D11DeviceContext1::VSSetShader
	drawIndexed            = 12  // ID3D11DeviceContext1::DrawIndexed
	mapResource            = 14  // ID3D11DeviceContext1::Map
	unmapResource          = 15  // ID3D11DeviceContext1::Unmap
	iaSetInputLayout       = 17  // ID3D11DeviceContext1::IASetInputLayout
	iaSetVertexBuffers     = 18  // ID3D11DeviceContext1::IASetVertexBuffers
	iaSetIndexBuffer       = 19  // ID3D11DeviceContext1::IASetIndexBuffer
	iaSetPrimitiveTopology = 24  // ID3D11DeviceContext1::IASetPrimitiveTopology
	omSetRenderTargets     = 33  // ID3D11DeviceContext1::OMSetRenderTargets
	rsSetViewports         = 44  // ID3D11DeviceContext1::RSSetViewports
	copyResource           = 47  // ID3D11DeviceContext1::CopyResource
	clearRenderTargetView  = 50  // ID3D11DeviceContext1::ClearRenderTargetView
	clearState             = 110 // ID3D11DeviceContext1::ClearState
	vsSetConstantBuffers1  = 119 // ID3D11DeviceContext1::VSSetConstantBuffers1

	getBufferPointer = 3 // ID3D10Blob::GetBufferPointer
	getBufferSize    = 4 // ID3D10Blob::GetBufferSize
)

const (
	sdkVersion     = 7 // D3D11_SDK_VERSION
	driverHardware = 1 // D3D_DRIVER_TYPE_HARDWARE
	driverWARP     = 5 // D3D_DRIVER_TYPE_WARP
	triangleList   = 4 // D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST

	formatFloat3 = 6  // DXGI_FORMAT_R32G32B32_FLOAT
	formatFloat2 = 16 // DXGI_FORMAT_R32G32_FLOAT
	formatRGBA8  = 28 // DXGI_FORMAT_R8G8B8A8_UNORM
	formatUint16 = 57 // DXGI_FORMAT_R16_UINT

	usageStaging     = 3       // D3D11_USAGE_STAGING
	bindRenderTarget = 0x20    // D3D11_BIND_RENDER_TARGET
	cpuAccessRead    = 0x20000 // D3D11_CPU_ACCESS_READ
	mapRead          = 1       // D3D11_MAP_READ
)

type textureDesc struct { // D3D11_TEXTURE2D_DESC
	Width, Height, MipLevels, ArraySize, Format uint32
	SampleDesc                                  [2]uint32
	Usage, BindFlags, CPUAccessFlags, _         uint32
}

type inputElement struct { // D3D11_INPUT_ELEMENT_DESC
	SemanticName                          *byte
	_, Format, _, AlignedByteOffset, _, _ uint32
}

type viewport struct { // D3D11_VIEWPORT
	_, _, Width, Height, _, MaxDepth float32
}

type mapped struct { // D3D11_MAPPED_SUBRESOURCE
	pData       unsafe.Pointer
	RowPitch, _ uint32
}
