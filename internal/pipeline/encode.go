package pipeline

import (
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/rdo"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func (p *Pass) encoding(format pixel.Format) texture.Encoding {
	return texture.Encoding{Quality: rdo.DraftQuality(format, p.RDO, p.Quality), ExactAlpha: p.ExactAlpha, Weights: p.Weights, AlphaWeight: p.AlphaWeight}
}

// encode returns a sheet in the format of dst.
func (g *Graph) encode(dst Target, s *Sheet, pass *Pass) *Sheet {
	switch format := dst.Format; format.Class() {
	case pixel.Block:
		codec := blocks.CodecOf(format)
		how := pass.encoding(format)
		encode := codec.Compress
		if pass.RDO > 0 && codec.Draft != nil {
			encode = codec.CompressDraft
		} else if pass.Offload.takes(dst) {
			return g.offload(dst, s, pass.Offload, how)
		}
		return g.each(s, dst.Surface, format, codec.Effort(format, how.Quality), func(dst, src texture.Surface) error { return encode(dst, src, how) })
	case pixel.Indexed:
		return g.each(s, dst.Surface, format, 16, eachRow(rows.Indexer(format, dst.Palette)))
	}
	return s
}
