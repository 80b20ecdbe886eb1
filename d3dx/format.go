package d3dx

import (
	"fmt"

	"github.com/texkiln/texkiln/pixel"
)

// A Format is a D3DFORMAT, [Default] or [FromFile]. [FormatOf] gives one for
// any [pixel.Format], also for those that Direct3D 9 lacks.
type Format uint32

// The formats of Direct3D 9 that texkiln knows.
const (
	FormatUnknown  Format = 0
	FormatFromFile Format = FromFile

	FormatR8G8B8            Format = 20
	FormatA8R8G8B8          Format = 21
	FormatX8R8G8B8          Format = 22
	FormatR5G6B5            Format = 23
	FormatX1R5G5B5          Format = 24
	FormatA1R5G5B5          Format = 25
	FormatA4R4G4B4          Format = 26
	FormatR3G3B2            Format = 27
	FormatA8                Format = 28
	FormatA8R3G3B2          Format = 29
	FormatX4R4G4B4          Format = 30
	FormatA2B10G10R10       Format = 31
	FormatA8B8G8R8          Format = 32
	FormatX8B8G8R8          Format = 33
	FormatG16R16            Format = 34
	FormatA2R10G10B10       Format = 35
	FormatA16B16G16R16      Format = 36
	FormatA8P8              Format = 40
	FormatP8                Format = 41
	FormatL8                Format = 50
	FormatA8L8              Format = 51
	FormatA4L4              Format = 52
	FormatV8U8              Format = 60
	FormatL6V5U5            Format = 61
	FormatX8L8V8U8          Format = 62
	FormatQ8W8V8U8          Format = 63
	FormatV16U16            Format = 64
	FormatA2W10V10U10       Format = 67
	FormatD16Lockable       Format = 70
	FormatD24S8             Format = 75
	FormatD24X8             Format = 77
	FormatD16               Format = 80
	FormatL16               Format = 81
	FormatD32FLockable      Format = 82
	FormatQ16W16V16U16      Format = 110
	FormatR16F              Format = 111
	FormatG16R16F           Format = 112
	FormatA16B16G16R16F     Format = 113
	FormatR32F              Format = 114
	FormatG32R32F           Format = 115
	FormatA32B32G32R32F     Format = 116
	FormatCxV8U8            Format = 117
	FormatA2B10G10R10XRBias Format = 119
	FormatATI1              Format = 0x31495441
	FormatDXT1              Format = 0x31545844
	FormatATI2              Format = 0x32495441
	FormatDXT2              Format = 0x32545844
	FormatYUY2              Format = 0x32595559
	FormatDXT3              Format = 0x33545844
	FormatDXT4              Format = 0x34545844
	FormatDXT5              Format = 0x35545844
	FormatG8R8G8B8          Format = 0x42475247
	FormatR8G8B8G8          Format = 0x47424752
	FormatUYVY              Format = 0x59565955
)

// A format that Direct3D 9 lacks is its number in another API, under a top byte
// that no FourCC has.
const (
	dxgiFormats   = 0x80 << 24
	vulkanFormats = 0x81 << 24
	glFormats     = 0x82 << 24 // ETC1, and ASTC's HDR forms, whose numbers in Vulkan are too long
)

// FormatOf returns the value that stands for a pixel format.
func FormatOf(f pixel.Format) Format {
	switch info := f.Info(); {
	case info.D3D != 0:
		return Format(info.D3D)
	case info.DXGI != 0:
		return Format(dxgiFormats | info.DXGI)
	case info.Vulkan != 0 && info.Vulkan < 1<<24:
		return Format(vulkanFormats | info.Vulkan)
	case info.GL != 0:
		return Format(glFormats | info.GL)
	}
	return FormatUnknown
}

// Pixel returns the pixel format that f stands for, or [pixel.Unknown].
func (f Format) Pixel() pixel.Format {
	switch number := uint32(f) & 0xFFFFFF; uint32(f) - number {
	case dxgiFormats:
		return pixel.FromDXGI(number)
	case vulkanFormats:
		return pixel.FromVulkan(number)
	case glFormats:
		for _, p := range pixel.Formats() {
			if FormatOf(p) == f {
				return p
			}
		}
	}
	return pixel.FromD3D(uint32(f))
}

// String returns Microsoft's name without "D3DFMT_", such as "A8R8G8B8". A
// format that Direct3D 9 lacks has its name in package pixel.
func (f Format) String() string {
	switch f {
	case FormatUnknown:
		return "UNKNOWN"
	case Default:
		return "DEFAULT"
	case FromFile:
		return "FROM_FILE"
	}
	switch p := f.Pixel(); {
	case p.Info().D3DName != "":
		return p.Info().D3DName
	case p.Valid():
		return p.String()
	case f > 0xFFFF:
		return fmt.Sprintf("0x%08X", uint32(f))
	}
	return fmt.Sprint(uint32(f))
}
