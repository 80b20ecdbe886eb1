package assemble

import (
	"cmp"
	"context"
	"encoding/binary"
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
	corners := texture.NewSurface(dst.Format, n, 4, 1)
	floats, blended := texture.NewSurface(pixel.RGBA32F, n, 4, 1), texture.NewSurface(pixel.RGBA32F, n, 1, 1)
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
		blend(alloc.Floats(blended.Pix), alloc.Floats(floats.Pix), 4*n, fractions, n, p.alphaWeight, n)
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
		for corner, at := range [4]int{above + left*size, above + right*size, below + left*size, below + right*size} {
			to, from := corners.Pix[corner*corners.Pitch+i*size:], src.Pix[at:]
			if size == 4 {
				binary.LittleEndian.PutUint32(to, binary.LittleEndian.Uint32(from))
			} else {
				copy(to[:size], from)
			}
		}
	}
}
