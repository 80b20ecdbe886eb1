package ibl

import (
	"context"
	"slices"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/cube"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// read makes e.source. A large one is shrunk as it is read, with a filter that keeps the sum of its light.
func (e *Environment) read(ctx context.Context, src texture.Source) (err error) {
	o, d := &e.opts, src.Describe()
	if d.Items > d.Shape.Faces() || d.Depth > 1 || d.Shape == texture.Cube && d.Width != d.Height {
		return texture.Invalidf("%v is not one picture, or one cube of square faces", d)
	}
	to := texkiln.Options{
		Format: pixel.RGBA32F, Kind: texkiln.Color, MipLevels: 1, Filter: texkiln.Box, SeparateAlpha: true,
		InputCurve: o.InputCurve, Exposure: o.Exposure, Threads: o.Threads, Limits: o.Limits, Report: o.Report,
	}
	if o.InputCurve != texkiln.CurveAuto {
		to.OutputCurve = texkiln.CurveNone
	}
	finest := 2 * max(o.Size, DefaultSize)
	isPanorama := d.Shape != texture.Cube && (o.Layout == assemble.LatLong || o.Layout == assemble.ByAspect && d.Width == 2*d.Height)
	switch {
	case isPanorama:
		to.Width, to.Height = min((d.Width+3)/4, finest)*4, min(d.Height, 2*finest)
	case d.Shape == texture.Cube:
		to.MaxSize = finest
	}
	if e.source, err = texkiln.Convert(ctx, src, to); err != nil {
		return err
	}
	e.source.Premultiplied, e.source.Notes = false, texture.Notes{}
	makeSound(alloc.Floats(e.source.Data))
	switch {
	case isPanorama && !o.LeftHanded:
		exchangeXAndZ(e.source.Surface(0, 0))
	case !isPanorama && d.Shape != texture.Cube:
		e.source, err = assemble.Fold(ctx, e.source, o.Layout, assemble.Options{Threads: o.Threads, Limits: o.Limits})
	}
	return err
}

// makeSound makes every texel opaque, and its light such that no sum of it is spoilt.
func makeSound(texels []float32) {
	// Infinity is what a half makes of a sun that is too bright for it.
	const largestHalf, largest = 65504, 1e20
	for ; len(texels) >= 4; texels = texels[4:] {
		for c, v := range texels[:3] {
			if v > largest {
				texels[c] = largestHalf
			} else if !(v >= 0) {
				texels[c] = 0
			}
		}
		texels[3] = 1
	}
}

// exchangeXAndZ mirrors a panorama about the longitude between them, which is an eighth of a turn from its middle.
func exchangeXAndZ(s texture.Surface) {
	mirror := func(texels []float32) {
		for left, right := 0, len(texels)-4; left < right; left, right = left+4, right-4 {
			a, b := (*[4]float32)(texels[left:]), (*[4]float32)(texels[right:])
			*a, *b = *b, *a
		}
	}
	for row := range slices.Chunk(alloc.Floats(s.Pix), 4*s.Width) {
		mirror(row[:s.Width])
		mirror(row[s.Width:])
	}
}

// mirror fills the level that has no roughness.
func (e *Environment) mirror(ctx context.Context, dst cube.Faces) (err error) {
	faces, size := e.source, dst[0].Width
	if faces.Shape != texture.Cube {
		// Every texel of the panorama is sampled, so that no small light is missed.
		edge := size * ((faces.Width/4-1)/size + 1)
		if faces, err = assemble.Fold(ctx, faces, assemble.LatLong, assemble.Options{Kind: texkiln.Data, Width: edge, Threads: e.opts.Threads, Limits: e.opts.Limits}); err != nil {
			return err
		}
	}
	pass := pipeline.Pass{Filter: resample.Area}
	if faces.Width < size {
		pass.Filter = resample.Linear
	}
	return cube.Resize(ctx, dst, cube.FacesOf(faces, 0, 0), pass, e.opts.Threads)
}
