// Package normalmap turns a height map into a normal map, a band of rows at a time.
package normalmap

//go:generate go run ./_generate

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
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
	Edges [2]resample.Edge
	// InvertSign negates the whole normal.
	InvertSign bool
	// Occlusion lowers alpha, which is otherwise 1, where neighbours rise above a texel.
	Occlusion bool

	// D3DX and Quality are as in [pipeline.Pass], and Threads as in [pipeline.Plan].
	D3DX    bool
	Quality bc.Quality
	Threads int
}

const (
	bandRows    = 64        // of heights; a band also reads the rows on either side
	stripTexels = 16 * 1024 // of float texels, which are to stay in the cache
)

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
	bands := (src.Height + bandRows - 1) / bandRows
	threads := runtime.GOMAXPROCS(0)
	if opts.Threads > 0 {
		threads = min(threads, opts.Threads)
	}
	var taken atomic.Int64
	return together(ctx, min(threads, bands*src.Depth), func(ctx context.Context) error {
		w := newWorker(src, opts)
		for {
			next := int(taken.Add(1) - 1)
			if next >= bands*src.Depth {
				return nil
			}
			if err := w.band(ctx, dst.Slice(next/bands), src.Slice(next/bands), next%bands*bandRows); err != nil {
				return err
			}
		}
	})
}

// together runs work on n goroutines. A panic belongs to the caller, who may be
// a C program's guard against it.
func together(ctx context.Context, n int, work func(context.Context) error) error {
	var panicked atomic.Pointer[func()]
	group, ctx := errgroup.WithContext(ctx)
	for range n {
		group.Go(func() (err error) {
			defer func() {
				if p := recover(); p != nil {
					panicked.Store(new(func() { panic(p) }))
					err = context.Canceled
				}
			}()
			return work(ctx)
		})
	}
	err := group.Wait()
	if repeat := panicked.Load(); repeat != nil {
		(*repeat)()
	}
	return err
}

type worker struct {
	Options
	heights texture.Surface // a band, with a rim of one texel
	rim     texture.Surface // the heights of a row of blocks
	texels  texture.Surface // a strip
}

func newWorker(src texture.Surface, opts Options) *worker {
	scratch := func(format pixel.Format, width, height int) texture.Surface {
		s := texture.Desc{Format: format, Width: width, Height: height}.Layout(0)
		s.Pix = (*alloc.BorrowScratch(s.SlicePitch))[:s.SlicePitch]
		return s
	}
	if src.Format.Class() == pixel.Luminance && opts.Channel != Alpha {
		opts.Channel = Red
	}
	rows := min(src.Height, bandRows)
	return &worker{
		Options: opts,
		heights: scratch(pixel.R32F, src.Width+2, rows+2),
		rim:     scratch(pixel.R32F, src.Width, src.Format.Info().BlockHeight),
		texels:  scratch(pixel.RGBA32F, src.Width, min(max(stripTexels/src.Width&^3, 4), rows)),
	}
}

func (w *worker) blit(ctx context.Context, dst, src texture.Surface) error {
	return pipeline.Blit(ctx, dst, src, pipeline.Pass{D3DX: w.D3DX, Quality: w.Quality}, 1)
}

// band makes the normals of the band that starts at a row.
func (w *worker) band(ctx context.Context, dst, src texture.Surface, top int) error {
	width, rows := src.Width, min(bandRows, src.Height-top)
	if err := w.loadBand(ctx, src, top, rows); err != nil {
		return err
	}
	scale, bias := float32(0.5), float32(0.5)
	if kind := dst.Format.Info().Channels[0].Kind; kind == pixel.Float || kind == pixel.Snorm {
		scale, bias = 1, 0
	}
	if w.InvertSign {
		scale = -scale
	}
	kernel := normals
	if w.Occlusion {
		kernel = occludedNormals
	}
	for y := 0; y < rows; y += w.texels.Height {
		strip := w.texels.Box(0, 0, 0, width, min(w.texels.Height, rows-y), 1)
		for i := range strip.Height {
			pitch := w.heights.Pitch
			h := w.heights.Pix[(y+i)*pitch:]
			kernel(strip.Row(i, 0), h, pitch, h[4:], pitch, h[8:], pitch, w.Amplitude, scale, bias, width)
		}
		if err := w.blit(ctx, dst.Box(0, top+y, 0, width, strip.Height, 1), strip); err != nil {
			return err
		}
	}
	return nil
}

// loadBand fills w.heights with some rows and the texels around them.
func (w *worker) loadBand(ctx context.Context, src texture.Surface, top, rows int) error {
	width := src.Width
	if err := w.load(ctx, w.heights.Box(1, 1, 0, width, rows, 1), src, top); err != nil {
		return err
	}
	for _, y := range [...]int{0, rows + 1} {
		from := inside(top+y-1, src.Height, w.Edges[1])
		first := from - from%w.rim.Height
		if err := w.load(ctx, w.rim.Box(0, 0, 0, width, min(w.rim.Height, src.Height-first), 1), src, first); err != nil {
			return err
		}
		copy(w.heights.Row(y, 0)[4:], w.rim.Row(from-first, 0))
	}
	for y := range rows + 2 {
		row := w.heights.Row(y, 0)
		for _, x := range [...]int{0, width + 1} {
			copy(row[4*x:][:4], row[4*(inside(x-1, width, w.Edges[0])+1):])
		}
	}
	return nil
}

// load fills heights from the rows of src from top on, which starts a block.
func (w *worker) load(ctx context.Context, heights, src texture.Surface, top int) error {
	width := src.Width
	if w.Channel == Red {
		return w.blit(ctx, heights, src.Box(0, top, 0, width, heights.Height, 1))
	}
	for y := 0; y < heights.Height; y += w.texels.Height {
		strip := w.texels.Box(0, 0, 0, width, min(w.texels.Height, heights.Height-y), 1)
		if err := w.blit(ctx, strip, src.Box(0, top+y, 0, width, strip.Height, 1)); err != nil {
			return err
		}
		for i := range strip.Height {
			if w.Channel == Luminance {
				luminance(heights.Row(y+i, 0), strip.Row(i, 0), width)
			} else {
				pickChannel(heights.Row(y+i, 0), strip.Row(i, 0), uint32(w.Channel), width)
			}
		}
	}
	return nil
}

// inside returns the texel that stands for i, which is at most one outside 0 to n-1.
func inside(i, n int, edge resample.Edge) int {
	if edge == resample.Wrap {
		return (i + n) % n
	}
	return min(max(i, 0), n-1)
}
