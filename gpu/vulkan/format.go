package vulkan

import (
	"maps"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/swizzle"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A storage is how a format is kept: a VkFormat with the same bits, and the
// swizzle that makes it sample right.
type storage struct {
	format  uint32
	swizzle pixel.Swizzle
}

// nibbleOrders keep formats of four-bit channels in those of core Vulkan, which have
// them in an order that no format of ours has.
var nibbleOrders = map[pixel.Format]storage{
	pixel.BGRA4: {vk.FormatB4G4R4A4UnormPACK16, "grab"},
	pixel.LA4:   {vk.FormatR4G4UnormPACK8, "gggr"},
}

// storageOf returns how to keep a format.
func storageOf(format pixel.Format, sampling gpu.Sampling) storage {
	stored, through := swizzle.StandIn(format)
	if stored == format && sampling == gpu.MissingIsOne {
		through = swizzle.Direct3D9(format)
	}
	if s, reordered := nibbleOrders[stored]; reordered {
		return storage{s.format, swizzle.Then(s.swizzle, through)}
	}
	return storage{stored.Info().Vulkan, through}
}

func (s storage) components() vk.ComponentMapping {
	component := func(i int) uint32 {
		from := s.swizzle.From(i)
		switch {
		case from == i:
			return vk.ComponentSwizzleIdentity
		case from >= pixel.FromZero:
			return vk.ComponentSwizzleZero + uint32(from-pixel.FromZero)
		}
		return vk.ComponentSwizzleZero + 2 + uint32(from) // R follows ZERO and ONE
	}
	return vk.ComponentMapping{R: component(0), G: component(1), B: component(2), A: component(3)}
}

// writable reports whether what a shader writes, which no swizzle applies to,
// lands in the channels that are sampled.
func (s storage) writable() bool {
	return s.swizzle.From(0) == 0 && (s.swizzle.From(3) == 3 || s.swizzle.From(3) == pixel.FromOne)
}

// An imageKind is how the device keeps textures of one format, shape and usage.
type imageKind struct {
	exists  bool
	storage storage
	info    vk.ImageCreateInfo // less the size
	limits  vk.ImageFormatProperties
}

type kindKey struct {
	format   pixel.Format
	shape    texture.Shape
	sampling gpu.Sampling
	shaders  gpu.ShaderAccess
	usage    gpu.Usage
}

// imageKind asks the driver about a kind of texture, once. It is called without the device's lock.
func (d *Device) imageKind(desc *gpu.TextureDesc) (*imageKind, error) {
	key := kindKey{desc.Format, desc.Shape, desc.Sampling, desc.Shaders, desc.Usage}
	if kind := (*d.kinds.Load())[key]; kind != nil {
		return kind, nil
	}
	d.mu.Lock()
	defer d.unlock()
	var kind *imageKind
	if err := d.unlocked(func() { kind = d.chooseStorage(*desc) }); d.closed {
		return nil, err
	}
	// The map is copied, so that reading it needs no lock.
	kinds := maps.Clone(*d.kinds.Load())
	kinds[key] = kind
	d.kinds.Store(&kinds)
	return kind, nil
}

// chooseStorage returns how the device can keep a texture, if it can.
func (d *Device) chooseStorage(desc gpu.TextureDesc) *imageKind {
	s := storageOf(desc.Format, desc.Sampling)
	info, limits, ok := d.imageInfo(desc, s)
	if standIn := depthStandIns[desc.Format]; !ok && standIn != 0 {
		s.format = standIn
		info, limits, ok = d.imageInfo(desc, s)
	}
	return &imageKind{ok, s, *info, limits}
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
		{desc.Shaders&gpu.Written != 0, vk.ImageUsageStorage, vk.FormatFeatureStorageImage},
		{desc.Usage&gpu.UsageAutoGenMipmap != 0, 0, vk.FormatFeatureBlitSrc | vk.FormatFeatureBlitDst | vk.FormatFeatureSampledImageFilterLinear},
	} {
		if wish.wanted {
			info.Usage, needs = info.Usage|wish.usage, needs|wish.feature
		}
	}

	var limits vk.ImageFormatProperties
	needsExtension := desc.Format.IsASTC() && desc.Format.IsFloat()
	if s.format == 0 || needsExtension && !d.handles.ASTCHDR || d.handles.NoSwizzle && s.swizzle != "" ||
		info.Usage&(vk.ImageUsageColorAttachment|vk.ImageUsageStorage) != 0 && !s.writable() ||
		desc.Usage&gpu.UsageAutoGenMipmap != 0 && desc.Format.Class() == pixel.Depth {
		return info, limits, false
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
	kind, err := d.imageKind(&gpu.TextureDesc{Desc: texture.Desc{Format: format, Shape: shape}, Usage: usage})
	return err == nil && kind.exists
}
