package ktx2

import (
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/swizzle"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A storage is the way in which a file's texels hold those of a format.
type storage struct {
	format pixel.Format
	size   int          // the bytes in a stored texel, if they are not in that format
	alpha  uint16       // what makes three 16-bit channels opaque
	masks  raster.Masks // or where the channels are in 16 bits
}

// borrowed lists the VkFormats that are delivered as another.
var borrowed = [...]struct {
	vulkan uint32
	storage
}{
	{3, storage{size: 2, masks: raster.Masks{0xF0, 0xF00, 0xF000, 0xF}}},           // B4G4R4A4
	{5, storage{size: 2, masks: raster.Masks{0x1F, 0x7E0, 0xF800}}},                // B5G6R5
	{6, storage{size: 2, masks: raster.Masks{0xF800, 0x7C0, 0x3E, 0x1}}},           // R5G5B5A1
	{7, storage{size: 2, masks: raster.Masks{0x3E, 0x7C0, 0xF800, 0x1}}},           // B5G5R5A1
	{vkR8SRGB, storage{format: pixel.R8}}, {vkRG8SRGB, storage{format: pixel.RG8}}, // tagged as sRGB
	{51, storage{format: pixel.RGBA8}}, {52, storage{format: pixel.RGBA8S}}, // A8B8G8R8_PACK32
	{55, storage{format: pixel.RGBA8UI}}, {56, storage{format: pixel.RGBA8I}}, {57, storage{format: pixel.RGBA8SRGB}},
	{84, storage{format: pixel.RGBA16, size: 6, alpha: 0xFFFF}}, // R16G16B16
	{85, storage{format: pixel.RGBA16S, size: 6, alpha: 0x7FFF}},
	{88, storage{format: pixel.RGBA16UI, size: 6, alpha: 1}},
	{89, storage{format: pixel.RGBA16I, size: 6, alpha: 1}},
	{90, storage{format: pixel.RGBA16F, size: 6, alpha: 0x3C00}},
	{vkBC1RGB, storage{format: pixel.BC1}}, {vkBC1RGB + 1, storage{format: pixel.BC1SRGB}},
}

const vkR8SRGB, vkRG8SRGB, vkBC1RGB = 15, 22, 131

// findStorage returns the format in which a VkFormat is delivered. If it is stored
// in another, it also returns the conversion and the size of a stored texel.
func findStorage(vulkan uint32) (pixel.Format, raster.Convert, int, error) {
	// KTX orders depth and stencil otherwise than Direct3D does.
	if f := pixel.FromVulkan(vulkan); f.Valid() && f != pixel.D24S8 {
		return f, nil, 0, nil
	}
	for _, b := range borrowed {
		switch {
		case b.vulkan != vulkan:
		case b.size == 2:
			format, convert, err := b.masks.Layout(b.size)
			return format, convert, b.size, err
		case b.size == 6:
			return b.format, raster.AddAlpha16(3, b.alpha), b.size, nil
		default:
			return b.format, nil, 0, nil
		}
	}
	return 0, nil, 0, &texture.FormatError{Format: nameOf(vulkan)}
}

// disguise returns the Vulkan format, and the swizzle, as which f is written.
func disguise(f pixel.Format) (pixel.Format, pixel.Swizzle) {
	if f.Class() == pixel.Depth {
		return f, "" // D16Lockable is not written as D16, since a reader could not tell them apart
	}
	return swizzle.StandIn(f)
}

// Nearest returns the format that loses least of f among those that [Encode] stores.
func Nearest(f pixel.Format) pixel.Format {
	stored, _ := disguise(f)
	_, hasModel := blockModelOf(stored)
	describable := hasModel || !f.Compressed()
	switch info := f.Info(); {
	case f.WithSRGB(false) == pixel.ETC1: // a reader could not tell it from ETC2
		return stored
	case f.IsBasis(), stored.Info().Vulkan != 0 && f != pixel.D24S8 && describable:
		return f
	case f == pixel.LA4:
		return pixel.LA8
	case f == pixel.RGB10A2XR:
		return pixel.RGBA16F
	case info.Class == pixel.Depth:
		return pixel.D32F
	case info.Channels[0].Kind == pixel.Snorm:
		return pixel.RGBA16S
	case raster.Deep(f):
		return pixel.RGBA16
	}
	return pixel.RGBA8
}
