package vulkan

import (
	"encoding/binary"
	"math"

	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// depthStandIns hold every value of a depth format that a device may lack. Vulkan
// promises one of each of the first two pairs, and D16 always.
var depthStandIns = map[pixel.Format]uint32{
	pixel.D24S8: vk.FormatD32SfloatS8Uint,
	pixel.D24X8: vk.FormatD32Sfloat,
	pixel.D32F:  vk.FormatD32SfloatS8Uint,
}

// aspects returns those of an image.
func (s storage) aspects() uint32 {
	switch s.format {
	case vk.FormatD24UnormS8Uint, vk.FormatD32SfloatS8Uint:
		return vk.ImageAspectDepth | vk.ImageAspectStencil
	case vk.FormatD16Unorm, vk.FormatX8D24UnormPACK32, vk.FormatD32Sfloat:
		return vk.ImageAspectDepth
	}
	return vk.ImageAspectColor
}

// Vulkan copies depth and stencil apart. So texels with 24 bits of depth are staged
// as a plane of 32-bit depths, followed for D24S8 by a plane of stencil bytes.
func hasDepth24(format pixel.Format) bool { return format == pixel.D24S8 || format == pixel.D24X8 }

const maxDepth24 = 1<<24 - 1

func (s storage) floatDepth() bool {
	return s.format == vk.FormatD32Sfloat || s.format == vk.FormatD32SfloatS8Uint
}

// splitDepth fills the planes from texels.
func (s storage) splitDepth(planes []byte, src texture.Surface) {
	le, float := binary.LittleEndian, s.floatDepth()
	eachDepthRow(planes, src, func(texels, depths, stencils []byte) {
		for x := range src.Width {
			depth := le.Uint32(texels[4*x:]) & maxDepth24
			if float {
				// The nearest float is within half a step, so joinDepth gets the same number back.
				depth = math.Float32bits(float32(depth) / maxDepth24)
			}
			le.PutUint32(depths[4*x:], depth)
		}
		for x := range stencils {
			stencils[x] = texels[4*x+3]
		}
	})
}

// joinDepth is the reverse of splitDepth.
func (s storage) joinDepth(dst texture.Surface, planes []byte) {
	le, float := binary.LittleEndian, s.floatDepth()
	eachDepthRow(planes, dst, func(texels, depths, stencils []byte) {
		for x := range dst.Width {
			depth := le.Uint32(depths[4*x:])
			if float {
				depth = uint32(float64(min(max(math.Float32frombits(depth), 0), 1))*maxDepth24 + 0.5)
			}
			le.PutUint32(texels[4*x:], depth&maxDepth24)
		}
		for x, stencil := range stencils {
			texels[4*x+3] = stencil
		}
	})
}

func eachDepthRow(planes []byte, s texture.Surface, do func(texels, depths, stencils []byte)) {
	rows := s.Height * s.Depth
	for i := range rows {
		var stencils []byte
		if s.Format == pixel.D24S8 {
			stencils = planes[(4*rows+i)*s.Width:][:s.Width]
		}
		do(s.Row(i%s.Height, i/s.Height), planes[4*i*s.Width:], stencils)
	}
}
