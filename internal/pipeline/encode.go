package pipeline

import (
	"context"
	"sync/atomic"

	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/rdo"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// encode returns a sheet in the format of dst.
func (g *Graph) encode(dst Target, s *Sheet, pass *Pass) *Sheet {
	switch format := dst.Format; format.Class() {
	case pixel.Block:
		codec := blocks.CodecOf(format)
		how := texture.Encoding{Quality: rdo.DraftQuality(format, pass.RDO, pass.Quality), ExactAlpha: pass.ExactAlpha, Weights: pass.Weights}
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

// An Offload has a compressor make the blocks of one conversion. From its first failure on, the CPU makes them.
type Offload struct {
	Compressor texture.Compressor

	used    atomic.Bool
	failure atomic.Pointer[error]
}

// Outcome reports whether the compressor made all the blocks that it was given, and some, or else why it stopped.
func (o *Offload) Outcome() (made bool, failure error) {
	if o == nil {
		return false, nil
	}
	if err := o.failure.Load(); err != nil {
		return false, *err
	}
	return o.used.Load(), nil
}

const (
	// bandTexels is enough blocks to fill a large GPU.
	bandTexels = 2 << 20
	// The CPU compresses a mip of so many texels in less time than a GPU takes to answer.
	smallMipTexels = 64 * 64
)

func (o *Offload) takes(dst Target) bool {
	isSmallMip := dst.level > 0 && dst.Width*dst.Height <= smallMipTexels
	return o != nil && !isSmallMip && o.Compressor.Takes(dst.Format)
}

// offload adds a step that hands bands of texels to a compressor. The thread that does so waits
// for the blocks, while the others decode and filter the next bands.
func (g *Graph) offload(dst Target, in *Sheet, o *Offload, how texture.Encoding) *Sheet {
	height := g.stripRows(bandTexels / in.Width)
	if in.Pix == nil && in.rows < min(height, in.Height) {
		in = g.regroup(in, height)
	}
	codec, out := blocks.CodecOf(dst.Format), newSheet(dst.Surface, dst.Format, height)
	return g.add(step{out: out, in: []*Sheet{in}, needs: in.needsAllOf, effort: codec.Effort(dst.Format, how.Quality), work: func(w *worker, b Band) error {
		made, texels := out.view(b), in.view(b)
		texels.Format = texels.Format.WithSRGB(false)
		if o.try(w.ctx, func() error { return o.Compressor.Compress(w.ctx, made, texels, how) }) {
			return nil
		}
		return g.compressInStrips(w.ctx, made, texels, how)
	}})
}

// compressInStrips does a band on the CPU, in pieces that other threads can share and that cancelling can come between.
func (g *Graph) compressInStrips(ctx context.Context, dst, src texture.Surface, how texture.Encoding) error {
	height := g.stripRows(stripTexels / 4 / src.Width)
	return work.Each(ctx, 0, (src.Height-1)/height+1, func(_ *work.Worker, i int) error {
		y := i * height
		strip := func(s texture.Surface) texture.Surface { return s.Box(0, y, 0, s.Width, min(height, s.Height-y), 1) }
		return blocks.CodecOf(dst.Format).Compress(strip(dst), strip(src), how)
	})
}

// try gives the compressor some work, unless it has failed before, and reports whether it did it.
func (o *Offload) try(ctx context.Context, do func() error) (done bool) {
	if o.failure.Load() != nil {
		return false
	}
	err := do()
	if err == nil {
		o.used.Store(true)
	} else if ctx.Err() == nil {
		o.failure.CompareAndSwap(nil, &err)
	}
	return err == nil
}
