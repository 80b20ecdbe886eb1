package bc

import "github.com/texkiln/texkiln/pixel"

func (t task) bc4(r run) {
	signed := flag(t.format == pixel.BC4S)
	switch {
	case !t.encode:
		decodeBC4(r.blocks, r.texels, r.pitch, uint32(signed), r.n)
	case t.quality == Fast:
		fitBC4(t.record, r.blocks, r.texels, r.pitch, signed, r.n)
	default:
		searchBC4(t.record, r.blocks, r.texels, r.pitch, flag(t.quality == Best), signed, r.n)
	}
}

func (t task) bc5(r run) {
	signed := flag(t.format == pixel.BC5S)
	switch {
	case !t.encode:
		decodeBC5(r.blocks, r.texels, r.pitch, uint32(signed), r.n)
	case t.quality == Fast:
		fitBC5(t.record, r.blocks, r.texels, r.pitch, signed, r.n)
	default:
		searchBC5(t.record, r.blocks, r.texels, r.pitch, flag(t.quality == Best), signed, r.n)
	}
}
