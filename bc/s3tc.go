package bc

import "github.com/texkiln/texkiln/pixel"

// flag turns a condition into a kernel's parameter.
func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// alphaFill is what the encoders or with each texel's alpha.
func (t task) alphaFill() uint32 { return uint32(255 * flag(t.opaque)) }

func (t task) bc1(r run) {
	switch {
	case !t.encode:
		decodeBC1(r.blocks, r.texels, r.pitch, r.n)
	case t.quality == Fast:
		fitBC1(r.blocks, r.texels, r.pitch, t.alphaFill(), r.n)
	default:
		searchBC1(r.blocks, r.texels, r.pitch, flag(t.quality == Best), t.alphaFill(), r.n)
	}
}

// bc3 converts BC2 too, which differs only in its alpha.
func (t task) bc3(r run) {
	explicit := t.format == pixel.BC2 || t.format == pixel.DXT2
	switch {
	case !t.encode && explicit:
		decodeBC2(r.blocks, r.texels, r.pitch, r.n)
	case !t.encode:
		decodeBC3(r.blocks, r.texels, r.pitch, r.n)
	case t.quality == Fast:
		fitBC3(r.blocks, r.texels, r.pitch, t.alphaFill(), flag(explicit), r.n)
	default:
		searchBC3(r.blocks, r.texels, r.pitch, flag(t.quality == Best), t.alphaFill(), flag(explicit), r.n)
	}
}
