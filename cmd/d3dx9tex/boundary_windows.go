package main

// #cgo CFLAGS: -Wall
// #include "bridge.h"
import "C"

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/dx9"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// options leave most of a 32-bit process's address space to its own work.
var options = d3dx.Options{Limits: texture.Limits{MaxBytes: min(texture.DefaultMaxBytes, math.MaxInt/4+1)}}

// A call is one call of an export. Go keeps it on the thread that made it.
type call struct{ devices []*dx9.Device }

// run turns whatever happens in body into an HRESULT, and drops every
// reference that the call took.
func run(name *C.char, body func(*call) error) (result C.HRESULT) {
	var c call
	var err error
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if v := recover(); v != nil {
			err = d3dx.ErrFail.Errorf("%v\n%s", v, debug.Stack())
		}
		if result = C.HRESULT(gpu.ResultOf(err)); err != nil {
			explain(C.GoString(name), err)
		}
	}()
	defer func() {
		for _, d := range c.devices {
			d.Close()
		}
	}()
	err = body(&c)
	return
}

func explain(function string, err error) {
	if v := os.Getenv("D3DX9TEX_DEBUG"); v == "" || v == "0" {
		return
	}
	line := fmt.Sprintf("d3dx9tex: %s: %v\n", function, err)
	// The program may have opened its console since it loaded the DLL, so os.Stderr will not do.
	if stderr, err := windows.GetStdHandle(windows.STD_ERROR_HANDLE); err == nil {
		_, _ = windows.Write(stderr, []byte(line)) // a program with no console still has the debugger's output
	}
	if text, err := windows.UTF16PtrFromString(line); err == nil {
		C.OutputDebugStringW((*C.WCHAR)(text))
	}
}

func errNull(what string) error { return d3dx.ErrInvalidCall.Errorf("%s is null", what) }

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

// fileName returns the name that a place of kind FILE_A or FILE_W gives.
func fileName(p *C.place) (string, error) {
	switch {
	case p.at == nil:
		return "", errNull("the file name")
	case p.kind == C.FILE_W:
		return windows.UTF16PtrToString((*uint16)(p.at)), nil
	}
	codePage := uint32(C.CP_ACP)
	if C.AreFileApisANSI() == 0 {
		codePage = C.CP_OEMCP
	}
	// No code page makes more than one UTF-16 unit from a byte.
	wide := make([]uint16, len(C.GoString((*C.char)(p.at)))+1)
	if _, err := windows.MultiByteToWideChar(codePage, 0, (*byte)(p.at), -1, &wide[0], int32(len(wide))); err != nil {
		return "", d3dx.ErrInvalidData.Errorf("the file name is not in the code page: %w", err)
	}
	return windows.UTF16ToString(wide), nil
}

// read calls the form of a function that suits the place, and reports the image to the caller.
func read(p *C.place, out *C.D3DXIMAGE_INFO, fromFile func(string) (d3dx.ImageInfo, error), fromMemory func([]byte) (d3dx.ImageInfo, error)) (err error) {
	var info d3dx.ImageInfo
	switch {
	case p.kind == C.FILE_A || p.kind == C.FILE_W:
		var name string
		if name, err = fileName(p); err == nil {
			info, err = fromFile(name)
		}
	case p.kind == C.RESOURCE && (p.at == nil || p.size == 0):
		err = d3dx.ErrInvalidData.Errorf("the module has no such RCDATA or BITMAP resource")
	case p.at == nil:
		err = errNull("the file's data")
	case uint64(p.size) > math.MaxInt:
		err = d3dx.ErrInvalidCall.Errorf("%d bytes cannot be in this process", p.size)
	default:
		info, err = fromMemory(unsafe.Slice((*byte)(p.at), p.size))
	}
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
	if p.kind != C.BUFFER {
		name, err := fileName(p)
		if err != nil {
			return err
		}
		return toFile(name)
	}
	if p.at == nil {
		return errNull("ppDestBuf")
	}
	data, err := toMemory()
	if err != nil {
		return err
	}
	var buffer *C.ID3DXBuffer
	if uint64(len(data)) <= math.MaxUint32 {
		buffer = C.new_buffer(unsafe.Pointer(unsafe.SliceData(data)), C.DWORD(len(data)))
	}
	if buffer == nil {
		return d3dx.ErrOutOfMemory.Errorf("there is no room for an ID3DXBuffer of %d bytes", len(data))
	}
	give(p.at, unsafe.Pointer(buffer))
	return nil
}

// give stores an interface pointer for the caller. It is stored as a number,
// because the collector would look at the old value, which may be anything.
func give(out, object unsafe.Pointer) { *(*uintptr)(out) = uintptr(object) }
