package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"unsafe"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/dx9"
	"github.com/texkiln/texkiln/internal/guest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// forms are the functions of package d3dx for each shape.
var forms = [...]struct {
	check      func(gpu.Device, d3dx.Requirements) (d3dx.Requirements, error)
	fromFile   func(gpu.Device, string, d3dx.TextureParams) (gpu.Texture, d3dx.ImageInfo, error)
	fromMemory func(gpu.Device, []byte, d3dx.TextureParams) (gpu.Texture, d3dx.ImageInfo, error)
}{
	texture.Flat:   {d3dx.CheckTextureRequirements, d3dx.CreateTextureFromFileEx, d3dx.CreateTextureFromFileInMemoryEx},
	texture.Cube:   {d3dx.CheckCubeTextureRequirements, d3dx.CreateCubeTextureFromFileEx, d3dx.CreateCubeTextureFromFileInMemoryEx},
	texture.Volume: {d3dx.CheckVolumeTextureRequirements, d3dx.CreateVolumeTextureFromFileEx, d3dx.CreateVolumeTextureFromFileInMemoryEx},
}

//export goGetInfo
func goGetInfo(name *C.char, from *C.place, info *C.D3DXIMAGE_INFO) C.HRESULT {
	return run(name, func(c *call) error {
		err := read(from, info,
			func(path string) (d3dx.ImageInfo, error) { return d3dx.GetImageInfoFromFile(path, c.options) },
			func(data []byte) (d3dx.ImageInfo, error) { return d3dx.GetImageInfoFromFileInMemory(data, c.options) })
		// With nowhere to put the info, D3DX does not look at the content.
		if info == nil && (errors.Is(err, texture.ErrInvalid) || errors.Is(err, texture.ErrUnsupported)) {
			return nil
		}
		return err
	})
}

// anyFormat is a device that has been found to have the format asked for.
type anyFormat struct{ *dx9.Device }

func (anyFormat) Supports(pixel.Format, texture.Shape, gpu.Usage) bool { return true }

// fit changes a request into what the device can make, and describes that. Any
// format that the device has is kept, as a vendor's own must be.
func fit(d *dx9.Device, r *C.request) (gpu.TextureDesc, error) {
	want := d3dx.Requirements{
		Width: uint32(r.width), Height: uint32(r.height), Depth: uint32(r.depth), MipLevels: uint32(r.levels),
		Usage: gpu.Usage(r.usage), Format: d3dx.Format(r.format), Pool: gpu.Pool(r.pool),
	}
	if want.Usage == d3dx.Default {
		want.Usage = 0
	}
	shape, on := shapeOf(r.kind), gpu.Device(d)
	kept := d.SupportsRaw(uint32(r.format), shape, want.Usage)
	if kept {
		on = anyFormat{d}
		if !want.Format.Pixel().Valid() {
			want.Format = d3dx.FormatA8R8G8B8 // stands in while the sizes are fitted
		}
	}
	got, err := forms[shape].check(on, want)
	if err != nil {
		return gpu.TextureDesc{}, err
	}
	r.width, r.height, r.depth, r.levels = C.UINT(got.Width), C.UINT(got.Height), C.UINT(got.Depth), C.UINT(got.MipLevels)
	if !kept {
		r.format = C.D3DFORMAT(got.Format)
	}
	return gpu.TextureDesc{Usage: got.Usage, Pool: got.Pool, Desc: texture.Desc{
		Format: got.Format.Pixel(), Shape: shape, Width: int(got.Width), Height: int(got.Height), Depth: int(got.Depth),
		Items: shape.Faces(), Levels: max(int(got.MipLevels), 1),
	}}, nil
}

//export goCheck
func goCheck(name *C.char, r *C.request) C.HRESULT {
	return run(name, func(c *call) error {
		d, err := c.device(r)
		if err == nil {
			_, err = fit(d, r)
		}
		return err
	})
}

//export goCreate
func goCreate(name *C.char, r *C.request, out unsafe.Pointer) C.HRESULT {
	return run(name, func(c *call) error {
		if out == nil {
			return dll.Null("ppTexture")
		}
		d, err := c.device(r)
		if err != nil {
			return err
		}
		desc, err := fit(d, r)
		if err != nil {
			return err
		}
		native, err := d.NewRawTexture(desc, uint32(r.format))
		if err == nil {
			guest.Give(out, native)
		}
		return err
	})
}

