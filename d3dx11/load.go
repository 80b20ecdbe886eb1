package d3dx11

import (
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
)

// A Box has the fields of a D3D11_BOX. Right, Bottom and Back lie just outside it.
type Box = d3dx.Box

// TextureLoadInfo is a D3DX11_TEXTURE_LOAD_INFO. The zero value fills every level
// of as many elements as both textures have.
type TextureLoadInfo struct {
	// A box lies in the first level, and is halved for each later one. Nil is the
	// whole level. Neither need be aligned to blocks.
	SrcBox, DstBox *Box
	// A SrcFirstMip past the last level means that one. With such a DstFirstMip, nothing is loaded.
	SrcFirstMip, DstFirstMip uint32
	// NumMips counts the destination's levels. Zero and Default mean all the rest.
	NumMips uint32
	// An element is a face or an item of an array. A first one past the last means 0.
	SrcFirstElement, DstFirstElement uint32
	// NumElements of zero or Default means as many as both textures have.
	NumElements uint32
	// Filter takes the source's levels to the destination's, and MipFilter makes those that the source lacks.
	Filter, MipFilter Filter

	Options
}

// LoadTextureFromTexture fills part of a texture from another, or from another
// part of itself. Their formats, sizes and devices may differ.
func LoadTextureFromTexture(src gpu.Texture, load TextureLoadInfo, dst gpu.Texture) error {
	if src == nil || dst == nil {
		return errNil("source or the destination")
	}
	from, to := src.Desc().Desc, dst.Desc().Desc
	filter, err := resolveFilter("Filter", load.Filter, to.Format, from.Format)
	if err != nil || load.DstFirstMip >= uint32(to.Levels) {
		return err
	}
	source := place{src, firstElement(load.SrcFirstElement, from), int(min(load.SrcFirstMip, uint32(from.Levels-1))), load.SrcBox}
	target := place{dst, firstElement(load.DstFirstElement, to), int(load.DstFirstMip), load.DstBox}
	if src == dst && source.element == target.element && source.level == target.level {
		return ErrInvalidCall.Errorf("level %d of element %d is both the source and the destination", source.level, source.element)
	}
	levels := count(load.NumMips, to.Levels-target.level)
	loaded := min(levels, from.Levels-source.level)
	var mipFilter Filter
	if loaded < levels {
		if mipFilter, err = resolveFilter("MipFilter", load.MipFilter, to.Format, to.Format); err != nil {
			return err
		}
	}
	for element := range count(load.NumElements, min(from.Items-source.element, to.Items-target.element)) {
		for level := range levels {
			in, how := source.after(element, level), filter
			if level >= loaded {
				in, how = target.after(element, level-1), mipFilter
			}
			if err := target.after(element, level).fill(in, how, load.Options); err != nil {
				return err
			}
		}
	}
	return nil
}

func firstElement(asked uint32, d texture.Desc) int {
	if asked >= uint32(d.Items) {
		return 0
	}
	return int(asked)
}

// count returns a number of levels or elements, of which there are so many at most.
func count(asked uint32, most int) int { return min(size(asked, most), most) }

// A place is a box of one level of one element.
type place struct {
	tex            gpu.Texture
	element, level int
	box            *Box
}

// after returns the place that is some elements and levels further on.
func (p place) after(elements, levels int) place {
	p.element, p.level = p.element+elements, p.level+levels
	if p.box == nil || levels == 0 {
		return p
	}
	shrink := func(from, to uint32, size int) (uint32, uint32) {
		from = min(from>>levels, uint32(size-1))
		return from, max(to>>levels, from+1)
	}
	var b Box
	width, height, depth := p.tex.Desc().Size(p.level)
	b.Left, b.Right = shrink(p.box.Left, p.box.Right, width)
	b.Top, b.Bottom = shrink(p.box.Top, p.box.Bottom, height)
	b.Front, b.Back = shrink(p.box.Front, p.box.Back, depth)
	p.box = &b
	return p
}

func (p place) fill(src place, filter Filter, opts Options) error {
	return d3dx.LoadVolumeFromVolume(d3dx.Level(p.tex, p.element, p.level), d3dx.Level(src.tex, src.element, src.level),
		d3dx.VolumeParams{DestBox: p.box, SrcBox: src.box, Filter: filter, Options: opts})
}
