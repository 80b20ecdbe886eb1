package main

// #include "d3dx11tex.h"
// #include "guest.h"
import "C"

import (
	"unsafe"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu/dx11"
)

// withTexture runs an export that works on a texture through the immediate context, and drops every reference that it took.
func withTexture(name *C.char, context, resource unsafe.Pointer, body func(*dx11.Device, *dx11.Texture, d3dx11.Options) error) C.HRESULT {
	return run(name, func(options d3dx11.Options) error {
		dev, err := dx11.AdoptContext(context, nil)
		if err != nil {
			return err
		}
		defer dev.Close()
		tex, err := dev.AdoptTexture(resource)
		if err != nil {
			return err
		}
		return body(dev, tex, options)
	})
}

//export goSave
func goSave(name *C.char, context, resource unsafe.Pointer, format C.UINT, to *C.place) C.HRESULT {
	return withTexture(name, context, resource, func(_ *dx11.Device, tex *dx11.Texture, options d3dx11.Options) error {
		return dll.Write(placeOf(to),
			func(path string) error {
				return d3dx11.SaveTextureToFile(tex, d3dx11.ImageFileFormat(format), path, options)
			},
			func() ([]byte, error) {
				return d3dx11.SaveTextureToMemory(tex, d3dx11.ImageFileFormat(format), options)
			})
	})
}

//export goFilter
func goFilter(name *C.char, context, resource unsafe.Pointer, level, filter C.UINT) C.HRESULT {
	return withTexture(name, context, resource, func(_ *dx11.Device, tex *dx11.Texture, options d3dx11.Options) error {
		return d3dx11.FilterTexture(tex, uint32(level), d3dx.ExactFilter(uint32(filter)), options)
	})
}

//export goLoad
func goLoad(name *C.char, context, source unsafe.Pointer, given *C.D3DX11_TEXTURE_LOAD_INFO, destination unsafe.Pointer) C.HRESULT {
	return withTexture(name, context, source, func(dev *dx11.Device, src *dx11.Texture, options d3dx11.Options) error {
		dst, err := dev.AdoptTexture(destination)
		if err != nil {
			return err
		}
		if dst.Native() == src.Native() {
			dst = src
		}
		return d3dx11.LoadTextureFromTexture(src, textureLoadInfo(given, options), dst)
	})
}

func textureLoadInfo(c *C.D3DX11_TEXTURE_LOAD_INFO, options d3dx11.Options) d3dx11.TextureLoadInfo {
	if c == nil {
		return d3dx11.TextureLoadInfo{Options: options}
	}
	return d3dx11.TextureLoadInfo{
		SrcBox: boxOf(c.pSrcBox), DstBox: boxOf(c.pDstBox),
		SrcFirstMip: uint32(c.SrcFirstMip), DstFirstMip: uint32(c.DstFirstMip), NumMips: uint32(c.NumMips),
		SrcFirstElement: uint32(c.SrcFirstElement), DstFirstElement: uint32(c.DstFirstElement), NumElements: uint32(c.NumElements),
		Filter: d3dx.ExactFilter(uint32(c.Filter)), MipFilter: d3dx11.Filter(c.MipFilter), Options: options,
	}
}

func boxOf(b *C.D3D11_BOX) *d3dx11.Box {
	if b == nil {
		return nil
	}
	return &d3dx11.Box{Left: uint32(b.left), Top: uint32(b.top), Front: uint32(b.front), Right: uint32(b.right), Bottom: uint32(b.bottom), Back: uint32(b.back)}
}
