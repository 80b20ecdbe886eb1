package bc

import (
	"math"

	"github.com/texkiln/texkiln/pixel"
)

// flag turns a condition into a kernel's parameter.
func flag(set bool) int {
	if set {
		return 1
	}
	return 0
}

// alphaFill is what the encoders or with each texel's alpha.
func (t task) alphaFill() uint32 { return uint32(255 * flag(t.opaque)) }

// importance returns the weights as the kernels take them: whole, and from 1 to 256.
func (t task) importance() (w Weights) {
	most := max(t.weights[0], t.weights[1], t.weights[2])
	if most == 0 {
		return Weights{1, 1, 1}
	}
	for c := range w {
		w[c] = max(float32(math.Round(float64(t.weights[c]/most)*256)), 1)
	}
	return w
}

func (t task) bc1(r run) {
	switch {
	case !t.encode:
		decodeBC1(r.blocks, r.texels, r.pitch, r.n)
	case t.quality == Fast:
		fitBC1(t.record, r.blocks, r.texels, r.pitch, t.alphaFill(), r.n)
	default:
		w := t.importance()
		searchBC1(t.record, r.blocks, r.texels, r.pitch, flag(t.quality == Best), t.alphaFill(), w[0], w[1], w[2], r.n)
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
		fitBC3(t.record, r.blocks, r.texels, r.pitch, t.alphaFill(), flag(explicit), r.n)
	default:
		w := t.importance()
		searchBC3(t.record, r.blocks, r.texels, r.pitch, flag(t.quality == Best), t.alphaFill(), flag(explicit), w[0], w[1], w[2], r.n)
	}
}
