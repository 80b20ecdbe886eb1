package texkiln

import (
	"cmp"
	"context"
	"strings"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/normalmap"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func heightChannel(h *HeightMap) (normalmap.Channel, bool) {
	if h == nil {
		return 0, true
	}
	at := strings.IndexByte("rgbal", cmp.Or(h.Channel, 'l'))
	return normalmap.Channel(at), at >= 0
}

// heightsToNormals replaces the source by the normal map of its top level.
func (c *conversion) heightsToNormals(ctx context.Context) error {
	if c.HeightMap == nil {
		return nil
	}
	heights, err := c.whole(ctx)
	if err != nil {
		return err
	}
	c.in.Format, c.in.Levels, c.in.Premultiplied, c.in.Palette = pixel.RGBA8, 1, false, nil
	switch {
	case isFloat(c.Format) || isSigned(c.Format):
		c.in.Format = pixel.RGBA16S
	case c.Format.Info().Channels[0].Bits > 8:
		c.in.Format = pixel.RGBA16
	}
	if err := c.Limits.Check(c.in); err != nil {
		return err
	}
	data, err := alloc.Dirty(c.in.Bytes())
	if err != nil {
		return err
	}
	normals := &texture.Texture{Desc: c.in, Data: data}
	c.src = normals

	opts := normalmap.Options{
		Amplitude: float32(cmp.Or(c.HeightMap.Amplitude, 1)), Edges: [2]resample.Edge{resample.Edge(c.Edge), resample.Edge(c.Edge)},
		InvertSign: c.HeightMap.Invert, Occlusion: c.HeightMap.Occlusion, Threads: c.Threads,
	}
	opts.Channel, _ = heightChannel(c.HeightMap)
	for item := range c.in.Items {
		if err := normalmap.Compute(ctx, normals.Surface(item, 0), heights.Surface(item, 0), opts); err != nil {
			return err
		}
	}
	return nil
}
