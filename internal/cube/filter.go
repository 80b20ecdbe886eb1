package cube

import (
	"cmp"
	"context"
	"slices"

	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// Faces are one level of one cube, square and with a texel to a block.
type Faces [6]texture.Surface

// FacesOf returns a level of one of a texture's cubes.
func FacesOf(t *texture.Texture, cube, level int) (f Faces) {
	for face := range f {
		f[face] = t.Surface(6*cube+face, level)
	}
	return f
}

func (f *Faces) at(t Texel) []byte {
	size := f[0].Format.Pitch(1)
	return f[t.Face].Pix[t.Y*f[t.Face].Pitch+t.X*size:][:size]
}

// Resize fills dst from src. A filter that reaches past an edge finds the neighbouring face there.
func Resize(ctx context.Context, dst, src Faces, pass pipeline.Pass, threads int) error {
	from, to := src[0].Width, dst[0].Width
	inMargin, outMargin := margins(from, to)
	if pass.Filter == resample.Area || !pass.Filter.Blends() {
		inMargin, outMargin = 0, 0
	}
	in, err := square(ctx, src[0], from+2*inMargin)
	if err != nil {
		return err
	}
	out, err := square(ctx, dst[0], to+2*outMargin)
	if err != nil {
		return err
	}
	for face := range dst {
		src.surround(in, face, inMargin)
		if err := pipeline.Blit(ctx, out, in, pass, threads); err != nil {
			return err
		}
		dst[face].CopyFrom(out.Box(outMargin, outMargin, 0, to, to, 1))
	}
	return nil
}

// margins returns those of two faces. They hold the reach of any filter, and are the same
// share of their faces to within a sixteenth of the smaller texel.
func margins(from, to int) (inMargin, outMargin int) {
	if from < to {
		outMargin, inMargin = margins(to, from)
		return inMargin, outMargin
	}
	const reach = 4
	for outMargin = min(reach, to); ; outMargin++ {
		inMargin = (outMargin*from + to/2) / to
		if miss := inMargin*to - outMargin*from; 16*max(miss, -miss) <= to {
			return inMargin, outMargin
		}
	}
}

// square returns a surface like another, whose every byte the caller must write.
func square(ctx context.Context, like texture.Surface, edge int) (s texture.Surface, err error) {
	d := texture.Desc{Format: like.Format, Width: edge, Height: edge, Depth: 1, Items: 1, Levels: 1, Premultiplied: like.Premultiplied}
	pix, err := work.Allocate(ctx, d.Bytes())
	s = d.Layout(0)
	s.Pix = pix
	return s, err
}

// surround copies a face into the middle of dst, and its neighbours into the margin.
func (f *Faces) surround(dst texture.Surface, face, margin int) {
	n, size := f[0].Width, dst.Format.Pitch(1)
	dst.Box(margin, margin, 0, n, n, 1).CopyFrom(f[face])
	for y := -margin; y < n+margin && margin > 0; y++ {
		row := dst.Row(y+margin, 0)
		for x := -margin; x < n+margin; x++ {
			if x == 0 && y >= 0 && y < n {
				x = n
			}
			copy(row[(x+margin)*size:], f.at(Texel{face, x, y}.Fold(n)))
		}
	}
}

// Weld gives the texels that meet at an edge or a corner their mean, as a pass filters it. That
// hides the seams where a sampler keeps to one face, as Direct3D 9's does.
func Weld(ctx context.Context, f Faces, pass pipeline.Pass) error {
	// Each group is a column of six rows, which two or three texels fill evenly.
	const rows = 6
	groups := meetings(f[0].Width)
	all := texture.NewSurface(f[0].Format, len(groups), rows, 1)
	means, size := texture.NewSurface(all.Format, len(groups), 1, 1), all.Format.Pitch(1)
	for i, group := range groups {
		for y := range rows {
			copy(all.Row(y, 0)[i*size:], f.at(group[y%len(group)]))
		}
	}
	pass.Filter = resample.Area
	if err := pipeline.Blit(ctx, means, all, pass, 1); err != nil {
		return err
	}
	for i, group := range groups {
		for _, t := range group {
			copy(f.at(t), means.Pix[i*size:])
		}
	}
	return nil
}

// meetings returns the groups of texels that touch across edges. On faces of one texel, all do.
func meetings(n int) (groups [][]Texel) {
	if n == 1 {
		return [][]Texel{{{Face: 0}, {Face: 1}, {Face: 2}, {Face: 3}, {Face: 4}, {Face: 5}}}
	}
	for face := range Axes {
		for y := range n {
			for x := 0; x < n; x++ {
				if x == 1 && y > 0 && y < n-1 {
					x = n - 1
				}
				group := []Texel{{face, x, y}}
				for _, next := range [...]Texel{{face, x - 1, y}, {face, x + 1, y}, {face, x, y - 1}, {face, x, y + 1}} {
					if next = next.Fold(n); next.Face != face {
						group = append(group, next)
					}
				}
				if slices.MinFunc(group, func(a, b Texel) int { return cmp.Compare(a.Face, b.Face) }).Face == face {
					groups = append(groups, group)
				}
			}
		}
	}
	return groups
}
