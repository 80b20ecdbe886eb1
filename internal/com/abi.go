package com

const (
	slotQueryInterface = 0 // IUnknown::QueryInterface
	slotAddRef         = 1 // IUnknown::AddRef
	slotRelease        = 2 // IUnknown::Release

	outOfMemory         = 0x8007000E // E_OUTOFMEMORY
	outOfVideoMemory    = 0x8876017C // D3DERR_OUTOFVIDEOMEMORY
	stillDrawing9       = 0x8876021C // D3DERR_WASSTILLDRAWING
	deviceLost9         = 0x88760868 // D3DERR_DEVICELOST
	deviceNotReset9     = 0x88760869 // D3DERR_DEVICENOTRESET
	deviceRemoved9      = 0x88760870 // D3DERR_DEVICEREMOVED
	deviceHung9         = 0x88760874 // D3DERR_DEVICEHUNG
	deviceRemoved       = 0x887A0005 // DXGI_ERROR_DEVICE_REMOVED
	deviceHung          = 0x887A0006 // DXGI_ERROR_DEVICE_HUNG
	deviceReset         = 0x887A0007 // DXGI_ERROR_DEVICE_RESET
	stillDrawing        = 0x887A000A // DXGI_ERROR_WAS_STILL_DRAWING
	driverInternalError = 0x887A0020 // DXGI_ERROR_DRIVER_INTERNAL_ERROR
	componentMissing    = 0x887A002D // DXGI_ERROR_SDK_COMPONENT_MISSING
)
