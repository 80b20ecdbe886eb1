package texconv

import (
	"context"
	"math"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A texel is a struct and not an array, so that it is passed in registers.
type texel struct{ r, g, b, a float64 }

const texelBytes = 16 // in RGBA32F

func load(b []byte) texel {
	v := alloc.Floats(b[:texelBytes])
	return texel{float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3])}
}

func (v texel) store(b []byte) {
	to := alloc.Floats(b[:texelBytes])
	to[0], to[1], to[2], to[3] = float32(v.r), float32(v.g), float32(v.b), float32(v.a)
}

// dot weighs the colour. Its conversions keep compilers from fusing, so that every processor gives the same.
func (v texel) dot(weights [3]float64) float64 {
	return float64(v.r*weights[0]) + float64(v.g*weights[1]) + float64(v.b*weights[2])
}

// each applies f to red, green and blue.
func (v texel) each(f func(float64) float64) texel { return texel{f(v.r), f(v.g), f(v.b), v.a} }

// An edit changes each texel on its way to a format, between two curves.
type edit struct {
	to      pixel.Format
	in, out pipeline.Curve
	change  func(texel) texel
}

// floats adds the steps that give a surface's values as they are stored, but for a curve.
func floats(g *pipeline.Graph, s texture.Surface, in pipeline.Curve) *pipeline.Sheet {
	const stripTexels = 16 << 10
	s.Premultiplied = false
	return g.Convert(g.Surface(s, stripTexels), pixel.RGBA32F, false, pipeline.Pass{In: in})
}

// apply makes an edited copy of t the source, and returns it.
func (j *job) apply(ctx context.Context, t *texture.Texture, e edit) (_ *texture.Texture, err error) {
	out := &texture.Texture{Desc: t.Desc}
	out.Format = e.to
	if err := j.o.Limits.Check(out.Desc); err != nil {
		return nil, err
	}
	if out.Data, err = work.Allocate(ctx, out.Bytes()); err != nil {
		return nil, err
	}
	j.src = out
	g := pipeline.NewGraph(t.Format, out.Format)
	return out, g.Items(ctx, j.o.Threads, t.Items*t.Levels, func(i int) {
		in, dst := floats(g, t.Surface(i/t.Levels, i%t.Levels), e.in), out.Surface(i/t.Levels, i%t.Levels)
		changed := g.Map(in.Surface, pipeline.Reach{}, func(strip texture.Surface, w pipeline.Window) {
			for y := range w.Height {
				from, to := w.Row(0, w.Y+y), strip.Row(y, 0)
				for at := 0; at < len(from); at += texelBytes {
					e.change(load(from[at:])).store(to[at:])
				}
			}
		}, in)
		dst.Premultiplied = false
		g.Store(pipeline.Target{Surface: dst}, changed, pipeline.Pass{Out: e.out})
	})
}

// greatest returns the most that a measure gives for any texel of any level, or zero.
func (j *job) greatest(ctx context.Context, t *texture.Texture, measure func(texel) float64) (most float64, err error) {
	g := pipeline.NewGraph(t.Format)
	err = g.Items(ctx, j.o.Threads, t.Items*t.Levels, func(i int) {
		pipeline.Reduce(g, pipeline.Reach{}, func(part *float64, w pipeline.Window) {
			for y := range w.Height {
				inRow := *part
				for row := w.Row(0, w.Y+y); len(row) > 0; row = row[texelBytes:] {
					if value := measure(load(row)); value > inRow || math.IsNaN(value) {
						inRow = value
					}
				}
				*part = inRow
			}
		}, func(part *float64) { most = max(most, *part) }, floats(g, t.Surface(i/t.Levels, i%t.Levels), pipeline.Linear))
	})
	return most, err
}
