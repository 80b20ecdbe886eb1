package main

// #cgo CFLAGS: -Wall -I${SRCDIR}/../../internal/guest
// #include "bridge.h"
import "C"

import (
	"context"
	"unsafe"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/dx9"
	"github.com/texkiln/texkiln/internal/guest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var dll = guest.DLL{Name: "d3dx9tex", ErrCall: d3dx.ErrInvalidCall, ErrData: d3dx.ErrInvalidData}

// A call is one call of an export.
type call struct {
	options d3dx.Options
	devices []*dx9.Device
}

// run runs the body of an export, and drops every reference that it took.
func run(name *C.char, body func(*call) error) C.HRESULT {
	return C.HRESULT(dll.Run(unsafe.Pointer(name), func(ctx context.Context) error {
		c := call{options: d3dx.Options{Limits: guest.Limits, Context: ctx}}
		defer func() {
			for _, d := range c.devices {
				d.Close()
			}
		}()
		return body(&c)
	}))
}

// keep has the call close a device, and so release what was adopted through it.
func (c *call) keep(d *dx9.Device, err error) (*dx9.Device, error) {
	if err == nil {
		c.devices = append(c.devices, d)
	}
	return d, err
}

func (c *call) device(r *C.request) (*dx9.Device, error) {
	return c.keep(dx9.Adopt(unsafe.Pointer(r.device), nil))
}

func (c *call) texture(native unsafe.Pointer) (gpu.Texture, error) {
	d, err := c.keep(dx9.AdoptDeviceOf(native))
	if err != nil {
		return nil, err
	}
	return d.AdoptTexture(native)
}

func (c *call) surface(p *C.part) (d3dx.Surface, error) {
	d, err := c.keep(dx9.AdoptDeviceOf(p.object))
	if err != nil {
		return nil, err
	}
	adopt := d.AdoptSurface
	if p.is_volume != 0 {
		adopt = d.AdoptVolume
	}
	s, err := adopt(p.object)
	return surface{s}, err
}

type surface struct{ *dx9.Surface }

func (s surface) Desc() (d3dx.SurfaceDesc, error) {
	l := s.Layout()
	return d3dx.SurfaceDesc{Format: l.Format, Width: l.Width, Height: l.Height, Depth: l.Depth}, nil
}

func paletteOf(entries *C.PALETTEENTRY) *pixel.Palette {
	return (*pixel.Palette)(unsafe.Pointer(entries))
}

func shapeOf(kind C.D3DRESOURCETYPE) texture.Shape {
	switch kind {
	case C.D3DRTYPE_CUBETEXTURE:
		return texture.Cube
	case C.D3DRTYPE_VOLUMETEXTURE:
		return texture.Volume
	}
	return texture.Flat
}

// read calls the form of a function that suits the place, and reports the image to the caller.
func read(p *C.place, out *C.D3DXIMAGE_INFO, fromFile func(string) (d3dx.ImageInfo, error), fromMemory func([]byte) (d3dx.ImageInfo, error)) error {
	info, err := guest.Read(dll, (*guest.Place)(unsafe.Pointer(p)), fromFile, fromMemory)
	if err == nil && out != nil {
		*out = C.D3DXIMAGE_INFO{
			Width: C.UINT(info.Width), Height: C.UINT(info.Height), Depth: C.UINT(info.Depth), MipLevels: C.UINT(info.MipLevels),
			Format: C.D3DFORMAT(info.Format), ResourceType: C.D3DRESOURCETYPE(info.ResourceType),
			ImageFileFormat: C.D3DXIMAGE_FILEFORMAT(info.ImageFileFormat),
		}
	}
	return err
}

// write calls the form of a function that suits the place.
func write(p *C.place, toFile func(string) error, toMemory func() ([]byte, error)) error {
	return dll.Write((*guest.Place)(unsafe.Pointer(p)), toFile, toMemory)
}
