package main

// #cgo CFLAGS: -Wall -I${SRCDIR}/../../internal/guest
// #include "d3dx11tex.h"
// #include "guest.h"
import "C"

import (
	"context"
	"unsafe"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/dx11"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/internal/guest"
	"github.com/texkiln/texkiln/pixel"
)

var dll = guest.DLL{Name: "d3dx11tex", ErrCall: d3dx11.ErrFail, ErrData: gpu.ErrInvalidData}

func run(name *C.char, body func(d3dx11.Options) error) C.HRESULT {
	return C.HRESULT(dll.Run(unsafe.Pointer(name), func(ctx context.Context) error {
		return body(d3dx11.Options{Limits: guest.Limits, Context: ctx})
	}))
}

func placeOf(p *C.place) *guest.Place { return (*guest.Place)(unsafe.Pointer(p)) }

func errPump() error {
	return d3dx11.ErrNotImplemented.Errorf("an ID3DX11ThreadPump is not supported: pass null as pPump, on any thread")
}

//export goGetInfo
func goGetInfo(name *C.char, from *C.place, pumped C.BOOL, out *C.D3DX11_IMAGE_INFO) C.HRESULT {
	return run(name, func(options d3dx11.Options) error {
		if pumped != 0 {
			return errPump()
		}
		info, err := guest.Read(dll, placeOf(from),
			func(path string) (d3dx11.ImageInfo, error) { return d3dx11.GetImageInfoFromFile(path, options) },
			func(data []byte) (d3dx11.ImageInfo, error) { return d3dx11.GetImageInfoFromMemory(data, options) })
		if err == nil {
			tell(out, info)
		}
		return err
	})
}

// tell describes an image to the caller, if it asked.
func tell(out *C.D3DX11_IMAGE_INFO, info d3dx11.ImageInfo) {
	if out == nil {
		return
	}
	*out = C.D3DX11_IMAGE_INFO{
		Width: C.UINT(info.Width), Height: C.UINT(info.Height), Depth: C.UINT(info.Depth), ArraySize: C.UINT(info.ArraySize),
		MipLevels: C.UINT(info.MipLevels), MiscFlags: C.UINT(info.MiscFlags), Format: C.DXGI_FORMAT(info.Format.Info().DXGI),
		ResourceDimension: C.D3D11_RESOURCE_DIMENSION(info.ResourceDimension), ImageFileFormat: C.D3DX11_IMAGE_FILE_FORMAT(info.ImageFileFormat),
	}
}

//export goCreate
func goCreate(name *C.char, device unsafe.Pointer, from *C.place, given *C.D3DX11_IMAGE_LOAD_INFO, pumped, asView C.BOOL, out unsafe.Pointer) C.HRESULT {
	return run(name, func(options d3dx11.Options) error {
		switch {
		case pumped != 0:
			return errPump()
		case out == nil:
			return d3dx11.ErrInvalidArg.Errorf("the pointer for the result is null")
		}
		load, err := imageLoadInfo(given, options)
		if err != nil {
			return err
		}
		backEnd, err := dx11.Adopt(device, nil)
		if err != nil {
			return err
		}
		// Closing drops our reference to the texture. Unlike Release, it never flushes the immediate context.
		defer backEnd.Close()
		dev := d3d11.NewDevice(backEnd, d3d11.Options{})
		var tex *d3d11.Texture
		info, err := guest.Read(dll, placeOf(from),
			func(path string) (info d3dx11.ImageInfo, err error) {
				tex, info, err = d3dx11.CreateTextureFromFile(dev, path, load)
				return info, err
			},
			func(data []byte) (info d3dx11.ImageInfo, err error) {
				tex, info, err = d3dx11.CreateTextureFromMemory(dev, data, load)
				return info, err
			})
		if err != nil {
			return err
		}
		if given != nil {
			tell(given.pSrcInfo, info)
		}
		return handOver(out, tex.Resource().(*dx11.Texture), asView != 0)
	})
}

// handOver gives the caller a reference to a texture, or to a new view of it.
func handOver(out unsafe.Pointer, tex *dx11.Texture, asView bool) error {
	if !asView {
		guest.Give(out, unsafe.Pointer((*com.Object)(tex.Native()).AddRef()))
		return nil
	}
	view, err := tex.NewShaderResourceView()
	if err == nil {
		guest.Give(out, view)
	}
	return err
}

func imageLoadInfo(c *C.D3DX11_IMAGE_LOAD_INFO, options d3dx11.Options) (d3dx11.ImageLoadInfo, error) {
	if c == nil {
		return d3dx11.ImageLoadInfo{Options: options}, nil
	}
	load := d3dx11.ImageLoadInfo{
		Width: uint32(c.Width), Height: uint32(c.Height), Depth: uint32(c.Depth),
		FirstMipLevel: uint32(c.FirstMipLevel), MipLevels: uint32(c.MipLevels),
		Usage: d3d11.Usage(zeroForDefault(c.Usage)), BindFlags: d3d11.BindFlags(zeroForDefault(c.BindFlags)),
		CPUAccessFlags: d3d11.CPUAccessFlags(zeroForDefault(c.CpuAccessFlags)), MiscFlags: d3d11.MiscFlags(zeroForDefault(c.MiscFlags)),
		Filter: d3dx11.Filter(c.Filter), MipFilter: d3dx11.Filter(c.MipFilter), Options: options,
	}
	format := zeroForDefault(c.Format)
	if load.Format = pixel.FromDXGI(format); format != 0 && !load.Format.Valid() {
		return load, d3dx11.ErrFail.Errorf("Format %d is typeless, or not one that texels can be converted to", format)
	}
	return load, nil
}

func zeroForDefault[T ~uint32](value T) uint32 {
	if value == d3dx11.Default || value == d3dx11.FromFile {
		return 0
	}
	return uint32(value)
}
