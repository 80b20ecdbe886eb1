package vulkan

import (
	"iter"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A piece is a box of a level that is staged at once.
type piece struct {
	item, level int
	x, y, z     int
	packed      texture.Surface // its size and unpadded pitches
}

func pieceOf(b *gpu.Band) piece { return piece{b.Item, b.Level, 0, b.Y, b.Z, b.Surface} }

// pieces cuts a box with a corner into pieces of about so many bytes, and gives the part of the box that each is.
func pieces(item, level, x, y, z int, box texture.Surface, most int) iter.Seq2[piece, texture.Surface] {
	return func(yield func(piece, texture.Surface) bool) {
		desc := gpu.TextureDesc{Desc: texture.Desc{Format: box.Format, Width: box.Width, Height: box.Height, Depth: box.Depth, Items: 1, Levels: 1}}
		for b := range desc.Bands(0, desc.Bytes(), most) {
			if !yield(piece{item, level, x, y + b.Y, z + b.Z, b.Surface}, box.Box(0, b.Y, b.Z, b.Width, b.Height, b.Depth)) {
				return
			}
		}
	}
}

func (p *piece) texelBytes() int { return p.packed.SlicePitch * p.packed.Depth }

// size returns the room that the piece takes in a VkBuffer.
func (p *piece) size() uint64 {
	n := uint64(p.texelBytes())
	if p.packed.Format == pixel.D24S8 {
		return n + n/4 // the plane of stencils
	}
	return n
}

// alignmentOf returns a multiple of the block's size, which may be 3 or 12, and of a cache line.
func alignmentOf(format pixel.Format) uint64 {
	if format.Pitch(1)%3 == 0 {
		return 192
	}
	return 64
}

// store stages the piece's texels.
func (p *piece) store(s storage, staged []byte, src texture.Surface) {
	if hasDepth24(src.Format) {
		s.splitDepth(staged, src)
		return
	}
	dst := p.packed
	dst.Pix = staged
	dst.CopyFrom(src)
}

// load is the reverse of store.
func (p *piece) load(s storage, dst texture.Surface, staged []byte) {
	if hasDepth24(dst.Format) {
		s.joinDepth(dst, staged)
		return
	}
	src := p.packed
	src.Pix = staged
	dst.CopyFrom(src)
}

// appendRegions adds the copies between the image and the piece staged at an offset.
func (p *piece) appendRegions(regions []vk.BufferImageCopy, s storage, offset uint64) []vk.BufferImageCopy {
	region := vk.BufferImageCopy{
		BufferOffset:     offset,
		ImageSubresource: layers(s.aspects()&^vk.ImageAspectStencil, p.level, p.item, 1),
		ImageOffset:      vk.Offset3D{X: int32(p.x), Y: int32(p.y), Z: int32(p.z)},
		ImageExtent:      extent(p.packed.Width, p.packed.Height, p.packed.Depth),
	}
	if regions = append(regions, region); p.packed.Format == pixel.D24S8 {
		region.BufferOffset += uint64(p.texelBytes())
		region.ImageSubresource.AspectMask = vk.ImageAspectStencil
		regions = append(regions, region)
	}
	return regions
}

func layers(aspect uint32, level, first, count int) vk.ImageSubresourceLayers {
	return vk.ImageSubresourceLayers{AspectMask: aspect, MipLevel: uint32(level), BaseArrayLayer: uint32(first), LayerCount: uint32(count)}
}

// copyToImage has a queue copy regions of a VkBuffer, whose offsets count from base, to an image.
func (q *queue) copyToImage(src vk.Buffer, base uint64, m *image, regions []vk.BufferImageCopy) {
	for i := range regions {
		regions[i].BufferOffset += base
	}
	q.record(func(c vk.CommandBuffer) {
		q.device.vk.CmdCopyBufferToImage(c, src, m.handle, vk.ImageLayoutTransferDstOptimal, uint32(len(regions)), &regions[0])
	})
}
