// Package normalmap turns a height map into a normal map, as steps of the pipeline.
package normalmap

//go:generate go run ./_generate

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A Channel is the part of a texel that gives its height.
type Channel uint8

// The channels.
const (
	Red Channel = iota
	Green
	Blue
	Alpha
	Luminance
)

// Options say how heights become normals.
type Options struct {
	Channel Channel
	// Amplitude is the height, in texels, that a value of 1 stands for.
	Amplitude float32
	// Edges are for x and y. At one texel out, Mirror is the same as Clamp.
	Edges [2]recipe.Edge
	// InvertSign negates the whole normal.
	InvertSign bool
	// Occlusion lowers alpha, which is otherwise 1, where neighbours rise above a texel.
	Occlusion bool

	// Pass gives the habits and the quality with which texels are read and stored.
	Pass    pipeline.Pass
	Threads int
}

// stripTexels keeps strips of floats in the cache.
const stripTexels = 16 << 10

// Compute fills dst from the heights of src, slice by slice. They have one size
// and do not overlap. A normal is the unit vector along (dx, dy, 1), where dx is
// the mean fall to the right over 3x3 texels and dy the mean fall downward.
// Formats that are signed or float hold it as it is, and others hold (n+1)/2.
func Compute(ctx context.Context, dst, src texture.Surface, opts Options) error {
	if err := cmp.Or(dst.Validate(), src.Validate()); err != nil {
		return err
	}
	if dst.Width != src.Width || dst.Height != src.Height || dst.Depth != src.Depth {
		return texture.Invalidf("a normal map of %dx%dx%d cannot come from heights of %dx%dx%d",
			dst.Width, dst.Height, dst.Depth, src.Width, src.Height, src.Depth)
	}
	g := pipeline.NewGraph(dst.Format, src.Format)
	return g.Items(ctx, opts.Threads, 1, func(int) {
		opts.addSteps(g, pipeline.Target{Surface: dst}, g.Surface(src, stripTexels))
	})
}

// Fill is [Compute] for each item of dst, from the top level of that of a source.
func Fill(ctx context.Context, dst *texture.Texture, src texture.Source, opts Options) error {
	g := pipeline.NewGraph(dst.Format, src.Describe().Format)
	return g.Items(ctx, opts.Threads, dst.Items, func(item int) {
		opts.addSteps(g, pipeline.Target{Surface: dst.Surface(item, 0)}, g.Read(src, item, stripTexels))
	})
}

func (o *Options) addSteps(g *pipeline.Graph, dst pipeline.Target, src *pipeline.Sheet) {
	scale, bias := float32(0.5), float32(0.5)
	if kind := dst.Format.Info().Channels[0].Kind; kind == pixel.Float || kind == pixel.Snorm {
		scale, bias = 1, 0
	}
	if o.InvertSign {
		scale = -scale
	}
	kernel := normals
	if o.Occlusion {
		kernel = occludedNormals
	}
	reach := pipeline.Reach{Above: 1, Below: 1, Edge: o.Edges[1]}
	g.Store(dst, g.Map(floats(src, pixel.RGBA32F), reach, func(strip texture.Surface, w pipeline.Window) {
		pitch := 4 * (strip.Width + 2)
		memory := alloc.BorrowScratch(pitch * (w.Height + 2))
		defer alloc.Return(memory)
		for y := range w.Height + 2 {
			o.addRim((*memory)[y*pitch:][:pitch], w.Row(0, w.Y+y-1))
		}
		for y := range w.Height {
			h := (*memory)[y*pitch:]
			kernel(strip.Row(y, 0), h, pitch, h[4:], pitch, h[8:], pitch, o.Amplitude, scale, bias, strip.Width)
		}
	}, o.heights(g, src)), o.Pass)
}

// floats describes a sheet of the same size in a format of floats.
func floats(s *pipeline.Sheet, format pixel.Format) texture.Surface {
	return texture.Surface{Format: format, Width: s.Width, Height: s.Height, Depth: s.Depth}
}

// heights returns a sheet of one float for each texel.
func (o *Options) heights(g *pipeline.Graph, src *pipeline.Sheet) *pipeline.Sheet {
	if grey := src.Format.Class() == pixel.Luminance; o.Channel == Red || grey && o.Channel != Alpha {
		return g.Convert(src, pixel.R32F, false, o.Pass)
	}
	return g.Map(floats(src, pixel.R32F), pipeline.Reach{}, func(heights texture.Surface, w pipeline.Window) {
		for y := range w.Height {
			if o.Channel == Luminance {
				luminance(heights.Row(y, 0), w.Row(0, w.Y+y), heights.Width)
			} else {
				pickChannel(heights.Row(y, 0), w.Row(0, w.Y+y), uint32(o.Channel), heights.Width)
			}
		}
	}, g.Convert(src, pixel.RGBA32F, false, o.Pass))
}

// addRim copies a row of heights, and the one beyond each of its ends.
func (o *Options) addRim(dst, heights []byte) {
	width := len(heights) / 4
	copy(dst[:4], heights[4*resample.Fold(o.Edges[0], -1, width):])
	copy(dst[4:], heights)
	copy(dst[4+4*width:], heights[4*resample.Fold(o.Edges[0], width, width):])
}