//export goLoadTexture
func goLoadTexture(name *C.char, r *C.request, from *C.place, filter, mipFilter, key C.DWORD,
	info *C.D3DXIMAGE_INFO, palette *C.PALETTEENTRY, out unsafe.Pointer,
) C.HRESULT {
	return run(name, func(c *call) error {
		if out == nil {
			return dll.Null("ppTexture")
		}
		d, err := c.device(r)
		if err != nil {
			return err
		}
		params := d3dx.TextureParams{
			Width: uint32(r.width), Height: uint32(r.height), Depth: uint32(r.depth), MipLevels: uint32(r.levels),
			Usage: gpu.Usage(r.usage), Format: d3dx.Format(r.format), Pool: gpu.Pool(r.pool),
			Filter: d3dx.ExactFilter(uint32(filter)), MipFilter: d3dx.ExactFilter(uint32(mipFilter)),
			ColorKey: uint32(key), Palette: paletteOf(palette), Options: c.options,
		}
		form := forms[shapeOf(r.kind)]
		var made gpu.Texture
		err = read(from, info,
			func(path string) (info d3dx.ImageInfo, err error) {
				made, info, err = form.fromFile(d, path, params)
				return info, err
			},
			func(data []byte) (info d3dx.ImageInfo, err error) {
				made, info, err = form.fromMemory(d, data, params)
				return info, err
			})
		if err == nil {
			*(*uintptr)(out) = 0 // a bad pointer must fault while the texture is still ours to release
			guest.Give(out, made.(*dx9.Texture).Detach())
		}
		return err
	})
}

// onTexture runs a call that works on one of the caller's textures.
func onTexture(name *C.char, native unsafe.Pointer, body func(*call, gpu.Texture) error) C.HRESULT {
	return run(name, func(c *call) error {
		tex, err := c.texture(native)
		if err != nil {
			return err
		}
		return body(c, tex)
	})
}

//export goSaveTexture
func goSaveTexture(name *C.char, to *C.place, format C.D3DXIMAGE_FILEFORMAT, native unsafe.Pointer, palette *C.PALETTEENTRY) C.HRESULT {
	return onTexture(name, native, func(c *call, tex gpu.Texture) error {
		as, colors := d3dx.ImageFileFormat(format), paletteOf(palette)
		return write(to,
			func(path string) error { return d3dx.SaveTextureToFile(path, as, tex, colors, c.options) },
			func() ([]byte, error) { return d3dx.SaveTextureToFileInMemory(as, tex, colors, c.options) })
	})
}

//export goFilter
func goFilter(name *C.char, native unsafe.Pointer, palette *C.PALETTEENTRY, level C.UINT, filter C.DWORD) C.HRESULT {
	return onTexture(name, native, func(c *call, tex gpu.Texture) error {
		return d3dx.FilterTexture(tex, paletteOf(palette), uint32(level), d3dx.ExactFilter(uint32(filter)), c.options)
	})
}

//export goFill
func goFill(name *C.char, kind C.D3DRESOURCETYPE, native unsafe.Pointer, f *C.filler) C.HRESULT {
	return onTexture(name, native, func(c *call, tex gpu.Texture) error {
		if f.function == nil {
			return dll.Null("the fill function")
		}
		var args struct {
			color        d3dx.Vector4
			centre, size d3dx.Vector3
		}
		color, centreArg, sizeArg := (*C.float)(&args.color.X), (*C.float)(&args.centre.X), (*C.float)(&args.size.X)
		fill := func(centre, size d3dx.Vector3) d3dx.Vector4 {
			args.centre, args.size = centre, size
			C.call_fill(f, color, centreArg, sizeArg)
			return args.color
		}
		switch shapeOf(kind) {
		case texture.Cube:
			return d3dx.FillCubeTexture(tex, fill, c.options)
		case texture.Volume:
			return d3dx.FillVolumeTexture(tex, fill, c.options)
		}
		return d3dx.FillTexture(tex, func(centre, size d3dx.Vector2) d3dx.Vector4 {
			return fill(d3dx.Vector3{X: centre.X, Y: centre.Y}, d3dx.Vector3{X: size.X, Y: size.Y})
		}, c.options)
	})
}

//export goComputeNormalMap
func goComputeNormalMap(name *C.char, native, source unsafe.Pointer, palette *C.PALETTEENTRY, flags, channel C.DWORD, amplitude C.float) C.HRESULT {
	return onTexture(name, native, func(c *call, dst gpu.Texture) error {
		src, err := c.texture(source)
		if err != nil {
			return err
		}
		return d3dx.ComputeNormalMap(dst, src, paletteOf(palette), d3dx.NormalMapFlags(flags), d3dx.Channel(channel), float32(amplitude), c.options)
	})
}
