package assemble

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// faceAxes gives, for each face, the directions of its centre, its rows and its columns.
var faceAxes = [6]struct{ centre, right, down [3]float32 }{
	{[3]float32{1, 0, 0}, [3]float32{0, 0, -1}, [3]float32{0, -1, 0}},
	{[3]float32{-1, 0, 0}, [3]float32{0, 0, 1}, [3]float32{0, -1, 0}},
	{[3]float32{0, 1, 0}, [3]float32{1, 0, 0}, [3]float32{0, 0, 1}},
	{[3]float32{0, -1, 0}, [3]float32{1, 0, 0}, [3]float32{0, 0, -1}},
	{[3]float32{0, 0, 1}, [3]float32{1, 0, 0}, [3]float32{0, -1, 0}},
	{[3]float32{0, 0, -1}, [3]float32{-1, 0, 0}, [3]float32{0, -1, 0}},
}

// A projection samples a panorama. Only the four texels around each sample
// become floats, so a large panorama is never copied.
type projection struct {
	panorama   texture.Surface
	load, save pipeline.Pass
	// alphaWeight is 1 if colour counts in proportion to alpha, and otherwise 0.
	alphaWeight float32
}

// project fills a cube from a panorama of the same format.
func (o Options) project(ctx context.Context, cube *texture.Texture, panorama texture.Surface) error {
	p := projection{panorama: panorama}
	p.panorama.Premultiplied = false // so it is blended as it is
	red := cube.Format.Info().Channels[0].Kind
	p.save.SignedFloats = red == pixel.Snorm
	if color := o.Kind == texkiln.Auto || o.Kind == texkiln.Color; color && !cube.Premultiplied {
		if p.alphaWeight = 1; red == pixel.Unorm {
			p.load.In, p.save.Out = pipeline.SRGB, pipeline.SRGB
		}
	}

	const bandRows = 64
	var group errgroup.Group
	group.SetLimit(cmp.Or(o.Threads, runtime.GOMAXPROCS(0)))
	for face := range 6 {
		dst := cube.Surface(face, 0)
		dst.Premultiplied = false
		for top := 0; top < dst.Height; top += bandRows {
			group.Go(func() error { return p.band(ctx, dst, face, top, min(top+bandRows, dst.Height)) })
		}
	}
	return group.Wait()
}

func (p *projection) band(ctx context.Context, dst texture.Surface, face, top, bottom int) error {
	n, axes := dst.Width, faceAxes[face]
	places, fractions := make([]int32, 2*n), make([]float32, 2*n)
	// The padding keeps rows whose length is a power of two out of the same cache sets.
	strip := func(f pixel.Format) texture.Surface { return texture.NewSurface(f, n+20, 4, 1).Box(0, 0, 0, n, 4, 1) }
	corners, floats, blended := strip(dst.Format), strip(pixel.RGBA32F), texture.NewSurface(pixel.RGBA32F, n, 1, 1)
	for y := top; y < bottom; y++ {
		// In half texels, every direction is a vector of whole numbers.
		var first [3]float32
		for i := range first {
			first[i] = float32(n)*axes.centre[i] + float32(1-n)*axes.right[i] + float32(2*y+1-n)*axes.down[i]
		}
		locate(places, n, fractions, n, first[0], first[1], first[2], 2*axes.right[0], 2*axes.right[2],
			float32(p.panorama.Width), float32(p.panorama.Height), n)
		p.gather(corners, places[:n], places[n:])
		if err := pipeline.Blit(ctx, floats, corners, p.load, 1); err != nil {
			return err
		}
		blend(alloc.Floats(blended.Pix), alloc.Floats(floats.Pix), floats.Pitch/4, fractions, n, p.alphaWeight, n)
		if err := pipeline.Blit(ctx, dst.Box(0, y, 0, n, 1, 1), blended, p.save, 1); err != nil {
			return err
		}
	}
	return nil
}

// gather copies the texels at each place, to its right, below it and below to the
// right, into the four rows of corners. Longitude wraps, and latitude stops.
func (p *projection) gather(corners texture.Surface, columns, rows []int32) {
	src, size := p.panorama, p.panorama.Format.Pitch(1)
	for i, column := range columns {
		left, right := int(column), int(column)+1
		if left < 0 || right >= src.Width {
			left, right = src.Width-1, 0
		}
		above, below := max(int(rows[i]), 0)*src.Pitch, min(int(rows[i])+1, src.Height-1)*src.Pitch
		to := corners.Pix[i*size:]
		copyTexel(to, src.Pix[above+left*size:], size)
		copyTexel(to[corners.Pitch:], src.Pix[above+right*size:], size)
		copyTexel(to[2*corners.Pitch:], src.Pix[below+left*size:], size)
		copyTexel(to[3*corners.Pitch:], src.Pix[below+right*size:], size)
	}
}

func copyTexel(dst, src []byte, size int) {
	if size == 4 {
		*(*[4]byte)(dst) = [4]byte(src) // no call
	} else {
		copy(dst[:size], src)
	}
}
