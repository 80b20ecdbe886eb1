package dds

import "github.com/texkiln/texkiln/pixel"

// Direct3D has neither ETC nor ASTC, but some engines keep them in a DDS.

// mobileFourCC returns the FourCC that bgfx gives a format, or "". A footprint's sides are
// digits that go on past 9, to ':' for 10 and '<' for 12.
func mobileFourCC(f pixel.Format) string {
	if info := f.Info(); f.IsASTC() && !info.SRGB && !f.IsFloat() {
		return string([]byte{'A', 'S', byte('0' + info.BlockWidth), byte('0' + info.BlockHeight)})
	}
	return etcFourCCs[f]
}

var etcFourCCs = map[pixel.Format]string{pixel.ETC1: "ETC1", pixel.ETC2RGB: "ETC2", pixel.ETC2RGBA: "ET2A"}

// mobileFormat is the reverse of mobileFourCC.
func mobileFormat(code uint32) pixel.Format {
	for f := pixel.ETC1; f.IsETC() || f.IsASTC(); f++ {
		if text := mobileFourCC(f); text != "" && fourCC(text) == code {
			return f
		}
	}
	return pixel.Unknown
}

// ASTC once had DXGI formats, which NVIDIA's tools still write. Each footprint has four
// numbers, in Vulkan's order: typeless, UNORM, sRGB and one that is unused.
const firstASTCDXGI = 133

// dxgiOf returns the number that a DX10 header has for a format, or 0.
func dxgiOf(f pixel.Format) uint32 {
	if !f.IsASTC() || f.IsFloat() {
		return f.Info().DXGI
	}
	place := f.Info().Vulkan - pixel.ASTC4x4.Info().Vulkan
	return firstASTCDXGI + place/2*4 + 1 + place%2
}

// astcFromDXGI is the reverse of dxgiOf, for ASTC. It takes a typeless number for UNORM.
func astcFromDXGI(dxgi uint32) pixel.Format {
	for f := pixel.ASTC4x4; f.IsASTC(); f++ {
		if own := dxgiOf(f); own != 0 && (own == dxgi || own-1 == dxgi) {
			return f
		}
	}
	return pixel.Unknown
}
