package planner

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln/internal/normalmap"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var heightChannels = map[byte]normalmap.Channel{
	'r': normalmap.Red, 'g': normalmap.Green, 'b': normalmap.Blue, 'a': normalmap.Alpha, 'l': normalmap.Luminance,
}

// heightsToNormals replaces the source by the normal map of its top level.
func (p *Plan) heightsToNormals(ctx context.Context) error {
	if p.HeightMap == nil {
		return nil
	}
	p.in.Format, p.in.Levels, p.in.Premultiplied, p.in.Palette = pixel.RGBA8, 1, false, nil
	switch {
	case p.Format.IsFloat() || p.Format.IsSigned():
		p.in.Format = pixel.RGBA16S
	case p.Format.Info().Channels[0].Bits > 8:
		p.in.Format = pixel.RGBA16
	}
	if err := p.Limits.Check(p.in); err != nil {
		return err
	}
	data, err := work.Allocate(ctx, p.in.Bytes())
	if err != nil {
		return err
	}
	heights, normals := p.src, &texture.Texture{Desc: p.in, Data: data}
	p.src = normals
	return normalmap.Fill(ctx, normals, heights, normalmap.Options{
		Channel: heightChannels[cmp.Or(p.HeightMap.Channel, 'l')], Amplitude: float32(cmp.Or(p.HeightMap.Amplitude, 1)),
		Edges: [2]recipe.Edge{p.Edge, p.Edge}, InvertSign: p.HeightMap.Invert, Occlusion: p.HeightMap.Occlusion, Threads: p.Threads,
	})
}
