package vulkan

import (
	"strings"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A storage is how a format is kept: a VkFormat with the same bits, and the
// swizzle that makes it sample right.
type storage struct {
	format  uint32
	swizzle string
}

const identity = "rgba"

// standIns are the formats that core Vulkan has only under another name.
var standIns = [...]storage{
	pixel.RGBX8:       {vk.FormatR8G8B8A8Unorm, "rgb1"},
	pixel.BGRX8:       {vk.FormatB8G8R8A8Unorm, "rgb1"},
	pixel.BGRX8SRGB:   {vk.FormatB8G8R8A8Srgb, "rgb1"},
	pixel.BGR5X1:      {vk.FormatA1R5G5B5UnormPACK16, "rgb1"},
	pixel.BGRA4:       {vk.FormatB4G4R4A4UnormPACK16, "grab"},
	pixel.BGRX4:       {vk.FormatB4G4R4A4UnormPACK16, "gra1"},
	pixel.A8:          {vk.FormatR8Unorm, "000r"},
	pixel.L8:          {vk.FormatR8Unorm, "rrr1"},
	pixel.LA8:         {vk.FormatR8G8Unorm, "rrrg"},
	pixel.LA4:         {vk.FormatR4G4UnormPACK8, "gggr"},
	pixel.L16:         {vk.FormatR16Unorm, "rrr1"},
	pixel.DXT2:        {vk.FormatBC2UnormBlock, identity},
	pixel.DXT4:        {vk.FormatBC3UnormBlock, identity},
	pixel.D16Lockable: {vk.FormatD16Unorm, identity},
}

// storageOf returns how to keep a format. Direct3D 9 reads a missing green or blue
// as 1, where Direct3D 11 and Vulkan read 0.
func storageOf(format pixel.Format, direct3D9 bool) storage {
	if int(format) < len(standIns) && standIns[format].format != 0 {
		return standIns[format]
	}
	info := format.Info()
	switch {
	case !direct3D9 || info.D3D == 0 || info.Class != pixel.Plain || info.Channels[2].Kind != pixel.Absent:
		return storage{info.Vulkan, identity}
	case info.Channels[1].Kind == pixel.Absent:
		return storage{info.Vulkan, "r111"}
	}
	return storage{info.Vulkan, "rg11"}
}

func (s storage) components() vk.ComponentMapping {
	component := func(i int) uint32 {
		if s.swizzle[i] == identity[i] {
			return vk.ComponentSwizzleIdentity
		}
		return vk.ComponentSwizzleZero + uint32(strings.IndexByte("01rgba", s.swizzle[i]))
	}
	return vk.ComponentMapping{R: component(0), G: component(1), B: component(2), A: component(3)}
}

// writable reports whether what a shader writes, which no swizzle applies to,
// lands in the channels that are sampled.
func (s storage) writable() bool {
	return s.swizzle[0] == 'r' && (s.swizzle[3] == 'a' || s.swizzle[3] == '1')
}

// chooseStorage returns how the device can keep a texture, if it can.
func (d *Device) chooseStorage(desc gpu.TextureDesc) (storage, bool) {
	s := storageOf(desc.Format, desc.Flags == nil)
	_, _, ok := d.imageInfo(desc, s)
	if standIn := depthStandIns[desc.Format]; !ok && standIn != 0 {
		s.format = standIn
		_, _, ok = d.imageInfo(desc, s)
	}
	return s, ok
}

// imageInfo returns the image for a texture, less its size, and the limits on such
// an image. It reports false if the device has none.
func (d *Device) imageInfo(desc gpu.TextureDesc, s storage) (*vk.ImageCreateInfo, vk.ImageFormatProperties, bool) {
	info := vk.ImageCreateInfo{
		ImageType: vk.ImageType2D, Format: s.format, Samples: 1,
		Usage: vk.ImageUsageSampled | vk.ImageUsageTransferSrc | vk.ImageUsageTransferDst,
	}.Typed()
	switch desc.Shape {
	case texture.Cube:
		info.Flags = vk.ImageCreateCubeCompatible
	case texture.Volume:
		info.ImageType = vk.ImageType3D
	case texture.Line:
		info.ImageType = vk.ImageType1D
	}

	needs := uint32(vk.FormatFeatureSampledImage)
	for _, wish := range [...]struct {
		wanted         bool
		usage, feature uint32
	}{
		{desc.Usage&gpu.UsageRenderTarget != 0, vk.ImageUsageColorAttachment, vk.FormatFeatureColorAttachment},
		{desc.Usage&gpu.UsageDepthStencil != 0, vk.ImageUsageDepthStencilAttachment, vk.FormatFeatureDepthStencilAttachment},
		{desc.Flags != nil && desc.Flags.Bind&gpu.BindUnorderedAccess != 0, vk.ImageUsageStorage, vk.FormatFeatureStorageImage},
		{desc.Usage&gpu.UsageAutoGenMipmap != 0, 0, vk.FormatFeatureBlitSrc | vk.FormatFeatureBlitDst | vk.FormatFeatureSampledImageFilterLinear},
	} {
		if wish.wanted {
			info.Usage, needs = info.Usage|wish.usage, needs|wish.feature
		}
	}

	var limits vk.ImageFormatProperties
	if s.format == 0 || d.handles.NoSwizzle && s.swizzle != identity ||
		info.Usage&(vk.ImageUsageColorAttachment|vk.ImageUsageStorage) != 0 && !s.writable() ||
		desc.Usage&gpu.UsageAutoGenMipmap != 0 && desc.Format.Class() == pixel.Depth {
		return nil, limits, false
	}
	physical := vk.PhysicalDevice(d.handles.PhysicalDevice)
	var has vk.FormatProperties
	d.vk.GetPhysicalDeviceFormatProperties(physical, s.format, &has)
	ok := needs&^has.OptimalTilingFeatures == 0 && d.vk.GetPhysicalDeviceImageFormatProperties(
		physical, s.format, info.ImageType, vk.ImageTilingOptimal, info.Usage, info.Flags, &limits) == vk.Success
	return info, limits, ok
}

// Supports implements [gpu.Device].
func (d *Device) Supports(format pixel.Format, shape texture.Shape, usage gpu.Usage) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return false
	}
	_, ok := d.chooseStorage(gpu.TextureDesc{Desc: texture.Desc{Format: format, Shape: shape}, Usage: usage})
	return ok
}
