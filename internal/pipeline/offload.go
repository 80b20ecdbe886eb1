package pipeline

import (
	"context"
	"sync/atomic"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// An Offload has a compressor make the blocks of one conversion. From its first failure on, the CPU makes them.
type Offload struct {
	Compressor texture.Compressor
	// Fill, if not nil, compresses into the upload of a [Staged] sink, from an offset on.
	Fill func(ctx context.Context, offset int64, format pixel.Format, src texture.Surface, how texture.Encoding) error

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
	bandTexels = 4 << 20
	// The CPU compresses a mip of so many texels in less time than a GPU takes to answer.
	smallMipTexels = 64 * 64
)

func (o *Offload) takes(dst Target) bool {
	isSmallMip := dst.level > 0 && dst.Width*dst.Height <= smallMipTexels
	return o != nil && !isSmallMip && o.Compressor.Takes(dst.Format)
}

// offload adds a step that has the compressor make a sheet of blocks.
func (g *Graph) offload(dst Target, in *Sheet, o *Offload, how texture.Encoding) *Sheet {
	out := newSheet(dst.Surface, dst.Format, g.stripRows(bandTexels/in.Width))
	return g.eachBand(out, in, how, func(ctx context.Context, b Band, texels texture.Surface) error {
		if o.try(ctx, func() error { return o.Compressor.Compress(ctx, out.view(b), texels, how) }) {
			return nil
		}
		return g.compressInStrips(ctx, out.view(b), texels, how)
	})
}

// offloadInto does the work of encode and place, if the blocks can stay on the device that
// makes them, and otherwise reports false. No later step can read them.
func (g *Graph) offloadInto(dst Target, in *Sheet, pass *Pass) bool {
	o := pass.Offload
	sink, isStaged := dst.sink.(Staged)
	if !isStaged || !o.takes(dst) || o.Fill == nil || pass.RDO != 0 {
		return false
	}
	how, out := pass.encoding(dst.Format), newSheet(dst.Surface, dst.Format, g.stripRows(bandTexels/in.Width)).outline()
	g.eachBand(out, in, how, func(ctx context.Context, b Band, texels texture.Surface) error {
		if o.try(ctx, func() error { return o.Fill(ctx, sink.Offset(dst.item, dst.level, b.Y, b.Z), dst.Format, texels, how) }) {
			return nil
		}
		made := texture.Desc{Format: dst.Format, Width: dst.Width, Height: b.Height}.Layout(0)
		memory, err := alloc.Borrow(made.SlicePitch)
		if err != nil {
			return err
		}
		defer alloc.Return(memory)
		made.Pix = *memory
		if err := g.compressInStrips(ctx, made, texels, how); err != nil {
			return err
		}
		return sink.Put(ctx, Strip{made, dst.item, dst.level, b.Y, b.Z})
	})
	return true
}

// eachBand adds a step that hands on the texels of each strip of out in one piece. The thread
// that does so waits for the compressor, while the others decode and filter the next bands.
func (g *Graph) eachBand(out, in *Sheet, how texture.Encoding, compress func(context.Context, Band, texture.Surface) error) *Sheet {
	if in.Pix == nil && in.rows < min(out.rows, in.Height) {
		in = g.regroup(in, out.rows)
	}
	effort := blocks.CodecOf(out.Format).Effort(out.Format, how.Quality)
	return g.add(step{out: out, in: []*Sheet{in}, needs: in.needsAllOf, effort: effort, work: func(w *worker, b Band) error {
		texels := in.view(b)
		texels.Format = texels.Format.WithSRGB(false)
		return compress(w.ctx, b, texels)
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
