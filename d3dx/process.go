package d3dx

import (
	"math/bits"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/internal/normalmap"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// FilterTexture remakes the levels below srcLevel of a texture of any shape.
// A srcLevel of [Default] is 0. The default filter is [FilterBox] if every size
// is a power of two, and otherwise [FilterTriangle] with [FilterDither].
func FilterTexture(tex gpu.Texture, palette *pixel.Palette, srcLevel uint32, filter Filter, opts Options) error {
	desc, err := describeTexture(tex, palette)
	if err != nil {
		return err
	}
	if filter.isDefault() && bits.OnesCount(uint(desc.Width))*bits.OnesCount(uint(desc.Height))*bits.OnesCount(uint(desc.Depth)) == 1 {
		filter = FilterBox
	}
	pass, err := filter.loadPass(0)
	if err != nil {
		return err
	}
	if srcLevel == Default {
		srcLevel = 0
	}
	if toInt(srcLevel) >= desc.Levels {
		return ErrInvalidCall.Errorf("SrcLevel %d is past the texture's last level, %d", srcLevel, desc.Levels-1)
	}
	pass.Habits = d3dxcore.Habits(tex.Desc().Sampling)
	return remakeMips(tex, desc, int(srcLevel), pass, opts)
}

func remakeMips(tex gpu.Texture, desc texture.Desc, top int, pass pipeline.Pass, opts Options) error {
	if top == desc.Levels-1 {
		return nil
	}
	if pixels := ownPixels(tex); pixels != nil {
		return withResult(pipeline.Mips(opts.context(), &texture.Texture{Desc: desc, Data: pixels.Data}, top, pass, opts.Threads), ErrNotImplemented)
	}
	// One item at a time, from the top level on.
	chain := &texture.Texture{Desc: desc}
	chain.Width, chain.Height, chain.Depth = desc.Size(top)
	chain.Items, chain.Levels = 1, desc.Levels-top
	if desc.Shape == texture.Cube {
		chain.Shape = texture.Flat
	}
	var err error
	if chain.Data, err = alloc.DirtyIn(opts.context(), chain.Bytes()); err != nil {
		return withResult(err, ErrOutOfMemory)
	}
	for item := range desc.Items {
		if err := tex.Read(item, top, chain.Surface(0, 0)); err != nil {
			return withResult(err, ErrFail)
		}
		if err := pipeline.Mips(opts.context(), chain, 0, pass, opts.Threads); err != nil {
			return withResult(err, ErrNotImplemented)
		}
		for level := 1; level < chain.Levels; level++ {
			if err := tex.Write(item, top+level, chain.Surface(0, level)); err != nil {
				return withResult(err, ErrFail)
			}
		}
	}
	return nil
}

// NormalMapFlags are a set of D3DX_NORMALMAP flags.
type NormalMapFlags uint32

// The flags of [ComputeNormalMap].
const (
	NormalMapMirrorU          NormalMapFlags = 0x10000
	NormalMapMirrorV          NormalMapFlags = 0x20000
	NormalMapMirror           NormalMapFlags = 0x30000
	NormalMapInvertSign       NormalMapFlags = 0x80000
	NormalMapComputeOcclusion NormalMapFlags = 0x100000 // into alpha, which is otherwise 1
)

// A Channel is a D3DX_CHANNEL.
type Channel uint32

// The channels. Blue does come before green.
const (
	ChannelRed Channel = 1 << iota
	ChannelBlue
	ChannelGreen
	ChannelAlpha
	ChannelLuminance
)

// ComputeNormalMap fills a 2D texture with the normals of a height map of the
// same size, which may be the same texture. A height is a channel's value times
// amplitude, in texels. Each level is made from that level of src while it has
// one, and the rest by [FilterBox].
func ComputeNormalMap(dst, src gpu.Texture, srcPalette *pixel.Palette, flags NormalMapFlags, channel Channel, amplitude float32, opts Options) error {
	to, err := describeTexture(dst, nil)
	if err != nil {
		return err
	}
	from, err := describeTexture(src, srcPalette)
	switch {
	case err != nil:
		return err
	case flags&^(NormalMapMirror|NormalMapInvertSign|NormalMapComputeOcclusion) != 0:
		return ErrInvalidCall.Errorf("Flags %#x has bits that are not D3DX_NORMALMAP flags", uint32(flags))
	case bits.OnesCount32(uint32(channel)) != 1 || channel > ChannelLuminance:
		return ErrInvalidCall.Errorf("Channel %#x is not one D3DX_CHANNEL", uint32(channel))
	case to.Shape != texture.Flat || from.Shape != texture.Flat || to.Width != from.Width || to.Height != from.Height:
		return ErrInvalidCall.Errorf("a normal map (%v) and its height map (%v) must be 2D and of one size", to, from)
	case to.Format.Class() == pixel.Depth:
		return ErrInvalidCall.Errorf("a texture of %v cannot hold normals", FormatOf(to.Format))
	}

	channels := [...]normalmap.Channel{normalmap.Red, normalmap.Blue, normalmap.Green, normalmap.Alpha, normalmap.Luminance}
	how := normalmap.Options{
		Channel: channels[bits.TrailingZeros32(uint32(channel))], Amplitude: amplitude,
		Edges:      [2]recipe.Edge{d3dxcore.Edge(flags&NormalMapMirrorU != 0), d3dxcore.Edge(flags&NormalMapMirrorV != 0)},
		InvertSign: flags&NormalMapInvertSign != 0, Occlusion: flags&NormalMapComputeOcclusion != 0,
		Pass: FilterNone.pass(), Threads: opts.Threads,
	}
	shared := min(to.Levels, from.Levels)
	for level := range shared {
		p, err := partOf("source", Level(src, 0, level), srcPalette, region{whole: true})
		if err != nil {
			return err
		}
		heights, err := p.readBlocks(opts)
		if err != nil {
			return err
		}
		err = replaceLevel(dst, 0, level, heights.Pix, opts, func(normals texture.Surface) error {
			return withResult(normalmap.Compute(opts.context(), normals, heights, how), ErrNotImplemented)
		})
		if err != nil {
			return err
		}
	}
	return remakeMips(dst, to, shared-1, FilterBox.pass(), opts)
}
