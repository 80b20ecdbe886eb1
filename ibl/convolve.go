package ibl

import (
	"context"
	"math"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/cube"
	"github.com/texkiln/texkiln/internal/work"
)

// fineness is the largest size of a patch, as a share of the angle over which a lobe changes
// there. The error goes with its square, and the time with the inverse of that.
const fineness = 1.0 / 8

// tileEdge is that of the squares of texels that share one list of patches.
const tileEdge = 16

// A lobe weighs light by its cosine c to a direction. The square of the half vector's cosine is
// then (1 + c) / 2, which makes GGX's distribution 1 / (offset - slope*c)^2, times a constant.
type lobe struct {
	offset, slope float32
	width         float64 // the angle at which the distribution has fallen to a quarter, but at most 1
}

func lobeOf(roughness float64) lobe {
	alpha := roughness * roughness
	return lobe{float32((1 + alpha*alpha) / 2), float32((1 - alpha*alpha) / 2), min(2*alpha, 1)}
}

// convolve fills faces with the sum over the whole sphere, and not over samples of it, which
// is why a sun leaves no speckles. Far from a texel, where a lobe is smooth, patches are large.
func (t *tree) convolve(ctx context.Context, dst cube.Faces, l lobe, threads int) error {
	edge := dst[0].Width
	across := (edge-1)/tileEdge + 1
	threads = min(work.Threads(ctx, threads), 6*across*across)
	lists := make([][]float32, threads)
	return work.Each(ctx, threads, 6*across*across, func(w *work.Worker, i int) error {
		const most = tileEdge * tileEdge
		face, left, top := i/across/across, i%across*tileEdge, i/across%across*tileEdge
		width, height := min(tileEdge, edge-left), min(tileEdge, edge-top)
		unit := func(x, y int) vector {
			d := directionOf(cube.Texel{Face: face, X: left + x, Y: top + y}, edge)
			return d.over(d.length())
		}
		view := viewpoint{tree: t, centre: unit(width/2, height/2), widthSquared: float32(l.width * l.width), list: lists[w.Index][:0]}
		var directions [3 * most]float32
		for j := range width * height {
			d := unit(j%width, j/width)
			directions[j], directions[most+j], directions[2*most+j] = d[0], d[1], d[2]
			view.radius = max(view.radius, view.distance(d))
		}
		for root := range 6 {
			view.visit(0, root, 0)
		}
		lists[w.Index] = view.list
		var texels [4 * most]float32
		gather(texels[:], directions[:], most, view.list, len(view.list)/7, l.offset, l.slope, width*height)
		for y := range height {
			copy(alloc.Floats(dst[face].Row(top+y, 0))[4*left:], texels[4*width*y:][:4*width])
		}
		return nil
	})
}

// A viewpoint lists the patches that a tile's texels see.
type viewpoint struct {
	*tree
	centre               vector
	radius, widthSquared float32
	list                 []float32
}

func (v *viewpoint) distance(d vector) float32 {
	return vector{d[0] - v.centre[0], d[1] - v.centre[1], d[2] - v.centre[2]}.length()
}

// visit lists a patch or its parts. Rows count on through the faces.
func (v *viewpoint) visit(depth, row, column int) {
	p := &v.cubes[depth][row<<depth+column]
	if p.area == 0 {
		return
	}
	// No part of the patch is nearer than this to any texel. The widest is at the middle of a face.
	gap := max(v.distance(p.direction)-v.radius-2*math.Sqrt2/float32(int(1)<<depth), 0)
	isCoarse := p.area > fineness*fineness*min(v.widthSquared+gap*gap, 1) || p.brightness() > v.bright
	switch {
	case gap >= math.Sqrt2: // below the horizon
	case depth < len(v.cubes)-1 && isCoarse:
		for part := range 4 {
			v.visit(depth+1, 2*row+part/2, 2*column+part%2)
		}
	default:
		v.list = append(v.list, p.direction[0], p.direction[1], p.direction[2], p.light[0], p.light[1], p.light[2], p.area)
	}
}
