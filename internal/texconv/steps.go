package texconv

import (
	"context"
	"math"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/colorspace"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// retouch shapes the source, and applies an edit.
func (j *job) retouch(ctx context.Context, e edit) error {
	t, err := j.shaped(ctx)
	if err == nil {
		_, err = j.apply(ctx, t, e)
	}
	return err
}

// unpremultiply divides in linear light where only the flags say sRGB. A conversion goes by the format's tag.
func (j *job) unpremultiply(ctx context.Context) error {
	if in, out := j.sides(j.loaded, j.target); j.o.Alpha != texkiln.Unpremultiply || !in || !out || j.loaded.Info().SRGB {
		return nil
	}
	o := j.asStored(j.working())
	o.Alpha, j.o.Alpha = texkiln.Premultiply, texkiln.KeepAlpha
	t, err := j.convert(ctx, j.src, o)
	if err != nil {
		return err
	}
	t.Premultiplied = false
	_, err = j.apply(ctx, t, edit{t.Format, pipeline.SRGB, pipeline.SRGB, func(v texel) texel {
		if v.a == 0 {
			return v
		}
		return v.each(func(x float64) float64 { return x / v.a })
	}})
	return err
}

// resize does so first where the source is sRGB and the result not, or the reverse, and no values are
// converted between them. texconv filters in linear light by the tag that a texture has at the time.
func (j *job) resize(ctx context.Context) error {
	in, out := j.sides(j.loaded, j.target)
	src, retagged := j.src.Describe(), filteredAs(j.loaded, j.target).Info().SRGB != j.loaded.Info().SRGB
	if !in || !out || !retagged || src.Width == j.o.Width && src.Height == j.o.Height {
		return nil
	}
	t, err := j.shaped(ctx)
	j.src = t
	return err
}

// premultiply is the reverse of [job.unpremultiply], and comes after the mips are made.
func (j *job) premultiply(ctx context.Context) error {
	in, out := j.sides(j.loaded, j.target)
	byTag := j.o.OutputCurve == texkiln.CurveSRGB && j.o.Format.Info().SRGB
	if j.o.Alpha != texkiln.Premultiply || !in || !out || byTag || !j.o.Format.HasAlpha() || j.src.Describe().IsPremultiplied() {
		return nil
	}
	o := j.o
	o.Format, o.Alpha, o.For = planner.FourChannels(o.Format), texkiln.KeepAlpha, ""
	t, err := j.convert(ctx, j.src, o)
	if err != nil {
		return err
	}
	t, err = j.apply(ctx, t, edit{t.Format, pipeline.SRGB, pipeline.SRGB, func(v texel) texel {
		return v.each(func(x float64) float64 { return x * v.a })
	}})
	if err != nil {
		return err
	}
	t.Premultiplied = true
	j.compressFrom(t)
	j.o.Dither = o.Dither
	return nil
}

// A rotation is a value of --rotate-color.
type rotation struct {
	from, to texture.Primaries
	// HDR10 has the curve of SMPTE ST 2084, which is called PQ.
	fromPQ, toPQ bool
	// widens says that texconv first turns the picture into half floats.
	widens bool
}

func rotations() map[string]rotation {
	bt2020, p3 := colorspace.FromH273(9), colorspace.FromH273(12) // zero is BT.709
	return map[string]rotation{
		"709to2020": {to: bt2020}, "709tohdr10": {to: bt2020, toPQ: true}, "709top3d65": {to: p3},
		"2020to709": {from: bt2020}, "hdr10to709": {from: bt2020, fromPQ: true, widens: true},
		"p3d65to709": {from: p3, widens: true}, "p3d65to2020": {from: p3, to: bt2020}, "p3d65tohdr10": {from: p3, to: bt2020, toPQ: true},
	}
}

// The constants of ST 2084.
const (
	peakNits         = 10000
	pqM1, pqM2       = 2610.0 / 16384, 2523.0 / 32
	pqC1, pqC2, pqC3 = 3424.0 / 4096, 2413.0 / 128, 2392.0 / 128
)

func (c *Command) toPQ(light float64) float64 {
	y := math.Pow(math.Abs(light)*c.paperWhite/peakNits, pqM1)
	return math.Pow((pqC1+float64(pqC2*y))/(1+float64(pqC3*y)), pqM2)
}

func (c *Command) fromPQ(signal float64) float64 {
	e := math.Pow(math.Abs(signal), 1/pqM2)
	return math.Pow(max(e-pqC1, 0)/(pqC2-float64(pqC3*e)), 1/pqM1) * peakNits / c.paperWhite
}

// rotate changes the primaries. Like texconv, it takes the stored values for linear light.
func (j *job) rotate(ctx context.Context) error {
	if !j.given["-rotatecolor"] {
		return nil
	}
	r := j.rotation
	matrix := colorspace.Between(r.from, r.to)
	e := edit{to: j.working(), change: func(v texel) texel {
		if r.fromPQ {
			v = v.each(j.fromPQ)
		}
		if v = (texel{v.dot(matrix[0]), v.dot(matrix[1]), v.dot(matrix[2]), v.a}); r.toPQ {
			v = v.each(j.toPQ)
		}
		return v
	}}
	if !r.widens {
		return j.retouch(ctx, e)
	}
	in, out := j.sides(j.loaded, pixel.RGBA16F)
	e.to, e.in = pixel.RGBA16F, decoding(in && !out)
	err := j.retouch(ctx, e)
	j.loaded = e.to
	j.chooseColor(&j.o, j.loaded)
	return err
}

// toneMap applies Reinhard's curve, with the brightest texel as its white.
func (j *job) toneMap(ctx context.Context) error {
	if !j.given["-tonemap"] {
		return nil
	}
	t, err := j.shaped(ctx)
	if err != nil {
		return err
	}
	white, err := j.greatest(ctx, t, func(v texel) float64 { return v.dot([3]float64{0.3, 0.59, 0.11}) })
	if j.src = t; err != nil || white == 0 {
		return err
	}
	_, err = j.apply(ctx, t, edit{to: t.Format, change: func(v texel) texel {
		return v.each(func(x float64) float64 { return x * (1 + x/(white*white)) / (1 + x) })
	}})
	return err
}

// mix does what texconv's change of format does and ours does not. Its block encoders do none of it.
func (j *job) mix(ctx context.Context) error {
	from, to := heldAs(j.loaded), j.target
	bias, pick := j.bias(from, to), picker(from, to)
	if to.Compressed() || j.o.HeightMap != nil || bias == nil && pick == nil {
		return nil
	}
	in, out := j.sides(j.loaded, to)
	e := edit{to: pixel.RGBA32F, in: decoding(in && !out), change: func(v texel) texel {
		if bias != nil {
			v = texel{bias(v.r), bias(v.g), bias(v.b), bias(v.a)}
		}
		if pick != nil {
			value := pick(v)
			v = texel{value, value, value, value}
		}
		return v
	}}
	switch {
	case from.IsFloat() || to.IsFloat():
	case kindOf(from) == pixel.Unorm:
		e.to = pixel.RGBA16
	default:
		e.to = j.working()
	}
	err := j.retouch(ctx, e)
	j.loaded, j.o.InputCurve, j.o.OutputCurve = e.to, texkiln.CurveNone, curve(out && !in)
	return err
}

// kindOf returns the kind of a format's colour, or of its alpha if that is all.
func kindOf(f pixel.Format) pixel.Kind {
	if f == pixel.A8 {
		return pixel.Unorm
	}
	return f.Info().Channels[0].Kind
}

// bias returns what --x2-bias does to all four channels, if anything: it maps 0 to 1 onto -1 to 1, or back.
func (c *Command) bias(from, to pixel.Format) func(float64) float64 {
	positive := func(k pixel.Kind) bool { return k == pixel.Unorm || k == pixel.Ufloat }
	switch from, to := kindOf(from), kindOf(to); {
	case !c.given["-x2bias"] && from == pixel.Snorm && to == pixel.Ufloat:
		return func(x float64) float64 { return max(x, 0) } // our conversion would map the range unasked
	case !c.given["-x2bias"]:
	case positive(from) && to == pixel.Float, from == pixel.Ufloat && to == pixel.Snorm:
		return func(x float64) float64 { return 2*min(x, 1) - 1 }
	case from == pixel.Float && positive(to):
		return func(x float64) float64 { return (min(max(x, -1), 1) + 1) / 2 }
	}
	return nil
}

// picker returns the one value that a format gets of a texel, unless it gets its own channels.
func picker(from, to pixel.Format) func(texel) float64 {
	colored := from.ColorChannels() == 3 && from.Class() != pixel.Luminance && kindOf(from) == pixel.Unorm
	onlyRed := to.ColorChannels() == 1 && !to.HasAlpha()
	switch makesAlpha := to == pixel.A8 && !from.HasAlpha(); {
	case colored && (onlyRed || makesAlpha):
		return func(v texel) float64 { return v.dot([3]float64{0.2125, 0.7154, 0.0721}) }
	case makesAlpha:
		return func(v texel) float64 { return v.r }
	case from == pixel.A8 && !to.HasAlpha():
		return func(v texel) float64 { return v.a }
	}
	return nil
}

// keyOut clears the texels near the key, and makes all others opaque. texconv does
// that after it has changed the format, unless the new one is compressed.
func (j *job) keyOut(ctx context.Context) error {
	converts := !j.target.Compressed() || j.o.HeightMap != nil
	if !j.given["-c"] || converts && !j.target.HasAlpha() || !converts && !j.loaded.HasAlpha() {
		return nil
	}
	t, err := j.shaped(ctx)
	if err == nil && converts {
		o := j.asStored(planner.FourChannels(j.target))
		o.InputCurve, o.OutputCurve, o.HeightMap, o.Edge = j.o.InputCurve, j.o.OutputCurve, j.o.HeightMap, j.o.Edge
		j.o.InputCurve, j.o.OutputCurve, j.o.HeightMap = curve(j.target.Info().SRGB), curve(j.target.Info().SRGB), nil
		t, err = j.convert(ctx, t, o)
	}
	if err != nil {
		return err
	}
	const tolerance = 0.2 + 1e-6 // the margin takes in the rounding of exactly 51 steps
	key := texel{r: float64(j.key>>16&255) / 255, g: float64(j.key>>8&255) / 255, b: float64(j.key&255) / 255}
	_, err = j.apply(ctx, t, edit{to: t.Format, change: func(v texel) texel {
		if math.Abs(v.r-key.r) > tolerance || math.Abs(v.g-key.g) > tolerance || math.Abs(v.b-key.b) > tolerance {
			return texel{v.r, v.g, v.b, 1}
		}
		return texel{}
	}})
	return err
}
