package dx11

import (
	"slices"
	"unicode/utf16"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// limits are what each feature level guarantees, which is also all it allows.
var limits = [...]struct {
	level                     uint32
	edge, cube, volume, items int
}{
	{level91, 2048, 512, 256, 0},
	{level93, 4096, 4096, 256, 0},
	{level100, 8192, 8192, 2048, 512},
	{level110, 16384, 16384, 2048, 2048},
}

func readCaps(device *com.Object) gpu.Caps {
	c := gpu.Caps{Name: adapterName(device), FeatureLevel: uint32(device.Call(getFeatureLevel))}
	for _, l := range limits {
		if c.FeatureLevel >= l.level {
			c.MaxWidth, c.MaxHeight, c.MaxCubeEdge, c.MaxVolumeEdge, c.MaxItems = l.edge, l.edge, l.cube, l.volume, l.items
		}
	}
	if c.FeatureLevel < level100 {
		c.Pow2, c.CubePow2, c.VolumePow2, c.NonPow2Conditional = true, true, true, true
	}
	for _, id := range [...]com.IID{iidDevice1, iidDevice2, iidDevice3, iidDevice4} {
		newer := device.Query(id)
		if newer == nil {
			break
		}
		newer.Release()
		c.Runtime++
	}
	o, o1 := feature[options](device, featureOptions), feature[options1](device, featureOptions1)
	c.Options = gpu.Options{
		RawAndStructured:               feature[uint32](device, featureHardware10) != 0,
		ConstantBufferOffsetting:       o.ConstantBufferOffsetting != 0,
		ConstantBufferPartialUpdate:    o.ConstantBufferPartialUpdate != 0,
		MapNoOverwriteOnConstantBuffer: o.MapNoOverwriteOnDynamicConstantBuffer != 0,
		MapNoOverwriteOnShaderResource: o.MapNoOverwriteOnDynamicBufferSRV != 0,
		MapOnDefaultBuffers:            o1.MapOnDefaultBuffers != 0,
		TiledResourcesTier:             int(o1.TiledResourcesTier),
	}
	return c
}

// feature returns zeros for a feature that the runtime is too old to know.
func feature[T any](device *com.Object, which uintptr) (data T) {
	device.Call(checkFeatureSupport, which, uintptr(unsafe.Pointer(&data)), unsafe.Sizeof(data))
	return data
}

func adapterName(device *com.Object) string {
	const api = "Direct3D 11"
	dxgi := device.Query(iidDXGIDevice)
	if dxgi == nil {
		return api
	}
	defer dxgi.Release()
	var adapter *com.Object
	if dxgi.Call(getAdapter, uintptr(unsafe.Pointer(&adapter))).Failed() {
		return api
	}
	defer adapter.Release()
	var desc adapterDesc
	adapter.Call(getAdapterDesc, uintptr(unsafe.Pointer(&desc)))
	name := desc.Description[:max(slices.Index(desc.Description[:], 0), 0)]
	return string(utf16.Decode(name)) + " (" + api + ")"
}

// Supports reports whether textures of a format, shape and usage can be made.
func (d *Device) Supports(format pixel.Format, shape texture.Shape, usage gpu.Usage) bool {
	if d.enter(false) != nil {
		return false
	}
	defer d.leave(false)
	return d.supports(storageOf(format, gpu.MissingIsOne).format, shape, usage)
}

func (d *Device) supports(format pixel.Format, shape texture.Shape, usage gpu.Usage) bool {
	// A shader would see Y, U and V, where on the other back ends it sees colours.
	info := format.Info()
	if info.DXGI == 0 || shape > texture.Line || shape == texture.Line && format.Compressed() ||
		info.Class == pixel.YUV || info.Class == pixel.PairYUV {
		return false
	}
	need := [...]uint32{
		texture.Flat: supportTexture2D, texture.Cube: supportTextureCube,
		texture.Volume: supportTexture3D, texture.Line: supportTexture1D,
	}[shape]
	if usage&gpu.UsageRenderTarget != 0 {
		need |= supportRenderTarget
	}
	if usage&gpu.UsageAutoGenMipmap != 0 {
		need |= supportMipAutoGen
	}
	if usage&gpu.UsageDepthStencil != 0 {
		need |= supportDepthStencil
	} else if d.formatSupport(viewFormats(format).Shader)&(supportShaderLoad|supportShaderSample) == 0 {
		return false
	}
	return d.formatSupport(info.DXGI)&need == need
}

// formatSupport returns a DXGI_FORMAT's D3D11_FORMAT_SUPPORT flags.
func (d *Device) formatSupport(format uint32) (has uint32) {
	if d.native.Call(checkFormatSupport, uintptr(format), uintptr(unsafe.Pointer(&has))).Failed() {
		return 0
	}
	return has
}
