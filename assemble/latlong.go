package assemble

import (
	"context"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/cube"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A projection samples a panorama. Only the four texels around each sample
// become floats, so a large panorama is never copied.
type projection struct {
	panorama   texture.Surface
	load, save pipeline.Pass
	// alphaWeight is 1 if colour counts in proportion to alpha, and otherwise 0.
	alphaWeight float32
}

// project fills a cube from a panorama of the same format.
func (o Options) project(ctx context.Context, out *texture.Texture, panorama texture.Surface) error {
	p := projection{panorama: panorama}
	p.panorama.Premultiplied = false // so it is blended as it is
	red := out.Format.Info().Channels[0].Kind
	p.save.SignedFloats = red == pixel.Snorm
	if color := o.Kind == texkiln.Auto || o.Kind == texkiln.Color; color && !out.Premultiplied {
		if p.alphaWeight = 1; red == pixel.Unorm {
			p.load.In, p.save.Out = pipeline.SRGB, pipeline.SRGB
		}
	}

	g := pipeline.NewGraph()
	return g.Items(ctx, o.Threads, 6, func(face int) {
		dst := out.Surface(face, 0)
		dst.Premultiplied = false
		p.addFace(g, dst, face)
	})
}

// addFace adds the steps that find each texel's place in the panorama, fetch the
// four texels around that, and blend them as floats.
func (p *projection) addFace(g *pipeline.Graph, dst texture.Surface, face int) {
	n, right := dst.Width, cube.Axes[face].Right
	like := func(f pixel.Format, width int) texture.Surface {
		return texture.Surface{Format: f, Width: width, Height: n, Depth: 1}
	}
	// A row of these is four runs of n words: columns, rows, and the fractions of each.
	places := g.Map(like(pixel.RGBA32F, n), pipeline.Reach{}, func(strip texture.Surface, w pipeline.Window) {
		for y := range w.Height {
			first := cube.Texel{Face: face, Y: w.Y + y}.Direction(n)
			row := strip.Row(y, 0)
			locate(alloc.Ints(row), n, alloc.Floats(row[8*n:]), n, float32(first[0]), float32(first[1]), float32(first[2]), float32(2*right[0]), float32(2*right[2]),
				float32(p.panorama.Width), float32(p.panorama.Height), n)
		}
	})
	// A row of these is a run for each corner. The padding keeps runs whose length is a
	// power of two out of the same cache sets.
	run := n + 20
	corners := g.Map(like(dst.Format, 4*run), pipeline.Reach{}, func(strip texture.Surface, w pipeline.Window) {
		for y := range w.Height {
			at := alloc.Ints(w.Row(0, w.Y+y))
			p.gather(strip.Row(y, 0), at[:n], at[n:])
		}
	}, places)
	blended := g.Map(like(pixel.RGBA32F, n), pipeline.Reach{}, func(strip texture.Surface, w pipeline.Window) {
		for y := range w.Height {
			blend(alloc.Floats(strip.Row(y, 0)), alloc.Floats(w.Row(0, w.Y+y)), 4*run, alloc.Floats(w.Row(1, w.Y+y)[8*n:]), n, p.alphaWeight, n)
		}
	}, g.Convert(corners, pixel.RGBA32F, false, p.load), places)
	g.Store(pipeline.Target{Surface: dst}, blended, p.save)
}

// gather copies the texels at each place, to its right, below it and below to the
// right, into the four quarters of corners. Longitude wraps, and latitude stops.
func (p *projection) gather(corners []byte, columns, rows []int32) {
	src, size, run := p.panorama, p.panorama.Format.Pitch(1), len(corners)/4
	for at := 0; at < len(corners); at += run {
		clear(corners[at+len(columns)*size : at+run]) // the padding is converted too
	}
	for i, column := range columns {
		left, right := int(column), int(column)+1
		if left < 0 || right >= src.Width {
			left, right = src.Width-1, 0
		}
		above, below := max(int(rows[i]), 0)*src.Pitch, min(int(rows[i])+1, src.Height-1)*src.Pitch
		to := corners[i*size:]
		copyTexel(to, src.Pix[above+left*size:], size)
		copyTexel(to[run:], src.Pix[above+right*size:], size)
		copyTexel(to[2*run:], src.Pix[below+left*size:], size)
		copyTexel(to[3*run:], src.Pix[below+right*size:], size)
	}
}

func copyTexel(dst, src []byte, size int) {
	if size == 4 {
		*(*[4]byte)(dst) = [4]byte(src) // no call
	} else {
		copy(dst[:size], src)
	}
}
