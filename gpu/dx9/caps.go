package dx9

import (
	"bytes"
	"strings"
	"sync"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// resourceTypes are the D3DRESOURCETYPE of each shape. A line is a texture of one row.
var resourceTypes = [...]uintptr{
	texture.Flat: typeTexture, texture.Cube: typeCubeTexture, texture.Volume: typeVolumeTexture, texture.Line: typeTexture,
}

// An adapter is what a device runs on, and what it can do there.
type adapter struct {
	factory    *com.Object
	creation   creationParameters
	nativeCaps deviceCaps
	caps       gpu.Caps
	err        error // why the device did not answer, in which case it can do nothing

	displayFormat uint32
	displayIsOld  bool // displayFormat is what an earlier adoption found
}

// adapter asks the device on the first call. Writing to a surface never needs to.
func (d *Device) adapter() *adapter {
	d.asked.Do(func() {
		d.known = new(adapter)
		d.known.err = d.known.read(d)
	})
	return d.known
}

func (a *adapter) read(d *Device) error {
	if err := d.native.Call(getDirect3D, uintptr(unsafe.Pointer(&a.factory))).Err("GetDirect3D"); err != nil {
		return err
	}
	if err := d.native.Call(getCreationParameters, uintptr(unsafe.Pointer(&a.creation))).Err("GetCreationParameters"); err != nil {
		return err
	}
	if err := d.native.Call(getDeviceCaps, uintptr(unsafe.Pointer(&a.nativeCaps))).Err("GetDeviceCaps"); err != nil {
		return err
	}
	if format, ok := displayFormats.Load(a.creation.AdapterOrdinal); ok {
		a.displayFormat, a.displayIsOld = format.(uint32), true
	} else {
		a.readDisplayFormat()
	}
	api := " (Direct3D 9)"
	if d.ex != nil {
		api = " (Direct3D 9Ex)"
	}
	a.caps = translateCaps(&a.nativeCaps)
	a.caps.Name = a.name() + api
	return nil
}

// displayFormats spare each adoption GetAdapterDisplayMode, which takes longer than loading a small texture.
var displayFormats sync.Map

func (a *adapter) readDisplayFormat() {
	mode := displayMode{Format: formatX8R8G8B8}
	a.factory.Call(getAdapterDisplayMode, uintptr(a.creation.AdapterOrdinal), uintptr(unsafe.Pointer(&mode)))
	a.displayFormat, a.displayIsOld = mode.Format, false
	displayFormats.Store(a.creation.AdapterOrdinal, mode.Format)
}

func translateCaps(n *deviceCaps) gpu.Caps {
	has := func(bit uint32) bool { return n.TextureCaps&bit != 0 }
	c := gpu.Caps{
		MaxWidth: int(n.MaxTextureWidth), MaxHeight: int(n.MaxTextureHeight), MaxAspect: int(n.MaxTextureAspectRatio),
		Pow2: has(capPow2), CubePow2: has(capCubePow2), VolumePow2: has(capVolumePow2),
		NonPow2Conditional: has(capNonPow2Conditional), SquareOnly: has(capSquareOnly),
		NoMips: !has(capMips), NoCubeMips: !has(capCubeMips), NoVolumeMips: !has(capVolumeMips),

		// Constant buffers are in system memory, as Direct3D 11.1 keeps them at these levels.
		FeatureLevel: 0x9100, Runtime: 1,
		Options: gpu.Options{ConstantBufferOffsetting: true, ConstantBufferPartialUpdate: true, MapNoOverwriteOnConstantBuffer: true},
	}
	if has(capCube) {
		c.MaxCubeEdge = min(c.MaxWidth, c.MaxHeight)
	}
	if has(capVolume) {
		c.MaxVolumeEdge = int(n.MaxVolumeExtent)
	}
	if n.MaxVertexIndex > 0xFFFF {
		c.FeatureLevel = 0x9200
		if c.MaxCubeEdge >= 4096 {
			c.FeatureLevel = 0x9300
		}
	}
	return c
}

// adapterNames spare each adoption GetAdapterIdentifier, which reads the driver's file and the registry.
var adapterNames sync.Map

func (a *adapter) name() string {
	ordinal := a.creation.AdapterOrdinal
	if name, ok := adapterNames.Load(ordinal); ok {
		return name.(string)
	}
	var id struct {
		adapterIdentifier
		_ uint32 // some 32-bit compilers pad the structure
	}
	a.factory.Call(getAdapterIdentifier, uintptr(ordinal), 0, uintptr(unsafe.Pointer(&id)))
	text, _, _ := bytes.Cut(id.Description[:], []byte{0})
	name := strings.ToValidUTF8(string(text), "?")
	adapterNames.Store(ordinal, name)
	return name
}

// nativeFormat returns a format's D3DFORMAT, or 0. It leaves out ATI1 and ATI2:
// the runtime does not know their block size, so it gives the wrong pitch and
// too little memory for the smallest levels, and vendors order their channels differently.
func nativeFormat(format pixel.Format) uint32 {
	if format == pixel.BC4 || format == pixel.BC5 {
		return 0
	}
	return format.Info().D3D
}

// Supports reports whether textures of a format, shape and usage can be made.
func (d *Device) Supports(format pixel.Format, shape texture.Shape, usage gpu.Usage) bool {
	if shape == texture.Line && format.Compressed() {
		return false
	}
	return d.SupportsRaw(nativeFormat(format), shape, usage)
}

func (d *Device) supports(format uint32, resourceType uintptr, usage gpu.Usage) bool {
	a := d.adapter()
	if format == 0 || a.err != nil {
		return false
	}
	has := !a.factory.CallHeap(checkDeviceFormat, uintptr(a.creation.AdapterOrdinal), uintptr(a.creation.DeviceType),
		uintptr(a.displayFormat), uintptr(usage), resourceType, uintptr(format)).Failed()
	if !has && a.displayIsOld {
		a.readDisplayFormat() // the mode may have changed since
		return d.supports(format, resourceType, usage)
	}
	return has
}
