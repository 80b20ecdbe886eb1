package vulkan

import (
	"iter"

	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A piece is a box of a level that fits a staging chunk: whole slices, or whole rows.
type piece struct {
	storage storage
	y, z    int
	packed  texture.Surface // its size and unpadded pitches
}

func (t *deviceTexture) pieces(level int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		whole := t.desc.Layout(level)
		height, depth := whole.Height, pieceSize/stagedSize(whole.Format, whole.SlicePitch)
		if depth == 0 {
			height, depth = pieceSize/stagedSize(whole.Format, whole.Pitch)*whole.Format.Info().BlockHeight, 1
		}
		for z := 0; z < whole.Depth; z += depth {
			for y := 0; y < whole.Height; y += height {
				box := texture.Desc{Format: whole.Format, Width: whole.Width, Height: min(height, whole.Height-y), Depth: min(depth, whole.Depth-z)}
				if !yield(piece{t.image.storage, y, z, box.Layout(0)}) {
					return
				}
			}
		}
	}
}

// stagedSize returns the room that n bytes of texels take in a VkBuffer.
func stagedSize(format pixel.Format, n int) int {
	if format == pixel.D24S8 {
		return n + n/4 // the plane of stencils
	}
	return n
}

func (p piece) texelBytes() int { return p.packed.SlicePitch * p.packed.Depth }

func (p piece) size() uint64 { return uint64(stagedSize(p.packed.Format, p.texelBytes())) }

// alignment is a multiple of the block's size, which may be 3 or 12, and of 4.
func (p piece) alignment() uint64 {
	if p.packed.Format.Info().BlockBytes%3 == 0 {
		return 48
	}
	return 16
}

func (p piece) in(s texture.Surface) texture.Surface {
	return s.Box(0, p.y, p.z, p.packed.Width, p.packed.Height, p.packed.Depth)
}

// store stages the piece of a level, or zeros if that has no bytes.
func (p piece) store(staged []byte, level texture.Surface) {
	switch p.packed.Pix = staged; {
	case level.Pix == nil:
		clear(staged)
	case hasDepth24(level.Format):
		p.storage.splitDepth(staged, p.in(level))
	default:
		p.packed.CopyFrom(p.in(level))
	}
}

// load is the reverse of store.
func (p piece) load(level texture.Surface, staged []byte) {
	if p.packed.Pix = staged; hasDepth24(level.Format) {
		p.storage.joinDepth(p.in(level), staged)
	} else {
		p.in(level).CopyFrom(p.packed)
	}
}

// regions returns the copies between the image and the piece staged at an offset.
func (p piece) regions(item, level int, offset uint64) (count uint32, first *vk.BufferImageCopy) {
	regions := []vk.BufferImageCopy{{
		BufferOffset:     offset,
		ImageSubresource: layers(p.storage.aspects()&^vk.ImageAspectStencil, level, item, 1),
		ImageOffset:      vk.Offset3D{Y: int32(p.y), Z: int32(p.z)},
		ImageExtent:      extent(p.packed.Width, p.packed.Height, p.packed.Depth),
	}}
	if p.packed.Format == pixel.D24S8 {
		stencil := regions[0]
		stencil.BufferOffset += uint64(p.texelBytes())
		stencil.ImageSubresource.AspectMask = vk.ImageAspectStencil
		regions = append(regions, stencil)
	}
	return uint32(len(regions)), &regions[0]
}

func layers(aspect uint32, level, first, count int) vk.ImageSubresourceLayers {
	return vk.ImageSubresourceLayers{AspectMask: aspect, MipLevel: uint32(level), BaseArrayLayer: uint32(first), LayerCount: uint32(count)}
}
