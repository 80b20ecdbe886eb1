package main

// #include "bridge.h"
import "C"

import (
	"math"
	"unsafe"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/texture"
)

// A load is the arguments of a Load function, as its surface and its volume forms take them.
type load struct {
	dst      d3dx.Surface
	isVolume bool
	surface  d3dx.SurfaceParams
	volume   d3dx.VolumeParams
}

// onLoad runs a call that loads a part of the caller's surface or volume.
func onLoad(name *C.char, dst, src *C.part, filter, key C.DWORD, body func(*call, load) error) C.HRESULT {
	return run(name, func(c *call) error {
		surface, err := c.surface(dst)
		if err != nil {
			return err
		}
		l := load{dst: surface, isVolume: dst.is_volume != 0}
		to, from, how := paletteOf(dst.palette), paletteOf(src.palette), d3dx.ExactFilter(uint32(filter))
		if l.isVolume {
			l.volume = d3dx.VolumeParams{
				DestBox: (*d3dx.Box)(dst.area), SrcBox: (*d3dx.Box)(src.area),
				DestPalette: to, SrcPalette: from, Filter: how, ColorKey: uint32(key), Options: c.options,
			}
		} else {
			l.surface = d3dx.SurfaceParams{
				DestRect: (*d3dx.Rect)(dst.area), SrcRect: (*d3dx.Rect)(src.area),
				DestPalette: to, SrcPalette: from, Filter: how, ColorKey: uint32(key), Options: c.options,
			}
		}
		return body(c, l)
	})
}

//export goLoadFromFile
func goLoadFromFile(name *C.char, dst *C.part, from *C.place, area unsafe.Pointer, filter, key C.DWORD, info *C.D3DXIMAGE_INFO) C.HRESULT {
	return onLoad(name, dst, &C.part{area: area}, filter, key, func(_ *call, l load) error {
		if l.isVolume {
			return read(from, info,
				func(path string) (d3dx.ImageInfo, error) { return d3dx.LoadVolumeFromFile(l.dst, path, l.volume) },
				func(data []byte) (d3dx.ImageInfo, error) {
					return d3dx.LoadVolumeFromFileInMemory(l.dst, data, l.volume)
				})
		}
		return read(from, info,
			func(path string) (d3dx.ImageInfo, error) { return d3dx.LoadSurfaceFromFile(l.dst, path, l.surface) },
			func(data []byte) (d3dx.ImageInfo, error) {
				return d3dx.LoadSurfaceFromFileInMemory(l.dst, data, l.surface)
			})
	})
}

//export goLoadFromPart
func goLoadFromPart(name *C.char, dst, src *C.part, filter, key C.DWORD) C.HRESULT {
	return onLoad(name, dst, src, filter, key, func(c *call, l load) error {
		from, err := c.surface(src)
		switch {
		case err != nil:
			return err
		case l.isVolume:
			return d3dx.LoadVolumeFromVolume(l.dst, from, l.volume)
		}
		return d3dx.LoadSurfaceFromSurface(l.dst, from, l.surface)
	})
}

//export goLoadFromMemory
func goLoadFromMemory(name *C.char, dst, src *C.part, format C.D3DFORMAT, pitch, slicePitch C.UINT, filter, key C.DWORD) C.HRESULT {
	return onLoad(name, dst, src, filter, key, func(_ *call, l load) error {
		if src.object == nil || src.area == nil {
			return dll.Null("the source memory, or its rectangle or box,")
		}
		// All that is known of the memory is that it reaches the far corner.
		var w, h, d int64
		if box, rect := l.volume.SrcBox, l.surface.SrcRect; l.isVolume {
			w, h, d = int64(box.Right), int64(box.Bottom), int64(box.Back)
		} else {
			w, h, d = max(int64(rect.Right), 0), max(int64(rect.Bottom), 0), 1
		}
		if max(w, h, d) > 1<<24 || 16*w+h*int64(pitch)+d*int64(slicePitch) > math.MaxInt {
			return d3dx.ErrInvalidCall.Errorf("%dx%dx%d texels with pitches %d and %d cannot be in memory", w, h, d, pitch, slicePitch)
		}
		pixels := texture.Surface{Format: d3dx.Format(format).Pixel(), Width: int(w), Height: int(h), Depth: int(d), Pix: []byte{}}
		if min(w, h, d) > 0 {
			pixels = com.View(pixels, src.object, int(pitch), int(slicePitch))
		}
		if l.isVolume {
			return d3dx.LoadVolumeFromMemory(l.dst, pixels, l.volume)
		}
		return d3dx.LoadSurfaceFromMemory(l.dst, pixels, l.surface)
	})
}

//export goSavePart
func goSavePart(name *C.char, to *C.place, format C.D3DXIMAGE_FILEFORMAT, src *C.part) C.HRESULT {
	return run(name, func(c *call) error {
		from, err := c.surface(src)
		if err != nil {
			return err
		}
		as, colors := d3dx.ImageFileFormat(format), paletteOf(src.palette)
		if src.is_volume != 0 {
			box := (*d3dx.Box)(src.area)
			return write(to,
				func(path string) error { return d3dx.SaveVolumeToFile(path, as, from, colors, box, c.options) },
				func() ([]byte, error) { return d3dx.SaveVolumeToFileInMemory(as, from, colors, box, c.options) })
		}
		rect := (*d3dx.Rect)(src.area)
		return write(to,
			func(path string) error { return d3dx.SaveSurfaceToFile(path, as, from, colors, rect, c.options) },
			func() ([]byte, error) { return d3dx.SaveSurfaceToFileInMemory(as, from, colors, rect, c.options) })
	})
}
